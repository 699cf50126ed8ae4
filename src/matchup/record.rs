//! What is kept of one game of a match.

use std::collections::BTreeMap;
use std::time::Duration;

use arrayvec::ArrayVec;
use ggzbot_core::{Fault, Seat, Tally, Verdict};
use serde::{Deserialize, Serialize};

/// Enough for the last lines of a program that failed.
const LONGEST_REASON: usize = 1200;

pub(crate) type PerSeat<T> = ArrayVec<T, { Seat::LIMIT }>;

/// A strategy in a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    /// What the user calls it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// As the user wrote it.
    pub strategy: String,
    /// With `best` resolved and every option given.
    pub in_full: String,
    pub sees_all_hands: bool,
    #[serde(default)]
    pub learns: bool,
    /// Whether it is another program.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_outside: bool,
    /// The checksums of the model files that it was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<String>,
}

impl Entrant {
    pub(crate) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.strategy)
    }
}

/// A line of a match file. A side is one of the two strategies at the table, in the match's order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameRecord {
    /// Counted from 1.
    pub game: u64,
    /// Each seat's strategy, by its place in the match's list.
    pub players: PerSeat<usize>,
    pub points: PerSeat<i32>,
    pub results: PerSeat<Verdict>,
    /// How many actions the game had.
    pub decisions: u64,
    pub nanoseconds: u64,
    /// The game's own figures, by side.
    pub figures: [Vec<Tally>; 2],
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<FaultCount>,
    /// By side. Of very fast games only a sample is timed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thinking: Option<Box<[DecisionTimes; 2]>>,
    /// In text form. Whose each is follows from the rules.
    pub actions: Vec<String>,
}

/// The faults of one kind that one seat made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FaultCount {
    pub seat: Seat,
    /// `failed`, `panicked`, `late` or `illegal`.
    pub kind: String,
    pub count: u64,
    /// The place of the first among the game's actions, from 1, and its reason.
    pub first: u64,
    pub reason: String,
}

impl GameRecord {
    #[cold]
    pub(super) fn count_fault(&mut self, seat: Seat, fault: &Fault) {
        let kind = match fault {
            Fault::Panicked(_) => "panicked",
            Fault::Late => "late",
            Fault::Illegal(_) => "illegal",
            _ => "failed",
        };
        match self.faults.iter_mut().find(|known| known.seat == seat && known.kind == kind) {
            Some(known) => known.count += 1,
            None => {
                let (kind, first) = (kind.to_owned(), self.decisions + 1);
                let reason = fault.to_string().chars().take(LONGEST_REASON).collect();
                self.faults.push(FaultCount { seat, kind, count: 1, first, reason });
            }
        }
    }
}

/// The times of the turns that had a real choice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DecisionTimes {
    pub nanoseconds: u64,
    pub longest: u64,
    /// Entry n counts the times from 2^n nanoseconds up to twice that.
    pub octaves: BTreeMap<u8, u64>,
}

pub(crate) fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl DecisionTimes {
    pub(super) fn record(&mut self, time: Duration) {
        let time = nanoseconds(time);
        self.nanoseconds = self.nanoseconds.saturating_add(time);
        self.longest = self.longest.max(time);
        *self.octaves.entry(time.max(1).ilog2() as u8).or_default() += 1;
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.nanoseconds = self.nanoseconds.saturating_add(other.nanoseconds);
        self.longest = self.longest.max(other.longest);
        for (&octave, &count) in &other.octaves {
            let total = self.octaves.entry(octave.min(63)).or_default();
            *total = total.saturating_add(count);
        }
    }

    pub(crate) fn count(&self) -> u64 {
        self.octaves.values().fold(0, |all, &count| all.saturating_add(count))
    }
}
