//! The transcript of a game: its moves and last position.

use std::fmt;

use ggzbot_core::Seat;
use serde::{Serialize, Serializer};

use crate::{Event, Othello, Position, SEATS, Square, View, colour};

/// A game of Othello as `replay` shows it.
#[derive(Debug)]
pub struct Transcript {
    /// Where the moves start, if not from the opening position.
    start: Option<Position>,
    /// `None` is a pass.
    moves: Vec<Option<Square>>,
    position: Position,
    is_over: bool,
    resigned: Option<Seat>,
}

impl Default for Transcript {
    fn default() -> Self {
        let (start, moves, is_over, resigned) = Default::default();
        Self { start, moves, position: Position::START, is_over, resigned }
    }
}

impl ggzbot_core::Transcript<Othello> for Transcript {
    fn note(&mut self, event: &Event, view: &View) {
        match *event {
            Event::Moved { square } => self.moves.push(Some(square)),
            Event::Passed => self.moves.push(None),
            Event::Resigned { seat } => self.resigned = Some(seat),
            Event::Snapshot(position) => (self.start, self.moves) = (Some(position), Vec::new()),
        }
        (self.position, self.is_over) = (*view.position(), view.is_over());
    }
}

impl Transcript {
    /// The moves in order; `None` is a pass.
    pub fn moves(&self) -> &[Option<Square>] {
        &self.moves
    }

    fn move_names(&self) -> Vec<String> {
        self.moves.iter().map(|at| at.map_or("pass".to_owned(), |at| at.to_string())).collect()
    }

    fn winner(&self) -> Option<&'static str> {
        let by_discs = || self.is_over.then(|| self.position.leader().map_or("draw", colour));
        self.resigned.map(|loser| colour(loser.after(1, SEATS))).or_else(by_discs)
    }

    fn discs(&self) -> [u32; SEATS] {
        [0, 1].map(|steps| self.position.count(Seat::FIRST.after(steps, SEATS)))
    }
}

impl Serialize for Transcript {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [black, white] = self.discs();
        let mut json = serde_json::json!({
            "moves": self.move_names(),
            "passes": self.moves.iter().filter(|at| at.is_none()).count(),
            "winner": self.winner(),
            "black": black,
            "white": white,
            "empty": 64 - black - white,
            "final_board": self.position.rows('.'),
        });
        if let Some(start) = self.start {
            json["start"] = start.to_string().into();
        }
        if let Some(loser) = self.resigned {
            json["resigned"] = colour(loser).into();
        }
        json.serialize(serializer)
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(start) = self.start {
            writeln!(f, "  From {start}")?;
        }
        for (line, moves) in self.move_names().chunks(10).enumerate() {
            writeln!(f, "  {:>2}. {}", line * 10 + 1, moves.join(" "))?;
        }
        self.position.diagram().lines().try_for_each(|line| writeln!(f, "    {line}"))?;
        let [black, white] = self.discs();
        write!(f, "Black (X) {black}, white (O) {white}")?;
        self.resigned.map_or(Ok(()), |loser| write!(f, ", and {} resigns", colour(loser)))?;
        match self.winner() {
            None => writeln!(f, "."),
            Some("draw") => writeln!(f, ": a draw."),
            Some(winner) => writeln!(f, ": {winner} wins."),
        }
    }
}
