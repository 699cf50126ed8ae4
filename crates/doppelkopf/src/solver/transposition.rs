//! The transposition table, which keeps proofs for positions between tricks.
//!
//! A proof serves other positions too: see [`shapes`](super::shapes). It is filed twice. Under a
//! coarse key it meets many such positions, but is soon pushed out. Under a fine key it meets few,
//! and stays. Each key and number of tricks has a part of its own, which doubles as it fills.

use std::iter::zip;

use ggzbot_core::cpu;
use wide::i16x16;

use super::layout::Layout;
use super::position::Position;
use super::proof::Proof;
use super::shapes::{Key, Places, Shape, Shapes};
use crate::MOST_TRICKS;
use crate::pile::card_ids;

const WAYS: usize = 14;
/// A part doubles once it has been given so many entries for each bucket.
const LOAD: usize = 6;
/// With fewer tricks left, the coarse key is enough.
const FINE_TRICKS: u32 = 4;
/// The most MiB that the parts of each key may take, by the number of tricks.
const MOST_MIB: [[usize; 2]; MOST_TRICKS as usize] = [
    [0, 0],
    [0, 0],
    [0, 0],
    [3, 0],
    [12, 24],
    [24, 96],
    [24, 96],
    [24, 48],
    [12, 24],
    [6, 12],
    [3, 3],
    [3, 3],
];

/// The most memory that the solver takes for one position: 512 MiB.
pub const MOST_BYTES: usize = 512 << 20;
// While a part doubles, its old half is there too. The rest of the solver takes a few MiB.
const _: () = {
    let (mut tricks, mut all, mut largest) = (0, 0, 0);
    while tricks < MOST_MIB.len() {
        let [coarse, fine] = MOST_MIB[tricks];
        all += coarse + fine;
        largest = if fine > largest { fine } else { largest };
        tricks += 1;
    }
    assert!(all + largest / 2 + 8 <= MOST_BYTES >> 20);
};

/// Each set of places leaves its highest bits for a small number.
const NUMBER_SHIFT: u32 = 48;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// With the leader.
    live: Places,
    /// With one more than the place in the leader's hand of a card that succeeded, or 0.
    winners: Places,
    /// The cards that are not conceded.
    kept: Places,
}

/// The entry that was last used comes first.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Bucket {
    /// Each is a [`label`], or 0 where there is no entry.
    labels: [i16; 16],
    entries: [Entry; WAYS],
}

/// From the top: some bits of the hash, a party, and 254 less the eyes that it concedes.
#[inline(always)]
fn label(hash: u64, is_re: bool, conceded: i32) -> i16 {
    ((hash >> 58).max(1) as i16) << 9
        | i16::from(is_re) << 8
        | i16::from(254u8.wrapping_sub(conceded as u8))
}

impl Bucket {
    /// A bit for each entry with the hash and the party of `label`, that concedes no more.
    #[inline(always)]
    fn at_least(&self, label: i16) -> u32 {
        let labels = i16x16::from(self.labels);
        let (low, high) = (i16x16::splat(label - 1), i16x16::splat(label | 255));
        (labels.simd_gt(low) & high.simd_gt(labels)).to_bitmask()
    }

    /// Drops the entry at `way`, and puts this one first.
    #[inline(always)]
    fn replace(&mut self, way: usize, mut label: i16, mut entry: Entry) {
        for place in 0..WAYS.min(way + 1) {
            label = std::mem::replace(&mut self.labels[place], label);
            entry = std::mem::replace(&mut self.entries[place], entry);
        }
    }
}

struct Part {
    /// Their number is a power of two.
    buckets: Vec<Bucket>,
    /// How many entries it has been given.
    stored: usize,
}

impl Part {
    #[inline(always)]
    fn bucket(&mut self, hash: u64) -> &mut Bucket {
        let place = (hash >> 32) as usize & (self.buckets.len() - 1);
        &mut self.buckets[place]
    }

    /// Doubles it. Each bucket is split in two.
    #[inline(always)]
    fn grow(&mut self, shapes: &Shapes, key: Key) {
        let half = self.buckets.len();
        self.buckets.reserve_exact(half);
        self.buckets.resize(2 * half, Bucket::default());
        for place in 0..half {
            let (old, mut lengths) = (std::mem::take(&mut self.buckets[place]), [0; 2]);
            for (label, entry) in zip(old.labels, old.entries).take_while(|pair| pair.0 != 0) {
                let leader = (entry.live >> NUMBER_SHIFT) as usize;
                let hash = shapes.hash(&shapes.of_places(entry.live), leader, key);
                let length = &mut lengths[usize::from((hash >> 32) as usize & half != 0)];
                let bucket = self.bucket(hash);
                (bucket.labels[*length], bucket.entries[*length]) = (label, entry);
                *length += 1;
            }
        }
    }
}

pub(super) struct TranspositionTable {
    shapes: Shapes,
    parts: [[Part; 2]; MOST_MIB.len()],
}

