//! Turns a way of playing into a strategy: it says which choice is due, and keeps the reasons.

use std::time::Instant;

use ggzbot_core::{Ask, BotRng, Explanation, Fault, Strategy};

use super::club;
use crate::pile::{Spot, spots};
use crate::play::Sight;
use crate::{Action, Announcement, Contract, Doppelkopf, View};

/// One decision.
pub(super) struct Turn<'a> {
    pub view: &'a View,
    pub deadline: Option<Instant>,
    pub rng: &'a mut BotRng,
    reason: String,
    candidates: Vec<(Action, f64)>,
}

impl Turn<'_> {
    /// The choice comes first among the candidates.
    pub(super) fn explain(
        &mut self,
        reason: impl Into<String>,
        candidates: impl IntoIterator<Item = (Action, f64)>,
    ) {
        (self.reason, self.candidates) = (reason.into(), candidates.into_iter().collect());
    }

    /// Explains a ranking of cards and gives the best, which among equals is the cheapest.
    pub(super) fn rank(
        &mut self,
        reason: impl Into<String>,
        (sight, cards): (&Sight<'_>, u32),
        mut value: impl FnMut(Spot) -> f64,
    ) -> Option<Spot> {
        let order = sight.trail.order;
        let mut ranking: Vec<_> = spots(cards).map(|spot| (spot, value(spot))).collect();
        ranking.sort_by_key(|&(spot, _)| order.dearness(spot));
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.explain(
            reason,
            ranking.iter().map(|&(it, value)| (Action::Play(order.card(it)), value)),
        );
        ranking.first().map(|&(spot, _)| spot)
    }
}

/// The announcement of a party's next step.
pub(super) fn next_step(sight: &Sight<'_>) -> Action {
    Action::Announce(Announcement::new(sight.party, sight.trail.levels[sight.party as usize] + 1))
}

/// The choice of a player who has no idea of solos.
pub(super) fn modest_game(view: &View, games: &[Contract]) -> Option<Contract> {
    let modest = [Contract::Marriage, Contract::Normal].into_iter().find(|it| games.contains(it));
    let solo = || club::best_solo(view.rules(), (view.seat(), view.hand()), games);
    modest.or_else(|| solo().map(|(contract, _)| contract))
}

pub(super) trait Method: Clone + Send + Sync {
    /// One of `games`.
    fn reserve(&self, turn: &mut Turn<'_>, games: &[Contract]) -> Option<Contract> {
        turn.explain("it plays no solo unless it must", []);
        modest_game(turn.view, games)
    }

    /// Whether it announces its party's next step. It may be out of turn.
    fn raises(&self, _turn: &mut Turn<'_>, _sight: &Sight<'_>) -> bool {
        false
    }

    /// One of `cards`, which are legal and differ in worth.
    fn play(&self, turn: &mut Turn<'_>, sight: &Sight<'_>, cards: u32) -> Option<Spot>;
}

#[derive(Clone)]
pub(super) struct Player<M> {
    method: M,
    reason: String,
    candidates: Vec<(Action, f64)>,
}

impl<M: Method> Player<M> {
    pub(super) fn new(method: M) -> Self {
        Self { method, reason: String::new(), candidates: Vec::new() }
    }

    fn choose(&self, turn: &mut Turn<'_>, legal: &[Action]) -> Option<Action> {
        let Some(sight) = turn.view.sight() else {
            let is_offered = |it: &Contract| legal.contains(&Action::asking_for(*it));
            let games: Vec<_> = Contract::ALL.iter().copied().filter(is_offered).collect();
            return self.method.reserve(turn, &games).map(Action::asking_for);
        };
        if legal.contains(&next_step(&sight))
            && sight.may_raise()
            && self.method.raises(turn, &sight)
        {
            return Some(next_step(&sight));
        }
        if legal.contains(&Action::Decline) {
            return Some(Action::Decline);
        }
        let card = |spot| Action::Play(sight.trail.order.card(spot));
        let offered = spots(sight.choices()).filter(|&spot| legal.contains(&card(spot)));
        let cards: u32 = offered.map(|spot| 1 << spot).sum();
        if cards.count_ones() < 2 || sight.trail.turn != sight.seat {
            turn.explain("its cards are equal", []);
            return spots(cards).next().map(card);
        }
        self.method.play(turn, &sight, cards).map(card)
    }
}

impl<M: Method> Strategy<Doppelkopf> for Player<M> {
    fn observes(&self) -> bool {
        false
    }

    fn decide(
        &mut self,
        view: &View,
        ask: &Ask<'_, Doppelkopf>,
        rng: &mut BotRng,
    ) -> Result<Action, Fault> {
        let reason = "it has nothing to announce".to_owned();
        let mut turn = Turn { view, deadline: ask.deadline, rng, reason, candidates: Vec::new() };
        let choice = self.choose(&mut turn, ask.legal);
        (self.reason, self.candidates) = (turn.reason, turn.candidates);
        choice.or(ask.legal.first().copied()).ok_or_else(Fault::nothing_legal)
    }

    fn explain(&self) -> Option<Explanation> {
        Some(Explanation::rounded(&self.reason, self.candidates.iter().copied(), 2))
    }
}
