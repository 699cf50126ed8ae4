//! A report for people, and for spreadsheets. The text and the page say the same things.

mod charts;
mod csv;
mod html;
mod text;

pub(crate) use self::csv::{begins_csv, csv};
pub(crate) use html::{begins_html, html};
pub(crate) use text::text;

use super::report::{Pair, Player, Report};
use super::statistics::{Finding, Interval};
use crate::game::text::{Inert, join};
use crate::match_file::Sprt;

/// Student's interval needs about this many values when they are far from normal.
const FEW_ROUNDS: u64 = 50;

/// A table whose first column holds names.
struct Grid {
    title: &'static str,
    is_cross_table: bool,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

fn percent(share: f64) -> String {
    format!("{:.1}", 100.0 * share)
}

pub(crate) fn rate_with_interval(rate: f64, [low, high]: Interval) -> String {
    format!("{} % ({} to {})", percent(rate), percent(low), percent(high))
}

/// Enough decimals to show the interval's width.
fn points_with_interval(points: f64, interval: Option<Interval>, is_signed: bool) -> String {
    let decimals = if interval.is_some_and(|[low, high]| high - low < 1.0) { 2 } else { 1 };
    let show =
        |it: f64| if is_signed { format!("{it:+.decimals$}") } else { format!("{it:.decimals$}") };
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
    /// A strategy that is listed twice is told apart by its place.
    fn name(&self, index: usize) -> String {
        let name = &self.players[index].entrant.strategy;
        match self.players.iter().filter(|other| other.entrant.strategy == *name).count() {
            1 => Inert(name).to_string(),
            _ => format!("{} #{}", Inert(name), index + 1),
        }
    }

    fn names(&self) -> impl Iterator<Item = String> {
        (0..self.players.len()).map(|index| self.name(index))
    }

    fn heading(&self) -> String {
        let Self { games, rounds, seed, seconds, .. } = self;
        let shard = self.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
        let (game, time) = (Inert(&self.game), duration(seconds * 1e9));
        let plural = if *rounds == 1 { "" } else { "s" };
        format!("{game}: {games} games in {rounds} round{plural}, seed {seed}{shard}, {time}")
    }

    /// What a reader must see before the figures.
    fn warnings(&self) -> Vec<String> {
        let problems =
            self.problems.iter().map(|problem| format!("INCOMPLETE: {}", Inert(problem)));
        let players = || self.names().zip(&self.players);
        let faults = players().filter(|(_, player)| player.faults > 0).map(|(name, player)| {
            let kinds =
                join(player.faults_by_kind.iter().map(|(kind, n)| format!("{n} {kind}")), ", ");
            let first = player.first_fault.as_deref().unwrap_or_default();
            let story = format!("({kinds}) and got random moves in their place. First in {first}");
            format!("FAULTS: {name} had {} {}", player.faults, Inert(story))
        });
        let unfair = players().filter(|(_, player)| player.entrant.sees_all_hands);
        let learners = players().filter(|(_, player)| player.entrant.learns).map(|(name, _)| {
            format!("LEARNING: {name} changes as it plays, so the seed does not repeat this match")
        });
        let outsiders =
            players().filter(|(_, player)| player.entrant.is_outside).map(|(name, _)| {
                format!("OUTSIDE: {name} is another program, so the seed may not repeat this match")
            });
        problems
            .chain(faults)
            .chain(learners)
            .chain(outsiders)
            .chain(unfair.map(|(name, _)| format!("UNFAIR: {name} sees all hands")))
            .collect()
    }

    /// The answer to "is A stronger than B?".
    fn conclusions(&self) -> Vec<String> {
        if self.games == 0 {
            return vec!["No round has been played.".to_owned()];
        }
        let (first, second) = (self.name(0), self.name(1));
        let lead = points_with_interval(self.lead, self.lead_ci, true);
        let scope = if self.players.len() > 2 { ", against the whole field" } else { "" };
        let mut lines = vec![format!(
            "Lead of {first} over {second}{scope}: {lead} points for a seat and game."
        )];
        if let Some(trial) = self.sprt {
            let Sprt { low, high, alpha, beta } = trial.test;
            let ([low, high, alpha, beta], [lower, upper]) =
                ([low, high, alpha, beta].map(percent), trial.llr_bounds);
            let finding = match trial.result {
                Finding::Stronger => {
                    format!("{first} is stronger: a win rate of {low} % or less is rejected")
                }
                Finding::NotStronger => {
                    format!("{first} is not shown stronger: {high} % or more is rejected")
                }
                Finding::Undecided => {
                    format!("undecided between win rates of {low} % and {high} %")
                }
            };
            let llr = trial.llr;
            lines.push(format!("SPRT: {finding}."));
            lines.push(format!("LLR {llr:.2}, bounds {lower:.2} and {upper:.2}; error rates {alpha} % and {beta} %."));
        } else if let [Pair { win_rate_ci: [low, high], .. }] = self.pairs[..] {
            lines.push(match (low > 0.5, high < 0.5) {
                (true, _) => format!("{first} wins more often than {second}."),
                (_, true) => format!("{second} wins more often than {first}."),
                _ if self.lead_ci.is_some_and(|[low, high]| low > 0.0 || high < 0.0) => format!(
                    "{} scores more, but these games do not show that either wins more often.",
                    if self.lead > 0.0 { &first } else { &second }
                ),
                _ => "These games do not show that either wins more often.".to_owned(),
            });
        }
        lines
    }

    fn footnotes(&self) -> Vec<String> {
        let mut notes =
            vec!["Intervals are 95 %, taken over rounds: one deal in all seatings.".to_owned()];
        if self.rounds < FEW_ROUNDS {
            notes.push(format!(
                "With under {FEW_ROUNDS} rounds, those of points may be too narrow."
            ));
        }
        notes.extend(
            self.sprt
                .map(|_| "Stopping early biases them; quote a match of fixed length.".to_owned()),
        );
        notes.extend(
            self.move_time_ms
                .map(|ms| format!("Moves had {ms} ms, so results depend on the machine.")),
        );
        let resolved = self.names().zip(&self.players).filter(|(_, it)| {
            it.entrant.strategy == "best" || it.entrant.strategy.starts_with("best:")
        });
        notes.extend(
            resolved.map(|(name, player)| format!("{name} is {}", Inert(&player.entrant.in_full))),
        );
        notes
    }

    fn grids(&self) -> Vec<Grid> {
        if self.games == 0 {
            return Vec::new();
        }
        let named =
            |first: &str| [first.to_owned()].into_iter().chain(self.names()).collect::<Vec<_>>();
        let standing = |(name, player): (String, &Player)| {
            vec![
                name,
                rate_with_interval(player.win_rate, player.win_rate_ci),
                points_with_interval(player.points, player.points_ci, false),
                duration(player.ms_per_decision * 1e6),
                player.faults.to_string(),
            ]
        };
        let figure = |info: &crate::match_file::FigureInfo| {
            let values = self.players.iter().map(|player| match player.figures.get(&info.key) {
                Some(&Some(share)) if info.is_share => format!("{} %", percent(share)),
                Some(Some(value)) => format!("{value:.2}"),
                _ => "-".to_owned(),
            });
            [Inert(&info.label).to_string()].into_iter().chain(values).collect()
        };
        let alone = self
            .players
            .iter()
            .map(|it| Some(points_with_interval(it.points_alone?, it.points_alone_ci, false)));
        let alone = [Some("points when seated alone".to_owned())]
            .into_iter()
            .chain(alone)
            .collect::<Option<_>>();
        let cross = |title, cell: fn(Pair) -> String| {
            let row = |player| {
                let cells = (0..self.players.len())
                    .map(|other| self.between(player, other).map_or("-".into(), cell));
                [self.name(player)].into_iter().chain(cells).collect()
            };
            Grid {
                title,
                is_cross_table: true,
                header: named(""),
                rows: (0..self.players.len()).map(row).collect(),
            }
        };
        vec![
            Grid {
                title: "Standings",
                is_cross_table: false,
                header: ["strategy", "win rate", "points", "a choice", "faults"]
                    .map(Into::into)
                    .into(),
                rows: self.names().zip(&self.players).map(standing).collect(),
            },
            cross("Cross table: the row's win rate against the column", |it| {
                rate_with_interval(it.win_rate, it.win_rate_ci)
            }),
            cross("Cross table: the row's lead in points", |it| {
                points_with_interval(it.lead, it.lead_ci, true)
            }),
            Grid {
                title: "Figures",
                is_cross_table: false,
                header: named(""),
                rows: alone.into_iter().chain(self.figures.iter().map(figure)).collect(),
            },
        ]
    }
}
