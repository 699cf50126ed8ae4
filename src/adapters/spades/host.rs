//! The host side: gathers the table, settles its options and asks each seat in turn.

use std::collections::BTreeMap;

use ggzbot_core::cards::team;
use ggzbot_core::{Seat, SeatSet};
use ggzbot_ggz::Attendee;
use ggzbot_ggz::cards::{GAME_KEY, OPTIONS_KEY, Question, SeatEntry, ToClient, ToHost, WireCard};
use ggzbot_ggz::fields::describe_seat;
use ggzbot_ggz::packets::Packets;
use ggzbot_ggz::refusal::Refusal;
use ggzbot_spades::{Action, Rules, SEATS, Spades, Stage};

use super::encoder::{EventEncoder, HostState, broadcast, scores_after, send};
use super::encoding::{ScoreState, rotation};
use super::options::{OPTIONS, TableOption};
use super::{encoding, options};
use crate::adapters::host::{AddressedEvents, HostSide, WireResult};

#[derive(Default)]
pub(super) struct Host {
    in_general_room: bool,
    /// False in the general room until a game is chosen.
    has_game: bool,
    /// Set once; a rematch keeps them.
    rules: Option<Rules>,
    /// The clients in the order of their coming. The first chooses the options.
    join_order: Vec<Seat>,
    ready: SeatSet,
    /// The seat that has been asked and has not answered.
    asked: Option<Seat>,
    encoder: Option<EventEncoder>,
    inboxes: BTreeMap<Attendee, Packets>,
    /// What a client sends at once gets one sync at most, so that few bytes cannot call up many.
    owes_sync: bool,
}

fn refuse(state: &mut HostState, who: Attendee, refusal: Refusal) {
    send(state, who, &ToClient::text("", refusal.to_string()));
}

fn new_game() -> ToClient {
    ToClient::NewGame { name: encoding::NAME.to_owned(), card_set: 0 }
}

impl Host {
    pub(super) fn new(in_general_room: bool) -> Self {
        Self { in_general_room, has_game: !in_general_room, ..Self::default() }
    }

