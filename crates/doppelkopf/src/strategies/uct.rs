//! `uct`: Monte-Carlo tree search over uniformly sampled deals, after Sievers and Helmert (2015).
//!
//! Every seat follows its own reward in the tree. Beyond it cards are random and nobody announces.

use arrayvec::ArrayVec;
use ggzbot_core::cards::random_id;
use ggzbot_core::clock::is_past;
use ggzbot_core::{BotRng, Seat};

use super::player::{Method, Turn, next_step, reserve_without_solo};
use super::possible_deals::PossibleDeals;
use crate::pile::{CARD_IDS, CardId};
use crate::play::{Declaration, Hands, InfoSet, Play};
use crate::{Action, Contract};

/// A reward is this for each game point, and 1 for each eye of the seat's party.
const GAME_POINT: f32 = 500.0;
/// How many rollouts are made between two looks at the clock.
const CLOCK_ROLLOUTS: usize = 32;

/// A card's id, one of the two below, or at the root a game's number.
type Move = u32;
const SILENCE: Move = CARD_IDS;
const RAISE: Move = CARD_IDS + 1;

#[derive(Clone)]
pub(super) struct Uct {
    pub rollouts: usize,
    /// 0 for a single tree, with a new deal for each rollout.
    pub deals: usize,
    pub exploration: f32,
    pub announces: bool,
    pub solos: bool,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// What led here, and who chose it.
    step: u8,
    mover: Seat,
    /// 0 for none, since the root is nobody's child.
    first_child: u32,
    sibling: u32,
    visits: u32,
    mean: f32,
}

/// A deal in a rollout.
#[derive(Clone, Copy)]
struct RolloutState {
    play: Play,
    /// Whether the seat to play has chosen silence.
    is_silent: bool,
}

impl RolloutState {
    fn moves(&self) -> u32 {
        let may_raise = !self.is_silent && self.play.may_raise();
        if may_raise { 1 << SILENCE | 1 << RAISE } else { self.play.legal() }
    }

    fn after(mut self, step: Move) -> Self {
        match step {
            SILENCE => {}
            RAISE => self.play.raise(),
            id => self.play.advance(id),
        }
        Self { is_silent: step == SILENCE, ..self }
    }
}

struct Tree {
    nodes: Vec<Node>,
    exploration: f32,
}

impl Tree {
    fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let node = |index: u32| (index > 0).then_some(index as usize);
        std::iter::successors(node(self.nodes[parent].first_child), move |&child| {
            node(self.nodes[child].sibling)
        })
    }

    /// An untried move gets a new node. Otherwise the formula picks among the moves of this deal.
    fn choose(&mut self, parent: usize, mover: Seat, moves: u32, rng: &mut BotRng) -> usize {
        let (mut untried, mut best) = (moves, (f32::MIN, 0));
        let spread = self.exploration * libm::logf(self.nodes[parent].visits.max(1) as f32).sqrt();
        for index in self.children(parent) {
            let Node { step, visits, mean, .. } = self.nodes[index];
            let bound = mean + spread / (visits as f32).sqrt();
            best = if moves >> step & 1 == 1 && bound > best.0 { (bound, index) } else { best };
            untried &= !(1 << step);
        }
        if untried == 0 {
            return best.1;
        }
        let index = self.nodes.len();
        let sibling = std::mem::replace(&mut self.nodes[parent].first_child, index as u32);
        let step = random_id(untried, rng).unwrap_or(0) as u8;
        self.nodes.push(Node { step, mover, sibling, ..Node::default() });
        index
    }

    fn roll_out(
        &mut self,
        mover: Seat,
        moves: u32,
        begin: impl Fn(Move) -> RolloutState,
        rng: &mut BotRng,
    ) {
        let mut node = self.choose(0, mover, moves, rng);
        // Each card, a silence before it, and ten steps of announcing.
        let mut path: ArrayVec<usize, 110> = [0, node].into_iter().collect();
        let mut state = begin(self.nodes[node].step.into());
        while self.nodes[node].visits > 0 && !state.play.public.is_over() && !path.is_full() {
            node = self.choose(node, state.play.public.turn, state.moves(), rng);
            state = state.after(self.nodes[node].step.into());
            path.push(node);
        }
        let mut play = state.play;
        while !play.public.is_over() {
            play.advance(random_id(play.legal(), rng).unwrap_or(0));
        }
        let score = play.score();
        for index in path {
            let node = &mut self.nodes[index];
            let reward =
                GAME_POINT * score.points(node.mover) as f32 + f32::from(score.eyes(node.mover));
            node.visits += 1;
            node.mean += (reward - node.mean) / node.visits as f32;
        }
    }
}

