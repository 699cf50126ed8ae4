//! The client side: follows the events, and answers each request once.

use ggzbot_core::rules::to_map;
use ggzbot_core::{Contradiction, Game, Outcome, Seat};
use ggzbot_ggz::WireError;
use ggzbot_ggz::fields::Inbox;
use ggzbot_ggz::packets::Packet;
use serde_json::{Map, Value};

use crate::adapters::client::{ClientSide, ClientState, GameStream, Notice, Refusals, Role};

/// How a game is set up for one client.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct GameSetup<R> {
    pub rules: R,
    /// The client's seat, and the seat in position 0 if the deal goes round.
    pub seat: Seat,
    pub first: Option<Seat>,
}

/// What a packet of the host comes to.
pub(crate) enum Decoded<G: Game, P> {
    Seat(Seat),
    Invitation,
    AskRules,
    Start(GameSetup<G::Rules>),
    Event(G::Event),
    /// `base` stands for the deals before the one that `events` tell.
    Sync {
        opening: GameSetup<G::Rules>,
        base: Option<G::Event>,
        events: Vec<G::Event>,
    },
    Ask(P),
    /// The answer to the open request is refused.
    Refused(String),
    /// By position.
    Over(Outcome),
}

/// The bytes of a client.
pub(crate) trait ClientCodec<G: Game>: Default + Send {
    /// A request as it was put.
    type Prompt: PartialEq + Send;

    fn decode(&mut self, packet: &Packet) -> Result<Option<Decoded<G, Self::Prompt>>, WireError>;

    /// The actions that the host would take, given those that our rules allow.
    fn choices(prompt: &Self::Prompt, ours: &[G::Action]) -> Vec<G::Action>;

    /// The packet for an action. It may call up another prompt, which then takes the action.
    fn answer(prompt: &Self::Prompt, action: &G::Action) -> Option<Vec<u8>>;

    /// The action in a recorded client's packet.
    fn receive_recorded(prompt: &Self::Prompt, packet: &Packet) -> Option<G::Action>;

    fn ready() -> Vec<u8>;
    fn rules(rules: &G::Rules) -> Vec<u8>;
    fn sync() -> Vec<u8>;
}

pub(crate) struct Client<G: Game, E: ClientCodec<G>> {
    state: ClientState<G>,
    /// What we ask for if the rules are ours to choose.
    wanted: G::Rules,
    seat: Seat,
    /// Of the running game, or the last one.
    opening: Option<GameSetup<G::Rules>>,
    link: Link<G, E>,
}

/// What belongs to one connection.
struct Link<G: Game, E: ClientCodec<G>> {
    codec: E,
    received: Inbox,
    recorded: Inbox,
    request: Option<Request<G, E::Prompt>>,
    /// Whether the view has fallen behind the game, so that only a sync can mend it.
    is_lost: bool,
}

struct Request<G: Game, P> {
    prompt: P,
    answer: Option<G::Action>,
    refused: Refusals<G::Action>,
}

impl<G: Game, E: ClientCodec<G>> Link<G, E> {
    fn new() -> Self {
        let (codec, received, recorded) = Default::default();
        Self { codec, received, recorded, request: None, is_lost: false }
    }
}

impl<R> GameSetup<R> {
    fn position(&self, seats: usize) -> Seat {
        self.seat.counted_from(self.first.unwrap_or_default(), seats)
    }
}

impl<G: Game, E: ClientCodec<G>> Client<G, E> {
    pub(crate) fn new(wanted: G::Rules, role: Role) -> Self {
        let (state, link) = (ClientState::new(role), Link::new());
        Self { state, wanted, seat: Seat::FIRST, opening: None, link }
    }

    fn send(&mut self, packet: Vec<u8>) {
        if self.state.can_send() {
            self.state.output.extend(packet);
        }
    }

    fn handle(&mut self, decoded: Decoded<G, E::Prompt>) {
        match decoded {
            Decoded::Seat(seat) => self.seat = seat,
            Decoded::Invitation => self.state.notify(Notice::Invited),
            Decoded::AskRules => self.send(E::rules(&self.wanted)),
            Decoded::Start(opening) => self.begin(opening),
            Decoded::Event(_) | Decoded::Ask(_) if self.link.is_lost => {}
            Decoded::Event(event) => {
                if let Err(contradiction) = self.observe(event) {
                    self.lose_track(&contradiction);
                    self.send(E::sync());
                }
            }
            Decoded::Sync { opening, base, events } => {
                if let Err(contradiction) = self.resume(opening, base, events) {
                    self.lose_track(&contradiction);
                    self.state.notify(Notice::Stuck);
                }
            }
            Decoded::Ask(prompt) => self.asked(prompt),
            Decoded::Refused(reason) => self.refused(reason),
            Decoded::Over(outcome) => {
                self.close_request();
                if let (Some(opening), Some(_)) = (&self.opening, self.state.view()) {
                    self.state.end(opening.position(G::SEATS), outcome);
                }
            }
        }
    }

