//! Portable Game Notation, as Othello programs and the collections of tournament games write it.

use super::{Claim, ParseResult, ParsedGame, ggf, move_list};

/// The tags that only a game between black and white has.
const IDENTIFYING_TAGS: [&str; 3] = ["Black", "White", "FEN"];
/// With the JSON fields that they become.
const LABELS: [(&str, &str); 4] = [
    ("Black", "black_player"),
    ("White", "white_player"),
    ("Event", "tournament"),
    ("Date", "date"),
];

/// `[Name "value"]` at the start of a text, and what follows it.
fn tag(text: &str) -> Option<(&str, String, &str)> {
    let quotes = ['"', '“', '”'];
    let (name, rest) = text.trim_start().strip_prefix('[')?.split_once(quotes)?;
    let name = Some(name.trim())
        .filter(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'))?;
    let ends = rest.match_indices(quotes).filter(|&(place, _)| !rest[..place].ends_with('\\'));
    let mut ends = ends.map(|(place, quote)| (place, rest[place + quote.len()..].trim_start()));
    let (end, after) = ends.find_map(|(place, after)| Some((place, after.strip_prefix(']')?)))?;
    Some((name, rest[..end].replace("\\\"", "\""), after))
}

pub(super) fn is_tag(line: &str) -> bool {
    tag(line).is_some()
}

pub(super) fn recognises(line: &str) -> bool {
    let mut tags = std::iter::successors(tag(line), |(.., rest)| tag(rest));
    tags.any(|(name, ..)| IDENTIFYING_TAGS.iter().any(|known| known.eq_ignore_ascii_case(name)))
}

/// One game, as it is put together from its lines.
#[derive(Default)]
pub(super) struct Reader {
    tags: Vec<(String, String)>,
    /// Without comments and variations.
    moves: String,
    is_in_comment: bool,
    /// How deep it is in variations.
    depth: usize,
    pub length: usize,
}

impl Reader {
    /// Whether a line belongs to this game, and is not the start of the next.
    pub(super) fn goes_on_with(&self, line: &str) -> bool {
        let is_repeated = |name: &str| self.tag(name).is_some();
        match tag(line) {
            Some((name, ..)) => self.moves.trim().is_empty() && !is_repeated(name),
            None => self.is_in_comment || !line.contains("(;") && self.ending().is_none(),
        }
    }

    pub(super) fn add(&mut self, mut line: &str) {
        self.length += line.len();
        while let Some((name, value, rest)) = tag(line).filter(|_| self.tags.len() < 100) {
            self.tags.push((name.to_owned(), value));
            line = rest;
        }
        for letter in line.chars() {
            match letter {
                _ if self.is_in_comment => self.is_in_comment = letter != '}',
                '{' => self.is_in_comment = true,
                ';' | '%' | '#' | '`' => break,
                '(' => self.depth += 1,
                ')' => self.depth = self.depth.saturating_sub(1),
                _ if self.depth == 0 => self.moves.push(letter),
                _ => {}
            }
            if "{}()".contains(letter) {
                self.moves.push(' ');
            }
        }
        self.moves.push(' ');
    }

    fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.trim())
    }

    /// The result that ends the moves.
    fn ending(&self) -> Option<&str> {
        let is_score = |word: &str| {
            word.contains('-')
                && word.starts_with(|c: char| c.is_ascii_digit())
                && word.chars().all(|c| c.is_ascii_digit() || "-/".contains(c))
        };
        self.moves.split_whitespace().next_back().filter(|&word| word == "*" || is_score(word))
    }

    pub(super) fn finish(self) -> ParseResult {
        if self.is_in_comment || self.depth > 0 {
            return Err("a comment or a variation is not closed".to_owned());
        }
        let known =
            |name| self.tag(name).filter(|value| !value.chars().all(|c| "?.-*".contains(c)));
        let is_ours = |variant: &&str| {
            ggf::is_othello(variant) || ["standard", "flipello"].contains(&&*variant.to_lowercase())
        };
        if let Some(other) = known("Variant").filter(|variant| !is_ours(variant)) {
            return Err(format!("it is a game of {other:.40}"));
        }
        let start = known("FEN").map(str::parse).transpose();
        let labels = LABELS.iter().filter_map(|&(name, key)| Some((key, known(name)?.to_owned())));
        let results = known("Result").into_iter().chain(self.ending());
        Ok(ParsedGame {
            start: start.map_err(|error| format!("FEN: {error}"))?,
            plies: move_list::plies(&self.moves),
            labels: labels.collect(),
            claims: results.flat_map(Claim::of_result).collect(),
        })
    }
}
