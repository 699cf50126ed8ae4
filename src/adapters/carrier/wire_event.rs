//! The packets that a bot reads: BID, PLAY and TRICK, and our own inside SPECIFIC.

use bytes::BufMut;
use ggzbot_core::Seat;
use ggzbot_core::cards::Card;
use ggzbot_ggz::capture::Direction;
use ggzbot_ggz::cards::{SeatRotation, ToClient, WireBid, WireCard, cards};
use ggzbot_ggz::fields::{Inbox, Parsed, PutFields, ints, text};
use ggzbot_ggz::packets::{Packet, unpack};
use ggzbot_ggz::{WireError, cards};
use nom::Parser;
use nom::combinator::{map_opt, rest};
use nom::number::streaming::{be_u16, u8 as byte};

/// Of what SPECIFIC holds, and of the meaning of bids and options.
pub(super) const VERSION: u16 = 1;

/// An event on its way. Seats are positions.
pub(crate) enum WireEvent {
    Bid(Seat, WireBid),
    Play(Seat, Card),
    Trick(Seat),
    Cards(Pile, Vec<Card>),
    /// What the deal comes to, as the game counts it.
    Result(Vec<i32>),
    /// A further deal of the same game: the number of those before it, and its dealer.
    NewDeal(u8, Seat),
}

#[derive(Clone, Copy)]
pub(crate) enum Pile {
    Hand(Seat),
    /// The cards that belong to no hand, as a player takes them up.
    PickedUp,
    /// The same, as they lie at the end.
    Rest,
}

/// The content of a SPECIFIC packet. A sync holds the packets of the events so far.
#[derive(Debug)]
pub(super) enum Specific {
    Hello { letter: u8, version: u16 },
    Start(Setup),
    Sync(Setup, Vec<u8>),
    Hand(u8, Vec<Card>),
    PickedUp(Vec<Card>),
    Rest(Vec<Card>),
    Result(Vec<i32>),
    Refused { opcode: u8, cause: u8, reason: String },
    Unknown,
}

#[derive(Debug)]
pub(super) struct Setup {
    /// The relative seat that is in position 0.
    pub first: u8,
    pub options: Vec<i32>,
}

impl WireEvent {
    pub(super) fn write(self, from: SeatRotation) -> ToClient {
        match self {
            Self::Bid(seat, bid) => ToClient::Bid { seat: from.relative(seat), bid },
            Self::Play(by, card) => ToClient::Play { seat: from.relative(by), card: card.into() },
            Self::Trick(winner) => ToClient::Trick { winner: from.relative(winner) },
            Self::Cards(Pile::Hand(of), cards) => Specific::Hand(from.relative(of), cards).write(),
            Self::Cards(Pile::PickedUp, cards) => Specific::PickedUp(cards).write(),
            Self::Cards(Pile::Rest, cards) => Specific::Rest(cards).write(),
            Self::Result(numbers) => Specific::Result(numbers).write(),
            Self::NewDeal(number, dealer) => {
                ToClient::NewHand { number: number.into(), dealer: from.relative(dealer) }
            }
        }
    }

    pub(super) fn read(message: &ToClient, from: SeatRotation) -> Result<Option<Self>, WireError> {
        Ok(Some(match *message {
            ToClient::Bid { seat, bid } => Self::Bid(from.position(seat)?, bid),
            ToClient::Play { seat, card } => {
                Self::Play(from.position(seat)?, card.card().ok_or(WireError::Malformed("card"))?)
            }
            ToClient::Trick { winner } => Self::Trick(from.position(winner)?),
            ToClient::NewHand { number: number @ 1.., dealer } => {
                let number = number.try_into().map_err(|_| WireError::Malformed("NEWHAND"))?;
                Self::NewDeal(number, from.position(dealer)?)
            }
            ToClient::Specific(ref bytes) => match Specific::read(bytes)? {
                Specific::Hand(seat, cards) => Self::Cards(Pile::Hand(from.position(seat)?), cards),
                Specific::PickedUp(cards) => Self::Cards(Pile::PickedUp, cards),
                Specific::Rest(cards) => Self::Cards(Pile::Rest, cards),
                Specific::Result(numbers) => Self::Result(numbers),
                _ => return Ok(None),
            },
            _ => return Ok(None),
        }))
    }
}

