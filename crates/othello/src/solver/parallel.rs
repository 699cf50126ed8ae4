//! A search on several threads, by ABDADA (Weill, 1996).
//!
//! All threads search the same tree with one table. A thread puts off a move that another is
//! searching, and so they spread out wherever the first move has not settled a node.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, AtomicU64};

use ggzbot_core::solving::{Progress, report};

use super::transposition::{SearchLevel, hash};
use super::{MAX_SCORE, Search};
use crate::Board;
use crate::kernel::Kernel;

/// The least depth of a node whose moves are shared out, short of the end and up to it.
const SHARED_FROM: [u32; 2] = [6, 13];
const CLAIMS: usize = 1 << 12;
/// The nodes of a thread between two reports, which take some tens of milliseconds.
const REPORT_INTERVAL: u64 = 1 << 20;

/// What the threads of one search have in common, beside the table.
pub(super) struct SharedState {
    threads: usize,
    /// Parts of the hashes of the boards that are being searched. A wrong one only changes the
    /// order of some moves.
    claims: Vec<AtomicU32>,
    nodes: AtomicU64,
    /// The exact score lies between these.
    lower: AtomicI32,
    upper: AtomicI32,
    is_over: AtomicBool,
}

/// Tells the other threads that a board is being searched, until it is dropped.
pub(super) struct Claim<'a>(&'a AtomicU32);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// A node that this thread is searching, and that another may settle meanwhile.
#[derive(Clone, Copy)]
pub(super) struct OpenNode {
    pub board: Board,
    pub level: SearchLevel,
    pub alpha: i32,
    pub beta: i32,
}

impl SharedState {
    /// Runs `search` on up to so many threads, until the first has finished. It is told whether it
    /// is on the caller's thread, whose result comes first.
    pub(super) fn run<T: Send>(
        board: Board,
        threads: usize,
        search: impl Fn(&Self, bool) -> T + Sync,
    ) -> Vec<T> {
        let threads = if board.empties().count_ones() > SHARED_FROM[1] { threads } else { 1 };
        let shared = Self {
            threads,
            claims: (0..if threads > 1 { CLAIMS } else { 0 }).map(|_| AtomicU32::new(0)).collect(),
            nodes: 0.into(),
            lower: (-MAX_SCORE).into(),
            upper: MAX_SCORE.into(),
            is_over: false.into(),
        };
        let work = |is_caller| {
            let found = search(&shared, is_caller);
            shared.is_over.store(true, Relaxed);
            found
        };
        if threads == 1 {
            return vec![work(true)];
        }
        std::thread::scope(|scope| {
            // The result is right with however many threads the system grants.
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, || work(false)).ok();
            let others: Vec<_> = (1..shared.threads).map_while(spawn).collect();
            [work(true)]
                .into_iter()
                .chain(others.into_iter().flat_map(|other| other.join()))
                .collect()
        })
    }

    /// `None` if another thread is searching the board.
    pub(super) fn claim(&self, board: Board) -> Option<Claim<'_>> {
        let hash = hash(board);
        let (slot, mark) = (&self.claims[hash % CLAIMS], (hash / CLAIMS) as u32 | 1);
        (slot.swap(mark, Relaxed) != mark).then(|| Claim(slot))
    }

    pub(super) fn narrow(&self, lower: i32, upper: i32) {
        self.lower.fetch_max(lower, Relaxed);
        self.upper.fetch_min(upper, Relaxed);
    }

    /// Counts the nodes that a thread has visited since it had `before`. True once it is to stop.
    pub(super) fn poll(&self, before: u64, now: u64) -> bool {
        let nodes = self.nodes.fetch_add(now - before, Relaxed) + now - before;
        let values = self.lower.load(Relaxed)..=self.upper.load(Relaxed);
        // Only the caller's thread can have a watcher.
        if before / REPORT_INTERVAL < now / REPORT_INTERVAL
            && report(Progress { values, nodes }).is_break()
        {
            self.is_over.store(true, Relaxed);
        }
        self.is_over.load(Relaxed)
    }
}

impl<'a, K: Kernel> Search<'a, K> {
    /// The other threads, if the moves of a node are worth sharing with them.
    #[inline(always)]
    pub(super) fn sharing(&self, depth: u32, empties: u32) -> Option<&'a SharedState> {
        let is_deep = depth >= SHARED_FROM[usize::from(depth == empties)];
        Some(self.shared).filter(|shared| is_deep && shared.threads > 1)
    }

    /// Gives up the search under the highest open node that another thread has settled.
    pub(super) fn abandon_settled_node(&mut self) {
        let result = |(place, open): (usize, &OpenNode)| {
            Some((place, self.table.probe(open.board).cutoff(open.level, open.alpha, open.beta)?))
        };
        self.settled = self.open_nodes.iter().enumerate().find_map(result);
        self.is_stopped = self.settled.is_some();
    }

    /// Leaves the last open node. Gives its result if the search under it was given up for that.
    #[inline(always)]
    pub(super) fn close_node(&mut self) -> Option<i32> {
        self.open_nodes.pop();
        let (_, value) = self.settled.take_if(|(place, _)| *place == self.open_nodes.len())?;
        self.is_stopped = false;
        Some(value)
    }
}
