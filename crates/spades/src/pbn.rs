//! The tags of Portable Bridge Notation 2.1, as far as deals need them.

use std::borrow::Cow;

use ggzbot_core::solving::{MOST_POSITIONS, ReadError};
use ggzbot_formats::written::{bare, is_filler};

const KEPT: [&str; 6] = ["Deal", "Board", "Dealer", "Declarer", "Play", "Contract"];
const DEAL: usize = 0;
/// Values are cut off here. A deal has 69 characters.
const LONGEST_VALUE: usize = 120;

type Values = [Option<String>; KEPT.len()];

/// One game's tags.
#[derive(Clone, Debug, Default)]
pub(super) struct Game {
    /// The line of its deal, or else of its last tag.
    pub line: usize,
    values: Values,
    /// Stands for the games that an unclosed comment has hidden.
    is_hidden: bool,
}

impl Game {
    /// The value of a tag, unless it is missing or marked as unknown.
    pub(super) fn tag(&self, name: &str) -> Option<&str> {
        let value = self.values[KEPT.iter().position(|kept| *kept == name)?].as_deref()?;
        Some(value).filter(|value| !["", "?", "-"].contains(value))
    }

    pub(super) fn deal(&self) -> Result<&str, &'static str> {
        self.tag("Deal").ok_or(match self.is_hidden {
            true => "a `{` is not closed, so it hides the rest of the file",
            false => "the game has no Deal tag, or an empty one",
        })
    }
}

#[derive(Default)]
struct Reader {
    games: Vec<Game>,
    game: Game,
    /// What `#` stands for, and what `##` has set for all later games.
    previous: Values,
    standing: Values,
    /// The line on which an open comment began.
    comment: Option<usize>,
}

fn lines(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    (1..).zip(text.lines().map(bare)).filter(|(_, line)| !line.starts_with('%'))
}

fn is_deal(line: &str) -> bool {
    let starts_with_seat = line.starts_with(|letter| "NESWnesw".contains(letter));
    starts_with_seat && line.get(1..2) == Some(":") && line.contains('.')
}

/// The games of a PBN file, or of a list with a `Deal` tag's value on each line.
pub(super) fn games(text: &str) -> Result<Vec<Game>, ReadError> {
    let has_tags = lines(text).any(|(_, line)| line.starts_with('['));
    if !has_tags && !lines(text).any(|(_, line)| is_deal(&line)) {
        return Ok(Vec::new());
    }
    // A damaged deal is no title. Four hands have twelve dots.
    let is_title = |line: &str| !has_tags && !is_deal(line) && line.matches('.').count() < 6;
    // Where no tag follows another directly, the file is double-spaced and its gaps mean nothing.
    let mut pairs = lines(text).zip(lines(text).skip(1));
    let gaps_end_games = pairs.any(|((_, a), (_, b))| a.starts_with('[') && b.starts_with('['));
    let mut reader = Reader::default();
    for (number, line) in lines(text).skip_while(|(_, line)| is_title(line)) {
        match &*line {
            line if reader.comment.is_some() => reader.scan(line, number),
            "" if gaps_end_games => reader.end_game(),
            line if is_deal(line) || !(has_tags || is_filler(line)) => {
                reader.set("Deal", line, number);
            }
            line => reader.scan(line, number),
        }
    }
    reader.end_game();
    let hidden = reader.comment.map(|line| Game { line, is_hidden: true, ..Game::default() });
    reader.games.extend(hidden);
    if reader.games.len() > MOST_POSITIONS { Err(ReadError::TooMany) } else { Ok(reader.games) }
}

impl Reader {
    fn scan(&mut self, mut rest: &str, number: usize) {
        loop {
            let marks: &[char] = if self.comment.is_some() { &['}'] } else { &['[', '{', ';'] };
            let Some((mark, after)) = rest.find(marks).map(|place| rest[place..].split_at(1))
            else {
                return;
            };
            rest = after;
            match mark {
                ";" => return,
                "[" => rest = self.read_tag(after, number),
                _ => self.comment = (mark == "{").then_some(number),
            }
        }
    }

