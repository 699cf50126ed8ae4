//! `search`: tries each choice on sampled deals that explain what the others did.

pub(super) mod belief;

use std::sync::Arc;

use belief::Belief;
use ggzbot_ai::net::LOGIT;
use ggzbot_ai::search::Candidate;
use ggzbot_ai::{Budget, Pimc, Policy};
use ggzbot_core::Seat;

use super::player::{Method, Turn, next_step};
use crate::models::PolicyModel;
use crate::pile::CardId;
use crate::play::{Declaration, Hands, InfoSet, Play, worth};
use crate::solver::solve_points;
use crate::{Action, Contract, Party};

/// A game that the policy expects to bring so many points fewer than its best is not tried.
const GAME_PRUNING_MARGIN: f32 = 5.0;
/// Nor is an announcement with a lower logit.
const LEAST_RAISE_LOGIT: f32 = -7.0;
/// What playing a compulsory solo now is worth. Left until it is forced, it loses about so much.
const COMPULSORY_SOLO_BONUS: f32 = 3.0;
/// The rollouts for each sampled deal.
const ROLLOUTS_A_DEAL: usize = 6;
/// Before the game is known there is nothing to weigh, so it can afford more deals, up to these.
const MOST_PLAIN_DEALS: usize = 3000;

#[derive(Clone)]
pub(super) struct Search {
    pub policy: Arc<PolicyModel>,
    pub rollouts: usize,
    /// The number of last tricks that are also solved.
    pub solved_tricks: u8,
}

impl Search {
    /// The policy plays the deal to its end. Its last tricks are also solved, which is exact but
    /// lets the players peek, so each result counts half.
    fn evaluate(&self, play: Play, seat: Seat, seed: u64) -> f32 {
        let ending = self.policy.play_until(play, self.solved_tricks, seed);
        let played = self.policy.rollout(ending, seed).score();
        let sign = if ending.party(seat) == Party::Re { 1 } else { -1 };
        let solved = sign * played.stake(seat) * solve_points(&ending);
        worth(&played, seat) + (solved - played.points(seat)) as f32 / 2.0
    }

    /// `evaluate` gives the points of a choice in a deal, with a rollout seed.
    fn choose<T: Copy>(
        &self,
        turn: &mut Turn<'_>,
        logits: &[(T, f32)],
        action: impl Fn(T) -> Action,
        evaluate: impl Fn(&Hands, T, u64) -> f32,
    ) -> Option<T> {
        let (view, mut deals) = (turn.view, self.rollouts.div_ceil(ROLLOUTS_A_DEAL));
        if view.table().public_state().is_none() {
            deals = (3 * deals).min(MOST_PLAIN_DEALS);
        }
        let mut search = Pimc::new(Budget { work: self.rollouts, deadline: turn.deadline }, deals);
        let belief = || Belief::new(view, &self.policy);
        let evaluate = |hands: &Hands, choice, seed| evaluate(hands, choice, seed).into();
        let ranking = search.rank(&Candidate::from_logits(logits), belief, evaluate, turn.rng);
        turn.explanation = ranking.explain("the expected game points", 2, action);
        ranking.best()
    }
}

impl Method for Search {
    fn reserve(&self, turn: &mut Turn<'_>, games: &[Contract]) -> Option<Contract> {
        let (rules, seat, hand) = (*turn.view.rules(), turn.view.seat(), turn.view.hand());
        let bonus = |contract| {
            if rules.is_compulsory(seat, contract) { COMPULSORY_SOLO_BONUS } else { 0.0 }
        };
        let expected = |contract| {
            self.policy.expects(&rules, Declaration { seat, contract }, hand.0) + bonus(contract)
        };
        let mut games: Vec<_> = games.iter().map(|&game| (game, expected(game))).collect();
        let top = games.iter().fold(f32::MIN, |top, &(_, points)| top.max(points));
        games.retain(|&(_, points)| points > top - GAME_PRUNING_MARGIN);
        self.choose(turn, &games, Action::asking_for, |dealt, contract, seed| {
            let play = Play::start(&rules, Declaration { seat, contract }, dealt);
            self.evaluate(play, seat, seed) + bonus(contract)
        })
    }

    /// It waits for its turn, when it knows most and is still in time.
    fn raises(&self, turn: &mut Turn<'_>, info: &InfoSet<'_>) -> bool {
        if info.public.turn != info.seat {
            turn.explain("it announces only on its turn", []);
            return false;
        }
        let logit = self.policy.raise_rating(info) as f32 / LOGIT;
        let action = |raises| if raises { next_step(info) } else { Action::Decline };
        let evaluate = |hands: &Hands, raises, seed| {
            let play = self.policy.answer(Play::new(*info.public, *hands), raises, seed);
            self.evaluate(play, info.seat, seed)
        };
        logit > LEAST_RAISE_LOGIT
            && self.choose(turn, &[(false, 0.0), (true, logit)], action, evaluate) == Some(true)
    }

    fn play(&self, turn: &mut Turn<'_>, info: &InfoSet<'_>, cards: u32) -> Option<CardId> {
        let mut logits = self.policy.logits(info);
        logits.retain(|(id, _)| cards >> id & 1 == 1);
        let action = |id| Action::Play(info.public.order.card(id));
        self.choose(turn, &logits, action, |hands, id, seed| {
            self.evaluate(Play::new(*info.public, *hands).after(id), info.seat, seed)
        })
    }
}
