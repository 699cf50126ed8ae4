//! `search`: tries each choice on sampled deals that explain what the others did.

mod appraisal;
pub(super) mod belief;
mod compulsory;
pub(super) mod sampling;
mod timing;

use std::sync::Arc;

use belief::Belief;
use compulsory::cost_of_waiting;
use ggzbot_ai::net::WideNet;
use ggzbot_ai::search::{Candidate, Line, Ranking};
use ggzbot_ai::{Decision, Effort, Pimc, Policy, WideLayout};
use ggzbot_core::analysis::Appraiser;
use ggzbot_core::{MODEL, Options, Seat, SpecError};
use timing::Timing;

use super::player::{Method, Turn, next_step};
use crate::models::{AGENT, DoppelkopfAgent, PolicyModel};
use crate::pile::CardId;
use crate::play::{Declaration, Hands, InfoSet, Play, worth};
use crate::scoring::Score;
use crate::solver::solve_points;
use crate::{Action, Contract, Doppelkopf, Party, View};

/// The work of the highest level.
const PLAYOUTS: usize = 3000;
/// Solving more tricks takes too long to do without a look at the clock.
const MOST_SOLVED: u8 = 4;
/// A game that the policy expects to bring so many points fewer than its best is not tried.
const GAME_MARGIN: f32 = 5.0;
/// Games differ by so many times as much as cards do, and so do their rollouts.
const GAME_SCALE: f32 = 4.0;
/// An announcement is searched only from these logits: on turn, and out of turn, where it can mostly
/// wait.
const LEAST_RAISE_LOGITS: [f32; 2] = [-60.0, 0.0];
/// The logits by which waiting starts ahead of announcing now. Out of turn it mostly loses nothing,
/// and lets the seat see more.
const WAITING_BONUS: [f32; 2] = [0.0, 3.0];

/// A reply tells the rollouts' players who their partners are. Players who search have inferred
/// that, so rollouts overrate a reply by about so many game points.
const REPLY_BIAS: f32 = 0.5;

#[derive(Clone)]
pub(super) struct Search {
    agent: Arc<DoppelkopfAgent>,
    /// Its wide net locates the hidden cards.
    locator: Arc<DoppelkopfAgent>,
    effort: Effort,
    /// The number of last tricks that are also solved.
    solved_tricks: u8,
}

impl Search {
    pub(super) fn read(options: &Options) -> Result<Self, SpecError> {
        let agent = AGENT.agent_unless(options, MODEL)?;
        Ok(Self {
            locator: AGENT.locator_for(&agent)?,
            agent,
            effort: Effort::read(options, PLAYOUTS)?,
            solved_tricks: options.within("solved", 0..=MOST_SOLVED)?,
        })
    }

    /// The policy plays the deal to its end. Its last tricks are also solved, which is exact but
    /// lets the players peek, so each result counts half. Gives the first, and what the second adds.
    fn play_out(&self, play: Play, seat: Seat, line: &Line<'_>) -> (Score, f32) {
        let policy = &self.agent.policy;
        let ending =
            policy.play_until(line.second_ply(policy, play, seat), self.solved_tricks, line.seed);
        let played = policy.rollout(ending, line.seed).score();
        let sign = if ending.party(seat) == Party::Re { 1 } else { -1 };
        let solved = sign * played.stake(seat) * solve_points(&ending);
        let correction = (solved - played.points(seat)) as f32 / 2.0;
        (played, correction)
    }

    fn evaluate(&self, play: Play, seat: Seat, line: &Line<'_>) -> f32 {
        let (played, correction) = self.play_out(play, seat, line);
        worth(&played, seat) + correction
    }

    /// The same, with nothing for the eyes.
    fn game_points(&self, play: Play, seat: Seat, line: &Line<'_>) -> f32 {
        let (played, correction) = self.play_out(play, seat, line);
        played.points(seat) as f32 + correction
    }

    fn belief<'a>(&'a self, view: &'a View) -> Option<Belief<'a>> {
        Belief::new(view, &self.agent.policy, &self.locator.net)
    }

    /// What a game gains by being the seat's compulsory solo.
    fn solo_bonus(&self, view: &View) -> impl Fn(Contract) -> f32 + use<> {
        let owes = view.rules().owes_solo.contains(view.seat());
        let waiting = if owes { cost_of_waiting(&self.agent.policy, view) } else { 0.0 };
        move |contract| if contract.is_solo() { waiting } else { 0.0 }
    }

    /// The points that the policy expects of a game, with its [bonus](Self::solo_bonus).
    fn expected(&self, view: &View, contract: Contract, bonus: impl Fn(Contract) -> f32) -> f32 {
        let declaration = Declaration { seat: view.seat(), contract };
        self.agent.policy.expects(view.rules(), declaration, view.hand().0) + bonus(contract)
    }

    /// A search in which a logit of the nets is worth so many times its usual points.
    fn pimc(&self, turn: &Turn<'_>, factor: f32) -> Pimc {
        self.effort.search(turn.ask, (factor * PolicyModel::UTILITY_A_LOGIT).into())
    }

