//! What one line of a log says.

use ggzbot_core::cards::Rank;
use ggzbot_core::{Seat, numbered_seat};
use ggzbot_formats::written::bare;

use crate::card::{read_rank, suited};
use crate::{Call, Card, CardSet, FIRST_CARDS, HAND, SEATS};

const SEPARATORS: [char; 3] = [' ', ',', ';'];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Line {
    /// The heading of each seat's first eight cards, which begins a round.
    FirstCards,
    AllCards,
    /// Any other heading, or who holds a bomb.
    Remark,
    /// With the player's name.
    Hand(Seat, String, CardSet),
    Call(Seat, Call),
    Give(Seat, [Card; 3]),
    Play(Seat, CardSet),
    Pass(Seat),
    Wish(Rank),
    Award(Seat),
    Result([i32; 2]),
}

/// `B` is the jack and `D` the queen.
fn rank(text: &str) -> Option<Rank> {
    match text {
        "B" | "b" => Some(Rank::JACK),
        "D" | "d" => Some(Rank::QUEEN),
        _ => read_rank(text),
    }
}

fn card(word: &str) -> Result<Card, String> {
    let special =
        [("Hu", Card::DOG), ("Ma", Card::MAH_JONG), ("Ph", Card::PHOENIX), ("Dr", Card::DRAGON)];
    let special = special.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    let plain = || word.split_at_checked(1).and_then(|(suit, rest)| suited(rank(rest)?, suit));
    let card = special.map(|(_, card)| card).or_else(plain);
    card.ok_or_else(|| format!("`{word:.20}` is not a card"))
}

fn cards(text: &str) -> Result<CardSet, String> {
    let words = text.split(SEPARATORS).filter(|word| !word.is_empty());
    words.map(card).try_fold(CardSet::EMPTY, |cards, card| match card? {
        card if cards.contains(card) => Err(format!("{card} is named twice")),
        card => Ok(cards | CardSet::only(card)),
    })
}

/// The seat in brackets at the start, and what follows.
fn seat(text: &str) -> Option<(Seat, &str)> {
    let (number, rest) = text.trim_start().strip_prefix('(')?.split_once(')')?;
    Some((numbered_seat(number.trim(), SEATS).ok()?, rest))
}

fn result(text: &str) -> Option<[i32; 2]> {
    let text: String =
        text.split_whitespace().collect::<String>().replace(['\u{2013}', '\u{2212}'], "-");
    let (middle, _) = text.match_indices('-').find(|&(place, _)| place > 0)?;
    let number = |text: &str| text.parse::<i16>().ok().map(i32::from);
    Some([number(&text[..middle])?, number(&text[middle + 1..])?])
}

/// Each card stands between a name's colon and a dash. A name may have colons too.
fn gifts(text: &str) -> Result<[Card; 3], String> {
    let ended = format!("{text} -");
    let is_dash = |word: &str| word.starts_with(['-', '\u{2013}']);
    let words = ended.split(':').skip(1).filter_map(|part| {
        let mut words = part.split_whitespace();
        words.next().filter(|_| words.next().is_some_and(is_dash))
    });
    let cards: Vec<_> = words.take(4).map(card).collect::<Result<_, _>>()?;
    cards.try_into().map_err(|_| "a seat gives three cards".to_owned())
}

/// A name may have spaces or look like a card, so the cards are counted from the end.
fn hand<'a>(seat: Seat, text: &'a str, size: usize) -> Result<Line, String> {
    let before_last_word = |text: &'a str| {
        text.trim_end_matches(SEPARATORS).trim_end_matches(|letter| !SEPARATORS.contains(&letter))
    };
    let name = (0..size).fold(text, |rest, _| before_last_word(rest));
    let (name, listed) = (name.trim_matches(SEPARATORS), &text[name.len()..]);
    match cards(listed) {
        Ok(cards) if cards.len() == size => Ok(Line::Hand(seat, name.to_owned(), cards)),
        Err(cause) if !name.is_empty() => Err(cause),
        _ => Err(format!("seat {seat} does not have {size} cards")),
    }
}

/// Whether a name may have taken in a card too many.
pub(super) fn ends_with_card(name: &str) -> bool {
    name.rsplit_once(SEPARATORS).is_some_and(|(_, last)| card(last).is_ok())
}

pub(super) fn is_heading(text: &str, name: &str) -> bool {
    let letters = text.trim_matches(|letter: char| !letter.is_alphanumeric()).chars();
    let letters =
        letters.filter(|letter| !letter.is_whitespace()).map(|letter| letter.to_ascii_lowercase());
    letters.eq(name.chars().map(|letter| letter.to_ascii_lowercase()))
}

impl Line {
    pub(super) const FIRST_HEADING: &str = "Gr.Tichukarten";
    pub(super) const SECOND_HEADING: &str = "Startkarten";

    /// `has_all_cards` tells which heading stands above. `None` is a line of no known form.
    pub(super) fn read(text: &str, has_all_cards: bool) -> Option<Result<Self, String>> {
        let text = &bare(text).split_whitespace().fold(String::new(), |all, word| all + word + " ");
        let text = text.trim_end();
        if let Some((seat, rest)) = seat(text) {
            let dealt = hand(seat, rest, if has_all_cards { HAND } else { FIRST_CARDS });
            let is_hand = matches!(&dealt, Ok(Self::Hand(_, name, _)) if !name.ends_with(':'));
            let lower = rest.to_ascii_lowercase();
            let gifted =
                lower.split_once(" gibt:").map(|(_, list)| &rest[rest.len() - list.len()..]);
            return Some(match (gifted, rest.rsplit_once(':')) {
                (Some(list), _) => gifts(list).map(|cards| Self::Give(seat, cards)),
                _ if lower.trim_end_matches('.').ends_with("passt") => Ok(Self::Pass(seat)),
                (_, Some((_, list))) if !is_hand => {
                    cards(list).map(|cards| Self::Play(seat, cards))
                }
                _ => dealt,
            });
        }
        let (key, value) = text.split_once(':').unwrap_or((text, ""));
        let named = || seat(value).map(|(seat, _)| seat);
        let line = match key.trim().to_lowercase().as_str() {
            _ if is_heading(text, Self::FIRST_HEADING) => Some(Self::FirstCards),
            _ if is_heading(text, Self::SECOND_HEADING) => Some(Self::AllCards),
            _ if is_heading(text, "Rundenverlauf") => Some(Self::Remark),
            "schupfen" | "bombe" => Some(Self::Remark),
            "tichu" => named().map(|seat| Self::Call(seat, Call::Tichu)),
            "grosses tichu" | "großes tichu" => named().map(|seat| Self::Call(seat, Call::Grand)),
            "drache an" => named().map(Self::Award),
            "wunsch" => rank(value.trim()).map(Self::Wish),
            "ergebnis" => result(value).map(Self::Result),
            _ => return None,
        };
        Some(line.ok_or_else(|| format!("`{text:.40}` cannot be read")))
    }
}
