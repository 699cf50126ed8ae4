//! Where a game's luck comes from.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{Seed, random};

/// The shuffles and lots of one game. Strategies never draw from it.
#[derive(Clone, Debug)]
pub struct DealSource {
    /// A cipher, so that the deals which a player has seen tell nothing of the next.
    rng: ChaCha8Rng,
    shuffles: usize,
    swap: Option<Swap>,
    /// For each place of the first deal, the place of its card in the unshuffled deck.
    order: Option<Box<[usize]>>,
}

/// The cards of one deal that a seat cannot place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hidden {
    /// The shuffle that dealt them, counted from 0.
    pub shuffle: usize,
    /// Their places in the deck before it was shuffled.
    pub cards: Vec<usize>,
}

impl Hidden {
    /// The cards of `deck` that are unseen. `shuffle` counts the calls of [`DealSource::shuffle`]
    /// before the one that dealt them, and `deck` is in the order that was passed to it.
    pub fn among<C>(
        shuffle: usize,
        deck: impl IntoIterator<Item = C>,
        is_unseen: impl Fn(C) -> bool,
    ) -> Self {
        let places = deck.into_iter().enumerate();
        let unseen = places.filter_map(|(place, card)| is_unseen(card).then_some(place));
        Self { shuffle, cards: unseen.collect() }
    }
}

/// Two cards, by their place in the unshuffled deck, that change places in one shuffle.
#[derive(Clone, Copy, Debug)]
struct Swap {
    shuffle: usize,
    cards: (usize, usize),
}

impl DealSource {
    /// The deals of a seed.
    pub fn new(seed: Seed) -> Self {
        Self { rng: ChaCha8Rng::from_seed(seed.0), shuffles: 0, swap: None, order: None }
    }

    /// The same deals, but for two cards in the given shuffle (counted from 0).
    pub fn swapping(mut self, shuffle: usize, cards: (usize, usize)) -> Self {
        self.swap = Some(Swap { shuffle, cards });
        self
    }

    /// The same source, but its first shuffle puts the card from place `order[n]` in place `n`. A
    /// lot before that gives its last choice, so that the last seat deals. `order` must hold every
    /// place of the deck once.
    pub(crate) fn arranging(self, order: Vec<usize>) -> Self {
        Self { order: Some(order.into()), ..self }
    }

    /// Shuffles a deck. A game passes its deck in the same order every time.
    pub fn shuffle<T>(&mut self, deck: &mut [T]) {
        if let Some(Swap { shuffle, cards: (first, second) }) = self.swap
            && shuffle == self.shuffles
            && first.max(second) < deck.len()
        {
            deck.swap(first, second);
        }
        self.shuffles += 1;
        let Some(order) = self.order.take() else { return random::shuffle(&mut self.rng, deck) };
        for place in 0..order.len().min(deck.len()) {
            // A card from an earlier place has been swapped away since.
            let mut from = order[place];
            while from < place {
                from = order[from];
            }
            deck.swap(place, from);
        }
    }

    /// Draws a lot under `bound`, such as the first dealer.
    pub fn draw(&mut self, bound: usize) -> usize {
        if self.order.is_some() {
            bound.saturating_sub(1)
        } else {
            random::below(&mut self.rng, bound)
        }
    }
}
