//! The policy: nets for cards, announcements and reservations, learned together in self-play.

use ggzbot_ai::model::{Extensible, Model};
use ggzbot_ai::net::{Activation, Parameters, SparseNet, Trainable};
use ggzbot_ai::{Policy, gumbel_noise};
use ggzbot_core::{Seat, cpu};
use serde::{Deserialize, Serialize};

use super::card_features::TurnFeatures;
use super::hand_features::{of_hand, of_raise};
use super::{card_features, hand_features};
use crate::order::CLUB_QUEEN;
use crate::pile::{CardId, Pile, card_ids};
use crate::play::{Declaration, InfoSet, Play};
use crate::public_state::steps_between;
use crate::{Contract, Party, Rules};

/// The game points that a logit of a reservation stands for.
pub(crate) const POINTS_A_LOGIT: f32 = 2.0;
/// The hand nets for announcements come before those for reservations.
const RAISE_NETS: usize = 5;
const HAND_NETS: usize = RAISE_NETS + 6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PolicyModel {
    cards: SparseNet<{ card_features::NETS }, { card_features::ROWS }, { card_features::FEATURES }>,
    hands: SparseNet<HAND_NETS, { hand_features::ROWS }, { hand_features::FEATURES }>,
}

impl Model for PolicyModel {
    const KIND: &'static str = "doppelkopf/policy";
}

impl Extensible for PolicyModel {
    const AGENT_KIND: &'static str = "doppelkopf/expert";
}

impl Trainable for PolicyModel {
    fn parameters(&mut self) -> Vec<Parameters<'_>> {
        vec![self.cards.trained_at(0.01).coarse(), self.hands.trained_at(0.005)]
    }
}

impl Policy<Play> for PolicyModel {
    const PREFERS_LAST: bool = true;

    #[inline(always)]
    fn rate(
        &self,
        info: &InfoSet<'_>,
        mut visit: impl FnMut(CardId, Activation<'_>),
    ) -> Option<CardId> {
        let (choices, public) = (info.choices(), info.public);
        if choices.count_ones() <= 1 {
            return card_ids(choices).next();
        }
        let features = TurnFeatures::new(info);
        let of_turn = features.of_turn();
        let turn = self.cards.activate(features.net(), &of_turn);
        let (mut judged, mut followers) = (0, [0; 3]);
        for id in card_ids(choices) {
            let led = if public.trick.len == 0 { public.order.suit(id) } else { public.trick.suit };
            if led != judged {
                (judged, followers) = (led, features.followers(led));
            }
            visit(id, turn.with(&features.of_card(id, followers)));
        }
        None
    }

    /// Announcements have the numbers from 32.
    #[inline(always)]
    fn noise_key(info: &InfoSet<'_>, choice: u32, seed: u64) -> u64 {
        let place = u64::from(info.public.done) << 8 | (info.seat.index() as u64) << 6;
        seed.wrapping_add(place | u64::from(choice))
    }

    /// An announcement, or the only legal card, which needs no information set.
    #[inline(always)]
    fn side_step(&self, play: &mut Play, _: Seat, seed: u64) -> bool {
        if self.raises(play, seed) {
            play.raise();
        } else if play.legal().is_power_of_two() {
            play.advance(play.legal().trailing_zeros());
        } else {
            return false;
        }
        true
    }
}

impl PolicyModel {
    #[inline(always)]
    fn play_card(&self, play: &mut Play, seed: u64) -> Option<()> {
        // Many turns leave one card, and need no information set.
        let legal = play.legal();
        let only = legal.is_power_of_two().then(|| legal.trailing_zeros());
        play.advance(match only {
            Some(id) => id,
            None => self.sample(&play.info(), seed)?,
        });
        Some(())
    }

