//! How far a search goes, and by which levels it gets there.

use std::time::Instant;

use super::NO_SELECTIVITY;
use super::transposition::SearchLevel;

/// For each selectivity: from how many empty squares a selective search to the end repays its
/// nodes, by the moves that it leaves in the table for the exact one.
const SELECTIVE_FROM: [u32; NO_SELECTIVITY as usize] = [23, 18, 26];
/// How many moves short of the end the last level before it stops: where a limit may end the search
/// there, and where it only orders the moves for a solve.
const SHORT_OF_END: [u32; 2] = [6, 10];
/// The largest table has 2 to this power of buckets: 128 MiB.
pub(super) const MOST_TABLE_BITS: u32 = 21;

/// How far to search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// The most moves to look ahead.
    pub depth: u32,
    /// The most nodes for a thread to visit.
    pub nodes: u64,
    /// Until then it may go on past those nodes.
    pub spare_until: Option<Instant>,
    /// The end of the move's share of a clock. It stops earlier if the choice is clear, and later if
    /// it is not.
    pub share_until: Option<Instant>,
    /// With no more empty squares than this it solves the game, whatever the other limits.
    pub exact: u32,
    /// The least selectivity that it uses, unless it solves the game.
    pub selectivity: u8,
    /// How many of the best moves get a value.
    pub candidates: usize,
}

impl Limits {
    pub(crate) const SOLVE: Self = Self::to_depth(64, 64);

    pub(crate) const fn to_depth(depth: u32, exact: u32) -> Self {
        let (spare_until, share_until) = (None, None);
        Self {
            depth,
            nodes: u64::MAX,
            spare_until,
            share_until,
            exact,
            selectivity: 0,
            candidates: 1,
        }
    }

    /// The same levels, for a thread that runs until it is told to stop.
    pub(super) fn for_helper(self) -> Self {
        let nodes = self.nodes.max(u64::MAX - 1);
        Self { nodes, spare_until: None, share_until: None, ..self }
    }

    /// The size of a table that suits the depth and the nodes.
    pub(super) fn table_bits(self, empties: u32) -> u32 {
        let bits = match empties <= self.exact || empties <= self.depth && self.nodes == u64::MAX {
            true => empties.saturating_sub(7),
            false => (self.depth * 2 / 3 + 4 + u32::from(self.selectivity))
                .min(self.nodes.max(1).ilog2().saturating_sub(4)),
        };
        bits.clamp(4, MOST_TABLE_BITS)
    }

    /// Ever deeper searches, and then ever less selective ones to the end of the game.
    pub(super) fn levels(self, empties: u32) -> Vec<SearchLevel> {
        let level = |depth: u32, selectivity| SearchLevel { depth: depth as u8, selectivity };
        let reaches_end = empties <= self.exact.max(self.depth);
        // Only where a limit may cut the search short does every level count.
        let is_limited = self.nodes < u64::MAX && empties > self.exact;
        let short = SHORT_OF_END[usize::from(!is_limited)];
        let deepest = if reaches_end { empties.saturating_sub(short) } else { self.depth };
        let pays = |&depth: &u32| (deepest - depth).is_multiple_of(2) || is_limited && depth > 6;
        // On the way to a solve, the levels only order the moves.
        let least = if empties <= self.exact { 0 } else { self.selectivity };
        let mut levels: Vec<_> =
            (1..=deepest).filter(pays).map(|depth| level(depth, least)).collect();
        if reaches_end {
            let selective = (0..NO_SELECTIVITY).filter(|&selectivity| {
                let pays = is_limited || empties >= SELECTIVE_FROM[usize::from(selectivity)];
                pays && selectivity >= least
            });
            levels.extend(
                selective.chain([NO_SELECTIVITY]).map(|selectivity| level(empties, selectivity)),
            );
        }
        levels
    }
}
