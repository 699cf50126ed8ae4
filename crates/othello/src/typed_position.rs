//! A position as a person types it.

use ggzbot_core::analysis::{
    Moment, PositionError, PositionText, Reading, Script, Vocabulary, write_field,
};

use crate::position_files::first_game;
use crate::position_text::read_position;
use crate::records::{MoveHistory, Ply, read_move};
use crate::{Event, Othello, Position, Rules, colour, obf};

pub(super) const VOCABULARY: Vocabulary =
    Vocabulary { keys: &["board", "side"], seats: &["black", "white"] };

pub(super) fn read(text: &PositionText, rules: &Rules) -> Reading<Othello> {
    let start = match (text.field("board"), text.field("side")) {
        (Some(board), Some(side)) => {
            read_position(&board.text, &side.text).map_err(|e| board.error(e))?
        }
        (Some(board), None) => board.text.parse().map_err(|error| board.error(error))?,
        (None, Some(side)) => return Err(side.error("a `side` needs its `board`")),
        (None, None) => Position::START,
    };
    let mut history = MoveHistory::new(start);
    for typed in &text.moves {
        // Moves may be run together, as in f5d6c3.
        let is_run =
            typed.text.len() > 2 && typed.text.ends_with(|last: char| last.is_ascii_digit());
        let words = typed.text.split_inclusive(|last: char| is_run && last.is_ascii_digit());
        for word in words
            .filter(|word| word.contains(|letter: char| !letter.is_ascii_digit() && letter != '.'))
        {
            let square = read_move(word).map_err(|cause| typed.error(cause))?;
            history.play(Ply { side: typed.seat, square }).map_err(|cause| typed.error(cause))?;
        }
    }
    let next = history.position().ready().map(|ready| ready.turn());
    match text.seat("seat")?.zip(next) {
        Some((seat, next)) if seat != next => Err(PositionError::new(format!(
            "{} is to move, and not {}",
            colour(next),
            colour(seat)
        ))),
        _ => script(rules, history.events(), *history.position()),
    }
}

/// A diagram, or a line of OBF.
pub(super) fn read_plain(text: &str) -> Option<Reading<Othello>> {
    let (line, position) = obf::positions(text).next().filter(|_| first_game(text).is_none())?;
    let position = position.map_err(|cause| PositionError { line: Some(line), cause });
    Some(
        position
            .and_then(|position| script(&Rules::default(), &[Event::Snapshot(position)], position)),
    )
}

fn script(rules: &Rules, events: &[Event], end: Position) -> Reading<Othello> {
    let next = end.ready().ok_or_else(|| PositionError::new("the game is over"))?.turn();
    let mut script = Script::<Othello>::new(rules, next);
    let pass = (next != end.turn()).then_some(Event::Passed);
    events.iter().cloned().chain(pass).try_for_each(|event| script.announce(event, None))?;
    script.finish(next)
}

pub(super) fn write(moment: &Moment<'_, Othello>) -> Option<String> {
    let (position, mut text) = (moment.view.position(), String::new());
    write_field(&mut text, "side", [colour(position.turn())]);
    Some(format!("{text}board:\n  {}\n", position.rows('.').join("\n  ")))
}
