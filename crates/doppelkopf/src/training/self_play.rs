//! What one deal of self-play teaches the policy. Every target comes from deals played on by
//! players who see only their own cards.

use ggzbot_ai::net::chance;
use ggzbot_ai::training::Episode;
use ggzbot_ai::{Policy, Simulator};
use ggzbot_core::Seat;

use crate::models::{POINTS_A_LOGIT, PolicyModel};
use crate::order::CLUB_QUEEN;
use crate::play::{Declaration, Hands, Play};
use crate::{Contract, Rules, SEATS};

/// It learns from one turn in so many.
const LEARNED_TURNS: usize = 3;
/// A solo is always tried when it is expected to bring these points, and else only now and then.
const TRIED_SOLO_POINTS: f32 = -5.0;
const WEAK_SOLO_SHARE: f64 = 0.02;
/// The expected points from which a solo's play is learned from. Few deals have a solo worth
/// playing, so this takes in many that are nearly so.
const LEARNED_SOLO_POINTS: f32 = -3.0;
/// The solos of one deal whose play may be learned from, and that are tried.
const MOST_SOLOS: [usize; 2] = [1, 3];
/// An announcement with lower odds either way is tried only now and then, and counts as these.
const LEAST_ODDS: f32 = 0.1;
/// Announcements swing the points more than cards do, so they are kept open longer.
const RAISE_TEMPERATURE: f32 = 1.5;

pub(super) struct SelfPlay<'a, 'e> {
    pub policy: &'a PolicyModel,
    pub rules: Rules,
    pub dealt: Hands,
    pub episode: &'a mut Episode<'e>,
}

impl SelfPlay<'_, '_> {
    pub(super) fn play(mut self) {
        self.learn_solos();
        let married = Seat::all(SEATS).find(|&seat| self.dealt[seat].copies(CLUB_QUEEN) == 2);
        let Some(holder) = married else {
            let game = Declaration::normal(self.rules.first);
            let end = self.learn_play(Play::start(&self.rules, game, &self.dealt));
            return self.learn_healthy(Seat::all(SEATS), &end);
        };
        let silent = Declaration::normal(holder);
        let declared = Declaration { contract: Contract::Marriage, ..silent };
        let is_silent = self.expects(silent) > self.expects(declared);
        for (game, is_played) in [(silent, is_silent), (declared, !is_silent)] {
            let end = self.try_game(game, is_played);
            if is_played {
                self.learn_healthy(holder.others(SEATS), &end);
            }
        }
    }

    fn expects(&self, game: Declaration) -> f32 {
        self.policy.expects(&self.rules, game, self.dealt[game.seat])
    }

    fn learn_healthy(&mut self, seats: impl Iterator<Item = Seat>, end: &Play) {
        seats.for_each(|seat| self.learn_result(Declaration::normal(seat), end));
    }

    fn learn_solos(&mut self) {
        let mut games = Vec::new();
        for seat in Seat::all(SEATS) {
            for &contract in Contract::ALL.iter().filter(|contract| contract.is_solo()) {
                let expected = self.expects(Declaration { seat, contract });
                if expected >= TRIED_SOLO_POINTS || self.episode.rng.fraction() < WEAK_SOLO_SHARE {
                    games.push((Declaration { seat, contract }, expected));
                }
            }
        }
        self.episode.rng.shuffle(&mut games);
        games.truncate(MOST_SOLOS[1]);
        games.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (place, (game, expected)) in games.into_iter().enumerate() {
            self.try_game(game, place < MOST_SOLOS[0] && expected >= LEARNED_SOLO_POINTS);
        }
    }

    fn try_game(&mut self, game: Declaration, is_learned: bool) -> Play {
        let start = Play::start(&self.rules, game, &self.dealt);
        let end = match is_learned {
            true => self.learn_play(start),
            false => self.policy.rollout(start, self.episode.rng.bits()),
        };
        self.learn_result(game, &end);
        end
    }

    fn learn_result(&mut self, game: Declaration, end: &Play) {
        let target = end.score().points(game.seat) as f32 / POINTS_A_LOGIT;
        let gradient = self.policy.rate_game(&self.rules, game, self.dealt[game.seat], |rated| {
            rated.gradient().times(rated.logit() - target)
        });
        self.episode.learn(gradient);
    }

    fn learn_play(&mut self, mut play: Play) -> Play {
        let (policy, seed) = (self.policy, self.episode.rng.bits());
        while !play.public.is_over() {
            if play.may_raise() {
                self.learn_raise(&play);
            }
            let raises = policy.raises(&play, seed);
            if !raises && self.episode.rng.below(LEARNED_TURNS) == 0 {
                self.episode.learn_turn(policy, &play, play.public.turn);
            }
            play = policy.answer(play, raises, seed);
        }
        play
    }

    fn learn_raise(&mut self, play: &Play) {
        let (policy, seat, seed) = (self.policy, play.public.turn, self.episode.rng.bits());
        let (rating, logit, gradient) = policy
            .rate_raise(&play.info(), |rated| (rated.rating(), rated.logit(), rated.gradient()));
        let variance = chance(rating) * chance(-rating);
        if (self.episode.rng.fraction() as f32) < (variance / LEAST_ODDS).max(0.02) {
            let [with, without] = [true, false].map(|raises| {
                policy.rollout(policy.answer(*play, raises, seed), seed).utility(seat)
            });
            let gain = with - without - RAISE_TEMPERATURE * self.episode.temperature * logit;
            self.episode.learn(gradient.times(-variance.max(LEAST_ODDS) * gain));
        }
    }
}
