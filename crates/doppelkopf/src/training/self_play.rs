//! What one deal of self-play teaches the policy. Every target comes from deals played on by
//! players who see only their own cards.

use ggzbot_ai::lesson::{Lines, study_turn};
use ggzbot_ai::ranker::chance;
use ggzbot_core::{BotRng, Seat, cpu};

use crate::models::{Lessons, POINTS_A_LOGIT, Policy};
use crate::order::CLUB_QUEEN;
use crate::play::{Hands, Play};
use crate::playout::{game_after, worth};
use crate::trail::later;
use crate::{Contract, Rules, SEATS};

/// One turn in so many is studied, since the turns of one deal teach much the same.
const STUDIED_TURNS: usize = 3;
/// A solo is always tried when it is expected to bring these points, and else only now and then.
const HOPEFUL: f32 = -5.0;
const HOPELESS_SOLOS: f64 = 0.02;
/// The expected points from which a solo's play is studied. Few deals have a solo worth playing,
/// so this takes in many that are nearly so.
const INSTRUCTIVE: f32 = -3.0;
/// The solos of one deal whose play may be studied, and that are tried.
const MOST_SOLOS: [usize; 2] = [1, 3];
/// An announcement with lower odds either way is tried only now and then, and counts as these.
const LONG_ODDS: f32 = 0.1;
/// Announcements swing the points more than cards do, so they are kept open longer.
const RAISE_WARMTH: f32 = 1.5;

pub(super) struct SelfPlay<'a> {
    pub policy: &'a Policy,
    /// The game points that a logit is worth.
    pub temperature: f32,
    pub rules: Rules,
    pub dealt: Hands,
    pub rng: &'a mut BotRng,
    pub lessons: Lessons,
}

impl SelfPlay<'_> {
    pub(super) fn study(mut self) -> Lessons {
        self.study_solos();
        let (first, rules) = (self.rules.first, self.rules);
        match Seat::all(SEATS).find(|&seat| self.dealt[seat].copies(CLUB_QUEEN) == 2) {
            None => {
                let end =
                    self.study_play(Play::start(&rules, (first, Contract::Normal), &self.dealt));
                Seat::all(SEATS).for_each(|seat| self.learn_result((seat, Contract::Normal), &end));
            }
            Some(holder) => {
                let expects = |it| self.policy.expects(&rules, (holder, it), self.dealt[holder]);
                let is_silent = expects(Contract::Normal) > expects(Contract::Marriage);
                for (contract, is_played) in
                    [(Contract::Normal, is_silent), (Contract::Marriage, !is_silent)]
                {
                    let end = self.try_game((holder, contract), is_played);
                    let others = (1..SEATS as u8).map(|it| later(holder, it)).filter(|_| is_played);
                    others.for_each(|seat| self.learn_result((seat, Contract::Normal), &end));
                }
            }
        }
        self.lessons
    }

    fn study_solos(&mut self) {
        let mut games = Vec::new();
        for seat in Seat::all(SEATS) {
            for &contract in Contract::ALL.iter().filter(|it| it.is_solo()) {
                let expected = self.policy.expects(&self.rules, (seat, contract), self.dealt[seat]);
                if expected >= HOPEFUL || self.rng.fraction() < HOPELESS_SOLOS {
                    games.push(((seat, contract), expected));
                }
            }
        }
        self.rng.shuffle(&mut games);
        games.truncate(MOST_SOLOS[1]);
        games.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (place, (game, expected)) in games.into_iter().enumerate() {
            self.try_game(game, place < MOST_SOLOS[0] && expected >= INSTRUCTIVE);
        }
    }

    fn try_game(&mut self, game: (Seat, Contract), is_studied: bool) -> Play {
        let start = Play::start(&self.rules, game_after(&self.dealt, game), &self.dealt);
        let end = match is_studied {
            true => self.study_play(start),
            false => self.policy.play_until(start, 0, self.rng.bits()),
        };
        self.learn_result(game, &end);
        end
    }

    fn learn_result(&mut self, game @ (seat, _): (Seat, Contract), end: &Play) {
        let target = end.score().points(seat) as f32 / POINTS_A_LOGIT;
        let lesson = self.policy.rate_game(&self.rules, game, self.dealt[seat], |it| {
            it.nudge().with_slope(it.sum.logit() - target)
        });
        self.lessons.hands.push(lesson);
    }

    fn study_play(&mut self, mut play: Play) -> Play {
        let (policy, luck) = (self.policy, self.rng.bits());
        while !play.trail.is_over() {
            if play.may_raise() {
                self.study_raise(&play);
            }
            let raises = policy.raises(&play, luck);
            if !raises && self.rng.below(STUDIED_TURNS) == 0 {
                cpu::tuned(
                    #[inline(always)]
                    || self.study_card(&play),
                );
            }
            play = policy.answer(play, raises, luck);
        }
        play
    }

    /// For one of the party, so that a soloist's triple stake does not change the temperature.
    fn try_out(policy: &Policy, play: Play, seat: Seat, luck: u64) -> f32 {
        let score = policy.play_out(play, luck);
        worth(&score, seat) / score.stake(seat) as f32
    }

    fn study_raise(&mut self, play: &Play) {
        let (policy, seat, luck) = (self.policy, play.trail.turn, self.rng.bits());
        let (rating, logit, nudge) =
            policy.rate_raise(&play.sight(), |it| (it.sum.rating(), it.sum.logit(), it.nudge()));
        let doubt = chance(rating) * chance(-rating);
        if (self.rng.fraction() as f32) < (doubt / LONG_ODDS).max(0.02) {
            let [with, without] = [true, false].map(|raises| {
                Self::try_out(policy, policy.answer(*play, raises, luck), seat, luck)
            });
            let gain = with - without - RAISE_WARMTH * self.temperature * logit;
            self.lessons.hands.push(nudge.with_slope(-doubt.max(LONG_ODDS) * gain));
        }
    }

    #[inline(always)]
    fn study_card(&mut self, play: &Play) {
        let (policy, sight, mut lines) = (self.policy, play.sight(), Lines::new());
        let choices = sight.choices();
        if choices.is_power_of_two() {
            return;
        }
        policy.rate_cards(
            &sight,
            choices,
            #[inline(always)]
            |spot, it| lines.push((spot, it.sum.logit(), it.nudge())),
        );
        study_turn(lines, self.temperature, self.rng, &mut self.lessons.cards, |spot, luck| {
            Self::try_out(policy, play.after(spot), sight.seat, luck)
        });
    }
}
