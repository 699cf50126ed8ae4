//! A bot at a table: it listens on both connections while its strategy thinks.

use std::fmt;
use std::time::Duration;

use tokio::time::Instant;

use super::connection::Connection;
use super::error::BotError;
use super::seating::time_to_give_up;
use super::session::{QUIET_TIME, Session};
use super::sitting::Sitting;
use crate::ggz::WireError;
use crate::ggz::control::{Channel, Reply};
use crate::pacing::until;
use crate::think::or_never;

/// How often a table with an empty seat is looked at, since a bot may cease to be expected.
const RECHECK: Duration = Duration::from_secs(1);
/// Who removes a player at the wish of a game's module.
const MODULE: &str = "[server]";

/// A connection that has been handed over.
pub(super) struct GameChannel {
    pub connection: Connection,
    pub channel: Channel,
    /// Game bytes that came with the acknowledgement.
    pub early: Vec<u8>,
}

/// Why a bot stops playing at a table.
pub(super) enum Departure {
    Done,
    /// The server has taken it from the table.
    Unseated {
        reason: String,
        by: Option<String>,
    },
    Deserted,
    Idle,
    Stuck,
    ChannelClosed,
    ChannelSilent,
    Garbled(WireError),
}

impl Departure {
    /// Whether the game may still be there, and only our way to it has failed.
    pub(super) fn is_accident(&self) -> bool {
        match self {
            Self::Unseated { reason, by } => reason == "gameerror" || by.as_deref() == Some(MODULE),
            _ => matches!(self, Self::ChannelClosed | Self::ChannelSilent),
        }
    }

    /// Whether the same table should not be joined again soon.
    pub(super) fn is_trouble(&self) -> bool {
        let is_removed = matches!(self, Self::Unseated { by: Some(_), .. }) && !self.is_accident();
        is_removed || matches!(self, Self::Garbled(_) | Self::Stuck | Self::Idle)
    }
}

impl fmt::Display for Departure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Done => f.write_str("its games are played"),
            Self::Unseated { by: Some(owner), .. } => write!(f, "{owner} removed it"),
            Self::Unseated { reason, .. } => write!(f, "the server ended its stay ({reason})"),
            Self::Deserted => f.write_str("a player has gone, and play cannot go on"),
            Self::Idle => f.write_str("nothing has happened there for its `idle_time`"),
            Self::Stuck => f.write_str("the server accepts none of its actions"),
            Self::ChannelClosed => f.write_str("the game's connection was closed"),
            Self::ChannelSilent => f.write_str("the game's connection does not answer"),
            Self::Garbled(error) => error.fmt(f),
        }
    }
}

/// Plays until the table ends or `games_left` is down to 0.
pub(super) async fn play(
    session: &mut Session,
    line: &mut GameChannel,
    games_left: &mut u64,
) -> Result<Departure, BotError> {
    let mut sitting = Sitting::new(session.agent.clone());
    let mut fed = sitting.player.receive(&std::mem::take(&mut line.early));
    // Every protocol's host speaks first.
    let (mut quiet_since, mut owes_answer) = (Instant::now(), !line.channel.has_game_bytes());
    loop {
        sitting.player.meet(&session.lobby);
        while *games_left > 0
            && !sitting.is_stuck
            && let Some(happening) = sitting.player.next()
        {
            sitting.handle(happening, games_left);
        }
        sitting.start_job(&session.lobby);
        if *games_left == 0 {
            sitting.finish_jobs(&session.lobby).await;
            return Ok(Departure::Done);
        } else if let Err(error) = fed {
            return Ok(Departure::Garbled(error));
        } else if sitting.is_stuck {
            return Ok(Departure::Stuck);
        }
        sitting.accept_invitation(&session.lobby);
        line.connection.send(&sitting.player.take_output());
        let (now, give_up) = (Instant::now(), deserted_at(session));
        let idle = session.agent.bot.idle_time.map(|time| sitting.progress + time);
        if give_up.is_some_and(|time| time <= now) {
            return Ok(Departure::Deserted);
        } else if idle.is_some_and(|time| time <= now) {
            return Ok(Departure::Idle);
        }
        let has_vacancy = session.lobby.own_table().is_some_and(|it| !it.vacated.is_empty());
        let recheck = has_vacancy.then_some(now + RECHECK);
        let alarm = [give_up, idle, recheck, Some(quiet_since + QUIET_TIME)].into_iter().flatten();
        tokio::select! {
            // The end of a game must be read before the leave that may follow it.
            biased;
            answer = or_never(&mut sitting.running) => sitting.conclude(answer),
            received = line.connection.receive() => {
                let Ok(bytes) = received else { return Ok(Departure::ChannelClosed) };
                (quiet_since, owes_answer) = (Instant::now(), false);
                fed = line.channel.receive(&bytes).and_then(|game| sitting.player.receive(&game));
            }
            reply = session.next_reply() => match reply? {
                Reply::Unseated { reason, by } => return Ok(Departure::Unseated { reason, by }),
                Reply::TableUpdate { table, .. }
                    if table.id == session.lobby.table && !table.seats.is_empty() =>
                {
                    sitting.progress = Instant::now();
                }
                _ => {}
            },
            () = until(alarm.min()) => {
                if quiet_since.elapsed() >= QUIET_TIME {
                    if owes_answer {
                        return Ok(Departure::ChannelSilent);
                    }
                    (quiet_since, owes_answer) = (Instant::now(), sitting.player.probe());
                }
            }
        }
    }
}

fn deserted_at(Session { agent, lobby, .. }: &Session) -> Option<Instant> {
    let (table, board) =
        (lobby.own_table().filter(|it| !it.vacated.is_empty())?, &agent.shared.board);
    let post = agent.post();
    let is_expected = |seat| post.as_ref().is_some_and(|post| board.expects(post, seat));
    let plan_of = |name: &str| board.plan_of(name);
    time_to_give_up(table, &agent.bot.plan, agent.is_in_game(), plan_of, is_expected)
        .map(Into::into)
}
