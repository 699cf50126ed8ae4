//! What one round of self-play teaches the policy. Every target comes from rounds played on by
//! players who see only their own cards.

use ggzbot_ai::net::{Activation, Gradient, LOGIT, chance};
use ggzbot_ai::training::{Episode, RatedMove};
use ggzbot_ai::{Policy, Simulator, gumbel_noise};
use ggzbot_core::{Seat, cpu};

use crate::dealing::Dealt;
use crate::models::{Exchange, HandEvidence, PolicyModel};
use crate::round::{Round, later};
use crate::simulator::{Deal, InfoSet};
use crate::{Call, CardSet, SEATS, Stage};

/// It learns from one turn in so many.
const LEARNED_TURNS: usize = 4;
/// Of more plays than these, so many are drawn by the policy to be tried.
const MOST_TRIED: usize = 14;
/// A call is always tried from this chance of making it, and below it only now and then.
const TRIED_CALL_CHANCE: f32 = 0.35;
const WEAK_CALL_SHARE: f64 = 0.05;
/// The hidden hands are learned from at one of so many first turns, with so many swaps.
const HOLDING_TURNS: usize = 24;
const SWAPS: usize = 4;

pub(super) struct SelfPlay<'a, 'e> {
    pub policy: &'a PolicyModel,
    pub dealt: Dealt,
    pub episode: &'a mut Episode<'e>,
}

/// The net's chance of making a call.
struct CallChance {
    chance: f32,
    gradient: Gradient,
}

fn estimate(rated: Activation<'_>) -> CallChance {
    CallChance { chance: rated.chance(), gradient: rated.gradient() }
}

impl SelfPlay<'_, '_> {
    pub(super) fn play(mut self) {
        let round = self.learn_grand();
        let deal = self.learn_exchange(round);
        cpu::tuned(
            #[inline(always)]
            || self.learn_play(deal),
        );
    }

    /// Learns whether a call is made, unless it is passed over. `call` gives the round with it.
    fn try_call(&mut self, seat: Seat, estimate: CallChance, call: impl FnOnce(u64) -> Deal) {
        if estimate.chance >= TRIED_CALL_CHANCE || self.episode.rng.fraction() < WEAK_CALL_SHARE {
            let seed = self.episode.rng.bits();
            let end = self.policy.play_until(call(seed), 1, seed).round;
            let error = estimate.chance - f32::from(end.places[seat] == 1);
            self.episode.learn(estimate.gradient.times(error));
        }
    }

    fn learn_grand(&mut self) -> Round {
        let (policy, dealt, mut round, seed) =
            (self.policy, self.dealt, Round::START, self.episode.rng.bits());
        for seat in Seat::all(SEATS) {
            let (info, mut called) = (InfoSet { round: &round, seat, hand: dealt[seat][0] }, round);
            called.calls[seat] = Some(Call::Grand);
            if info.might_call() {
                let later_seats = Seat::all(SEATS).skip(seat.index() + 1).collect();
                let call = |seed| policy.begin(&dealt, called, later_seats, seed);
                self.try_call(seat, policy.rate_grand(&info, estimate), call);
            }
            if policy.calls_grand(&round, seat, info.hand, seed) {
                round = called;
            }
        }
        round
    }

    /// Learns from one gift of one seat.
    fn learn_exchange(&mut self, round: Round) -> Deal {
        let (policy, dealt, seat) =
            (self.policy, self.dealt, later(Seat::FIRST, self.episode.rng.below(SEATS)));
        let gifts = policy.exchange(&round, &dealt, self.episode.rng.bits());
        let start = Exchange::new(InfoSet { round: &round, seat, hand: dealt[seat][1] });
        let made = [gifts[seat][0], gifts[seat][2]].into_iter().take(self.episode.rng.below(3));
        let exchange = made.fold(start, Exchange::with);
        let mut moves = Vec::new();
        policy.rate_gifts(&exchange, |card, rated| moves.push(RatedMove::new(card, rated)));
        self.episode.learn_choice(moves, |card, seed| {
            let mut tried = gifts;
            tried[seat] = policy.give(exchange.with(card), seed);
            policy.rollout(Deal::after_exchange(round, &dealt, &tried), seed).utility(seat)
        });
        Deal::after_exchange(round, &dealt, &gifts)
    }

