//! Our Othello strategies in other programs. `protocols/engines.md` describes both protocols.

mod clock;
mod gtp;
mod nboard;

use std::time::{Duration, Instant};

use ggzbot_core::{Ask, BotRng, Explanation, Fault, Game, Horizon, Seed, Series, StopCheck, guard};
use ggzbot_othello::records::MoveHistory;
use ggzbot_othello::{Othello, Rules, Square};
pub(crate) use gtp::Gtp;
pub(crate) use nboard::NBoard;

/// One side of a conversation in lines. It owns neither pipe nor thread.
pub(crate) trait Dialogue {
    /// Carries out a line, and gives each line of the answer to `say`. False ends the conversation.
    /// `is_interrupted` tells whether a line that [`Dialogue::interrupts`] is waiting.
    fn answer(
        &mut self,
        line: &str,
        is_interrupted: &StopCheck<'_>,
        say: &mut dyn FnMut(&str),
    ) -> bool;

    /// Whether a line should cut short the thinking on those before it.
    fn interrupts(_line: &str) -> bool {
        false
    }
}

/// A strategy that is asked about one position after another.
pub(crate) struct Thinker {
    series: Series<Othello>,
    /// How often it has been asked.
    questions: u64,
    rng: BotRng,
    move_time: Option<Duration>,
}

struct Choice {
    square: Square,
    /// In the strategy's own unit, if it gives one.
    value: Option<f64>,
    horizon: Horizon,
}

impl Thinker {
    pub(crate) fn new(series: Series<Othello>, seed: Seed, move_time: Option<Duration>) -> Self {
        Self { series, questions: 0, rng: BotRng::new(seed), move_time }
    }

    /// Tells a new instance the whole game, since the other program may jump between positions.
    /// The side to move must have the `moves`. `allowance` is the time that its clock leaves it.
    fn choose(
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
                Othello::observe(&mut view, event).map_err(|it| Fault::Failed(it.0))?;
                strategy.observe(event);
            }
            let square = strategy.decide(&view, &ask, &mut self.rng)?;
            ask.locate(&square)?;
            let Explanation { candidates, horizon, .. } = strategy.explain().unwrap_or_default();
            let value = candidates.into_iter().find(|(name, _)| *name == square.to_string());
            Ok(Choice { square, value: value.map(|(_, value)| value), horizon })
        })
    }

    /// The move to play; `None` if the side to move has none. A forced move takes no thought.
    fn play(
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
fn name(square: Square) -> String {
    square.to_string().to_ascii_uppercase()
}
