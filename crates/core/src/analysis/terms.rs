//! What a game supplies so that its choices can be judged.

use super::position_text::{PositionError, PositionText, Vocabulary};
use crate::records::GameLog;
use crate::{Game, Seat};

/// A game's terms for judging choices, and its notation for positions.
pub struct Analysis<G: Game> {
    /// What values and losses count.
    pub unit: &'static str,
    /// The least loss that is a blunder.
    pub blunder: f64,
    /// Seats whose numbers are equal modulo this one always share their points.
    pub sides: usize,
    /// The kinds of decision. A choice between two kinds counts as the earlier.
    pub kinds: &'static [&'static str],
    /// The kind of an action.
    pub kind: fn(&G::View, &G::Action) -> &'static str,
    /// Solves the position of a view that has seen every hand.
    pub solve: Solve<G>,
    /// In a game without secrets, the choice that an event shows. The view is the one before it.
    pub public_choice: Option<PublicChoice<G>>,
    /// The event by which everybody lets a chance to act out of turn go by, if one is open.
    pub closing: fn(&G::View) -> Option<G::Event>,
    /// The rules that span several deals. A position is of one deal, and leaves them out.
    pub series_rules: &'static [&'static str],
    /// The words of its positions.
    pub vocabulary: Vocabulary,
    /// The game up to a typed position.
    pub read: fn(&PositionText, &G::Rules) -> Reading<G>,
    /// The same for a notation without keys. `None` if the text is not in it.
    pub read_plain: fn(&str) -> Option<Reading<G>>,
    /// The lines that `read` turns back into the position. `None` if some play was not seen.
    pub write: fn(&Moment<'_, G>) -> Option<String>,
}

/// The type of [`Analysis::solve`].
pub type Solve<G> = fn(&<G as Game>::View, Patience) -> Option<OpenValues<<G as Game>::Action>>;
/// The type of [`Analysis::public_choice`].
pub type PublicChoice<G> =
    fn(&<G as Game>::Event, &<G as Game>::View) -> Option<(Seat, <G as Game>::Action)>;
/// A game that ends where a seat is to choose, or why a text gives none.
pub type Reading<G> = Result<GameLog<G>, PositionError>;

/// A point of a game, for one seat.
pub struct Moment<'a, G: Game> {
    /// What the seat knows.
    pub view: &'a G::View,
    /// All that is recorded.
    pub open: &'a G::View,
    /// What the seat has been told.
    pub events: &'a [&'a G::Event],
}

/// How long a solver may take for one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Patience {
    /// It is one of many.
    Brief,
    /// Some seconds.
    Usual,
    /// However long it takes.
    Unlimited,
}

/// Exact values with all hands open.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenValues<A> {
    /// What they count.
    pub unit: &'static str,
    /// What the side of the seat to act ends with after each action.
    pub values: Vec<(A, i32)>,
}