impl Uct {
    /// The moves that were tried with their mean rewards in game points, best first.
    fn search(
        &self,
        turn: &mut Turn<'_>,
        moves: u32,
        begin: impl Fn(&Hands, Move) -> RolloutState,
        name: impl Fn(Move) -> Action,
    ) -> Option<(Move, f64)> {
        let (mut deals, mut means) = (PossibleDeals::new(turn.view)?, [(0.0, 0.0); 32]);
        let (mut tree, mut done) = (Tree { nodes: Vec::new(), exploration: self.exploration }, 0);
        let is_late = |done: usize| {
            done > 0 && done.is_multiple_of(CLOCK_ROLLOUTS) && is_past(turn.ask.deadline)
        };
        for _ in 0..self.deals.max(1) {
            let mut hands = deals.draw(turn.rng);
            tree.nodes.clear();
            tree.nodes.push(Node::default());
            for _ in 0..self.rollouts {
                if is_late(done) {
                    break;
                }
                tree.roll_out(turn.view.seat(), moves, |step| begin(&hands, step), turn.rng);
                hands = if self.deals == 0 { deals.draw(turn.rng) } else { hands };
                done += 1;
            }
            for Node { step, mean, .. } in tree.children(0).map(|index| tree.nodes[index]) {
                let (sum, trees) = &mut means[usize::from(step)];
                (*sum, *trees) = (*sum + f64::from(mean / GAME_POINT), *trees + 1.0);
            }
            if is_late(done) {
                break;
            }
        }
        let tried = (0..).zip(means).filter(|(_, (_, trees))| *trees > 0.0);
        let mut ranking: Vec<_> = tried.map(|(step, (sum, trees))| (step, sum / trees)).collect();
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        let reason = format!("the mean reward in game points, over {done} rollouts");
        turn.explain(reason, ranking.iter().map(|&(step, mean)| (name(step), mean)));
        ranking.first().copied()
    }

    fn search_turn(
        &self,
        turn: &mut Turn<'_>,
        info: &InfoSet<'_>,
        moves: u32,
    ) -> Option<(Move, f64)> {
        let begin = |hands: &Hands, step| {
            RolloutState { play: Play::new(*info.public, *hands), is_silent: false }.after(step)
        };
        self.search(turn, moves, begin, |step| match step {
            SILENCE => Action::Decline,
            RAISE => next_step(info),
            id => Action::Play(info.public.order.card(id)),
        })
    }
}

impl Method for Uct {
    fn reserve(&self, turn: &mut Turn<'_>, games: &[Contract]) -> Option<Contract> {
        let (rules, seat) = (*turn.view.rules(), turn.view.seat());
        if !self.solos && games.contains(&Contract::Normal) {
            return reserve_without_solo(turn, games);
        }
        let begin = |dealt: &Hands, game: Move| {
            let play =
                Play::start(&rules, Declaration { seat, contract: games[game as usize] }, dealt);
            RolloutState { play, is_silent: false }
        };
        let name = |game: Move| Action::asking_for(games[game as usize]);
        let moves = Some((1 << games.len()) - 1).filter(|&moves| moves != 0)?;
        self.search(turn, moves, begin, name).map(|(game, _)| games[game as usize])
    }

    /// As in the original, it keeps quiet when it expects to lose either way.
    fn raises(&self, turn: &mut Turn<'_>, info: &InfoSet<'_>) -> bool {
        self.announces
            && info.public.turn == info.seat
            && (self.search_turn(turn, info, 1 << SILENCE | 1 << RAISE))
                .is_some_and(|(step, mean)| step == RAISE && mean > 0.0)
    }

    fn play(&self, turn: &mut Turn<'_>, info: &InfoSet<'_>, cards: u32) -> Option<CardId> {
        self.search_turn(turn, info, cards).map(|(id, _)| id)
    }
}
