//! The SQLite file.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ggzbot_formats::text::{Escaped, to_json};
use rusqlite::{Connection, OpenFlags, TransactionBehavior, params};

use super::summary::{BotRecord, OpponentRecord, Record, Summary};
use super::{Played, Timed};

/// "GGZR", which tells our files from other databases.
const APPLICATION_ID: i32 = 0x4747_5a52;
const VERSION: i32 = 1;
const LOCK_WAIT: Duration = Duration::from_secs(2);

const SCHEMA: &str = "
CREATE TABLE games (
    time TEXT NOT NULL,
    bot TEXT NOT NULL,
    game TEXT NOT NULL,
    strategy TEXT NOT NULL,
    opponents TEXT NOT NULL,
    has_people INTEGER NOT NULL,
    result TEXT NOT NULL CHECK (result IN ('win', 'loss', 'draw', 'abandoned')),
    count INTEGER NOT NULL,
    points INTEGER NOT NULL
) STRICT;
CREATE INDEX by_time ON games (time);
CREATE UNIQUE INDEX among_bots ON games (time, bot, game, strategy, opponents, result)
    WHERE NOT has_people;";

/// Bots among themselves can play hundreds of games a second, so an hour's share a row.
const INSERT: &str = "
INSERT INTO games VALUES (
    strftime(iif(?6, '%Y-%m-%dT%H:%M:%SZ', '%Y-%m-%dT%H:00:00Z'), ?1, 'unixepoch'),
    ?2, ?3, ?4, ?5, ?6, ?7, 1, ?8
) ON CONFLICT DO UPDATE SET count = count + 1, points = points + excluded.points";

const SUMS: &str = "sum(count * (result = 'win')), sum(count * (result = 'loss')),
    sum(count * (result = 'draw')), sum(count * (result = 'abandoned')), sum(points)";
/// An hour's row counts if the hour reaches into the period.
const PERIOD: &str = "time >= strftime('%Y-%m-%dT%H:00:00Z', ?1, 'unixepoch')
    AND (NOT has_people OR time >= strftime('%Y-%m-%dT%H:%M:%SZ', ?1, 'unixepoch'))";

#[derive(Debug, thiserror::Error)]
#[error("cannot use the results in {}: {}", Escaped(.path.display()), Escaped(.problem))]
pub(crate) struct StoreError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("it is some other database, and is left as it is")]
    Foreign,
    #[error("it has version {0}, and this ggzbot reads {VERSION}")]
    Version(i32),
}

pub(crate) struct Store {
    path: PathBuf,
    connection: Connection,
}

fn seconds(time: SystemTime) -> i64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |time| time.as_secs() as i64)
}

fn check(connection: &Connection) -> Result<(), Problem> {
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (pragma("application_id")?, pragma("user_version")?) {
        (APPLICATION_ID, VERSION) => Ok(()),
        (APPLICATION_ID, other) => Err(Problem::Version(other)),
        _ => Err(Problem::Foreign),
    }
}

fn create_if_empty(connection: &mut Connection) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let has_tables = transaction.prepare("SELECT 1 FROM sqlite_schema")?.exists([])?;
    if has_tables {
        return Ok(());
    }
    transaction.execute_batch(SCHEMA)?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", VERSION)?;
    transaction.commit()
}

impl Store {
    pub(crate) fn open(path: &Path) -> Result<Self, StoreError> {
        Self::connect(path, false)
    }

    pub(crate) fn open_or_create(path: &Path) -> Result<Self, StoreError> {
        Self::connect(path, true)
    }

    fn connect(path: &Path, may_create: bool) -> Result<Self, StoreError> {
        let connect = || {
            // A reader too may have to undo the write of a daemon that was killed.
            let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
            flags.set(OpenFlags::SQLITE_OPEN_CREATE, may_create);
            let mut connection = Connection::open_with_flags(Path::new(".").join(path), flags)?;
            connection.busy_timeout(LOCK_WAIT)?;
            if may_create && check(&connection).is_err() {
                create_if_empty(&mut connection)?;
            }
            check(&connection).map(|()| connection)
        };
        let connection = connect().map_err(|problem| StoreError { path: path.into(), problem })?;
        Ok(Self { path: path.into(), connection })
    }

    fn error(&self, cause: rusqlite::Error) -> StoreError {
        StoreError { path: self.path.clone(), problem: cause.into() }
    }

