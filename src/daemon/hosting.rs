//! What is asked of the lobby for a table: its description, stand-ins, and the level of its bots.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ggzbot_ggz::control::{KnownTable, Lobby, Occupant, Request, TableInfo};
use tokio::time::Instant;

use super::config::Bot;
use super::description::{Description, Players};
use super::preferences::LevelRequest;
use super::{description, stock};
use crate::adapters::Level;

/// A seat is not given to a bot while its player may only be connecting anew.
const STAND_IN_DELAY: Duration = Duration::from_secs(30);
const SETTLING_TIME: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Hosting {
    /// The last description that was asked for.
    description: Option<String>,
    /// The seats that are to go to the server's AI.
    stand_ins: BTreeSet<u32>,
    /// The seats of the server's AI whose level has been changed.
    levels: BTreeMap<u32, Occupant>,
}

pub(super) fn is_owner(bot: &Bot, table: &KnownTable) -> bool {
    Description::read(&table.description)
        .is_some_and(|description| description.host.eq_ignore_ascii_case(&bot.name))
}

/// ggzd shows an intruder in a seat before the table has sent them away.
pub(super) fn is_unsettled(table: &KnownTable) -> bool {
    table.changed_at.is_some_and(|time| Instant::now().into_std() < time + SETTLING_TIME)
}

fn stand_in_time(table: &KnownTable, seat: u32) -> Instant {
    let vacancy = table.vacated.get(&seat);
    vacancy.map_or_else(Instant::now, |vacancy| (vacancy.since + STAND_IN_DELAY).into())
}

fn update(lobby: &Lobby, action: &str, change: TableInfo) -> Request {
    let seat_count = Some(lobby.seats().count() as u32);
    let table = TableInfo { id: lobby.table, seat_count, ..change };
    Request::UpdateTable { action: action.to_owned(), room: lobby.room, table }
}

fn describe(lobby: &Lobby, text: String) -> Request {
    update(lobby, "desc", TableInfo { description: Some(text), ..TableInfo::default() })
}

/// Tells all who would come back, or stay on, that the game at the bot's own table is lost.
pub(super) fn give_up(bot: &Bot, lobby: &Lobby) -> Option<Request> {
    let table = lobby.own_table().filter(|table| is_owner(bot, table))?;
    Some(describe(lobby, description::given_up(&table.description)))
}

impl Hosting {
    /// Gives every empty seat to a bot if that is in our power, and says how it will go.
    pub(super) fn fill(&mut self, bot: &Bot, lobby: &Lobby, table: &KnownTable) -> String {
        let host = Description::read(&table.description).map(|description| description.host);
        match host.filter(|host| table.has_player(host)) {
            _ if !stock::takes_stand_ins(bot, lobby) && !table.vacated.is_empty() => {
                return "No bot can stand in at this server's Reversi.".to_owned();
            }
            _ if is_owner(bot, table) => {}
            Some(host) => return format!("Only the table's host can seat a bot, so ask {host}."),
            None if lobby.is_embedded() => {}
            None => {
                return "Only the table's host can seat a bot. Ask a free one of the room to play."
                    .to_owned();
            }
        }
        let empty = table.seats.iter().filter(|(_, occupant)| !occupant.is_filled());
        self.stand_ins = empty.map(|(&seat, _)| seat).collect();
        let last = self.stand_ins.iter().map(|&seat| stand_in_time(table, seat)).max();
        match last.map(|time| time.saturating_duration_since(Instant::now()).as_secs()) {
            None => "No seat is empty.".to_owned(),
            Some(0) => "A bot takes each empty seat.".to_owned(),
            Some(wait) => {
                format!("A bot stands in after {wait} seconds, unless the player is back by then.")
            }
        }
    }

    pub(super) fn stand_in_for(&mut self, seats: &[u32]) {
        self.stand_ins.extend(seats);
    }