    /// The general room presets `rated_game`, which is first.
    fn open_options(&self) -> &'static [TableOption] {
        &OPTIONS[usize::from(self.in_general_room)..]
    }

    fn players(&self, state: &HostState, own: Seat) -> ToClient {
        let entry = |seat| {
            let (kind, name) = describe_seat(state.occupant(seat));
            SeatEntry { kind, name, number: seat.index() as i32, team: team(seat) as i32 }
        };
        let seats = if self.has_game { rotation(own).around(entry) } else { Vec::new() };
        ToClient::Players { players: SEATS as i32, teams: 2, seats }
    }

    /// What the longest-seated client has yet to be asked, if anything.
    fn questions(&self, seat: Seat) -> Option<ToClient> {
        let questions = if !self.has_game {
            let (group, description) = ("Game Choice".to_owned(), "Which game?".to_owned());
            vec![Question { group, description, default: 0, choices: vec![encoding::TITLE.into()] }]
        } else if self.rules.is_none() && self.ready.contains(seat) {
            self.open_options().iter().map(TableOption::question).collect()
        } else {
            return None;
        };
        (self.join_order.first() == Some(&seat)).then_some(ToClient::AskOptions(questions))
    }

    fn request(state: &HostState, seat: Seat) -> Option<ToClient> {
        let referee = state.referee()?;
        let legal = referee.legal(seat).into_iter();
        if referee.state().table().stage() == Stage::Bidding {
            return Some(ToClient::AskBid(legal.filter_map(encoding::write_bid).collect()));
        }
        let cards = legal.filter_map(Action::card);
        Some(ToClient::AskPlay { seat: 0, cards: encoding::write_cards(cards.collect()) })
    }

    fn sync(&self, state: &mut HostState, to: Attendee) {
        let own = to.viewpoint();
        let encoder = self.encoder.as_ref().filter(|_| state.is_playing());
        let mut messages = vec![self.players(state, own)];
        messages.extend(self.has_game.then(|| ToClient::text(GAME_KEY, encoding::TITLE)));
        messages
            .extend(self.rules.map(|rules| ToClient::text(OPTIONS_KEY, options::announce(&rules))));
        messages.extend(encoder.iter().flat_map(|encoder| encoder.position(to, self.asked)));
        if to == Attendee::Player(own) {
            messages.extend(Self::request(state, own).filter(|_| self.asked == Some(own)));
            messages.extend(self.questions(own));
        }
        let before_play = || ToClient::Specific(ScoreState::default().write(Seat::FIRST, None));
        let score_state =
            encoder.map_or_else(before_play, |encoder| encoder.score_state(self.asked));
        messages.extend(self.has_game.then_some(score_state));
        messages.iter().for_each(|message| send(state, to, message));
    }

    fn send_greeting(&mut self, state: &mut HostState, who: Attendee) {
        self.inboxes.remove(&who);
        if state.is_playing() {
            send(state, who, &new_game());
        }
        self.sync(state, who);
    }

    /// Asks for whatever comes next, once the table is full.
    fn advance(&mut self, state: &mut HostState) {
        if !state.is_full() || !self.has_game {
            return;
        }
        let (Some(seat), Some(encoder)) = (state.awaited(), &self.encoder) else {
            self.ready = SeatSet::EMPTY;
            for seat in state.clients().iter() {
                send(state, Attendee::Player(seat), &ToClient::AskReady);
            }
            return;
        };
        if self.asked.replace(seat).is_none() {
            broadcast(state, |_| encoder.score_state(Some(seat)));
            let request = Self::request(state, seat).filter(|_| state.clients().contains(seat));
            request.iter().for_each(|request| send(state, Attendee::Player(seat), request));
            broadcast(state, |from| encoder.status(Some(seat), from));
        }
    }

    fn start_if_ready(&mut self, state: &mut HostState) {
        let all_ready = state.is_full() && state.clients().iter().all(|s| self.ready.contains(s));
        let Some(rules) = self.rules.filter(|_| all_ready) else { return };
        let Ok(events) = state.start(&rules) else { return };
        broadcast(state, |_| ToClient::text(OPTIONS_KEY, options::announce(&rules)));
        broadcast(state, |_| scores_after(0, Default::default()));
        broadcast(state, |_| new_game());
        self.encoder = Some(EventEncoder::new(&rules));
        self.publish(state, &events);
    }

    fn publish(&mut self, state: &mut HostState, events: &AddressedEvents<Spades>) {
        if let Some(encoder) = &mut self.encoder {
            events.iter().for_each(|(to, event)| encoder.publish(state, *to, event));
        }
        (self.asked, self.ready) = (None, SeatSet::EMPTY);
        self.advance(state);
    }

    fn take_options(&mut self, state: &mut HostState, seat: Seat, answers: &[i32]) {
        let Some(ToClient::AskOptions(questions)) = self.questions(seat) else {
            return refuse(state, Attendee::Player(seat), Refusal::UNASKED);
        };
        if answers.len() != questions.len() {
            return refuse(state, Attendee::Player(seat), Refusal::MALFORMED);
        }
        if !std::mem::replace(&mut self.has_game, true) {
            state.attendees().into_iter().for_each(|who| self.sync(state, who));
            return self.advance(state);
        }
        let choices = self.open_options().iter().zip(answers);
        self.rules = Some(choices.fold(Rules::default(), |rules, (option, &answer)| {
            option.choose(rules, answer.try_into().unwrap_or(usize::MAX))
        }));
        self.start_if_ready(state);
    }

    fn take_card(&mut self, state: &mut HostState, seat: Seat, wire: WireCard) {
        let Some(encoder) = self.encoder.as_ref() else { return };
        if encoder.table().stage() != Stage::Playing {
            return refuse(state, Attendee::Player(seat), Refusal::UNASKED);
        }
        let held = wire.card().filter(|&card| encoder.holds(seat, card) && wire == card.into());
        let Some(card) = held else {
            self.owes_sync = true;
            return;
        };
        let reason = match encoder.table().trick().suit() {
            Some(_) => "You must follow suit.",
            None => "Trump has not yet been broken.",
        };
        match state.apply(seat, Action::Play(card)) {
            Ok(events) => self.publish(state, &events),
            Err(_) => send(state, Attendee::Player(seat), &ToClient::BadPlay(reason.to_owned())),
        }
    }

    fn take_bid(&mut self, state: &mut HostState, seat: Seat, place: i32) {
        if let Some(ToClient::AskBid(offers)) = Self::request(state, seat)
            && let Some(offer) = usize::try_from(place).ok().and_then(|place| offers.get(place))
            && let Some(action) = encoding::read_bid(offer.bid)
        {
            return self.bot_acts(state, seat, action);
        }
        refuse(state, Attendee::Player(seat), Refusal::NOT_ON_OFFER);
    }

    fn handle(&mut self, state: &mut HostState, from: Attendee, message: ToHost) {
        let is_asked = self.asked == from.seat();
        match (from.seat(), message) {
            (_, ToHost::Sync) => self.owes_sync = true,
            (Some(seat), ToHost::Ready) if !state.is_playing() && state.is_full() => {
                self.ready = self.ready | SeatSet::only(seat);
                self.questions(seat).iter().for_each(|questions| send(state, from, questions));
                self.start_if_ready(state);
            }
            (Some(seat), ToHost::Options(answers)) => self.take_options(state, seat, &answers),
            (Some(seat), ToHost::Play(card)) if is_asked => self.take_card(state, seat, card),
            (Some(seat), ToHost::Bid(place)) if is_asked => self.take_bid(state, seat, place),
            (Some(seat), ToHost::OpenHand(true)) if state.is_playing() => {
                self.encoder.iter_mut().for_each(|encoder| encoder.open_hand(state, seat));
            }
            (_, ToHost::Unknown(opcode)) => tracing::debug!("skipped the GGZCards opcode {opcode}"),
            (_, ToHost::Language(_) | ToHost::OpenHand(false)) => {}
            _ => refuse(state, from, Refusal::UNASKED),
        }
    }
}

