//! A strategy that another program asks about positions.

use std::time::{Duration, Instant};

use ggzbot_core::{Ask, BotRng, Explanation, Fault, Game, Horizon, Seed, Series, StopCheck, guard};
use ggzbot_othello::records::MoveHistory;
use ggzbot_othello::{Othello, Rules, Square};

/// A strategy that is asked about one position after another.
pub(crate) struct PositionStrategy {
    pub series: Series<Othello>,
    /// How often it has been asked.
    questions: u64,
    rng: BotRng,
    move_time: Option<Duration>,
}

pub(super) struct Choice {
    pub square: Square,
    /// In the strategy's own unit, if it gives one.
    pub value: Option<f64>,
    pub horizon: Horizon,
}

impl PositionStrategy {
    pub(crate) fn new(series: Series<Othello>, seed: Seed, move_time: Option<Duration>) -> Self {
        Self { series, questions: 0, rng: BotRng::new(seed), move_time }
    }

    /// Tells a new instance the whole game, since the other program may jump between positions.
    /// The side to move must have the `moves`. `allowance` is the time that its clock leaves it.
    pub(super) fn choose(
        &mut self,
        history: &MoveHistory,
        moves: &[Square],
        allowance: Option<Duration>,
        interruption: &StopCheck<'_>,
    ) -> Result<Choice, Fault> {
        let time = self.move_time.into_iter().chain(allowance).min();
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        let ask = Ask::new(moves, deadline).interrupted_by(interruption);
        self.questions += 1;
        guard(|| {
            let mut view = Othello::sit(&Rules::default(), history.position().turn());
            let mut strategy = (self.series)(self.questions);
            strategy.begin(&view);
            for event in history.events() {
                Othello::observe(&mut view, event).map_err(|error| Fault::Failed(error.0))?;
                strategy.observe(event);
            }
            let square = strategy.decide(&view, &ask, &mut self.rng)?;
            ask.locate(&square)?;
            let Explanation { candidates, horizon, .. } = strategy.explain().unwrap_or_default();
            let value = candidates.into_iter().find(|(name, _)| *name == square.to_string());
            Ok(Choice { square, value: value.map(|(_, value)| value), horizon })
        })
    }

    /// The move to play; `None` if the side to move has none. A forced move needs no search.
    pub(super) fn play(
        &mut self,
        history: &MoveHistory,
        allowance: Option<Duration>,
        interruption: &StopCheck<'_>,
    ) -> Result<Option<Choice>, Fault> {
        match history.position().board().moves().collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [square] => Ok(Some(Choice { square, value: None, horizon: Horizon::Unknown })),
            ref moves => self.choose(history, moves, allowance, interruption).map(Some),
        }
    }
}

/// Both protocols write squares in upper case.
pub(super) fn name(square: Square) -> String {
    square.to_string().to_ascii_uppercase()
}
