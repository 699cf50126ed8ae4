//! A position as a person types it. `protocols/typed-positions.md` describes the format.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use ggzbot_formats::text::{Escaped, suggest};
use ggzbot_formats::written::{bare, is_filler};

use crate::rules::{RuleMap, amend};
use crate::{Game, NotationError, Seat, named_seat, numbered_seat};

/// The keys of every game.
const COMMON_KEYS: [&str; 8] =
    ["version", "game", "rules", "seat", "hand", "played", "best", "note"];
/// Each of these adds to the moves, and may come again.
const MOVE_KEYS: [&str; 5] = ["moves", "bids", "play", "trick", "reservations"];
/// Several times what a deal can have.
const MOST_MOVES: usize = 1000;
const VERSION: &str = "1";

/// Why a text is no position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .line.map(|line| format!("line {line}: ")).unwrap_or_default(), Escaped(.cause))]
pub struct PositionError {
    /// Where, if one line is to blame.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl PositionError {
    /// An error of the position as a whole.
    pub fn new(cause: impl ToString) -> Self {
        Self { line: None, cause: cause.to_string() }
    }
}

type Result<T> = std::result::Result<T, PositionError>;

/// The words that a game adds to the format.
#[derive(Clone, Copy, Debug)]
pub struct Vocabulary {
    /// Its own keys.
    pub keys: &'static [&'static str],
    /// What each seat is called beside its number.
    pub seats: &'static [&'static str],
}

impl Vocabulary {
    /// A seat by its number or name.
    pub fn seat(&self, text: &str) -> std::result::Result<Seat, String> {
        named_seat(text, self.seats).map_or_else(|| numbered_seat(text, self.seats.len()), Ok)
    }

    /// The one spelling of a key.
    fn key(&self, text: &str) -> Option<String> {
        let key = text.trim().to_lowercase();
        let stem = key.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ' ');
        let holder = key.strip_prefix("hand").map(|rest| rest.trim_matches([' ', '_']));
        let name = Some(key.as_str()).filter(|key| self.seats.contains(key));
        match holder.or(name).and_then(|seat| self.seat(seat).ok()) {
            Some(seat) => Some(format!("hand {seat}")),
            None if MOVE_KEYS.contains(&stem) => Some(MOVE_KEYS[0].to_owned()),
            None => self.all_keys().any(|known| known == key).then_some(key),
        }
    }

    fn all_keys(&self) -> impl Iterator<Item = &'static str> {
        COMMON_KEYS.iter().chain(&MOVE_KEYS).chain(self.keys).copied()
    }
}

/// The value of a key.
#[derive(Clone, Debug)]
pub struct Field {
    /// Where it starts.
    pub line: usize,
    /// What follows the key.
    pub text: String,
}

impl Field {
    /// An error in this line.
    pub fn error(&self, cause: impl ToString) -> PositionError {
        PositionError { line: Some(self.line), cause: cause.to_string() }
    }

    /// Its words.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let is_gap = |letter: char| letter.is_whitespace() || ",;|/".contains(letter);
        self.text.split(is_gap).filter(|word| !matches!(*word, "" | "-" | "–" | "—"))
    }

    /// Its words as cards or the like, which may also have dots between them.
    pub fn list<T: FromStr<Err = NotationError>>(&self) -> Result<Vec<T>> {
        let words = self.words().flat_map(|word| word.split('.')).filter(|word| !word.is_empty());
        words.map(|word| word.parse().map_err(|error| self.error(error))).collect()
    }

    /// `N` whole numbers, none further from 0 than `limit`.
    pub fn numbers<const N: usize>(&self, limit: i32) -> Result<[i32; N]> {
        let read = |word: &str| {
            word.replace('−', "-").parse().ok().filter(|number| (-limit..=limit).contains(number))
        };
        let numbers: Option<Vec<i32>> = self.words().map(read).collect();
        let wanted =
            if N == 1 { "a whole number".to_owned() } else { format!("{N} whole numbers") };
        let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
        numbers.ok_or_else(|| self.error(format!("it takes {wanted} of at most {limit}")))
    }
}

/// One word of the moves.
#[derive(Clone, Debug)]
pub struct Move {
    /// Its line.
    pub line: usize,
    /// The seat that is written before it, as in `2:kontra`.
    pub seat: Option<Seat>,
    /// The rest.
    pub text: String,
}

