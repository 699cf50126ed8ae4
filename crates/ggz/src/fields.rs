//! The field types that GGZ's binary protocols share. Numbers are big-endian.

use bytes::{Buf, BufMut, BytesMut};
use nom::bytes::streaming::take;
use nom::combinator::verify;
use nom::multi::length_count;
use nom::number::streaming::be_i32;
use nom::{IResult, Parser};

use crate::WireError;
use crate::control::Occupant;

/// No count or length in a message is greater, since a card packet's length has 16 bits.
const LARGEST_COUNT: i32 = u16::MAX as i32;

/// A parse that tells needing more bytes from bad ones.
pub type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

/// Four bytes, with a sign.
pub fn int(input: &[u8]) -> Parsed<'_, i32> {
    be_i32(input)
}

/// A count or a length, from 0 to 65,535.
pub fn size(input: &[u8]) -> Parsed<'_, usize> {
    verify(int, |size| (0..=LARGEST_COUNT).contains(size)).map(|size| size as usize).parse(input)
}

/// A count, then the numbers.
pub fn ints(input: &[u8]) -> Parsed<'_, Vec<i32>> {
    length_count(size, int).parse(input)
}

/// A length that counts a final NUL, then the bytes.
pub fn text(input: &[u8]) -> Parsed<'_, String> {
    let (input, length) = size(input)?;
    let (input, bytes) = take(length)(input)?;
    Ok((input, String::from_utf8_lossy(bytes.strip_suffix(&[0]).unwrap_or(bytes)).into_owned()))
}

/// Appends the fields that this module reads.
pub trait PutFields: BufMut {
    /// The inverse of [`size`].
    fn put_size(&mut self, size: usize) {
        self.put_i32(i32::try_from(size).unwrap_or(i32::MAX));
    }

    /// The inverse of [`text`].
    fn put_text(&mut self, text: &str) {
        self.put_size(text.len() + 1);
        self.put_slice(text.as_bytes());
        self.put_u8(0);
    }

    /// The inverse of [`ints`].
    fn put_ints(&mut self, ints: &[i32]) {
        self.put_list(ints, |out, &int| out.put_i32(int));
    }

    /// A count, then the items.
    fn put_list<T>(&mut self, items: &[T], mut put: impl FnMut(&mut Self, &T)) {
        self.put_size(items.len());
        items.iter().for_each(|item| put(self, item));
    }
}

impl PutFields for Vec<u8> {}

/// The numbers by which games name the kinds of seat.
pub mod seat_kind {
    /// Anyone may take it.
    pub const OPEN: i32 = 1;
    /// The server's own AI has it.
    pub const BOT: i32 = 2;
    /// A client has it.
    pub const PLAYER: i32 = 3;
    pub(crate) const RESERVED: i32 = 4;
    pub(crate) const ABANDONED: i32 = 5;
}

pub(crate) const UNNAMED_BOT: &str = "AI";

/// A seat's kind and its name for display.
pub fn describe_seat(occupant: &Occupant) -> (i32, String) {
    match occupant {
        Occupant::Open => (seat_kind::OPEN, "Empty Seat".to_owned()),
        Occupant::Bot(name) if name.is_empty() => (seat_kind::BOT, UNNAMED_BOT.to_owned()),
        Occupant::Bot(name) => (seat_kind::BOT, name.clone()),
        Occupant::Player(name) => (seat_kind::PLAYER, name.clone()),
        Occupant::Reserved(name) => (seat_kind::RESERVED, format!("Rsrv: {name}")),
        Occupant::Abandoned(name) => (seat_kind::ABANDONED, format!("Abnd: {name}")),
    }
}

/// Gathers bytes until they make a message, in a protocol that has no framing.
#[derive(Default)]
pub struct Inbox(pub(crate) BytesMut);

impl Inbox {
    /// Takes bytes, split anywhere.
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Whether no part of a message is waiting.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` until one is complete.
    pub fn next_message<M: Unframed>(&mut self) -> Result<Option<M>, WireError> {
        match M::parse(&self.0).map(|(rest, message)| (self.0.len() - rest.len(), message)) {
            Ok((used, message)) => {
                self.0.advance(used);
                Ok(Some(message))
            }
            Err(nom::Err::Incomplete(_)) => Ok(None),
            Err(_) => Err(WireError::Malformed(M::NAME)),
        }
    }
}

/// A message whose end only its fields tell.
pub trait Unframed: Sized {
    /// For errors.
    const NAME: &'static str;

    /// Reads one message from the front of `input`.
    fn parse(input: &[u8]) -> Parsed<'_, Self>;
}
