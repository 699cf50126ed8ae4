//! The host side: gathers the table, settles its options and asks each seat in turn.

use std::collections::BTreeMap;

use ggzbot_core::cards::team;
use ggzbot_core::{Seat, SeatSet};
use ggzbot_ggz::cards::{GAME_KEY, OPTIONS_KEY, Question, SeatEntry, ToClient, ToHost, WireCard};
use ggzbot_ggz::fields::describe_seat;
use ggzbot_ggz::packets::{Packet, Packets};
use ggzbot_ggz::refusal::Refusal;
use ggzbot_ggz::{Attendee, WireError};
use ggzbot_spades::{Action, Rules, SEATS, Spades, Stage};

use super::narrator::{Narrator, Venue, announce, scores_after, tell};
use super::options::{OPTIONS, TableOption};
use super::words::{Standing, vantage};
use super::{options, words};
use crate::adapters::host::{HostSide, Told};

#[derive(Default)]
pub(super) struct Host {
    in_general_room: bool,
    /// False in the general room until a game is chosen.
    has_game: bool,
    /// Set once; a rematch keeps them.
    rules: Option<Rules>,
    /// The clients in the order of their coming. The first chooses the options.
    seniority: Vec<Seat>,
    ready: SeatSet,
    /// The seat that has been asked and has not answered.
    asked: Option<Seat>,
    narrator: Option<Narrator>,
    inboxes: BTreeMap<Attendee, Packets>,
    /// What a client sends at once gets one sync at most, so that few bytes cannot call up many.
    owes_sync: bool,
}

fn refuse(venue: &mut Venue, who: Attendee, refusal: Refusal) {
    tell(venue, who, &ToClient::text("", refusal.to_string()));
}

fn new_game() -> ToClient {
    ToClient::NewGame { name: words::NAME.to_owned(), card_set: 0 }
}

impl Host {
    pub(super) fn new(in_general_room: bool) -> Self {
        Self { in_general_room, has_game: !in_general_room, ..Self::default() }
    }

