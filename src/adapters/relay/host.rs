//! The host side: gathers the table, settles its rules, and asks the awaited seats.

use std::collections::BTreeMap;

use ggzbot_core::{Game, Next, Outcome, Referee, Seat, SeatSet};
use ggzbot_ggz::Attendee;
use ggzbot_ggz::control::Occupant;
use ggzbot_ggz::packets::{Packet, Packets};
use ggzbot_ggz::refusal::Refusal;

use crate::adapters::host::{AddressedEvents, HostSide, HostState, WireResult};

const UNKNOWN_OPCODE: u8 = u8::MAX;

/// What a host says to one client.
#[derive(Clone, Copy)]
pub(crate) enum HostMessage {
    /// The first on a connection, and after a change of place.
    Hello,
    Seats,
    Invitation,
    AskRules,
    /// A request that is new, or one that is open already.
    Ask {
        is_new: bool,
    },
    /// With the opcode of what is refused, or [`UNKNOWN_OPCODE`].
    Refusal(u8, Refusal),
    Start,
    /// All that the client may know of the deal.
    Sync,
    /// By position.
    Over(Outcome),
}

/// What a client asks of a host.
pub(crate) enum ClientRequest<G: Game> {
    Ready,
    Rules(G::Rules),
    Act(G::Action),
    /// To get its open request again.
    AskAgain,
    Sync,
    Nothing,
}

/// What a client's packet comes to.
pub(crate) type Received<G> = Result<ClientRequest<G>, Refusal>;

/// All that a codec gets to see when it deals with one client. It holds no secret of another.
pub(crate) struct Context<'a, G: Game> {
    pub client: Attendee,
    pub occupants: &'a [Occupant],
    /// The seat in position 0.
    pub first: Seat,
    pub rules: &'a G::Rules,
    /// Of the running game, or the last one.
    pub view: &'a G::View,
    /// Each seat's points at this table.
    pub totals: &'a [i32],
    /// Whether it has an open request.
    pub is_asked: bool,
    log: &'a [(SeatSet, G::Event)],
}

impl<G: Game> Context<'_, G> {
    /// The position from which the client sees the game.
    pub(crate) fn position(&self) -> Seat {
        self.client.viewpoint().counted_from(self.first, G::SEATS)
    }

    /// What the client may know of the deal.
    pub(crate) fn events(&self) -> impl Iterator<Item = &G::Event> {
        self.visible(self.log)
    }

    fn visible<'t>(&self, events: &'t [(SeatSet, G::Event)]) -> impl Iterator<Item = &'t G::Event> {
        let own = self.client.seat().map(|_| self.position());
        let may_see = move |to: SeatSet| own.map_or(is_public::<G>(to), |own| to.contains(own));
        events.iter().filter(move |(to, _)| may_see(*to)).map(|(_, event)| event)
    }

    /// The actions that would answer its open request.
    pub(crate) fn legal(&self) -> Vec<G::Action> {
        if self.is_asked { G::legal_actions(self.view) } else { Vec::new() }
    }
}

fn is_public<G: Game>(to: SeatSet) -> bool {
    to == SeatSet::all(G::SEATS)
}

/// The bytes of a host.
pub(crate) trait HostCodec<G: Game>: Default + Send {
    /// Whether position 0 moves on by a seat with each game.
    const PASSES_THE_DEAL: bool;

    /// Whether a sync needs neither this event nor those before it.
    fn closes_deal(_event: &G::Event) -> bool {
        false
    }

    fn encode(&mut self, context: &Context<G>, message: HostMessage) -> Vec<u8>;

    /// Tells what one action has brought about. The context has it all already.
    fn encode_events(&mut self, context: &Context<G>, events: &[&G::Event]) -> Vec<u8>;

    fn decode(&mut self, context: &Context<G>, packet: &Packet) -> Received<G>;
}

pub(crate) struct Host<G: Game, V> {
    codec: V,
    table: Table<G>,
    inboxes: BTreeMap<Attendee, Packets>,
}

struct Table<G: Game> {
    rules: G::Rules,
    /// They are chosen once; a rematch keeps them.
    has_rules: bool,
    /// The clients in the order of their coming. The first chooses the rules.
    join_order: Vec<Seat>,
    ready: SeatSet,
    /// By seat.
    requests: Vec<Request<G>>,
    totals: Vec<i32>,
    /// The events of the deal.
    log: AddressedEvents<G>,
    /// What spectators know.
    public: G::View,
}

enum Request<G: Game> {
    None,
    Open,
    /// In a window, an answer waits for those of the seats before it.
    Answered(G::Action),
}