impl HostSide<Spades> for Host {
    fn seat_changed(&mut self, state: &mut HostState, seat: Seat) {
        let longest_seated = self.join_order.first().copied();
        self.join_order.retain(|&other| other != seat);
        self.ready = SeatSet::EMPTY;
        for who in state.attendees() {
            send(state, who, &self.players(state, who.viewpoint()));
        }
        if longest_seated == Some(seat)
            && let Some(&successor) = self.join_order.first()
            && let Some(questions) = self.questions(successor)
        {
            send(state, Attendee::Player(successor), &questions);
        }
        if state.clients().contains(seat) {
            self.join_order.push(seat);
            self.send_greeting(state, Attendee::Player(seat));
        }
        self.advance(state);
    }

    fn spectator_came(&mut self, state: &mut HostState, who: Attendee) {
        self.send_greeting(state, who);
    }

    fn receive(&mut self, state: &mut HostState, from: Attendee, bytes: &[u8]) -> WireResult {
        self.inboxes.entry(from).or_default().push(bytes);
        while let Some(packet) = self.inboxes.entry(from).or_default().next_request()? {
            match packet.and_then(|packet| ToHost::parse(&packet).or(Err(Refusal::MALFORMED))) {
                Ok(message) => self.handle(state, from, message),
                Err(refusal) => refuse(state, from, refusal),
            }
        }
        if std::mem::take(&mut self.owes_sync) {
            self.sync(state, from);
        }
        Ok(())
    }

    fn is_inside_message(&self, who: Attendee) -> bool {
        self.inboxes.get(&who).is_some_and(|inbox| !inbox.is_empty())
    }

    fn report_broken_stream(&mut self, state: &mut HostState, who: Attendee) {
        refuse(state, who, Refusal::BROKEN);
    }

    fn bot_acts(&mut self, state: &mut HostState, seat: Seat, action: Action) {
        if let Ok(events) = state.apply(seat, action) {
            self.publish(state, &events);
        }
    }
}
