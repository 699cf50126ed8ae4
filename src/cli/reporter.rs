//! Passes the daemon's events on to the log and to standard output.

use ggzbot_formats::text::escaped_json;

use super::output;
use super::spool::Spool;
use crate::daemon::Report;
use crate::daemon::event::{Event, EventKind};

/// The spool has the results.
pub(super) fn start(as_json: bool) -> (Spool, Report) {
    let print_error = || tracing::error!("the results cannot be written, and play goes on");
    let results = Spool::start(std::io::stdout(), print_error);
    let spool = results.clone();
    let report = move |event: Event| {
        log(&event);
        if as_json {
            spool.add(escaped_json(&event) + "\n");
        } else if matches!(event.kind, EventKind::GameOver { .. }) {
            spool.add(format!("{event}\n"));
        }
    };
    (results, Box::new(report))
}

fn log(event: &Event) {
    // A line of text starts with the bot already.
    let (bot, game) = output::logs_json().then_some((&event.bot, event.game)).unzip();
    match event.kind {
        EventKind::GameOver { .. } => {}
        EventKind::Failed { .. } => tracing::error!(bot, game, "{event}"),
        EventKind::Refused { .. }
        | EventKind::Fallback { .. }
        | EventKind::Disagreement { .. }
        | EventKind::GameAbandoned { .. }
        | EventKind::Retrying { .. } => tracing::warn!(bot, game, "{event}"),
        _ => tracing::info!(bot, game, "{event}"),
    }
}
