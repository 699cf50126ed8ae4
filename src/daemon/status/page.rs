//! The live page. The status board holds no card, so this can show none.

use std::collections::BTreeMap;

use ggzbot_formats::text::Escaped;
use maud::{DOCTYPE, Markup, html};

use crate::daemon::seat_claim::SeatClaim;
use crate::daemon::status_board::{Activity, Entry, Notes, Recent, StatusBoard};
use crate::results::{Grid, Summary};

/// For each game. `ggzbot results` lists all.
const MOST_OPPONENTS: usize = 20;

pub(super) fn render(board: &StatusBoard, last_week: Option<&Summary>) -> String {
    let (notes, (_, health)) = ({ board.lock().clone() }, board.health());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "ggzbot" }
                link rel="stylesheet" href="page.css";
                script src="page.js" defer {}
                noscript { meta http-equiv="refresh" content="5"; }
            }
            body {
                h1 { "ggzbot" }
                p #lost hidden { "The daemon does not answer. This is the last that it said." }
                main {
                    p.quiet { (health) @if notes.is_stopping { "; stopping" } }
                    h2 { "Bots" }
                    (bots(&notes))
                    h2 { "Tables" }
                    (tables(&notes))
                    @if let Some(summary) = last_week {
                        h2 { "The last seven days" }
                        (results(summary.by_bot()))
                        h2 { "The last seven days, by opponent" }
                        (results(summary.by_opponent(MOST_OPPONENTS)))
                    }
                    h2 { "Recent errors" }
                    (recent(&notes.errors))
                    h2 { "Recent results" }
                    (recent(&notes.results))
                    h2 { "Recent chat in the rooms" }
                    (recent(&notes.chat))
                }
            }
        }
    };
    page.into_string()
}

fn grid(headings: &[&str], rows: Vec<Markup>) -> Markup {
    html! {
        @if rows.is_empty() {
            p.quiet { "None." }
        } @else {
            .wide { table {
                thead { tr { @for heading in headings { th { (heading) } } } }
                tbody { @for row in rows { tr { (row) } } }
            } }
        }
    }
}

fn results(Grid { header, rows, .. }: Grid) -> Markup {
    grid(&header, rows.iter().map(|row| html! { @for cell in row { td { (cell) } } }).collect())
}

fn bots(notes: &Notes) -> Markup {
    let row = |Entry { bot, activity, counts, .. }: &Entry| {
        html! {
            td { (bot.name) } td { (bot.game) } td { (bot.strategy_name()) }
            td.(activity.name()) { (activity.name()) }
            @for count in [counts.wins, counts.losses, counts.draws, counts.abandoned, counts.refused, counts.fallbacks, counts.retries] {
                td { (count) }
            }
        }
    };
    let names = ["Bot", "Game", "Strategy", "State"];
    let counts = ["Won", "Lost", "Drawn", "Abandoned", "Refused", "Fallbacks", "Retries"];
    grid(&[&names[..], &counts].concat(), notes.bots.values().map(row).collect())
}

fn tables(notes: &Notes) -> Markup {
    let mut tables: BTreeMap<(&str, u32), Vec<(&Entry, &SeatClaim)>> = BTreeMap::new();
    for entry in notes.bots.values() {
        if let Some(claim @ SeatClaim { table: Some(id), .. }) = &entry.seat_claim {
            tables.entry((&claim.room, *id)).or_default().push((entry, claim));
        }
    }
    let row = |((room, id), ours): ((&str, u32), Vec<(&Entry, &SeatClaim)>)| {
        let is_playing = ours.iter().all(|(entry, _)| entry.activity == Activity::Playing);
        let seats =
            ours.iter().map(|(entry, claim)| format!("{} ({})", entry.bot.name, claim.seat));
        let past_players = ours.iter().take(1).flat_map(|(_, claim)| &claim.past_players);
        let others =
            past_players.filter(|name| !notes.bots.contains_key(&name.to_ascii_lowercase()));
        html! {
            td { (Escaped(room).to_string()) } td { (id) }
            td { @if is_playing { "playing" } @else { "waiting" } }
            td { (seats.collect::<Vec<_>>().join(", ")) }
            td { @for name in others { bdi { (Escaped(name).to_string()) } " " } }
        }
    };
    let headings = ["Room", "Table", "State", "Our bots (seat)", "Others who have sat there"];
    grid(&headings, tables.into_iter().map(row).collect())
}

fn recent(lines: &Recent) -> Markup {
    let rows = lines.0.iter().map(|line| {
        html! {
            td { (humantime::format_rfc3339_seconds(line.time).to_string()) }
            td { (Escaped(&line.who).to_string()) }
            td.text { (Escaped(&line.text).to_string()) }
        }
    });
    grid(&["Time", "Who", "What"], rows.collect())
}
