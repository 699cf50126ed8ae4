//! What a game is worth with all cards known, as the search and its training judge it.

use ggzbot_ai::Policy;
use ggzbot_core::Seat;

use crate::layout::Family;
use crate::models::{BidContext, PolicyModel};
use crate::planning::Deal;
use crate::play::Play;
use crate::scoring::{FOR_SCHNEIDER, TO_WIN, lead};
use crate::solver::Solver;
use crate::{Auction, Rules, TRICKS};

/// The last tricks that are also solved, unless an option says otherwise.
pub(super) const SOLVED_TRICKS: u8 = 6;
/// Tells apart cards that bring the same score.
const CARD_POINT: f32 = 0.02;

pub(super) struct Evaluator<'a> {
    pub policy: &'a PolicyModel,
    pub solver: Solver<'a>,
    pub solved_tricks: u8,
    pub rules: Rules,
}

/// A seat's share of the declarer's lead. A defender's lead is over the mean of his partner and the
/// declarer.
pub(super) fn share(is_declarer: bool) -> f32 {
    if is_declarer { 1.0 } else { -0.5 }
}

impl Evaluator<'_> {
    /// The declarer's lead. The policy plays the game to its end. Its last tricks are also solved,
    /// which is exact but lets the players peek, so each result counts half.
    pub(super) fn of_play(&mut self, play: Play, bid: u16, seed: u64) -> f32 {
        let ending = self.policy.play_until(play, TRICKS - self.solved_tricks, seed);
        let end = self.policy.rollout(ending, seed);
        let (played, is_null) = (end.settle(bid), play.public.family == Family::Null);
        let mut solved = played;
        if !ending.public.is_over() && !play.public.contract.needs_every_trick() {
            let settle = |points, tricks| ending.settle_at(bid, points, tricks);
            // A game that is overbid, or announced, may need schneider.
            let target = if settle(TO_WIN, TRICKS / 2).is_won() { TO_WIN } else { FOR_SCHNEIDER };
            let wins = match is_null {
                true => self.solver.outcome(&ending, !0).value,
                false => self.solver.bound(&ending, target.into(), !0).0 >= target.into(),
            };
            if wins != played.is_won() {
                let tricks = if is_null { u8::from(!wins) } else { TRICKS / 2 };
                solved = settle(target - u8::from(!wins), tricks);
            }
        }
        let points = if is_null { 0.0 } else { CARD_POINT * (f32::from(played.points) - 60.0) };
        (lead(&self.rules, played.value) + lead(&self.rules, solved.value)) / 2.0 + points
    }

    /// A seat's lead, once the policy has bid on, declared and played.
    pub(super) fn of_auction(
        &mut self,
        deal: &Deal,
        auction: Auction,
        seat: Seat,
        seed: u64,
    ) -> f32 {
        let auction = self.policy.bid_out(deal, auction);
        let Some(declarer) = auction.declarer() else { return 0.0 };
        let game = self.policy.choose_game(deal, &BidContext::new(&auction, declarer));
        let Some(holding) = game else { return 0.0 };
        share(seat == declarer)
            * self.of_play(deal.declare(declarer, &holding), auction.bid(), seed)
    }
}
