//! The texts that a person reads at a Skat table.

use ggzbot_core::Seat;
use ggzbot_core::cards::Card;
use ggzbot_formats::text::join;

use crate::{Contract, Stage, Table, View};

const POSITIONS: [&str; 3] = ["Forehand", "Middlehand", "Rearhand"];

/// A card, as the label of a button.
pub fn card(card: Card) -> String {
    card.face(" ")
}

/// A game, such as `grand hand`.
pub fn game(contract: Contract) -> String {
    contract.to_string().replace('_', " ")
}

/// A seat's position, and how it stands in the auction.
pub fn caption(table: &Table, seat: Seat) -> Vec<String> {
    let auction = table.auction();
    let standing = match auction.highest(seat) {
        _ if auction.declarer() == Some(seat) => Some("Declarer".to_owned()),
        0 if auction.has_passed(seat) => Some("Passed".to_owned()),
        0 => None,
        bid if auction.has_passed(seat) => Some(format!("{bid}, passed")),
        bid => Some(format!("At {bid}")),
    };
    [POSITIONS[seat.index() % POSITIONS.len()].to_owned()].into_iter().chain(standing).collect()
}

/// Like [`headline`], but a finished game gets only its result, to fit a line of a terminal.
pub(super) fn brief_headline(view: &View, name: &dyn Fn(Seat) -> String) -> String {
    let result = view.table().game().zip(view.settlement());
    let Some(((declarer, contract), settlement)) = result else { return headline(view, name) };
    format!("{} plays {} and {}.", name(declarer), game(contract), settlement.result())
}

/// One line on how the deal stands. `name` gives a seat's player.
pub fn headline(view: &View, name: &dyn Fn(Seat) -> String) -> String {
    let (table, bid) = (view.table(), view.table().auction().bid());
    let declarer = name(table.auction().declarer().unwrap_or_default());
    let Some((_, contract)) = table.game() else {
        return match table.stage() {
            Stage::Bidding if bid == 0 => "The auction is open.".to_owned(),
            Stage::Bidding => format!("The bid is {bid}."),
            Stage::Choosing => format!("{declarer} has the game at {bid}."),
            Stage::Declaring => format!("{declarer} picks up at {bid}, discards two and declares."),
            _ => "All pass.".to_owned(),
        };
    };
    let Some((settlement, skat)) = view.settlement().zip(view.skat()) else {
        return format!("{declarer} plays {} at {bid}.", game(contract));
    };
    let skat = join(skat.iter().map(|card| card.face("")), " ");
    format!("{declarer} plays {} and {settlement}. Skat: {skat}.", game(contract))
}
