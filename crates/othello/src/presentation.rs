//! Othello for outside programs and for a person.

use ggzbot_core::presentation::{
    Colour, EventDisplay, InputBinding, Names, Presentation, Prompt, Scene, Tile, counted, fields,
};
use ggzbot_core::{Seat, SeatSet};
use ggzbot_formats::text::to_json;

use crate::guide::GUIDE;
use crate::{BLACK, Event, Othello, Rules, SEATS, Square, View, WHITE, colour};

/// How the game is shown to a person and to an outside bot.
pub const PRESENTATION: Presentation<Othello> = Presentation {
    place: |view| (view.seat(), view.rules()),
    exam_rules: || vec![Rules::default()],
    situations: |view| vec![format!("playing {}", colour(view.seat()))],
    outline,
    scene,
    event_display,
    prompt: |view, _| Prompt::new(format!("Place a {} disc.", colour(view.seat()))),
    binding: |square, _| InputBinding::of(square.to_string(), vec![square.to_string()]),
    guide: GUIDE,
};

fn outline(view: &View) -> String {
    let position = view.position();
    let discs = [BLACK, WHITE].map(|seat| position.count(seat));
    to_json(&fields! { seat: view.seat(), board: position.rows('.'), discs: discs })
}

fn tile(name: impl ToString, owner: Option<Seat>) -> Tile {
    let (face, colour) = match owner {
        Some(BLACK) => ("X", Colour::Black),
        Some(_) => ("O", Colour::White),
        None => (".", Colour::None),
    };
    Tile { name: name.to_string(), face: face.to_owned(), colour, is_trump: false }
}

fn scene(view: &View, _: &Names) -> Scene {
    let position = view.position();
    let [black, white] = [BLACK, WHITE].map(|seat| position.count(seat));
    let empties = counted(position.board().empties().count_ones() as usize, "empty square");
    Scene {
        score: format!("Black {black}, white {white}"),
        headline: format!("{empties}."),
        captions: [BLACK, WHITE].map(|seat| colour(seat).to_owned()).into(),
        pieces: [BLACK, WHITE].map(|seat| tile(colour(seat), Some(seat))).into(),
        turn: if view.is_over() { SeatSet::EMPTY } else { SeatSet::only(position.turn()) },
        hand_sizes: Vec::new(),
        rows: Vec::new(),
        tiles: Square::each(!0).map(|square| tile(square, position.owner(square))).collect(),
        board_width: Some(8),
    }
}

fn event_display(event: &Event, view: &View, names: &Names) -> EventDisplay {
    let mover = view.position().turn().after(1, SEATS);
    match *event {
        Event::Moved { square } => EventDisplay::lays(mover, vec![tile(square, Some(mover))]),
        Event::Passed => EventDisplay::news(format!("{} has no move.", names.of(mover))),
        Event::Resigned { seat } => EventDisplay::news(format!("{} resigns.", names.of(seat))),
        Event::Snapshot(_) => EventDisplay { clears: true, ..EventDisplay::default() },
    }
}
