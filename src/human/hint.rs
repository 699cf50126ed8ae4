//! What a strategy would do in a person's place.

use std::time::{Duration, Instant};

use ggzbot_core::Fault;
use ggzbot_core::runner::TimeLimit;
use ggzbot_formats::text::{Escaped, join};

use super::seat::{Hint, Turn};

pub(crate) const HINT_TIME: Duration = Duration::from_secs(5);
const CANDIDATES_SHOWN: usize = 5;

/// `name` gives what to call the choice in a place.
pub(crate) fn describe_hint(
    turn: &Turn,
    hint: &Result<Hint, Fault>,
    name: &dyn Fn(usize) -> String,
) -> String {
    let (choice, why) = match hint {
        Ok((choice, Some(why))) => (name(*choice), why),
        Ok((choice, None)) => return format!("Hint: {}.", name(*choice)),
        Err(fault) => return format!("There is no hint: {fault}."),
    };
    let value = |(text, value): &(String, f64)| {
        let place = turn.choices.iter().position(|choice| choice.text == *text);
        format!("{}: {}", place.map_or_else(|| text.clone(), name), (value * 100.0).round() / 100.0)
    };
    let values = join(why.candidates.iter().take(CANDIDATES_SHOWN).map(value), ", ");
    let values = if values.is_empty() { values } else { format!(" ({values})") };
    Escaped(format!("Hint: {choice}. Why: {}{values}.", why.reason)).to_string()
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
