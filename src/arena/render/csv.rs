//! The report as CSV: a row for each strategy against all, then one against each other.

use std::collections::BTreeSet;

use ggzbot_formats::text::{Escaped, join};

use super::{Interval, Report};

/// The game's own figures follow these.
const COLUMNS: &str = "game,seed,shard,complete,strategy,opponent,games,\
    win_rate,win_rate_low,win_rate_high,lead,lead_low,lead_high,points,points_low,points_high,\
    ms_per_decision,faults";

/// Whether a text is one such report, with nothing added.
pub(crate) fn is_csv(text: &str) -> bool {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let rows: Result<Vec<_>, _> = reader.records().collect();
    let is_ours = |title: &str| title.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'));
    let has_our_titles = reader.headers().is_ok_and(|titles| titles.iter().all(is_ours));
    // It has a row for each player against all, and against each that it met.
    let is_one_match = |rows: Vec<csv::StringRecord>| {
        let players = rows.iter().take_while(|row| row.get(5) == Some("all")).count();
        let pairs = || rows[players..].iter().map(|row| (row.get(4), row.get(5)));
        let met: BTreeSet<_> = pairs().collect();
        met.len() == pairs().count() && pairs().all(|(own, other)| met.contains(&(other, own)))
    };
    text.starts_with(COLUMNS) && has_our_titles && rows.is_ok_and(is_one_match)
}

/// A spreadsheet would run a cell that begins like a formula.
fn escape_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", Escaped(text))
}

fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn estimate(value: Option<f64>, interval: Option<Interval>) -> [String; 3] {
    [value, interval.map(|ends| ends[0]), interval.map(|ends| ends[1])].map(number)
}

pub(crate) fn csv(report: &Report) -> Result<Vec<u8>, csv::Error> {
    let figures = || report.figures.iter().map(|info| &info.key);
    let mut header: Vec<String> = COLUMNS.split(',').map(Into::into).collect();
    header.extend(figures().map(|key| escape_cell(key)));
    header.extend(["rating", "rating_low", "rating_high"].map(Into::into));
    let count = report.players.len();
    let shard = report.shard.map(|shard| format!("{} of {}", shard.number, shard.count));
    let start = |player, opponent: String, games: u64| {
        let (game, name) = (escape_cell(&report.game), escape_cell(&report.name(player)));
        let (seed, complete) = (join(&report.seeds, " "), report.complete.to_string());
        let shard = shard.clone().unwrap_or("all".to_owned());
        vec![game, seed, shard, complete, name, opponent, games.to_string()]
    };
    let mut rows = Vec::new();
    for (index, player) in report.players.iter().enumerate() {
        let mut row = start(index, "all".to_owned(), player.games);
        row.extend(estimate(player.win_rate, player.win_rate_ci));
        row.extend(<[String; 3]>::default());
        row.extend(estimate(player.points, player.points_ci));
        row.extend([number(player.ms_per_decision), player.faults.to_string()]);
        row.extend(figures().map(|key| number(player.figures.get(key).copied().flatten())));
        row.extend(estimate(player.rating, player.rating_ci));
        rows.push(row);
    }
    for pair in (0..count * count).filter_map(|cell| report.between(cell / count, cell % count)) {
        let mut row =
            start(pair.players[0], escape_cell(&report.name(pair.players[1])), pair.games);
        row.extend(estimate(pair.win_rate, pair.win_rate_ci));
        row.extend(estimate(pair.lead, pair.lead_ci));
        row.resize(header.len(), String::new());
        rows.push(row);
    }
    header.push("has_random_moves".to_owned());
    rows.iter_mut().for_each(|row| row.push(report.has_random_moves.to_string()));
    let mut writer = csv::Writer::from_writer(Vec::new());
    [header].into_iter().chain(rows).try_for_each(|row| writer.write_record(row))?;
    writer.into_inner().map_err(|error| error.into_error().into())
}