    /// Whether the seat whose turn it is announces a further step.
    #[inline]
    pub(crate) fn raises(&self, play: &Play, seed: u64) -> bool {
        play.may_raise() && {
            let info = play.info();
            let step = 32 + 2 * u32::from(play.public.levels[info.party as usize]);
            let noise = |choice| gumbel_noise(Self::noise_key(&info, choice, seed));
            self.raise_rating(&info) + noise(step) > noise(step + 1)
        }
    }

    /// The position after the seat whose turn it is announces a step, or else plays a card.
    pub(crate) fn answer(&self, mut play: Play, raises: bool, seed: u64) -> Play {
        if raises {
            play.raise();
        } else {
            cpu::tuned(
                #[inline(always)]
                || self.play_card(&mut play, seed),
            );
        }
        play
    }

    /// The same for any seat. One that is not on turn does nothing if it does not announce.
    pub(crate) fn answer_by(&self, mut play: Play, seat: Seat, raises: bool, seed: u64) -> Play {
        if seat == play.public.turn {
            return self.answer(play, raises, seed);
        } else if raises {
            play.raise_by(seat);
        }
        play
    }

    /// Plays on until it is a seat's turn.
    pub(crate) fn play_to_turn(&self, play: Play, seat: Seat, seed: u64) -> Play {
        self.rollout_until(play, seed, |play| play.public.turn == seat)
    }

    /// Plays on until only so many tricks are left.
    pub(crate) fn play_until(&self, play: Play, tricks_left: u8, seed: u64) -> Play {
        self.rollout_until(play, seed, |play| play.public.tricks_left() <= tricks_left)
    }

    /// The game points that a seat expects from a game. The hand is in the normal order.
    pub(crate) fn expects(&self, rules: &Rules, game: Declaration, hand: Pile) -> f32 {
        self.rate_game(rules, game, hand, |rated| rated.logit() * POINTS_A_LOGIT)
    }

    /// The rating of [`Self::rate_raise`].
    pub(crate) fn raise_rating(&self, info: &InfoSet<'_>) -> i32 {
        cpu::tuned(
            #[inline(always)]
            || self.rate_raise(info, |rated| rated.rating()),
        )
    }

    /// The logit of announcing the party's next step now.
    #[inline(always)]
    pub(crate) fn rate_raise<T>(
        &self,
        info: &InfoSet<'_>,
        read: impl FnOnce(Activation<'_>) -> T,
    ) -> T {
        let InfoSet { public, hand, unseen, party, .. } = *info;
        let net = match (public.contract.is_solo(), party) {
            (false, _) => usize::from(public.levels[party as usize] > 0),
            (true, Party::Kontra) => 2,
            (true, Party::Re) => 3 + usize::from(public.contract.has_trump_suit()),
        };
        let of_turn = TurnFeatures::new(info).of_turn();
        let of_hand = of_hand(public.order, hand, unseen, public.trick.len);
        let of_raise = of_raise(info);
        read(self.hands.activate(net, &of_turn).with(&of_hand).with(&of_raise))
    }

    /// What a seat expects from a game, in units of [`POINTS_A_LOGIT`]. `hand` is in normal order.
    pub(crate) fn rate_game<T>(
        &self,
        rules: &Rules,
        Declaration { seat, contract }: Declaration,
        hand: Pile,
        read: impl FnOnce(Activation<'_>) -> T,
    ) -> T {
        let net = RAISE_NETS
            + match contract {
                Contract::Normal if hand.copies(CLUB_QUEEN) < 2 => 0,
                Contract::Normal => 1,
                Contract::Marriage => 2,
                Contract::QueensSolo | Contract::JacksSolo => 3,
                Contract::AcesSolo => 4,
                _ => 5,
            };
        let (order, leads) = (rules.order(contract), rules.is_compulsory(seat, contract));
        let (hand, place) = (order.arrange(hand), steps_between(rules.first, seat));
        let rows =
            of_hand(order, hand, order.deck(rules.nines) - hand, if leads { 0 } else { place });
        read(self.hands.activate(net, &rows))
    }
}
