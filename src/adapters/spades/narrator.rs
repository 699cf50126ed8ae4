//! Turns the referee's events into packets, and tells each client only what it may know.

use ggzbot_core::cards::{Card, Suit, team};
use ggzbot_core::{BySeat, Game, Seat, SeatSet, Verdict};
use ggzbot_ggz::Attendee;
use ggzbot_ggz::cards::{ToClient, WireCard};
use ggzbot_spades::{Action, Event, Rules, SEATS, Score, Spades, Stage, Table, View};

use super::words;
use super::words::{NO_BID, PREVIOUS_HAND_KEY, Standing, vantage, write_cards};
use crate::adapters::host;

pub(super) type Venue = host::Venue<Spades>;

pub(super) fn tell(venue: &mut Venue, to: Attendee, message: &ToClient) {
    venue.send(to, message.encode());
}

/// Sends everyone the message as it looks from their seat.
pub(super) fn announce(venue: &mut Venue, message: impl Fn(Seat) -> ToClient) {
    for who in venue.attendees() {
        tell(venue, who, &message(who.vantage()));
    }
}

/// One game, as far as it has been told.
pub(super) struct Narrator {
    /// Sees every event. The referee has dealt the next hand before the last one is told.
    all: View,
    /// Who may see each hand.
    onlookers: BySeat<SeatSet, SEATS>,
    looked: SeatSet,
    last_trick: BySeat<Option<Card>, SEATS>,
    totals: Vec<[Score; 2]>,
}