    /// `evaluate` gives the points of a choice in a deal.
    fn rank<T: Copy + Sync>(
        &self,
        turn: &mut Turn<'_>,
        factor: f32,
        logits: impl IntoIterator<Item = (T, f32)>,
        evaluate: impl Fn(&Hands, T, &Line<'_>) -> f32 + Sync,
    ) -> Ranking<T> {
        let belief = || self.belief(turn.view);
        let evaluate =
            |hands: &Hands, choice, line: &Line<'_>| evaluate(hands, choice, line).into();
        self.pimc(turn, factor).rank(&Candidate::from_logits(logits), belief, evaluate, turn.rng)
    }
}

fn conclude<T: Copy, N: ToString>(
    turn: &mut Turn<'_>,
    ranking: &Ranking<T>,
    action: impl Fn(T) -> N,
) -> Option<T> {
    turn.explanation = ranking.explain("the expected game points", 2, action);
    ranking.best()
}

fn game_logit(points: f32) -> f32 {
    points / (GAME_SCALE * PolicyModel::UTILITY_A_LOGIT)
}

/// How many times a seat gets its party's points, as far as it knows.
fn stake(info: &InfoSet<'_>) -> f32 {
    if info.opponents.count_ones() == 3 { 3.0 } else { 1.0 }
}

/// By how much rollouts overrate the next announcement of the seat's party.
fn announcing_bias(info: &InfoSet<'_>) -> f32 {
    let [own, other] =
        [info.party, info.party.other()].map(|party| info.public.levels[party as usize]);
    if own == 0 && other > 0 && !info.public.contract.is_solo() { REPLY_BIAS } else { 0.0 }
}

/// The logits by which announcing leads keeping quiet.
fn raise_lead(decision: &Decision<bool>, net: &WideNet) -> f32 {
    let signed = |(raises, logit): (bool, f32)| if raises { logit } else { -logit };
    decision.logits(net).into_iter().map(signed).sum()
}

impl Method for Search {
    fn appraiser(&mut self) -> Option<&mut dyn Appraiser<Doppelkopf>> {
        Some(self)
    }

    fn reserve(&self, turn: &mut Turn<'_>, games: &[Contract]) -> Option<Contract> {
        let (rules, seat) = (*turn.view.rules(), turn.view.seat());
        let bonus = self.solo_bonus(turn.view);
        let expected = |contract| self.expected(turn.view, contract, &bonus);
        let games: Vec<_> = games.iter().map(|&game| (game, expected(game))).collect();
        let top = games.iter().fold(f32::MIN, |top, &(_, points)| top.max(points));
        let close = games.into_iter().filter(|&(_, points)| points > top - GAME_MARGIN);
        let logits = close.map(|(game, points)| (game, game_logit(points)));
        let ranking = self.rank(turn, GAME_SCALE, logits, |dealt, contract, line| {
            let play = Play::start(&rules, Declaration { seat, contract }, dealt);
            self.evaluate(play, seat, line) + bonus(contract)
        });
        conclude(turn, &ranking.or_expecting(|| Some(top.into())), Action::asking_for)
    }

    fn raises(&self, turn: &mut Turn<'_>, info: &InfoSet<'_>) -> bool {
        let (policy, net, is_on_turn) =
            (&self.agent.policy, &self.agent.net, info.public.turn == info.seat);
        let decision = policy.raise_decision(info);
        let lead = raise_lead(&decision, net);
        if lead < LEAST_RAISE_LOGITS[usize::from(!is_on_turn)]
            || !(is_on_turn || self.effort.searches())
        {
            return false;
        }
        let can_wait = self.effort.searches() && !(is_on_turn && info.is_last_chance());
        let waiting =
            can_wait.then_some((Timing::NextTurn, lead + WAITING_BONUS[usize::from(!is_on_turn)]));
        let logits = [(Timing::ByPolicy, 0.0), (Timing::Now, lead)].into_iter().chain(waiting);
        let ranking = self.rank(turn, stake(info), logits, |hands, timing, line| {
            let play = timing.apply(policy, Play::new(*info.public, *hands), info.seat, line.seed);
            let bias = if timing == Timing::ByPolicy { 0.0 } else { announcing_bias(info) };
            self.evaluate(play, info.seat, line) - bias
        });
        let value =
            || Some((stake(info) * PolicyModel::UTILITY_A_LOGIT * decision.value(net)?).into());
        conclude(turn, &ranking.or_expecting(value), |timing| timing.name(next_step(info)))
            == Some(Timing::Now)
    }

    fn play(&self, turn: &mut Turn<'_>, info: &InfoSet<'_>, cards: u32) -> Option<CardId> {
        // A server may offer fewer cards than the rules do.
        let margin = if cards == info.choices() { self.effort.margin() } else { f32::INFINITY };
        let (decision, net) = (self.agent.decision_within::<Play>(info, margin), &self.agent.net);
        let logits = decision.logits(net).into_iter().filter(|(id, _)| cards >> id & 1 == 1);
        let ranking = self.rank(turn, stake(info), logits, |hands, id, line| {
            self.evaluate(Play::new(*info.public, *hands).after(id), info.seat, line)
        });
        let value =
            || Some((stake(info) * PolicyModel::UTILITY_A_LOGIT * decision.value(net)?).into());
        conclude(turn, &ranking.or_expecting(value), |id| Action::Play(info.public.order.card(id)))
    }
}