    /// The requests that are due.
    pub(super) fn requests(
        &mut self,
        bot: &Bot,
        lobby: &Lobby,
        is_in_game: bool,
        request: Option<LevelRequest>,
    ) -> Vec<Request> {
        let Some(table) = lobby.own_table() else { return Vec::new() };
        let (mut seats, mut requests) = (self.due_stand_ins(bot, table), Vec::new());
        if is_owner(bot, table) {
            if !stock::is_stock(lobby) {
                seats.extend(self.changed_levels(bot, table, request));
            }
            let description = self.new_description(table, is_in_game);
            requests.extend(description.map(|text| describe(lobby, text)));
        }
        let seated = |seat| TableInfo { seats: vec![seat], ..TableInfo::default() };
        requests.extend(seats.into_iter().map(|seat| update(lobby, "seat", seated(seat))));
        requests
    }

    fn due_stand_ins(&mut self, bot: &Bot, table: &KnownTable) -> Vec<(u32, Occupant)> {
        self.stand_ins
            .retain(|seat| table.seats.get(seat).is_some_and(|occupant| !occupant.is_filled()));
        let is_due = |seat: &u32| stand_in_time(table, *seat) <= Instant::now();
        let due: Vec<u32> = self.stand_ins.iter().copied().filter(is_due).collect();
        self.stand_ins.retain(|seat| !due.contains(seat));
        let name = bot.stand_in_level.map_or("", Level::bot_name);
        due.into_iter().map(|seat| (seat, Occupant::Bot(name.to_owned()))).collect()
    }

    /// The partner of the person who has asked plays on as it did.
    fn changed_levels(
        &mut self,
        bot: &Bot,
        table: &KnownTable,
        request: Option<LevelRequest>,
    ) -> Vec<(u32, Occupant)> {
        let mut changes = Vec::new();
        for (seat, planned) in (0..).zip(bot.plan.seats()) {
            let level = request.filter(|request| !bot.wire.are_partners(seat, request.seat));
            let wanted = level
                .map_or(planned.clone(), |request| Occupant::Bot(request.level.bot_name().into()));
            // ggzd goes on showing the name that a bot had at the launch.
            let shown =
                table.seats.get(&seat).filter(|occupant| occupant.is_bot() && planned.is_bot());
            if shown.is_some_and(|shown| wanted != *self.levels.get(&seat).unwrap_or(shown)) {
                self.levels.insert(seat, wanted.clone());
                changes.push((seat, wanted));
            }
        }
        changes
    }

    /// The list of players stays over a rematch, so that quick games do not flood the room.
    fn new_description(&mut self, table: &KnownTable, is_in_game: bool) -> Option<String> {
        let current = self.description.as_ref().unwrap_or(&table.description);
        let mut players = Description::read(current)?.players;
        if is_in_game && (players.is_empty() || !is_unsettled(table)) {
            players.retain(|_, name| !table.has_player(name));
            players.extend(table.players().map(|(seat, name)| (seat, name.to_owned())));
        } else if is_in_game {
            // The game's channel may tell of the start before the lobby tells of the last join.
            // A seat without a name is nobody else's, so its player is no intruder.
            for (seat, name) in table.players() {
                if !players.values().any(|listed| listed == name) {
                    players.entry(seat).or_insert_with(|| name.to_owned());
                }
            }
        } else if table.has_open_seat() {
            players = Players::new();
        }
        let text = description::with_players(current, &players);
        (text != *current).then(|| self.description.insert(text).clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_whose_join_is_heard_after_the_start_is_listed_at_once_and_an_intruder_is_not() {
        let mut hosting = Hosting::default();
        let mut listed_with = |guest: Occupant| {
            let table = KnownTable {
                description: description::of_new_table("ada", false, 1),
                seats: [(0, Occupant::Player("ada".into())), (1, guest)].into(),
                changed_at: Some(Instant::now().into_std() + Duration::from_secs(3600)),
                ..KnownTable::default()
            };
            let text = hosting.new_description(&table, true)?;
            Some(Description::read(&text).unwrap().players.into_values().collect::<Vec<_>>())
        };
        assert_eq!(listed_with(Occupant::Open).unwrap(), ["ada"]);
        assert_eq!(listed_with(Occupant::Player("pat".into())).unwrap(), ["ada", "pat"]);
        assert_eq!(listed_with(Occupant::Open), None);
        assert_eq!(listed_with(Occupant::Player("sam".into())), None);
    }
}
