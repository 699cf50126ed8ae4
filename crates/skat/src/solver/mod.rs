//! A double-dummy solver: the result of perfect play with all hands open (Kupferschmid, 2003).
//!
//! An [`OpenDeal`] comes from a game's [`State`](crate::State), or from a [`Setup`]:
//!
//! ```
//! use ggzbot_core::Seat;
//! use ggzbot_skat::solver::{OpenDeal, Setup};
//!
//! let cards = |text: &str| text.split(' ').map(str::parse).collect::<Result<Vec<_>, _>>();
//! let deal = OpenDeal::new(&Setup {
//!     hands: [cards("JC AS")?, cards("JD 7H")?, cards("TS KS")?],
//!     skat: None,
//!     trick: Vec::new(),
//!     declarer: Seat::FIRST,
//!     contract: "grand".parse()?,
//!     leader: Seat::FIRST,
//!     taken: Some(40),
//! })?;
//!
//! // The declarer must draw the last trump before the ace is safe.
//! let solution = deal.solve();
//! assert_eq!((solution.best, solution.value), ("JC".parse()?, 69));
//! assert_eq!(deal.card_values()[1], ("AS".parse()?, 46));
//! assert_eq!(deal.solve_outcome().value, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alpha_beta;
mod endings;
mod null;
mod open_deal;
mod ordering;
mod ordering_net;
mod position;
mod schwarz;
mod search;
mod setup;
mod sure_points;
mod techniques;
mod transposition;

use std::time::Instant;

use ggzbot_core::clock::is_past;
use null::NullSearch;
pub use open_deal::{OpenDeal, Solution};
pub(crate) use ordering_net::{ORDERING_NET, OrderingNet};
pub(super) use position::Position;
use search::Search;
pub use setup::{Setup, SolveError};
pub(super) use techniques::Disabled;
use techniques::Technique;
use transposition::TranspositionTable;

use crate::Announcement;
use crate::layout::{Family, card_ids, cards_where};
use crate::play::{DECLARER, Play};
use crate::scoring::{FOR_SCHNEIDER, TO_WIN};

/// How far past a bound the next question goes, until one has overshot the value.
const LONG_STEP: i32 = 3;

/// A result, and the id of a card with which the player to act achieves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SearchResult<T> {
    pub value: T,
    pub id: u32,
}

/// Its transposition table carries over from one position to the next.
pub(super) struct Solver<'a> {
    search: Search<'a>,
    null: NullSearch,
}

impl<'a> Solver<'a> {
    pub(super) fn new(ordering_net: &'a OrderingNet) -> Self {
        Self::without(ordering_net, Disabled::NONE)
    }

    pub(super) fn without(ordering_net: &'a OrderingNet, disabled: Disabled) -> Self {
        let search = Search {
            ordering_net,
            disabled,
            table: TranspositionTable::new(),
            nodes: 0,
            deadline: None,
            next_clock_check: 0,
        };
        Self { search, null: NullSearch::new(disabled) }
    }

    /// An answer that comes after the deadline means nothing: see [`Solver::is_late`].
    pub(super) fn until(mut self, deadline: Option<Instant>) -> Self {
        if self.is_late() {
            self.clear();
        }
        self.search.deadline = deadline;
        self
    }

    pub(super) fn is_late(&self) -> bool {
        is_past(self.search.deadline)
    }

    /// The cards tried so far.
    pub(super) fn nodes(&self) -> u64 {
        self.search.nodes + self.null.nodes
    }

    pub(super) fn clear(&mut self) {
        self.search.table.clear();
    }

    /// A bound on the declarer's final points, if the player to act keeps to `cards`: the least if
    /// it reaches `target`, else the most. Also the card that achieves the player's aim, or none.
    pub(super) fn bound(&mut self, play: &Play, target: i32, cards: u32) -> (i32, u32) {
        let taken = i32::from(play.points());
        let (bound, card) = self.search.null_window(&Position::new(play), target - taken, cards);
        (taken + bound, card)
    }

    /// Whether the declarer fulfils the contract, if the player to act keeps to `cards`.
    pub(super) fn outcome(&mut self, play: &Play, cards: u32) -> SearchResult<bool> {
        let (public, legal) = (&play.public, play.legal() & cards);
        let (value, card) = match (public.family, public.contract.announcement()) {
            (Family::Null, _) => self.null.null_window(play, cards),
            (_, Announcement::Schwarz | Announcement::Ouvert) => {
                let aim = public.turn == DECLARER;
                let achieves = |&id: &u32| Self::makes_schwarz(&play.after(id)) == aim;
                let id = card_ids(legal).find(achieves);
                (id.is_some() == aim, id.map_or(0, |id| 1 << id))
            }
            (_, announcement) => {
                let is_raised = announcement == Announcement::Schneider;
                let target = if is_raised { FOR_SCHNEIDER } else { TO_WIN }.into();
                let (bound, card) = self.bound(play, target, cards);
                (bound >= target, card)
            }
        };
        SearchResult { value, id: if card == 0 { legal } else { card }.trailing_zeros() }
    }

    /// Those of `cards` with which the side of the player to act wins.
    pub(super) fn winning_cards(&mut self, play: &Play, cards: u32) -> u32 {
        let aim = play.public.turn == DECLARER;
        cards_where(cards, |id| self.outcome(play, 1 << id).value == aim)
    }

    /// Whether the declarer of a suit game or a grand ends with every trick.
    pub(super) fn makes_schwarz(play: &Play) -> bool {
        play.public.tricks[1] == 0 && schwarz::takes_all(play)
    }

    /// The declarer's final points in a suit game or a grand, if the player to act keeps to
    /// `cards`. It closes in on them from `guess` (MTD(f), Kupferschmid's chapter 8).
    pub(super) fn points(
        &mut self,
        play: &Play,
        cards: u32,
        guess: Option<u8>,
    ) -> SearchResult<u8> {
        let taken = i32::from(play.points());
        let (mut lower, mut upper) = (taken, taken + Position::new(play).points_left);
        let mut target = guess.map_or((lower + upper + 1) / 2, i32::from);
        let mut id = (play.legal() & cards).trailing_zeros();
        if !self.search.disabled.allows(Technique::Windows) {
            let (points, card) =
                self.search.alpha_beta(&Position::new(play), -1, upper - taken + 1, cards);
            return SearchResult { value: (taken + points) as u8, id: card.trailing_zeros() };
        }
        // A guess that is given is likely to be close.
        let (mut step, mut rose) = (if guess.is_some() { 0 } else { LONG_STEP }, None);
        if !self.search.disabled.allows(Technique::Guess) {
            (target, step) = (upper, 0);
        }
        while lower < upper {
            let asked = target.clamp(lower + 1, upper);
            let (bound, card) = self.bound(play, asked, cards);
            id = if card == 0 { id } else { card.trailing_zeros() };
            let rises = bound >= asked;
            if rose.replace(rises) == Some(!rises) {
                step = 0;
            }
            if rises {
                (lower, target) = (bound, bound + 1 + step);
            } else {
                (upper, target) = (bound, bound - step);
            }
        }
        SearchResult { value: lower as u8, id }
    }
}

#[cfg(test)]
mod tests;
