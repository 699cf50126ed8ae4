//! The transposition table. It holds proofs for whole sets of positions
//! (partition search, Ginsberg 1996).
//!
//! A proof rests only on who holds the few best cards of each suit. It holds for every position
//! with the same suit lengths and the same holders of those cards.

use foldhash::HashMap;

use super::Proof;
use super::position::Position;

/// 128 MiB, of which a usual deal touches a fiftieth. When it is full, it is cleared.
const MOST_ENTRIES: usize = 1 << 22;
const LARGEST_BUCKET: u32 = 1 << 12;

#[derive(Clone, Copy, Default)]
struct Entry {
    cards: u64,
    /// The two bits of each of those cards' holder.
    holders: [u64; 2],
    /// The least and the most tricks of the leader's side.
    least: i8,
    most: i8,
    /// The place of the lead that reached `least`, or 0.
    lead: u8,
}

impl Entry {
    #[inline(always)]
    fn fits(&self, holders: [u64; 2]) -> bool {
        ((holders[0] ^ self.holders[0]) | (holders[1] ^ self.holders[1])) & self.cards == 0
    }
}

/// The entries of one shape. They lie side by side, the most useful last.
#[derive(Clone, Copy, Default)]
struct Bucket {
    start: u32,
    length: u32,
    capacity: u32,
}

pub(super) struct TranspositionTable {
    buckets: HashMap<u64, Bucket>,
    entries: Vec<Entry>,
}

#[inline(always)]
fn key(position: &Position) -> u64 {
    // One length follows from the others, since all hands have as many cards.
    position.shape & !15 | u64::from(position.spades_broken)
}

#[inline(always)]
fn holders(&Position { hands, .. }: &Position) -> [u64; 2] {
    [hands[1] | hands[3], hands[2] | hands[3]]
}

impl TranspositionTable {
    pub(super) fn new() -> Self {
        let buckets = HashMap::with_capacity_and_hasher(1 << 14, Default::default());
        Self { buckets, entries: Vec::with_capacity(MOST_ENTRIES) }
    }

    pub(super) fn clear(&mut self) {
        self.buckets.clear();
        self.entries.clear();
    }

    /// Whether the leader's side can take `need` tricks, or else a lead worth trying, or 0.
    #[inline(always)]
    pub(super) fn probe(&mut self, position: &Position, need: i32) -> Result<Proof, u64> {
        let bucket = *self.buckets.get(&key(position)).ok_or(0u64)?;
        let entries = &mut self.entries[bucket.start as usize..][..bucket.length as usize];
        let (holders, mut lead) = (holders(position), 0);
        for place in (0..entries.len()).rev() {
            let entry = entries[place];
            if entry.fits(holders) {
                let holds = i32::from(entry.least) >= need;
                if holds || i32::from(entry.most) < need {
                    entries.swap(place, (place + entries.len()) / 2);
                    return Ok(Proof { holds, cards: entry.cards });
                }
                lead = lead.max(entry.lead);
            }
        }
        Err(1 << lead & !1)
    }

    #[inline(always)]
    pub(super) fn store(&mut self, position: &Position, need: i32, proof: Proof, lead: u64) {
        if self.entries.len() + LARGEST_BUCKET as usize > MOST_ENTRIES {
            self.clear();
        }
        let (least, most) = if proof.holds { (need, position.tricks) } else { (0, need - 1) };
        let lead = lead.trailing_zeros() as u8 % 64;
        let mut new = Entry {
            cards: proof.cards,
            holders: holders(position),
            least: least as i8,
            most: most as i8,
            lead,
        };
        let bucket = self.buckets.entry(key(position)).or_default();
        let entries = &mut self.entries[bucket.start as usize..][..bucket.length as usize];
        let mut kept = 0;
        for place in 0..entries.len() {
            let old = entries[place];
            if new.cards & !old.cards == 0 && new.fits(old.holders) {
                if old.cards == new.cards {
                    new.lead = if old.least > new.least { old.lead } else { new.lead };
                    (new.least, new.most) = (new.least.max(old.least), new.most.min(old.most));
                }
                if new.least >= old.least && new.most <= old.most {
                    continue;
                }
            }
            entries[kept] = old;
            kept += 1;
        }
        bucket.length = (kept as u32).min(LARGEST_BUCKET - 1);
        if bucket.length == bucket.capacity {
            let start = self.entries.len();
            self.entries.extend_from_within(bucket.start as usize..bucket.start as usize + kept);
            (bucket.start, bucket.capacity) = (start as u32, (2 * bucket.capacity).max(2));
            self.entries.resize(start + bucket.capacity as usize, Entry::default());
        }
        self.entries[(bucket.start + bucket.length) as usize] = new;
        bucket.length += 1;
    }
}