impl<G: Game> Table<G> {
    fn context<'a>(&'a self, state: &'a HostState<G>, client: Attendee) -> Context<'a, G> {
        Context {
            client,
            occupants: state.occupants(),
            first: state.first(),
            rules: &self.rules,
            view: client.seat().and_then(|seat| state.view(seat)).unwrap_or(&self.public),
            totals: &self.totals,
            is_asked: client.seat().is_some_and(|seat| self.is_asked(seat)),
            log: &self.log,
        }
    }

    fn is_asked(&self, seat: Seat) -> bool {
        matches!(self.requests.get(seat.index()), Some(Request::Open))
    }

    fn is_invited(&self, state: &HostState<G>, seat: Seat) -> bool {
        state.is_full() && !state.is_playing() && !self.ready.contains(seat)
    }

    fn is_to_choose(&self, seat: Seat) -> bool {
        !self.has_rules && self.ready.contains(seat) && self.join_order.first() == Some(&seat)
    }

    /// What a client has been asked and has not answered.
    fn question(&self, state: &HostState<G>, seat: Seat) -> Option<HostMessage> {
        let invitation = self.is_invited(state, seat).then_some(HostMessage::Invitation);
        let choice = self.is_to_choose(seat).then_some(HostMessage::AskRules);
        invitation.or(choice).or(self.is_asked(seat).then_some(HostMessage::Ask { is_new: false }))
    }

    /// An answer that the referee can take now.
    fn take_answer(&mut self, state: &HostState<G>) -> Option<(Seat, G::Action)> {
        let next = state.referee()?.next();
        let due = if matches!(next, Next::Together(_)) { G::SEATS } else { 1 };
        next.seats().iter().take(due).map(|position| state.seat_in(position)).find_map(|seat| {
            let Request::Answered(action) = &self.requests[seat.index()] else { return None };
            let answer = (seat, action.clone());
            self.requests[seat.index()] = Request::None;
            Some(answer)
        })
    }
}

impl<G: Game, V: HostCodec<G>> Host<G, V> {
    /// `rules` are offered to the client that chooses.
    pub(crate) fn new(rules: G::Rules) -> Self {
        let table = Table {
            public: G::sit(&rules, Seat::FIRST),
            rules,
            has_rules: false,
            join_order: Vec::new(),
            ready: SeatSet::EMPTY,
            requests: (0..G::SEATS).map(|_| Request::None).collect(),
            totals: vec![0; G::SEATS],
            log: Vec::new(),
        };
        Self { codec: V::default(), table, inboxes: BTreeMap::new() }
    }

    fn send(&mut self, state: &mut HostState<G>, to: Attendee, message: HostMessage) {
        let bytes = self.codec.encode(&self.table.context(state, to), message);
        state.send(to, bytes);
    }

    fn broadcast(&mut self, state: &mut HostState<G>, message: HostMessage) {
        state.attendees().into_iter().for_each(|to| self.send(state, to, message));
    }

    fn catch_up(&mut self, state: &mut HostState<G>, who: Attendee) {
        self.send(state, who, HostMessage::Seats);
        if state.is_playing() {
            self.send(state, who, HostMessage::Sync);
        }
    }

    fn repeat_question(&mut self, state: &mut HostState<G>, who: Attendee) {
        if let Some(message) = who.seat().and_then(|seat| self.table.question(state, seat)) {
            self.send(state, who, message);
        }
    }

    fn send_greeting(&mut self, state: &mut HostState<G>, who: Attendee) {
        self.inboxes.remove(&who);
        self.send(state, who, HostMessage::Hello);
        self.catch_up(state, who);
    }

    /// Takes the answers that are due, and once the table is full asks for what comes next.
    fn advance(&mut self, state: &mut HostState<G>) {
        while let Some((seat, action)) = self.table.take_answer(state) {
            match state.apply(seat, action) {
                Ok(events) => self.publish(state, events),
                Err(error) => tracing::error!("a checked action has failed: {error}"),
            }
        }
        let awaited = state.referee().map_or(SeatSet::EMPTY, |referee| referee.next().seats());
        for seat in state.clients().iter() {
            let is_awaited = state.is_full() && awaited.contains(state.position(seat));
            let request = &mut self.table.requests[seat.index()];
            if is_awaited && matches!(request, Request::None) {
                *request = Request::Open;
                self.send(state, Attendee::Player(seat), HostMessage::Ask { is_new: true });
            } else if self.table.is_invited(state, seat) {
                self.send(state, Attendee::Player(seat), HostMessage::Invitation);
            }
        }
    }

    fn start_if_ready(&mut self, state: &mut HostState<G>) {
        if !self.table.has_rules || self.table.ready != state.clients() {
            return;
        }
        if V::PASSES_THE_DEAL {
            state.pass_the_deal();
        }
        let Ok(events) = state.start(&self.table.rules) else { return };
        (self.table.ready, self.table.log) = Default::default();
        self.table.public = G::sit(&self.table.rules, Seat::FIRST);
        self.broadcast(state, HostMessage::Start);
        self.publish(state, events);
        self.advance(state);
    }

