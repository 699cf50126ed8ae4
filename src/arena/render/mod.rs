//! A report for people, and for spreadsheets. The text and the page say the same things.

mod charts;
mod conclusions;
mod csv;
mod grids;
mod html;
mod text;

use ggzbot_formats::text::{Escaped, join};
pub(crate) use html::{html, is_html};
pub(crate) use text::{aligned_table, text};

pub(crate) use self::csv::{csv, is_csv};
use super::report::{Pair, Player, Report};
use super::statistics::Interval;
use crate::match_file::Measure;
use crate::matchup::record::Entrant;

/// Stands for a figure that no game has given.
const NO_FIGURE: &str = "-";
/// Follows a figure that counts random moves in the place of faults.
const MARK: &str = " *";

fn percent(share: f64) -> String {
    format!("{:.1}", 100.0 * share)
}

pub(crate) fn rate_with_interval(rate: Option<f64>, interval: Option<Interval>) -> String {
    let Some((rate, [low, high])) = rate.zip(interval) else { return NO_FIGURE.to_owned() };
    format!("{} % ({} to {})", percent(rate), percent(low), percent(high))
}

/// Enough decimals to show the interval's width.
pub(crate) fn points_with_interval(
    points: Option<f64>,
    interval: Option<Interval>,
    is_signed: bool,
) -> String {
    let Some(points) = points else { return NO_FIGURE.to_owned() };
    let decimals = match interval.map(|[low, high]| high - low) {
        Some(width @ ..0.02) => (1.0 - width.log10()).min(9.0) as usize + 1,
        Some(..1.0) => 2,
        _ => 1,
    };
    let show = |value: f64| {
        if is_signed { format!("{value:+.decimals$}") } else { format!("{value:.decimals$}") }
    };
    match interval {
        Some([low, high]) => format!("{} ({} to {})", show(points), show(low), show(high)),
        None => show(points),
    }
}

fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) =
        units.into_iter().find(|&(size, _)| nanoseconds >= size).unwrap_or((1.0, "ns"));
    let value = nanoseconds / size;
    format!("{value:.*} {unit}", usize::from(value < 100.0 && size > 1.0))
}

impl Report {
    fn name(&self, index: usize) -> String {
        Escaped(self.players[index].entrant.label()).to_string()
    }

    fn names(&self) -> impl Iterator<Item = String> {
        (0..self.players.len()).map(|index| self.name(index))
    }

    fn heading(&self) -> String {
        let Self { games, rounds, seconds, .. } = self;
        let seed =
            self.seed.map_or(format!("{} seeds", self.seeds.len()), |seed| format!("seed {seed}"));
        let shard = self.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
        let (game, time) = (Escaped(&self.game), duration(seconds * 1e9));
        let plural = if *rounds == 1 { "" } else { "s" };
        format!("{game}: {games} games in {rounds} round{plural}, {seed}{shard}, {time}")
    }

    /// What a reader must see before the figures.
    fn warnings(&self) -> Vec<String> {
        let problems =
            self.problems.iter().map(|problem| format!("INCOMPLETE: {}", Escaped(problem)));
        let players = || self.names().zip(&self.players);
        let faults = players().filter(|(_, player)| player.faults > 0).map(|(name, player)| {
            let kinds =
                join(player.faults_by_kind.iter().map(|(kind, n)| format!("{n} {kind}")), ", ");
            let first = player.first_fault.as_deref().unwrap_or_default();
            let detail = format!("({kinds}) and got random moves in their place. First in {first}");
            format!("FAULTS: {name} had {} {}", player.faults, Escaped(detail))
        });
        let mut lines: Vec<String> = problems.chain(faults).collect();
        let mut warn = |label: &str, applies: fn(&Entrant) -> bool, text: &str| {
            let concerned = players().filter(|(_, player)| applies(&player.entrant));
            lines.extend(concerned.map(|(name, _)| format!("{label}: {name} {text}")));
        };
        let learns = "changes as it plays, so the seed does not repeat this match";
        let is_outside = "is another program, so the seed may not repeat this match";
        warn("LEARNING", |entrant| entrant.learns, learns);
        warn("OUTSIDE", |entrant| entrant.is_outside, is_outside);
        warn("UNFAIR", |entrant| entrant.sees_all_hands, "sees all hands");
        lines
    }

    fn mark(&self) -> &'static str {
        if self.has_random_moves { MARK } else { "" }
    }

    fn footnotes(&self) -> Vec<String> {
        let mut notes =
            vec!["Intervals are 95 %, taken over rounds: one deal in all seatings.".to_owned()];
        if self.has_random_moves {
            notes.insert(0, "* With random moves in the place of faults.".to_owned());
        }
        if self.players.len() > 2 && self.games > 0 {
            notes.push(
                match (self.players[0].rating, self.measure) {
                    (None, _) => {
                        "There are no ratings, since no games link some players with the rest."
                    }
                    (_, Measure::WinRate) => "Ratings are Elo, with a mean of 0.",
                    (_, Measure::Points) => {
                        "Ratings are points for a seat and game, with a mean of 0."
                    }
                }
                .to_owned(),
            );
        }
        if self.is_sequential {
            notes.push("Stopping early biases them; quote a match of fixed length.".to_owned());
        }
        if self.has_other_test {
            notes.push("Its SPRT tested the win rate, which does not rank this game.".to_owned());
        }
        if let Some(ms) = self.move_time_ms {
            notes.push(format!("Moves had {ms} ms, so results depend on the machine."));
        }
        for (name, Player { entrant, .. }) in self.names().zip(&self.players) {
            if entrant.strategy.split(':').next() == Some("best") {
                notes.push(format!("{name} is {}", Escaped(&entrant.in_full)));
            } else if !entrant.label().starts_with(&entrant.strategy) {
                notes.push(format!("{name} is {}", Escaped(&entrant.strategy)));
            }
        }
        notes
    }
}
