//! Plays a match on several threads. Games are counted and written in their order, whichever
//! thread finishes first, so the number of threads changes nothing.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use super::fault_report::FaultReport;
use super::hangs::{Stall, Worker};
use super::{Match, MatchError, Progress, Report, Run, hangs};
use crate::lock::lock;
use crate::match_file::{Schedule, Settings};
use crate::matchup::conditions::Conditions;
use crate::matchup::fault::Step;
use crate::matchup::play::Halt;
use crate::matchup::record::GameRecord;

/// A thread takes games in batches of about this length.
const BATCH_TIME: Duration = Duration::from_millis(2);
const LARGEST_BATCH: u64 = 256;
/// How many finished batches, for each thread, may wait for a slow one before them.
const WAITING_BATCHES: usize = 16;
/// Reading the clock at each turn would slow games faster than this, so only some are timed.
const QUICK_GAME: Duration = Duration::from_millis(1);
const TIMED_ROUNDS: u64 = 64;
const TICK: Duration = Duration::from_millis(100);
/// How long a match that has stopped waits for the moves that are being thought about.
const LAST_WAIT: Duration = Duration::from_secs(2);

impl Match {
    /// Plays until the match is finished or stopped. `watch` is called now and then.
    pub(crate) fn play(self, run: Run, watch: impl FnMut(Progress)) -> Result<Report, MatchError> {
        let (start, earlier) = (Instant::now(), self.summary.nanoseconds);
        let report = play(self, run, watch)?;
        Ok(Report { seconds: start.elapsed().as_secs_f64() + earlier as f64 / 1e9, ..report })
    }
}

fn play(game: Match, run: Run, mut watch: impl FnMut(Progress)) -> Result<Report, MatchError> {
    let workers = Arc::new(Workers::new(game, run));
    // Nothing is sent: the channel closes when the last thread ends. The threads are not joined,
    // since one of them may hang.
    let (alive, all_ended) = mpsc::channel::<()>();
    for (number, alive) in std::iter::repeat_n(alive, workers.run.jobs).enumerate() {
        let (own, stop) = (workers.clone(), workers.run.stop.clone());
        let work = move || {
            let _alive = StopOnPanic(&stop, alive);
            own.work(&own.all[number]);
            drop(own);
        };
        if let Err(error) = std::thread::Builder::new().spawn(work) {
            workers.fail(MatchError::Thread(error));
        }
    }
    let (mut stalls, mut waited) = (vec![Stall::default(); workers.all.len()], Duration::ZERO);
    while waited < LAST_WAIT && all_ended.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout)
    {
        let progress = workers.lock().game.progress();
        watch(progress);
        match workers.run.stop.load(Ordering::Relaxed) {
            true => waited += TICK,
            false => workers.look_for_hangs(&mut stalls),
        }
    }
    let shared = &mut *workers.lock();
    shared.is_closed = true;
    shared.error.take().map_or_else(|| shared.game.report(shared.fault.take()), Err)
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
    /// What kept the game after them from being finished.
    fault: Option<FaultReport>,
}

struct SharedState {
    game: Match,
    /// The first game that no thread has taken.
    next: u64,
    /// No game from this one on is begun.
    end: u64,
    /// By their first game.
    waiting: BTreeMap<u64, Batch>,
    /// Set when no more games may be counted.
    is_closed: bool,
    fault: Option<FaultReport>,
    error: Option<MatchError>,
}

struct Workers {
    shared: Mutex<SharedState>,
    advanced: Condvar,
    all: Vec<Worker>,
    settings: Settings,
    schedule: Schedule,
    keeps_actions: bool,
    run: Run,
}

impl Workers {
    fn new(game: Match, run: Run) -> Self {
        let (settings, schedule) = (game.settings().clone(), game.summary.schedule.clone());
        let keeps_actions = game.writer.is_some();
        let shared = SharedState {
            next: game.done,
            end: schedule.games_in_shard(),
            waiting: BTreeMap::new(),
            is_closed: game.is_finished(),
            fault: None,
            error: None,
            game,
        };
        Self {
            shared: Mutex::new(shared),
            advanced: Condvar::new(),
            all: (0..run.jobs).map(|_| Worker::default()).collect(),
            settings,
            schedule,
            keeps_actions,
            run,
        }
    }

