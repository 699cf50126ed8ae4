//! What a GGZCards client sends.

use bytes::BufMut;
use nom::Parser;
use nom::number::streaming::u8 as byte;

use super::WireCard;
use crate::WireError;
use crate::fields::{PutFields, int, ints, text};
use crate::packets::{Packet, frame};

/// A packet of a client.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ToHost {
    /// The language that it prefers.
    Language(String),
    /// It agrees to a game.
    Ready,
    /// A choice for each question.
    Options(Vec<i32>),
    /// It plays this card.
    Play(WireCard),
    /// A place in the list of offered bids.
    Bid(i32),
    /// It asks for the whole state again.
    Sync,
    /// Whether everyone may see its hand.
    OpenHand(bool),
    /// A packet with an opcode that is not known.
    Unknown(u8),
}

impl ToHost {
    /// Reads a packet. Bytes after its known fields are ignored.
    pub fn parse(packet: &Packet) -> Result<Self, WireError> {
        let (opcode, fields) = (packet.opcode, &packet.fields[..]);
        let parsed = match opcode {
            0 => text.map(Self::Language).parse(fields),
            1 => Ok((fields, Self::Ready)),
            2 => ints.map(Self::Options).parse(fields),
            3 => WireCard::parse.map(Self::Play).parse(fields),
            4 => int.map(Self::Bid).parse(fields),
            5 => Ok((fields, Self::Sync)),
            6 => byte.map(|open| Self::OpenHand(open != 0)).parse(fields),
            _ => Ok((fields, Self::Unknown(opcode))),
        };
        parsed.map(|(_, message)| message).map_err(|_| WireError::Malformed("GGZCards request"))
    }

    /// The whole packet, with its length.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        let (opcode, ()) = match self {
            Self::Language(language) => (0, out.put_text(language)),
            Self::Ready => (1, ()),
            Self::Options(choices) => (2, out.put_ints(choices)),
            Self::Play(card) => (3, WireCard::put(&mut out, card)),
            Self::Bid(place) => (4, out.put_i32(*place)),
            Self::Sync => (5, ()),
            Self::OpenHand(open) => (6, out.put_u8((*open).into())),
            Self::Unknown(opcode) => (*opcode, ()),
        };
        frame(opcode, &out)
    }
}
