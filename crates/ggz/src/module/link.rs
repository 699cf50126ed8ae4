//! The messages on the link.

use bytes::BufMut;
use ggzbot_core::{Outcome, Seat, Verdict};
use nom::Parser;
use nom::bytes::streaming::{tag, take};
use nom::combinator::{cond, fail, map_opt, opt, verify};
use nom::multi::{count, length_count};
use nom::number::streaming::u8 as byte;

use crate::Attendee;
use crate::control::{Occupant, Status};
use crate::fields::{
    Parsed, PutFields, UNNAMED_BOT, Unframed, describe_seat, int, seat_kind, size, text,
};

/// ggzd's own limit is 16 bytes, but it does not check a bot's name.
const LONGEST_NAME: usize = 32;
/// An empty `str`: the saved game that 0.99 names. On 0.0.14 the number of seats is in its place.
const NO_SAVED_GAME: &[u8] = &[0, 0, 0, 1, 0];

/// From ggzd.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GgzdMessage {
    /// The first message, with the table's seats.
    Launch(Vec<Occupant>),
    /// A player comes with a socket.
    Seat(Seat, Occupant),
    /// So does a spectator, who has no name on leaving.
    Spectator(u32, Option<String>),
    /// A client takes another place.
    Reseat {
        /// Its old place.
        from: Attendee,
        /// Its new place.
        to: Attendee,
    },
    /// Answers [`Request::State`].
    Acknowledged,
}

/// From the module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// A line for ggzd's log.
    Log(String),
    /// The table has reached this stage.
    State(Status),
    /// Removes the player of this name.
    Boot(String),
    /// Gives an open seat to a bot, which ggzd leaves without a name.
    Bot(Seat),
    /// A game's result, by seat.
    Report(Vec<Standing>),
    /// One that only other modules send.
    Other,
}

/// One seat's line of a report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    /// The player's name.
    pub name: String,
    kind: i32,
    team: i32,
    /// None for a forfeit, or no result.
    pub verdict: Option<Verdict>,
    /// In the game's own points.
    pub score: i32,
}

const VERDICTS: [Verdict; 3] = [Verdict::Win, Verdict::Loss, Verdict::Draw];

fn name(input: &[u8]) -> Parsed<'_, String> {
    text.map(|name| name.chars().take(LONGEST_NAME).collect()).parse(input)
}

fn seat(input: &[u8]) -> Parsed<'_, Seat> {
    map_opt(size, |number| Seat::new(number, Seat::LIMIT)).parse(input)
}

fn occupant(kind: i32, name: String) -> Option<Occupant> {
    Some(match kind {
        seat_kind::OPEN => Occupant::Open,
        seat_kind::BOT => Occupant::Bot(name),
        seat_kind::PLAYER => Occupant::Player(name),
        seat_kind::RESERVED => Occupant::Reserved(name),
        seat_kind::ABANDONED => Occupant::Abandoned(name),
        _ => return None,
    })
}

fn launched_seat(input: &[u8]) -> Parsed<'_, Occupant> {
    let (input, kind) = verify(int, |&kind| kind != seat_kind::PLAYER).parse(input)?;
    let name = cond(matches!(kind, seat_kind::BOT | seat_kind::RESERVED), name);
    map_opt(name, |name| occupant(kind, name.unwrap_or_default())).parse(input)
}

fn launch(input: &[u8]) -> Parsed<'_, GgzdMessage> {
    let seats = verify(size, |seats| (2..=Seat::LIMIT).contains(seats));
    let (input, (_game, _, seats, _spectators)) =
        (text, opt(tag(NO_SAVED_GAME)), seats, int).parse(input)?;
    count(launched_seat, seats).map(GgzdMessage::Launch).parse(input)
}

fn place(input: &[u8]) -> Parsed<'_, Attendee> {
    let place = |(number, is_spectator)| match is_spectator {
        0 => Seat::new(number, Seat::LIMIT).map(Attendee::Player),
        _ => Some(Attendee::Spectator(number as u32)),
    };
    map_opt((size, int), place).parse(input)
}

impl GgzdMessage {
    /// Whether it ends in a byte that carries a descriptor.
    pub fn has_socket(&self) -> bool {
        matches!(self, Self::Seat(_, Occupant::Player(_)) | Self::Spectator(_, Some(_)))
    }
}

