//! The texts that a person reads at a Doppelkopf table.

use ggzbot_core::Seat;
use ggzbot_formats::text::join;

use crate::{Announcement, Contract, Deed, Party, ROUND_DEALS, Stage, Table, View};

/// A game, such as `hearts solo`.
pub fn game(contract: Contract) -> String {
    let name = contract.to_string();
    name.strip_prefix("solo-").map_or_else(|| name.clone(), |trumps| format!("{trumps} solo"))
}

/// An announcement, such as `No 90`.
pub fn announcement(announcement: Announcement) -> &'static str {
    ["Re", "Kontra", "No 90", "No 60", "No 30", "Schwarz"][announcement as usize]
}

/// A seat's party, and the last that it said. Another seat's party is shown only once all can tell
/// it.
pub fn caption(view: &View, seat: Seat) -> Vec<String> {
    let table = view.table();
    let party = view.hand_of(seat).and(view.party_of(seat)).or(table.party_of(seat));
    let own = table.deeds().iter().filter(|(actor, _)| *actor == seat);
    let said = own.rev().find_map(|(_, deed)| match deed {
        Deed::Healthy if table.stage() == Stage::Reserving => Some("Healthy".to_owned()),
        Deed::Reserved if table.stage() == Stage::Reserving => Some("Reserves".to_owned()),
        Deed::Announced(_, said) => Some(format!("Said: {}", announcement(*said))),
        _ => None,
    });
    let rules = table.rules();
    let points = rules.tournament.then(|| format!("Round: {:+}", table.totals()[seat]));
    let debt = rules.owes_solo.contains(seat).then(|| "Owes a solo".to_owned());
    [points, debt, party.map(|party| format!("Party: {party}")), said]
        .into_iter()
        .flatten()
        .collect()
}

/// One line on how the deal stands. `name` gives a seat's player.
pub fn headline(table: &Table, name: &dyn Fn(Seat) -> String) -> String {
    if let Some(settlement) = table.settlement() {
        let re = join(settlement.re_seats.iter().map(name), " and ");
        let winner = settlement.winner.map_or("Nobody".to_owned(), |party| party.to_string());
        let points = settlement.points[settlement.re_seats.first().unwrap_or_default().index()];
        let eyes = settlement.re_eyes;
        return format!("{winner} wins. Re ({re}): {eyes} eyes, {points:+} points.");
    }
    let played = match (table.contract(), table.declarer()) {
        (Some(contract), Some(seat)) => format!("{} plays: {}.", name(seat), game(contract)),
        (Some(_), None) => "The game is normal.".to_owned(),
        (None, _) => match table.rules().forced_soloist() {
            Some(seat) => format!("{} must play a solo.", name(seat)),
            None => "Reservations.".to_owned(),
        },
    };
    let number = u16::from(table.standing().deals) + 1;
    let played = if table.rules().tournament {
        format!("Deal {number} of {ROUND_DEALS}. {played}")
    } else {
        played
    };
    let said = |party| match table.announced(party)? {
        Announcement::Re | Announcement::Kontra => Some(format!("{party}!")),
        denial => Some(format!("{party}, {}!", announcement(denial).to_lowercase())),
    };
    join([played].into_iter().chain(Party::BOTH.into_iter().filter_map(said)), " ")
}
