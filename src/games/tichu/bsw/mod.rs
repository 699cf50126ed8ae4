//! The logs of Brettspielwelt. `protocols/bsw.md` describes them.

mod lines;
mod reenactment;

use std::iter::Peekable;

use serde_json::json;

use super::{Rules, Table, Tichu};
use crate::game::SeatSet;
use crate::game::archive::{Archive, Notes, NumberedLines, Record, Witnesses, is_filler};
use lines::{Line, is_heading};
use reenactment::{Doubts, Ending, reenact};

/// Several times what a round can have.
const MOST_LINES: usize = 1000;
const MOST_ROUNDS: usize = 200;

pub(crate) const ARCHIVE: Archive<Tichu> = Archive {
    recognises: |line| {
        [Line::FIRST_HEADING, Line::SECOND_HEADING].iter().any(|it| is_heading(line, it))
    },
    read: |lines| {
        let mut rounds = Rounds(lines.peekable());
        Box::new(std::iter::from_fn(move || rounds.game()))
    },
    binary: None,
};

/// One round as the log gives it.
#[derive(Default)]
struct Logged {
    /// With their numbers. One that cannot be read is the last.
    lines: Vec<(usize, Result<Line, String>)>,
    result: Option<(usize, [i32; 2])>,
}

struct Rounds<'a>(Peekable<NumberedLines<'a>>);

impl Rounds<'_> {
    /// Text between the rounds, such as a title, is left out.
    fn round(&mut self) -> Option<Logged> {
        let (mut round, mut has_all_cards) = (Logged::default(), false);
        while let Some((number, text)) = self
            .0
            .next_if(|(_, text)| round.lines.is_empty() || !is_heading(text, Line::FIRST_HEADING))
        {
            let line = match Line::read(&text, has_all_cards) {
                Some(Ok(Line::Result(points))) if !round.lines.is_empty() => {
                    return Some(Logged { result: Some((number, points)), ..round });
                }
                None if round.lines.is_empty() || is_filler(&text) => continue,
                _ if round.lines.last().is_some_and(|(_, line)| line.is_err()) => continue,
                _ if round.lines.len() == MOST_LINES => {
                    Err("no round has so many lines".to_owned())
                }
                Some(line) => line,
                None => Err(format!("`{:.40}` is not a line of a log", text.trim())),
            };
            has_all_cards |= line == Ok(Line::AllCards);
            round.lines.push((number, line));
        }
        (!round.lines.is_empty()).then_some(round)
    }

    /// A game ends where the log's own totals reach the target, or a round has no result.
    fn game(&mut self) -> Option<Record<Tichu>> {
        let (mut rounds, mut totals) = (Vec::new(), [0; 2]);
        while rounds.len() < MOST_ROUNDS && !Rules::default().is_reached(totals) {
            let Some(round) = self.round() else { break };
            let result = round.result;
            rounds.push(round);
            let Some((_, points)) = result else { break };
            totals = [0, 1].map(|team| totals[team] + points[team]);
        }
        let line = rounds.first()?.lines.first().map(|&(number, _)| number);
        Some(Record { line, play: Box::new(move |witnesses| follow(&rounds, witnesses)) })
    }
}

/// The first way to settle the log's doubts that is legal and gives its result, or else the one
/// that gets furthest.
fn settle_doubts(round: &Logged, table: &Table) -> Doubts {
    let mut best = (0, Doubts::default());
    for doubts in Doubts::all() {
        let reach = match reenact(round, table.clone(), doubts, &mut |_: SeatSet, _: &_| {}) {
            Ending::Scored(ours) if round.result.is_none_or(|it| it.1 == ours) => return doubts,
            Ending::Scored(_) => usize::MAX,
            Ending::BreaksOff => usize::MAX - 1,
            Ending::Flawed(line, _) => line,
        };
        best = if reach > best.0 { (reach, doubts) } else { best };
    }
    best.1
}

fn follow(rounds: &[Logged], witnesses: &mut Witnesses<Tichu>) -> Result<Notes, String> {
    let (mut scores, mut problems, mut notes) = ([0; 2], Vec::new(), Notes::default());
    for (number, round) in (1..).zip(rounds) {
        let table = Table::new(Rules::default(), number, scores);
        let doubts = settle_doubts(round, &table);
        let mut complain =
            |line, cause| problems.push(format!("round {number}, line {line}: {cause}"));
        let mut points = round.result.map(|(_, points)| points);
        match (reenact(round, table, doubts, witnesses), round.result) {
            (Ending::Scored(ours), result) => {
                if let Some((line, [a, b])) = result.filter(|it| it.1 != ours) {
                    let [c, d] = ours;
                    complain(
                        line,
                        format!("the log scores {a} to {b}, but our rules give {c} to {d}"),
                    );
                }
                points = Some(ours);
            }
            (Ending::Flawed(line, cause), _) => complain(line, cause),
            (Ending::BreaksOff, Some((line, _))) => {
                complain(line, "the log gives a result, but the round is not over".to_owned());
            }
            (Ending::BreaksOff, None) => {
                notes.postscript = format!("The log breaks off in round {number}.\n")
            }
        }
        scores = [0, 1].map(|team| scores[team] + points.unwrap_or_default()[team]);
    }
    let mut players = [""; 4];
    for (_, line) in rounds.iter().flat_map(|round| &round.lines).rev() {
        if let Ok(Line::Hand(seat, name, _)) = line {
            players[seat.index()] = name;
        }
    }
    let [a, b, c, d] = players;
    notes.title = format!("{a:.40} and {c:.40} against {b:.40} and {d:.40}");
    let recorded: Vec<_> = rounds.iter().map(|round| round.result.map(|it| it.1)).collect();
    let facts = [("players", json!(players)), ("recorded_points", json!(recorded))];
    notes.facts.extend(facts.map(|(key, value)| (key.to_owned(), value)));
    notes.dissent = (!problems.is_empty()).then(|| problems.join("; "));
    Ok(notes)
}
