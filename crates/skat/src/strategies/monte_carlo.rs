//! The card play of `mc`: Kupferschmid's chapter 12.

use std::sync::Arc;

use ggzbot_core::clock::halfway;

use super::player::{CardPlay, RuleBased, Turn};
use super::possible_deals::PossibleDeals;
use crate::layout::{Family, card_at, card_ids, cards_where};
use crate::play::{DECLARER, InfoSet, Play, PublicState};
use crate::solver::{OrderingNet, Solver};

#[derive(Clone)]
pub(super) struct MonteCarlo {
    pub ordering_net: Arc<OrderingNet>,
    pub deals: usize,
}

/// A sampled deal, and the cards with which the player's side wins it.
struct Solved {
    play: Play,
    winners: u32,
}

impl CardPlay for MonteCarlo {
    fn choose(&mut self, turn: &mut Turn<'_>, public: &PublicState) -> Option<u32> {
        let cards = InfoSet::of(turn.view, public).choices();
        if cards.count_ones() == 1 {
            turn.explain("its cards are equal", []);
            return card_ids(cards).next();
        }
        let (mut deals, mut solved) = (PossibleDeals::new(turn.view)?, Vec::new());
        let mut solver = Solver::new(&self.ordering_net).until(halfway(turn.ask.deadline));
        while solved.len() < self.deals && !solver.is_late() {
            let play = deals.draw(turn.rng).at(turn.view, public);
            let winners = solver.winning_cards(&play, cards);
            solved.extend((!solver.is_late()).then_some(Solved { play, winners }));
        }
        if solved.is_empty() {
            return RuleBased.choose(turn, public);
        }
        let wins = |id: u32| solved.iter().filter(|deal| deal.winners >> id & 1 == 1).count();
        let most = card_ids(cards).map(wins).max()?;
        let tied = cards_where(cards, |id| wins(id) == most);
        let mut points = [0; 32];
        if tied.count_ones() > 1 && public.family != Family::Null {
            points = total_points(&mut solver.until(turn.ask.deadline), &solved, tied);
        }
        let mut order: Vec<u32> = card_ids(cards).collect();
        order.sort_by_key(|&id| std::cmp::Reverse((wins(id), points[id as usize])));
        let name = |id| card_at(public.contract.kind(), id).to_string();
        let reason =
            format!("the games won of {} sampled deals, and then their points", solved.len());
        turn.explain(reason, order.iter().map(|&id| (name(id), wins(id) as f64)));
        order.first().copied()
    }
}

/// For each of the `tied` cards, how many points it brings the player's side in all the deals.
fn total_points(solver: &mut Solver<'_>, solved: &[Solved], tied: u32) -> [i32; 32] {
    let mut totals = [0; 32];
    for Solved { play, .. } in solved {
        let (mut with_deal, mut guess) = (totals, None);
        for id in card_ids(tied) {
            let points = i32::from(*guess.insert(solver.points(play, 1 << id, guess).value));
            with_deal[id as usize] += if play.public.turn == DECLARER { points } else { -points };
        }
        if solver.is_late() {
            break;
        }
        totals = with_deal;
    }
    totals
}