impl Move {
    /// It as an action.
    pub fn parse<A: FromStr<Err = NotationError>>(&self) -> Result<A> {
        self.text.parse().map_err(|error| self.error(error))
    }

    /// An error in its line.
    pub fn error(&self, cause: impl ToString) -> PositionError {
        PositionError { line: Some(self.line), cause: cause.to_string() }
    }

    /// The rules do not allow a seat this move.
    pub fn refusal(&self, seat: Seat, cause: impl Display) -> PositionError {
        self.error(format!("seat {seat} chooses {:.40}, but {cause}", self.text))
    }
}

/// The keys of a position with their values.
#[derive(Clone, Debug)]
pub struct PositionText {
    vocabulary: Vocabulary,
    fields: BTreeMap<String, Field>,
    /// It is told only once the text is known to be of this game.
    unknown_key: Option<PositionError>,
    /// All that has been done, in order.
    pub moves: Vec<Move>,
}

impl PositionText {
    /// `None` if the text has neither hands, moves nor a board under a key.
    pub fn parse(text: &str, vocabulary: Vocabulary) -> Option<Result<Self>> {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !is_filler(line));
        let lines = lines.map(|(number, line)| {
            let line = bare(line);
            (number, line.split(" #").next().unwrap_or_default().replace('\u{a0}', " "))
        });
        let key = |line: &str| vocabulary.key(line.split_once([':', '='])?.0);
        let is_main =
            |key: String| ["hand", "moves", "board"].iter().any(|own| key.starts_with(own));
        let is_position = lines.clone().any(|(_, line)| key(&line).is_some_and(is_main));
        // What stands above the first key is a title.
        is_position.then(|| Self::of(lines.skip_while(|(_, line)| key(line).is_none()), vocabulary))
    }

    fn of(lines: impl Iterator<Item = (usize, String)>, vocabulary: Vocabulary) -> Result<Self> {
        let mut position =
            Self { vocabulary, fields: BTreeMap::new(), unknown_key: None, moves: Vec::new() };
        let mut key = String::new();
        for (line, text) in lines {
            let (head, rest) = text.split_once([':', '=']).unwrap_or_default();
            let known = vocabulary.key(head);
            let field =
                Field { line, text: if known.is_some() { rest } else { &text }.trim().into() };
            let is_keyed = rest.starts_with([' ', '\t']) && head.starts_with(char::is_alphabetic);
            match known {
                Some(new) if new != "note" && position.fields.contains_key(&new) => {
                    return Err(field.error(format!("`{new}` is given twice")));
                }
                Some(new) => key = new,
                None if is_keyed && key != "note" => {
                    let advice = suggest(&head.trim().to_lowercase(), vocabulary.all_keys());
                    position
                        .unknown_key
                        .get_or_insert(field.error(format!("`{head:.40}` is no key; {advice}")));
                    "note".clone_into(&mut key);
                }
                None => {}
            }
            if key == MOVE_KEYS[0] {
                let moves = position.moves_of(&field)?;
                position.moves.extend(moves);
            } else if let Some(earlier) = position.fields.get_mut(&key) {
                earlier.text.extend([" ", &field.text]);
            } else {
                position.fields.insert(key.clone(), field);
            }
            if position.moves.len() > MOST_MOVES {
                let cause = format!("it has more than {MOST_MOVES} moves");
                return Err(PositionError { line: Some(line), cause });
            }
        }
        match position.field("version") {
            Some(field) if field.text != VERSION => {
                Err(field.error(format!("this release reads only version {VERSION}")))
            }
            _ => Ok(position),
        }
    }

    /// The words of a field, each with the seat that may stand before it.
    pub fn moves_of(&self, field: &Field) -> Result<Vec<Move>> {
        let read = |word: &str| {
            let (head, rest) = word.split_once(':').unwrap_or_default();
            let seat = match self.vocabulary.seat(head) {
                Err(problem) if head.starts_with(|letter: char| letter.is_ascii_digit()) => {
                    return Err(field.error(problem));
                }
                seat => seat.ok(),
            };
            Ok(Move { line: field.line, seat, text: seat.map_or(word, |_| rest).to_owned() })
        };
        let joined = Field { line: field.line, text: field.text.replace(": ", ":") };
        joined.words().take(MOST_MOVES + 1).map(read).collect()
    }

    /// The value of a key, unless that is missing or empty.
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.get(key).filter(|field| !field.text.trim().is_empty())
    }

    /// The value of a key that names a seat.
    pub fn seat(&self, key: &str) -> Result<Option<Seat>> {
        let read = |field: &Field| self.vocabulary.seat(&field.text).map_err(|e| field.error(e));
        self.field(key).map(read).transpose()
    }

    /// The value of a key that takes `N` whole numbers, which are 0 without it.
    pub fn numbers<const N: usize>(&self, key: &str, limit: i32) -> Result<[i32; N]> {
        self.field(key).map_or(Ok([0; N]), |field| field.numbers(limit))
    }

    /// The game's usual rules, with the changes that the text gives. It refuses a text of another
    /// game, or with an unknown key.
    pub fn rules<G: Game>(&self) -> Result<G::Rules> {
        let is_other = |field: &&Field| {
            ![&[G::NAME], G::ALIASES].concat().contains(&field.text.to_lowercase().as_str())
        };
        if let Some(field) = self.field("game").filter(is_other) {
            let (given, name) = (&field.text, G::NAME);
            return Err(field.error(format!("it is a position of {given:.20}, and not of {name}")));
        }
        self.unknown_key.clone().map_or(Ok(()), Err)?;
        let Some(field) = self.field("rules") else { return Ok(G::Rules::default()) };
        let rule = |word: &str| {
            let problem = || field.error(NotationError::new(word, "a rule, as in key=value"));
            word.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or_else(problem)
        };
        let changes: RuleMap = field.words().map(rule).collect::<Result<_>>()?;
        amend::<G>(G::Rules::default(), &changes).map_err(|error| field.error(error))
    }

    /// The cards that are given for a seat. `own` is the seat that is to choose.
    pub fn hand(&self, seat: Seat, own: Seat) -> Result<Option<&Field>> {
        match (self.field("hand").filter(|_| seat == own), self.field(&format!("hand {seat}"))) {
            (Some(_), Some(second)) => Err(second.error(format!("seat {seat} has two hands"))),
            (first, second) => Ok(first.or(second)),
        }
    }

    /// The cards with which each seat began, as far as they are given. A hand may leave out what
    /// its seat has played. `adjust` may change a hand's cards, and gives its size. The deck has
    /// each card `copies` times.
    pub fn deal<C: Copy + PartialEq + Display + FromStr<Err = NotationError>>(
        &self,
        own: Seat,
        plays: &[(Seat, C)],
        copies: impl Fn(C) -> usize,
        adjust: impl Fn(Seat, &mut Vec<C>) -> usize,
    ) -> Result<Vec<Option<Vec<C>>>> {
        let seats = Seat::all(self.vocabulary.seats.len());
        let given = seats.clone().map(|seat| self.hand(seat, own)).collect::<Result<Vec<_>>>()?;
        let unknown = plays.iter().filter(|(seat, _)| given[seat.index()].is_none());
        let mut placed: Vec<_> = unknown.map(|&(seat, card)| (card, seat, "played by")).collect();
        let mut read = |seat: Seat, field: &Field| {
            let mut cards = field.list()?;
            let (size, typed) = (adjust(seat, &mut cards), cards.len());
            let used = plays.iter().filter(|(player, _)| *player == seat).map(|&(_, card)| card);
            let left = size.saturating_sub(used.clone().count());
            let missing = used.filter(|card| typed == left || !cards.contains(card));
            cards.extend(missing.filter(|_| typed != size).collect::<Vec<_>>());
            if cards.len() != size {
                let rest =
                    if left < size { format!(", or the {left} left") } else { String::new() };
                let cause = format!("seat {seat} has {typed} cards, but needs all {size}{rest}");
                return Err(field.error(cause));
            }
            for &card in &cards {
                let others = placed.iter().filter(|(other, ..)| *other == card);
                let cause = match others.clone().next_back() {
                    _ if copies(card) == 0 => format!("the deck has no {card}"),
                    Some((_, other, how)) if others.count() >= copies(card) => match *other == seat
                    {
                        true => format!("seat {seat} has {card} too often"),
                        false => format!("seat {seat} has {card}, but that is {how} seat {other}"),
                    },
                    _ => {
                        placed.push((card, seat, "held by"));
                        continue;
                    }
                };
                return Err(field.error(cause));
            }
            Ok(cards)
        };
        let hand =
            |(seat, field): (_, &Option<_>)| field.map(|field| read(seat, field)).transpose();
        seats.zip(&given).map(hand).collect()
    }
}
