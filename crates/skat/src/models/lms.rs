//! Kupferschmid's least-squares classifiers (chapter 13), which tell whether ten cards win a game.

use ggzbot_ai::model::Model;
use ggzbot_core::{BotRng, Seat};
use serde::{Deserialize, Serialize};

use crate::layout::{ACES, Family, JACK_IDS, TENS, card_ids, null_risks, points_of};
use crate::play::{Play, PublicState, player};
use crate::solver::Position;
use crate::{Contract, Kind, SEATS, TRICKS};

/// The paper's seven, and a constant.
pub(crate) const FEATURES: usize = 8;
const SURE_TRICK_DEALS: u32 = 30;

pub(crate) type Features = [f64; FEATURES];

/// The weights for each kind of game and seat. A sum over 0 says that the game is won.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lms(pub [[Features; SEATS]; Kind::ALL.len()]);

impl Model for Lms {
    const KIND: &'static str = "skat/lms";

    fn is_sound(&self) -> bool {
        self.0.as_flattened().as_flattened().iter().all(|weight| weight.abs() < 1e6)
    }
}

impl Lms {
    pub(crate) fn score(&self, kind: Kind, seat: Seat, features: &Features) -> f64 {
        let weights = &self.0[kind.index()][seat.index() % SEATS];
        weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum()
    }
}

/// `hand` holds the card ids of ten cards.
pub(crate) fn features(kind: Kind, seat: Seat, hand: u32, rng: &mut BotRng) -> Features {
    let family = Family::of(kind);
    let suits = |is_meant: &dyn Fn(u32) -> bool| {
        family.sides().iter().filter(|&&suit| is_meant(suit)).count() as u32
    };
    let (count, held) = (|cards: u32| (hand & cards).count_ones(), suits(&|suit| hand & suit != 0));
    if family == Family::Null {
        const SEVENS: u32 = 0x0101_0101;
        let risks = null_risks(hand, 0);
        return [
            count(SEVENS * 3),
            suits(&|suit| risks & suit != 0),
            count(SEVENS * 0xc0),
            card_ids(hand).map(|id| id % 8).sum(),
            held,
            suits(&|suit| hand & suit != 0 && hand & suit & SEVENS == 0),
            count(!risks),
            1,
        ]
        .map(f64::from);
    }
    let bare_tens = suits(&|suit| hand & suit == suit & TENS);
    let counts = [count(JACK_IDS), count(family.trumps()), count(ACES | TENS), points_of(hand)];
    let [jacks, trumps, high, points] = counts.map(f64::from);
    let sure = sure_points(kind, seat, hand, rng);
    [jacks, trumps, high, points, held.into(), bare_tens.into(), sure, 1.0]
}

/// The mean points of the sure tricks of the side that leads.
fn sure_points(kind: Kind, seat: Seat, hand: u32, rng: &mut BotRng) -> f64 {
    let public = PublicState::new(Contract::plain(kind, false), player(seat, Seat::FIRST));
    let mut rest: arrayvec::ArrayVec<u32, 32> = card_ids(!hand).map(|id| 1 << id).collect();
    let in_one_deal = |_| {
        rng.shuffle(&mut rest);
        let mut piles = rest.chunks(TRICKS.into()).map(|pile| pile.iter().sum());
        let hands = [hand, piles.next().unwrap_or(0), piles.next().unwrap_or(0)];
        Position::new(&Play { public, hands, skat: 0 }).sure_for_leader()
    };
    f64::from((0..SURE_TRICK_DEALS).map(in_one_deal).sum::<i32>()) / f64::from(SURE_TRICK_DEALS)
}
