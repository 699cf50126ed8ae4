//! The client side: the table's set-up here, the game in `following`, and our turns in `request`.

mod following;
mod request;

use following::Pending;
use ggzbot_core::{BySeat, Seat};
use ggzbot_formats::text::Escaped;
use ggzbot_ggz::WireError;
use ggzbot_ggz::cards::{GAME_KEY, OPTIONS_KEY, Question, SeatEntry, ToClient, ToHost, WireCard};
use ggzbot_ggz::fields::Inbox;
use ggzbot_spades::{Action, Event, Rules, SEATS, Score, Spades};
use request::Request;
use serde_json::{Map, Value};

use super::encoding::{PREVIOUS_HAND_KEY, ScoreState};
use super::options::{OPTIONS, TableOption};
use super::sync::PartialSync;
use super::{encoding, options};
use crate::adapters::client::{ClientSide, ClientState, GameStream, Notice, Role};

pub(super) struct Client {
    state: ClientState<Spades>,
    /// What we ask for if the options are ours to choose.
    wanted: Rules,
    rules: Rules,
    /// The choices that this client sent, by key.
    chosen: Map<String, Value>,
    seat: Seat,
    /// Whether the view has fallen behind the game, so that only a sync can mend it.
    is_lost: bool,
    link: Link,
}

/// What belongs to one connection.
#[derive(Default)]
struct Link {
    received: Inbox,
    recorded: Inbox,
    /// What the open request for options is about.
    questions: Vec<Option<&'static TableOption>>,
    /// Our answer to the general room's choice of game, until the invitation is accepted.
    game_choice: Option<i32>,
    /// NEWGAME has come, and no hand since.
    is_new_game: bool,
    /// The latest HAND of each seat.
    hands: BySeat<Vec<WireCard>, SEATS>,
    /// The server's latest word on the totals.
    scores: [Score; 2],
    pending: Option<Pending>,
    sync: Option<PartialSync>,
    awaits_sync: bool,
    request: Option<Request>,
}

impl Client {
    pub(super) fn new(wanted: Rules, role: Role) -> Self {
        Self {
            state: ClientState::new(role),
            wanted,
            rules: Rules::default(),
            chosen: Map::new(),
            seat: Seat::FIRST,
            is_lost: true,
            link: Link::default(),
        }
    }

    fn send(&mut self, message: ToHost) {
        if self.state.can_send() {
            self.state.output.extend(message.encode());
            self.note_sent(message);
        }
    }

    fn note_sent(&mut self, message: ToHost) {
        match message {
            ToHost::Sync => self.link.awaits_sync = true,
            ToHost::Play(card) => self.note_answer(|_| card.card().map(Action::Play)),
            ToHost::Bid(place) => self.note_answer(|request| request.bid_at(place)),
            ToHost::Options(answers) if answers.len() == self.link.questions.len() => {
                for (option, answer) in self.link.questions.drain(..).zip(answers) {
                    self.chosen.extend(option.map(|option| (option.key.to_owned(), answer.into())));
                }
            }
            _ => {}
        }
    }

    fn absolute(&self, relative: u8) -> Result<Seat, WireError> {
        encoding::rotation(self.seat).position(relative)
    }

    /// A list that starts with our own seat, by absolute seat.
    fn by_seat<T: Clone>(&self, list: &[T]) -> Result<BySeat<T, SEATS>, WireError> {
        let list: &[T; SEATS] = list.first_chunk().ok_or(WireError::Malformed("list of seats"))?;
        Ok(BySeat::from_fn(|seat| {
            list[usize::from(encoding::rotation(self.seat).relative(seat))].clone()
        }))
    }

    fn handle(&mut self, message: ToClient) -> Result<(), WireError> {
        match message {
            ToClient::Players { seats, .. } => self.take_seat(&seats)?,
            ToClient::AskReady => self.state.notify(Notice::Invited),
            ToClient::AskOptions(questions) => self.choose_options(&questions),
            ToClient::Text { key, text } if key == OPTIONS_KEY => {
                self.adopt_rules(options::read_announcement(&text));
            }
            ToClient::Text { key, text } if key == GAME_KEY => is_spades(&text)?,
            ToClient::NewGame { name, .. } => {
                is_spades(&name)?;
                self.link.is_new_game = true;
            }
            // The dealer is absolute on 0.0.14 and relative on 0.99, so it is of no use.
            ToClient::NewHand { number, .. } => self.new_hand(hand_number(number)?),
            ToClient::Hand { seat, cards } => self.see_hand(self.absolute(seat)?, cards),
            ToClient::Status { bidding, playing } if bidding | playing != 0 => {
                self.awaited(self.absolute((bidding | playing).trailing_zeros() as u8)?);
            }
            ToClient::AskBid(bids) => {
                self.asked(bids.iter().map(|offer| encoding::read_bid(offer.bid)).collect());
            }
            ToClient::AskPlay { cards, .. } => {
                self.asked(cards.iter().map(|card| card.card().map(Action::Play)).collect());
            }
            ToClient::BadPlay(reason) => self.refused(reason),
            ToClient::Bid { seat, bid } => {
                let (seat, call) = (self.absolute(seat)?, encoding::read_bid(bid));
                match &mut self.link.sync {
                    Some(partial) => partial.calls[seat] = call,
                    None => self.acted(seat, call.ok_or(WireError::Malformed("bid"))?),
                }
            }
            ToClient::Play { seat, card } => {
                let card = card.card().ok_or(WireError::Malformed("card"))?;
                self.acted(self.absolute(seat)?, Action::Play(card));
            }
            ToClient::Trick { winner } => {
                self.follow(Event::Trick { winner: self.absolute(winner)? })
            }
            ToClient::CardList { key, cards } if key == PREVIOUS_HAND_KEY => {
                self.confirm_deal(&self.by_seat(&cards)?);
            }
            ToClient::Scores { hand, numbers, .. } => self.scores(hand_number(hand)?, &numbers)?,
            ToClient::Table(cards) => {
                self.begin_sync(BySeat(self.by_seat(&cards)?.0.map(WireCard::card)))
            }
            ToClient::Specific(bytes) => self.score_state(ScoreState::read(&bytes)?),
            ToClient::GameOver { winners } => {
                let winners = winners.into_iter().map(|seat| self.absolute(seat));
                self.game_over(winners.collect::<Result<_, _>>()?);
            }
            ToClient::Unknown(opcode) => tracing::debug!("skipped the GGZCards opcode {opcode}"),
            _ => {}
        }
        Ok(())
    }

