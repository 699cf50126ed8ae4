//! What one round of self-play teaches the policy. Every target comes from rounds played on by
//! players who see only their own cards.

use ggzbot_ai::lesson::{Lines, study_turn};
use ggzbot_ai::ranker::{LOGIT, Nudge, Rated, chance, noise};
use ggzbot_core::{BotRng, Seat, cpu};

use crate::finder::Variety;
use crate::models::{Giving, Hint, Lessons, Policy};
use crate::playout::{Choice, Choices, Deal, Sight};
use crate::round::{Round, later};
use crate::state::Dealt;
use crate::{Call, CardSet, SEATS, Stage};

/// One turn in so many is studied, since the turns of one round teach much the same.
const STUDIED_TURNS: usize = 4;
/// A call is always tried from this chance of making it, and below it only now and then.
const HOPEFUL: f32 = 0.35;
const HOPELESS_CALLS: f64 = 0.05;
/// The hidden hands are studied at one of so many first turns, with so many swaps.
const WATCHED_TURNS: usize = 24;
const SWAPS: usize = 4;

pub(super) struct SelfPlay<'a> {
    pub policy: &'a Policy,
    /// The points that a logit is worth.
    pub temperature: f32,
    pub dealt: Dealt,
    pub rng: &'a mut BotRng,
    pub lessons: Lessons,
}

/// The round up to its first lead, from the grand Tichu of the seat `first` on.
pub(super) fn begin(
    policy: &Policy,
    dealt: &Dealt,
    (mut round, first): (Round, usize),
    luck: u64,
) -> Deal {
    for seat in Seat::all(SEATS).skip(first) {
        round.calls[seat] =
            policy.calls_grand(&round, seat, dealt[seat][0], luck).then_some(Call::Grand);
    }
    Deal::after_exchange(round, dealt, &policy.exchange(&round, dealt, luck))
}

fn estimate(rated: Rated<'_>) -> (f32, Nudge) {
    (chance(rated.sum.rating()), rated.nudge())
}

