//! Turns the referee's events into packets, and tells each client only what it may know.

use ggzbot_core::cards::{Card, Suit, team};
use ggzbot_core::{BySeat, Game, Seat, SeatSet, Verdict};
use ggzbot_ggz::Attendee;
use ggzbot_ggz::cards::{SeatRotation, ToClient, WireCard};
use ggzbot_spades::{Action, Event, Rules, SEATS, Score, Spades, Stage, Table, View};

use super::encoding::{self, NO_BID, PREVIOUS_HAND_KEY, ScoreState, rotation, write_cards};
use crate::adapters::host;

pub(super) type HostState = host::HostState<Spades>;

pub(super) fn send(state: &mut HostState, to: Attendee, message: &ToClient) {
    state.send(to, message.encode());
}

/// Sends everyone the message as it looks from their seat.
pub(super) fn broadcast(state: &mut HostState, message: impl Fn(SeatRotation) -> ToClient) {
    for who in state.attendees() {
        send(state, who, &message(rotation(who.viewpoint())));
    }
}

/// One game, as far as it has been told.
pub(super) struct EventEncoder {
    /// Sees every event. The referee has dealt the next hand before the last one is told.
    all: View,
    /// Who may see each hand.
    visible_to: BySeat<SeatSet, SEATS>,
    looked: SeatSet,
    last_trick: BySeat<Option<Card>, SEATS>,
    totals: Vec<[Score; 2]>,
}

impl EventEncoder {
    pub(super) fn new(rules: &Rules) -> Self {
        Self {
            all: Spades::sit(rules, Seat::FIRST),
            visible_to: BySeat::default(),
            looked: SeatSet::EMPTY,
            last_trick: BySeat::default(),
            totals: Vec::new(),
        }
    }

    pub(super) fn table(&self) -> &Table {
        self.all.table()
    }

    pub(super) fn holds(&self, seat: Seat, card: Card) -> bool {
        self.all.hand_of(seat).is_some_and(|hand| hand.contains(card))
    }

    /// Shows a hand to everyone, at its holder's wish.
    pub(super) fn open_hand(&mut self, state: &mut HostState, seat: Seat) {
        if self.visible_to[seat].contains(seat) {
            self.visible_to[seat] = SeatSet::all(SEATS);
            self.show_hand(state, seat);
        }
    }

    pub(super) fn publish(&mut self, state: &mut HostState, to: SeatSet, event: &Event) {
        if let Err(contradiction) = Spades::observe(&mut self.all, event) {
            tracing::error!("the referee contradicts itself: {contradiction}");
        }
        match *event {
            Event::NewHand { number, dealer } => {
                (self.looked, self.last_trick) = Default::default();
                let number = number as i32;
                broadcast(state, |from| ToClient::NewHand {
                    number,
                    dealer: from.relative(dealer),
                });
            }
            Event::Cards { seat, .. } => {
                self.visible_to[seat] = to;
                self.show_hand(state, seat);
            }
            Event::Acted { seat, action } => self.publish_action(state, seat, action),
            Event::Trick { winner } => {
                let card = |seat| Vec::from_iter(self.last_trick[seat].map(WireCard::from));
                broadcast(state, |from| card_list("Last Trick", from.around(card)));
                broadcast(state, |from| ToClient::Trick { winner: from.relative(winner) });
                broadcast(state, |from| self.caption(winner, from));
            }
            Event::Scored { scores } => self.publish_result(state, scores),
            _ => {}
        }
    }

    fn publish_action(&mut self, state: &mut HostState, seat: Seat, action: Action) {
        broadcast(state, |_| ToClient::Status { bidding: 0, playing: 0 });
        if let Action::Play(card) = action {
            self.last_trick[seat] = Some(card);
            broadcast(state, |from| ToClient::Play {
                seat: from.relative(seat),
                card: card.into(),
            });
        } else if let Some(offer) = encoding::write_bid(action) {
            self.looked = self.looked | SeatSet::only(seat);
            broadcast(state, |from| ToClient::Bid { seat: from.relative(seat), bid: offer.bid });
            broadcast(state, |from| self.caption(seat, from));
        }
    }

