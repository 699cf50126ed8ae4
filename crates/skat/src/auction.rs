//! The auction: middlehand calls to forehand, and rearhand to whoever of them is left.

use ggzbot_core::{BySeat, Illegal, Seat};
use serde::{Deserialize, Serialize};

use crate::{Action, SEATS};

/// Every value that a game can have, rising.
pub const LADDER: [u16; 63] = [
    18, 20, 22, 23, 24, 27, 30, 33, 35, 36, 40, 44, 45, 46, 48, 50, 54, 55, 59, 60, 63, 66, 70, 72,
    77, 80, 81, 84, 88, 90, 96, 99, 100, 108, 110, 117, 120, 121, 126, 130, 132, 135, 140, 143,
    144, 150, 153, 154, 156, 160, 162, 165, 168, 170, 176, 180, 187, 192, 198, 204, 216, 240, 264,
];

/// The number of bids under `bid`.
#[inline]
pub fn rung(bid: u16) -> usize {
    LADDER.partition_point(|&lower| lower < bid)
}

/// How far the bidding has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Auction {
    /// The most that each seat has bid or held; 0 for nothing.
    highest: BySeat<u16, SEATS>,
    passed: BySeat<bool, SEATS>,
    awaits_answer: bool,
}

impl Auction {
    /// The highest bid; 0 before the first.
    #[inline]
    pub fn bid(&self) -> u16 {
        self.highest.0.into_iter().fold(0, u16::max)
    }

    /// The most that a seat has bid or held; 0 for nothing.
    #[inline]
    pub fn highest(&self, seat: Seat) -> u16 {
        self.highest[seat]
    }

    /// Whether a seat has passed.
    #[inline]
    pub fn has_passed(&self, seat: Seat) -> bool {
        self.passed[seat]
    }

    /// The most that another seat has bid or held.
    #[inline]
    pub(super) fn rival_bid(&self, seat: Seat) -> u16 {
        self.highest[seat.after(1, SEATS)].max(self.highest[seat.after(2, SEATS)])
    }

    /// Who is to speak; nobody once the auction is over.
    #[inline]
    pub fn turn(&self) -> Option<Seat> {
        let (listener, caller) = match self.passed.0 {
            [false, false, _] => (0, 1),
            [false, true, false] => (0, 2),
            [true, false, false] => (1, 2),
            // Forehand may still play when both others have passed at once.
            [false, true, true] if self.bid() == 0 => (0, 0),
            _ => return None,
        };
        Seat::new(if self.awaits_answer { listener } else { caller }, SEATS)
    }

    /// Who has won it.
    #[inline]
    pub fn declarer(&self) -> Option<Seat> {
        Seat::all(SEATS).find(|&seat| !self.passed[seat]).filter(|_| self.turn().is_none())
    }

    /// The least that keeps the speaker in the auction, and the bid that he then owes.
    #[inline]
    pub(super) fn stay(&self) -> Option<(Action, u16)> {
        if self.awaits_answer {
            return Some((Action::Hold, self.bid()));
        }
        self.raises().first().map(|&bid| (Action::Bid(bid), bid))
    }

    /// The bids above the last, unless that awaits its answer.
    pub(super) fn raises(&self) -> &'static [u16] {
        let passed =
            if self.awaits_answer { LADDER.len() } else { rung(self.bid().saturating_add(1)) };
        &LADDER[passed..]
    }

    pub(super) fn check(&self, action: Action, may_jump: bool) -> Result<(), Illegal> {
        let refusal = match action {
            Action::Pass => return Ok(()),
            Action::Hold if self.awaits_answer => return Ok(()),
            Action::Hold => "there is no bid to hold",
            Action::Bid(_) if self.awaits_answer => "it must hold or pass",
            Action::Bid(bid) if bid <= self.bid() => "a bid must be higher than the last",
            Action::Bid(bid) => match self.raises().iter().position(|&raise| raise == bid) {
                None => "no game has that value",
                Some(1..) if !may_jump => "this table allows no jump bids",
                Some(_) => return Ok(()),
            },
            _ => "the auction is not over",
        };
        Err(Illegal(refusal))
    }

    /// The speaker's action, which is not checked.
    #[inline]
    pub(super) fn advance(&mut self, action: Action) {
        let Some(seat) = self.turn() else { return };
        match action {
            Action::Bid(bid) => self.highest[seat] = bid,
            Action::Hold => self.highest[seat] = self.bid(),
            _ => self.passed[seat] = true,
        }
        self.awaits_answer = matches!(action, Action::Bid(_)) && seat != Seat::FIRST;
    }
}