    /// The general room presets `rated_game`, which is first.
    fn open_options(&self) -> &'static [TableOption] {
        &OPTIONS[usize::from(self.in_general_room)..]
    }

    fn players(&self, venue: &Venue, own: Seat) -> ToClient {
        let entry = |seat| {
            let (kind, name) = describe_seat(venue.occupant(seat));
            SeatEntry { kind, name, number: seat.index() as i32, team: team(seat) as i32 }
        };
        let seats = if self.has_game { vantage(own).around(entry) } else { Vec::new() };
        ToClient::Players { players: SEATS as i32, teams: 2, seats }
    }

    /// What the senior client has yet to be asked, if anything.
    fn questions(&self, seat: Seat) -> Option<ToClient> {
        let questions = if !self.has_game {
            let (group, description) = ("Game Choice".to_owned(), "Which game?".to_owned());
            vec![Question { group, description, default: 0, choices: vec![words::TITLE.into()] }]
        } else if self.rules.is_none() && self.ready.contains(seat) {
            self.open_options().iter().map(TableOption::question).collect()
        } else {
            return None;
        };
        (self.seniority.first() == Some(&seat)).then_some(ToClient::AskOptions(questions))
    }

    fn request(venue: &Venue, seat: Seat) -> Option<ToClient> {
        let referee = venue.referee()?;
        let legal = referee.legal(seat).into_iter();
        if referee.state().table().stage() == Stage::Bidding {
            return Some(ToClient::AskBid(legal.filter_map(words::write_bid).collect()));
        }
        let cards = legal.filter_map(Action::card);
        Some(ToClient::AskPlay { seat: 0, cards: words::write_cards(cards.collect()) })
    }

    fn sync(&self, venue: &mut Venue, to: Attendee) {
        let own = to.vantage();
        let narrator = self.narrator.as_ref().filter(|_| venue.is_playing());
        let mut messages = vec![self.players(venue, own)];
        messages.extend(self.has_game.then(|| ToClient::text(GAME_KEY, words::TITLE)));
        messages
            .extend(self.rules.map(|rules| ToClient::text(OPTIONS_KEY, options::announce(&rules))));
        messages.extend(narrator.iter().flat_map(|narrator| narrator.position(to, self.asked)));
        if to == Attendee::Player(own) {
            messages.extend(Self::request(venue, own).filter(|_| self.asked == Some(own)));
            messages.extend(self.questions(own));
        }
        let before_play = || ToClient::Specific(Standing::default().write(Seat::FIRST, None));
        let standing = narrator.map_or_else(before_play, |narrator| narrator.standing(self.asked));
        messages.extend(self.has_game.then_some(standing));
        messages.iter().for_each(|message| tell(venue, to, message));
    }

    fn welcome(&mut self, venue: &mut Venue, who: Attendee) {
        self.inboxes.remove(&who);
        if venue.is_playing() {
            tell(venue, who, &new_game());
        }
        self.sync(venue, who);
    }

    /// Asks for whatever comes next, once the table is full.
    fn go_on(&mut self, venue: &mut Venue) {
        if !venue.is_full() || !self.has_game {
            return;
        }
        let (Some(seat), Some(narrator)) = (venue.awaited(), &self.narrator) else {
            self.ready = SeatSet::EMPTY;
            for seat in venue.clients().iter() {
                tell(venue, Attendee::Player(seat), &ToClient::AskReady);
            }
            return;
        };
        if self.asked.replace(seat).is_none() {
            announce(venue, |_| narrator.standing(Some(seat)));
            let request = Self::request(venue, seat).filter(|_| venue.clients().contains(seat));
            request.iter().for_each(|request| tell(venue, Attendee::Player(seat), request));
            announce(venue, |own| narrator.status(Some(seat), own));
        }
    }

    fn start_if_ready(&mut self, venue: &mut Venue) {
        let all_ready = venue.is_full() && venue.clients().iter().all(|s| self.ready.contains(s));
        let Some(rules) = self.rules.filter(|_| all_ready) else { return };
        let Ok(told) = venue.start(&rules) else { return };
        announce(venue, |_| ToClient::text(OPTIONS_KEY, options::announce(&rules)));
        announce(venue, |_| scores_after(0, Default::default()));
        announce(venue, |_| new_game());
        self.narrator = Some(Narrator::new(&rules));
        self.relate(venue, &told);
    }

    fn relate(&mut self, venue: &mut Venue, told: &Told<Spades>) {
        if let Some(narrator) = &mut self.narrator {
            told.iter().for_each(|(to, event)| narrator.relate(venue, *to, event));
        }
        (self.asked, self.ready) = (None, SeatSet::EMPTY);
        self.go_on(venue);
    }

    fn take_options(&mut self, venue: &mut Venue, seat: Seat, answers: &[i32]) {
        let Some(ToClient::AskOptions(questions)) = self.questions(seat) else {
            return refuse(venue, Attendee::Player(seat), Refusal::UNASKED);
        };
        if answers.len() != questions.len() {
            return refuse(venue, Attendee::Player(seat), Refusal::MALFORMED);
        }
        if !std::mem::replace(&mut self.has_game, true) {
            venue.attendees().into_iter().for_each(|who| self.sync(venue, who));
            return self.go_on(venue);
        }
        let choices = self.open_options().iter().zip(answers);
        self.rules = Some(choices.fold(Rules::default(), |rules, (option, &answer)| {
            option.choose(rules, answer.try_into().unwrap_or(usize::MAX))
        }));
        self.start_if_ready(venue);
    }

    fn take_card(&mut self, venue: &mut Venue, seat: Seat, wire: WireCard) {
        let Some(narrator) = self.narrator.as_ref() else { return };
        if narrator.table().stage() != Stage::Playing {
            return refuse(venue, Attendee::Player(seat), Refusal::UNASKED);
        }
        let held = wire.card().filter(|&card| narrator.holds(seat, card) && wire == card.into());
        let Some(card) = held else {
            self.owes_sync = true;
            return;
        };
        let reason = match narrator.table().trick().suit() {
            Some(_) => "You must follow suit.",
            None => "Trump has not yet been broken.",
        };
        match venue.apply(seat, Action::Play(card)) {
            Ok(told) => self.relate(venue, &told),
            Err(_) => tell(venue, Attendee::Player(seat), &ToClient::BadPlay(reason.to_owned())),
        }
    }

    fn take_bid(&mut self, venue: &mut Venue, seat: Seat, place: i32) {
        if let Some(ToClient::AskBid(offers)) = Self::request(venue, seat)
            && let Some(offer) = usize::try_from(place).ok().and_then(|place| offers.get(place))
            && let Some(action) = words::read_bid(offer.bid)
        {
            return self.bot_acts(venue, seat, action);
        }
        refuse(venue, Attendee::Player(seat), Refusal::NOT_ON_OFFER);
    }

    fn handle(&mut self, venue: &mut Venue, from: Attendee, message: ToHost) {
        match (from, message) {
            (_, ToHost::Sync) => self.owes_sync = true,
            (Attendee::Player(seat), ToHost::Ready) if !venue.is_playing() && venue.is_full() => {
                self.ready = self.ready | SeatSet::only(seat);
                self.questions(seat).iter().for_each(|questions| tell(venue, from, questions));
                self.start_if_ready(venue);
            }
            (Attendee::Player(seat), ToHost::Options(answers)) => {
                self.take_options(venue, seat, &answers);
            }
            (Attendee::Player(seat), ToHost::Play(card)) if self.asked == Some(seat) => {
                self.take_card(venue, seat, card);
            }
            (Attendee::Player(seat), ToHost::Bid(place)) if self.asked == Some(seat) => {
                self.take_bid(venue, seat, place);
            }
            (Attendee::Player(seat), ToHost::OpenHand(true)) if venue.is_playing() => {
                self.narrator.iter_mut().for_each(|narrator| narrator.open_hand(venue, seat));
            }
            (_, ToHost::Unknown(opcode)) => tracing::debug!("skipped the GGZCards opcode {opcode}"),
            (_, ToHost::Language(_) | ToHost::OpenHand(false)) => {}
            _ => refuse(venue, from, Refusal::UNASKED),
        }
    }
}

