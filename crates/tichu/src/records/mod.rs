//! The logs of Brettspielwelt (BSW). `protocols/bsw.md` describes them.
//!
//! ```
//! use ggzbot_tichu::records::RECORD_FORMAT;
//!
//! let file = "
//!     ---------------Gr.Tichukarten------------------
//!     (0)ada SD G8 B5 G5 R5 R4 S3 G3
//!     (1)bea Ph SK B10 S9 R8 B6 R6 B3
//!     (2)cy GK R10 S8 B8 B7 B4 R3 Hu
//!     (3)dee RA GD BB RB G10 S7 G6 Ma
//!     ---------------Startkarten------------------
//!     (0)ada GA SD RD G8 B5 G5 R5 S4 G4 R4 S3 G3 B2 R2
//!     (1)bea Dr Ph SK RK BD GB B10 S9 R8 B6 R6 S5 B3 S2
//!     (2)cy BA BK GK S10 R10 S8 B8 B7 G7 S6 B4 R3 G2 Hu
//!     (3)dee SA RA GD SB BB RB G10 B9 G9 R9 S7 R7 G6 Ma
//!     Schupfen:
//!     (0)ada gibt: bea: R4 - cy: GA - dee: G8 -
//!     (1)bea gibt: cy: S2 - dee: B10 - ada: B3 -
//!     (2)cy gibt: dee: G2 - ada: BA - bea: R3 -
//!     (3)dee gibt: ada: Ma - bea: G10 - cy: G6 -
//!     ---------------Rundenverlauf------------------
//!     (0)ada: Ma
//!     Wunsch:6
//!     Tichu: (1)bea
//!     (1)bea: R6";
//! let mut games = RECORD_FORMAT.games(file.as_bytes()).ok_or("not a log of Tichu")?;
//! let game = games.next().ok_or("no game")??;
//! let actions: Vec<_> = game.turns.iter().map(|turn| turn.action.to_string()).collect();
//! assert_eq!(actions[8..], ["mahjong", "wish:6", "tichu", "6R"]);
//! assert_eq!(game.turns[11].view.hand().len(), 14);
//!
//! // This log breaks off in the first trick.
//! assert_eq!(game.outcome, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod lines;
mod log_replay;

use std::iter::Peekable;

use ggzbot_core::SeatSet;
use ggzbot_core::records::format::{Notes, NumberedLines, Record, RecordFormat, ReplayObservers};
use ggzbot_formats::written::is_filler;
use lines::{Line, ends_with_card, is_heading};
use log_replay::{Interpretation, RoundResult, replay_round};
use serde_json::json;

use crate::state::outcome;
use crate::{Rules, SEATS, Table, Tichu};

/// Several times what a round can have.
const MOST_LINES: usize = 1000;
const MOST_ROUNDS: usize = 200;

/// The reader of these logs. A game's turns leave out the chances to call Tichu or to bomb that a
/// seat let go by, since a log does not show them.
pub const RECORD_FORMAT: RecordFormat<Tichu> = RecordFormat {
    recognises: |line| {
        [Line::FIRST_HEADING, Line::SECOND_HEADING].iter().any(|heading| is_heading(line, heading))
    },
    read: |lines| {
        let mut rounds = Rounds { lines: lines.peekable(), ahead: None };
        Box::new(std::iter::from_fn(move || rounds.game()))
    },
    binary: None,
};

/// One round as the log gives it.
#[derive(Default)]
struct LoggedRound {
    /// With their numbers. None counts after one that cannot be read.
    lines: Vec<(usize, Result<Line, String>)>,
    result: Option<(usize, [i32; 2])>,
}

impl LoggedRound {
    fn players(&self) -> [Option<&str>; SEATS] {
        let mut players = [None; SEATS];
        for (_, line) in &self.lines {
            if let Ok(Line::Hand(seat, name, _)) = line {
                players[seat.index()].get_or_insert(name.as_str());
            }
        }
        players
    }

    /// A name may end like a card only if the seat's other hand has the same name.
    fn without_surplus_cards(mut self) -> Self {
        let hands = self.lines.iter().enumerate().filter_map(|(place, (_, line))| match line {
            Ok(Line::Hand(seat, name, cards)) => Some((place, (*seat, name), cards.len())),
            _ => None,
        });
        let is_alone = |holder| hands.clone().filter(|hand| hand.1 == holder).nth(1).is_none();
        let surplus =
            hands.clone().find(|&(_, holder, _)| ends_with_card(holder.1) && is_alone(holder));
        if let Some((place, (seat, _), size)) = surplus {
            self.lines[place].1 = Err(format!("seat {seat} has more than {size} cards"));
        }
        self
    }

    fn newcomers_since(&self, earlier: &Self) -> usize {
        let seats = self.players().into_iter().zip(earlier.players());
        seats.filter(|&(now, then)| now.is_some() && then.is_some() && now != then).count()
    }
}

