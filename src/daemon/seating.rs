//! Which table a bot may join, and when it gives one up.

use std::time::{Duration, Instant};

use super::config::{JoinPolicy, Plan};
use crate::ggz::control::{KnownTable, Occupant, Status};

/// How long a seat is left alone after its player has gone, so that the player can come back.
pub(super) const RETURN_TIME: Duration = Duration::from_secs(120);

/// News of a leave can overtake the end of a game, which comes on the other connection.
const SETTLING_TIME: Duration = Duration::from_secs(1);

/// Why a bot may sit at a table, the best reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Claim {
    Reserved,
    Waiting,
    Abandoned,
}

/// Only a return names its seat, since a server would put us in it even if it were occupied. The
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
    let awaits_return = table.vacated.values().any(|seat| now < seat.since + RETURN_TIME);
    match policy {
        _ if table.seats.values().any(|seat| seat.is_reserved_for(name)) => Some(Claim::Reserved),
        _ if !has_open_seat || awaits_return => None,
        JoinPolicy::Waiting | JoinPolicy::Any if !in_play => Some(Claim::Waiting),
        JoinPolicy::Any => Some(Claim::Abandoned),
        JoinPolicy::Waiting | JoinPolicy::Reserved => None,
    }
}

/// The seat that a server gives to a player who names none.
pub(super) fn seat_for<'a>(
    mut seats: impl Iterator<Item = (u32, &'a Occupant)> + Clone,
    name: &str,
) -> u32 {
    let reserved = seats.clone().find(|(_, seat)| seat.is_reserved_for(name));
    reserved.or_else(|| seats.find(|(_, seat)| **seat == Occupant::Open)).map_or(0, |it| it.0)
}

/// When a bot should leave its table because play cannot be expected to go on. `plan_of` knows
/// the bots of this daemon by name, and `is_expected` the seats that they are coming back to.
pub(super) fn time_to_give_up(
    table: &KnownTable,
    plan: &Plan,
    is_in_game: bool,
    plan_of: impl Fn(&str) -> Option<Plan>,
    is_expected: impl Fn(u32) -> bool,
) -> Option<Instant> {
    if table.vacated.keys().all(|&number| is_expected(number)) {
        return None;
    }
    let others = || table.seats.values().filter_map(Occupant::player).map(&plan_of);
    let has_only_our_guests = others().all(|plan| matches!(plan, Some(Plan::Join(_))));
    let patience = |number: u32, leaver: Option<&str>| match plan {
        _ if is_expected(number) => None,
        _ if is_in_game && leaver.and_then(&plan_of).is_some() => Some(SETTLING_TIME),
        Plan::Join(_) if !has_only_our_guests => None,
        Plan::Join(_) => Some(if is_in_game { RETURN_TIME } else { SETTLING_TIME }),
        // A seat that was left is open, and only a new table keeps it for its guest again.
        Plan::Host(seats) => {
            let was_kept = matches!(seats.get(number as usize), Some(Occupant::Reserved(_)));
            (was_kept && !is_in_game && others().all(|plan| plan.is_some()))
                .then_some(SETTLING_TIME)
        }
    };
    table
        .vacated
        .iter()
        .filter_map(|(&n, seat)| Some(seat.since + patience(n, seat.player.as_deref())?))
        .min()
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
    fn a_table_is_given_up_only_when_nobody_can_be_expected() {
        let (guest, kept) = (Plan::Join(JoinPolicy::Reserved), Occupant::Reserved("bob".into()));
        let wait = |plan: &Plan, is_in_game, stayer: &str, bob_is_ours: bool| {
            let (mut lobby, start) = (Lobby::new(), Instant::now());
            let seats = format!(
                "{BOB}<SEAT NUM='1' TYPE='player'>ada</SEAT><SEAT NUM='2' TYPE='player'>{stayer}</SEAT>"
            );
            let xml = update("add", "STATUS='2'", &seats) + &update("leave", "", BOB);
            lobby.receive(xml.as_bytes(), start).unwrap();
            let plan_of = |name: &str| match name {
                "ada" => Some(plan.clone()),
                _ => (name == "bea" || name == "bob" && bob_is_ours).then(|| guest.clone()),
            };
            let time = |is_expected| {
                time_to_give_up(&lobby.tables[&1], plan, is_in_game, plan_of, |_| is_expected)
            };
            assert_eq!(time(true), None);
            time(false).map(|time| time - start)
        };
        assert_eq!(wait(&guest, false, "bea", false), Some(SETTLING_TIME));
        assert_eq!(wait(&guest, true, "bea", false), Some(RETURN_TIME));
        assert_eq!(wait(&guest, false, "person", false), None);
        assert_eq!(wait(&guest, true, "person", true), Some(SETTLING_TIME));
        assert_eq!(wait(&Plan::Host(vec![kept.clone()]), false, "bea", false), Some(SETTLING_TIME));
        assert_eq!(wait(&Plan::Host(vec![kept.clone()]), true, "bea", false), None);
        assert_eq!(wait(&Plan::Host(vec![kept]), false, "person", false), None);
        assert_eq!(wait(&Plan::Host(vec![Occupant::Open]), false, "bea", false), None);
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