    fn publish(&mut self, state: &mut HostState<G>, events: AddressedEvents<G>) {
        let table = &mut self.table;
        for (to, event) in &events {
            // An event overtakes what its hearers were asked, and what they have answered.
            to.iter().for_each(|own| table.requests[state.seat_in(own).index()] = Request::None);
            if is_public::<G>(*to)
                && let Err(contradiction) = G::observe(&mut table.public, event)
            {
                tracing::error!("the referee contradicts itself: {contradiction}");
            }
            match V::closes_deal(event) {
                true => table.log.clear(),
                false => table.log.push((*to, event.clone())),
            }
        }
        for to in state.attendees() {
            let context = self.table.context(state, to);
            let events: Vec<&G::Event> = context.visible(&events).collect();
            // Even an empty message would give a secret action away.
            if !events.is_empty() {
                let bytes = self.codec.encode_events(&context, &events);
                state.send(to, bytes);
            }
        }
        if let Some(Next::Over(outcome)) = state.referee().map(Referee::next) {
            for (seat, total) in Seat::all(G::SEATS).zip(&mut self.table.totals) {
                *total = total.saturating_add(outcome.points(state.position(seat)));
            }
            self.broadcast(state, HostMessage::Over(outcome));
        }
    }

    fn grant(
        &mut self,
        state: &mut HostState<G>,
        from: Attendee,
        request: ClientRequest<G>,
    ) -> Result<(), Refusal> {
        match (from.seat(), request) {
            (_, ClientRequest::Nothing) => {}
            (_, ClientRequest::AskAgain) => self.repeat_question(state, from),
            (Some(seat), ClientRequest::Ready) if self.table.is_invited(state, seat) => {
                self.table.ready = self.table.ready | SeatSet::only(seat);
                self.repeat_question(state, from);
                self.start_if_ready(state);
            }
            (Some(seat), ClientRequest::Rules(rules)) if self.table.is_to_choose(seat) => {
                (self.table.rules, self.table.has_rules) = (rules, true);
                self.start_if_ready(state);
            }
            (Some(seat), ClientRequest::Act(action)) if self.table.is_asked(seat) => {
                state.check(seat, action.clone())?;
                self.bot_acts(state, seat, action);
            }
            _ => return Err(Refusal::UNASKED),
        }
        Ok(())
    }
}

impl<G: Game, V: HostCodec<G>> HostSide<G> for Host<G, V> {
    fn seat_changed(&mut self, state: &mut HostState<G>, seat: Seat) {
        let (table, newcomer) = (&mut self.table, Attendee::Player(seat));
        table.join_order.retain(|&other| other != seat);
        (table.ready, table.requests[seat.index()]) = (SeatSet::EMPTY, Request::None);
        if !state.is_playing() {
            table.totals.fill(0);
        }
        for who in state.attendees() {
            if who == newcomer {
                self.table.join_order.push(seat);
                self.send_greeting(state, who);
            } else {
                self.send(state, who, HostMessage::Seats);
            }
        }
        self.advance(state);
    }

    fn spectator_came(&mut self, state: &mut HostState<G>, who: Attendee) {
        self.send_greeting(state, who);
    }

    fn receive(&mut self, state: &mut HostState<G>, from: Attendee, bytes: &[u8]) -> WireResult {
        // What a client sends at once gets one sync at most, so that few bytes cannot call up many.
        let mut owes_sync = false;
        self.inboxes.entry(from).or_default().push(bytes);
        while let Some(packet) = self.inboxes.entry(from).or_default().next_request()? {
            let opcode = packet.as_ref().map_or(UNKNOWN_OPCODE, |packet| packet.opcode);
            let context = self.table.context(state, from);
            let request = packet.and_then(|packet| self.codec.decode(&context, &packet));
            if matches!(request, Ok(ClientRequest::Sync)) {
                owes_sync = true;
            } else if let Err(refusal) = request.and_then(|asked| self.grant(state, from, asked)) {
                self.send(state, from, HostMessage::Refusal(opcode, refusal));
            }
        }
        if owes_sync {
            self.catch_up(state, from);
            self.repeat_question(state, from);
        }
        Ok(())
    }

    fn is_inside_message(&self, who: Attendee) -> bool {
        self.inboxes.get(&who).is_some_and(|inbox| !inbox.is_empty())
    }

    fn report_broken_stream(&mut self, state: &mut HostState<G>, who: Attendee) {
        self.send(state, who, HostMessage::Refusal(UNKNOWN_OPCODE, Refusal::BROKEN));
    }

    fn bot_acts(&mut self, state: &mut HostState<G>, seat: Seat, action: G::Action) {
        self.table.requests[seat.index()] = Request::Answered(action);
        self.advance(state);
    }
}
