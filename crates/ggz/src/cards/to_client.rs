//! What a GGZCards host sends. Seats are relative: 0 is the receiver.

use bytes::BufMut;
use nom::Parser;
use nom::combinator::{complete, rest};
use nom::multi::{count, length_count, many0};
use nom::number::streaming::{i8 as signed, u8 as byte};

use super::{WireBid, WireCard};
use crate::WireError;
use crate::fields::{Parsed, PutFields, int, size, text};
use crate::packets::{Packet, frame};

/// A packet of the host. Lists "for each seat" or "for each team" run to the end of their packet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ToClient {
    /// Asks whether the client will play a game.
    AskReady,
    /// A game begins.
    NewGame {
        /// The game's name, such as `spades`.
        name: String,
        /// Which deck to draw; 0 is the French one.
        card_set: i32,
    },
    /// The game has ended.
    GameOver {
        /// The seats that have won.
        winners: Vec<u8>,
    },
    /// Who sits where.
    Players {
        /// How many players the game has.
        players: i32,
        /// How many teams it has.
        teams: i32,
        /// The receiver's own seat comes first.
        seats: Vec<SeatEntry>,
    },
    /// For each team its total, then `extras` more numbers.
    Scores {
        /// The number of the hand, from 0.
        hand: i32,
        /// How many numbers follow each total.
        extras: usize,
        /// The numbers of all teams in a row.
        numbers: Vec<i32>,
    },
    /// The tricks of each seat.
    Tricks(Vec<i32>),
    /// Asks for the table's options.
    AskOptions(Vec<Question>),
    /// A deal begins.
    NewHand {
        /// From 0.
        number: i32,
        /// The seat that deals.
        dealer: u8,
    },
    /// The trump suit.
    Trump(i8),
    /// The cards of a seat.
    Hand {
        /// Whose it is.
        seat: u8,
        /// Those that the receiver may not see are hidden.
        cards: Vec<WireCard>,
    },
    /// Bit n of each mask stands for seat n.
    Status {
        /// The seats that are to bid.
        bidding: i32,
        /// The seats that are to play.
        playing: i32,
    },
    /// Asks for one of these bids.
    AskBid(Vec<OfferedBid>),
    /// A seat has bid.
    Bid {
        /// Whose it is.
        seat: u8,
        /// What it has bid.
        bid: WireBid,
    },
    /// Asks for a card.
    AskPlay {
        /// Whose it is.
        seat: u8,
        /// The cards that may be played.
        cards: Vec<WireCard>,
    },
    /// The card is refused for this reason, and the request stays open.
    BadPlay(String),
    /// A seat has played.
    Play {
        /// Whose it is.
        seat: u8,
        /// What it has played.
        card: WireCard,
    },
    /// A trick is complete.
    Trick {
        /// The seat that takes it.
        winner: u8,
    },
    /// The card that lies before each seat.
    Table(Vec<WireCard>),
    /// A text about the table.
    Text {
        /// Its title. The empty one is the headline.
        key: String,
        /// What it says.
        text: String,
    },
    /// The text beside a seat.
    PlayerText {
        /// Whose it is.
        seat: u8,
        /// What it says.
        text: String,
    },
    /// Cards to show, such as the last trick.
    CardList {
        /// Its title.
        key: String,
        /// For each seat.
        cards: Vec<Vec<WireCard>>,
    },
    /// Each game gives these bytes its own meaning.
    Specific(Vec<u8>),
    /// A packet with an opcode that is not known.
    Unknown(u8),
}

/// A seat in [`ToClient::Players`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeatEntry {
    /// One of [`seat_kind`](crate::fields::seat_kind).
    pub kind: i32,
    /// The name to show.
    pub name: String,
    /// The table's own number for the seat.
    pub number: i32,
    /// The number of its team.
    pub team: i32,
}

/// A table option. One with a single choice is answered with 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The heading under which a client shows it.
    pub group: String,
    /// What it is about.
    pub description: String,
    /// The place of the usual choice.
    pub default: i32,
    /// The text of each choice.
    pub choices: Vec<String>,
}

/// A bid that a client may choose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OfferedBid {
    /// The bid itself.
    pub bid: WireBid,
    /// The text on its button.
    pub label: String,
    /// A longer explanation.
    pub description: String,
}