impl SelfPlay<'_> {
    pub(super) fn study(mut self) -> Lessons {
        let round = self.study_grand();
        let deal = self.study_exchange(round);
        cpu::tuned(
            #[inline(always)]
            || self.study_play(deal),
        );
        self.lessons
    }

    /// The lesson of a call, unless it is passed over. `call` gives the round with the call made.
    fn try_call(
        &mut self,
        seat: Seat,
        (chance, nudge): (f32, Nudge),
        call: impl FnOnce(u64) -> Deal,
    ) -> Option<Nudge> {
        (chance >= HOPEFUL || self.rng.fraction() < HOPELESS_CALLS).then(|| {
            let luck = self.rng.bits();
            let is_made = self.policy.play_until(call(luck), 1, luck).places[seat] == 1;
            nudge.with_slope(chance - f32::from(is_made))
        })
    }

    fn study_grand(&mut self) -> Round {
        let (policy, dealt, mut round, luck) =
            (self.policy, self.dealt, Round::START, self.rng.bits());
        for seat in Seat::all(SEATS) {
            let (sight, mut called) = (Sight { round: &round, seat, hand: dealt[seat][0] }, round);
            called.calls[seat] = Some(Call::Grand);
            if sight.might_call() {
                let call = |luck| begin(policy, &dealt, (called, seat.index() + 1), luck);
                let lesson = self.try_call(seat, policy.rate_grand(&sight, estimate), call);
                self.lessons.side.extend(lesson);
            }
            round = if policy.calls_grand(&round, seat, sight.hand, luck) { called } else { round };
        }
        round
    }

    /// Studies one gift of one seat.
    fn study_exchange(&mut self, round: Round) -> Deal {
        let (policy, dealt, seat) =
            (self.policy, self.dealt, later(Seat::FIRST, self.rng.below(SEATS)));
        let gifts = policy.exchange(&round, &dealt, self.rng.bits());
        let start = Giving::new(Sight { round: &round, seat, hand: dealt[seat][1] });
        let giving = [gifts[seat][0], gifts[seat][2]]
            .into_iter()
            .take(self.rng.below(3))
            .fold(start, Giving::with);
        let mut lines = Lines::new();
        policy.rate_gifts(&giving, |card, it| lines.push((card, it.sum.logit(), it.nudge())));
        study_turn(lines, self.temperature, self.rng, &mut self.lessons.side, |card, luck| {
            let mut tried = gifts;
            tried[seat] = policy.give(giving.with(card), Some(luck));
            policy.play_out(Deal::after_exchange(round, &dealt, &tried), luck).lead(seat) as f32
        });
        Deal::after_exchange(round, &dealt, &gifts)
    }

    #[inline(always)]
    fn study_play(&mut self, mut deal: Deal) {
        let (start, luck, watched) = (deal, self.rng.bits(), self.rng.below(WATCHED_TURNS));
        for turn in 0.. {
            let Some(seat) = deal.chooser() else { break };
            if turn == watched {
                self.study_holdings(&start, &deal.round);
            }
            if deal.round.stage == Stage::Wishing {
                self.study_wish(&deal, seat);
            } else if self.rng.below(STUDIED_TURNS) == 0 {
                self.study_choice(&deal, seat);
            }
            let before = deal;
            self.policy.take_turn(&mut deal, seat, luck);
            if before.sight(seat).might_call() && !deal.round.may_call(seat) {
                let mut called = before;
                called.round.calls[seat] = Some(Call::Tichu);
                let rated = self.policy.rate_tichu(&before.sight(seat), estimate);
                let lesson = self.try_call(seat, rated, |_| called);
                self.lessons.play.extend(lesson);
            }
        }
    }

    #[inline(always)]
    fn study_choice(&mut self, deal: &Deal, seat: Seat) {
        let (policy, sight) = (self.policy, deal.sight(seat));
        let mut room = Choices::new();
        let choices = sight.choices(Variety::Frugal, &mut room);
        if choices.len() < 2 {
            return;
        }
        let mut rated: Vec<(i32, (Choice, f32, Nudge))> = Vec::with_capacity(choices.len());
        policy.rate_choices(
            &sight,
            choices,
            #[inline(always)]
            |choice, it| {
                let draw = it.sum.rating() + noise(self.rng.bits());
                rated.push((-draw, (choice, it.sum.logit(), it.nudge())));
            },
        );
        let mut lines = Lines::new();
        if rated.len() > lines.capacity() {
            rated.sort_by_key(|&(draw, _)| draw);
        }
        lines.extend(rated.into_iter().map(|(_, line)| line).take(lines.capacity()));
        study_turn(lines, self.temperature, self.rng, &mut self.lessons.play, |choice, luck| {
            let mut deal = *deal;
            policy.make(&mut deal, seat, choice, luck);
            policy.play_out(deal, luck).lead(seat) as f32
        });
    }

    fn study_wish(&mut self, deal: &Deal, seat: Seat) {
        if self.rng.below(STUDIED_TURNS) != 0 {
            return;
        }
        let (policy, mut lines) = (self.policy, Lines::new());
        policy.rate_wishes(&deal.sight(seat), deal.gifts[seat], |wish, it| {
            lines.push((wish, it.sum.logit(), it.nudge()));
        });
        study_turn(lines, self.temperature, self.rng, &mut self.lessons.side, |wish, luck| {
            let mut deal = *deal;
            deal.round.make_wish(wish);
            policy.play_out(deal, luck).lead(seat) as f32
        });
    }

    /// Teaches the true hands to rate above others with cards swapped. As a swap is as likely as
    /// its reverse, the ratings come to be the log of how often the hands occur together.
    fn study_holdings(&mut self, start: &Deal, now: &Round) {
        let (policy, onlooker) = (self.policy, later(Seat::FIRST, self.rng.below(SEATS)));
        let left_out = 1 + self.rng.below(3);
        let steps = [1 + left_out % 3, 1 + (left_out + 1) % 3];
        let hints = steps.map(|steps| {
            let seat = later(onlooker, steps);
            Hint::new(now, seat, (onlooker, start.gifts[seat][3 - steps]))
        });
        let rate = |hands: [CardSet; 2]| {
            let [a, b] = [0, 1].map(|it| {
                policy.rate_holding(&hints[it], hands[it], |it| (it.sum.logit(), it.nudge()))
            });
            (a.0 + b.0, [a.1, b.1])
        };
        let real = steps.map(|steps| start.hands[later(onlooker, steps)]);
        let mut other = real;
        for _ in 0..SWAPS {
            let [a, b] =
                other.map(|hand| CardSet::from_iter(hand.iter().nth(self.rng.below(hand.len()))));
            other = [(other[0] - a) | b, (other[1] - b) | a];
            let ((truth, for_truth), (fake, for_fake)) = (rate(real), rate(other));
            let doubt = chance(((fake - truth) * LOGIT) as i32);
            self.lessons.side.extend(for_truth.map(|nudge| nudge.with_slope(-doubt)));
            self.lessons.side.extend(for_fake.map(|nudge| nudge.with_slope(doubt)));
        }
    }
}
