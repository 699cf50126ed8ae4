//! The part that decides.

use std::panic::{AssertUnwindSafe, RefUnwindSafe, catch_unwind};
use std::time::Instant;

use ggzbot_formats::text::Escaped;
use serde::Serialize;

use crate::appraisal::Appraiser;
use crate::clock::is_past;
use crate::{BotRng, Game, Outcome};

/// A way to play one seat for one game.
///
/// ```
/// use ggzbot_core::{Answer, Ask, BotRng, Fault, Game, Seat, Strategy};
/// use ggzbot_othello::{Othello, Rules, Square, View};
///
/// /// Leaves the opponent the fewest moves.
/// struct Cramp;
///
/// impl Strategy<Othello> for Cramp {
///     fn decide(&mut self, view: &View, ask: &Ask<Othello>, _: &mut BotRng) -> Answer<Othello> {
///         let board = view.position().board();
///         let replies = |square: &Square| board.play(*square).map(|next| next.moves().count());
///         ask.legal.iter().copied().min_by_key(replies).ok_or(Fault::Failed("no move".into()))
///     }
/// }
///
/// let view = Othello::sit(&Rules::default(), Seat::FIRST);
/// let legal = Othello::legal_actions(&view);
/// let square = Cramp.decide(&view, &Ask::new(&legal, None), &mut BotRng::seeded(1))?;
/// assert_eq!(square.to_string(), "d3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Strategy<G: Game>: Send {
    /// Chooses one of `ask.legal`. It is not called when there is only one.
    fn decide(&mut self, view: &G::View, ask: &Ask<G>, rng: &mut BotRng) -> Answer<G>;

    /// Gets ready to decide, such as by starting a program. A match calls it before its first game
    /// and before each timed decision, and does not count its time.
    fn prepare(&mut self) -> Result<(), Fault> {
        Ok(())
    }

    /// Called once, before any event.
    fn begin(&mut self, _view: &G::View) {}

    /// Called with each event that the seat is told.
    fn observe(&mut self, _event: &G::Event) {}

    /// A strategy that needs no [`Strategy::observe`] can say so, and save a match the calls.
    fn observes(&self) -> bool {
        true
    }

    /// Called when the game has ended.
    fn end(&mut self, _outcome: &Outcome) {}

    /// The reasons for the last decision.
    fn explain(&self) -> Option<Explanation> {
        None
    }

    /// Its way to value actions, with which it can judge in `review` and `analyse`.
    fn appraiser(&mut self) -> Option<&mut dyn Appraiser<G>> {
        None
    }
}

/// A strategy's action, or why it has none.
pub type Answer<G> = Result<<G as Game>::Action, Fault>;

/// A request for a decision.
#[non_exhaustive]
pub struct Ask<'a, G: Game> {
    /// The actions on offer. At a server's table they are the server's list.
    pub legal: &'a [G::Action],
    /// When a search should give its best answer so far.
    pub deadline: Option<Instant>,
    /// Until when nobody minds waiting, so that a search may do more than its usual work. It is the
    /// deadline, except at a server's table, where it is the end of the pace.
    pub spare_until: Option<Instant>,
    /// Under a clock for the whole game, the deadline is this decision's share of it. A strategy
    /// may then take until this time, at the cost of its later decisions.
    pub overtime_until: Option<Instant>,
    /// For how many of the best actions the asker would like the [explanation](Strategy::explain)
    /// to have values.
    pub candidates: usize,
    /// Says whether the asker has stopped waiting before the deadline.
    interruption: Option<&'a StopCheck<'a>>,
}

impl<G: Game> Clone for Ask<'_, G> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

/// Says whether it is time to stop.
pub type StopCheck<'a> = dyn Fn() -> bool + Sync + RefUnwindSafe + 'a;

impl<'a, G: Game> Ask<'a, G> {
    /// A request for one of `legal`.
    pub fn new(legal: &'a [G::Action], deadline: Option<Instant>) -> Self {
        Self {
            legal,
            deadline,
            spare_until: deadline,
            overtime_until: None,
            candidates: 1,
            interruption: None,
        }
    }

    /// The same, for an asker who would like the answer well before the deadline.
    #[must_use]
    pub fn with_spare_until(self, spare_until: Option<Instant>) -> Self {
        Self { spare_until, ..self }
    }

    /// The same, under a clock that allows an answer until this time.
    #[must_use]
    pub fn with_overtime_until(self, overtime_until: Option<Instant>) -> Self {
        Self { overtime_until, ..self }
    }

    /// The same, for an asker who would like the values of so many actions.
    #[must_use]
    pub fn with_candidates(self, candidates: usize) -> Self {
        Self { candidates, ..self }
    }

