//! Follows a file of another program's records. A bad record spoils no other.

use std::io::Read;

use ggzbot_core::records::format::{Notes, Source};
use ggzbot_core::records::report::GameReport;
use ggzbot_formats::text::Escaped;
use ggzbot_formats::text_file::{Line, Lines, read_bytes};
use serde_json::json;

use super::{Replay, ReplayError, Result, add_facts, advised_seats, facts, flaw, no_game};
use crate::catalog::ReplayGame;

/// After so many bad records in a row, the rest is taken to be something else.
const MOST_FLAWS_IN_A_ROW: usize = 1000;
const LARGEST_BINARY_FILE: usize = 64 << 20;

/// `read` are the lines that `lines` has given already.
pub(super) fn follow_text(
    read: Vec<(usize, String)>,
    mut lines: Lines,
    game: &dyn ReplayGame,
    replay: &mut Replay,
) -> Result {
    let mut failure = None;
    let rest = std::iter::from_fn(|| match lines.next_line() {
        Ok(line) => line.map(|line| numbered(line, &lines)),
        Err(error) => {
            failure = Some(flaw(error).at(&lines));
            None
        }
    });
    let source = Source::Text(Box::new(read.into_iter().chain(rest.fuse())));
    let followed = follow(source, game, replay);
    failure.map_or(followed, Err)
}

pub(super) fn follow_bytes(file: impl Read, game: &dyn ReplayGame, replay: &mut Replay) -> Result {
    let bytes = read_bytes(file, LARGEST_BINARY_FILE).map_err(ReplayError::Unreadable)?;
    follow(Source::Bytes(&bytes), game, replay)
}

fn follow(source: Source<'_>, game: &dyn ReplayGame, replay: &mut Replay) -> Result {
    let advised = advised_seats(replay.selection.viewpoint, game.seats())?;
    let replays = game.replays(source, replay.selection.adviser, advised)?;
    replay.receiver.introduce(facts([("game", json!(game.name()))]), Vec::new());
    let (mut number, mut first_flaw, mut flaws, mut in_a_row) = (0, None, 0, 0);
    for (line, pending) in replays {
        number += 1;
        if replay.selection.game.is_some_and(|wanted| wanted != number) {
            continue;
        }
        let (mut report, notes) = pending().unwrap_or_else(unreadable);
        let Notes { title, facts: noted, postscript, discrepancy, discrepancy_line, stops_early } =
            notes;
        let place = discrepancy_line.map(|line| format!("line {line}: ")).unwrap_or_default();
        report.text += &postscript;
        let own = [
            Some(("number", json!(number))),
            line.map(|line| ("line", json!(line))),
            discrepancy.as_ref().map(|cause| ("error", json!(place.clone() + cause))),
        ];
        add_facts(&mut report, noted);
        add_facts(&mut report, facts(own.into_iter().flatten()));
        in_a_row = if discrepancy.is_some() && !stops_early { in_a_row + 1 } else { 0 };
        if let Some(cause) = discrepancy {
            report.text += &format!("Error: {place}{}\n", Escaped(&cause));
            let flaw = ReplayError::Flaw { line: discrepancy_line.or(line), cause };
            let receiver = &mut replay.receiver;
            let taken =
                if stops_early { receiver.unfinished(flaw) } else { receiver.damaged(flaw) };
            if let Err(flaw) = taken {
                (flaws, first_flaw) = (flaws + 1, first_flaw.or(Some(flaw)));
            }
        }
        let place = line.map(|line| format!(", line {line}")).unwrap_or_default();
        replay.receiver.game(
            number,
            format!("Game {number}{place}. {title}").trim_end(),
            report,
        )?;
        if replay.selection.game.is_some() || in_a_row == MOST_FLAWS_IN_A_ROW {
            break;
        }
    }
    if let Some(wanted) = replay.selection.game.filter(|&wanted| wanted > number) {
        return Err(no_game(wanted));
    }
    let unplaced = |cause: String| Err(ReplayError::Flaw { line: None, cause });
    let remark = match (flaws, in_a_row) {
        _ if number == 0 => return unplaced("it holds no game".into()),
        (_, MOST_FLAWS_IN_A_ROW) => {
            Some(format!("stopped at game {number}, after {in_a_row} bad ones in a row"))
        }
        (..=1, _) => None,
        _ => Some(format!("{flaws} games have errors")),
    };
    match (first_flaw, remark) {
        (Some(ReplayError::Flaw { line, cause }), Some(remark)) => {
            Err(ReplayError::Flaw { line, cause: format!("{cause}; {remark}") })
        }
        (Some(flaw), _) => Err(flaw),
        (None, remark) => remark.map_or(Ok(()), unplaced),
    }
}

/// `line` is the one that `lines` gave last.
pub(super) fn numbered(line: Line, lines: &Lines) -> (usize, String) {
    (lines.number(), "\t".repeat(line.tabs) + &line.text)
}

/// Whether a line above the first record is too like `(;NAME[text];)` or `[Name "text"]` to pass
/// for a title.
pub(super) fn may_be_damaged(line: &str) -> bool {
    let brackets = line.matches(['[', ']']).count();
    let is_tag = line.starts_with('[') && line.ends_with("\"]");
    is_tag || brackets > 4 || brackets > 0 && (line.contains("(;") || line.contains(";)"))
}

/// Keeps the record's place among the games.
fn unreadable(cause: String) -> (GameReport, Notes) {
    let (text, decisions) = Default::default();
    let report = GameReport { text, json: json!({}), is_finished: true, decisions, log: None };
    (report, Notes { discrepancy: Some(cause), ..Notes::default() })
}
