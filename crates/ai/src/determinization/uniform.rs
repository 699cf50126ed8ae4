//! Draws the hidden cards, so that every deal which fits what is known is equally likely.
//!
//! Cards that may go to the same piles form a group. A draw first settles how many cards of each
//! group go to each pile, weighted by the number of deals that do so, and then shuffles the group.

use arrayvec::ArrayVec;
use foldhash::HashMap;
use ggzbot_core::BotRng;
use ggzbot_core::cards::{Card, CardSet};

/// A place for hidden cards: a hand or a part of one, a skat, or tricks that were not seen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pile {
    /// How many of the hidden cards it holds.
    pub size: u8,
    /// The cards that it may hold.
    pub allowed: CardSet,
}

struct Group<const N: usize> {
    cards: ArrayVec<Card, 52>,
    fits: [bool; N],
}

/// One way to share out a group.
struct Split<const N: usize> {
    counts: [u8; N],
    /// The number of deals with this split or an earlier one of its list.
    deals: f64,
    /// The list for the next group.
    next: usize,
}

/// Shares cards among `N` piles, so that every way which they allow is equally likely.
///
/// ```
/// use ggzbot_ai::determinization::{Pile, UniformDealer};
/// use ggzbot_core::cards::{CardSet, Suit};
/// use ggzbot_core::{BotRng, Seed};
///
/// // One of the two opponents has shown that it has no heart.
/// let void = Pile { size: 2, allowed: CardSet::DECK - CardSet::suit(Suit::Hearts) };
/// let other = Pile { size: 2, allowed: CardSet::DECK };
/// let mut dealer = UniformDealer::new("AH KS QS 2C".parse()?, [void, other]).ok_or("no deal")?;
/// let [_, hand] = dealer.draw(&mut BotRng::new(Seed::new(1)));
/// assert!(hand.contains("AH".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct UniformDealer<const N: usize> {
    groups: Vec<Group<N>>,
    /// A list for each group and the room that earlier groups can leave. The last is the first
    /// group's.
    lists: Vec<Vec<Split<N>>>,
}

type Counted<const N: usize> = HashMap<(usize, [u8; N]), (f64, usize)>;

impl<const N: usize> UniformDealer<N> {
    /// `None` if `cards` cannot fill the piles exactly.
    pub fn new(cards: CardSet, piles: [Pile; N]) -> Option<Self> {
        let mut groups: Vec<Group<N>> = Vec::new();
        for card in cards.iter() {
            let fits = piles.map(|pile| pile.size > 0 && pile.allowed.contains(card));
            match groups.iter_mut().find(|group| group.fits == fits) {
                Some(group) => group.cards.push(card),
                None => groups.push(Group { cards: [card].into_iter().collect(), fits }),
            }
        }
        // The last group has only one split, so it should be the one that could have the most.
        let piles_of = |group: &Group<N>| group.fits.iter().filter(|&&fits| fits).count();
        groups.sort_by_key(|group| (piles_of(group), group.cards.len()));
        let mut dealer = Self { groups, lists: Vec::new() };
        let (deals, _) = dealer.count(0, piles.map(|pile| pile.size), &mut HashMap::default());
        (deals > 0.0).then_some(dealer)
    }

    /// The number of ways to fill `room` with the groups from `index` on, and their list.
    fn count(&mut self, index: usize, room: [u8; N], counted: &mut Counted<N>) -> (f64, usize) {
        let Some(group) = self.groups.get(index) else {
            return ((room == [0; N]).into(), 0);
        };
        if let Some(&known) = counted.get(&(index, room)) {
            return known;
        }
        let limits: [u8; N] = std::array::from_fn(|pile| room[pile] * u8::from(group.fits[pile]));
        let (mut shares, mut list, mut deals) = (Vec::new(), Vec::new(), 0.0);
        share(group.cards.len() as u8, &limits, [0; N], 1.0, &mut shares);
        for (counts, ways) in shares {
            let left = std::array::from_fn(|pile| room[pile] - counts[pile]);
            let (later, next) = self.count(index + 1, left, counted);
            if later > 0.0 {
                deals += ways * later;
                list.push(Split { counts, deals, next });
            }
        }
        counted.insert((index, room), (deals, self.lists.len()));
        self.lists.push(list);
        (deals, self.lists.len() - 1)
    }

    /// Forgets the order that earlier draws have left, so that the next depend on their `rng` alone.
    pub fn reset(&mut self) {
        self.groups.iter_mut().for_each(|group| group.cards.sort_unstable());
    }

