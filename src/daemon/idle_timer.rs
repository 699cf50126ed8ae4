//! How long a bot stays at a table where nothing happens.

use std::time::Duration;

use tokio::time::Instant;

use super::config::{Bot, DEFAULT_IDLE_TIME, Plan};
use super::leave_reason::LeaveReason;
use super::occupancy::Occupancy;

/// News of the seats and of the game come on two connections, and either can overtake the other.
const SETTLING_TIME: Duration = Duration::from_secs(1);

pub(super) enum Decision {
    /// With when to look again.
    Wait(Option<Instant>),
    /// Ask whether anyone is still there.
    Ask,
    Leave(LeaveReason),
}

pub(super) struct IdleTimer {
    /// When the game or a seat last changed, or a person at the table spoke.
    last_activity: Instant,
    has_asked: bool,
    /// Since when play cannot be expected to go on, without a break.
    deserted_since: Option<Instant>,
}

/// Whether play cannot be expected to go on.
fn is_deserted(bot: &Bot, occupancy: &Occupancy, is_in_game: bool) -> bool {
    match bot.plan {
        _ if occupancy.is_given_up => true,
        Plan::Watch => occupancy.is_empty && !is_in_game,
        // It has no other table to go to, and its person may yet fill the seats.
        _ if bot.keeps_to_one_table || !occupancy.people.is_empty() => false,
        _ if is_in_game => !occupancy.lost_bots.is_empty(),
        Plan::Join(_) => occupancy.has_vacancy && !occupancy.has_our_host,
        Plan::Host(_) => occupancy.has_vacancy && occupancy.needs_new_table,
    }
}

impl IdleTimer {
    pub(super) fn new() -> Self {
        Self { last_activity: Instant::now(), has_asked: false, deserted_since: None }
    }

    pub(super) fn note_activity(&mut self) {
        (self.last_activity, self.has_asked) = (Instant::now(), false);
    }

    pub(super) fn decide(&mut self, bot: &Bot, occupancy: &Occupancy, in_game: bool) -> Decision {
        use Decision::Leave;
        use LeaveReason::{Deserted, GivenUp, Idle, Unanswered};
        let now = Instant::now();
        let since = self.deserted_since.unwrap_or(now);
        self.deserted_since = is_deserted(bot, occupancy, in_game).then_some(since);
        // Even one who may wait for ever does not wait alone at somebody else's table.
        let is_left_alone =
            occupancy.has_vacancy && !occupancy.has_our_host && occupancy.people.is_empty();
        let idle_time = bot.idle_time.or(is_left_alone.then_some(DEFAULT_IDLE_TIME));
        let idle = idle_time.map(|time| self.last_activity + time);
        let (time, decision) = match self.deserted_since {
            Some(since) if occupancy.is_given_up => (Some(since + SETTLING_TIME), Leave(GivenUp)),
            Some(since) => (Some(since + SETTLING_TIME), Leave(Deserted)),
            None if occupancy.people.is_empty() => (idle, Leave(Idle)),
            None if !self.has_asked => (idle, Decision::Ask),
            None => (idle.zip(bot.break_time).map(|(idle, more)| idle + more), Leave(Unanswered)),
        };
        if time.is_none_or(|time| now < time) {
            return Decision::Wait(time);
        }
        self.has_asked = true;
        decision
    }
}
