//! The table as GGZ's own client is to draw it, from one client's view alone.

use ggzbot_core::Seat;
use ggzbot_core::cards::Card;
use ggzbot_formats::text::join;
use ggzbot_ggz::cards::{SeatRotation, ToClient, WireCard};
use ggzbot_ggz::fields::describe_seat;

use super::{Carried, WireEvent};
use crate::adapters::relay::Context;

/// The packets that draw it. Each replaces the one that was in its place.
#[derive(Default)]
pub(super) struct Scene {
    pub hands: Vec<ToClient>,
    pub labels: Vec<ToClient>,
    pub last_trick: Vec<ToClient>,
    /// A client keeps these up by itself, so only a sync has them.
    pub table: Vec<ToClient>,
}

pub(super) fn rotation<G: Carried>(context: &Context<G>) -> SeatRotation {
    SeatRotation { own: context.position(), seats: G::SEATS }
}

/// The deck byte counts the twins before a card in its own hand. It thus says nothing of the deal.
pub(super) fn copy(card: Card, twins_before: usize) -> WireCard {
    let WireCard([face, suit, _]) = card.into();
    WireCard([face, suit, twins_before as i8])
}

pub(super) fn copies(cards: &[Card]) -> Vec<WireCard> {
    let twins =
        |place: usize| cards[..place].iter().filter(|&&other| other == cards[place]).count();
    cards.iter().enumerate().map(|(place, &card)| copy(card, twins(place))).collect()
}

pub(super) fn headline<G: Carried>(context: &Context<G>, key: &str) -> ToClient {
    let seat = |position: Seat| context.first.after(position.index(), G::SEATS).index();
    let name = |position| describe_seat(&context.occupants[seat(position)]).1;
    ToClient::text(key, G::headline(context.view, &name))
}

impl Scene {
    pub(super) fn of<G: Carried>(context: &Context<G>) -> Self {
        let (view, from) = (context.view, rotation(context));
        let (mut plays, mut tricks) = (Vec::new(), vec![0; G::SEATS]);
        for wire_event in context.events().filter_map(G::wire_event) {
            match wire_event {
                WireEvent::Play(seat, card) => plays.push((seat, card)),
                WireEvent::Trick(winner) => tricks[winner.index() % G::SEATS] += 1,
                WireEvent::NewDeal(..) => (plays, tricks) = (Vec::new(), vec![0; G::SEATS]),
                _ => {}
            }
        }
        let hand = |seat| {
            let played = plays.iter().filter(|(player, _)| *player == seat).count();
            let backs = || vec![WireCard::HIDDEN; G::hand_size(view).saturating_sub(played)];
            let cards = G::hand(view, seat).map_or_else(backs, |cards| copies(&cards));
            ToClient::Hand { seat: from.relative(seat), cards }
        };
        let caption = |position: Seat| {
            let total = context.totals[context.first.after(position.index(), G::SEATS).index()];
            let counts =
                [format!("Total: {total}"), format!("Tricks: {}", tricks[position.index()])];
            let text = join(counts.into_iter().chain(G::caption(view, position)), "\n");
            ToClient::PlayerText { seat: from.relative(position), text }
        };
        let status = match G::turn(view).map(|(seat, plays)| (1 << from.relative(seat), plays)) {
            Some((mask, false)) => ToClient::Status { bidding: mask, playing: 0 },
            turn => ToClient::Status { bidding: 0, playing: turn.map_or(0, |(mask, _)| mask) },
        };
        let card_in = |trick: &[(Seat, Card)], seat| {
            trick.iter().find(|(player, _)| *player == seat).map(|&(_, card)| WireCard::from(card))
        };
        let mut done = plays.chunks_exact(G::SEATS);
        let on_table =
            from.around(|seat| card_in(done.remainder(), seat).unwrap_or(WireCard::NONE));
        let last_trick = done.next_back().map(|trick| ToClient::CardList {
            key: "Last Trick".to_owned(),
            cards: from.around(|seat| card_in(trick, seat).into_iter().collect()),
        });
        Self {
            hands: from.around(hand),
            labels: [from.around(caption), vec![status, headline(context, "")]].concat(),
            last_trick: last_trick.into_iter().collect(),
            table: vec![
                ToClient::Table(on_table),
                ToClient::Tricks(from.around(|seat| tricks[seat.index()])),
            ],
        }
    }

    /// The packets that differ from those of the scene before.
    pub(super) fn since(&self, before: &Self, with_hands: bool) -> Vec<ToClient> {
        let hands = self.hands.iter().filter(|hand| with_hands && !before.hands.contains(hand));
        let labels = self.labels.iter().filter(|label| !before.labels.contains(label));
        let last_trick = self.last_trick.iter().filter(|trick| !before.last_trick.contains(trick));
        hands.chain(labels).chain(last_trick).cloned().collect()
    }
}
