//! Which table a bot may join.

use std::time::{Duration, Instant};

use super::config::JoinPolicy;
use crate::ggz::control::{KnownTable, Occupant, Status};

/// How long a seat is left alone after its player has gone, so that the player can come back.
pub(super) const RETURN_TIME: Duration = Duration::from_secs(120);

/// Why a bot may sit at a table, the best reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Claim {
    Reserved,
    Waiting,
    Abandoned,
}

/// A join never names a seat, since a server would put us in it even if it were occupied. The
/// server picks the reserved seat, else the lowest open one. As others may join first, every open
/// seat must be one that we may take.
pub(super) fn claim(
    table: &KnownTable,
    name: &str,
    policy: JoinPolicy,
    now: Instant,
) -> Option<Claim> {
    let in_play = match table.status? {
        Status::Waiting => table.is_interrupted,
        Status::Playing => true,
        Status::Created | Status::Done | Status::Removed => return None,
    };
    let has_open_seat = table.seats.values().any(|seat| *seat == Occupant::Open);
    let awaits_return = table.vacated.values().any(|&since| now < since + RETURN_TIME);
    match policy {
        _ if table.seats.values().any(|seat| seat.is_reserved_for(name)) => Some(Claim::Reserved),
        _ if !has_open_seat || awaits_return => None,
        JoinPolicy::Waiting | JoinPolicy::Any if !in_play => Some(Claim::Waiting),
        JoinPolicy::Any => Some(Claim::Abandoned),
        JoinPolicy::Waiting | JoinPolicy::Reserved => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ggz::control::Lobby;

    fn update(action: &str, attributes: &str, seats: &str) -> String {
        format!(
            "<UPDATE TYPE='table' ACTION='{action}'><TABLE ID='1' {attributes}>{seats}</TABLE></UPDATE>"
        )
    }

    /// The claims of the three policies, at once and after the time to return.
    fn claims(xml: &[String]) -> [[Option<Claim>; 3]; 2] {
        let (mut lobby, start) = (Lobby::new(), Instant::now());
        lobby.receive(xml.concat().as_bytes(), start).unwrap();
        let policies = [JoinPolicy::Reserved, JoinPolicy::Waiting, JoinPolicy::Any];
        [start, start + RETURN_TIME]
            .map(|now| policies.map(|p| claim(&lobby.tables[&1], "ada", p, now)))
    }

    const BOB: &str = "<SEAT NUM='0' TYPE='player'>bob</SEAT>";
    const OPEN: &str = "<SEAT NUM='0' TYPE='open'/>";

    #[test]
    fn only_free_seats_are_claimed() {
        let waiting = |seat| claims(&[update("add", "STATUS='1'", seat)])[0];
        assert_eq!(waiting(OPEN), [None, Some(Claim::Waiting), Some(Claim::Waiting)]);
        assert_eq!(waiting("<SEAT NUM='0' TYPE='reserved'>ADA</SEAT>"), [Some(Claim::Reserved); 3]);
        assert_eq!(waiting("<SEAT NUM='0' TYPE='reserved'>bob</SEAT>"), [None; 3]);
        assert_eq!(waiting(BOB), [None; 3]);
    }

    #[test]
    fn a_dropped_players_seat_is_left_alone_for_a_while() {
        let expected = [[None; 3], [None, None, Some(Claim::Abandoned)]];
        let dropped = [update("add", "STATUS='2'", BOB), update("leave", "", BOB)];
        assert_eq!(claims(&dropped), expected);
        // Reversi calls its table waiting again, and says so before or after the leave.
        let waits = update("status", "STATUS='1'", "");
        assert_eq!(claims(&[dropped.concat(), waits.clone()]), expected);
        assert_eq!(claims(&[dropped[0].clone(), waits, dropped[1].clone()])[0], [None; 3]);
        let listed = format!(
            "<RESULT ACTION='list' CODE='ok'><LIST TYPE='table'><TABLE ID='1' STATUS='2'>{OPEN}</TABLE></LIST></RESULT>"
        );
        assert_eq!(claims(&[listed]), expected);
    }
}
