//! Who is at a bot's table, and who is missing from it.

use ggzbot_ggz::control::{Lobby, Occupant, Status};

use super::agent::Agent;
use super::description::is_given_up;
use super::people::is_person;

#[derive(Clone, Default)]
pub(super) struct Occupancy {
    /// With their seats. A person's own client does not count its user.
    pub people: Vec<(u32, String)>,
    /// Whether no seat has a client.
    pub is_empty: bool,
    pub has_open_seat: bool,
    /// Whether a seat has lost its player, other than one of our bots that is on its way back.
    pub has_vacancy: bool,
    /// The seats that bots of ours have left for good.
    pub lost_bots: Vec<u32>,
    pub has_our_host: bool,
    /// Whether the host has declared the game lost.
    pub is_given_up: bool,
    /// Whether the table has ceased to be the one that our bot would open for a new guest.
    pub needs_new_table: bool,
}

impl Occupancy {
    pub(super) fn of(agent: &Agent, lobby: &Lobby) -> Self {
        let Some(table) = lobby.own_table() else { return Self::default() };
        let (board, claim) = (&agent.shared.board, agent.seat_claim());
        let is_expected = |seat| claim.as_ref().is_some_and(|claim| board.expects(claim, seat));
        let vacancies: Vec<_> =
            table.vacated.iter().filter(|(seat, _)| !is_expected(**seat)).collect();
        let people = table.players().filter(|(_, name)| is_person(agent, lobby, name));
        let is_as_planned = |(seat, planned): (u32, &Occupant)| match table.seats.get(&seat) {
            Some(Occupant::Player(name)) if name.eq_ignore_ascii_case(&agent.bot.name) => true,
            Some(Occupant::Player(name)) => planned.is_reserved_for(name),
            Some(Occupant::Bot(_)) => planned.is_bot(),
            // A seat that was left is open, and only a new table keeps it for its guest again.
            other => other == Some(planned) || is_expected(seat),
        };
        let is_ours = |player: Option<&str>| player.is_some_and(|name| board.has_bot(name));
        let lost_bots = vacancies.iter().filter(|(_, vacancy)| is_ours(vacancy.player.as_deref()));
        Self {
            people: people.map(|(seat, name)| (seat, name.to_owned())).collect(),
            is_empty: table.players().next().is_none(),
            has_open_seat: table.has_open_seat(),
            has_vacancy: !vacancies.is_empty(),
            lost_bots: lost_bots.map(|(seat, _)| **seat).collect(),
            has_our_host: lobby.players().any(|name| board.has_host(name)),
            is_given_up: is_given_up(&table.description),
            needs_new_table: table.status != Some(Status::Waiting)
                || !(0..).zip(agent.bot.plan.seats()).all(is_as_planned),
        }
    }

    pub(super) fn has_person(&self, name: &str) -> bool {
        self.people.iter().any(|(_, person)| person == name)
    }
}
