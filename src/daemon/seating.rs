//! Which table a bot may join.

use std::time::{Duration, Instant};

use ggzbot_ggz::control::{KnownTable, Occupant, Status};

use super::config::JoinPolicy;
use super::description::{Description, is_given_up};

/// How long a seat is left alone after its player has gone, so that the player can come back.
pub(super) const RETURN_TIME: Duration = Duration::from_secs(120);
/// How long an open seat at one of our own tables is left to people.
const PEOPLE_FIRST: Duration = Duration::from_secs(10);

/// Why a bot may sit at a table, the best reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum JoinReason {
    Reserved,
    Waiting,
    Abandoned,
}

/// A player who looks for a seat.
#[derive(Clone, Copy)]
pub(super) struct SeatFinder<'a> {
    pub name: &'a str,
    pub policy: JoinPolicy,
    /// Whether a table that calls itself waiting may be in the middle of a game.
    pub doubts_status: bool,
    /// Whether a person has asked for this table, and so knows what goes on at it.
    pub is_sent: bool,
    /// Whether the run ends after some games, so that its bots must not wait for people.
    pub is_counted: bool,
    /// Knows the bots of this daemon.
    pub is_ours: &'a dyn Fn(&str) -> bool,
}

/// Whether a game is under way, and whether one of its players may yet come back.
struct PlayState {
    is_in_play: bool,
    awaits_return: bool,
}

fn play_state(table: &KnownTable, doubts_status: bool, now: Instant) -> Option<PlayState> {
    let is_waiting = match table.status? {
        _ if is_given_up(&table.description) => return None,
        Status::Waiting => true,
        Status::Playing => false,
        Status::Created | Status::Done | Status::Removed => return None,
    };
    let description = Description::read(&table.description);
    let lists_players =
        description.as_ref().is_some_and(|description| !description.players.is_empty());
    // A host of ours keeps its description up for as long as it sits there. The status is less
    // sure, since 0.0.14 never announces that a table waits again.
    if !lists_players && description.is_some_and(|description| table.has_player(description.host)) {
        return Some(PlayState { is_in_play: false, awaits_return: false });
    }
    let unseen = table.listed_at.filter(|_| lists_players || doubts_status);
    let mut departures = table.vacated.values().map(|seat| seat.since).chain(unseen);
    Some(PlayState {
        is_in_play: !is_waiting || table.is_interrupted || lists_players,
        awaits_return: departures.any(|since| now < since + RETURN_TIME),
    })
}

/// Whether a game is under way, though it may wait for a player.
pub(super) fn is_in_play(table: &KnownTable, now: Instant) -> bool {
    play_state(table, false, now).is_some_and(|state| state.is_in_play)
}

impl SeatFinder<'_> {
    /// Only a return names its seat, since a server would put us in it even if it were occupied.
    /// The server picks the reserved seat, else the lowest open one. As others may join first,
    /// every open seat must be one that we may take.
    pub(super) fn claim(&self, table: &KnownTable, now: Instant) -> Option<JoinReason> {
        let PlayState { is_in_play, awaits_return } =
            play_state(table, self.doubts_status && !self.is_sent, now)?;
        match self.policy {
            _ if table.seats.values().any(|seat| seat.is_reserved_for(self.name)) => {
                Some(JoinReason::Reserved)
            }
            _ if !table.has_open_seat() || awaits_return => None,
            _ if self.leaves_to_people(table, is_in_play, now) => None,
            JoinPolicy::Waiting | JoinPolicy::Any if !is_in_play => Some(JoinReason::Waiting),
            JoinPolicy::Any => Some(JoinReason::Abandoned),
            JoinPolicy::Waiting | JoinPolicy::Reserved => None,
        }
    }

    /// At a table of our own a bot only fills up, when someone has waited there for a while.
    fn leaves_to_people(&self, table: &KnownTable, is_in_play: bool, now: Instant) -> bool {
        let is_own = Description::read(&table.description)
            .is_some_and(|description| (self.is_ours)(description.host));
        let is_wanted =
            self.is_counted || table.players().any(|(_, player)| !(self.is_ours)(player));
        let has_waited = table.changed_at.is_none_or(|time| time + PEOPLE_FIRST <= now);
        is_own && !self.is_sent && (is_in_play || !is_wanted || !has_waited)
    }
}

/// The seat that a server gives to a player who names none.
pub(super) fn seat_for<'a>(
    mut seats: impl Iterator<Item = (u32, &'a Occupant)> + Clone,
    name: &str,
) -> u32 {
    let reserved = seats.clone().find(|(_, seat)| seat.is_reserved_for(name));
    reserved.or_else(|| seats.find(|(_, seat)| **seat == Occupant::Open)).map_or(0, |found| found.0)
}

#[cfg(test)]
mod tests {
    use ggzbot_ggz::control::Lobby;

