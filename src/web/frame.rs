//! The table at one moment, as a page draws it. Seats are counted from the person's own.

use ggzbot_core::Seat;
use ggzbot_core::presentation::Tile;
use serde::Serialize;

use crate::human::table_display::TableDisplay;

#[derive(Clone, Serialize)]
pub(super) struct Frame {
    /// For how many moves' time the frame before must stay in sight. `None` if it looks the same.
    pause: Option<u32>,
    news: Option<String>,
    headline: String,
    score: String,
    seats: Vec<SeatFrame>,
    rows: Vec<(String, Vec<Tile>)>,
    tiles: Vec<Tile>,
    board_width: Option<usize>,
    /// The seat that has last put tiles down.
    latest: Option<usize>,
    /// The seat that has taken the last trick, and what each seat last put into that.
    last_trick: Option<(usize, Vec<Play>)>,
}

type Play = (usize, Vec<Tile>);

#[derive(Clone, Serialize)]
struct SeatFrame {
    name: String,
    caption: String,
    piece: Option<Tile>,
    tricks: usize,
    is_turn: bool,
    hand_size: usize,
    /// What it has last put into the open trick. No tile is a pass.
    laid: Option<Vec<Tile>>,
}

impl Frame {
    pub(super) fn of(display: &TableDisplay, pause: Option<u32>, news: Option<String>) -> Self {
        let scene = display.scene.clone();
        let place = |seat: Seat| display.seats().position(|own| own == seat).unwrap_or(0);
        let seat_frame = |seat: Seat| SeatFrame {
            name: display.names.of(seat),
            caption: scene.captions.get(seat.index()).cloned().unwrap_or_default(),
            piece: scene.pieces.get(seat.index()).cloned(),
            tricks: display.tricks.get(seat.index()).copied().unwrap_or(0),
            is_turn: scene.turn.contains(seat),
            hand_size: scene.hand_sizes.get(seat.index()).copied().unwrap_or(0),
            laid: display.laid_by(seat).map(<[Tile]>::to_vec),
        };
        let last_trick = display.last_trick.as_ref().map(|(taker, trick)| {
            let plays = trick.iter().filter(|(_, tiles)| !tiles.is_empty());
            let plays: Vec<Play> =
                plays.map(|(seat, tiles)| (place(*seat), tiles.clone())).collect();
            // Of a trick of combinations, the one that has won it is enough.
            let is_plain = plays.len() == trick.len()
                && plays.len() <= scene.captions.len()
                && plays.iter().all(|(_, tiles)| tiles.len() == 1);
            let skipped = if is_plain { 0 } else { plays.len().saturating_sub(1) };
            (place(*taker), plays.into_iter().skip(skipped).collect())
        });
        let latest = display.trick.iter().rfind(|(_, tiles)| !tiles.is_empty());
        Self {
            pause,
            news,
            seats: display.seats().map(seat_frame).collect(),
            latest: latest.map(|&(seat, _)| place(seat)),
            last_trick,
            headline: scene.headline,
            score: scene.score,
            rows: scene.rows,
            tiles: scene.tiles,
            board_width: scene.board_width,
        }
    }
}
