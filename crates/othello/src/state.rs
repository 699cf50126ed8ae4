//! The referee's side: the position and the moves that it allows.

use ggzbot_core::{Audience, DealSource, Illegal, Next, Outcome, Seat, Verdict};

use crate::{Event, Othello, Position, Rules, SEATS, Square, View};

/// A whole game of Othello. Nothing is hidden, so it holds no more than a view.
#[derive(Clone, Debug)]
pub struct State {
    view: View,
    /// The moves of the side to move; none when the game is over.
    moves: u64,
    resigned: Option<Seat>,
}

impl State {
    pub(super) fn start(
        rules: Rules,
        mut deals: DealSource,
        out: &mut impl Audience<Othello>,
    ) -> Self {
        let mut state = Self {
            view: View::new(rules, Seat::FIRST),
            moves: Position::START.moves(&rules),
            resigned: None,
        };
        for _ in 0..rules.opening_moves {
            let choice = deals.draw(state.moves.count_ones() as usize);
            if let Some(square) = Square::each(state.moves).nth(choice) {
                state.place(square, out);
            }
        }
        state
    }

    /// The board and the side to move.
    pub fn position(&self) -> &Position {
        &self.view.position
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.view.rules
    }

    #[inline]
    pub(super) fn view(&mut self, seat: Seat) -> &View {
        self.view.seat = seat;
        &self.view
    }

    #[inline]
    pub(super) fn next(&self) -> Next {
        if self.moves == 0 {
            Next::Over(self.outcome())
        } else {
            Next::Turn(self.view.position.turn())
        }
    }

    #[inline]
    pub(super) fn apply(
        &mut self,
        seat: Seat,
        square: Square,
        out: &mut impl Audience<Othello>,
    ) -> Result<(), Illegal> {
        if seat != self.view.position.turn() {
            return Err(Illegal::OUT_OF_TURN);
        }
        if self.moves & square.bit() == 0 {
            return Err(Illegal("that square is taken or turns no disc"));
        }
        self.place(square, out);
        Ok(())
    }

    /// A resigned game counts as lost by all 64 discs.
    pub(super) fn outcome(&self) -> Outcome {
        let Some(loser) = self.resigned else { return self.view.position.outcome() };
        Outcome::new(
            SEATS,
            |seat| if seat == loser { (0, Verdict::Loss) } else { (64, Verdict::Win) },
        )
    }

    pub(super) fn resign(
        &mut self,
        seat: Seat,
        out: &mut impl Audience<Othello>,
    ) -> Result<(), Illegal> {
        if self.next() != Next::Turn(seat) {
            return Err(Illegal::OUT_OF_TURN);
        }
        (self.resigned, self.moves) = (Some(seat), 0);
        out.announce(&Event::Resigned { seat });
        Ok(())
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
