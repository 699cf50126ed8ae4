//! The transcript of a deal.

use std::fmt;

use ggzbot_core::cards::{Card, CardSet};
use ggzbot_core::{BySeat, Seat};
use ggzbot_formats::text::join;
use serde::Serialize;

use crate::{Action, Contract, Event, Kind, SEATS, Settlement, Skat, Stage, Table, View, points};

pub(super) const POSITIONS: [&str; SEATS] = ["forehand", "middlehand", "rearhand"];

/// A deal of Skat as `replay` shows it.
#[derive(Debug, Default, Serialize)]
pub struct Transcript {
    /// As dealt, as far as they are known.
    deal: BySeat<CardSet, SEATS>,
    skat: CardSet,
    auction: Vec<(Seat, Action)>,
    declarer: Option<Seat>,
    bid: u16,
    discards: CardSet,
    contract: Option<Contract>,
    plays: Vec<Vec<Card>>,
    trick_winners: Vec<Seat>,
    #[serde(flatten)]
    settlement: Settlement,
    #[serde(skip)]
    is_over: bool,
    /// As far as it has been noted.
    #[serde(skip)]
    table: Option<Table>,
}

impl Transcript {
    /// Takes everything public from the table's own list, which a snapshot restores too.
    fn catch_up(&mut self, now: &Table) {
        let table = self.table.get_or_insert_with(|| Table::new(*now.rules()));
        for &(seat, action) in now.actions().iter().skip(table.actions().len()) {
            match (action.card(), self.plays.get_mut(self.trick_winners.len())) {
                (Some(card), Some(trick)) => trick.push(card),
                (Some(card), None) => self.plays.push(vec![card]),
                _ if table.stage() == Stage::Bidding => self.auction.push((seat, action)),
                _ => {}
            }
            self.trick_winners.extend(table.advance(action));
        }
        (self.declarer, self.bid) = (now.auction().declarer(), now.auction().bid());
        self.contract = now.contract();
        self.is_over = now.stage() == Stage::Over;
    }
}

impl ggzbot_core::Transcript<Skat> for Transcript {
    fn place(&self) -> Option<String> {
        self.contract.map(|_| format!("trick {}", self.trick_winners.len() + 1))
    }

    fn note(&mut self, event: &Event, view: &View) {
        let table = view.table();
        self.catch_up(table);
        self.settlement = view.settlement().unwrap_or_default();
        let has_picked_up = table.actions().iter().any(|&(_, action)| action == Action::PickUp);
        match (event, view.skat()) {
            (&Event::PickedUp { cards }, _) => self.skat = cards,
            (_, Some(cards))
                if has_picked_up && (cards != self.skat || self.contract.is_some()) =>
            {
                self.discards = cards
            }
            (_, Some(cards)) => self.skat = cards,
            (_, None) => {}
        }
        for seat in Seat::all(SEATS) {
            let seen = table.played_by(seat) | view.hand_of(seat).unwrap_or_default();
            self.deal[seat] |= seen - self.skat;
        }
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.contract.map_or(Kind::Grand, Contract::kind);
        let sorted = |cards| join(kind.sorted(cards), " ");
        for (seat, position) in Seat::all(SEATS).zip(POSITIONS) {
            writeln!(f, "  seat {seat}, {position:<10}  {}", sorted(self.deal[seat]))?;
        }
        writeln!(f, "  {:<18}  {}", "skat", sorted(self.skat))?;
        let calls = self.auction.iter().map(|(seat, action)| format!("{seat}:{action}"));
        writeln!(f, "  {:<18}  {}", "auction", join(calls, " "))?;
        let Some((declarer, contract)) = self.declarer.zip(self.contract) else {
            return if self.is_over { writeln!(f, "All pass.") } else { Ok(()) };
        };
        write!(f, "Seat {declarer} plays {contract} at {}", self.bid)?;
        if !self.discards.is_empty() {
            write!(f, ", and discards {}", sorted(self.discards))?;
        }
        writeln!(f, ".")?;
        let leaders = [Seat::FIRST].into_iter().chain(self.trick_winners.iter().copied());
        for (index, (trick, leader)) in self.plays.iter().zip(leaders).enumerate() {
            write!(f, "  {:>2}. seat {leader} leads  {}", index + 1, join(trick, " "))?;
            match self.trick_winners.get(index) {
                Some(winner) if kind == Kind::Null => writeln!(f, "  seat {winner} wins")?,
                Some(winner) => {
                    writeln!(f, "  seat {winner} wins {}", points(trick.iter().copied().collect()))?
                }
                None => writeln!(f)?,
            }
        }
        if self.is_over { writeln!(f, "Seat {declarer} {}.", self.settlement) } else { Ok(()) }
    }
}
