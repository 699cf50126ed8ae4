//! Other programs' records of games: lists of moves, tables, PGN, GGF, SGF and WTHOR.
//! `protocols/othello-files.md` describes them.
//!
//! [`RECORD_FORMAT`] reads a whole file. [`MoveHistory`] follows a game move by move.
//!
//! ```
//! use ggzbot_othello::records::RECORD_FORMAT;
//!
//! let mut games = RECORD_FORMAT.games(b"e6f4e3f6g5d6e7f5c5").ok_or("not a record of Othello")?;
//! let game = games.next().ok_or("no game")??;
//! let last = &game.turns[8];
//! assert_eq!(last.action.to_string(), "c5");
//! assert_eq!(last.view.position().turn(), last.seat);
//! assert_eq!(game.outcome.map(|outcome| outcome.points(last.seat)), Some(13));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ggf;
mod history;
mod move_list;
mod pgn;
mod text;
mod wthor;

pub use ggf::{is_othello, move_seconds, seconds_left as ggf_seconds_left};
use ggzbot_core::Audience;
use ggzbot_core::records::format::{
    Binary, Notes, Record, RecordFormat, Records, ReplayObservers, numbered_lines,
};
pub use history::{MoveHistory, Ply, read_move};
pub(super) use move_list::starts_from_position;
use serde_json::{Map, json};
pub(super) use text::recognises;

use crate::{BLACK, Event, Othello, Position, WHITE};

/// Twice what a game can have, with a pass before each move.
const MOST_PLIES: usize = 256;

/// The reader of all these formats.
pub const RECORD_FORMAT: RecordFormat<Othello> = RecordFormat {
    recognises: text::recognises,
    read: |lines| numbered(text::read(lines)),
    binary: Some(Binary {
        recognises: wthor::recognises,
        read: |bytes| numbered(wthor::read(bytes).map(|game| (None, game))),
    }),
};

/// One game, as any of the formats gives it.
#[derive(Default)]
struct ParsedGame {
    /// `None` for the opening position.
    start: Option<Position>,
    /// A move that cannot be read is the last.
    plies: Vec<Result<Ply, String>>,
    /// JSON fields that say which game it is.
    labels: Vec<(&'static str, String)>,
    claims: Vec<Claim>,
}

/// A game, or why there is none where one should be.
type ParseResult = Result<ParsedGame, String>;

/// What a record says of its result. The empty squares may count for the winner or for nobody.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Claim {
    BlackDiscs(i32),
    WhiteDiscs(i32),
    BlackLead(i32),
}

