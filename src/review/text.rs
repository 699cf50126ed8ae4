//! A review or an analysis for the terminal. A review fits 80 columns and 23 lines.

use ggzbot_core::presentation::counted;
use ggzbot_formats::text::{Escaped, join};

use super::Review;
use super::summary::Player;
use crate::judging::{Decision, Grade, Terms, Valuation};

const WIDTH: usize = 80;
const LINES: usize = 23;
const MOST_PLAYERS: usize = 8;
/// A mistake with a longer action gets a line for its actions.
const WIDEST_ACTION: usize = 13;

/// The decimals of one loss. A mean has one more.
pub(super) fn decimals(terms: &Terms) -> usize {
    if terms.blunder < 5.0 { 2 } else { 1 }
}

pub(super) fn with_margin(loss: f64, [_, high]: [f64; 2], decimals: usize) -> String {
    match high - loss {
        0.0 => format!("{loss:.decimals$}"),
        margin => format!("{loss:.decimals$} ± {margin:.decimals$}"),
    }
}

/// Names often differ only at their end, so the middle gives way.
fn shortened(text: &str, width: usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= width {
        return text.to_owned();
    }
    let (head, tail) = (&letters[..(width - 1) / 2], &letters[letters.len() - width / 2..]);
    head.iter().chain(&['…']).chain(tail).collect()
}

