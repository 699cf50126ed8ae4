//! What a wide net is shown.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::features::FeatureIndexer;

/// The active rows of a situation, and of the items that are rated in it, such as its moves.
///
/// Rows belong to the situation until the first item begins, and then to the latest item.
#[derive(Clone, Debug)]
pub struct Inputs {
    rows: Vec<u16>,
    /// The head of each item, and the place of its first row.
    items: ArrayVec<(u16, u16), { Self::MOST_ITEMS }>,
}

impl Inputs {
    pub(crate) const MOST_ITEMS: usize = 13;
    /// The rows and heads that every game's net has ahead of its own.
    pub(crate) const OWN_ROWS: usize = 16;
    pub(crate) const OWN_HEADS: usize = 2;
    pub(crate) const VALUE_HEAD: usize = 0;
    pub(crate) const LOCATION_HEAD: usize = 1;

    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { rows: Vec::with_capacity(160), items: ArrayVec::new() }
    }

    /// Adds features whose rows lie in this range. They are numbered in the order in which they
    /// are added, so opening a section again, such as for each suit, shares its rows.
    #[inline(always)]
    pub fn section(&mut self, rows: Range<usize>) -> Section<'_> {
        Section { rows: &mut self.rows, indexer: FeatureIndexer(rows.start), end: rows.end }
    }

    /// Adds rows of a small net, which has a section from `first` on.
    #[inline(always)]
    pub fn extend<const N: usize>(&mut self, first: usize, rows: [usize; N]) {
        self.rows.extend_from_slice(&rows.map(|row| (Self::OWN_ROWS + first + row) as u16));
    }

    #[inline(always)]
    pub(crate) fn add_own(&mut self, row: usize) {
        self.rows.push(row.min(Self::OWN_ROWS - 1) as u16);
    }

    #[inline(always)]
    pub(crate) fn begin_item(&mut self, head: usize) {
        self.items.push((head as u16, self.rows.len() as u16));
    }

    #[inline(always)]
    fn start_of(&self, item: usize) -> usize {
        self.items.get(item).map_or(self.rows.len(), |&(_, start)| start.into())
    }

    #[inline(always)]
    pub(super) fn situation(&self) -> &[u16] {
        &self.rows[..self.start_of(0)]
    }

    /// The head and the rows of each.
    #[inline(always)]
    pub(super) fn items(&self) -> impl Iterator<Item = (usize, &[u16])> {
        self.items.iter().enumerate().map(
            #[inline(always)]
            |(item, &(head, start))| {
                (head.into(), &self.rows[start.into()..self.start_of(item + 1)])
            },
        )
    }
}

/// A range of rows, to which features are added.
pub struct Section<'a> {
    rows: &'a mut Vec<u16>,
    indexer: FeatureIndexer,
    end: usize,
}

impl Section<'_> {
    /// Adds a feature with these parts, as [`FeatureIndexer::row`] numbers it. It panics if the
    /// section is too small, whatever the values are.
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, parts: [(u32, u32); N]) {
        self.rows.push((Inputs::OWN_ROWS + self.indexer.row(parts)) as u16);
        assert!(
            self.indexer.0 <= self.end,
            "a section ends at row {}, not {}",
            self.indexer.0,
            self.end
        );
    }
}