const NAMES: [&str; 22] = [
    "REQ_NEWGAME",
    "NEWGAME",
    "GAMEOVER",
    "PLAYERS",
    "SCORES",
    "TRICKS",
    "REQ_OPTIONS",
    "NEWHAND",
    "TRUMP",
    "HAND",
    "STATUS",
    "REQ_BID",
    "BID",
    "REQ_PLAY",
    "BADPLAY",
    "PLAY",
    "TRICK",
    "TABLE",
    "TEXT",
    "PLAYER_TEXT",
    "CARDLIST",
    "SPECIFIC",
];

fn bid(input: &[u8]) -> Parsed<'_, WireBid> {
    (signed, signed, signed, signed).map(WireBid::from).parse(input)
}

/// A count, then the cards.
pub fn cards(input: &[u8]) -> Parsed<'_, Vec<WireCard>> {
    length_count(size, WireCard::parse).parse(input)
}

fn players(input: &[u8]) -> Parsed<'_, ToClient> {
    let (input, (seats, players, teams)) = (size, int, int).parse(input)?;
    let entry = |(kind, name, number, team)| SeatEntry { kind, name, number, team };
    let (input, seats) = count((int, text, int, int).map(entry), seats).parse(input)?;
    Ok((input, ToClient::Players { players, teams, seats }))
}

fn question(input: &[u8]) -> Parsed<'_, Question> {
    let (input, (group, description, choices, default)) = (text, text, size, int).parse(input)?;
    let (input, choices) = count(text, choices).parse(input)?;
    Ok((input, Question { group, description, default, choices }))
}

fn offered_bid(input: &[u8]) -> Parsed<'_, OfferedBid> {
    let offer = |(bid, label, description)| OfferedBid { bid, label, description };
    (bid, text, text).map(offer).parse(input)
}

impl ToClient {
    /// A [`ToClient::Text`].
    pub fn text(key: &str, text: impl Into<String>) -> Self {
        Self::Text { key: key.to_owned(), text: text.into() }
    }

    /// Reads a packet. Bytes after its known fields are ignored.
    pub fn parse(packet: &Packet) -> Result<Self, WireError> {
        let name = NAMES.get(usize::from(packet.opcode)).copied().unwrap_or("packet");
        let parsed = Self::fields(packet.opcode, &packet.fields);
        parsed.map(|(_, message)| message).map_err(|_| WireError::Malformed(name))
    }

