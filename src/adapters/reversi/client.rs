//! The client side. The wire never says whose turn it is, so the view does.

use ggzbot_core::{Contradiction, Outcome, Seat, Verdict};
use ggzbot_ggz::WireError;
use ggzbot_ggz::fields::{Inbox, seat_kind};
use ggzbot_othello::{Event, Othello, Position, SEATS, Square, View, colour};

use super::codec::{ToClient, ToHost};
use super::table_rules;
use crate::adapters::client::{ClientSide, ClientState, GameStream, Notice, Refusals, Role};

/// How far the view can be trusted.
#[derive(Debug, PartialEq)]
enum Confidence {
    Full,
    /// After a START, which may have kept the position or reset the board. It holds the side
    /// that was to move and the events since.
    Assumed(Seat, Vec<Event>),
    /// Not at all, until a SYNC.
    Lost,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum TurnState {
    #[default]
    None,
    Asked,
    Sent(Option<Square>),
}

pub(super) struct Client {
    state: ClientState<Othello>,
    link: Link,
    seat: Seat,
    confidence: Confidence,
    /// The last position of the game that has just ended.
    ended: Option<Position>,
}

/// What belongs to one connection.
#[derive(Default)]
struct Link {
    received: Inbox,
    recorded: Inbox,
    /// From START until a seat is left or the game ends.
    is_running: bool,
    syncs_asked: usize,
    turn_state: TurnState,
    follows_refusal: bool,
    refused: Refusals<Square>,
}

impl Client {
    pub(super) fn new(role: Role) -> Self {
        let (state, link) = (ClientState::new(role), Link::default());
        Self { state, link, seat: Seat::FIRST, confidence: Confidence::Full, ended: None }
    }

    fn position(&self) -> Option<Position> {
        self.state.view().map(|view| *view.position())
    }

    fn send(&mut self, message: ToHost) {
        if self.state.can_send() {
            self.state.output.extend(message.encode());
            self.note_sent(message);
        }
    }

    fn note_sent(&mut self, message: ToHost) {
        match message {
            ToHost::Sync => self.link.syncs_asked += 1,
            ToHost::Move(square) if self.link.turn_state == TurnState::Asked => {
                self.link.turn_state = TurnState::Sent(square);
                self.state.notices.extend(square.map(Notice::Answered));
            }
            _ => {}
        }
    }

    fn handle(&mut self, message: ToClient) {
        let follows_refusal = std::mem::take(&mut self.link.follows_refusal);
        match message {
            ToClient::Seat(seat) => self.seat = seat,
            ToClient::Players(players) => {
                let is_there = |kind| [seat_kind::BOT, seat_kind::PLAYER].contains(kind);
                if !players.iter().all(|(kind, _)| is_there(kind)) {
                    self.link.is_running = false;
                    self.withdraw();
                }
            }
            ToClient::Start => self.start(),
            ToClient::Moved(square) => self.follow(Event::Moved { square }),
            ToClient::Passed => self.follow(Event::Passed),
            // Both players get this. Only the offender gets a SYNC after it.
            ToClient::Refused => self.link.follows_refusal = true,
            ToClient::Sync { position, is_over } => self.sync(position, is_over, follows_refusal),
            ToClient::GameOver(winner) => self.end(winner),
            ToClient::Unknown(opcode) => tracing::debug!("skipped the Reversi opcode {opcode}"),
        }
        self.offer_turn();
    }

    fn start(&mut self) {
        if self.state.view().is_none_or(|view| view.seat() != self.seat) {
            self.state.begin(&table_rules(), self.seat);
        }
        self.withdraw();
        let turn = self.position().map_or(Seat::FIRST, |position| position.turn());
        (self.link.is_running, self.ended) = (true, None);
        self.confidence = Confidence::Assumed(turn, Vec::new());
        self.send(ToHost::Sync);
    }

    fn follow(&mut self, event: Event) {
        self.withdraw();
        self.link.refused.0.clear();
        if self.confidence == Confidence::Lost {
            return;
        }
        let mut followed = self.state.observe(event.clone());
        if let Confidence::Assumed(turn, events) = &mut self.confidence {
            events.push(event);
            if followed.is_err() {
                // 0.99 resets the board at a rejoin, but keeps the turn.
                let reset = Event::Snapshot(Position::new(*turn, |at| Position::START.owner(at)));
                let mut again = [reset].into_iter().chain(events.clone());
                let is_reset = again.try_for_each(|event| self.state.observe(event)).is_ok();
                if is_reset {
                    self.state.notify(Notice::Restarted);
                }
                self.confidence = if is_reset { Confidence::Full } else { Confidence::Lost };
                if is_reset || self.link.syncs_asked > 0 {
                    followed = Ok(());
                }
            }
        }
        if let Err(Contradiction(problem)) = followed {
            self.state.disagree(problem);
            self.confidence = Confidence::Lost;
            self.send(ToHost::Sync);
        }
    }

