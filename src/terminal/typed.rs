//! What a person types, and what the terminal says back.

use std::collections::BTreeSet;

use ggzbot_core::presentation::{InputBinding, Tile};
use ggzbot_formats::text::{Escaped, join};

use crate::human::seat::{Audience, LobbyCommand, Turn};

/// How long the adviser may think about a hint.
const CANDIDATES_SHOWN: usize = 5;

pub(super) const HELP: &str = "Type a move, `?` for a hint, `auto` to play the hint, \
    `save [FILE]` to keep the games for `ggzbot replay`, or `quit`.";

/// A review shows every hand.
pub(super) const NO_REVIEW_YET: &str = "The review comes when the game is over.";

pub(super) const CHAT_HELP: &str = "`say TEXT` speaks to your table, `room TEXT` to the room and \
    `tell NAME TEXT` to one player. `tables` lists the tables.";

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Command<'a> {
    Hint,
    Auto,
    Save(Option<&'a str>),
    Review,
    Help,
    Quit,
    /// An error says what is missing.
    Lobby(Result<LobbyCommand, &'static str>),
    Other(&'a str),
}

impl<'a> Command<'a> {
    pub(super) fn read(line: &'a str) -> Self {
        let line = line.trim();
        let (word, rest) = line.split_once(' ').map_or((line, None), |(a, b)| (a, Some(b.trim())));
        let say = |audience, text: &str| Ok(LobbyCommand::Say(audience, text.trim().to_owned()));
        match (word.trim_start_matches('/').to_ascii_lowercase().as_str(), rest) {
            ("?" | "hint", None) => Self::Hint,
            ("auto", None) => Self::Auto,
            ("review", None) => Self::Review,
            ("help", None) => Self::Help,
            ("quit" | "exit", None) => Self::Quit,
            ("save", file) => Self::Save(file),
            ("say" | "room", None) => Self::Lobby(Err("Your words must follow.")),
            ("say", Some(text)) => Self::Lobby(say(Audience::Nearest, text)),
            ("room", Some(text)) => Self::Lobby(say(Audience::Room, text)),
            ("tell", rest) => Self::Lobby(match rest.and_then(|rest| rest.split_once(' ')) {
                Some((name, text)) => say(Audience::Player(name.to_owned()), text),
                None => Err("A name and your words must follow."),
            }),
            ("tables", None) => Self::Lobby(Ok(LobbyCommand::Tables)),
            ("standin", None) | ("stand", Some("in")) => Self::Lobby(Ok(LobbyCommand::StandIn)),
            _ => Self::Other(line),
        }
    }
}

/// Takes a choice's text form, with or without a word such as `discard:` and with the faces of
/// `tiles` for their names. Or else its label, or as much of it as no other choice shares.
pub(super) fn find(turn: &Turn, tiles: &[Tile], typed: &str) -> Result<usize, String> {
    let name = |word: &str| {
        let (face, rank) = word.split_at(word.find('=').unwrap_or(word.len()));
        let tile = tiles.iter().find(|tile| face.len() > 1 && tile.face.eq_ignore_ascii_case(face));
        format!("{}{rank}", tile.map_or(face, |tile| &tile.name))
    };
    let text = join(typed.split_whitespace().map(name), " ");
    let mut verbs: Vec<_> =
        turn.choices.iter().filter_map(|choice| Some(choice.text.split_once(':')?.0)).collect();
    verbs.dedup();
    let exact = (turn.find)(&text);
    let with_verb = || verbs.iter().find_map(|verb| (turn.find)(&format!("{verb}:{text}")).ok()?);
    let by_label =
        || turn.choices.iter().position(|choice| choice.binding.label.eq_ignore_ascii_case(typed));
    if let Some(choice) = exact.clone().ok().flatten().or_else(with_verb).or_else(by_label) {
        return Ok(choice);
    }
    let shown = Escaped(format!("{typed:.40}"));
    match (&resembling(turn, typed)[..], exact) {
        (&[(choice, _)], _) => Ok(choice),
        ([], Ok(_)) => Err(format!("`{shown}` is not one of your moves now.")),
        ([], Err(error)) => Err(format!("{error}.")),
        (several, _) => {
            let labels = several.iter().take(CANDIDATES_SHOWN).map(|(_, label)| label);
            Err(format!("`{shown}` could be {}.", join(labels, ", or ")))
        }
    }
}

/// The words that begin so, and the plays with these ranks, whatever a wild card stands for.
fn resembling<'a>(turn: &'a Turn, typed: &str) -> Vec<(usize, &'a str)> {
    let ranks = |text: &str| {
        let bare = text.split_whitespace().filter_map(|word| word.split('=').next());
        let mut words: Vec<_> = bare.map(str::to_lowercase).collect();
        words.sort();
        words
    };
    let (lower, wanted) = (typed.to_lowercase(), ranks(typed));
    let fits = |InputBinding { label, tiles, is_ordered, .. }: &InputBinding| match tiles.is_empty()
    {
        true => lower.starts_with(char::is_alphabetic) && label.to_lowercase().starts_with(&lower),
        false => !is_ordered && !typed.contains('=') && ranks(label) == wanted,
    };
    let mut labels = BTreeSet::new();
    let bindings = turn.choices.iter().map(|choice| &choice.binding).enumerate();
    let fitting = bindings.filter(|(_, binding)| fits(binding) && labels.insert(&binding.label));
    fitting.map(|(choice, binding)| (choice, binding.label.as_str())).collect()
}
