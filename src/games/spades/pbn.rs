//! The tags of Portable Bridge Notation 2.1, as far as deals need them.

const KEPT: [&str; 5] = ["Deal", "Board", "Dealer", "Declarer", "Play"];

/// One game's tags.
#[derive(Clone, Debug, Default)]
pub(super) struct Game {
    /// The line of its deal.
    pub line: usize,
    values: [Option<String>; KEPT.len()],
}

impl Game {
    /// The value of a tag, unless it is missing or marked as unknown.
    pub(super) fn tag(&self, name: &str) -> Option<&str> {
        let value = self.values[KEPT.iter().position(|kept| *kept == name)?].as_deref()?;
        Some(value).filter(|value| !["", "?", "-"].contains(value))
    }
}

#[derive(Default)]
struct Reader {
    games: Vec<Game>,
    game: Game,
    is_in_comment: bool,
}

/// Every game that has a `Deal` tag. A line with just such a tag's value is a game too.
pub(super) fn games(text: &str) -> Vec<Game> {
    let mut reader = Reader::default();
    for (number, line) in (1..).zip(text.lines()) {
        match line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}') {
            line if reader.is_in_comment => reader.scan(line, number),
            "" => reader.end_game(),
            line if line.starts_with('%') => {}
            line if line.get(1..2) == Some(":") && line.contains('.') => {
                reader.set("Deal", line, number)
            }
            line => reader.scan(line, number),
        }
    }
    reader.end_game();
    reader.games
}

impl Reader {
    fn scan(&mut self, mut rest: &str, number: usize) {
        loop {
            let marks: &[char] = if self.is_in_comment { &['}'] } else { &['[', '{', ';'] };
            let Some((mark, after)) = rest.find(marks).map(|place| rest[place..].split_at(1))
            else {
                return;
            };
            rest = after;
            match mark {
                ";" => return,
                "[" => rest = self.read_tag(after, number),
                _ => self.is_in_comment = mark == "{",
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
        let Some(place) = KEPT.iter().position(|kept| kept.eq_ignore_ascii_case(name)) else {
            return;
        };
        // A tag that comes again starts a new game, whether or not an empty line came between.
        if self.game.values[place].is_some() {
            self.end_game();
        }
        let inherited = || self.games.last()?.values[place].clone();
        self.game.values[place] =
            if value == "#" { inherited() } else { None }.or_else(|| Some(value.to_owned()));
        if place == 0 {
            self.game.line = number;
        }
    }

    fn end_game(&mut self) {
        let game = std::mem::take(&mut self.game);
        self.games.extend(game.values[0].is_some().then_some(game));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_hide_tags_and_values_hide_comments() {
        let text = r##"% PBN 2.1 [Deal "no"]
[Event "A \"{\" ; cup"] [Board "7"]
{ [Deal "no"]

} [Deal "first"] ; [Dealer "no"]
[Auction "N"]
1S Pass {alert} 4S AP

[board "8"][Dealer "?"]
[Deal "#"]
[Board "9"]
[Deal "cut
W:bare.deal"##;
        let games = games(text);
        let found: Vec<_> = games
            .iter()
            .map(|it| (it.line, it.tag("Board"), it.tag("Deal").unwrap(), it.tag("Dealer")))
            .collect();
        let expected = [
            (5, Some("7"), "first", None),
            (10, Some("8"), "first", None),
            (12, Some("9"), "cut", None),
            (13, None, "W:bare.deal", None),
        ];
        assert_eq!(found, expected);
    }
}
