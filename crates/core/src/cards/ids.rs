//! Cards as the bits of a word, in an order that a game chooses. A card's id is its bit's place.

use crate::BotRng;

/// The ids in a set, rising.
#[inline(always)]
pub fn card_ids(mut cards: u32) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let id = (cards != 0).then(|| cards.trailing_zeros());
        cards &= cards.wrapping_sub(1);
        id
    })
}

/// Those of a set whose ids pass a test.
#[inline]
pub fn cards_where(cards: u32, mut is_wanted: impl FnMut(u32) -> bool) -> u32 {
    card_ids(cards).filter(|&id| is_wanted(id)).map(|id| 1 << id).sum()
}

/// One id of a set, each equally likely.
#[inline]
pub fn random_id(cards: u32, rng: &mut BotRng) -> Option<u32> {
    card_ids(cards).nth(rng.below(cards.count_ones() as usize))
}

/// Neighbouring legal cards that come to the same, of which a policy rates only the lowest.
#[derive(Clone, Copy, Debug)]
pub struct EqualCards {
    /// The id of the one that is rated.
    pub lowest: u32,
    /// How many there are.
    pub count: u32,
}

impl EqualCards {
    /// The group of a card. `rated` holds the lowest card of each group among the `legal` ones.
    #[inline(always)]
    pub fn of(id: u32, rated: u32, legal: u32) -> Self {
        let up_to_card = (2u32 << id).wrapping_sub(1);
        let (lowest, higher) = ((rated & up_to_card | 1).ilog2(), rated & !up_to_card);
        let below_next_group = (higher & higher.wrapping_neg()).wrapping_sub(1);
        Self { lowest, count: (legal & !0 << lowest & below_next_group).count_ones() }
    }
}
