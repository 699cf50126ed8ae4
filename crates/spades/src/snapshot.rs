//! What a seat is told when it comes into a running game.

use ggzbot_core::cards::{Card, CardSet};
use ggzbot_core::{BySeat, Contradiction, Seat, SeatSet};
use serde::{Deserialize, Serialize};

use crate::{Bid, SEATS, Score, Stage, TRICKS};

/// A position without its history: no card of an earlier trick is in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// By team.
    pub scores: [Score; 2],
    /// The hands that are over.
    pub hands_played: u32,
    /// How far this hand has come.
    pub stage: Stage,
    /// The seat to act.
    pub turn: Seat,
    /// Those who have given up blind nil and seen their cards.
    pub looked: SeatSet,
    /// The bids so far.
    pub bids: BySeat<Option<Bid>, SEATS>,
    /// The tricks that each seat has taken.
    pub tricks: BySeat<u8, SEATS>,
    /// The cards on the table.
    pub trick: BySeat<Option<Card>, SEATS>,
    /// The hands that the seat may see.
    pub hands: BySeat<Option<CardSet>, SEATS>,
}

impl Snapshot {
    pub(crate) fn check(&self) -> Result<(), Contradiction> {
        let taken: usize = self.tricks.0.iter().map(|&tricks| usize::from(tricks)).sum();
        let left = usize::from(TRICKS).checked_sub(taken);
        let fits = |seat: Seat| {
            let on_table = usize::from(self.trick[seat].is_some());
            self.hands[seat].is_none_or(|hand| Some(hand.len() + on_table) == left)
        };
        let in_order = match self.stage {
            Stage::Bidding => self.bids[self.turn].is_none() && taken == 0,
            Stage::Playing => {
                let all_bid = self.bids.0.iter().all(Option::is_some);
                all_bid && self.trick[self.turn].is_none() && left > Some(0)
            }
            Stage::Dealing | Stage::Over => return Ok(()),
        };
        if in_order && self.turn.index() < SEATS && Seat::all(SEATS).all(fits) {
            Ok(())
        } else {
            Err(Contradiction("the hands, bids and tricks of a snapshot do not fit".to_owned()))
        }
    }
}