    /// The cards of each pile.
    pub fn draw(&mut self, rng: &mut BotRng) -> [CardSet; N] {
        let (mut piles, mut list) = ([CardSet::EMPTY; N], self.lists.len().saturating_sub(1));
        for group in &mut self.groups {
            let splits = &self.lists[list];
            let lot = rng.fraction() * splits.last().map_or(0.0, |split| split.deals);
            let place = splits.partition_point(|split| split.deals <= lot);
            let Some(split) = splits.get(place).or(splits.last()) else { break };
            rng.shuffle(&mut group.cards);
            let mut cards = group.cards.iter().copied();
            for (pile, &count) in piles.iter_mut().zip(&split.counts) {
                *pile |= cards.by_ref().take(count.into()).collect();
            }
            list = split.next;
        }
        piles
    }
}

/// Appends every way to share `cards` among the last piles, whose `limits` are given: the counts,
/// and the number of deals with them.
fn share<const N: usize>(
    cards: u8,
    limits: &[u8],
    mut counts: [u8; N],
    mut ways: f64,
    into: &mut Vec<([u8; N], f64)>,
) {
    let Some((&limit, later)) = limits.split_first() else {
        return into.extend((cards == 0).then_some((counts, ways)));
    };
    let later_room = later.iter().fold(0u8, |sum, &limit| sum.saturating_add(limit));
    for count in 0..=limit.min(cards) {
        if cards - count <= later_room {
            counts[N - limits.len()] = count;
            share(cards - count, later, counts, ways, into);
        }
        ways = ways * f64::from(cards - count) / f64::from(count + 1);
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    /// Every deal that fits, by trying each card in each pile.
    fn all_deals(cards: CardSet, piles: [Pile; 3]) -> Vec<[CardSet; 3]> {
        let deal = |number: usize| {
            let mut hands = [CardSet::EMPTY; 3];
            for (place, card) in cards.iter().enumerate() {
                hands[number / 3usize.pow(place as u32) % 3] |= CardSet::only(card);
            }
            hands
        };
        let fits = |(hand, pile): (&CardSet, Pile)| {
            hand.len() == usize::from(pile.size) && (*hand - pile.allowed).is_empty()
        };
        let deals = (0..3usize.pow(cards.len() as u32)).map(deal);
        deals.filter(|hands| hands.iter().zip(piles).all(fits)).collect()
    }

    #[test]
    fn every_deal_that_fits_is_equally_likely_and_no_other_is_drawn() {
        let cards: CardSet = "2C 3C 4C 2D 3D 2H 2S".parse().unwrap();
        let (mut rng, mut impossible) = (BotRng::seeded(1), 0);
        for _ in 0..60 {
            let mut some_cards = || cards.iter().filter(|_| rng.below(3) > 0).collect();
            let piles = [3, 2, 2].map(|size| Pile { size, allowed: some_cards() });
            let deals = all_deals(cards, piles);
            let dealer = UniformDealer::new(cards, piles);
            assert_eq!(dealer.is_some(), !deals.is_empty(), "{piles:?}");
            let Some(mut dealer) = dealer else {
                impossible += 1;
                continue;
            };
            let mut counts = vec![0.0f64; deals.len()];
            for _ in 0..200 * deals.len() {
                let drawn = dealer.draw(&mut rng);
                counts[deals.iter().position(|&deal| deal == drawn).unwrap()] += 1.0;
            }
            let chi_square: f64 = counts.iter().map(|count| (count - 200.0).powi(2) / 200.0).sum();
            // The 99.99 % point of its distribution, by the formula of Wilson and Hilferty.
            let degrees = deals.len().max(2) as f64 - 1.0;
            let variance = 2.0 / (9.0 * degrees);
            let limit = degrees * (1.0 - variance + 3.72 * variance.sqrt()).powi(3);
            assert!(chi_square < limit, "{piles:?}: {counts:?}");
        }
        assert!((1..40).contains(&impossible));
    }

    #[test]
    fn the_sizes_must_add_up() {
        let pile = |size| Pile { size, allowed: CardSet::DECK };
        assert!(UniformDealer::new(CardSet::DECK, [pile(26), pile(25)]).is_none());
        assert!(UniformDealer::new(CardSet::DECK, [pile(26), pile(27)]).is_none());
        let mut empty = UniformDealer::new(CardSet::EMPTY, [pile(0)]).unwrap();
        assert_eq!(empty.draw(&mut BotRng::seeded(1)), [CardSet::EMPTY]);
    }
}
