//! The deals that fit a view before the first play, and the exchanges that are worth trying.

use ggzbot_ai::Determinizer;
use ggzbot_ai::net::{LOGIT, chance};
use ggzbot_core::{BotRng, BySeat, Seat};

use crate::dealing::Dealt;
use crate::models::{Exchange, GRAND_FROM, PolicyModel};
use crate::round::Round;
use crate::simulator::InfoSet;
use crate::{Call, Card, CardSet, FIRST_CARDS, HAND, SEATS, Stage, View};

/// How many times as sharply the net's logit of making grand Tichu decides whether it is called.
const CALL_SHARPNESS: i32 = 3;
/// The likelihood of a call, or of a silence, that makes no sense to us.
const ODD_CALL: f64 = 0.003;
/// A hand that calls Tichu before the exchange is taken to be this many logits short of a grand.
const EARLY_TICHU: f32 = 1.0;
/// The exchanges that are kept after each of the three gifts.
const BEAM: usize = 6;

/// Weighs a deal by how well each seat's first eight cards explain its call.
pub(super) struct OpeningBelief<'a> {
    pub view: &'a View,
    pub policy: &'a PolicyModel,
}

impl Determinizer for OpeningBelief<'_> {
    type Deal = Dealt;

    fn draw(&mut self, rng: &mut BotRng) -> Dealt {
        let mut deck: Vec<Card> = self.view.unseen().iter().collect();
        rng.shuffle(&mut deck);
        let mut deck = deck.into_iter();
        BySeat::from_fn(|seat| {
            let known = self.view.hand_of(seat).unwrap_or_default();
            let cards = known.iter().chain(deck.by_ref()).take(HAND);
            cards.enumerate().fold([CardSet::EMPTY; 2], |[first, all], (place, card)| {
                let card = CardSet::only(card);
                [if place < FIRST_CARDS { first | card } else { first }, all | card]
            })
        })
    }

    fn likelihood(&mut self, dealt: &Dealt) -> f64 {
        let (view, round) = (self.view, self.view.table().round());
        let of_seat = |seat: Seat| {
            let info = InfoSet { round: &Round::START, seat, hand: dealt[seat][0] };
            let lead = self.policy.rate_grand(&info, |rated| rated.rating()) - GRAND_FROM;
            ODD_CALL
                + f64::from(match round.calls[seat] {
                    Some(Call::Grand) => chance(CALL_SHARPNESS * lead),
                    Some(Call::Tichu) => {
                        chance(CALL_SHARPNESS * (lead + (EARLY_TICHU * LOGIT) as i32))
                    }
                    None if round.stage == Stage::Grand => 1.0,
                    None => chance(-CALL_SHARPNESS * lead),
                })
        };
        Seat::all(SEATS).filter(|&seat| view.hand_of(seat).is_none()).map(of_seat).product()
    }

    fn oversampling(&self) -> usize {
        let calls = self.view.table().round().calls;
        1 + 8 * self.view.seat().others(SEATS).filter(|&seat| calls[seat].is_some()).count()
    }
}

/// The policy's best exchanges by a beam search, each with the sum of its gifts' logits.
pub(super) fn exchanges(policy: &PolicyModel, info: InfoSet<'_>) -> Vec<([Card; 3], f32)> {
    let mut beam = vec![(Exchange::new(info), 0.0)];
    while beam.first().is_some_and(|(exchange, _)| !exchange.is_done()) {
        let mut longer = Vec::new();
        for (exchange, logit) in beam {
            let mut gifts = Vec::new();
            policy.rate_gifts(&exchange, |card, rated| gifts.push((card, rated.logit())));
            let top = gifts.iter().fold(f32::MIN, |top, &(_, logit)| top.max(logit));
            longer.extend(
                gifts.into_iter().map(|(card, own)| (exchange.with(card), logit + own - top)),
            );
        }
        longer.sort_by(|a, b| b.1.total_cmp(&a.1));
        longer.truncate(BEAM);
        beam = longer;
    }
    beam.into_iter().map(|(exchange, logit)| (exchange.gifts(), logit)).collect()
}
