//! Cards as the bits of a word, in an order that a game chooses. A card's bit is its spot.

/// The spots of a set, rising.
#[inline(always)]
pub fn spots(mut cards: u32) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let spot = (cards != 0).then(|| cards.trailing_zeros());
        cards &= cards.wrapping_sub(1);
        spot
    })
}
