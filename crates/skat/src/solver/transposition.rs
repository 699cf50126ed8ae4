//! The transposition table, which keeps bounds on the declarer's further points.
//!
//! Positions have the same shape when the same players hold each suit's cards in the same order.
//! Any line of play in one is a line in the other, and only the cards' points differ. So a bound
//! holds for every position of its shape, once it is loosened by those differences.

use std::cell::RefCell;
use std::sync::LazyLock;

use super::position::Position;
use crate::layout::{Family, LANE, POINTS, card_ids};

const BUCKET_BITS: u32 = 16;
const WAYS: usize = 4;

struct Tables {
    /// A number under 4096 for the order of the owners in a lane.
    shapes: [u16; 1 << 14],
    /// For two lanes of equal length: by how much the first one's cards exceed those in the same
    /// places of the second, and in the high byte by how much they fall short.
    differences: [u16; 1 << 14],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
    shapes: std::array::from_fn(|owners| {
        let owners = (0..7).map(|place| owners as u16 >> (2 * place) & 3);
        owners.filter(|&owner| owner > 0).fold(0, |shape, owner| 3 * shape + owner)
    }),
    differences: std::array::from_fn(|lanes| {
        let worth = |lane| card_ids(lane as u32 & LANE).map(|id| u16::from(POINTS[id as usize]));
        let pairs = worth(lanes >> 7).zip(worth(lanes));
        pairs.map(|(own, other)| own.saturating_sub(other) + (other.saturating_sub(own) << 8)).sum()
    }),
});

#[derive(Clone, Copy, Default)]
struct Entry {
    shape: u64,
    live: u32,
    lower: u8,
    upper: u8,
    /// The place among the live cards of a lead that succeeded.
    lead: u8,
    /// Entries of other searches count as empty.
    search: u8,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Entry; WAYS]);

const NO_LEAD: u8 = u8::MAX;

thread_local! {
    /// Clearing a table would take longer than most searches, so each thread keeps one.
    static SPARE: RefCell<(Vec<Bucket>, u8)> = const { RefCell::new((Vec::new(), 0)) };
}

pub(super) struct TranspositionTable {
    buckets: Vec<Bucket>,
    search: u8,
    tables: &'static Tables,
}

/// Where a position is kept.
#[derive(Clone, Copy)]
pub(super) struct Key {
    shape: u64,
    live: u32,
    bucket: usize,
}

/// What is known of a position.
pub(super) struct Probe {
    pub lower: i32,
    pub upper: i32,
    lead: u8,
}

impl Probe {
    /// The card that succeeded in a position of this shape, or none.
    #[inline(always)]
    pub(super) fn lead(&self, live: u32) -> u32 {
        if self.lead == NO_LEAD {
            return 0;
        }
        card_ids(live).nth(self.lead.into()).map_or(0, |id| 1 << id)
    }
}

impl TranspositionTable {
    pub(super) fn new() -> Self {
        let (buckets, search) = SPARE.take();
        let mut table = Self { buckets, search, tables: &TABLES };
        table.clear();
        table
    }

    pub(super) fn clear(&mut self) {
        self.search = self.search.wrapping_add(1);
        if self.search == 0 || self.buckets.is_empty() {
            self.buckets.clear();
            self.buckets.resize(1 << BUCKET_BITS, Bucket::default());
            self.search = 1;
        }
    }

    /// Without `by_shape`, only the very same cards are found again.
    #[inline(always)]
    pub(super) fn key(&self, position: &Position, by_shape: bool) -> Key {
        let Position { owners, live, turn: leader, family, .. } = *position;
        let mut shape = leader as u64 * 2 + u64::from(family == Family::Grand);
        for lane in (0..5).rev() {
            shape = shape << 12
                | u64::from(self.tables.shapes[(owners >> (14 * lane)) as usize % (1 << 14)]);
        }
        if !by_shape {
            shape ^= owners.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        let hash = (shape ^ shape >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93);
        Key { shape, live, bucket: (hash >> (64 - BUCKET_BITS)) as usize }
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: Key) -> Probe {
        let mut probe = Probe { lower: 0, upper: u8::MAX.into(), lead: NO_LEAD };
        for entry in &self.buckets[key.bucket].0 {
            if entry.shape != key.shape || entry.search != self.search {
                continue;
            }
            let mut difference = 0;
            for lane in 0..4 {
                let [own, other] = [key.live, entry.live].map(|live| live >> (7 * lane) & LANE);
                difference += i32::from(self.tables.differences[(own << 7 | other) as usize]);
            }
            probe.lower = probe.lower.max(i32::from(entry.lower) - (difference >> 8));
            probe.upper = probe.upper.min(i32::from(entry.upper) + (difference & 0xff));
            if entry.lead != NO_LEAD && (difference == 0 || probe.lead == NO_LEAD) {
                probe.lead = entry.lead;
            }
        }
        probe
    }

    /// `lead` is a card that succeeded, or none.
    #[inline(always)]
    pub(super) fn store(&mut self, key: Key, lower: i32, upper: i32, lead: u32) {
        let (search, Key { shape, live, bucket }) = (self.search, key);
        let entries = &mut self.buckets[bucket].0;
        let is_same =
            |entry: &Entry| entry.shape == shape && entry.live == live && entry.search == search;
        let worth = |entry: &Entry| match is_same(entry) {
            true => 0,
            false => 1 + u32::from(entry.search == search) * entry.live.count_ones(),
        };
        let Some(entry) = entries.iter_mut().min_by_key(|entry| worth(entry)) else { return };
        let lead = match lead {
            0 if is_same(entry) => entry.lead,
            0 => NO_LEAD,
            card => (live & (card - 1)).count_ones() as u8,
        };
        *entry = Entry {
            shape,
            live,
            lower: lower.max(0) as u8,
            upper: upper.clamp(0, 255) as u8,
            lead,
            search,
        };
    }
}

impl Drop for TranspositionTable {
    fn drop(&mut self) {
        _ = SPARE.try_with(|spare| spare.replace((std::mem::take(&mut self.buckets), self.search)));
    }
}
