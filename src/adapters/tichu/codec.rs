//! The packets of both sides.

use bytes::BufMut;
use ggzbot_core::Game;
use ggzbot_ggz::WireError;
use ggzbot_ggz::capture::Direction;
use ggzbot_ggz::fields::{Inbox, Parsed, PutFields, text};
use ggzbot_ggz::packets::{Packet, frame, unpack};
use ggzbot_ggz::refusal::Refusal;
use ggzbot_tichu::{Action, Event, Rules, Tichu};
use nom::Parser;
use nom::bytes::streaming::tag;
use nom::combinator::{rest, verify};
use nom::multi::count;
use nom::number::streaming::{be_u16, be_u32, u8 as byte};

use super::event::{action, event, points, put_points, write_action, write_event};

pub(super) const VERSION: u16 = 1;
/// The opcode of the greeting, and its first fields.
const NAME: &[u8] = b"TICHU";
/// In place of a spectator's seat.
pub(super) const NONE: u8 = u8::MAX;
pub(super) const ACT: u8 = 3;

/// `seats` has the kind and name of each seat, and `events` the packets of the running round.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum ToClient {
    Hello { version: u16 },
    Seats { own: u8, seats: Vec<(u8, String)> },
    Invite,
    AskRules(Rules),
    Start(Rules),
    Sync { rules: Rules, round: u16, scores: [i32; 2], events: Vec<u8> },
    Ask { number: u32, subject: u8 },
    Refused { opcode: u8, cause: u8, reason: String },
    Over([i32; 2]),
    Event(Event),
    Unknown(u8),
}

/// No action stands for cards that make no combination.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ToHost {
    Ready,
    Rules(Rules),
    Act { number: u32, action: Option<Action> },
    Sync,
}

fn rules(input: &[u8]) -> Parsed<'_, Rules> {
    let rules = (be_u16, be_u16).map(|limits| {
        let mut rules = Rules::default();
        (rules.target_score, rules.max_rounds) = limits;
        rules
    });
    verify(rules, |rules| Tichu::check_rules(rules).is_ok()).parse(input)
}

fn put_rules(out: &mut Vec<u8>, rules: &Rules) {
    out.put_u16(rules.target_score);
    out.put_u16(rules.max_rounds);
}

/// The next message as text.
pub(super) fn decode(direction: Direction, inbox: &mut Inbox) -> Result<Option<String>, WireError> {
    let Some(packet) = inbox.next_message()? else { return Ok(None) };
    Ok(Some(match direction {
        Direction::ToClient => match ToClient::parse(&packet)? {
            ToClient::Sync { rules, round, scores, events } => {
                let events: Result<Vec<_>, _> =
                    unpack(&events)?.iter().map(ToClient::parse).collect();
                format!("Sync({rules:?}, round {round}, {scores:?}, {:?})", events?)
            }
            message => format!("{message:?}"),
        },
        Direction::ToServer => {
            let message = ToHost::parse(&packet).or(Err(WireError::Malformed("Tichu request")))?;
            format!("{message:?}")
        }
    }))
}

impl ToClient {
    pub(super) fn parse(packet: &Packet) -> Result<Self, WireError> {
        let input = &packet.fields[..];
        let parsed = match packet.opcode {
            b'T' => {
                (tag(&NAME[1..]), be_u16).map(|(_, version)| Self::Hello { version }).parse(input)
            }
            1 => (byte, count((byte, text), Tichu::SEATS))
                .map(|(own, seats)| Self::Seats { own, seats })
                .parse(input),
            2 => Ok((input, Self::Invite)),
            3 => rules.map(Self::AskRules).parse(input),
            4 => rules.map(Self::Start).parse(input),
            5 => (rules, be_u16, points, rest.map(Vec::from))
                .map(|(rules, round, scores, events)| Self::Sync { rules, round, scores, events })
                .parse(input),
            6 => (be_u32, byte).map(|(number, subject)| Self::Ask { number, subject }).parse(input),
            7 => (byte, byte, text)
                .map(|(opcode, cause, reason)| Self::Refused { opcode, cause, reason })
                .parse(input),
            8 => points.map(Self::Over).parse(input),
            other => match event(other, input) {
                Some(parsed) => parsed.map(|(rest, event)| (rest, Self::Event(event))),
                None => Ok((input, Self::Unknown(other))),
            },
        };
        parsed.map(|(_, message)| message).map_err(|_| WireError::Malformed("Tichu packet"))
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        let (opcode, ()) = match self {
            Self::Hello { version } => {
                out.put_slice(&NAME[1..]);
                (NAME[0], out.put_u16(*version))
            }
            Self::Seats { own, seats } => {
                out.put_u8(*own);
                for (kind, name) in seats {
                    out.put_u8(*kind);
                    out.put_text(name);
                }
                (1, ())
            }
            Self::Invite => (2, ()),
            Self::AskRules(rules) => (3, put_rules(&mut out, rules)),
            Self::Start(rules) => (4, put_rules(&mut out, rules)),
            Self::Sync { rules, round, scores, events } => {
                put_rules(&mut out, rules);
                out.put_u16(*round);
                put_points(&mut out, *scores);
                (5, out.put_slice(events))
            }
            Self::Ask { number, subject } => {
                out.put_u32(*number);
                (6, out.put_u8(*subject))
            }
            Self::Refused { opcode, cause, reason } => {
                out.put_slice(&[*opcode, *cause]);
                (7, out.put_text(reason))
            }
            Self::Over(scores) => (8, put_points(&mut out, *scores)),
            Self::Event(event) => return write_event(event),
            Self::Unknown(opcode) => (*opcode, ()),
        };
        frame(opcode, &out)
    }
}

impl ToHost {
    pub(super) fn parse(packet: &Packet) -> Result<Self, Refusal> {
        let input = &packet.fields[..];
        let parsed = match packet.opcode {
            1 => Ok((input, Self::Ready)),
            2 => rules.map(Self::Rules).parse(input),
            ACT => {
                (be_u32, action).map(|(number, action)| Self::Act { number, action }).parse(input)
            }
            4 => Ok((input, Self::Sync)),
            _ => return Err(Refusal::UNASKED),
        };
        parsed.map(|(_, message)| message).map_err(|_| Refusal::MALFORMED)
    }

    pub(super) fn encode(self) -> Vec<u8> {
        let mut out = Vec::new();
        let (opcode, ()) = match self {
            Self::Ready => (1, ()),
            Self::Rules(rules) => (2, put_rules(&mut out, &rules)),
            Self::Act { number, action } => {
                out.put_u32(number);
                (ACT, out.extend(action.into_iter().flat_map(write_action)))
            }
            Self::Sync => (4, ()),
        };
        frame(opcode, &out)
    }
}