impl Unframed for GgzdMessage {
    const NAME: &str = "message of ggzd";

    fn parse(input: &[u8]) -> Parsed<'_, Self> {
        let seated = |(seat, kind, name)| Some(Self::Seat(seat, occupant(kind, name)?));
        let watching = |(number, name): (usize, String)| {
            Self::Spectator(number as u32, Some(name).filter(|name| !name.is_empty()))
        };
        let (input, opcode) = int(input)?;
        let (input, message) = match opcode {
            0 => launch(input),
            1 => map_opt((seat, int, name), seated).parse(input),
            2 => (size, name).map(watching).parse(input),
            3 => (place, place).map(|(from, to)| Self::Reseat { from, to }).parse(input),
            4 => Ok((input, Self::Acknowledged)),
            _ => fail().parse(input),
        }?;
        let (input, _) = take(usize::from(message.has_socket()))(input)?;
        Ok((input, message))
    }
}

fn standing(input: &[u8]) -> Parsed<'_, Standing> {
    let (input, (name, kind, team, result, score)) = (name, int, int, size, int).parse(input)?;
    Ok((input, Standing { name, kind, team, verdict: VERDICTS.get(result).copied(), score }))
}

impl Unframed for Request {
    const NAME: &str = "message of the module";

    fn parse(input: &[u8]) -> Parsed<'_, Self> {
        let states = [Status::Waiting, Status::Playing, Status::Done];
        let state = |number| states.into_iter().find(|&state| state as u8 == number);
        let (input, opcode) = int(input)?;
        match opcode {
            0 => text.map(Self::Log).parse(input),
            1 => map_opt(byte, state).map(Self::State).parse(input),
            4 => seat.map(Self::Bot).parse(input),
            2 | 5 => int.map(|_| Self::Other).parse(input),
            3 => name.map(Self::Boot).parse(input),
            6 => length_count(verify(size, |&seats| seats <= Seat::LIMIT), standing)
                .map(Self::Report)
                .parse(input),
            7 => text.map(|_| Self::Other).parse(input),
            _ => fail().parse(input),
        }
    }
}

impl Request {
    /// The winners are a team, and so are the losers. In a draw each seat is alone.
    ///
    /// ggzd keeps a bot's record under an uninitialised name unless it is reported as unnamed, and
    /// voids a report that has an empty seat.
    pub fn report(occupants: &[Occupant], outcome: Outcome) -> Self {
        let standing = |(seat, occupant): (Seat, &Occupant)| {
            let (kind, name) = match occupant {
                Occupant::Player(name) | Occupant::Abandoned(name) => {
                    (describe_seat(occupant).0, name.clone())
                }
                _ => (seat_kind::BOT, UNNAMED_BOT.to_owned()),
            };
            let (verdict, score) = (outcome.verdict(seat), outcome.points(seat));
            let team =
                if verdict == Verdict::Draw { -1 } else { (verdict == Verdict::Loss).into() };
            Standing { name, kind, team, verdict: Some(verdict), score }
        };
        Self::Report(Seat::all(occupants.len()).zip(occupants).map(standing).collect())
    }

    /// The message's bytes; none for `Other`.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        let (opcode, ()) = match self {
            Self::Log(line) => (0, out.put_text(line)),
            Self::State(state) => (1, out.put_u8(*state as u8)),
            Self::Boot(name) => (3, out.put_text(name)),
            Self::Bot(seat) => (4, out.put_size(seat.index())),
            Self::Report(standings) => (6, out.put_list(standings, put_standing)),
            Self::Other => return out,
        };
        [&i32::to_be_bytes(opcode)[..], &out].concat()
    }
}

fn put_standing(out: &mut Vec<u8>, standing: &Standing) {
    const NO_RESULT: usize = 4;
    let result = VERDICTS.iter().position(|&verdict| Some(verdict) == standing.verdict);
    out.put_text(&standing.name);
    out.put_i32(standing.kind);
    out.put_i32(standing.team);
    out.put_size(result.unwrap_or(NO_RESULT));
    out.put_i32(standing.score);
}
