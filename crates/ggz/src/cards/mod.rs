//! The packets of GGZCards 17, which carries several card games. `protocols/ggzcards.md`
//! describes them.

mod to_client;
mod to_host;
mod vantage;

use std::fmt;

use bytes::BufMut;
use ggzbot_core::cards::{Card, Rank, Suit};
use nom::Parser;
use nom::number::streaming::i8 as byte;
pub use to_client::{OfferedBid, Question, SeatEntry, ToClient, cards};
pub use to_host::ToHost;
pub use vantage::Vantage;

use crate::WireError;
use crate::capture::Direction;
use crate::fields::{Inbox, Parsed};
use crate::packets::Packet;

pub const ENGINE: &str = "GGZCards";
pub const VERSION: &str = "17";

/// The opcodes by which a packet of the host is the game's own, and one of a client is an action.
pub const SPECIFIC: u8 = 21;
pub const ACTIONS: [u8; 2] = [3, 4];

/// The keys of the texts that name the game and list its options.
pub const GAME_KEY: &str = "game";
pub const OPTIONS_KEY: &str = "Options";
/// The suit of a bid that has none.
pub const NO_SUIT: i8 = -2;

/// A card as it travels: face, suit and deck.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct WireCard(pub [i8; 3]);

impl WireCard {
    pub const HIDDEN: Self = Self([-1, -1, 0]);
    pub const NONE: Self = Self([-1, -1, -1]);

    /// The card, unless it is hidden, missing or not of the French deck.
    pub fn card(self) -> Option<Card> {
        let [face, suit, _] = self.0;
        let suit = *Suit::ALL.get(usize::try_from(suit).ok()?)?;
        Some(Card::new(Rank::new(face.try_into().ok()?)?, suit))
    }

    pub fn parse(input: &[u8]) -> Parsed<'_, Self> {
        (byte, byte, byte).map(|fields| Self(fields.into())).parse(input)
    }

    pub fn put(bytes: &mut Vec<u8>, card: &Self) {
        card.0.iter().for_each(|&field| bytes.put_i8(field));
    }
}

impl fmt::Debug for WireCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.card() {
            Some(card) => write!(f, "{card}"),
            None if *self == Self::HIDDEN => f.write_str("??"),
            None if *self == Self::NONE => f.write_str("--"),
            None => write!(f, "{:?}", self.0),
        }
    }
}

impl From<Card> for WireCard {
    fn from(card: Card) -> Self {
        Self([card.rank().number() as i8, card.suit() as i8, 0])
    }
}

/// A bid as it travels: value, suit, kind and a spare byte.
pub type WireBid = [i8; 4];

/// The next message as text, with the host's as `describe` puts them.
pub fn decode(
    direction: Direction,
    inbox: &mut Inbox,
    describe: fn(&ToClient) -> Result<String, WireError>,
) -> Result<Option<String>, WireError> {
    let Some((opcode, fields)) = inbox.next::<Packet>()? else { return Ok(None) };
    Ok(Some(match direction {
        Direction::ToClient => describe(&ToClient::parse(opcode, &fields)?)?,
        Direction::ToServer => format!("{:?}", ToHost::parse(opcode, &fields)?),
    }))
}