#[inline(always)]
fn live_and_leader(shape: &Shape<'_>, position: &Position) -> Places {
    shape.live | (position.turn as u64) << NUMBER_SHIFT
}

impl TranspositionTable {
    pub(super) fn new(layout: &Layout) -> Self {
        let part = |_| Part { buckets: vec![Bucket::default()], stored: 0 };
        Self { shapes: Shapes::new(layout), parts: MOST_MIB.map(|keys| keys.map(part)) }
    }

    pub(super) fn clear(&mut self) {
        for part in self.parts.iter_mut().flatten().filter(|part| part.stored > 0) {
            part.buckets.clear();
            part.buckets.push(Bucket::default());
            part.stored = 0;
        }
    }

    /// A proof that Re takes `need` eyes or that it does not. Otherwise a lead to try first, or
    /// none.
    #[inline(always)]
    pub(super) fn probe(
        &mut self,
        layout: &Layout,
        position: &Position,
        need: i32,
    ) -> Result<Proof, u64> {
        let (shape, tricks) = (self.shapes.of_slots(position.live), position.tricks());
        // The most that Kontra may concede, and Re.
        let (most, mut lead) = ([need - 1, position.eyes_left - need], 0);
        let parts = &mut self.parts[tricks as usize];
        let coarse_hash = self.shapes.hash(&shape, position.turn, Key::Coarse);
        for key in [Key::Coarse, Key::Fine] {
            let hash = match key {
                Key::Coarse => coarse_hash,
                Key::Fine if tricks < FINE_TRICKS => break,
                Key::Fine => self.shapes.hash(&shape, position.turn, key),
            };
            let bucket = parts[key as usize].bucket(hash);
            let ways = bucket.at_least(label(hash, false, most[0]))
                | bucket.at_least(label(hash, true, most[1]));
            for way in card_ids(ways) {
                let (found, entry) = (bucket.labels[way as usize], bucket.entries[way as usize]);
                let (other, is_re) = (self.shapes.of_places(entry.live), found >> 8 & 1 == 1);
                let eyes =
                    254 - i32::from(found as u8) + self.shapes.excess(&shape, &other, entry.kept);
                let winners = entry.winners % (1 << NUMBER_SHIFT);
                if eyes <= most[usize::from(is_re)]
                    && entry.live >> NUMBER_SHIFT == position.turn as u64
                    && let Some(winners) = self.shapes.keeps_winners(&shape, &other, winners)
                {
                    bucket.replace(way as usize, found, entry);
                    if key == Key::Fine {
                        let entry = Entry { live: live_and_leader(&shape, position), ..entry };
                        let bucket = parts[Key::Coarse as usize].bucket(coarse_hash);
                        bucket.replace(WAYS, label(coarse_hash, is_re, eyes), entry);
                    }
                    return Ok(Proof::of_party(
                        position,
                        is_re,
                        position.eyes_left - eyes,
                        winners,
                        position.live ^ shape.cards_at(entry.kept),
                    ));
                }
            }
            let of_leaders =
                bucket.at_least(label(hash, position.is_re_to_play(layout), position.eyes_left));
            if let Some(way) = card_ids(of_leaders).next() {
                lead = (bucket.entries[way as usize].winners >> NUMBER_SHIFT) as usize;
            }
        }
        Err(lead.checked_sub(1).map_or(0, |place| shape.card(position.turn, place)))
    }

    /// `lead` is a card that succeeded, or none.
    #[inline(always)]
    pub(super) fn store(
        &mut self,
        layout: &Layout,
        position: &Position,
        need: i32,
        proof: Proof,
        lead: u64,
    ) {
        let (shape, tricks) = (self.shapes.of_slots(position.live), position.tricks());
        let is_re = proof.bound >= need;
        let eyes = if is_re { position.eyes_left - proof.bound } else { proof.bound };
        let lead =
            if lead == 0 { 0 } else { 1 + (position.hand(layout, 0) & (lead - 1)).count_ones() };
        let entry = Entry {
            live: live_and_leader(&shape, position),
            winners: shape.places(layout, proof.winners) | u64::from(lead) << NUMBER_SHIFT,
            kept: shape.places(layout, !proof.conceded),
        };
        for key in [Key::Coarse, Key::Fine] {
            if key == Key::Fine && tricks < FINE_TRICKS {
                break;
            }
            let hash = self.shapes.hash(&shape, position.turn, key);
            let part = &mut self.parts[tricks as usize][key as usize];
            part.bucket(hash).replace(WAYS, label(hash, is_re, eyes), entry);
            part.stored += 1;
            if part.stored > LOAD * part.buckets.len()
                && 2 * size_of_val(&part.buckets[..])
                    <= MOST_MIB[tricks as usize][key as usize] << 20
            {
                grow(part, &self.shapes, key);
            }
        }
    }
}

#[cold]
#[inline(never)]
fn grow(part: &mut Part, shapes: &Shapes, key: Key) {
    cpu::tuned(
        #[inline(always)]
        || part.grow(shapes, key),
    );
}
