//! The referee's side: the position and the moves that it allows.

use ggzbot_core::checks::require;
use ggzbot_core::{
    Audience, Contradiction, DealSource, Figure, Game, Hidden, Illegal, Next, Outcome, RuleError,
    Seat, Tally, Verdict, ViewOf,
};

use crate::{Event, Othello, Position, Rules, SEATS, Square, Transcript, View, figures};

/// A whole game of Othello. Nothing is hidden, so it holds no more than a view.
#[derive(Clone, Debug)]
pub struct State {
    view: View,
    /// The moves of the side to move; none when the game is over.
    moves: u64,
    resigned: Option<Seat>,
}

impl State {
    /// The board and the side to move.
    pub fn position(&self) -> &Position {
        &self.view.position
    }

    /// A game that goes on from a view.
    pub(super) fn resumed(view: View) -> Self {
        Self { moves: view.position.moves(&view.rules), view, resigned: None }
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.view.rules
    }

    #[inline]
    fn view(&mut self, seat: Seat) -> &View {
        self.view.seat = seat;
        &self.view
    }

    /// A resigned game counts as lost by all 64 discs.
    pub(super) fn outcome(&self) -> Outcome {
        let Some(loser) = self.resigned else { return self.view.position.outcome() };
        let result = |seat| if seat == loser { (0, Verdict::Loss) } else { (64, Verdict::Win) };
        Outcome::new(SEATS, result)
    }

    #[inline]
    fn place(&mut self, square: Square, out: &mut impl Audience<Othello>) {
        self.view.position = self.view.position.after(square);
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
    const OMITTED_SWITCHES: &'static [&'static str] = &["overlooks_a1"];
    const FIGURES: &'static [Figure] = &figures::FIGURES;
    const VIEW_OF: Option<ViewOf<Self>> = Some(State::view);

    type Rules = Rules;
    type State = State;
    type View = View;
    type Event = Event;
    type Action = Square;
    type Transcript = Transcript;

    fn start(rules: &Rules, mut deals: DealSource, out: &mut impl Audience<Self>) -> State {
        let moves = Position::START.moves(rules);
        let mut state = State { view: View::new(*rules, Seat::FIRST), moves, resigned: None };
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
            Next::Over(state.outcome())
        } else {
            Next::Turn(state.position().turn())
        }
    }

    #[inline]
    fn apply(
        state: &mut State,
        seat: Seat,
        square: Square,
        out: &mut impl Audience<Self>,
    ) -> Result<(), Illegal> {
        require(seat == state.position().turn(), Illegal::OUT_OF_TURN.0)?;
        require(state.moves & square.bit() != 0, "that square is taken or turns no disc")?;
        state.place(square, out);
        Ok(())
    }

    fn resign(state: &mut State, seat: Seat, out: &mut impl Audience<Self>) -> Result<(), Illegal> {
        require(Self::next(state) == Next::Turn(seat), Illegal::OUT_OF_TURN.0)?;
        (state.resigned, state.moves) = (Some(seat), 0);
        out.announce(&Event::Resigned { seat });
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
        view.legal(into);
    }

    fn snapshot(state: &State, _: Seat) -> Event {
        Event::Snapshot(*state.position())
    }

    fn hidden(_: &State, _: Seat) -> Option<Hidden> {
        None
    }

    fn check_rules(rules: &Rules) -> Result<(), RuleError> {
        rules.check()
    }

    /// Players without chance in them would repeat one game, so matches start from varied openings.
    fn match_rules() -> Rules {
        Rules { opening_moves: 6, ..Rules::default() }
    }

    fn figures(state: &State, seat: Seat, into: &mut [Tally]) {
        figures::tally(state.position(), state.outcome(), seat, into);
    }
}
