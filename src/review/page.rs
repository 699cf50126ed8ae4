//! A review as one page that loads nothing else.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ggzbot_formats::text::{Escaped, join, to_json};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::Review;
use super::text::{decimals, heading, with_margin};
use crate::drawing;
use crate::judging::{Frames, JudgeError, Terms};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const GENERATOR: &str = "ggzbot review";

/// Whether a text begins as such a page does.
pub(crate) fn is_page(start: &str) -> bool {
    start.starts_with(DOCTYPE.0) && start.contains(&format!("content=\"{GENERATOR}\""))
}

pub(crate) fn page(review: &Review) -> Result<String, JudgeError> {
    let (terms, mut frames) = (review.judge.terms(), Frames::default());
    for (game, decisions) in &review.games {
        review.judge.draw(game, decisions, &mut frames)?;
    }
    let (sides, decimals) = (terms.sides, decimals(&terms));
    let data =
        json!({ "unit": terms.unit, "sides": sides, "decimals": decimals, "frames": frames });
    // Without this sign, no text in the data can end its element.
    let data = to_json(&data).replace('<', "\\u003c");
    // The page is one file, so the drawing stands in place of its import.
    let own = SCRIPT.lines().filter(|line| !line.starts_with("import "));
    let script = join(drawing::SCRIPT.lines().chain(own), "\n");
    let hash = STANDARD.encode(Sha256::digest(&script));
    let policy =
        format!("default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{hash}'");
    let name = Path::new(&review.file).file_name().unwrap_or_default();
    let title = format!("Review of {}", Escaped(name.display()));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content=(GENERATOR);
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(policy);
                title { (title) }
                style { (PreEscaped(drawing::STYLE)) (PreEscaped(STYLE)) }
            }
            body {
                header { h1 { (title) } p.quiet { (heading(review)) } }
                @if !review.games.is_empty() { (viewer(&terms)) }
                (players(review))
                (notes("Games with errors", &review.errors))
                (notes("Beside the games", &review.preface))
                script #data type="application/json" { (PreEscaped(data)) }
                script type="module" { (PreEscaped(script)) }
            }
        }
    };
    Ok(page.into_string())
}

/// The script fills it.
fn viewer(terms: &Terms) -> Markup {
    html! {
        main {
            section #stage aria-label="The table" {
                div.bar {
                    select #game aria-label="Game" {}
                    select #player aria-label="Whose mistakes" {}
                    label #secrets { input #show type="checkbox"; " All hands" }
                }
                div.felt.small #felt { p #headline {} div #table {} p #score {} }
                p #news aria-live="polite" {}
                nav.bar aria-label="Steps" {
                    button #previous-mistake title="Previous mistake (P)" { "« Mistake" }
                    button #previous title="Back (←)" aria-label="Back" { "‹" }
                    output #step {}
                    button #next title="Forward (→)" aria-label="Forward" { "›" }
                    button #next-mistake title="Next mistake (N)" { "Mistake »" }
                }
            }
            aside {
                section.panel #verdict aria-live="polite" {}
                section.panel {
                    h2 { "Expected lead, in " (terms.unit) }
                    div #plot {}
                    p #legend {}
                    @if terms.sides < terms.seats {
                        p.quiet { "Near the end of a game, points count by what they add to the chance of winning." }
                    }
                }
                section.panel { h2 { "Errors in this game" } ol #mistakes {} }
                p.quiet.keys { "Keys: ← and → step, ↑ and ↓ go by choice, N and P by mistake, and H shows the hands." }
            }
        }
    }
}

fn players(review: &Review) -> Markup {
    let terms = review.judge.terms();
    let decimals = decimals(&terms) + 1;
    html! {
        section.panel #players {
            h2 { "Mean loss for a choice, in " (terms.unit) }
            div.wide tabindex="0" { table {
                thead { tr {
                    @for title in ["player", "choices", "all"].iter().chain(terms.kinds) { th scope="col" { (title) } }
                    @for title in ["inaccuracies", "mistakes", "blunders"] { th scope="col" { (title) } }
                } }
                tbody { @for player in review.players() { tr {
                    th scope="row" { (Escaped(format!("{:.60}", player.name))) }
                    td { (player.all.decisions) }
                    td { b { (with_margin(player.all.loss, player.all.loss_ci, decimals)) } }
                    @for kind in terms.kinds {
                        td { (player.kinds.get(kind).map_or("–".into(), |own| format!("{:.decimals$}", own.loss))) }
                    }
                    td { (player.inaccuracies) } td { (player.mistakes) } td { (player.blunders) }
                } } }
            } }
            p.quiet {
                "A choice is judged only by what its seat could know, and ± gives the 95 % margin. "
                "A blunder loses at least " (terms.blunder) " " (terms.unit) ". A wide margin lowers a grade."
            }
        }
    }
}

fn notes(title: &str, lines: &[String]) -> Markup {
    let lines: Vec<_> = lines.iter().filter(|line| !line.is_empty()).collect();
    html! {
        @if !lines.is_empty() {
            details.panel { summary { (title) } @for line in lines { p.note { (Escaped(line)) } } }
        }
    }
}
