//! Squares and their names.

use std::fmt;
use std::str::FromStr;

use ggzbot_core::NotationError;
use ggzbot_formats::text::serde_as_text;

/// A square, from `a1` (number 0) through `h1` (7) to `h8` (63).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square with this number.
    pub fn new(index: usize) -> Option<Self> {
        (index < 64).then_some(Self(index as u8))
    }

    /// Its number: 8 × row + column.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0 % 64)
    }

    /// The lowest square of a bitboard that has one.
    #[inline(always)]
    pub(super) fn first(bits: u64) -> Self {
        Self(bits.trailing_zeros() as u8 % 64)
    }

    #[inline]
    pub(super) fn bit(self) -> u64 {
        1 << self.index()
    }

    /// The squares of a bitboard, rising.
    #[inline]
    pub(super) fn each(mut bits: u64) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let square = (bits != 0).then(|| Self(bits.trailing_zeros() as u8))?;
            bits &= bits - 1;
            Some(square)
        })
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.0 % 8), self.0 / 8 + 1)
    }
}

impl FromStr for Square {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        match *text.trim().to_ascii_lowercase().as_bytes() {
            [column @ b'a'..=b'h', row @ b'1'..=b'8'] => Ok(Self((row - b'1') * 8 + column - b'a')),
            _ => Err(NotationError::new(text, "a square from a1 to h8")),
        }
    }
}

serde_as_text!(Square);
