//! Counts the nodes of a search, reports its progress, and stops it.

use std::ops::{ControlFlow, RangeInclusive};

use ggzbot_core::solving::Progress;

/// The nodes between two reports, which take some tens of milliseconds.
const REPORT_INTERVAL: u64 = 1 << 18;

type Watcher<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// Once it has stopped a search, that hurries out with answers that mean nothing.
pub(crate) struct Watch<'a> {
    /// The cards tried.
    pub nodes: u64,
    /// The values that the position may still have, less `offset`.
    pub(super) values: RangeInclusive<i32>,
    offset: i32,
    next_check: u64,
    watcher: Option<Watcher<'a>>,
    is_stopped: bool,
}

impl<'a> Watch<'a> {
    /// Stops after about so many nodes.
    pub(crate) fn limited(nodes: u64) -> Self {
        Self {
            nodes: 0,
            values: 0..=1,
            offset: 0,
            next_check: nodes,
            watcher: None,
            is_stopped: false,
        }
    }

    /// Stops when the watcher says so. `offset` is added to the values that it is told.
    pub(super) fn reporting(watcher: Watcher<'a>, offset: i32) -> Self {
        Self { offset, watcher: Some(watcher), ..Self::limited(REPORT_INTERVAL) }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    #[inline(always)]
    pub(super) fn must_stop(&mut self) -> bool {
        self.nodes >= self.next_check && self.check()
    }

    #[cold]
    fn check(&mut self) -> bool {
        let values = self.offset + self.values.start()..=self.offset + self.values.end();
        let progress = Progress { values, nodes: self.nodes };
        self.is_stopped =
            self.is_stopped || self.watcher.as_mut().is_none_or(|tell| tell(progress).is_break());
        if !self.is_stopped {
            self.next_check = self.nodes + REPORT_INTERVAL;
        }
        self.is_stopped
    }
}
