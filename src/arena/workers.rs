//! Plays a match on several threads. Games are counted and written in their order, whichever
//! thread finishes first, so the number of threads changes nothing.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use super::{Match, MatchError, Progress};
use crate::game::play::{Conditions, Matchup};
use crate::game::record::GameRecord;
use crate::match_file::Schedule;

/// A thread takes games in batches of about this length.
const BATCH_TIME: Duration = Duration::from_millis(2);
const LARGEST_BATCH: u64 = 256;
/// How many finished batches, for each thread, may wait for a slow one before them.
const WAITING_BATCHES: usize = 16;
/// Reading the clock at each turn would slow games faster than this, so only some are timed.
const QUICK_GAME: Duration = Duration::from_millis(1);
const TIMED_ROUNDS: u64 = 64;
const TICK: Duration = Duration::from_millis(100);

pub(super) fn play(
    game: Match,
    matchup: &dyn Matchup,
    jobs: usize,
    stop: &AtomicBool,
    mut watch: impl FnMut(Progress),
) -> Result<Match, MatchError> {
    let workers = Workers::new(game, matchup, jobs, stop);
    std::thread::scope(|scope| {
        // Nothing is sent: the channel closes when the last thread ends.
        let (alive, all_ended) = mpsc::channel::<()>();
        for (workers, alive) in std::iter::repeat_n((&workers, alive), jobs) {
            let work = move || {
                let _alive = StopOnPanic(stop, alive);
                workers.work();
            };
            if let Err(error) = std::thread::Builder::new().spawn_scoped(scope, work) {
                workers.fail(MatchError::Thread(error));
            }
        }
        while all_ended.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
            let progress = workers.lock().game.progress();
            watch(progress);
        }
    });
    let Ledger { game, error, .. } =
        workers.ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
    error.map_or(Ok(game), Err)
}

/// A game that panics must not leave the other threads waiting for its batch.
struct StopOnPanic<'a, T>(&'a AtomicBool, T);

impl<T> Drop for StopOnPanic<'_, T> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Ordering::Relaxed);
    }
}

/// Finished games in a row, each with the end of its line in `lines`.
#[derive(Default)]
struct Batch {
    games: Vec<(GameRecord, usize)>,
    lines: Vec<u8>,
}

struct Ledger {
    game: Match,
    /// The first game that no thread has taken.
    next: u64,
    /// By their first game.
    waiting: BTreeMap<u64, Batch>,
    /// Set when no more games may be counted.
    is_closed: bool,
    error: Option<MatchError>,
}

struct Workers<'a> {
    ledger: Mutex<Ledger>,
    advanced: Condvar,
    schedule: Schedule,
    matchup: &'a dyn Matchup,
    conditions: Conditions<'a>,
    jobs: usize,
}

impl<'a> Workers<'a> {
    fn new(game: Match, matchup: &'a dyn Matchup, jobs: usize, stop: &'a AtomicBool) -> Self {
        let (move_time, keeps_actions) = (game.settings().move_time(), game.writer.is_some());
        let conditions = Conditions { move_time, is_timed: true, keeps_actions, stop };
        let (schedule, next, is_closed) =
            (game.summary.schedule.clone(), game.done, game.is_finished());
        let ledger = Ledger { game, next, waiting: BTreeMap::new(), is_closed, error: None };
        Self {
            ledger: Mutex::new(ledger),
            advanced: Condvar::new(),
            schedule,
            matchup,
            conditions,
            jobs,
        }
    }

    fn lock(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fail(&self, error: MatchError) {
        self.lock().error.get_or_insert(error);
        self.conditions.stop.store(true, Ordering::Relaxed);
    }

    fn work(&self) {
        let mut pace = BATCH_TIME;
        while let Some(games) =
            self.take((BATCH_TIME.div_duration_f64(pace) as u64).clamp(1, LARGEST_BATCH))
        {
            let (start, mut batch) = (Instant::now(), Batch::default());
            let played = self.play(games.clone(), pace >= QUICK_GAME, &mut batch);
            pace = start.elapsed() / (games.end - games.start) as u32;
            if let Err(error) = self.hand_in(games.start, batch).and(played) {
                self.fail(error);
            }
        }
    }

    fn take(&self, count: u64) -> Option<Range<u64>> {
        let mut ledger = self.lock();
        while !ledger.is_closed && !self.conditions.stop.load(Ordering::Relaxed) {
            if ledger.waiting.len() < WAITING_BATCHES * self.jobs {
                let games = ledger.next..(ledger.next + count).min(self.schedule.games_in_shard());
                ledger.next = games.end;
                return (!games.is_empty()).then_some(games);
            }
            ledger =
                self.advanced.wait_timeout(ledger, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    fn play(
        &self,
        games: Range<u64>,
        times_all: bool,
        batch: &mut Batch,
    ) -> Result<(), MatchError> {
        batch.games.reserve((games.end - games.start) as usize);
        for index in games {
            let fixture = self.schedule.fixture(index);
            let is_sample = (index / self.schedule.round_size()).is_multiple_of(TIMED_ROUNDS);
            let conditions = Conditions { is_timed: times_all || is_sample, ..self.conditions };
            let played = self.matchup.play(&fixture, &conditions);
            let Some(mut record) =
                played.map_err(|cause| MatchError::Game { game: fixture.game, cause })?
            else {
                break;
            };
            if conditions.keeps_actions {
                serde_json::to_writer(&mut batch.lines, &record)
                    .map_err(|e| MatchError::Write(e.into()))?;
                batch.lines.push(b'\n');
                record.actions = Vec::new();
            }
            batch.games.push((record, batch.lines.len()));
        }
        Ok(())
    }

    fn hand_in(&self, first: u64, batch: Batch) -> Result<(), MatchError> {
        let ledger = &mut *self.lock();
        let was_full = ledger.waiting.len() >= WAITING_BATCHES * self.jobs;
        ledger.waiting.insert(first, batch);
        while !ledger.is_closed
            && let Some(Batch { games, lines }) = ledger.waiting.remove(&ledger.game.done)
        {
            let mut counted = 0;
            for (record, end) in games {
                ledger.game.summary.add(record);
                (ledger.game.done, counted) = (ledger.game.done + 1, end);
                if ledger.game.summary.is_settled() {
                    ledger.is_closed = true;
                    self.conditions.stop.store(true, Ordering::Relaxed);
                    break;
                }
            }
            let written =
                ledger.game.writer.iter_mut().try_for_each(|file| file.append(&lines[..counted]));
            // Nothing may follow a line that was written only in part.
            ledger.is_closed |= written.is_err();
            written.map_err(MatchError::Write)?;
        }
        if was_full {
            self.advanced.notify_all();
        }
        Ok(())
    }
}