    fn publish_result(&mut self, state: &mut HostState, scores: [Score; 2]) {
        let hand = |seat| write_cards(self.table().played_by(seat));
        broadcast(state, |from| card_list(PREVIOUS_HAND_KEY, from.around(hand)));
        broadcast(state, |_| self.score_state(None));
        broadcast(state, |_| scores_after(self.totals.len(), scores));
        self.totals.push(scores);
        if let Some(outcome) = self.table().outcome() {
            let winners = Seat::all(SEATS).filter(|&seat| outcome.verdict(seat) != Verdict::Loss);
            broadcast(state, |from| ToClient::GameOver {
                winners: winners.clone().map(|seat| from.relative(seat)).collect(),
            });
        }
    }

    fn show_hand(&self, state: &mut HostState, seat: Seat) {
        for who in state.attendees() {
            send(state, who, &self.hand(seat, who));
        }
    }

    fn hand(&self, seat: Seat, viewer: Attendee) -> ToClient {
        let visible_to = self.visible_to[seat];
        let is_shown = match viewer {
            Attendee::Player(viewer) => visible_to.contains(viewer),
            Attendee::Spectator(_) => {
                visible_to == SeatSet::all(SEATS) || !self.table().rules().blind_spectators
            }
        };
        let cards = self.all.hand_of(seat).unwrap_or_default();
        let cards = if is_shown { write_cards(cards) } else { vec![WireCard::HIDDEN; cards.len()] };
        ToClient::Hand { seat: rotation(viewer.viewpoint()).relative(seat), cards }
    }

    /// What a person's client shows beside a seat.
    fn caption(&self, seat: Seat, from: SeatRotation) -> ToClient {
        let table = self.table();
        let bid = table.bid(seat).map_or("-".to_owned(), |bid| bid.to_string());
        let (points, tricks) = (table.scores()[team(seat)].points, table.tricks(seat));
        let text = format!("Score: {points}\nBid: {bid}\nTricks: {tricks}\n");
        ToClient::PlayerText { seat: from.relative(seat), text }
    }

    pub(super) fn score_state(&self, awaited: Option<Seat>) -> ToClient {
        let table = self.table();
        let tricks = BySeat::from_fn(|seat| table.tricks(seat));
        let state = ScoreState { scores: table.scores(), tricks };
        ToClient::Specific(state.write(table.turn(), awaited))
    }

    pub(super) fn status(&self, awaited: Option<Seat>, from: SeatRotation) -> ToClient {
        let mask = awaited.map_or(0, |seat| 1 << from.relative(seat));
        match self.table().stage() {
            Stage::Bidding => ToClient::Status { bidding: mask, playing: 0 },
            _ => ToClient::Status { bidding: 0, playing: mask },
        }
    }

    /// The middle of a sync: from the hands to the trump suit.
    pub(super) fn position(&self, viewer: Attendee, awaited: Option<Seat>) -> Vec<ToClient> {
        let (table, from) = (self.table(), rotation(viewer.viewpoint()));
        let call = |seat| {
            let look = self.looked.contains(seat).then_some(Action::Look);
            let call = table.bid(seat).map(Action::Bid).or(look).and_then(encoding::write_bid);
            ToClient::Bid { seat: from.relative(seat), bid: call.map_or(NO_BID, |call| call.bid) }
        };
        let on_table = |seat| table.trick().card(seat).map_or(WireCard::NONE, Into::into);
        let mut messages = from.around(|seat| self.caption(seat, from));
        messages.extend(Seat::all(SEATS).map(|seat| self.hand(seat, viewer)));
        messages.push(ToClient::Table(from.around(on_table)));
        messages.extend(Seat::all(SEATS).map(call));
        messages.push(self.status(awaited, from));
        messages.extend(self.totals.iter().enumerate().map(|(n, &total)| scores_after(n, total)));
        messages.push(ToClient::Tricks(from.around(|seat| table.tricks(seat).into())));
        messages.push(ToClient::Trump(Suit::Spades as i8));
        messages
    }
}

pub(super) fn scores_after(hand: usize, scores: [Score; 2]) -> ToClient {
    ToClient::Scores { hand: hand as i32, extras: 1, numbers: encoding::score_numbers(scores) }
}

fn card_list(key: &str, cards: Vec<Vec<WireCard>>) -> ToClient {
    ToClient::CardList { key: key.to_owned(), cards }
}
