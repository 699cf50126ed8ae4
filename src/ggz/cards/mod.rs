//! The packets of GGZCards 17, which carries several card games. `protocols/ggzcards.md`
//! describes them.

mod to_client;
mod to_host;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use nom::Parser;
use nom::number::streaming::i8 as byte;

pub(super) use to_client::{OfferedBid, Question, SeatEntry, ToClient};
pub(super) use to_host::ToHost;

use super::WireError;
use super::fields::Parsed;
use crate::cards::{Card, Rank, Suit};

pub(super) const ENGINE: &str = "GGZCards";
pub(super) const VERSION: &str = "17";

/// A card as it travels: face, suit and deck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct WireCard(pub [i8; 3]);

impl WireCard {
    pub(super) const HIDDEN: Self = Self([-1, -1, 0]);
    pub(super) const NONE: Self = Self([-1, -1, -1]);

    /// The card, unless it is hidden, missing or not of the French deck.
    pub(super) fn card(self) -> Option<Card> {
        let [face, suit, _] = self.0;
        let suit = *Suit::ALL.get(usize::try_from(suit).ok()?)?;
        Some(Card::new(Rank::new(face.try_into().ok()?)?, suit))
    }

    fn parse(input: &[u8]) -> Parsed<'_, Self> {
        (byte, byte, byte).map(|fields| Self(fields.into())).parse(input)
    }

    fn put(bytes: &mut Vec<u8>, card: &Self) {
        card.0.iter().for_each(|&field| bytes.put_i8(field));
    }
}

impl From<Card> for WireCard {
    fn from(card: Card) -> Self {
        Self([card.rank().number() as i8, card.suit() as i8, 0])
    }
}

/// A bid as it travels: value, suit, kind and a spare byte.
pub(super) type WireBid = [i8; 4];

/// Puts the length in front of an opcode and its fields.
fn frame(opcode: u8, fields: &[u8]) -> Vec<u8> {
    let length = u16::try_from(fields.len() + 3).unwrap_or(u16::MAX);
    let mut packet = [&length.to_be_bytes()[..], &[opcode], fields].concat();
    packet.truncate(length.into());
    packet
}

/// Gathers bytes until they make a packet.
#[derive(Default)]
pub(super) struct Packets(BytesMut);

impl Packets {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The next packet's opcode and fields.
    pub(super) fn next(&mut self) -> Result<Option<(u8, Bytes)>, WireError> {
        let Some(length) = self.0.first_chunk().map(|&pair| u16::from_be_bytes(pair).into()) else {
            return Ok(None);
        };
        if length < 3 {
            return Err(WireError::Malformed("GGZCards packet length"));
        }
        if self.0.len() < length {
            return Ok(None);
        }
        let mut packet = self.0.split_to(length).freeze();
        packet.advance(2);
        Ok(Some((packet.get_u8(), packet)))
    }
}
