//! `search`: tries each choice on drawn deals that explain what the others did.

pub(super) mod belief;

use std::sync::Arc;

use belief::likely_deals;
use ggzbot_ai::race::{Race, UNSEARCHED, head_starts};
use ggzbot_ai::ranker::LOGIT;
use ggzbot_core::Seat;

use super::player::{Method, Turn, next_step};
use crate::models::Policy;
use crate::pile::Spot;
use crate::play::{Hands, Play, Sight};
use crate::playout::{game_after, worth};
use crate::solver::solve_points;
use crate::{Action, Contract, Party};

/// A game that the policy expects to bring so many points fewer than its best is not tried.
const HOPELESS_GAME: f32 = 5.0;
/// Nor is an announcement with a lower logit.
const HOPELESS_RAISE: f32 = -7.0;
/// What playing a compulsory solo now is worth. Left until it is forced, it loses about so much.
const SOLO_DEBT: f32 = 3.0;
/// The playouts for each drawn deal.
const PLAYOUTS_A_DEAL: usize = 6;

#[derive(Clone)]
pub(super) struct Search {
    pub policy: Arc<Policy>,
    pub playouts: usize,
    /// The number of last tricks that are also solved.
    pub solved_tricks: u8,
}

/// A choice, with the policy's logit for it and what it is worth beside this deal's points.
struct Candidate<T> {
    choice: T,
    action: Action,
    logit: f32,
    bonus: f32,
}

impl Search {
    /// The policy plays the deal to its end. Its last tricks are also solved, which is exact but
    /// lets the players peek, so each result counts half.
    fn try_out(&self, play: Play, seat: Seat, luck: u64) -> f32 {
        let ending = self.policy.play_until(play, self.solved_tricks, luck);
        let played = self.policy.play_out(ending, luck);
        let sign = if ending.party(seat) == Party::Re { 1 } else { -1 };
        let solved = sign * played.stake(seat) * solve_points(&ending);
        worth(&played, seat) + (solved - played.points(seat)) as f32 / 2.0
    }

    /// `begin` gives the position that a choice leads to in a deal, with the given luck.
    fn race<T: Copy>(
        &self,
        turn: &mut Turn<'_>,
        candidates: &[Candidate<T>],
        begin: impl Fn(&Hands, T, u64) -> Play,
    ) -> Option<T> {
        let priors = head_starts(candidates.iter().map(|it| it.logit));
        let (view, count) = (turn.view, self.playouts.div_ceil(PLAYOUTS_A_DEAL));
        let race = Race { priors: &priors, trials: self.playouts, deadline: turn.deadline };
        let finish = race.draw_and_run(
            turn.rng,
            |deadline, rng| likely_deals((view, &self.policy), (count, deadline), rng),
            |hands, it, luck| {
                let play = begin(hands, candidates[it].choice, luck);
                (self.try_out(play, view.seat(), luck) + candidates[it].bonus).into()
            },
        );
        if finish.deals == 0 {
            turn.explain(UNSEARCHED, []);
        } else {
            let values = finish.order.iter().map(|&(it, mean)| (candidates[it].action, mean));
            turn.explain(finish.reason("the expected game points"), values);
        }
        finish.order.first().map(|&(it, _)| candidates[it].choice)
    }
}

impl Method for Search {
    fn reserve(&self, turn: &mut Turn<'_>, games: &[Contract]) -> Option<Contract> {
        let (rules, seat, hand) = (*turn.view.rules(), turn.view.seat(), turn.view.hand());
        let candidate = |&choice: &Contract| {
            let bonus = if rules.is_compulsory(seat, choice) { SOLO_DEBT } else { 0.0 };
            let logit = self.policy.expects(&rules, (seat, choice), hand.0) + bonus;
            Candidate { choice, action: Action::asking_for(choice), logit, bonus }
        };
        let mut candidates: Vec<_> = games.iter().map(candidate).collect();
        let top = candidates.iter().fold(f32::MIN, |top, it| top.max(it.logit));
        candidates.retain(|it| it.logit > top - HOPELESS_GAME);
        self.race(turn, &candidates, |dealt, contract, _| {
            Play::start(&rules, game_after(dealt, (seat, contract)), dealt)
        })
    }

    /// It waits for its turn, when it knows most and is still in time.
    fn raises(&self, turn: &mut Turn<'_>, sight: &Sight<'_>) -> bool {
        if sight.trail.turn != sight.seat {
            turn.explain("it announces only on its turn", []);
            return false;
        }
        let logit = self.policy.wish_to_raise(sight) as f32 / LOGIT;
        let candidates = [
            Candidate { choice: false, action: Action::Decline, logit: 0.0, bonus: 0.0 },
            Candidate { choice: true, action: next_step(sight), logit, bonus: 0.0 },
        ];
        let begin = |hands: &Hands, raises, luck| {
            self.policy.answer(Play::new(*sight.trail, *hands), raises, luck)
        };
        logit > HOPELESS_RAISE && self.race(turn, &candidates, begin) == Some(true)
    }

    fn play(&self, turn: &mut Turn<'_>, sight: &Sight<'_>, cards: u32) -> Option<Spot> {
        let mut candidates = Vec::new();
        self.policy.rate_cards(sight, cards, |choice, it| {
            let action = Action::Play(sight.trail.order.card(choice));
            candidates.push(Candidate { choice, action, logit: it.sum.logit(), bonus: 0.0 });
        });
        self.race(turn, &candidates, |hands, spot, _| Play::new(*sight.trail, *hands).after(spot))
    }
}
