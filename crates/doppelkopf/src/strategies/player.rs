//! Turns a way of playing into a strategy: it says which choice is due, and keeps the reasons.

use ggzbot_core::analysis::Appraiser;
use ggzbot_core::{Answer, Ask, BotRng, Explanation, Fault, Strategy};

use super::count::best_solo;
use crate::pile::{CardId, card_ids, cards_where};
use crate::play::InfoSet;
use crate::{Action, Announcement, Contract, Doppelkopf, View};

/// One decision.
pub(super) struct Turn<'a> {
    pub view: &'a View,
    pub ask: &'a Ask<'a, Doppelkopf>,
    pub rng: &'a mut BotRng,
    pub explanation: Explanation,
}

impl Turn<'_> {
    /// The choice comes first among the candidates.
    pub(super) fn explain(
        &mut self,
        reason: impl Into<String>,
        candidates: impl IntoIterator<Item = (Action, f64)>,
    ) {
        self.explanation = Explanation::rounded(reason, candidates, 2);
    }

    /// Explains a ranking of cards and gives the best, which among equals is the cheapest.
    pub(super) fn rank(
        &mut self,
        reason: impl Into<String>,
        info: &InfoSet<'_>,
        cards: u32,
        mut value: impl FnMut(CardId) -> f64,
    ) -> Option<CardId> {
        let order = info.public.order;
        let mut ranking: Vec<_> = card_ids(cards).map(|id| (id, value(id))).collect();
        ranking.sort_by_key(|&(id, _)| order.discard_cost(id));
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        let plays = ranking.iter().map(|&(id, value)| (Action::Play(order.card(id)), value));
        self.explain(reason, plays);
        ranking.first().map(|&(id, _)| id)
    }
}

/// The announcement of a party's next step.
pub(super) fn next_step(info: &InfoSet<'_>) -> Action {
    Action::Announce(Announcement::new(info.party, info.public.levels[info.party as usize] + 1))
}

/// The reservation of a player who has no idea of solos.
pub(super) fn game_without_solo(view: &View, games: &[Contract]) -> Option<Contract> {
    let plain =
        [Contract::Marriage, Contract::Normal].into_iter().find(|game| games.contains(game));
    plain.or_else(|| Some(best_solo(view.rules(), view.seat(), view.hand(), games)?.0))
}

pub(super) fn reserve_without_solo(turn: &mut Turn<'_>, games: &[Contract]) -> Option<Contract> {
    turn.explain("it plays no solo unless it must", []);
    game_without_solo(turn.view, games)
}

pub(super) trait Method: Clone + Send + Sync {
    /// One of `games`. A method that only plays cards asks for no solo.
    fn reserve(&self, turn: &mut Turn<'_>, games: &[Contract]) -> Option<Contract> {
        reserve_without_solo(turn, games)
    }

    /// Whether it announces its party's next step. It may be out of turn.
    fn raises(&self, _turn: &mut Turn<'_>, _info: &InfoSet<'_>) -> bool {
        false
    }

    /// One of `cards`, which are legal and differ in worth.
    fn play(&self, turn: &mut Turn<'_>, info: &InfoSet<'_>, cards: u32) -> Option<CardId>;

    fn appraiser(&mut self) -> Option<&mut dyn Appraiser<Doppelkopf>> {
        None
    }
}

#[derive(Clone)]
pub(super) struct Player<M> {
    method: M,
    explanation: Explanation,
}

impl<M: Method> Player<M> {
    pub(super) fn new(method: M) -> Self {
        Self { method, explanation: Explanation::default() }
    }

    fn choose(&self, turn: &mut Turn<'_>, legal: &[Action]) -> Option<Action> {
        let Some(info) = turn.view.info() else {
            let is_offered = |contract: &Contract| legal.contains(&Action::asking_for(*contract));
            let games: Vec<_> = Contract::ALL.iter().copied().filter(is_offered).collect();
            return self.method.reserve(turn, &games).map(Action::asking_for);
        };
        if legal.contains(&next_step(&info)) && info.may_raise() && self.method.raises(turn, &info)
        {
            return Some(next_step(&info));
        }
        if legal.contains(&Action::Decline) {
            return Some(Action::Decline);
        }
        let card = |id| Action::Play(info.public.order.card(id));
        let cards = cards_where(info.choices(), |id| legal.contains(&card(id)));
        if cards.count_ones() < 2 || info.public.turn != info.seat {
            turn.explain("its cards are equal", []);
            return card_ids(cards).next().map(card);
        }
        self.method.play(turn, &info, cards).map(card)
    }
}

impl<M: Method> Strategy<Doppelkopf> for Player<M> {
    fn observes(&self) -> bool {
        false
    }

    fn decide(
        &mut self,
        view: &View,
        ask: &Ask<Doppelkopf>,
        rng: &mut BotRng,
    ) -> Answer<Doppelkopf> {
        let explanation = Explanation::new("it has nothing to announce", Vec::new());
        let mut turn = Turn { view, ask, rng, explanation };
        let choice = self.choose(&mut turn, ask.legal);
        self.explanation = turn.explanation;
        choice.or(ask.legal.first().copied()).ok_or_else(Fault::nothing_legal)
    }

    fn explain(&self) -> Option<Explanation> {
        Some(self.explanation.clone())
    }

    fn appraiser(&mut self) -> Option<&mut dyn Appraiser<Doppelkopf>> {
        self.method.appraiser()
    }
}
