//! The limits and times that `docs/web.md` states.

use std::time::Duration;

use crate::runtime::pacing::Rate;

/// Connections that have not become a WebSocket, each with a request of this size and in this time.
pub(super) const MOST_CONNECTIONS: usize = 1024;
pub(super) const LONGEST_REQUEST: usize = 16 << 10;
pub(super) const REQUEST_TIME: Duration = Duration::from_secs(10);

pub(super) const MOST_SOCKETS: usize = 2048;
pub(super) const LONGEST_MESSAGE: usize = 4 << 10;
pub(super) const MESSAGE_RATE: Rate = Rate::per_second(50, 200);
/// In characters.
pub(super) const LONGEST_CHAT: usize = 300;
pub(super) const CHAT_RATE: Rate = Rate::per_second(1, 5);

/// Players and spectators, connected or not.
pub(super) const MOST_PEOPLE: usize = 1024;
/// In all rooms together.
pub(super) const MOST_TABLES: usize = 512;
/// Of one game, in the lobby.
pub(super) const MOST_LISTED: usize = 50;

/// The games that can be reviewed, the reviews that run or wait, and the pages that are kept.
pub(super) const MOST_FINISHED_GAMES: usize = 512;
pub(super) const MOST_REVIEWS: usize = 8;
pub(super) const MOST_REVIEW_PAGES: usize = 32;
pub(super) const REVIEW_TIME: Duration = Duration::from_secs(120);

/// How long a seat stays taken without a browser, when other people wait and when none do.
pub(super) const HOLD_TIME_IN_COMPANY: Duration = Duration::from_secs(90);
pub(super) const HOLD_TIME: Duration = Duration::from_secs(600);
/// How long after that its token and its name stay good.
pub(super) const RETURN_TIME: Duration = Duration::from_secs(1800);
/// A page at which nothing happens for so long gives up its seat.
pub(super) const IDLE_TIME: Duration = Duration::from_secs(3600);