    fn fields(opcode: u8, input: &[u8]) -> Parsed<'_, Self> {
        let (ints, card) = (|| many0(complete(int)), WireCard::parse);
        match opcode {
            0 => Ok((input, Self::AskReady)),
            1 => (text, int).map(|(name, card_set)| Self::NewGame { name, card_set }).parse(input),
            2 => length_count(size, byte).map(|winners| Self::GameOver { winners }).parse(input),
            3 => players(input),
            4 => (int, size, ints())
                .map(|(hand, extras, numbers)| Self::Scores { hand, extras, numbers })
                .parse(input),
            5 => ints().map(Self::Tricks).parse(input),
            6 => length_count(size, question).map(Self::AskOptions).parse(input),
            7 => (int, byte).map(|(number, dealer)| Self::NewHand { number, dealer }).parse(input),
            8 => signed.map(Self::Trump).parse(input),
            9 => (byte, cards).map(|(seat, cards)| Self::Hand { seat, cards }).parse(input),
            10 => {
                (int, int).map(|(bidding, playing)| Self::Status { bidding, playing }).parse(input)
            }
            11 => length_count(size, offered_bid).map(Self::AskBid).parse(input),
            12 => (byte, bid).map(|(seat, bid)| Self::Bid { seat, bid }).parse(input),
            13 => (byte, cards).map(|(seat, cards)| Self::AskPlay { seat, cards }).parse(input),
            14 => text.map(Self::BadPlay).parse(input),
            15 => (byte, card).map(|(seat, card)| Self::Play { seat, card }).parse(input),
            16 => byte.map(|winner| Self::Trick { winner }).parse(input),
            17 => many0(complete(card)).map(Self::Table).parse(input),
            18 => (text, text).map(|(key, text)| Self::Text { key, text }).parse(input),
            19 => (byte, text).map(|(seat, text)| Self::PlayerText { seat, text }).parse(input),
            20 => (text, many0(complete(cards)))
                .map(|(key, cards)| Self::CardList { key, cards })
                .parse(input),
            21 => rest.map(|bytes: &[u8]| Self::Specific(bytes.to_vec())).parse(input),
            _ => Ok((input, Self::Unknown(opcode))),
        }
    }

    /// The whole packet, with its length.
    pub fn encode(&self) -> Vec<u8> {
        let mut fields = Fields(Vec::new());
        let opcode = self.put(&mut fields);
        frame(opcode, &fields.0)
    }

    /// Returns the opcode.
    fn put(&self, out: &mut Fields) -> u8 {
        let (opcode, _) = match self {
            Self::AskReady => (0, out),
            Self::NewGame { name, card_set } => (1, out.text(name).ints(&[*card_set])),
            Self::GameOver { winners } => (2, out.size(winners.len()).bytes(winners)),
            Self::Players { players, teams, seats } => {
                let out = out.size(seats.len()).ints(&[*players, *teams]);
                (3, seats.iter().fold(out, Fields::seat_entry))
            }
            Self::Scores { hand, extras, numbers } => {
                (4, out.ints(&[*hand]).size(*extras).ints(numbers))
            }
            Self::Tricks(tricks) => (5, out.ints(tricks)),
            Self::AskOptions(all) => (6, all.iter().fold(out.size(all.len()), Fields::question)),
            Self::NewHand { number, dealer } => (7, out.ints(&[*number]).bytes(&[*dealer])),
            Self::Trump(suit) => (8, out.signed(&[*suit])),
            Self::Hand { seat, cards } => (9, out.bytes(&[*seat]).cards(cards)),
            Self::Status { bidding, playing } => (10, out.ints(&[*bidding, *playing])),
            Self::AskBid(all) => (11, all.iter().fold(out.size(all.len()), Fields::offered_bid)),
            Self::Bid { seat, bid } => (12, out.bytes(&[*seat]).signed(bid)),
            Self::AskPlay { seat, cards } => (13, out.bytes(&[*seat]).cards(cards)),
            Self::BadPlay(reason) => (14, out.text(reason)),
            Self::Play { seat, card } => (15, out.bytes(&[*seat]).signed(&card.0)),
            Self::Trick { winner } => (16, out.bytes(&[*winner])),
            Self::Table(cards) => (17, cards.iter().fold(out, |out, card| out.signed(&card.0))),
            Self::Text { key, text } => (18, out.text(key).text(text)),
            Self::PlayerText { seat, text } => (19, out.bytes(&[*seat]).text(text)),
            Self::CardList { key, cards } => {
                (20, cards.iter().fold(out.text(key), |out, cards| out.cards(cards)))
            }
            Self::Specific(bytes) => (21, out.bytes(bytes)),
            Self::Unknown(opcode) => (*opcode, out),
        };
        opcode
    }
}

/// A packet's fields, written in a chain.
struct Fields(Vec<u8>);

impl Fields {
    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.put_slice(bytes);
        self
    }

    fn signed(&mut self, bytes: &[i8]) -> &mut Self {
        bytes.iter().for_each(|&byte| self.0.put_i8(byte));
        self
    }

    fn ints(&mut self, ints: &[i32]) -> &mut Self {
        ints.iter().for_each(|&int| self.0.put_i32(int));
        self
    }

    fn size(&mut self, size: usize) -> &mut Self {
        self.0.put_size(size);
        self
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.0.put_text(text);
        self
    }

    fn cards(&mut self, cards: &[WireCard]) -> &mut Self {
        self.0.put_list(cards, WireCard::put);
        self
    }

    fn seat_entry(&mut self, entry: &SeatEntry) -> &mut Self {
        self.ints(&[entry.kind]).text(&entry.name).ints(&[entry.number, entry.team])
    }

    fn offered_bid(&mut self, offer: &OfferedBid) -> &mut Self {
        self.signed(&offer.bid).text(&offer.label).text(&offer.description)
    }

    fn question(&mut self, question: &Question) -> &mut Self {
        let Question { group, description, default, choices } = question;
        self.text(group).text(description).size(choices.len()).ints(&[*default]);
        choices.iter().fold(self, |out, choice| out.text(choice))
    }
}