/// The next message as text, with what SPECIFIC holds.
pub(crate) fn decode(way: Direction, inbox: &mut Inbox) -> Result<Option<String>, WireError> {
    fn plain(message: &ToClient) -> Result<String, WireError> {
        Ok(match message {
            ToClient::Specific(bytes) => format!("Specific({:?})", Specific::read(bytes)?),
            other => format!("{other:?}"),
        })
    }
    cards::decode(way, inbox, |message| {
        let ToClient::Specific(bytes) = message else { return plain(message) };
        let Specific::Sync(setup, events) = Specific::read(bytes)? else { return plain(message) };
        let wire_event = |packet: Packet| plain(&ToClient::parse(&packet)?);
        let events: Vec<_> =
            unpack(&events)?.into_iter().map(wire_event).collect::<Result<_, _>>()?;
        Ok(format!("Specific(Sync({setup:?}, [{}]))", events.join(", ")))
    })
}

fn shown_cards(input: &[u8]) -> Parsed<'_, Vec<Card>> {
    map_opt(cards, |cards| cards.into_iter().map(WireCard::card).collect()).parse(input)
}

fn setup(input: &[u8]) -> Parsed<'_, Setup> {
    (byte, ints).map(|(first, options)| Setup { first, options }).parse(input)
}

fn put_cards(out: &mut Vec<u8>, cards: &[Card]) {
    out.put_list(cards, |out, &card| WireCard::put(out, &card.into()));
}

fn put_setup(out: &mut Vec<u8>, setup: &Setup) {
    out.put_u8(setup.first);
    out.put_ints(&setup.options);
}

impl Specific {
    pub(super) fn read(bytes: &[u8]) -> Result<Self, WireError> {
        let parsed = byte(bytes).and_then(|(input, kind)| match kind {
            1 => setup.map(Self::Start).parse(input),
            2 => (setup, rest)
                .map(|(setup, events)| Self::Sync(setup, Vec::from(events)))
                .parse(input),
            3 => (byte, shown_cards).map(|(seat, cards)| Self::Hand(seat, cards)).parse(input),
            4 => shown_cards.map(Self::PickedUp).parse(input),
            5 => shown_cards.map(Self::Rest).parse(input),
            6 => ints.map(Self::Result).parse(input),
            7 => (byte, byte, text)
                .map(|(opcode, cause, reason)| Self::Refused { opcode, cause, reason })
                .parse(input),
            letter @ b'A'..=b'Z' => {
                be_u16.map(|version| Self::Hello { letter, version }).parse(input)
            }
            _ => Ok((input, Self::Unknown)),
        });
        parsed.map(|(_, specific)| specific).map_err(|_| WireError::Malformed("SPECIFIC"))
    }

    pub(super) fn write(&self) -> ToClient {
        let mut out = Vec::new();
        let (kind, ()) = match self {
            Self::Hello { letter, version } => (*letter, out.put_u16(*version)),
            Self::Start(setup) => (1, put_setup(&mut out, setup)),
            Self::Sync(setup, events) => {
                put_setup(&mut out, setup);
                (2, out.put_slice(events))
            }
            Self::Hand(seat, cards) => {
                out.put_u8(*seat);
                (3, put_cards(&mut out, cards))
            }
            Self::PickedUp(cards) => (4, put_cards(&mut out, cards)),
            Self::Rest(cards) => (5, put_cards(&mut out, cards)),
            Self::Result(numbers) => (6, out.put_ints(numbers)),
            Self::Refused { opcode, cause, reason } => {
                out.put_slice(&[*opcode, *cause]);
                (7, out.put_text(reason))
            }
            Self::Unknown => (0, ()),
        };
        out.insert(0, kind);
        ToClient::Specific(out)
    }
}
