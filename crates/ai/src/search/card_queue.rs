//! The order in which a solver tries cards.

const ID_BITS: u32 = 6;

/// At most `N` cards with their ratings, of which the best is taken out each time.
pub struct CardQueue<const N: usize> {
    /// A rating, and below it the card's id.
    items: [i32; N],
    length: usize,
}

impl<const N: usize> CardQueue<N> {
    /// An empty one.
    #[inline(always)]
    #[expect(clippy::new_without_default, reason = "solvers make it in just one way")]
    pub fn new() -> Self {
        Self { items: [0; N], length: 0 }
    }

    /// The id is below 64. Of cards with one rating, the higher id comes first.
    #[inline(always)]
    pub fn push(&mut self, id: u32, rating: i32) {
        self.items[self.length.min(N - 1)] = rating << ID_BITS | id as i32;
        self.length += 1;
    }

    /// The id of the best card that is left.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        self.length = self.length.min(N).checked_sub(1)?;
        let mut best = self.items[self.length];
        for item in &mut self.items[..self.length] {
            (best, *item) = (best.max(*item), best.min(*item));
        }
        Some(best as u32 % (1 << ID_BITS))
    }
}