    fn sync(&mut self, position: Position, is_over: bool, follows_refusal: bool) {
        match self.link.turn_state {
            TurnState::Sent(square) if follows_refusal => {
                self.link.turn_state = TurnState::None;
                self.link.refused.0.extend(square);
                self.state.notify(Notice::Refused("the move was not accepted".to_owned()));
            }
            _ if follows_refusal => {}
            _ => self.link.syncs_asked = self.link.syncs_asked.saturating_sub(1),
        }
        let same_discs = |ours: Position| Position::new(position.turn(), |at| ours.owner(at));
        if let Some(ended) = self.ended.filter(|_| is_over) {
            if same_discs(ended) != position {
                self.disagree(ended, position);
            }
            return;
        }
        // Before the first START the board may be empty.
        let discs =
            |position: Position| Seat::all(SEATS).map(|seat| position.count(seat)).sum::<u32>();
        if is_over || discs(position) == 0 {
            return;
        }
        if self.state.view().is_none_or(|view| view.seat() != self.seat) {
            self.state.begin(&table_rules(), self.seat);
            self.confidence = Confidence::Lost;
        }
        if let Some(ours) = self.position().filter(|&ours| ours != position) {
            if self.confidence == Confidence::Full {
                self.disagree(ours, position);
            } else if discs(position) < discs(ours) {
                self.state.notify(Notice::Restarted);
            }
            self.withdraw();
            // A snapshot cannot be contradicted.
            let _ = self.state.observe(Event::Snapshot(position));
        }
        self.confidence = Confidence::Full;
    }

    fn disagree(&mut self, ours: Position, theirs: Position) {
        self.state.disagree(format!("the server's position is {theirs}, but ours {ours}"));
    }

    fn end(&mut self, winner: Option<Seat>) {
        let position = self.position().unwrap_or(Position::START);
        let verdict = |seat| match winner {
            None => Verdict::Draw,
            Some(winner) if winner == seat => Verdict::Win,
            Some(_) => Verdict::Loss,
        };
        let outcome = Outcome::new(SEATS, |seat| (position.count(seat) as i32, verdict(seat)));
        let problem = if !self.state.view().is_some_and(View::is_over) {
            Some("the server ends the game, but by our rules it goes on".to_owned())
        } else {
            let [black, white] = [0, 1].map(|n| position.count(Seat::FIRST.after(n, SEATS)));
            let named = winner.map_or("nobody", colour);
            let problem = format!("the game goes to {named}, but black has {black}, white {white}");
            (position.outcome() != outcome).then_some(problem)
        };
        if self.confidence != Confidence::Lost {
            self.state.notices.extend(problem.map(Notice::Disagreement));
            self.ended = Some(position);
        }
        self.withdraw();
        self.link.is_running = false;
        self.state.end(self.seat, outcome);
        self.state.notify(Notice::Invited);
    }

    fn withdraw(&mut self) {
        if std::mem::replace(&mut self.link.turn_state, TurnState::None) == TurnState::Asked {
            self.state.notify(Notice::Withdrawn);
        }
    }

    fn offer_turn(&mut self) {
        // A recorded client may not have asked for the SYNC that we would wait for.
        let is_sure = match self.confidence {
            Confidence::Full => true,
            Confidence::Assumed(..) => !self.state.can_send(),
            Confidence::Lost => false,
        };
        if !is_sure || !self.link.is_running || self.link.turn_state != TurnState::None {
            return;
        }
        let legal = self.state.legal();
        if !legal.is_empty() {
            self.link.turn_state = TurnState::Asked;
            self.state.notify(self.link.refused.turn(self.state.view().cloned(), legal));
        }
    }
}

impl GameStream for Client {
    fn receive(&mut self, bytes: &[u8]) -> Result<(), WireError> {
        self.link.received.push(bytes);
        while let Some(message) = self.link.received.next_message::<ToClient>()? {
            self.handle(message);
        }
        Ok(())
    }

    fn receive_recorded(&mut self, bytes: &[u8]) -> Result<(), WireError> {
        self.link.recorded.push(bytes);
        while let Some(message) = self.link.recorded.next_message::<ToHost>()? {
            self.note_sent(message);
        }
        Ok(())
    }

    fn accept(&mut self) {
        self.send(ToHost::Again);
    }

    /// A stock server's sync between games looks like a game.
    fn probe(&mut self) -> bool {
        self.state.view().is_some().then(|| self.send(ToHost::Sync)).is_some()
    }

    fn reconnect(&mut self) {
        (self.link, self.confidence, self.ended) = (Link::default(), Confidence::Lost, None);
    }

    fn is_inside_message(&self) -> bool {
        !self.link.received.is_empty()
    }

    fn facts(&self) -> serde_json::Map<String, serde_json::Value> {
        let facts = [("seat", self.seat.index().into()), ("colour", colour(self.seat).into())];
        facts.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }
}

impl ClientSide<Othello> for Client {
    fn act(&mut self, square: &Square) {
        if self.link.turn_state == TurnState::Asked {
            self.send(ToHost::Move(Some(*square)));
        }
    }

    fn state(&mut self) -> &mut ClientState<Othello> {
        &mut self.state
    }
}