/// The first row is the header. The `words` columns stand left, and shrink until the table fits.
fn table(rows: &[Vec<String>], words: &[usize]) -> Vec<String> {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let mut widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    while widths.iter().map(|width| width + 2).sum::<usize>() > WIDTH + 2 {
        let widest = words.iter().copied().max_by_key(|&column| widths[column]);
        let Some(column) = widest.filter(|&column| widths[column] > 6) else { break };
        widths[column] -= 1;
    }
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if words.contains(&column) {
                format!("{:width$}", shortened(cell, width))
            } else {
                format!("{cell:>width$}")
            }
        });
        join(cells, "  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

fn players_table(terms: &Terms, players: &[Player<'_>]) -> Vec<String> {
    let decimals = decimals(terms) + 1;
    let kinds =
        terms.kinds.iter().map(|&kind| if kind == "declaration" { "declare" } else { kind });
    let header = ["player", "choices", "loss"].into_iter().chain(kinds).chain(["??"]);
    let row = |player: &Player<'_>| {
        let of_kind = |kind| {
            player.kinds.get(kind).map_or("-".into(), |own| format!("{:.decimals$}", own.loss))
        };
        let all = with_margin(player.all.loss, player.all.loss_ci, decimals);
        let first = [Escaped(player.name).to_string(), player.all.decisions.to_string(), all];
        first
            .into_iter()
            .chain(terms.kinds.iter().map(of_kind))
            .chain([player.blunders.to_string()])
            .collect()
    };
    let rows = [header.map(str::to_owned).collect()].into_iter().chain(players.iter().map(row));
    table(&rows.collect::<Vec<_>>(), &[0])
}

fn has_long_action(mistake: &Decision) -> bool {
    mistake.played.len().max(mistake.best.len()) > WIDEST_ACTION
}

fn mistakes_table(terms: &Terms, mistakes: &[&Decision]) -> Vec<String> {
    let has_open = mistakes.iter().any(|mistake| mistake.open.is_some());
    let row = |mistake: &&Decision| {
        let open = mistake.open.as_ref().map(|open| match (open.loss, open.unit) {
            (0, _) => "no loss".to_owned(),
            (_, "wins") => "the game".to_owned(),
            (loss, unit) => {
                counted(loss as usize, unit.trim_start_matches("card ").trim_end_matches('s'))
            }
        });
        let short = |action: &str| if has_long_action(mistake) { "" } else { action }.to_owned();
        let mark = match mistake.grade {
            Some(Grade::Blunder) => "??",
            Some(Grade::Mistake) => "?",
            _ => "?!",
        };
        vec![
            mistake.game.to_string(),
            mistake.decision.to_string(),
            Escaped(&mistake.name).to_string(),
            mark.to_owned(),
            short(&mistake.played),
            short(&mistake.best),
            with_margin(mistake.loss, mistake.loss_ci, decimals(terms)),
            open.unwrap_or_default(),
        ]
    };
    let header = [
        "game",
        "choice",
        "player",
        "",
        "played",
        "best",
        "loss",
        if has_open { "open hands" } else { "" },
    ];
    let rows = [header.map(str::to_owned).into()].into_iter().chain(mistakes.iter().map(row));
    let mut lines = table(&rows.collect::<Vec<_>>(), &[2, 3, 4, 5]);
    for (place, mistake) in
        mistakes.iter().enumerate().rev().filter(|(_, own)| has_long_action(own))
    {
        let actions = format!("{:14}{}; best: {}", "", mistake.played, mistake.best);
        lines.insert(place + 2, shortened(&actions, WIDTH));
    }
    lines
}

pub(super) fn heading(review: &Review) -> String {
    let terms = review.judge.terms();
    let (games, choices) =
        (counted(review.games.len(), "game"), counted(review.decisions().count(), "choice"));
    format!("{games} of {}, {choices}, judged by {}", terms.game, Escaped(&terms.strategy))
}

pub(crate) fn summary(review: &Review) -> String {
    let (terms, mut players, mistakes) =
        (review.judge.terms(), review.players(), review.mistakes());
    let (file, heading) = (Escaped(&review.file).to_string(), heading(review));
    let file = shortened(&file, WIDTH.saturating_sub(heading.chars().count() + 2).max(12));
    let mut lines = vec![shortened(&format!("{file}: {heading}"), WIDTH)];
    if players.is_empty() {
        return lines.remove(0);
    }
    lines.push(format!(
        "\nMean loss for a choice, in {}, with 95 % margins. ?? counts blunders.",
        terms.unit
    ));
    let hidden = players.len().saturating_sub(MOST_PLAYERS);
    players.sort_by_key(|player| std::cmp::Reverse(player.all.decisions));
    players.truncate(MOST_PLAYERS);
    players.sort_by(|a, b| a.all.loss.total_cmp(&b.all.loss));
    lines.extend(players_table(&terms, &players));
    lines.extend(
        (hidden > 0).then(|| format!("--json and --html have {hidden} more, with fewer choices.")),
    );
    // Two of the lines have a blank one above them, and a title and a header are to come.
    let heights = mistakes.iter().scan(lines.len() + 4, |height, mistake| {
        *height += 1 + usize::from(has_long_action(mistake));
        Some(*height)
    });
    let room = heights.take_while(|&height| height <= LINES).count();
    let grades = "inaccuracies (?!), mistakes (?) and blunders (??)";
    lines.push(match mistakes.len() {
        0 => "\nNo choice loses enough to count as an inaccuracy.".to_owned(),
        all if all == room => format!("\nThe {grades}:"),
        all => format!("\nThe worst {room} of {all} {grades}:"),
    });
    lines.extend(mistakes_table(&terms, &mistakes[..room]).into_iter().filter(|_| room > 0));
    lines.join("\n")
}

/// A few sentences for one player, who is at the table.
pub(crate) fn brief(review: &Review, name: &str) -> Vec<String> {
    let (terms, players) = (review.judge.terms(), review.players());
    let Some(player) = players.iter().find(|player| player.name == name) else {
        return vec!["You had no real choice.".to_owned()];
    };
    let decimals = decimals(&terms);
    let total = player.all.loss * player.all.decisions as f64;
    let (choices, blunders) =
        (counted(player.all.decisions, "choice"), counted(player.blunders, "blunder"));
    let line = |mistake: &Decision| {
        let Decision { played, best, loss, .. } = mistake;
        let place = mistake.place.clone().unwrap_or_else(|| format!("choice {}", mistake.decision));
        format!("  {place}: {played} lost {loss:.decimals$} against {best}.")
    };
    let worst =
        review.mistakes().into_iter().filter(|mistake| mistake.name == name).take(3).map(line);
    let first = format!("Your {choices} lost {total:.decimals$} {}, with {blunders}.", terms.unit);
    [first].into_iter().chain(worst).collect()
}

pub(crate) fn valuation(terms: &Terms, valuation: &Valuation) -> String {
    let Valuation { seat, seat_name, value, value_ci, exact_unit, .. } = valuation;
    let (decimals, Terms { unit, strategy, .. }) = (decimals(terms), terms);
    let header = ["action", "lead", "loss", if exact_unit.is_some() { "exact" } else { "" }, ""];
    let rows = valuation.actions.iter().map(|own| {
        let loss = if own.loss_ci[1] == 0.0 {
            String::new()
        } else {
            with_margin(own.loss, own.loss_ci, decimals)
        };
        let exact = own.exact.map(|exact| exact.to_string()).unwrap_or_default();
        let mark = if valuation.played.as_ref() == Some(&own.action) { "played" } else { "" };
        vec![own.action.clone(), format!("{:+.decimals$}", own.value), loss, exact, mark.to_owned()]
    });
    let rows: Vec<Vec<String>> =
        [header.map(str::to_owned).into()].into_iter().chain(rows).collect();
    let lead = with_margin(*value, *value_ci, decimals);
    let verdict = format!(
        "Seat {seat} ({seat_name}) does best with {}, for a lead of {lead} {unit}.",
        valuation.best
    );
    let method = format!(
        "\nThe lead is judged by {} from what the seat knows, with 95 % margins.",
        Escaped(strategy)
    );
    let exact = exact_unit
        .map(|unit| format!("Exact are the {unit} of its side, if all play with open hands."));
    let lines = valuation.description.iter().cloned().chain([verdict, String::new()]);
    join(lines.chain(table(&rows, &[0])).chain([method]).chain(exact), "\n")
}