    /// Writes all or none.
    pub(super) fn add(&mut self, games: &[Timed]) -> Result<(), StoreError> {
        let mut add = || {
            let transaction = self.connection.transaction()?;
            for (time, played) in games {
                let Played { bot, game, strategy, has_people, points, .. } = played;
                let result = played.verdict.map_or("abandoned".to_owned(), |own| own.to_string());
                let (time, opponents) = (seconds(*time), to_json(&played.opponents));
                let row = params![time, bot, game, strategy, opponents, has_people, result, points];
                transaction.prepare_cached(INSERT)?.execute(row)?;
            }
            transaction.commit()
        };
        add().map_err(|cause| self.error(cause))
    }

    pub(crate) fn summary(&self, since: SystemTime) -> Result<Summary, StoreError> {
        let bots = format!(
            "SELECT {SUMS}, game, bot, strategy FROM games WHERE {PERIOD}
             GROUP BY game, bot, strategy ORDER BY game, bot, strategy"
        );
        // The server's bot can have several seats in one game.
        let opponents = format!(
            "SELECT {SUMS}, game, opponent FROM (
                 SELECT DISTINCT games.rowid, game, result, count, points, value AS opponent
                 FROM games, json_each(opponents) WHERE {PERIOD}
             ) GROUP BY game, opponent COLLATE NOCASE ORDER BY game, sum(count) DESC, opponent"
        );
        let summary = || {
            let bots = self.select(&bots, since, |row, record| {
                Ok(BotRecord { game: row.get(5)?, bot: row.get(6)?, strategy: row.get(7)?, record })
            })?;
            let opponents = self.select(&opponents, since, |row, record| {
                Ok(OpponentRecord { game: row.get(5)?, opponent: row.get(6)?, record })
            })?;
            let since = humantime::format_rfc3339_seconds(since).to_string();
            Ok(Summary { since, bots, opponents })
        };
        summary().map_err(|cause| self.error(cause))
    }

    /// For a query whose rows start with the [`SUMS`].
    fn select<T>(
        &self,
        query: &str,
        since: SystemTime,
        read: impl Fn(&rusqlite::Row<'_>, Record) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Vec<T>> {
        let mut statement = self.connection.prepare_cached(query)?;
        let rows = statement.query_map([seconds(since)], |row| {
            let (wins, losses, draws) = (row.get(0)?, row.get(1)?, row.get(2)?);
            read(row, Record { wins, losses, draws, abandoned: row.get(3)?, points: row.get(4)? })
        });
        rows?.collect()
    }
}

#[cfg(test)]
mod tests {
    use ggzbot_core::Verdict;

    use super::*;
    use crate::results::WEEK;

    #[test]
    fn games_are_counted_once_for_each_opponent_and_only_in_their_period() {
        let (folder, now) = (tempfile::tempdir().unwrap(), SystemTime::now());
        let mut store = Store::open_or_create(&folder.path().join("results")).unwrap();
        let game = |time, opponents: [&str; 2], verdict| {
            let has_people = opponents[0] != "AI";
            let opponents = opponents.map(String::from).into();
            let (bot, strategy) = ("ada".into(), "best".into());
            let played =
                Played { bot, game: "skat", strategy, opponents, has_people, verdict, points: 10 };
            (time, played)
        };
        let win = Some(Verdict::Win);
        let among_bots = (0..100).map(|_| game(now, ["AI", "AI"], win));
        let others = [
            game(now, ["pat", "AI"], None),
            game(now, ["Pat", "AI"], win),
            game(now - 2 * WEEK, ["sam", "AI"], win),
        ];
        store.add(&among_bots.chain(others).collect::<Vec<_>>()).unwrap();
        let rows: i64 =
            store.connection.query_row("SELECT count(*) FROM games", [], |row| row.get(0)).unwrap();
        let Summary { bots, opponents, .. } = store.summary(now - WEEK).unwrap();
        assert_eq!((rows, bots.len(), bots[0].record.points), (4, 1, 1020));
        let counts = opponents.iter().map(|row| (row.record.wins, row.record.abandoned));
        assert_eq!(counts.collect::<Vec<_>>(), [(101, 1), (1, 1)]);
    }

    #[test]
    fn another_file_or_a_later_version_is_left_as_it_is() {
        let folder = tempfile::tempdir().unwrap();
        let [text, foreign, later] = ["a", "b", "c"].map(|name| folder.path().join(name));
        std::fs::write(&text, "server = 'embedded'").unwrap();
        Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE games (id)").unwrap();
        let connection = Store::open_or_create(&later).unwrap().connection;
        connection.pragma_update(None, "user_version", 2).unwrap();
        let cases = [(text, "not a database"), (foreign, "some other"), (later, "version 2")];
        for (path, cause) in cases {
            let before = std::fs::read(&path).unwrap();
            let error = Store::open_or_create(&path).err().unwrap().to_string();
            assert!(error.contains(cause) && std::fs::read(&path).unwrap() == before, "{error}");
        }
    }
}