impl Claim {
    /// From a result such as `27-37`, which has black first, or `+10`. `1-0` names no discs, and
    /// programs differ on whose the 1 is.
    fn of_result(text: &str) -> Vec<Self> {
        let discs =
            text.split_once(['-', ':', '–']).map(|(a, b)| (a.trim().parse(), b.trim().parse()));
        match discs {
            Some((Ok(black @ 0..=64), Ok(white @ 0..=64))) if black + white > 1 => {
                vec![Self::BlackDiscs(black), Self::WhiteDiscs(white)]
            }
            _ if text == "1/2-1/2" => vec![Self::BlackLead(0)],
            _ if text.starts_with(['+', '-', 'B', 'W']) => ggf::claim(text).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    fn check(self, end: &Position) -> Result<(), String> {
        let [black, white] = [BLACK, WHITE].map(|seat| end.count(seat) as i32);
        let lead = if end.turn() == BLACK { end.board().score() } else { -end.board().score() };
        let (claimed, ours, subject, unit) = match self {
            Self::BlackDiscs(discs) => (discs, [black, 32 + lead / 2], "black has", " discs"),
            Self::WhiteDiscs(discs) => (discs, [white, 32 - lead / 2], "white has", " discs"),
            Self::BlackLead(claimed) => (claimed, [black - white, lead], "black's lead is", ""),
        };
        let says = format!("{subject} {claimed}{unit}");
        let problem = || format!("the record says that {says}, but it ends {black} to {white}");
        if ours.contains(&claimed) { Ok(()) } else { Err(problem()) }
    }
}

impl ParsedGame {
    /// The game as far as it is legal, and else the ply at which it stops, with the cause.
    fn replay(&self) -> (MoveHistory, Option<(usize, String)>) {
        let mut history = MoveHistory::new(self.start.unwrap_or(Position::START));
        let mut plies = (1..).zip(&self.plies);
        let stop = plies.find_map(|(number, ply)| {
            ply.clone().and_then(|ply| history.play(ply)).err().map(|cause| (number, cause))
        });
        (history, stop)
    }

    fn label(&self, key: &str) -> Option<&str> {
        self.labels.iter().find(|(known, _)| *known == key).map(|(_, text)| text.as_str())
    }

    fn play(
        &self,
        number: usize,
        observers: &mut ReplayObservers<Othello>,
    ) -> Result<Notes, String> {
        let (history, stop) = self.replay();
        let stopped =
            stop.as_ref().map(|(ply, cause)| format!("game {number}, ply {ply}: {cause}"));
        if history.events().is_empty() {
            return Err(stopped.unwrap_or(format!("game {number} has no moves")));
        }
        let mut seat = self.start.unwrap_or(Position::START).turn();
        for event in history.events() {
            if let Event::Moved { square } = event {
                observers.note_choice(seat, square);
            }
            observers.announce(event);
            if !matches!(event, Event::Snapshot(_)) {
                seat = if seat == BLACK { WHITE } else { BLACK };
            }
        }
        let (end, is_over) = (history.position(), history.position().ready().is_none());
        if is_over {
            observers.end(end.outcome());
        }
        let wrong = self.claims.iter().filter(|_| is_over).find_map(|claim| claim.check(end).err());
        let mut facts: Map<_, _> =
            self.labels.iter().map(|(key, text)| (key.to_string(), json!(text))).collect();
        facts.extend(stop.iter().map(|(ply, _)| ("ply".to_owned(), json!(ply))));
        let players = self.label("black_player").zip(self.label("white_player"));
        let players = players.map(|(black, white)| format!("{black:.40} against {white:.40}"));
        let id = self.label("id").map(|id| format!("Id {id:.40}"));
        let title = players.or(id).unwrap_or_default();
        let discrepancy = stopped.or(wrong.map(|problem| format!("game {number}: {problem}")));
        let mut notes = Notes { title, facts, discrepancy, ..Notes::default() };
        if !is_over && stop.is_none() {
            notes.postscript = "The record stops before the end of the game.\n".to_owned();
        }
        Ok(notes)
    }
}

fn numbered<'a>(
    games: impl Iterator<Item = (Option<usize>, ParseResult)> + 'a,
) -> Records<'a, Othello> {
    Box::new((1..).zip(games).map(|(number, (line, found))| Record {
        line,
        play: Box::new(move |observers| {
            found.map_err(|cause| format!("game {number}: {cause}"))?.play(number, observers)
        }),
    }))
}

/// The position at which each game of a text stops, with the game's line.
pub(super) fn last_positions(
    text: &str,
) -> impl Iterator<Item = (usize, Result<Position, String>)> {
    let games = text::read(numbered_lines(text));
    games.map(|(line, found)| {
        (line.unwrap_or(1), found.and_then(legal_history).map(|history| *history.position()))
    })
}

/// The game of one GGF record.
pub fn follow_ggf(record: &str) -> Result<MoveHistory, String> {
    legal_history(ggf::read(record)?)
}

fn legal_history(game: ParsedGame) -> Result<MoveHistory, String> {
    match game.replay() {
        (history, None) => Ok(history),
        (_, Some((ply, cause))) => Err(format!("ply {ply}: {cause}")),
    }
}
