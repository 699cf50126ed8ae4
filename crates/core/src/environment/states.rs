//! States with a given deal, and states that fit a view.

use ggzbot_formats::text::Escaped;

use crate::{BotRng, DealSource, Game, Seat, SeatSet, Seed};

/// Each seat's cards, and then those of any skat. A card is its place in [`States::cards`].
pub type Piles = Vec<Vec<u8>>;

/// What a table deals.
#[derive(Default)]
pub struct Deck {
    /// In the order that the game passes to [`DealSource::shuffle`].
    pub cards: Vec<u8>,
    /// The piles into which the shuffled deck is cut.
    pub sizes: Vec<usize>,
}

/// What one seat knows.
pub struct Knowledge<'a, G: Game> {
    /// What its events come to.
    pub view: &'a G::View,
    /// The events, which keep the order of play.
    pub events: &'a [G::Event],
}

/// How a game's states are taken apart and put together.
pub struct States<G: Game> {
    /// The name of each card. A game without cards has none.
    pub cards: fn() -> Vec<String>,
    /// The card with this text form.
    pub read_card: fn(&str) -> Option<u8>,
    /// What is dealt under these rules.
    pub deck: fn(&G::Rules) -> Deck,
    /// Where the cards lie that are still to be played.
    pub piles: fn(&G::State) -> Piles,
    /// The view that a seat has from its events.
    pub view: fn(&G::State, Seat) -> G::View,
    /// The same, with every hand in sight.
    pub open_view: fn(&G::State, Seat) -> G::View,
    /// So many deals that fit what the seat knows; `None` if there is none. They are all equally
    /// likely, unless the flag asks for them as likely as `best` takes them to be.
    pub sample: Sample<G>,
    /// The state with the cards of such a deal. The seed gives its other secrets, and later deals.
    pub complete: fn(&Knowledge<'_, G>, &Piles, Seed) -> G::State,
}

/// The type of [`States::sample`].
pub type Sample<G> = fn(&Knowledge<'_, G>, usize, bool, &mut BotRng) -> Option<Vec<Piles>>;

/// Which of the `asked` seats have answered in a sampled state. They are asked in their order, so
/// those before `own` have, once it `was_reached`.
pub fn answered(asked: SeatSet, own: Seat, was_reached: bool, has_answered: bool) -> SeatSet {
    let earlier: SeatSet = asked.iter().filter(|&seat| was_reached && seat < own).collect();
    let itself = SeatSet::from_iter(has_answered.then_some(own));
    // At a server they answer in any order, and somebody must be left.
    if earlier | itself == asked { itself } else { earlier | itself }
}

/// Why some cards are no deal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", Escaped(.0))]
pub struct BadDeal(String);

impl<G: Game> States<G> {
    /// The deals of a seed, of which the first is given by the names of its cards. A last pile that
    /// belongs to no seat may be left out.
    pub fn deals(
        &self,
        rules: &G::Rules,
        seed: Seed,
        piles: &[Vec<String>],
    ) -> Result<DealSource, BadDeal> {
        let Deck { cards, sizes } = (self.deck)(rules);
        if cards.is_empty() {
            return Err(BadDeal(format!("{} has no cards to deal", G::NAME)));
        } else if !(G::SEATS..=sizes.len()).contains(&piles.len()) {
            return Err(BadDeal(format!("a deal has {} hands, not {}", G::SEATS, piles.len())));
        }
        let mut order = Vec::new();
        for (number, (pile, size)) in piles.iter().zip(sizes).enumerate() {
            let place =
                if number < G::SEATS { format!("hand {number}") } else { "the skat".into() };
            if pile.len() != size {
                return Err(BadDeal(format!("{place} has {} cards, not {size}", pile.len())));
            }
            for name in pile {
                let problem = |cause| BadDeal(format!("{place}: `{name:.20}` {cause}"));
                let card = (self.read_card)(name).filter(|card| cards.contains(card));
                let card = card.ok_or_else(|| problem("is no card of this deck"))?;
                let free = (0..cards.len()).find(|at| cards[*at] == card && !order.contains(at));
                order.push(free.ok_or_else(|| problem("is dealt too often"))?);
            }
        }
        let rest: Vec<_> = (0..cards.len()).filter(|place| !order.contains(place)).collect();
        Ok(DealSource::new(seed).arranging([order, rest].concat()))
    }
}