    /// Reads `Name "value"`, and returns what follows. A missing quote is forgiven, so that a
    /// damaged deal gets its own error and is not passed over.
    fn read_tag<'a>(&mut self, text: &'a str, number: usize) -> &'a str {
        let is_quote = |c: char| "\"“”".contains(c);
        let text = text.trim_start();
        let (name, rest) =
            text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
        let quoted = rest.trim_start().strip_prefix(is_quote);
        let (rest, mut is_escaped) = (quoted.unwrap_or(rest), false);
        let is_end = |c: char| {
            let was_escaped = is_escaped;
            is_escaped = c == '\\' && !was_escaped;
            if quoted.is_some() { is_quote(c) && !was_escaped } else { c == ']' }
        };
        let (value, rest) = rest.split_once(is_end).unwrap_or((rest, ""));
        self.set(name, value.trim(), number);
        rest
    }

    fn set(&mut self, name: &str, value: &str, number: usize) {
        let place = KEPT.iter().position(|kept| kept.eq_ignore_ascii_case(name));
        let Some(place) = place.filter(|_| self.games.len() <= MOST_POSITIONS) else { return };
        // A tag that comes again starts a new game, whether or not an empty line came between.
        if self.game.values[place].is_some() {
            self.end_game();
        }
        let own = value.trim_start_matches('#').chars().take(LONGEST_VALUE).collect();
        if value != "#" {
            self.previous[place] = Some(own);
        }
        if value.starts_with("##") {
            self.standing[place].clone_from(&self.previous[place]);
        }
        if self.game.values[DEAL].is_none() {
            self.game.line = number;
        }
        self.game.values[place] = Some(self.previous[place].clone().unwrap_or_default());
    }

    /// A game with neither board nor deal is a template, which some programs put first.
    fn end_game(&mut self) {
        let mut game = std::mem::take(&mut self.game);
        if game.tag("Deal").or(game.tag("Board")).is_some() {
            let missing =
                game.values.iter_mut().zip(&self.standing).filter(|(value, _)| value.is_none());
            missing.for_each(|(value, standing)| value.clone_from(standing));
            self.games.push(game);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let show = |game: &Game| {
            let [board, dealer] = ["Board", "Dealer"].map(|name| game.tag(name).unwrap_or("-"));
            let deal = game.deal().unwrap_or_else(|error| error);
            format!("{} {board} {dealer} {deal:.13}", game.line)
        };
        games(text).unwrap().iter().map(show).collect()
    }

    #[test]
    fn comments_hide_tags_and_values_hide_comments() {
        let text = r###"% PBN 2.1 [Deal "no"]
[Event "A \"{\" ; cup"] [Board "7"]
{ [Deal "no"]

} [Deal "first"] ; [Dealer "no"]
[Auction "N"]
1S Pass {alert} 4S AP

[board "8"][Dealer "##E"]
[Deal "#"]
[Board "9"]
[Deal "cut"###;
        assert_eq!(read(text), ["5 7 - first", "10 8 E first", "12 9 E cut"]);
    }

    #[test]
    fn no_game_is_passed_over_in_silence() {
        let text = "[Board \"\"]\n[Deal \"\"]\n\n[Board \"1\"]\n[Dael \"a\"]\n\n[Deal \"b\"] {\n[Deal \"c\"]";
        assert_eq!(read(text), ["4 1 - the game has ", "7 - - b", "7 - - a `{` is not "]);
        assert_eq!(read("\"N:a.\"\n\n# note\n2. N:b."), ["1 - - N:a.", "4 - - 2. N:b."]);
        assert!(read("a letter").is_empty());
    }

    #[test]
    fn double_spacing_does_not_part_a_game() {
        let game = |board| format!("[Board \"{board}\"]\n\n[Dealer \"S\"]\n\n[Deal \"a\"]\n\n\n\n");
        assert_eq!(read(&(game(1) + &game(2))), ["5 1 S a", "13 2 S a"]);
    }
}
