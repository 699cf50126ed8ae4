//! A game as far as it has been played, built up from moves that others name.

use ggzbot_core::Seat;

use crate::{Event, Position, Square, colour};

/// A move as a record or a program gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    /// Who makes it, if that is said.
    pub side: Option<Seat>,
    /// `None` is a pass.
    pub square: Option<Square>,
}

/// A game as far as it has been played. It checks each move, and adds the passes that are left out.
#[derive(Clone, Debug)]
pub struct MoveHistory {
    position: Position,
    /// What a seat would have been told.
    events: Vec<Event>,
}

impl MoveHistory {
    /// A game that starts from this position.
    pub fn new(start: Position) -> Self {
        let events = (start != Position::START).then_some(Event::Snapshot(start));
        Self { position: start, events: events.into_iter().collect() }
    }

    /// The position after the last move. Its side to move may be about to pass.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// What a seat would have been told so far.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Makes the pass that is due, if any.
    pub fn skip_pass(&mut self) {
        if let Some(passed) = self.position.ready().filter(|&ready| ready != self.position) {
            self.position = passed;
            self.events.push(Event::Passed);
        }
    }

    /// Makes a move, or says why it is not legal. A pass may be left out, and may follow the end of
    /// the game. A refusal changes nothing.
    pub fn play(&mut self, Ply { side, square }: Ply) -> Result<(), String> {
        let Some(ready) = self.position.ready() else {
            return square
                .map_or(Ok(()), |at| Err(format!("{at} comes after the end of the game")));
        };
        let turn = if square.is_some() { ready.turn() } else { self.position.turn() };
        let mover = colour(side.unwrap_or(turn));
        let action = square.map_or(format!("{mover} passes"), |at| format!("{mover} plays {at}"));
        if side.is_some_and(|side| side != turn) {
            return Err(format!("{action}, but it is {}'s turn", colour(ready.turn())));
        }
        match (square, self.position.board().moves().next()) {
            (None, Some(possible)) => Err(format!("{action}, but could play {possible}")),
            (Some(at), _) if ready.owner(at).is_some() => Err(format!("{action}, which is taken")),
            (Some(at), _) if ready.board().play(at).is_none() => {
                Err(format!("{action}, which turns no disc"))
            }
            _ => {
                self.skip_pass();
                self.position = square.map_or(ready, |at| ready.after(at));
                self.events.extend(square.map(|square| Event::Moved { square }));
                Ok(())
            }
        }
    }
}

/// A square or a pass, with anything after a slash left aside.
pub fn read_move(text: &str) -> Result<Option<Square>, String> {
    let name = text.split('/').next().unwrap_or_default().trim();
    if ["pa", "ps", "pass"].iter().any(|pass| name.eq_ignore_ascii_case(pass)) {
        return Ok(None);
    }
    name.parse::<Square>().map(Some).map_err(|error| error.to_string())
}
