//! Othello, which GGZ calls Reversi. Seat 0 is black and moves first.

mod board;
mod kernel;
mod models;
mod notation;
mod playout;
mod portrayal;
mod position_files;
pub(crate) mod records;
mod solver;
mod strategies;
mod symmetry;
mod training;
mod transcript;
mod view;

use serde::{Deserialize, Serialize};

pub use board::Board;
pub use notation::Square;
pub(crate) use portrayal::PORTRAYAL;
pub(crate) use records::ARCHIVE;
pub(crate) use strategies::held_to_depth;
pub use strategies::strategies;
pub use transcript::Transcript;
pub use view::{Position, View};
pub(crate) use view::{colour, read_side};

use crate::game::{
    Audience, Contradiction, DealSource, Figure, Game, Hidden, Illegal, Next, RuleError, Seat,
    Tally, ViewOf, Workshop,
};

pub(crate) const SEATS: usize = 2;
const BLACK: Seat = Seat::FIRST;
const WHITE: Seat = Seat::SECOND;

pub(crate) fn workshop() -> Workshop {
    Workshop { trainers: training::trainers(), solver: Some(position_files::SOLVER) }
}

/// The options of an Othello table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// How many moves are made at random before the players take over.
    pub opening_moves: u8,
    /// Whether a side whose only move is a1 counts as having none, as on a GGZ server.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) overlooks_a1: bool,
}

impl Rules {
    /// The moves of the side to move, as a bitboard.
    #[inline]
    fn moves(&self, board: Board) -> u64 {
        self.allowed(board.move_bits())
    }

    /// What is left of a side's moves at this table.
    #[inline(always)]
    fn allowed(&self, moves: u64) -> u64 {
        if moves == u64::from(self.overlooks_a1) { 0 } else { moves }
    }
}

/// What a seat is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// The side to move placed a disc.
    Moved {
        /// Where.
        square: Square,
    },
    /// The side to move has no move. Passing is never a choice.
    Passed,
    /// The position, for a seat that missed what led to it.
    Snapshot(Position),
}

/// The game of Othello.
#[derive(Clone, Copy, Debug)]
pub struct Othello;

/// A whole game of Othello. Nothing is hidden, so it holds no more than a view.
#[derive(Clone, Debug)]
pub struct State {
    view: View,
    /// The moves of the side to move; none when the game is over.
    moves: u64,
}

impl State {
    /// The board and the side to move.
    pub fn position(&self) -> &Position {
        &self.view.position
    }

    #[inline]
    fn place(&mut self, square: Square, out: &mut impl Audience<Othello>) {
        self.view.position.place(square);
        out.announce(&Event::Moved { square });
        self.moves = self.view.position.moves(&self.view.rules);
        if self.moves == 0 {
            let passed = self.view.position.passed();
            self.moves = passed.moves(&self.view.rules);
            if self.moves != 0 {
                self.view.position = passed;
                out.announce(&Event::Passed);
            }
        }
    }
}

impl Game for Othello {
    const NAME: &'static str = "othello";
    const ALIASES: &'static [&'static str] = &["reversi"];
    const SEATS: usize = SEATS;
    const SEATINGS: &'static [&'static [u8]] = &[&[0, 1], &[1, 0]];
    const FIGURES: &'static [Figure] = &[
        Figure { key: "corners", label: "corners a game", is_share: false },
        Figure { key: "wins_as_black", label: "wins as black", is_share: true },
        Figure { key: "wins_as_white", label: "wins as white", is_share: true },
    ];

    const VIEW_OF: Option<ViewOf<Self>> = Some(|state, seat| {
        state.view.seat = seat;
        &state.view
    });

    type Rules = Rules;
    type State = State;
    type View = View;
    type Event = Event;
    type Action = Square;
    type Transcript = Transcript;

    fn start(rules: &Rules, mut deals: DealSource, out: &mut impl Audience<Self>) -> State {
        let mut state =
            State { view: View::new(*rules, Seat::FIRST), moves: Position::START.moves(rules) };
        for _ in 0..rules.opening_moves {
            let choice = deals.draw(state.moves.count_ones() as usize);
            if let Some(square) = Square::each(state.moves).nth(choice) {
                state.place(square, out);
            }
        }
        state
    }

    #[inline]
    fn next(state: &State) -> Next {
        if state.moves == 0 {
            Next::Over(state.view.position.outcome())
        } else {
            Next::Turn(state.view.position.turn())
        }
    }

    #[inline]
    fn apply(
        state: &mut State,
        seat: Seat,
        square: Square,
        out: &mut impl Audience<Self>,
    ) -> Result<(), Illegal> {
        if seat != state.view.position.turn() {
            return Err(Illegal::OUT_OF_TURN);
        }
        if state.moves & square.bit() == 0 {
            return Err(Illegal("that square is taken or turns no disc"));
        }
        state.place(square, out);
        Ok(())
    }

    fn sit(rules: &Rules, seat: Seat) -> View {
        View::new(*rules, seat)
    }

    #[inline]
    fn observe(view: &mut View, event: &Event) -> Result<(), Contradiction> {
        view.observe(event)
    }

    #[inline]
    fn legal(view: &View, into: &mut Vec<Square>) {
        if view.position().turn() == view.seat() {
            into.extend(Square::each(view.position().moves(view.rules())));
        }
    }

    fn snapshot(state: &State, _: Seat) -> Event {
        Event::Snapshot(state.view.position)
    }

    fn hidden(_: &State, _: Seat) -> Option<Hidden> {
        None
    }

    fn check_rules(rules: &Rules) -> Result<(), RuleError> {
        if rules.opening_moves > 60 {
            return Err(RuleError::new("opening_moves", "a game has at most 60 moves"));
        }
        Ok(())
    }

    /// Players without chance in them would repeat one game, so matches start from varied openings.
    fn match_rules() -> Rules {
        Rules { opening_moves: 6, ..Rules::default() }
    }

    fn figures(state: &State, seat: Seat, into: &mut [Tally]) {
        if let [corners, by_colour @ ..] = into
            && let Some(wins) = by_colour.get_mut(seat.index())
        {
            corners.record((state.view.position.discs(seat) & board::CORNERS).count_ones());
            wins.record(state.view.position.leader() == Some(seat));
        }
    }
}