impl Narrator {
    pub(super) fn new(rules: &Rules) -> Self {
        Self {
            all: Spades::sit(rules, Seat::FIRST),
            onlookers: BySeat::default(),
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
    pub(super) fn open_hand(&mut self, venue: &mut Venue, seat: Seat) {
        if self.onlookers[seat].contains(seat) {
            self.onlookers[seat] = SeatSet::all(SEATS);
            self.show_hand(venue, seat);
        }
    }

    pub(super) fn relate(&mut self, venue: &mut Venue, to: SeatSet, event: &Event) {
        if let Err(contradiction) = Spades::observe(&mut self.all, event) {
            tracing::error!("the referee contradicts itself: {contradiction}");
        }
        match *event {
            Event::NewHand { number, dealer } => {
                (self.looked, self.last_trick) = Default::default();
                let number = number as i32;
                announce(venue, |own| ToClient::NewHand {
                    number,
                    dealer: vantage(own).relative(dealer),
                });
            }
            Event::Cards { seat, .. } => {
                self.onlookers[seat] = to;
                self.show_hand(venue, seat);
            }
            Event::Acted { seat, action } => self.relate_action(venue, seat, action),
            Event::Trick { winner } => {
                let cards = |own| {
                    vantage(own)
                        .around(|s| self.last_trick[s].map(Into::into).into_iter().collect())
                };
                announce(venue, |own| ToClient::CardList {
                    key: "Last Trick".into(),
                    cards: cards(own),
                });
                announce(venue, |own| ToClient::Trick { winner: vantage(own).relative(winner) });
                announce(venue, |own| self.caption(winner, own));
            }
            Event::Scored { scores } => self.relate_result(venue, scores),
            _ => {}
        }
    }

    fn relate_action(&mut self, venue: &mut Venue, seat: Seat, action: Action) {
        announce(venue, |_| ToClient::Status { bidding: 0, playing: 0 });
        if let Action::Play(card) = action {
            self.last_trick[seat] = Some(card);
            announce(venue, |own| ToClient::Play {
                seat: vantage(own).relative(seat),
                card: card.into(),
            });
        } else if let Some(offer) = words::write_bid(action) {
            self.looked = self.looked | SeatSet::only(seat);
            announce(venue, |own| ToClient::Bid {
                seat: vantage(own).relative(seat),
                bid: offer.bid,
            });
            announce(venue, |own| self.caption(seat, own));
        }
    }

    fn relate_result(&mut self, venue: &mut Venue, scores: [Score; 2]) {
        let deal = |own| vantage(own).around(|seat| write_cards(self.table().played_by(seat)));
        announce(venue, |own| ToClient::CardList {
            key: PREVIOUS_HAND_KEY.into(),
            cards: deal(own),
        });
        announce(venue, |_| self.standing(None));
        announce(venue, |_| scores_after(self.totals.len(), scores));
        self.totals.push(scores);
        if let Some(outcome) = self.table().outcome() {
            let winners = Seat::all(SEATS).filter(|&seat| outcome.verdict(seat) != Verdict::Loss);
            let winners = |own| winners.clone().map(|seat| vantage(own).relative(seat)).collect();
            announce(venue, |own| ToClient::GameOver { winners: winners(own) });
        }
    }

    fn show_hand(&self, venue: &mut Venue, seat: Seat) {
        for who in venue.attendees() {
            tell(venue, who, &self.hand(seat, who));
        }
    }

    fn hand(&self, seat: Seat, viewer: Attendee) -> ToClient {
        let onlookers = self.onlookers[seat];
        let is_shown = match viewer {
            Attendee::Player(viewer) => onlookers.contains(viewer),
            Attendee::Spectator(_) => {
                onlookers == SeatSet::all(SEATS) || !self.table().rules().blind_spectators
            }
        };
        let cards = self.all.hand_of(seat).unwrap_or_default();
        let cards = if is_shown { write_cards(cards) } else { vec![WireCard::HIDDEN; cards.len()] };
        ToClient::Hand { seat: vantage(viewer.vantage()).relative(seat), cards }
    }

    /// What a person's client shows beside a seat.
    fn caption(&self, seat: Seat, own: Seat) -> ToClient {
        let table = self.table();
        let bid = table.bid(seat).map_or("-".to_owned(), |bid| bid.to_string());
        let (points, tricks) = (table.scores()[team(seat)].points, table.tricks(seat));
        let text = format!("Score: {points}\nBid: {bid}\nTricks: {tricks}\n");
        ToClient::PlayerText { seat: vantage(own).relative(seat), text }
    }

    pub(super) fn standing(&self, awaited: Option<Seat>) -> ToClient {
        let table = self.table();
        let tricks = BySeat::from_fn(|seat| table.tricks(seat));
        ToClient::Specific(Standing { scores: table.scores(), tricks }.write(table.turn(), awaited))
    }

    pub(super) fn status(&self, awaited: Option<Seat>, own: Seat) -> ToClient {
        let mask = awaited.map_or(0, |seat| 1 << vantage(own).relative(seat));
        match self.table().stage() {
            Stage::Bidding => ToClient::Status { bidding: mask, playing: 0 },
            _ => ToClient::Status { bidding: 0, playing: mask },
        }
    }

    /// The middle of a sync: from the hands to the trump suit.
    pub(super) fn position(&self, viewer: Attendee, awaited: Option<Seat>) -> Vec<ToClient> {
        let (table, own) = (self.table(), viewer.vantage());
        let call = |seat| {
            let look = self.looked.contains(seat).then_some(Action::Look);
            let call = table.bid(seat).map(Action::Bid).or(look).and_then(words::write_bid);
            ToClient::Bid {
                seat: vantage(own).relative(seat),
                bid: call.map_or(NO_BID, |call| call.bid),
            }
        };
        let on_table = |seat| table.trick().card(seat).map_or(WireCard::NONE, Into::into);
        let mut messages = vantage(own).around(|seat| self.caption(seat, own));
        messages.extend(Seat::all(SEATS).map(|seat| self.hand(seat, viewer)));
        messages.push(ToClient::Table(vantage(own).around(on_table)));
        messages.extend(Seat::all(SEATS).map(call));
        messages.push(self.status(awaited, own));
        messages.extend(self.totals.iter().enumerate().map(|(n, &total)| scores_after(n, total)));
        messages.push(ToClient::Tricks(vantage(own).around(|seat| table.tricks(seat).into())));
        messages.push(ToClient::Trump(Suit::Spades as i8));
        messages
    }
}

pub(super) fn scores_after(hand: usize, scores: [Score; 2]) -> ToClient {
    ToClient::Scores { hand: hand as i32, extras: 1, numbers: words::score_numbers(scores) }
}
