//! The policy as a whole player, quick enough for rollouts.

use ggzbot_ai::net::{Activation, LOGIT};
use ggzbot_ai::{Policy, Simulator, gumbel_noise};
use ggzbot_core::cards::{Rank, partner};
use ggzbot_core::{BySeat, Seat, SeatSet, cpu};

use super::policy::PolicyModel;
use super::side_features::Exchange;
use crate::dealing::Dealt;
use crate::finder::Enumeration;
use crate::round::Round;
use crate::simulator::{Choice, Choices, Deal, InfoSet};
use crate::{Call, Card, CardSet, SEATS, Stage};

/// A player calls from about these logits of making it: 62 % for Tichu, and 58 % for grand Tichu.
const TICHU_FROM: i32 = (0.65 * LOGIT) as i32;
pub(crate) const GRAND_FROM: i32 = (0.45 * LOGIT) as i32;

/// It depends on the hand and not on the history of the round, so that rollouts which are compared
/// keep much of their noise in common.
#[inline(always)]
fn key(seed: u64, hand: CardSet, choice: u64) -> u64 {
    seed ^ hand.0.wrapping_mul(0x2545_f491_4f6c_dd1d).rotate_left(29) ^ choice
}

/// Keeps the first of the best.
#[inline(always)]
fn keep_best<T>(best: &mut (i32, T), score: i32, choice: T) {
    if score > best.0 {
        *best = (score, choice);
    }
}

impl Policy<Deal> for PolicyModel {
    #[inline(always)]
    fn rate(
        &self,
        info: &InfoSet<'_>,
        visit: impl FnMut(Choice, Activation<'_>),
    ) -> Option<Choice> {
        let mut buffer = Choices::new();
        let choices = info.choices(Enumeration::SparingPhoenix, &mut buffer);
        if choices.len() <= 1 {
            return Some(choices.first().copied().flatten());
        }
        self.rate_choices(info, choices, visit);
        None
    }

    #[inline(always)]
    fn noise_key(info: &InfoSet<'_>, choice: Choice, seed: u64) -> u64 {
        let passing = u64::from(info.round.top.map_or(0, |top| top.height)) << 1;
        key(seed, info.hand, choice.map_or(passing, |play| play.cards.0 ^ u64::from(play.wild)))
    }

    /// A player calls Tichu as late as he can: just before his first play.
    #[inline(always)]
    fn play(&self, deal: &mut Deal, seat: Seat, choice: Choice, seed: u64) {
        let info = deal.info_set(seat);
        if choice.is_some() && info.might_call() {
            let rating = self.rate_tichu(&info, |rated| rated.rating());
            if rating + gumbel_noise(key(seed, info.hand, 1 << 62)) / 4 > TICHU_FROM {
                deal.round.calls[seat] = Some(Call::Tichu);
            }
        }
        deal.apply(seat, choice);
    }

    /// The wish.
    #[inline(always)]
    fn side_step(&self, deal: &mut Deal, seat: Seat, seed: u64) -> bool {
        if deal.round.stage != Stage::Wishing {
            return false;
        }
        let (info, mut best) = (deal.info_set(seat), (i32::MIN, None));
        self.rate_wishes(&info, deal.gifts[seat], |wish, rated| {
            let key = key(seed, info.hand, wish.map_or(0, Rank::number).into());
            keep_best(&mut best, rated.rating() + gumbel_noise(key), wish);
        });
        deal.round.make_wish(best.1);
        true
    }

    /// Tichu's rollout is large, so one copy of its code serves both.
    fn rollout(&self, deal: Deal, seed: u64) -> Deal {
        self.play_until(deal, SEATS as u8, seed)
    }
}

impl PolicyModel {
    /// Plays until so many seats are out, or to the end.
    #[inline(never)]
    pub(crate) fn play_until(&self, deal: Deal, gone_out: u8, seed: u64) -> Deal {
        self.rollout_until(deal, seed, |deal| deal.round.gone_out >= gone_out)
    }

    pub(crate) fn calls_grand(&self, round: &Round, seat: Seat, hand: CardSet, seed: u64) -> bool {
        let rating = || self.rate_grand(&InfoSet { round, seat, hand }, |rated| rated.rating());
        round.calls[partner(seat)].is_none()
            && rating() + gumbel_noise(key(seed, hand, 0)) / 4 > GRAND_FROM
    }

    /// Chooses the gifts that are still open.
    pub(crate) fn give(&self, mut exchange: Exchange<'_>, seed: u64) -> [Card; 3] {
        cpu::tuned(
            #[inline(always)]
            || {
                while !exchange.is_done() {
                    let (mut best, hand) = ((i32::MIN, Card::DOG), exchange.info.hand);
                    self.rate_gifts(
                        &exchange,
                        #[inline(always)]
                        |card, rated| {
                            let noise = gumbel_noise(key(seed, hand, card.height().into()));
                            keep_best(&mut best, rated.rating() + noise, card);
                        },
                    );
                    exchange = exchange.with(best.1);
                }
                exchange.gifts()
            },
        )
    }

    /// The round up to its first lead. The seats in `undecided` may yet call grand Tichu.
    pub(crate) fn begin(
        &self,
        dealt: &Dealt,
        mut round: Round,
        undecided: SeatSet,
        seed: u64,
    ) -> Deal {
        for seat in undecided.iter() {
            round.calls[seat] =
                self.calls_grand(&round, seat, dealt[seat][0], seed).then_some(Call::Grand);
        }
        Deal::after_exchange(round, dealt, &self.exchange(&round, dealt, seed))
    }

    pub(crate) fn exchange(
        &self,
        round: &Round,
        dealt: &Dealt,
        seed: u64,
    ) -> BySeat<[Card; 3], SEATS> {
        BySeat::from_fn(|seat| self.gifts_of(round, seat, dealt, seed))
    }

    pub(crate) fn gifts_of(
        &self,
        round: &Round,
        seat: Seat,
        dealt: &Dealt,
        seed: u64,
    ) -> [Card; 3] {
        self.give(Exchange::new(InfoSet { round, seat, hand: dealt[seat][1] }), seed)
    }
}
