//! What a strategy would do in a person's place.

use std::fmt;
use std::time::{Duration, Instant};

use ggzbot_core::runner::TimeLimit;
use ggzbot_core::{Explanation, Fault};
use ggzbot_formats::text::{Escaped, join};

use super::seat::{Hint, Turn};

pub(crate) const HINT_TIME: Duration = Duration::from_secs(5);
const CANDIDATES_SHOWN: usize = 5;

/// A hint in words that are safe to print.
pub(crate) struct HintText {
    pub advice: String,
    pub why: Option<String>,
}

impl fmt::Display for HintText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.advice)?;
        self.why.iter().try_for_each(|why| write!(f, " {why}"))
    }
}

/// `name` gives what to call the choice in a place.
pub(crate) fn describe_hint(
    turn: &Turn,
    hint: &Result<Hint, Fault>,
    name: &dyn Fn(usize) -> String,
) -> HintText {
    let (advice, why) = match hint {
        Ok((choice, why)) => (format!("Hint: {}.", name(*choice)), why.as_ref()),
        Err(fault) => (format!("There is no hint: {fault}."), None),
    };
    let value = |(text, value): &(String, f64)| {
        let place = turn.choices.iter().position(|choice| choice.text == *text);
        format!("{}: {}", place.map_or_else(|| text.clone(), name), (value * 100.0).round() / 100.0)
    };
    let reasons = |why: &Explanation| {
        let values = join(why.candidates.iter().take(CANDIDATES_SHOWN).map(value), ", ");
        let values = if values.is_empty() { values } else { format!(" ({values})") };
        Escaped(format!("Why: {}{values}.", why.reason)).to_string()
    };
    HintText { advice: Escaped(advice).to_string(), why: why.map(reasons) }
}

/// The work of finding a hint, which a turn offers once.
pub(crate) fn take_hint(turn: &mut Turn) -> impl FnOnce() -> Result<Hint, Fault> + Send + use<> {
    let (job, is_forced) = (turn.hint.take(), turn.choices.len() == 1);
    move || match job {
        _ if is_forced => Ok((0, None)),
        Some(think) => {
            think(Some(TimeLimit { deadline: Instant::now() + HINT_TIME, spare_until: None }))
        }
        None => Err(Fault::Failed("the game cannot be followed".to_owned())),
    }
}
