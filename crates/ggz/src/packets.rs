//! The framing that GGZCards and Tichu share: a `u16` length that counts itself, a `u8` opcode, and
//! fields.

use bytes::Bytes;
use nom::Parser;
use nom::combinator::map_opt;
use nom::multi::length_data;
use nom::number::streaming::be_u16;

use crate::WireError;
use crate::fields::{Inbox, Parsed, Unframed};
use crate::refusal::Refusal;

/// The longest packet that a host takes from a client.
const LONGEST_REQUEST: usize = 256;

/// An opcode and its fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packet {
    /// What kind of packet it is.
    pub opcode: u8,
    /// The bytes after the opcode.
    pub fields: Bytes,
}

impl Unframed for Packet {
    const NAME: &'static str = "packet length";

    fn parse(input: &[u8]) -> Parsed<'_, Self> {
        let content = length_data(map_opt(be_u16, |length| length.checked_sub(2)));
        let packet = |(&opcode, fields)| Self { opcode, fields: Bytes::copy_from_slice(fields) };
        map_opt(content, |content: &[u8]| content.split_first().map(packet)).parse(input)
    }
}

/// Puts the length in front of an opcode and its fields.
pub fn frame(opcode: u8, fields: &[u8]) -> Vec<u8> {
    let length = u16::try_from(fields.len() + 3).unwrap_or(u16::MAX);
    let mut packet = [&length.to_be_bytes()[..], &[opcode], fields].concat();
    packet.truncate(length.into());
    packet
}

/// The packets that another packet holds.
pub fn unpack(bytes: &[u8]) -> Result<Vec<Packet>, WireError> {
    let mut inbox = Inbox::default();
    inbox.push(bytes);
    let all = std::iter::from_fn(|| inbox.next_message().transpose()).collect::<Result<_, _>>()?;
    if inbox.is_empty() { Ok(all) } else { Err(WireError::Malformed("list of packets")) }
}

/// Gathers a client's bytes until they make a packet.
#[derive(Default)]
pub struct Packets {
    inbox: Inbox,
    /// What is still to come of a packet that was refused for its length.
    unwanted: usize,
}

impl Packets {
    /// Takes bytes, split anywhere.
    pub fn push(&mut self, bytes: &[u8]) {
        let dropped = self.unwanted.min(bytes.len());
        self.unwanted -= dropped;
        self.inbox.push(&bytes[dropped..]);
    }

    /// Whether no part of a message is waiting.
    pub fn is_empty(&self) -> bool {
        self.inbox.is_empty() && self.unwanted == 0
    }

    /// The next packet of a client. One that is too long is refused as soon as its length is in,
    /// and never stored.
    pub fn next_request(&mut self) -> Result<Option<Result<Packet, Refusal>>, WireError> {
        let length = self.inbox.0.first_chunk().map(|&pair| usize::from(u16::from_be_bytes(pair)));
        let Some(length) = length.filter(|&length| length > LONGEST_REQUEST) else {
            return Ok(self.inbox.next_message()?.map(Ok));
        };
        let rest = self.inbox.0.split();
        self.unwanted = length;
        self.push(&rest);
        Ok(Some(Err(Refusal::OVERSIZED)))
    }
}
