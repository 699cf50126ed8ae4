//! What a person types, and what the terminal says back.

use crate::game::Fault;
use crate::game::guest::{Hint, Turn};
use crate::game::text::{Inert, join};

const CANDIDATES_SHOWN: usize = 5;

pub(super) const HELP: &str = "Type a move, `?` for a hint, `auto` to play the hint, \
    `save [FILE]` to keep the games for `ggzbot replay`, or `quit`.";

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Command<'a> {
    Hint,
    Auto,
    Save(Option<&'a str>),
    Help,
    Quit,
    Other(&'a str),
}

impl<'a> Command<'a> {
    pub(super) fn read(line: &'a str) -> Self {
        let line = line.trim();
        let (word, rest) = line.split_once(' ').map_or((line, None), |(a, b)| (a, Some(b.trim())));
        match (word.to_ascii_lowercase().as_str(), rest) {
            ("?" | "hint", None) => Self::Hint,
            ("auto", None) => Self::Auto,
            ("help", None) => Self::Help,
            ("quit" | "exit", None) => Self::Quit,
            ("save", file) => Self::Save(file),
            _ => Self::Other(line),
        }
    }
}

/// Takes a choice's text form, with or without a word such as `discard:`, or else its label, or
/// the start of one word that no other choice shares.
pub(super) fn find(turn: &Turn, typed: &str) -> Result<usize, String> {
    let mut verbs: Vec<_> =
        turn.choices.iter().filter_map(|it| Some(it.text.split_once(':')?.0)).collect();
    verbs.dedup();
    let exact = (turn.find)(typed);
    let with_verb =
        || verbs.iter().find_map(|verb| (turn.find)(&format!("{verb}:{typed}")).ok()?);
    let (lower, labels) = (typed.to_lowercase(), turn.choices.iter().map(|it| &it.gesture));
    let by_label = || labels.clone().position(|it| it.label.to_lowercase() == lower);
    let by_start = || {
        let mut words = labels
            .clone()
            .enumerate()
            .filter(|(_, it)| it.tiles.is_empty() && it.label.to_lowercase().starts_with(&lower));
        let only = words.next().filter(|_| words.next().is_none());
        only.filter(|_| lower.starts_with(char::is_alphabetic)).map(|(place, _)| place)
    };
    let found = exact.clone().ok().flatten().or_else(with_verb).or_else(by_label).or_else(by_start);
    found.ok_or_else(|| match exact {
        Ok(_) => format!("`{}` is not one of your moves now.", Inert(format_args!("{typed:.40}"))),
        Err(error) => format!("{error}."),
    })
}

/// `name` gives what to call the choice in a place.
pub(super) fn tell_hint(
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
        format!(
            "{} {:+}",
            place.map_or_else(|| text.clone(), name),
            (value * 100.0).round() / 100.0
        )
    };
    let values = join(why.candidates.iter().take(CANDIDATES_SHOWN).map(value), ", ");
    let values = if values.is_empty() { values } else { format!(" ({values})") };
    Inert(format!("Hint: {choice}. Why: {}{values}.", why.reason)).to_string()
}

/// The work of finding a hint, which a turn offers once.
pub(super) fn take_hint(turn: &mut Turn) -> impl FnOnce() -> Result<Hint, Fault> + Send + use<> {
    let (thought, is_forced) = (turn.hint.take(), turn.choices.len() == 1);
    move || match thought {
        _ if is_forced => Ok((0, None)),
        Some(think) => think(Some(std::time::Instant::now() + super::HINT_TIME)),
        None => Err(Fault::Failed("the game cannot be followed".to_owned())),
    }
}