    fn take_seat(&mut self, seats: &[SeatEntry]) -> Result<(), WireError> {
        // In the general card room there are no seats until a game is chosen.
        let Some(own) = seats.first() else { return Ok(()) };
        if seats.len() != SEATS {
            return Err(WireError::OtherGame(format!("one for {} seats", seats.len())));
        }
        let seat = usize::try_from(own.number).ok().and_then(|number| Seat::new(number, SEATS));
        let seat = seat.ok_or(WireError::Malformed("seat"))?;
        self.link.game_choice = None;
        self.is_lost |= seat != self.seat;
        self.seat = seat;
        Ok(())
    }

    fn adopt_rules(&mut self, rules: Rules) {
        if self.state.can_send() && !self.chosen.is_empty() {
            // Options are chosen once, so this is said once.
            let wanted = std::mem::replace(&mut self.wanted, rules);
            for option in OPTIONS.iter().filter(|one| one.index_in(&rules) != one.index_in(&wanted))
            {
                tracing::warn!("the room does not let a table choose `{}`", option.key);
            }
        }
        self.rules = rules;
    }

    fn choose_options(&mut self, questions: &[Question]) {
        self.link.questions = questions.iter().map(TableOption::asked_by).collect();
        if let [only] = questions
            && let Some(place) = only.choices.iter().position(|choice| choice == encoding::TITLE)
        {
            self.link.game_choice = Some(place as i32);
            return self.state.notify(Notice::Invited);
        }
        let answer = |question: &Question| {
            let option = TableOption::asked_by(question);
            option.and_then(|option| option.answer(question, &self.wanted)).unwrap_or_else(|| {
                let description = Escaped(&question.description);
                tracing::warn!("left an unknown option as it is: {description}");
                question.default
            })
        };
        if self.state.can_send() {
            self.send(ToHost::Options(questions.iter().map(answer).collect()));
        }
    }
}

fn is_spades(name: &str) -> Result<(), WireError> {
    if name.is_empty() || name.eq_ignore_ascii_case(encoding::NAME) {
        Ok(())
    } else {
        Err(WireError::OtherGame(name.chars().take(40).collect()))
    }
}

fn hand_number(number: i32) -> Result<u32, WireError> {
    number.try_into().map_err(|_| WireError::Malformed("hand number"))
}

impl GameStream for Client {
    fn receive(&mut self, bytes: &[u8]) -> Result<(), WireError> {
        self.link.received.push(bytes);
        while let Some(packet) = self.link.received.next_message()? {
            self.handle(ToClient::parse(&packet)?)?;
        }
        Ok(())
    }

    fn receive_recorded(&mut self, bytes: &[u8]) -> Result<(), WireError> {
        self.link.recorded.push(bytes);
        while let Some(packet) = self.link.recorded.next_message()? {
            self.note_sent(ToHost::parse(&packet)?);
        }
        Ok(())
    }

    fn accept(&mut self) {
        let game_choice = self.link.game_choice.take();
        self.send(game_choice.map_or(ToHost::Ready, |place| ToHost::Options(vec![place])));
    }

    /// A stock server's sync between games looks like a game.
    fn probe(&mut self) -> bool {
        self.state.view().is_some().then(|| self.send(ToHost::Sync)).is_some()
    }

    fn reconnect(&mut self) {
        (self.link, self.is_lost) = (Link::default(), true);
    }

    fn is_inside_message(&self) -> bool {
        !self.link.received.is_empty()
    }

    fn facts(&self) -> Map<String, Value> {
        let announced =
            |option: &TableOption| (option.key.into(), option.index_in(&self.rules).into());
        let options = match self.chosen.is_empty() {
            true => OPTIONS.iter().map(announced).collect(),
            false => self.chosen.clone(),
        };
        let seat = self.seat.index().into();
        Map::from_iter([("seat".into(), seat), ("options".into(), options.into())])
    }
}

impl ClientSide<Spades> for Client {
    fn act(&mut self, action: &Action) {
        if let Some(message) = self.link.request.as_ref().and_then(|open| open.message(*action)) {
            self.send(message);
        }
    }

    fn state(&mut self) -> &mut ClientState<Spades> {
        &mut self.state
    }
}
