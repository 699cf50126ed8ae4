//! Cards, actions and events as bytes. Seats are absolute.

use bytes::BufMut;
use ggzbot_core::cards::Rank;
use ggzbot_core::{Game, Seat};
use ggzbot_ggz::fields::{Parsed, int};
use ggzbot_ggz::packets::frame;
use ggzbot_tichu::{Action, Call, Card, CardSet, Combination, Event, Tichu};
use nom::Parser;
use nom::combinator::{fail, map_opt};
use nom::multi::length_count;
use nom::number::streaming::{be_u16, u8 as byte};

pub(super) fn seat(input: &[u8]) -> Parsed<'_, Seat> {
    map_opt(byte, |number| Seat::new(number.into(), Tichu::SEATS)).parse(input)
}

pub(super) fn points(input: &[u8]) -> Parsed<'_, [i32; 2]> {
    (int, int).map(Into::into).parse(input)
}

fn card(input: &[u8]) -> Parsed<'_, Card> {
    map_opt(byte, Card::numbered).parse(input)
}

fn three_cards(input: &[u8]) -> Parsed<'_, [Card; 3]> {
    (card, card, card).map(Into::into).parse(input)
}

fn cards(input: &[u8]) -> Parsed<'_, CardSet> {
    let different = |list: Vec<Card>| {
        Some(CardSet::from_iter(list.iter().copied())).filter(|cards| cards.len() == list.len())
    };
    map_opt(length_count(byte, card), different).parse(input)
}

/// 0 is none.
fn rank(input: &[u8]) -> Parsed<'_, Option<Rank>> {
    map_opt(byte, |number| if number == 0 { Some(None) } else { Rank::new(number).map(Some) })
        .parse(input)
}

/// `None` for cards that make no combination.
pub(super) fn action(input: &[u8]) -> Parsed<'_, Option<Action>> {
    let (input, kind) = byte(input)?;
    let (input, action) = match kind {
        0 => (input, Action::Decline),
        1 => (input, Action::Call(Call::Tichu)),
        2 => (input, Action::Call(Call::Grand)),
        3 => three_cards.map(Action::Give).parse(input)?,
        4 => {
            let play = |(phoenix, cards)| Combination::new(cards, phoenix).map(Action::Play);
            return (rank, cards).map(play).parse(input);
        }
        5 => (input, Action::Pass),
        6 => rank.map(Action::Wish).parse(input)?,
        7 => seat.map(Action::Award).parse(input)?,
        _ => return fail().parse(input),
    };
    Ok((input, Some(action)))
}

fn write_cards(cards: CardSet) -> Vec<u8> {
    [cards.len() as u8].into_iter().chain(cards.iter().map(Card::number)).collect()
}

pub(super) fn write_action(action: Action) -> Vec<u8> {
    let rank = |rank: Option<Rank>| rank.map_or(0, Rank::number);
    match action {
        Action::Decline => vec![0],
        Action::Call(Call::Tichu) => vec![1],
        Action::Call(Call::Grand) => vec![2],
        Action::Give(cards) => [&[3][..], &cards.map(Card::number)].concat(),
        Action::Play(play) => [vec![4, rank(play.phoenix())], write_cards(play.cards())].concat(),
        Action::Pass => vec![5],
        Action::Wish(wish) => vec![6, rank(wish)],
        Action::Award(seat) => vec![7, seat.index() as u8],
    }
}

pub(super) fn put_points(out: &mut Vec<u8>, points: [i32; 2]) {
    points.into_iter().for_each(|points| out.put_i32(points));
}

/// `None` for the opcode of anything else.
pub(super) fn event(opcode: u8, input: &[u8]) -> Option<Parsed<'_, Event>> {
    Some(match opcode {
        16 => (seat, cards).map(|(seat, cards)| Event::Cards { seat, cards }).parse(input),
        17 => {
            map_opt((seat, action), |(seat, action)| Some(Event::Acted { seat, action: action? }))
                .parse(input)
        }
        18 => Ok((input, Event::Closed)),
        19 => (seat, three_cards).map(|(seat, cards)| Event::Received { seat, cards }).parse(input),
        20 => seat.map(|leader| Event::Opens { leader }).parse(input),
        21 => (seat, int).map(|(owner, points)| Event::Trick { owner, points }).parse(input),
        22 => points.map(|points| Event::Scored { points }).parse(input),
        23 => be_u16.map(|number| Event::Round { number }).parse(input),
        _ => return None,
    })
}

/// A whole packet. The referee tells no snapshot.
pub(super) fn write_event(event: &Event) -> Vec<u8> {
    let about =
        |opcode, seat: Seat, rest: &[u8]| frame(opcode, &[&[seat.index() as u8], rest].concat());
    match *event {
        Event::Cards { seat, cards } => about(16, seat, &write_cards(cards)),
        Event::Acted { seat, action } => about(17, seat, &write_action(action)),
        Event::Closed => frame(18, &[]),
        Event::Received { seat, cards } => about(19, seat, &cards.map(Card::number)),
        Event::Opens { leader } => about(20, leader, &[]),
        Event::Trick { owner, points } => about(21, owner, &points.to_be_bytes()),
        Event::Scored { points } => frame(22, points.map(i32::to_be_bytes).as_flattened()),
        Event::Round { number } => frame(23, &number.to_be_bytes()),
        _ => Vec::new(),
    }
}
