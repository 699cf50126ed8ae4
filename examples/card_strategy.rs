//! A Skat player with its own card play, which leaves the auction and the declaration to another
//! strategy. The program is the whole `ggzbot` command line:
//!
//! ```sh
//! cargo run --release --example card_strategy -- match skat grab:least=4 random
//! ```

use std::process::ExitCode;

use ggzbot::cards::{Card, CardSet};
use ggzbot::catalog::{Catalog, CatalogError};
use ggzbot::game::{Answer, Ask, BotRng, Fault, Strategy, StrategyDef};
use ggzbot::games::skat::{self, Action, Event, Skat, View};

/// Takes a trick that holds enough points, and else plays its cheapest card.
struct Grab {
    least: u8,
    bidder: Box<dyn Strategy<Skat>>,
}

impl Strategy<Skat> for Grab {
    fn decide(&mut self, view: &View, ask: &Ask<Skat>, rng: &mut BotRng) -> Answer<Skat> {
        // Bids, discards and the declaration come here too, before there is a contract.
        let Some(contract) = view.table().contract() else {
            return self.bidder.decide(view, ask, rng);
        };
        let (kind, trick) = (contract.kind(), view.table().trick());
        let best_so_far = |top, card| if kind.beats(card, top) { card } else { top };
        let top = trick.iter().copied().reduce(best_so_far);
        let is_worth_taking = skat::points(trick.iter().copied().collect()) >= self.least;
        let takes = |card: Card| is_worth_taking && top.is_some_and(|top| kind.beats(card, top));
        let cards = view.table().playable(view.hand()).iter();
        let card = cards.min_by_key(|&card| (!takes(card), skat::points(CardSet::only(card))));
        card.map(Action::Play).ok_or_else(Fault::nothing_legal)
    }

    fn begin(&mut self, view: &View) {
        self.bidder.begin(view);
    }

    fn observe(&mut self, event: &Event) {
        self.bidder.observe(event);
    }
}

fn main() -> Result<ExitCode, CatalogError> {
    let grab = StrategyDef::of_factory("grab", "Takes the tricks that hold points", |options| {
        let least = options.within("least", 0..=22)?;
        let bidder = skat::strategies().recipe("rules")?;
        Ok(move || Grab { least, bidder: bidder.make() })
    });
    let mut catalog = Catalog::standard();
    catalog.add_strategy(grab.option("least", "4", "the card points that are worth taking"))?;
    Ok(ggzbot::cli::main(&catalog))
}
