//! The rules of a game, as the rest of the program sees them.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use ggzbot_formats::text::{Escaped, NotationError};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{DealSource, Figure, Hidden, Outcome, Seat, SeatSet, Tally};

/// Plain data that can be compared, stored and sent to another thread.
pub trait Data: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync {}

impl<T: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync> Data for T {}

/// The rules of one game, seen from above (`State`) and from one seat (`View`).
///
/// ```
/// use ggzbot_core::{DealSource, Game, Next, Seat, SeatSet, Seed};
/// use ggzbot_othello::{Event, Othello, Rules};
///
/// // The state tells events, and a view knows nothing but those.
/// let (rules, mut events) = (Rules::default(), Vec::new());
/// let out = &mut |_: SeatSet, event: &Event| events.push(event.clone());
/// let mut state = Othello::start(&rules, DealSource::new(Seed::new(1)), out);
/// Othello::apply(&mut state, Seat::FIRST, "f5".parse()?, out)?;
///
/// let Next::Turn(white) = Othello::next(&state) else { return Err("no turn".into()) };
/// let (mut view, mut legal) = (Othello::sit(&rules, white), Vec::new());
/// events.iter().try_for_each(|event| Othello::observe(&mut view, event))?;
/// Othello::legal(&view, &mut legal);
/// assert_eq!(legal.len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Game: Sized + 'static {
    /// The name that commands and configuration use.
    const NAME: &'static str;
    /// Other names that mean this game.
    const ALIASES: &'static [&'static str] = &[];
    /// The number of seats, at most [`Seat::LIMIT`].
    const SEATS: usize;
    /// The ways to seat two strategies (0 and 1) that together cancel the luck of a deal.
    const SEATINGS: &'static [&'static [u8]];
    /// What a match reports about each player beside wins and points.
    const FIGURES: &'static [Figure] = &[];
    /// The lead in points for a seat and game that `match --sprt` looks for, in a game whose
    /// seatings put one seat against several.
    const CLEAR_LEAD: f64 = 1.0;
    /// The rules that its serde form leaves out while they are off, so that programs and files which
    /// do not know them fit every other table.
    const OMITTED_SWITCHES: &'static [&'static str] = &[];
    /// Reads the view that a seat has from its events straight off the state. With it a match
    /// need not keep every view up, which is faster. The conformance suite compares the two.
    const VIEW_OF: Option<ViewOf<Self>> = None;

    /// Table options: a struct whose fields are the rule keys.
    type Rules: Data + Default;
    /// Everything. Only the referee and solvers hold one.
    type State: Clone + Send;
    /// What one seat knows.
    type View: Data;
    /// What a seat is told.
    type Event: Data;
    /// What a seat does. It has one text form.
    type Action: Data + Display + FromStr<Err = NotationError>;
    /// The account of a game that `replay` prints.
    type Transcript: Transcript<Self>;

    /// Begins a game.
    fn start(rules: &Self::Rules, deals: DealSource, out: &mut impl Audience<Self>) -> Self::State;

    /// Says who acts next.
    fn next(state: &Self::State) -> Next;

    /// Takes an action. A refused action changes nothing and tells nobody.
    fn apply(
        state: &mut Self::State,
        seat: Seat,
        action: Self::Action,
        out: &mut impl Audience<Self>,
    ) -> Result<(), Illegal>;

    /// Takes an action of a stored game. It also allows what the rules did before a correction.
    fn apply_stored(
        state: &mut Self::State,
        seat: Seat,
        action: Self::Action,
        out: &mut impl Audience<Self>,
    ) -> Result<(), Illegal> {
        Self::apply(state, seat, action, out)
    }

    /// Ends the game as a loss for a seat that gives up. Not every game allows that.
    fn resign(
        _state: &mut Self::State,
        _seat: Seat,
        _out: &mut impl Audience<Self>,
    ) -> Result<(), Illegal> {
        Err(Illegal("this game cannot be resigned"))
    }

    /// The view of a seat that has been told nothing yet.
    fn sit(rules: &Self::Rules, seat: Seat) -> Self::View;

    /// Adds an event to a view.
    fn observe(view: &mut Self::View, event: &Self::Event) -> Result<(), Contradiction>;

    /// Appends the actions that the view's seat may take now; none when it is not to act.
    fn legal(view: &Self::View, into: &mut Vec<Self::Action>);

    /// [`Game::legal`], as a new list.
    fn legal_actions(view: &Self::View) -> Vec<Self::Action> {
        let mut legal = Vec::new();
        Self::legal(view, &mut legal);
        legal
    }

    /// The event that brings a new view of `seat` into the running game, without its history.
    fn snapshot(state: &Self::State, seat: Seat) -> Self::Event;

    /// The cards that `seat` has no way to place; `None` in a game without secrets. The conformance
    /// suite swaps them to look for leaks.
    fn hidden(state: &Self::State, seat: Seat) -> Option<Hidden>;

    /// Refuses values that no game can be played with.
    fn check_rules(_rules: &Self::Rules) -> Result<(), RuleError> {
        Ok(())
    }

    /// The rules of a match before `--rules` changes them.
    fn match_rules() -> Self::Rules {
        Self::Rules::default()
    }

    /// The rules of the conformance suite's random games, for a game that would take too long.
    fn trial_rules() -> Self::Rules {
        Self::match_rules()
    }

    /// Whether two actions come to the same, so that advice to take one agrees with the other.
    fn are_alike(action: &Self::Action, other: &Self::Action) -> bool {
        action == other
    }

    /// What kind of choice was made among `legal`, in a game whose kinds are counted apart.
    fn kind_of_choice(_made: &Self::Action, _legal: &[Self::Action]) -> Option<&'static str> {
        None
    }

    /// Whether the action lets a [`Next::Window`] go by.
    fn declines(_action: &Self::Action) -> bool {
        false
    }

    /// Adds a seat's share of [`Game::FIGURES`] in a finished game to `into`, in their order.
    fn figures(_state: &Self::State, _seat: Seat, _into: &mut [Tally]) {}
}