    fn begin(&mut self, opening: GameSetup<G::Rules>) {
        self.close_request();
        self.state.begin(&opening.rules, opening.position(G::SEATS));
        self.state.notices.extend(opening.first.map(Notice::CountedFrom));
        (self.opening, self.link.is_lost) = (Some(opening), false);
    }

    fn observe(&mut self, event: G::Event) -> Result<(), Contradiction> {
        self.close_request();
        self.state.observe(event)
    }

    fn lose_track(&mut self, contradiction: &Contradiction) {
        self.close_request();
        self.link.is_lost = true;
        self.state.disagree(contradiction);
    }

    /// Passes on only the events that the view lacks, if the sync is of the same game.
    fn resume(
        &mut self,
        opening: GameSetup<G::Rules>,
        base: Option<G::Event>,
        events: Vec<G::Event>,
    ) -> Result<(), Contradiction> {
        let ours = self.state.view().filter(|_| self.opening.as_ref() == Some(&opening));
        let mut view = G::sit(&opening.rules, opening.position(G::SEATS));
        let mut known = (ours == Some(&view)).then_some(0);
        let is_later_deal = ours.is_some() && base.is_some();
        let events: Vec<G::Event> = base.into_iter().chain(events).collect();
        for (count, event) in (1..).zip(&events) {
            G::observe(&mut view, event)?;
            known = (ours == Some(&view)).then_some(count).or(known);
        }
        if known.is_none() && !is_later_deal {
            self.begin(opening);
        }
        self.link.is_lost = false;
        events.into_iter().skip(known.unwrap_or(0)).try_for_each(|event| self.observe(event))
    }

    fn asked(&mut self, prompt: E::Prompt) {
        let Some(request) = &mut self.link.request else {
            self.confirm_choices(&prompt);
            self.link.request = Some(Request { prompt, answer: None, refused: Refusals(vec![]) });
            return self.pass_on_request();
        };
        // A sync repeats the prompt, and our answer may be on its way.
        if request.prompt == prompt {
            return;
        }
        request.prompt = prompt;
        match request.answer.as_ref().and_then(|action| E::answer(&request.prompt, action)) {
            Some(packet) => self.send(packet),
            None => self.pass_on_request(),
        }
    }

    fn confirm_choices(&mut self, prompt: &E::Prompt) {
        let ours = self.state.legal();
        let theirs = E::choices(prompt, &ours);
        if theirs != ours {
            self.state.disagree_on_offers(&theirs);
        }
    }

    fn pass_on_request(&mut self) {
        let Some(request) = &mut self.link.request else { return };
        request.answer = None;
        let legal = E::choices(&request.prompt, &self.state.legal());
        self.state.notify(request.refused.turn(self.state.view().cloned(), legal));
    }

    /// No new request follows a refusal.
    fn refused(&mut self, reason: String) {
        self.state.notify(Notice::Refused(reason));
        if let Some(Request { refused, answer: Some(answer), .. }) = &mut self.link.request {
            refused.0.push(answer.clone());
            self.pass_on_request();
        }
    }

    fn close_request(&mut self) {
        if self.link.request.take().is_some_and(|request| request.answer.is_none()) {
            self.state.notify(Notice::Withdrawn);
        }
    }
}

impl<G: Game, E: ClientCodec<G>> GameStream for Client<G, E> {
    fn receive(&mut self, bytes: &[u8]) -> Result<(), WireError> {
        self.link.received.push(bytes);
        while let Some(packet) = self.link.received.next_message()? {
            if let Some(decoded) = self.link.codec.decode(&packet)? {
                self.handle(decoded);
            }
        }
        Ok(())
    }

    fn receive_recorded(&mut self, bytes: &[u8]) -> Result<(), WireError> {
        self.link.recorded.push(bytes);
        while let Some(packet) = self.link.recorded.next_message()? {
            if let Some(request) = &mut self.link.request
                && let Some(action) = E::receive_recorded(&request.prompt, &packet)
            {
                request.answer = Some(action.clone());
                self.state.notify(Notice::Answered(action));
            }
        }
        Ok(())
    }

    fn accept(&mut self) {
        self.send(E::ready());
    }

    fn probe(&mut self) -> bool {
        self.send(E::sync());
        true
    }

    fn reconnect(&mut self) {
        self.link = Link::new();
    }

    fn is_inside_message(&self) -> bool {
        !self.link.received.is_empty()
    }

    fn facts(&self) -> Map<String, Value> {
        let rules = self.opening.as_ref().map(|opening| to_map::<G>(&opening.rules));
        Map::from_iter([("seat".into(), self.seat.index().into()), ("rules".into(), rules.into())])
    }
}

impl<G: Game, E: ClientCodec<G>> ClientSide<G> for Client<G, E> {
    fn act(&mut self, action: &G::Action) {
        if let Some(request) = self.link.request.as_mut().filter(|request| request.answer.is_none())
            && let Some(packet) = E::answer(&request.prompt, action)
        {
            request.answer = Some(action.clone());
            self.send(packet);
        }
    }

    fn state(&mut self) -> &mut ClientState<G> {
        &mut self.state
    }
}