    /// The same, for an asker who may stop waiting before the deadline.
    #[must_use]
    pub fn interrupted_by(self, stop_check: &'a StopCheck<'a>) -> Self {
        Self { interruption: Some(stop_check), ..self }
    }

    /// Says whether a search should give its best answer so far.
    pub fn stop_check(&self) -> impl Fn() -> bool + Sync + RefUnwindSafe + use<'a, G> {
        let (deadline, interruption) = (self.deadline, self.interruption);
        move || is_past(deadline) || interruption.is_some_and(|is_interrupted| is_interrupted())
    }

    /// The place of a strategy's answer among the legal actions.
    #[inline]
    pub fn locate(&self, action: &G::Action) -> Result<usize, Fault> {
        let place = self.legal.iter().position(|legal| legal == action);
        place.ok_or_else(|| Fault::Illegal(action.to_string()))
    }

    /// The action that stands in for a missing answer: declining if possible, else any.
    pub fn fallback(&self, rng: &mut BotRng) -> usize {
        self.legal.iter().position(G::declines).unwrap_or_else(|| rng.below(self.legal.len()))
    }
}

/// Why a strategy gave no usable answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It gave up, for this reason.
    #[error("the strategy failed: {}", Escaped(.0))]
    Failed(String),
    /// It panicked with this message.
    #[error("the strategy panicked: {}", Escaped(.0))]
    Panicked(String),
    /// It missed the deadline.
    #[error("the strategy was late")]
    Late,
    /// It chose this action, which was not on offer.
    #[error("the strategy chose {}, which is not legal", Escaped(.0))]
    Illegal(String),
    /// It gives the game up. Where the game [allows that](Game::resign), it is a loss and no fault.
    #[error("the strategy resigned")]
    Resigned,
}

/// What stands for a resignation among the text forms of a game's actions.
pub const RESIGN: &str = "resign";

impl Fault {
    /// The fault of a strategy that is offered no action.
    pub fn nothing_legal() -> Self {
        Self::Failed("no action is on offer".to_owned())
    }
}

/// Why a strategy chose as it did.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The rule or method behind the choice.
    pub reason: String,
    /// Actions in text form with their values, best first.
    pub candidates: Vec<(String, f64)>,
    /// The standard error of the first value, and of each other's difference from it. It is empty
    /// if they are not known.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<f64>,
    /// How far the search saw.
    #[serde(skip)]
    pub horizon: Horizon,
}

/// How far a search saw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Horizon {
    /// It does not say.
    #[default]
    Unknown,
    /// So many moves ahead.
    Moves(u32),
    /// The values are exact.
    End,
}

impl Explanation {
    /// A reason, and the candidates that were weighed, if any.
    pub fn new(reason: impl Into<String>, candidates: Vec<(String, f64)>) -> Self {
        Self { reason: reason.into(), candidates, errors: Vec::new(), horizon: Horizon::Unknown }
    }

    /// The same, from a search that saw so far.
    #[must_use]
    pub fn with_horizon(self, horizon: Horizon) -> Self {
        Self { horizon, ..self }
    }

    /// The same, with the values rounded to so many decimals.
    pub fn rounded(
        reason: impl Into<String>,
        candidates: impl IntoIterator<Item = (impl ToString, f64)>,
        decimals: u32,
    ) -> Self {
        let named =
            |(action, value): (_, f64)| (ToString::to_string(&action), round(value, decimals));
        Self::new(reason, candidates.into_iter().map(named).collect())
    }

    /// The same, with the candidates' [errors](Self::errors) rounded to so many decimals.
    #[must_use]
    pub fn with_errors(self, errors: impl Iterator<Item = f64>, decimals: u32) -> Self {
        Self { errors: errors.map(|error| round(error, decimals)).collect(), ..self }
    }
}

fn round(value: f64, decimals: u32) -> f64 {
    let scale = f64::from(10u32.pow(decimals));
    (value * scale).round() / scale
}

/// Runs a strategy's code and turns a panic into a fault.
#[inline(always)]
pub fn guard<T>(call: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| Err(panicked(panic)))
}

#[cold]
fn panicked(panic: Box<dyn std::any::Any + Send>) -> Fault {
    let message = panic.downcast_ref::<&str>().copied();
    let message = message.or_else(|| panic.downcast_ref::<String>().map(String::as_str));
    Fault::Panicked(message.unwrap_or("no message").to_owned())
}

/// Plays any legal action with equal chance.
#[derive(Clone)]
pub(crate) struct Random;

impl<G: Game> Strategy<G> for Random {
    fn observes(&self) -> bool {
        false
    }

    fn decide(&mut self, _: &G::View, ask: &Ask<G>, rng: &mut BotRng) -> Answer<G> {
        rng.pick(ask.legal).cloned().ok_or_else(Fault::nothing_legal)
    }
}
