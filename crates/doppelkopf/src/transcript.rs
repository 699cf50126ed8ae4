//! The transcript of a game.

use std::fmt;

use ggzbot_core::cards::Card;
use ggzbot_core::{BySeat, Seat};
use ggzbot_formats::text::join;
use serde::Serialize;

use crate::{
    Action, Announcement, Contract, Deed, Doppelkopf, Event, Hand, Party, SEATS, Settlement, Table,
    View, eyes,
};

/// A game of Doppelkopf as `replay` shows it.
#[derive(Debug, Default, Serialize)]
pub struct Transcript {
    /// Only a tournament round has any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earlier_deals: Vec<Deal>,
    #[serde(flatten)]
    latest: Deal,
}

#[derive(Debug, Default, Serialize)]
struct Deal {
    /// As dealt, as far as they are known.
    deal: BySeat<Hand, SEATS>,
    /// A reservation that stayed sealed is none.
    reservations: Vec<(Seat, Option<Action>)>,
    contract: Option<Contract>,
    declarer: Option<Seat>,
    announcements: Vec<Said>,
    leader: Option<Seat>,
    plays: Vec<Vec<Card>>,
    trick_winners: Vec<Seat>,
    #[serde(flatten)]
    settlement: Option<Settlement>,
    /// As far as it has been noted.
    #[serde(skip)]
    table: Option<Table>,
}

#[derive(Debug, Serialize)]
struct Said {
    seat: Seat,
    party: Party,
    announcement: Announcement,
    /// How many cards had been played.
    after_cards: usize,
}

impl ggzbot_core::Transcript<Doppelkopf> for Transcript {
    fn note(&mut self, _: &Event, view: &View) {
        if self
            .latest
            .table
            .as_ref()
            .is_some_and(|table| table.standing() != view.table().standing())
        {
            self.earlier_deals.push(std::mem::take(&mut self.latest));
        }
        self.latest.catch_up(view);
    }

    fn place(&self) -> Option<String> {
        let trick =
            self.latest.contract.map(|_| format!("trick {}", self.latest.trick_winners.len() + 1));
        match self.latest.number_in_round() {
            Some(number) => Some(join([format!("deal {number}")].into_iter().chain(trick), ", ")),
            None => trick,
        }
    }
}

impl Deal {
    fn number_in_round(&self) -> Option<u16> {
        let table = self.table.as_ref().filter(|table| table.rules().tournament)?;
        Some(u16::from(table.standing().deals) + 1)
    }

    /// Takes everything public from the table's own list, which a snapshot restores too.
    fn catch_up(&mut self, view: &View) {
        let now = view.table();
        let table = self.table.get_or_insert_with(|| Table::at(*now.rules(), now.standing()));
        for &(seat, deed) in now.deeds().iter().skip(table.deeds().len()) {
            match deed {
                Deed::Healthy => self.reservations.push((seat, Some(Action::Healthy))),
                Deed::Reserved => {
                    self.reservations.push((seat, view.sealed(seat).map(Action::Reserve)));
                }
                Deed::Declared(contract) => {
                    let own =
                        self.reservations.iter_mut().filter(|reservation| reservation.0 == seat);
                    own.for_each(|reservation| reservation.1 = Some(Action::Reserve(contract)));
                }
                Deed::Announced(party, announcement) => {
                    let after_cards = table.plays().count();
                    self.announcements.push(Said { seat, party, announcement, after_cards });
                }
                Deed::Played(card) => match self.plays.get_mut(self.trick_winners.len()) {
                    Some(trick) => trick.push(card),
                    None => self.plays.push(vec![card]),
                },
            }
            self.trick_winners.extend(table.advance(seat, deed));
        }
        (self.contract, self.declarer) = (now.contract(), now.declarer());
        (self.leader, self.settlement) = (now.plays().next().map(|play| play.0), now.settlement());
        self.deal = BySeat::from_fn(|seat| {
            Hand(now.played_by(seat).0 + view.hand_of(seat).unwrap_or_default().0)
        });
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for deal in self.earlier_deals.iter().chain([&self.latest]) {
            match deal.number_in_round().zip(deal.table.as_ref()) {
                Some((number, table)) => {
                    writeln!(f, "Deal {number}\n{deal}Totals: {}", join(table.totals().0, " "))?
                }
                None => deal.fmt(f)?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for Deal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for seat in Seat::all(SEATS) {
            let cards = self.deal[seat].sorted(self.contract.unwrap_or(Contract::Normal));
            writeln!(f, "  seat {seat}  {}", join(cards, " "))?;
        }
        let reservations = self.reservations.iter().map(|(seat, reservation)| match reservation {
            Some(action) => format!("{seat}:{action}"),
            None => format!("{seat}:reserved"),
        });
        writeln!(f, "  reservations  {}", join(reservations, " "))?;
        match (self.contract, self.declarer) {
            (Some(contract), Some(seat)) => writeln!(f, "Seat {seat} plays {contract}.")?,
            (Some(_), None) => writeln!(f, "The game is normal.")?,
            (None, _) => {}
        }
        let leaders = self.leader.into_iter().chain(self.trick_winners.iter().copied());
        for (index, (trick, leader)) in self.plays.iter().zip(leaders).enumerate() {
            write!(f, "  {:>2}. seat {leader} leads  {}", index + 1, join(trick, " "))?;
            if let Some(winner) = self.trick_winners.get(index) {
                let eyes: u8 = trick.iter().map(|&card| eyes(card)).sum();
                write!(f, "  seat {winner} wins {eyes}")?;
            }
            for said in self.announcements.iter().filter(|said| said.after_cards / SEATS == index) {
                let Said { seat, announcement, after_cards, .. } = said;
                let card = after_cards % SEATS + 1;
                write!(f, "  [seat {seat} says {announcement} before card {card}]")?;
            }
            writeln!(f)?;
        }
        self.settlement.map_or(Ok(()), |settlement| writeln!(f, "{settlement}"))
    }
}
