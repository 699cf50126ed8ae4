//! The table options.

use ggzbot_core::{NotationError, RuleError, Seat, SeatSet};
use ggzbot_formats::text::join;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::order::Order;
use crate::{Contract, MOST_TRICKS, SEATS};

/// The options of a Doppelkopf table. The defaults are the tournament rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// Whether the deck has nines. Without them a deal has ten tricks.
    pub nines: bool,
    /// Whether the second ten of hearts in a trick beats the first, where they are trumps.
    pub second_ten_wins: bool,
    /// Whether a seat may announce when it is not to play.
    pub out_of_turn: bool,
    /// The seat at the dealer's left.
    #[serde(deserialize_with = "read_seat")]
    pub first: Seat,
    /// The seats whose solo would be compulsory. Its text form is `none`, `2` or `0+2`.
    #[serde(serialize_with = "write_seats", deserialize_with = "read_seats")]
    pub owes_solo: SeatSet,
    /// Whether the first seat that owes a solo must play it now.
    pub forced_solo: bool,
    /// Whether a game is a round of 24 deals with compulsory solos. The three rules above are then
    /// those of the running deal.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tournament: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            nines: true,
            second_ten_wins: false,
            out_of_turn: true,
            first: Seat::FIRST,
            owes_solo: SeatSet::EMPTY,
            forced_solo: false,
            tournament: false,
        }
    }
}

impl Rules {
    pub(super) fn check(&self) -> Result<(), RuleError> {
        if self.first.index() >= SEATS {
            return Err(RuleError::new("first", "it takes a seat from 0 to 3"));
        }
        if self.forced_solo && self.forced_soloist().is_none() {
            return Err(RuleError::new("forced_solo", "it needs a seat in `owes_solo`"));
        }
        Ok(())
    }

    /// The number of tricks in a deal.
    pub fn tricks(&self) -> u8 {
        if self.nines { MOST_TRICKS } else { MOST_TRICKS - 2 }
    }

    /// The seats from the dealer's left on.
    pub(super) fn seats(&self) -> impl DoubleEndedIterator<Item = Seat> + use<> {
        let first = self.first;
        (0..SEATS).map(move |steps| first.after(steps, SEATS))
    }

    pub(super) fn forced_soloist(&self) -> Option<Seat> {
        self.seats().find(|&seat| self.forced_solo && self.owes_solo.contains(seat))
    }

    pub(super) fn is_compulsory(&self, seat: Seat, contract: Contract) -> bool {
        contract.is_solo() && self.owes_solo.contains(seat)
    }

    pub(super) fn order(&self, contract: Contract) -> &'static Order {
        Order::of(contract, self.second_ten_wins)
    }
}

/// Seat numbers with anything but letters and digits between them, or `none`.
pub(super) fn seats(text: &str) -> Result<SeatSet, NotationError> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    let seat = |word: &str| Seat::all(SEATS).find(|seat| seat.to_string() == word);
    let seats: Option<_> = words.filter(|word| !matches!(*word, "" | "none")).map(seat).collect();
    seats.ok_or_else(|| NotationError::new(text, "a list of seats from 0 to 3, such as 0+2"))
}

fn read_seat<'de, D: Deserializer<'de>>(from: D) -> Result<Seat, D::Error> {
    let seat =
        usize::try_from(i64::deserialize(from)?).ok().and_then(|index| Seat::new(index, SEATS));
    seat.ok_or_else(|| serde::de::Error::custom("it takes a seat from 0 to 3"))
}

fn read_seats<'de, D: Deserializer<'de>>(from: D) -> Result<SeatSet, D::Error> {
    seats(&String::deserialize(from)?).map_err(serde::de::Error::custom)
}

fn write_seats<S: Serializer>(seats: &SeatSet, to: S) -> Result<S::Ok, S::Error> {
    let numbers = join(seats.iter(), "+");
    to.serialize_str(if numbers.is_empty() { "none" } else { &numbers })
}
