//! Views and actions as numbers.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

use crate::{Game, Seat};

/// The ids that make up one action. No action's ids begin with all those of another.
pub type ActionIds = ArrayVec<u16, 16>;

/// A named part of the observation of a view `V`.
pub struct Section<V> {
    /// Its name in the layout.
    pub name: &'static str,
    /// Its rows, and the entries of each.
    pub shape: [usize; 2],
    /// The values of an entry.
    pub range: RangeInclusive<i8>,
    /// Fills in the entries, which start as 0.
    pub write: fn(&V, &mut [i8]),
}

impl<V> Section<V> {
    /// A section of zeros and ones.
    pub const fn flags(name: &'static str, shape: [usize; 2], write: fn(&V, &mut [i8])) -> Self {
        Self::numbers(name, shape, 0..=1, write)
    }

    /// A section of counts or scores.
    pub const fn numbers(
        name: &'static str,
        shape: [usize; 2],
        range: RangeInclusive<i8>,
        write: fn(&V, &mut [i8]),
    ) -> Self {
        Self { name, shape, range, write }
    }

    /// The number of its entries.
    #[inline]
    pub fn size(&self) -> usize {
        self.shape[0] * self.shape[1]
    }
}

/// A game's observation and action ids.
pub struct Encoding<G: Game> {
    /// The parts of an observation, in order.
    pub sections: &'static [Section<G::View>],
    /// The name of each action id.
    pub names: fn() -> Vec<String>,
    /// The ids of a seat's action.
    pub ids: fn(&G::Action, Seat) -> ActionIds,
    /// Only ids under this number can leave an action open. An observation ends with an entry for
    /// each: its place among the ids that are chosen so far, from 1.
    pub open_ids: usize,
}

impl<G: Game> Encoding<G> {
    /// The number of an observation's entries.
    pub fn size(&self) -> usize {
        self.sections.iter().map(Section::size).sum::<usize>() + self.open_ids
    }

    /// Each part's name, shape and range.
    pub fn layout(&self) -> impl Iterator<Item = (&'static str, [usize; 2], RangeInclusive<i8>)> {
        let most = ActionIds::new().capacity() as i8;
        let chosen = (self.open_ids > 0).then_some(("chosen", [1, self.open_ids], 0..=most));
        self.sections.iter().map(|part| (part.name, part.shape, part.range.clone())).chain(chosen)
    }

    /// Writes an observation over [`Self::size`] zeros. `chosen` are the ids of an open action.
    pub fn observe(&self, view: &G::View, chosen: &[u16], mut into: &mut [i8]) {
        for section in self.sections {
            let Some(entries) = into.split_off_mut(..section.size()) else { return };
            (section.write)(view, entries);
        }
        for (place, &id) in (1..).zip(chosen) {
            into.get_mut(usize::from(id)).into_iter().for_each(|entry| *entry = place);
        }
    }

    /// The same, as a new list.
    pub fn observation(&self, view: &G::View, chosen: &[u16]) -> Vec<i8> {
        let mut observation = vec![0; self.size()];
        self.observe(view, chosen, &mut observation);
        observation
    }
}

/// Adds 1 to the entries in these places.
#[inline(always)]
pub fn mark(entries: &mut [i8], places: impl IntoIterator<Item = usize>) {
    places.into_iter().for_each(|place| entries[place] += 1);
}

/// Sets each of up to 64 entries to the bit in its place. Unlike [`mark`], it has no branch.
#[inline(always)]
pub fn spread(entries: &mut [i8], bits: u64) {
    static BYTES: [[i8; 8]; 256] = {
        let (mut all, mut place) = ([[0; 8]; 256], 0);
        while place < 8 * 256 {
            all[place / 8][place % 8] = ((place / 8) >> (place % 8)) as i8 & 1;
            place += 1;
        }
        all
    };
    let (whole, rest) = entries.as_chunks_mut::<8>();
    let mut bytes = bits.to_le_bytes().into_iter().map(|byte| BYTES[usize::from(byte)]);
    whole.iter_mut().zip(&mut bytes).for_each(|(entries, byte)| *entries = byte);
    rest.copy_from_slice(&bytes.next().unwrap_or_default()[..rest.len()]);
}

/// Fills a row for each seat, from `own` round the table.
#[inline(always)]
pub fn by_seat<const SEATS: usize, const COLUMNS: usize>(
    own: Seat,
    entries: &mut [i8],
    mut write: impl FnMut(Seat, &mut [i8]),
) {
    let rows = entries.as_chunks_mut::<COLUMNS>().0[..SEATS].iter_mut().enumerate();
    rows.for_each(|(steps, row)| write(own.after(steps, SEATS), row));
}

/// The nearest number that an entry can hold.
#[inline(always)]
pub fn clamped(number: impl Into<i64>) -> i8 {
    number.into().clamp(i8::MIN.into(), i8::MAX.into()) as i8
}