/// The type of [`Game::VIEW_OF`]. The state lends a view that it holds, so that nothing is copied.
pub type ViewOf<G> = fn(&mut <G as Game>::State, Seat) -> &<G as Game>::View;

/// What a game waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Next {
    /// One seat must act.
    Turn(Seat),
    /// These seats each make a sealed choice. The game tells nothing until the last one is in.
    Together(SeatSet),
    /// These seats may act out of turn or decline, in seat order. Only public facts open a window.
    Window(SeatSet),
    /// The game has ended.
    Over(Outcome),
}

impl Next {
    /// The seats whose action is awaited.
    #[inline]
    pub fn seats(&self) -> SeatSet {
        match *self {
            Self::Turn(seat) => SeatSet::only(seat),
            Self::Together(seats) | Self::Window(seats) => seats,
            Self::Over(_) => SeatSet::EMPTY,
        }
    }
}

/// Those whom a game tells what happens.
pub trait Audience<G: Game> {
    /// Tells an event to the given seats.
    fn tell(&mut self, seats: SeatSet, event: &G::Event);

    /// Tells an event to the whole table.
    #[inline]
    fn announce(&mut self, event: &G::Event) {
        self.tell(SeatSet::all(G::SEATS), event);
    }
}

impl<G: Game, F: FnMut(SeatSet, &G::Event)> Audience<G> for F {
    #[inline]
    fn tell(&mut self, seats: SeatSet, event: &G::Event) {
        self(seats, event);
    }
}

/// Collects one game for people (`Display`) and for programs (`Serialize`).
pub trait Transcript<G: Game>: Default + Display + Serialize + Send {
    /// Notes an event that `view` has just observed. Results are read from the view, so that they
    /// are ours and not the teller's.
    fn note(&mut self, event: &G::Event, view: &G::View);

    /// How far the game has come, in words that let a reader find a choice in it.
    fn place(&self) -> Option<String> {
        None
    }
}

/// Why the rules refuse an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Illegal(pub &'static str);

impl Illegal {
    /// The seat is not the one to act.
    pub const OUT_OF_TURN: Self = Self("it is not that seat's turn");
}

/// How an event conflicts with what a view already knows.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Contradiction(pub String);

/// A rule that is unknown or has a value that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule `{}`: {}", Escaped(.key), Escaped(.problem))]
pub struct RuleError {
    /// The rule.
    pub key: String,
    /// What is wrong with it.
    pub problem: String,
}

impl RuleError {
    /// Says what is wrong with the rule `key`.
    pub fn new(key: &str, problem: impl Into<String>) -> Self {
        Self { key: key.to_owned(), problem: problem.into() }
    }
}