struct Rounds<'a> {
    lines: Peekable<NumberedLines<'a>>,
    /// The first of the next game, if it has been read.
    ahead: Option<LoggedRound>,
}

impl Rounds<'_> {
    /// Text between the rounds, such as a title, is left out.
    fn round(&mut self) -> Option<LoggedRound> {
        let (mut round, mut has_all_cards) = (LoggedRound::default(), false);
        while let Some((number, text)) = self
            .lines
            .next_if(|(_, text)| round.lines.is_empty() || !is_heading(text, Line::FIRST_HEADING))
        {
            let line = match Line::read(&text, has_all_cards) {
                Some(Ok(Line::Result(_))) if round.lines.is_empty() => continue,
                Some(Ok(Line::Result(points))) => {
                    return Some(LoggedRound { result: Some((number, points)), ..round });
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

    /// A game ends where the log's own totals reach the target, a round breaks off, or others sit
    /// down. The site lets a player take over one seat.
    fn game(&mut self) -> Option<Record<Tichu>> {
        let (mut rounds, mut totals) = (Vec::<LoggedRound>::new(), [0; 2]);
        while rounds.len() < MOST_ROUNDS && !Rules::default().is_reached(totals) {
            let ahead = self.ahead.take();
            let next = ahead.or_else(|| self.round().map(LoggedRound::without_surplus_cards));
            let Some(round) = next else { break };
            if rounds.last().is_some_and(|last| round.newcomers_since(last) > 1) {
                self.ahead = Some(round);
                break;
            }
            let result = match round.result {
                Some((_, points)) => RoundResult { points: Some(points), error: None },
                None => find_interpretation(&round, &Table::new(Rules::default(), 1, [0; 2])).1,
            };
            rounds.push(round);
            if result.points.is_none() && result.error.is_none() {
                break;
            }
            totals = [0, 1].map(|team| totals[team] + result.points.unwrap_or_default()[team]);
        }
        let line = rounds.first()?.lines.first().map(|&(number, _)| number);
        Some(Record { line, play: Box::new(move |observers| follow(&rounds, observers)) })
    }
}

/// The first way to interpret the log that is legal and gives its result, or else the one
/// that gets furthest.
fn find_interpretation(round: &LoggedRound, table: &Table) -> (Interpretation, RoundResult) {
    let mut best = (0, Default::default());
    for interpretation in Interpretation::all() {
        let result =
            replay_round(round, table.clone(), interpretation, &mut |_: SeatSet, _: &_| {});
        let reach = match (&result.error, result.points) {
            (Some((line, _)), _) => *line,
            (None, None) => usize::MAX - 1,
            (None, Some(ours)) if round.result.is_some_and(|result| result.1 != ours) => usize::MAX,
            (None, Some(_)) => return (interpretation, result),
        };
        best = if reach > best.0 { (reach, (interpretation, result)) } else { best };
    }
    best.1
}

fn follow(rounds: &[LoggedRound], observers: &mut ReplayObservers<Tichu>) -> Result<Notes, String> {
    let (mut scores, mut problems, mut notes) = ([0; 2], Vec::new(), Notes::default());
    for (number, round) in (1..).zip(rounds) {
        let table = Table::new(Rules::default(), number, scores);
        let interpretation = find_interpretation(round, &table).0;
        let RoundResult { points, error } = replay_round(round, table, interpretation, observers);
        let problem = error.or_else(|| match (points, round.result) {
            (Some([c, d]), Some((line, [a, b]))) => ([a, b] != [c, d]).then(|| {
                (line, format!("the log scores {a} to {b}, but our rules give {c} to {d}"))
            }),
            (None, Some((line, _))) => {
                Some((line, "the log gives a result, but the round is not over".to_owned()))
            }
            (_, None) => {
                let lack = if points.is_some() { "gives no result for" } else { "breaks off in" };
                notes.postscript += &format!("The log {lack} round {number}.\n");
                None
            }
        });
        if let Some((line, cause)) = problem {
            let place = if problems.is_empty() { String::new() } else { format!("line {line}: ") };
            problems.push(format!("{place}in round {number}, {cause}"));
            notes.discrepancy_line.get_or_insert(line);
        }
        let points = points.or(round.result.map(|result| result.1)).unwrap_or_default();
        scores = [0, 1].map(|team| scores[team] + points[team]);
    }
    if Rules::default().is_reached(scores) {
        observers.end(outcome(scores));
    }
    let players: [&str; SEATS] = std::array::from_fn(|seat| {
        rounds.iter().find_map(|round| round.players()[seat]).unwrap_or_default()
    });
    let [a, b, c, d] = players;
    notes.title = format!("{a:.40} and {c:.40} against {b:.40} and {d:.40}");
    let recorded: Vec<_> = rounds.iter().map(|round| round.result.map(|result| result.1)).collect();
    notes.add_facts(json!({ "players": players, "recorded_points": recorded }));
    notes.discrepancy = (!problems.is_empty()).then(|| problems.join("; "));
    Ok(notes)
}
