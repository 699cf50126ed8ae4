//! What a line of chat asks of a bot.

use crate::adapters::Level;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum ChatCommand {
    Help,
    Who,
    Play,
    Level(Change),
    StandIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Easier,
    Harder,
    To(Level),
    /// Back to what is configured.
    Normal,
}

fn change(word: &str) -> Option<Change> {
    Some(match word {
        "easier" | "weaker" => Change::Easier,
        "harder" | "stronger" => Change::Harder,
        "easy" => Change::To(Level::Easy),
        "medium" => Change::To(Level::Medium),
        "best" | "hard" => Change::To(Level::Best),
        "normal" => Change::Normal,
        _ => return None,
    })
}

/// A line in the open must start with the bot's name, and have a command next.
pub(super) fn parse_command(text: &str, name: &str, is_private: bool) -> Option<ChatCommand> {
    let (first, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
    let bare = first.strip_prefix('@').unwrap_or(first).trim_end_matches([':', ',']);
    let is_addressed = [first, bare].iter().any(|word| word.eq_ignore_ascii_case(name));
    let rest = if is_addressed { rest } else { Some(text).filter(|_| is_private)? }.to_lowercase();
    let words = rest.split(|c: char| !c.is_alphabetic());
    let words: Vec<&str> = words.filter(|word| !["", "please"].contains(word)).collect();
    // "Hard luck" is no command.
    let level = match words[..] {
        [word] | ["play" | "level" | "be" | "go", word, ..] => change(word),
        _ => None,
    };
    match words[..] {
        _ if level.is_some() => level.map(ChatCommand::Level),
        ["help" | "commands", ..] => Some(ChatCommand::Help),
        ["who" | "about" | "info", ..] => Some(ChatCommand::Who),
        ["play" | "come" | "join", ..] => Some(ChatCommand::Play),
        ["stand", "in", ..] | ["standin", ..] => Some(ChatCommand::StandIn),
        _ => is_private.then_some(ChatCommand::Help),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_to_the_bot_are_heard() {
        let heard = |text| parse_command(text, "ada", false);
        assert_eq!(heard("Ada, who are you?"), Some(ChatCommand::Who));
        assert_eq!(heard(" @ada  come and play"), Some(ChatCommand::Play));
        assert_eq!(heard("ada: !help"), Some(ChatCommand::Help));
        assert_eq!(heard("ada: Easier, please!"), Some(ChatCommand::Level(Change::Easier)));
        assert_eq!(heard("ada: play hard"), Some(ChatCommand::Level(Change::To(Level::Best))));
        assert_eq!(heard("ada: stand-in for bob"), Some(ChatCommand::StandIn));
        let talk = ["adam: help", "ada, nice play", "ada: hard luck", "I told ada: help"];
        for text in ["help", "ada", ""].into_iter().chain(talk) {
            assert_eq!(heard(text), None, "{text}");
        }
        assert_eq!(parse_command("hello?", "ada", true), Some(ChatCommand::Help));
    }
}
