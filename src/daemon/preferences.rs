//! What all bots remember about people, from table to table.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

use crate::adapters::Level;

const MOST_NOTES: usize = 1024;
/// Someone else may have a guest's name by then.
const KEEP_TIME: Duration = Duration::from_secs(24 * 3600);

struct Note<T> {
    name: String,
    game: &'static str,
    time: Instant,
    value: T,
}

/// A value for a person and a game, the newest first.
pub(super) struct Notes<T>(VecDeque<Note<T>>);

impl<T> Default for Notes<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Copy> Notes<T> {
    pub(super) fn set(&mut self, name: &str, game: &'static str, value: T) {
        self.take(name, game);
        self.0.truncate(MOST_NOTES - 1);
        self.0.push_front(Note { name: name.to_owned(), game, time: Instant::now(), value });
    }

    pub(super) fn take(&mut self, name: &str, game: &str) -> Option<T> {
        let value = self.latest(game, |known| known.eq_ignore_ascii_case(name).then_some(()));
        self.0.retain(|note| note.game != game || !note.name.eq_ignore_ascii_case(name));
        value.map(|((), value)| value)
    }

    /// The newest value among the people that `find` knows, with what it has found.
    pub(super) fn latest<F>(&self, game: &str, find: impl Fn(&str) -> Option<F>) -> Option<(F, T)> {
        let mut notes =
            self.0.iter().filter(|note| note.game == game && note.time.elapsed() < KEEP_TIME);
        notes.find_map(|note| Some((find(&note.name)?, note.value)))
    }
}

#[derive(Default)]
pub(super) struct Preferences {
    /// The levels that they have asked for.
    pub levels: Notes<Level>,
    /// Those whose game was given up while they were away, and who have yet to be told.
    pub lost_games: Notes<()>,
}

/// The level that is played at a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LevelRequest {
    pub level: Level,
    /// Of the person who has asked for it last.
    pub seat: u32,
}

impl Preferences {
    pub(super) fn level_request(
        &self,
        game: &str,
        people: &[(u32, String)],
    ) -> Option<LevelRequest> {
        let seat_of =
            |name: &str| people.iter().find(|(_, person)| person.eq_ignore_ascii_case(name));
        self.levels.latest(game, seat_of).map(|(&(seat, _), level)| LevelRequest { level, seat })
    }
}