    #[inline(always)]
    fn learn_play(&mut self, mut deal: Deal) {
        let (start, seed, holding_turn) =
            (deal, self.episode.rng.bits(), self.episode.rng.below(HOLDING_TURNS));
        for turn in 0.. {
            let Some(seat) = deal.next_to_move() else { break };
            if turn == holding_turn {
                self.learn_holdings(&start, &deal.round);
            }
            if deal.round.stage == Stage::Wishing {
                self.learn_wish(&deal, seat);
            } else if self.episode.rng.below(LEARNED_TURNS) == 0 {
                self.learn_choice(&deal, seat);
            }
            let before = deal;
            self.policy.step(&mut deal, seat, seed);
            if before.info_set(seat).might_call() && !deal.round.may_call(seat) {
                let mut called = before;
                called.round.calls[seat] = Some(Call::Tichu);
                let rated = self.policy.rate_tichu(&before.info_set(seat), estimate);
                self.try_call(seat, rated, |_| called);
            }
        }
    }

    #[inline(always)]
    fn learn_choice(&mut self, deal: &Deal, seat: Seat) {
        let (policy, mut drawn) = (self.policy, Vec::new());
        policy.rate(
            &deal.info_set(seat),
            #[inline(always)]
            |choice, rated| {
                let draw = rated.rating() + gumbel_noise(self.episode.rng.bits());
                drawn.push((-draw, RatedMove::new(choice, rated)));
            },
        );
        if drawn.len() > MOST_TRIED {
            drawn.sort_by_key(|&(draw, _)| draw);
        }
        let moves = drawn.into_iter().map(|(_, rated)| rated).take(MOST_TRIED).collect();
        self.episode.learn_choice(moves, |choice, seed| {
            let mut deal = *deal;
            policy.play(&mut deal, seat, choice, seed);
            policy.rollout(deal, seed).utility(seat)
        });
    }

    fn learn_wish(&mut self, deal: &Deal, seat: Seat) {
        if self.episode.rng.below(LEARNED_TURNS) != 0 {
            return;
        }
        let (policy, mut moves) = (self.policy, Vec::new());
        policy.rate_wishes(&deal.info_set(seat), deal.gifts[seat], |wish, rated| {
            moves.push(RatedMove::new(wish, rated));
        });
        self.episode.learn_choice(moves, |wish, seed| {
            let mut deal = *deal;
            deal.round.make_wish(wish);
            policy.rollout(deal, seed).utility(seat)
        });
    }

    /// Teaches the true hands to rate above others with cards swapped. As a swap is as likely as
    /// its reverse, the ratings come to be the log of how often the hands occur together.
    fn learn_holdings(&mut self, start: &Deal, now: &Round) {
        let (policy, observer) = (self.policy, later(Seat::FIRST, self.episode.rng.below(SEATS)));
        let left_out = 1 + self.episode.rng.below(3);
        let steps = [1 + left_out % 3, 1 + (left_out + 1) % 3];
        let evidence = steps.map(|steps| {
            let seat = later(observer, steps);
            HandEvidence::new(now, seat, observer, start.gifts[seat][3 - steps])
        });
        let rate = |hands: [CardSet; 2]| {
            let [a, b] = [0, 1].map(|index| {
                policy.rate_holding(&evidence[index], hands[index], |rated| {
                    (rated.logit(), rated.gradient())
                })
            });
            (a.0 + b.0, [a.1, b.1])
        };
        let real = steps.map(|steps| start.hands[later(observer, steps)]);
        let mut other = real;
        for _ in 0..SWAPS {
            let [a, b] = other.map(|hand| {
                CardSet::from_iter(hand.iter().nth(self.episode.rng.below(hand.len())))
            });
            other = [(other[0] - a) | b, (other[1] - b) | a];
            let ((truth, for_truth), (fake, for_fake)) = (rate(real), rate(other));
            let error = chance(((fake - truth) * LOGIT) as i32);
            for_truth.into_iter().for_each(|gradient| self.episode.learn(gradient.times(-error)));
            for_fake.into_iter().for_each(|gradient| self.episode.learn(gradient.times(error)));
        }
    }
}
