//! A bot's place at a table, and how it knows that place again.

use std::collections::BTreeMap;

use ggzbot_ggz::control::{KnownTable, Lobby, Occupant, Status};
use serde::{Deserialize, Serialize};

use super::description::{self, Description};
use crate::adapters::Level;

/// What `others` call the server's AI. No player's name has a space.
pub(super) const SERVER_BOT: &str = "server's bot";

/// It is noted before a launch or join is sent, since the answer may be lost.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SeatClaim {
    pub server: String,
    pub game: String,
    pub room: String,
    /// None while a launch is unanswered.
    pub table: Option<u32>,
    pub seat: u32,
    /// Servers reuse a table's id at once, so these two tell it from a later one.
    pub description: String,
    /// The others who have sat there.
    #[serde(rename = "company")]
    pub past_players: Vec<String>,
    /// Who has last held each other seat.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub others: BTreeMap<u32, String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_game: bool,
}

/// By the bot's name in lower case.
pub(super) type SeatClaims = BTreeMap<String, SeatClaim>;

/// What has become of a seat claim.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum ClaimStatus {
    /// The seat is free, at this table.
    Waiting(u32),
    /// The server has not yet noticed that we have left it.
    StillOurs,
    Gone,
}

impl SeatClaim {
    const MOST_PAST_PLAYERS: usize = 16;

    /// Learns from the table at which `name` sits.
    pub(super) fn update(&mut self, id: u32, table: &KnownTable, name: &str) {
        self.table = Some(id);
        description::identity(&table.description).clone_into(&mut self.description);
        for (&number, occupant) in &table.seats {
            let holder = match occupant {
                Occupant::Player(name) => Some(name.clone()),
                Occupant::Bot(name) => Some(match Level::named(name) {
                    Some(level) => format!("{SERVER_BOT} ({level})"),
                    None => SERVER_BOT.to_owned(),
                }),
                _ => None,
            };
            self.others.extend(holder.map(|holder| (number, holder)));
            match occupant {
                Occupant::Player(own) if own.eq_ignore_ascii_case(name) => self.seat = number,
                Occupant::Reserved(own) if own.eq_ignore_ascii_case(name) => {}
                Occupant::Player(player) | Occupant::Reserved(player)
                    if !self.past_players.contains(player) =>
                {
                    self.past_players.push(player.clone());
                }
                _ => {}
            }
        }
        let listed = Description::read(&table.description).map(|read| read.players);
        let is_open = |(seat, _): &(u32, String)| table.seats.get(seat) == Some(&Occupant::Open);
        self.others.extend(listed.into_iter().flatten().filter(is_open));
        self.others.remove(&self.seat);
        self.past_players.drain(..self.past_players.len().saturating_sub(Self::MOST_PAST_PLAYERS));
    }

    fn is_at(&self, id: u32, table: &KnownTable, name: &str) -> bool {
        let players = table.seats.values().filter_map(Occupant::player);
        let mut others = players.filter(|other| !other.eq_ignore_ascii_case(name)).peekable();
        let is_familiar = description::is_ours(&self.description)
            || others.peek().is_none()
            || others.any(|other| self.past_players.iter().any(|known| known == other));
        self.table.is_none_or(|own| own == id)
            && matches!(table.status, Some(Status::Waiting | Status::Playing))
            && description::identity(&table.description) == self.description
            && !description::is_given_up(&table.description)
            && is_familiar
    }

    pub(super) fn status(&self, lobby: &Lobby, name: &str, replaces_bot: bool) -> ClaimStatus {
        let tables = lobby.tables.iter().filter(|(id, table)| self.is_at(**id, table, name));
        let mut statuses = tables.filter_map(|(&id, table)| match table.seats.get(&self.seat)? {
            Occupant::Open | Occupant::Abandoned(_) => Some(ClaimStatus::Waiting(id)),
            Occupant::Bot(_) if replaces_bot => Some(ClaimStatus::Waiting(id)),
            Occupant::Player(own) if own.eq_ignore_ascii_case(name) => Some(ClaimStatus::StillOurs),
            _ => None,
        });
        statuses.next_back().unwrap_or(ClaimStatus::Gone)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_table_with_the_same_id_is_not_taken_for_ours() {
        let text = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/state/v1.json"));
        let claim = &crate::daemon::state::parse(&text.unwrap()).unwrap()["ada"];
        let claim_status = |id: u32, description: &str, other: &str, own: &str| {
            let xml = format!(
                "<UPDATE TYPE='table' ACTION='add'><TABLE ID='{id}' STATUS='2'><DESC>{description}</DESC>\
                 <SEAT NUM='0' TYPE='player'>{other}</SEAT><SEAT NUM='1' {own}</SEAT></TABLE></UPDATE>"
            );
            let mut lobby = Lobby::default();
            lobby.receive(xml.as_bytes(), std::time::Instant::now()).unwrap();
            claim.status(&lobby, "ada", false)
        };
        assert_eq!(claim_status(3, "Come in", "bob", "TYPE='open'>"), ClaimStatus::Waiting(3));
        assert_eq!(claim_status(3, "Come in", "bob", "TYPE='player'>ada"), ClaimStatus::StillOurs);
        assert_eq!(claim_status(3, "Come in", "bob", "TYPE='player'>sam"), ClaimStatus::Gone);
        assert_eq!(claim_status(3, "Come in", "sam", "TYPE='open'>"), ClaimStatus::Gone);
        assert_eq!(claim_status(3, "Private", "bob", "TYPE='open'>"), ClaimStatus::Gone);
        assert_eq!(claim_status(4, "Come in", "bob", "TYPE='open'>"), ClaimStatus::Gone);
    }
}