    fn lock(&self) -> MutexGuard<'_, SharedState> {
        lock(&self.shared)
    }

    fn fail(&self, error: MatchError) {
        self.lock().error.get_or_insert(error);
        self.run.stop.store(true, Ordering::Relaxed);
    }

    fn close(&self, shared: &mut SharedState, fault: Option<FaultReport>) {
        if !std::mem::replace(&mut shared.is_closed, true) {
            shared.fault = fault;
        }
        self.run.stop.store(true, Ordering::Relaxed);
    }

    fn fault_report(&self, index: u64, step: Step, reason: String) -> FaultReport {
        let (Step { seat, action }, scheduled) = (step, self.schedule.scheduled_game(index));
        let player = scheduled.players()[seat.index()];
        let (game, strategy) =
            (scheduled.game, self.settings.strategies[player].label().to_owned());
        FaultReport { game, action, seat, strategy, reason, position: None, is_hung: false }
    }

    fn look_for_hangs(&self, stalls: &mut [Stall]) {
        let hang_timeout = hangs::hang_timeout(self.settings.move_time(), self.run.jobs);
        for (worker, stall) in self.all.iter().zip(stalls) {
            let Some((index, step)) = stall.look(worker, TICK, hang_timeout) else { continue };
            // The wait for another program has limits of its own.
            let player = self.schedule.scheduled_game(index).players()[step.seat.index()];
            if !self.settings.strategies[player].is_outside {
                let seconds = hang_timeout.as_secs();
                let reason = format!("the strategy has not returned in {seconds} s");
                let mut fault = self.fault_report(index, step, reason);
                (fault.position, fault.is_hung) = (worker.activity.take_position(step), true);
                self.close(&mut self.lock(), Some(fault));
            }
        }
    }

    fn work(&self, worker: &Worker) {
        let mut pace = BATCH_TIME;
        let size = |pace| (BATCH_TIME.div_duration_f64(pace) as u64).clamp(1, LARGEST_BATCH);
        while let Some(games) = self.take(size(pace)) {
            let (start, mut batch) = (Instant::now(), Batch::default());
            let played = self.play(worker, games.clone(), pace >= QUICK_GAME, &mut batch);
            worker.activity.rest();
            pace = start.elapsed() / (games.end - games.start) as u32;
            if let Err(error) = self.submit(games.start, batch).and(played) {
                self.fail(error);
            }
        }
    }

    fn take(&self, count: u64) -> Option<Range<u64>> {
        let mut shared = self.lock();
        while !shared.is_closed && !self.run.stop.load(Ordering::Relaxed) {
            if shared.waiting.len() < WAITING_BATCHES * self.run.jobs {
                let games = shared.next..(shared.next + count).min(shared.end);
                shared.next = shared.next.max(games.end);
                return (!games.is_empty()).then_some(games);
            }
            shared =
                self.advanced.wait_timeout(shared, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    fn play(
        &self,
        worker: &Worker,
        games: Range<u64>,
        times_all: bool,
        batch: &mut Batch,
    ) -> Result<(), MatchError> {
        batch.games.reserve((games.end - games.start) as usize);
        let conditions = Conditions {
            move_time: self.settings.move_time(),
            on_fault: self.run.on_fault,
            is_timed: true,
            keeps_actions: self.keeps_actions,
            stop: &self.run.stop,
            activity: &worker.activity,
        };
        for index in games {
            worker.game.store(index, Ordering::Relaxed);
            let scheduled = self.schedule.scheduled_game(index);
            let is_sample = (index / self.schedule.round_size()).is_multiple_of(TIMED_ROUNDS);
            let conditions = Conditions { is_timed: times_all || is_sample, ..conditions };
            let played = self.run.matchup.play(&scheduled, &conditions);
            if let Some(file) = self.run.sources.edited() {
                return Err(MatchError::Edited(file.to_owned()));
            }
            let mut record = match played {
                Ok(record) => record,
                Err(Halt::Abandoned) => break,
                Err(Halt::Referee(cause)) => {
                    return Err(MatchError::Game { game: scheduled.game, cause });
                }
                Err(Halt::Fault(halt)) => {
                    let fault = self.fault_report(index, halt.step, halt.fault.to_string());
                    batch.fault = Some(FaultReport { position: Some(halt.position), ..fault });
                    break;
                }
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

    fn submit(&self, first: u64, batch: Batch) -> Result<(), MatchError> {
        let shared = &mut *self.lock();
        let was_full = shared.waiting.len() >= WAITING_BATCHES * self.run.jobs;
        // The games before a fault are still played, so the first fault is the same at any --jobs.
        if batch.fault.is_some() {
            shared.end = shared.end.min(first);
        }
        shared.waiting.insert(first, batch);
        while !shared.is_closed
            && let Some(Batch { games, lines, fault }) = shared.waiting.remove(&shared.game.done)
        {
            let mut counted = 0;
            for (record, end) in games {
                shared.game.summary.add(record);
                (shared.game.done, counted) = (shared.game.done + 1, end);
                if shared.game.summary.is_settled() {
                    self.close(shared, None);
                    break;
                }
            }
            let written =
                shared.game.writer.iter_mut().try_for_each(|file| file.append(&lines[..counted]));
            // Nothing may follow a line that was written only in part.
            shared.is_closed |= written.is_err();
            written.map_err(MatchError::Write)?;
            if fault.is_some() {
                self.close(shared, fault);
            }
        }
        if was_full {
            self.advanced.notify_all();
        }
        Ok(())
    }
}