impl HostSide<Spades> for Host {
    fn seat_changed(&mut self, venue: &mut Venue, seat: Seat) {
        let senior = self.seniority.first().copied();
        self.seniority.retain(|&other| other != seat);
        self.ready = SeatSet::EMPTY;
        for who in venue.attendees() {
            tell(venue, who, &self.players(venue, who.vantage()));
        }
        if senior == Some(seat)
            && let Some(&heir) = self.seniority.first()
        {
            self.questions(heir).iter().for_each(|ask| tell(venue, Attendee::Player(heir), ask));
        }
        if venue.clients().contains(seat) {
            self.seniority.push(seat);
            self.welcome(venue, Attendee::Player(seat));
        }
        self.go_on(venue);
    }

    fn spectator_came(&mut self, venue: &mut Venue, who: Attendee) {
        self.welcome(venue, who);
    }

    fn receive(
        &mut self,
        venue: &mut Venue,
        from: Attendee,
        bytes: &[u8],
    ) -> Result<(), WireError> {
        self.inboxes.entry(from).or_default().push(bytes);
        while let Some(packet) = self.inboxes.entry(from).or_default().next_request()? {
            let read = |packet: Packet| ToHost::parse(&packet).ok();
            match packet.and_then(|packet| read(packet).ok_or(Refusal::MALFORMED)) {
                Ok(message) => self.handle(venue, from, message),
                Err(refusal) => refuse(venue, from, refusal),
            }
        }
        if std::mem::take(&mut self.owes_sync) {
            self.sync(venue, from);
        }
        Ok(())
    }

    fn is_inside_message(&self, who: Attendee) -> bool {
        self.inboxes.get(&who).is_some_and(|inbox| !inbox.is_empty())
    }

    fn give_up(&mut self, venue: &mut Venue, who: Attendee) {
        refuse(venue, who, Refusal::BROKEN);
    }

    fn bot_acts(&mut self, venue: &mut Venue, seat: Seat, action: Action) {
        if let Ok(told) = venue.apply(seat, action) {
            self.relate(venue, &told);
        }
    }
}
