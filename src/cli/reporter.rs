//! Prints the daemon's events from a thread of its own, so that a reader who pauses holds up no game.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use anyhow::anyhow;

use super::{Failure, output};
use crate::daemon::Report;
use crate::daemon::event::{Event, News};

/// How many events may wait to be printed. Later ones are dropped and counted.
const BACKLOG: usize = 65_536;

pub(super) struct Reporter {
    thread: JoinHandle<Result<(), Failure>>,
    dropped: Arc<AtomicU64>,
}

impl Reporter {
    pub(super) fn start(as_json: bool) -> (Self, Report) {
        let (sender, events): (SyncSender<Event>, _) = sync_channel(BACKLOG);
        let thread = std::thread::spawn(move || {
            let mut written = Ok(());
            for event in events {
                if let (Err(failure), Ok(())) = (print(&event, as_json), &written) {
                    tracing::error!("the results cannot be written, and play goes on");
                    written = Err(failure);
                }
            }
            written
        });
        let dropped = Arc::new(AtomicU64::new(0));
        let count = dropped.clone();
        let sink = move |event| {
            _ = count.fetch_add(sender.try_send(event).is_err().into(), Ordering::Relaxed)
        };
        (Self { thread, dropped }, Box::new(sink))
    }

    /// Waits until the sink has been dropped and every event is out.
    pub(super) fn finish(self) -> Result<(), Failure> {
        self.thread.join().unwrap_or(Err(Failure::Shown(1)))?;
        match self.dropped.load(Ordering::Relaxed) {
            0 => Ok(()),
            count => {
                Err(Failure::Job(anyhow!("{count} events were dropped, since nobody read them")))
            }
        }
    }
}

fn print(event: &Event, as_json: bool) -> Result<(), Failure> {
    // A line of text starts with the bot already.
    let (bot, game) = output::logs_json().then_some((&event.bot, event.game)).unzip();
    match event.news {
        News::GameOver { .. } if as_json => {}
        News::GameOver { .. } => return output::say(event),
        News::Failed { .. } => tracing::error!(bot, game, "{event}"),
        News::Refused { .. }
        | News::Fallback { .. }
        | News::Disagreement { .. }
        | News::Retrying { .. } => {
            tracing::warn!(bot, game, "{event}");
        }
        _ => tracing::info!(bot, game, "{event}"),
    }
    if as_json { output::say(crate::game::text::inert_json(event)) } else { Ok(()) }
}
