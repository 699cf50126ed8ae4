//! `open`: sees all hands and the skat, and makes no mistake with the cards.

use std::sync::Arc;

use ggzbot_core::cards::CardSet;
use ggzbot_core::{BySeat, Seat};

use super::player::{Bidding, CardPlay, RuleBased, Turn};
use crate::layout::{Family, card_ids, lay_out, matadors};
use crate::models::{Holding, SkatAgent};
use crate::planning::{Deal, PickedUp};
use crate::play::{DECLARER, PublicState};
use crate::scoring::ALL_POINTS;
use crate::solver::{OrderingNet, Solver};
use crate::{Contract, SEATS, View};

/// The policy's best discards for each game, which are then solved.
const DISCARDS_TRIED: usize = 3;

#[derive(Clone)]
pub(super) struct Open {
    pub ordering_net: Arc<OrderingNet>,
    pub agent: Arc<SkatAgent>,
    /// The most valuable game that cannot be lost, with its value, once it has been looked for.
    pub sure_game: Option<Option<(Holding, u16)>>,
}

fn deal(view: &View) -> Option<Deal> {
    let is_known = Seat::all(SEATS).all(|seat| view.hand_of(seat).is_some());
    let hands = BySeat::from_fn(|seat| view.hand_of(seat).unwrap_or_default());
    Some(Deal { hands, skat: view.skat().filter(|_| is_known)? })
}

impl Open {
    /// `discarded` are the discards so far, once the skat is picked up.
    fn find_game(&self, turn: &Turn<'_>, discarded: Option<CardSet>) -> Option<(Holding, u16)> {
        let (deal, context) = (deal(turn.view)?, turn.bid_context());
        let (ten, mut plans) = (turn.view.hand(), Vec::new());
        let twelve = ten | deal.skat;
        let cards = PickedUp { twelve, discarded: discarded.unwrap_or_default() };
        self.agent.policy.plans(cards, &context, |plan| plans.push(plan));
        plans.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let with_discards = |contract| {
            let holdings = plans.iter().map(|plan| plan.holding);
            holdings.filter(move |holding| holding.contract == contract).take(DISCARDS_TRIED)
        };
        let from_hand = |contract: Contract| Holding {
            contract,
            hand: lay_out(contract.kind(), ten),
            discards: 0,
        };
        let hand_games =
            Contract::all(true, context.bid).filter(|_| discarded.is_none()).map(from_hand);
        let games = Contract::all(false, context.bid).flat_map(with_discards).chain(hand_games);
        let value =
            |holding: &Holding| holding.contract.value(matadors(holding.contract.kind(), twelve));
        let mut games: Vec<Holding> =
            games.filter(|holding| value(holding) >= context.bid).collect();
        games.sort_by_key(|holding| std::cmp::Reverse(value(holding)));
        let mut solver = Solver::new(&self.ordering_net).until(turn.ask.deadline);
        let is_won = |holding: &Holding| {
            solver.outcome(&deal.declare(context.seat, holding), !0).value && !solver.is_late()
        };
        games.into_iter().find(is_won).map(|holding| (holding, value(&holding)))
    }

    fn game(&mut self, turn: &mut Turn<'_>) -> Option<(Holding, u16)> {
        let game = self.sure_game.unwrap_or_else(|| self.find_game(turn, None));
        self.sure_game = Some(game);
        let named = game.map(|(holding, value)| (holding.name(), value.into()));
        turn.explain("the dearest game that it finds and cannot lose", named);
        game.filter(|&(_, value)| value >= turn.bid_context().bid)
    }
}

impl Bidding for Open {
    fn stays(&mut self, turn: &mut Turn<'_>, bid: u16) -> bool {
        self.game(turn).is_some_and(|(_, value)| value >= bid)
    }

    fn hand_game(&mut self, turn: &mut Turn<'_>) -> Option<Contract> {
        self.game(turn).map(|(holding, _)| holding.contract).filter(|contract| contract.is_hand())
    }

    fn plan(&mut self, turn: &mut Turn<'_>) -> Option<Holding> {
        let (cards, context) = (turn.picked_up(), turn.bid_context());
        turn.explain("the dearest game that it finds and cannot lose, else the likeliest", []);
        let is_usable =
            |(holding, value): &(Holding, u16)| holding.fits(cards) && *value >= context.bid;
        let known = self.sure_game.flatten().filter(is_usable);
        match known.or_else(|| self.find_game(turn, Some(cards.discarded))) {
            Some((holding, _)) => Some(holding),
            None => Some(self.agent.policy.best_plan(cards, &context)?.holding),
        }
    }
}

impl CardPlay for Open {
    fn choose(&mut self, turn: &mut Turn<'_>, public: &PublicState) -> Option<u32> {
        let play = deal(turn.view)?.at(turn.view, public);
        let mut solver = Solver::new(&self.ordering_net).until(turn.ask.deadline);
        let (id, reason) = if public.family == Family::Null {
            let winners = solver.winning_cards(&play, play.choices());
            // In a lost game the rule-based player's card at least lets the others err.
            let is_good = |id: &u32| winners == 0 || winners >> id & 1 == 1;
            let usual = RuleBased.choose(turn, public).filter(is_good);
            let reason = if winners == 0 { "every card loses" } else { "the card wins the game" };
            (usual.or(card_ids(winners).next())?, reason.to_owned())
        } else {
            let best = solver.points(&play, !0, None);
            // All the points are not yet all the tricks.
            let aim = public.turn == DECLARER;
            let keeps_aim = |&id: &u32| Solver::makes_schwarz(&play.after(id)) == aim;
            let by_tricks =
                card_ids(play.choices()).filter(|_| best.value == ALL_POINTS).find(keeps_aim);
            (by_tricks.unwrap_or(best.id), format!("the declarer ends with {} points", best.value))
        };
        if solver.is_late() {
            return RuleBased.choose(turn, public);
        }
        turn.explain(reason, []);
        Some(id)
    }
}
