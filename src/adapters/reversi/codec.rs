//! Reversi's messages. They have no framing: an opcode is followed by its fields.

use bytes::BufMut;
use ggzbot_core::Seat;
use ggzbot_ggz::fields::{Parsed, PutFields, Unframed, int, seat_kind, text};
use ggzbot_othello::{Position, SEATS, Square};
use nom::Parser;
use nom::bytes::streaming::take;
use nom::combinator::{cond, map_opt};
use nom::number::streaming::i8 as byte;

pub(super) const PASS: i32 = -3;
const REFUSED: i32 = -1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ToClient {
    Seat(Seat),
    /// Each seat's kind, and its name unless it is open.
    Players([(i32, Option<String>); SEATS]),
    Moved(Square),
    Passed,
    /// Somebody's move was refused.
    Refused,
    /// The winner; none in a draw.
    GameOver(Option<Seat>),
    Start,
    /// `is_over` stands for a side to move of 0.
    Sync {
        position: Position,
        is_over: bool,
    },
    Unknown(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ToHost {
    /// None for a number that is no square.
    Move(Option<Square>),
    Sync,
    Again,
    Unknown(i32),
}

pub(super) fn number(square: Square) -> i32 {
    square.index() as i32
}

fn square(number: i32) -> Option<Square> {
    Square::new(number.try_into().ok()?)
}

fn colour(seat: Option<Seat>) -> i8 {
    seat.map_or(0, |seat| if seat == Seat::FIRST { -1 } else { 1 })
}

/// The outer `None` is a number that is no colour.
fn owner(number: i32) -> Option<Option<Seat>> {
    let owners = Seat::all(SEATS).map(Some).chain([None]);
    owners.into_iter().find(|&owner| i32::from(colour(owner)) == number)
}

impl Unframed for ToClient {
    const NAME: &str = "Reversi message";

    fn parse(input: &[u8]) -> Parsed<'_, Self> {
        let (input, opcode) = int(input)?;
        let player = |input| {
            let (input, kind) = int(input)?;
            cond(kind != seat_kind::OPEN, text).map(|name| (kind, name)).parse(input)
        };
        let step = |number| match number {
            PASS => Some(Self::Passed),
            ..0 => Some(Self::Refused),
            _ => square(number).map(Self::Moved),
        };
        match opcode {
            0 => {
                map_opt(int, |n| Seat::new(n.try_into().ok()?, SEATS).map(Self::Seat)).parse(input)
            }
            1 => (player, player).map(|players| Self::Players(players.into())).parse(input),
            2 => map_opt(int, step).parse(input),
            3 => map_opt(int, owner).map(Self::GameOver).parse(input),
            5 => Ok((input, Self::Start)),
            6 => {
                map_opt((byte, take(64usize)), |(turn, board)| Self::sync(turn, board)).parse(input)
            }
            _ => Ok((input, Self::Unknown(opcode))),
        }
    }
}

impl ToClient {
    fn sync(turn: i8, board: &[u8]) -> Option<Self> {
        let discs: Vec<_> =
            board.iter().map(|&n| owner((n as i8).into())).collect::<Option<_>>()?;
        let turn = owner(turn.into())?;
        let position = Position::new(turn.unwrap_or(Seat::FIRST), |at| *discs.get(at.index())?);
        Some(Self::Sync { position, is_over: turn.is_none() })
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let ints = |ints: &[i32]| ints.iter().flat_map(|int| int.to_be_bytes()).collect::<Vec<_>>();
        match *self {
            Self::Seat(seat) => ints(&[0, seat.index() as i32]),
            Self::Players(ref players) => {
                let mut bytes = ints(&[1]);
                for (kind, name) in players {
                    bytes.put_i32(*kind);
                    name.iter().for_each(|name| bytes.put_text(name));
                }
                bytes
            }
            Self::Moved(square) => ints(&[2, number(square)]),
            Self::Passed => ints(&[2, PASS]),
            Self::Refused => ints(&[2, REFUSED]),
            Self::GameOver(winner) => ints(&[3, colour(winner).into()]),
            Self::Start => ints(&[5]),
            Self::Sync { position, is_over } => {
                let mut bytes = ints(&[6]);
                bytes.put_i8(colour((!is_over).then_some(position.turn())));
                let squares = (0..64).filter_map(Square::new);
                squares.for_each(|at| bytes.put_i8(colour(position.owner(at))));
                bytes
            }
            Self::Unknown(opcode) => ints(&[opcode]),
        }
    }
}

impl Unframed for ToHost {
    const NAME: &str = "Reversi message";

    fn parse(input: &[u8]) -> Parsed<'_, Self> {
        let (input, opcode) = int(input)?;
        match opcode {
            4 => int.map(square).map(Self::Move).parse(input),
            7 => Ok((input, Self::Sync)),
            8 => Ok((input, Self::Again)),
            _ => Ok((input, Self::Unknown(opcode))),
        }
    }
}

impl ToHost {
    pub(super) fn encode(self) -> Vec<u8> {
        let ints: &[i32] = match self {
            Self::Move(square) => &[4, square.map_or(REFUSED, number)],
            Self::Sync => &[7],
            Self::Again => &[8],
            Self::Unknown(opcode) => &[opcode],
        };
        ints.iter().flat_map(|int| int.to_be_bytes()).collect()
    }
}
