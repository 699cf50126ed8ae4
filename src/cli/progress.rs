//! A job's progress: a bar in a terminal, and elsewhere a line in the log each minute.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use ggzbot_formats::text::Escaped;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::arena::Progress;
use crate::arena::render::{points_with_interval, rate_with_interval};
use crate::lock::lock;
use crate::match_file::Measure;

pub(super) const LOG_INTERVAL: Duration = Duration::from_secs(60);
const TEMPLATE: &str = "{wide_bar} {pos}/{len} games{prefix}\n{wide_msg}";

pub(super) fn bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template);
    ProgressBar::new(length).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Counts steps that several threads take.
pub(super) struct Counter {
    bar: ProgressBar,
    /// Follows "N of M" in the log.
    what: &'static str,
    logged: Mutex<Instant>,
}

impl Counter {
    pub(super) fn new(steps: u64, what: &'static str) -> Self {
        let bar = bar(steps, "{wide_bar} {percent} %, {eta} left");
        Self { bar, what, logged: Mutex::new(Instant::now()) }
    }

    pub(super) fn step(&self) {
        self.bar.inc(1);
        let mut logged = lock(&self.logged);
        if self.bar.is_hidden() && logged.elapsed() >= LOG_INTERVAL {
            *logged = Instant::now();
            let steps = self.bar.length().unwrap_or(0);
            tracing::info!("{} of {steps} {}", self.bar.position(), self.what);
        }
    }
}

impl Drop for Counter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

pub(super) struct ProgressMeter {
    bar: ProgressBar,
    first_strategy: String,
    /// When this run began, and how many games it found done.
    start: (Instant, u64),
    logged: Instant,
    has_told_of_fault: bool,
}

impl ProgressMeter {
    pub(super) fn new(start: &Progress, first_strategy: &str) -> Self {
        Self {
            bar: bar(start.games_due, TEMPLATE).with_position(start.games),
            first_strategy: Escaped(first_strategy).to_string(),
            start: (Instant::now(), start.games),
            logged: Instant::now(),
            has_told_of_fault: false,
        }
    }

    pub(super) fn show(&mut self, progress: &Progress) {
        if let Some(fault) = &progress.first_fault
            && !std::mem::replace(&mut self.has_told_of_fault, true)
        {
            self.bar.suspend(|| tracing::warn!("{}; each fault is a random move", Escaped(fault)));
        }
        let left = time_left(progress, self.start.1, self.start.0.elapsed());
        let result = self.result(progress);
        if self.bar.is_hidden() && self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            tracing::info!("{} of {} games{left}. {result}", progress.games, progress.games_due);
        }
        self.bar.set_position(progress.games);
        self.bar.set_prefix(left);
        self.bar.set_message(result);
    }

    fn result(&self, progress: &Progress) -> String {
        let Progress { result: figure @ Some(_), result_ci: interval, .. } = *progress else {
            return String::new();
        };
        let standing = match progress.measure {
            Measure::WinRate => format!("wins {}", rate_with_interval(figure, interval)),
            Measure::Points => format!("leads by {}", points_with_interval(figure, interval, true)),
        };
        let mut result = format!("{} {standing}", self.first_strategy);
        if let Some(state) = progress.sprt_state {
            let [lower, upper] = state.llr_bounds;
            result += &format!(", LLR {:.2} in ({lower:.2}, {upper:.2})", state.llr);
        }
        if progress.faults > 0 {
            result += &format!(", {} FAULTS", progress.faults);
        }
        result
    }
}

/// Goes by this run's own games; empty until it has finished one.
fn time_left(progress: &Progress, resumed: u64, elapsed: Duration) -> String {
    let to_come = (progress.games_due - progress.games) as f64 / (progress.games - resumed) as f64;
    // A sequential test may stop long before its last game.
    let bound = if progress.sprt_state.is_some() { "at most " } else { "" };
    let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * to_come);
    left.map(|left| format!(", {bound}{} left", HumanDuration(left))).unwrap_or_default()
}

impl Drop for ProgressMeter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resumed_games_do_not_count_as_speed() {
        let at = |games| Progress {
            games,
            games_due: 1000,
            measure: Measure::WinRate,
            result: None,
            result_ci: None,
            faults: 0,
            first_fault: None,
            sprt_state: None,
        };
        assert_eq!(time_left(&at(600), 500, Duration::from_secs(10)), ", 40 seconds left");
        assert_eq!(time_left(&at(500), 500, Duration::from_secs(10)), "");
    }
}
