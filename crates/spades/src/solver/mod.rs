//! The double-dummy solver: the exact value of a deal with open hands, when both sides play for the
//! most tricks.
//!
//! ```
//! use ggzbot_core::Seat;
//! use ggzbot_spades::solver::OpenDeal;
//!
//! // North leads, and must take the finesse in hearts to win both tricks.
//! let hands = ["2H 3H".parse()?, "KH 4H".parse()?, "AH QH".parse()?, "2C 3C".parse()?];
//! assert_eq!(OpenDeal::new(hands, Seat::FIRST, false)?.solve().tricks, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ordering;
mod position;
mod search;
mod sure_tricks;
mod transposition;

use std::cell::RefCell;

use ggzbot_core::cards::{Card, CardSet, team};
use ggzbot_core::{BySeat, Seat};
use position::{Position, Trick};
use search::Search;
use transposition::TranspositionTable;

use crate::SEATS;
use crate::table::TRUMPS;

thread_local! {
    /// Each deal starts it empty. It is kept only because fresh pages are slow to get.
    static TABLE: RefCell<TranspositionTable> = RefCell::new(TranspositionTable::new());
}

/// Whether a side can take some number of tricks.
#[derive(Clone, Copy)]
struct Proof {
    holds: bool,
    /// The best cards of each suit, as far down as it matters who holds them.
    cards: u64,
}

/// Hands that no deal can have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImpossibleDeal {
    /// Two hands hold this card.
    #[error("two hands hold {0}")]
    Shared(Card),
    /// The hands have these sizes, which differ or are 0.
    #[error("north, east, south and west hold {}, {}, {} and {} cards", .0[0], .0[1], .0[2], .0[3])]
    Uneven([usize; SEATS]),
}

/// A whole deal, or what is left of one after some tricks. North is seat 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpenDeal {
    hands: BySeat<CardSet, SEATS>,
    leader: Seat,
    spades_broken: bool,
    has_trumps: bool,
}

/// The result of perfect play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solution {
    /// The tricks of north and south.
    pub tricks: u8,
    /// A best card for the leader.
    pub lead: Option<Card>,
    /// The cards that were tried.
    pub nodes: u64,
}

impl OpenDeal {
    /// With `bridge`, or once a spade has gone, spades may be led at any time.
    pub fn new(
        hands: [CardSet; SEATS],
        leader: Seat,
        bridge: bool,
    ) -> Result<Self, ImpossibleDeal> {
        let all = hands.iter().try_fold(CardSet::EMPTY, |all, &hand| {
            (all & hand).lowest().map_or(Ok(all | hand), |card| Err(ImpossibleDeal::Shared(card)))
        })?;
        if all.is_empty() || hands.iter().any(|hand| hand.len() != hands[0].len()) {
            return Err(ImpossibleDeal::Uneven(hands.map(CardSet::len)));
        }
        let spades_broken = bridge || all & TRUMPS != TRUMPS;
        Ok(Self { hands: BySeat(hands), leader, spades_broken, has_trumps: true })
    }

    /// The same deal at no-trump, as in bridge.
    pub fn without_trumps(self) -> Self {
        Self { spades_broken: true, has_trumps: false, ..self }
    }

    /// A whole deal takes some milliseconds.
    pub fn solve(&self) -> Solution {
        if self.has_trumps { self.solve_by::<true, true>() } else { self.solve_by::<true, false>() }
    }

    /// The tricks of north and south after each of `cards`, when the first trick has begun with
    /// `trick`. All these cards must be legal, and spades are trumps.
    pub(crate) fn card_values(&self, trick: &[Card], cards: CardSet) -> Vec<(Card, u8)> {
        let hands = [0, 1, 2, 3].map(|steps| self.hands[self.leader.after(steps, SEATS)]);
        let position = Position::new(hands.map(CardSet::bits), self.spades_broken);
        // Relative ranks keep the order of a hand.
        let add = |trick: Trick, (hand, &card): (usize, &Card)| {
            let lower = hands[hand].iter().take_while(|&lower| lower < card);
            let rest = lower.fold(position.hands[hand], |rest, _| rest & rest.wrapping_sub(1));
            trick.with::<true>(hand, rest & rest.wrapping_neg())
        };
        let (begun, hand) = (trick.iter().enumerate().fold(Trick::default(), add), trick.len());
        TABLE.with_borrow_mut(|table| {
            let (mut search, mut tricks) = (Search::<true, true>::new(table), position.tricks / 2);
            let value = |card| {
                tricks = search.solve_from(&position, &add(begun, (hand, &card)), hand + 1, tricks);
                (card, if team(self.leader) == 0 { tricks } else { position.tricks - tricks } as u8)
            };
            cards.iter().map(value).collect()
        })
    }

    fn solve_by<const TUNED: bool, const HAS_TRUMPS: bool>(&self) -> Solution {
        let hands = [0, 1, 2, 3].map(|steps| self.hands[self.leader.after(steps, SEATS)]);
        let position = Position::new(hands.map(CardSet::bits), self.spades_broken);
        let ((tricks, lead), nodes) = TABLE.with_borrow_mut(|table| {
            let mut search = Search::<TUNED, HAS_TRUMPS>::new(table);
            (search.solve(&position), search.nodes)
        });
        let tricks = if team(self.leader) == 0 { tricks } else { position.tricks - tricks };
        // Relative ranks keep the order of a hand.
        let lower_cards = (position.hands[0] & (lead - 1)).count_ones();
        Solution { tricks: tricks as u8, lead: hands[0].iter().nth(lower_cards as usize), nodes }
    }
}

#[cfg(test)]
mod tests;