    use super::*;

    fn update(action: &str, attributes: &str, seats: &str) -> String {
        format!(
            "<UPDATE TYPE='table' ACTION='{action}'><TABLE ID='1' {attributes}>{seats}</TABLE></UPDATE>"
        )
    }

    fn list(status: u8, content: &str) -> [String; 1] {
        [format!(
            "<RESULT ACTION='list' CODE='ok'><LIST TYPE='table'><TABLE ID='1' STATUS='{status}'>{content}</TABLE></LIST></RESULT>"
        )]
    }

    const ADA: SeatFinder<'_> = SeatFinder {
        name: "ada",
        policy: JoinPolicy::Any,
        doubts_status: false,
        is_sent: false,
        is_counted: false,
        is_ours: &|name| ["ada", "bea"].contains(&name),
    };

    /// The claims of the three policies, at once and after the time to return.
    fn claims(finder: SeatFinder<'_>, xml: &[String]) -> [[Option<JoinReason>; 3]; 2] {
        let (mut lobby, start) = (Lobby::default(), Instant::now());
        lobby.receive(xml.concat().as_bytes(), start).unwrap();
        let policies = [JoinPolicy::Reserved, JoinPolicy::Waiting, JoinPolicy::Any];
        [start, start + RETURN_TIME].map(|now| {
            policies.map(|policy| SeatFinder { policy, ..finder }.claim(&lobby.tables[&1], now))
        })
    }

    const BOB: &str = "<SEAT NUM='1' TYPE='player'>bob</SEAT>";
    const OPEN: &str = "<SEAT NUM='0' TYPE='open'/>";
    const FREE: [Option<JoinReason>; 3] =
        [None, Some(JoinReason::Waiting), Some(JoinReason::Waiting)];
    const KEPT: [[Option<JoinReason>; 3]; 2] =
        [[None; 3], [None, None, Some(JoinReason::Abandoned)]];

    #[test]
    fn only_free_seats_are_claimed() {
        let waiting = |seat| claims(ADA, &[update("add", "STATUS='1'", seat)])[0];
        assert_eq!(waiting(OPEN), FREE);
        assert_eq!(
            waiting("<SEAT NUM='0' TYPE='reserved'>ADA</SEAT>"),
            [Some(JoinReason::Reserved); 3]
        );
        assert_eq!(waiting("<SEAT NUM='0' TYPE='reserved'>bob</SEAT>"), [None; 3]);
        assert_eq!(waiting(BOB), [None; 3]);
    }

    #[test]
    fn a_dropped_players_seat_is_left_alone_for_a_while() {
        let dropped = [update("add", "STATUS='2'", BOB), update("leave", "", BOB)];
        assert_eq!(claims(ADA, &dropped), KEPT);
        // Reversi calls its table waiting again, and says so before or after the leave.
        let waits = update("status", "STATUS='1'", "");
        assert_eq!(claims(ADA, &[dropped.concat(), waits.clone()]), KEPT);
        assert_eq!(claims(ADA, &[dropped[0].clone(), waits, dropped[1].clone()])[0], [None; 3]);
        assert_eq!(claims(ADA, &list(2, OPEN)), KEPT);
    }

    #[test]
    fn a_reversi_table_that_was_there_before_us_is_believed_only_with_a_description() {
        let late = SeatFinder { doubts_status: true, ..ADA };
        let table = |text: &str| list(1, &format!("<DESC>{text}</DESC>{OPEN}{BOB}"));
        assert_eq!(claims(late, &table("Come in")), [[None; 3], FREE]);
        assert_eq!(claims(SeatFinder { is_sent: true, ..late }, &table("Come in"))[0], FREE);
        assert_eq!(claims(late, &table("bob is a bot #1 (ggzbot)"))[0], FREE);
        assert_eq!(claims(late, &table("pat plays in person #1 (ggzbot)"))[0], [None; 3]);
        assert_eq!(claims(late, &table("bob is a bot #1 (ggzbot); playing: 0=pat 1=bob")), KEPT);
    }

    #[test]
    fn an_open_seat_of_ours_is_for_people_first() {
        let host = "<DESC>bea is a bot #1 (ggzbot)</DESC><SEAT NUM='2' TYPE='player'>bea</SEAT>";
        let [alone, with_bob] = ["", BOB].map(|guest| list(1, &[host, OPEN, guest].concat()));
        assert_eq!(claims(ADA, &alone), [[None; 3]; 2]);
        assert_eq!(claims(ADA, &with_bob), [[None; 3], FREE]);
        assert_eq!(claims(SeatFinder { is_counted: true, ..ADA }, &alone), [[None; 3], FREE]);
        assert_eq!(claims(SeatFinder { is_sent: true, ..ADA }, &with_bob)[0], FREE);
    }
}
