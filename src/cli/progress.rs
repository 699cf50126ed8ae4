//! A match's progress: a bar in a terminal, and elsewhere a line in the log each minute.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::arena::Progress;
use crate::arena::render::rate_with_interval;
use crate::game::text::Inert;

const LOG_INTERVAL: Duration = Duration::from_secs(60);

pub(super) struct Meter {
    bar: ProgressBar,
    first_strategy: String,
    logged: Instant,
}

impl Meter {
    pub(super) fn new(start: &Progress, first_strategy: &str) -> Self {
        // A sequential test may stop long before its last game.
        let bound = if start.trial.is_some() { "at most " } else { "" };
        let template =
            format!("{{wide_bar}} {{pos}}/{{len}} games, {bound}{{eta}} left\n{{wide_msg}}");
        let style = ProgressStyle::with_template(&template)
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(start.games_due).with_style(style).with_position(start.games);
        bar.reset_eta();
        Self { bar, first_strategy: Inert(first_strategy).to_string(), logged: Instant::now() }
    }

    pub(super) fn show(&mut self, progress: &Progress) {
        let rate = rate_with_interval(progress.win_rate, progress.win_rate_ci);
        let mut result = format!("{} wins {rate}", self.first_strategy);
        if let Some(trial) = progress.trial {
            let [lower, upper] = trial.llr_bounds;
            result += &format!(", LLR {:.2} in ({lower:.2}, {upper:.2})", trial.llr);
        }
        if progress.faults > 0 {
            result += &format!(", {} FAULTS", progress.faults);
        }
        self.bar.set_position(progress.games);
        if self.bar.is_hidden() && self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            let left = indicatif::HumanDuration(self.bar.eta());
            tracing::info!(
                "{} of {} games, {left} left: {result}",
                progress.games,
                progress.games_due
            );
        }
        self.bar.set_message(result);
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
