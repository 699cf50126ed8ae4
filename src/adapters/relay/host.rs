//! The host side: gathers the table, settles its rules, and asks the awaited seats.

use std::collections::BTreeMap;

use ggzbot_core::{Game, Next, Outcome, Referee, Seat, SeatSet};
use ggzbot_ggz::control::Occupant;
use ggzbot_ggz::packets::{Packet, Packets};
use ggzbot_ggz::refusal::Refusal;
use ggzbot_ggz::{Attendee, WireError};

use crate::adapters::host::{HostSide, Told, Venue};

/// What a host says to one client.
#[derive(Clone, Copy)]
pub(in crate::adapters) enum Word {
    /// The first on a connection, and after a change of place.
    Hello,
    Seats,
    Invitation,
    AskRules,
    /// A request that is new, or one that is open already.
    Ask {
        is_new: bool,
    },
    /// With the opcode of what is refused, if that is known.
    Refusal(Option<u8>, Refusal),
    Start,
    /// All that the client may know of the deal.
    Sync,
    /// By position.
    Over(Outcome),
}

/// What a client asks of a host.
pub(in crate::adapters) enum Plea<G: Game> {
    Ready,
    Rules(G::Rules),
    Act(G::Action),
    /// To get its open request again.
    AskAgain,
    Sync,
    Nothing,
}

/// All that a codec gets to see when it deals with one client. It holds no secret of another.
pub(in crate::adapters) struct Outlook<'a, G: Game> {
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

impl<G: Game> Outlook<'_, G> {
    /// The position from which the client sees the game.
    pub(in crate::adapters) fn position(&self) -> Seat {
        self.client.vantage().counted_from(self.first, G::SEATS)
    }

    /// What the client may know of the deal.
    pub(in crate::adapters) fn events(&self) -> impl Iterator<Item = &G::Event> {
        self.heard(self.log)
    }

    fn heard<'t>(&self, told: &'t [(SeatSet, G::Event)]) -> impl Iterator<Item = &'t G::Event> {
        let position = self.client.seat().map(|_| self.position());
        let hears = move |to: SeatSet| position.map_or(is_public::<G>(to), |it| to.contains(it));
        told.iter().filter(move |(to, _)| hears(*to)).map(|(_, event)| event)
    }

    /// The actions that would answer its open request.
    pub(in crate::adapters) fn legal(&self) -> Vec<G::Action> {
        let mut legal = Vec::new();
        if self.is_asked {
            G::legal(self.view, &mut legal);
        }
        legal
    }
}

fn is_public<G: Game>(to: SeatSet) -> bool {
    to == SeatSet::all(G::SEATS)
}

/// The bytes of a host.
pub(in crate::adapters) trait HostCodec<G: Game>: Default + Send {
    /// Whether position 0 moves on by a seat with each game.
    const PASSES_THE_DEAL: bool;

    /// Whether a sync needs neither this event nor those before it.
    fn closes_deal(_event: &G::Event) -> bool {
        false
    }

    fn say(&mut self, outlook: &Outlook<'_, G>, word: Word) -> Vec<u8>;

    /// Tells what one action has brought about. The outlook has it all already.
    fn tell(&mut self, outlook: &Outlook<'_, G>, events: &[&G::Event]) -> Vec<u8>;

    fn hear(&mut self, outlook: &Outlook<'_, G>, packet: &Packet) -> Result<Plea<G>, Refusal>;
}

pub(in crate::adapters) struct Host<G: Game, V> {
    host_codec: V,
    table: Table<G>,
    inboxes: BTreeMap<Attendee, Packets>,
}

struct Table<G: Game> {
    rules: G::Rules,
    /// They are chosen once; a rematch keeps them.
    has_rules: bool,
    /// The clients in the order of their coming. The first chooses the rules.
    seniority: Vec<Seat>,
    ready: SeatSet,
    /// By seat.
    requests: Vec<Request<G>>,
    totals: Vec<i32>,
    /// The events of the deal.
    log: Told<G>,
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
    fn outlook<'a>(&'a self, venue: &'a Venue<G>, client: Attendee) -> Outlook<'a, G> {
        Outlook {
            client,
            occupants: venue.occupants(),
            first: venue.first(),
            rules: &self.rules,
            view: client.seat().and_then(|seat| venue.view(seat)).unwrap_or(&self.public),
            totals: &self.totals,
            is_asked: client.seat().is_some_and(|seat| self.is_asked(seat)),
            log: &self.log,
        }
    }

    fn is_asked(&self, seat: Seat) -> bool {
        matches!(self.requests.get(seat.index()), Some(Request::Open))
    }

    fn is_invited(&self, venue: &Venue<G>, seat: Seat) -> bool {
        venue.is_full() && !venue.is_playing() && !self.ready.contains(seat)
    }

    fn is_to_choose(&self, seat: Seat) -> bool {
        !self.has_rules && self.ready.contains(seat) && self.seniority.first() == Some(&seat)
    }

    /// What a client has been asked and has not answered.
    fn question(&self, venue: &Venue<G>, seat: Seat) -> Option<Word> {
        let invitation = self.is_invited(venue, seat).then_some(Word::Invitation);
        let choice = self.is_to_choose(seat).then_some(Word::AskRules);
        invitation.or(choice).or(self.is_asked(seat).then_some(Word::Ask { is_new: false }))
    }

    /// An answer that the referee can take now.
    fn take_answer(&mut self, venue: &Venue<G>) -> Option<(Seat, G::Action)> {
        let next = venue.referee()?.next();
        let due = if matches!(next, Next::Together(_)) { G::SEATS } else { 1 };
        next.seats().iter().take(due).map(|position| venue.seat_in(position)).find_map(|seat| {
            let Request::Answered(action) = &self.requests[seat.index()] else { return None };
            let answer = (seat, action.clone());
            self.requests[seat.index()] = Request::None;
            Some(answer)
        })
    }
}

impl<G: Game, V: HostCodec<G>> Host<G, V> {
    /// `rules` are offered to the client that chooses.
    pub(in crate::adapters) fn new(rules: G::Rules) -> Self {
        let table = Table {
            public: G::sit(&rules, Seat::FIRST),
            rules,
            has_rules: false,
            seniority: Vec::new(),
            ready: SeatSet::EMPTY,
            requests: (0..G::SEATS).map(|_| Request::None).collect(),
            totals: vec![0; G::SEATS],
            log: Vec::new(),
        };
        Self { host_codec: V::default(), table, inboxes: BTreeMap::new() }
    }

    fn say(&mut self, venue: &mut Venue<G>, to: Attendee, word: Word) {
        let bytes = self.host_codec.say(&self.table.outlook(venue, to), word);
        venue.send(to, bytes);
    }

    fn announce(&mut self, venue: &mut Venue<G>, word: Word) {
        venue.attendees().into_iter().for_each(|to| self.say(venue, to, word));
    }

    fn catch_up(&mut self, venue: &mut Venue<G>, who: Attendee) {
        self.say(venue, who, Word::Seats);
        if venue.is_playing() {
            self.say(venue, who, Word::Sync);
        }
    }

    fn repeat_question(&mut self, venue: &mut Venue<G>, who: Attendee) {
        if let Some(word) = who.seat().and_then(|seat| self.table.question(venue, seat)) {
            self.say(venue, who, word);
        }
    }

    fn welcome(&mut self, venue: &mut Venue<G>, who: Attendee) {
        self.inboxes.remove(&who);
        self.say(venue, who, Word::Hello);
        self.catch_up(venue, who);
    }

    /// Takes the answers that are due, and once the table is full asks for what comes next.
    fn go_on(&mut self, venue: &mut Venue<G>) {
        while let Some((seat, action)) = self.table.take_answer(venue) {
            match venue.apply(seat, action) {
                Ok(told) => self.relate(venue, told),
                Err(error) => tracing::error!("a checked action has failed: {error}"),
            }
        }
        let awaited = venue.referee().map_or(SeatSet::EMPTY, |referee| referee.next().seats());
        for seat in venue.clients().iter() {
            let is_awaited = venue.is_full() && awaited.contains(venue.position(seat));
            let request = &mut self.table.requests[seat.index()];
            if is_awaited && matches!(request, Request::None) {
                *request = Request::Open;
                self.say(venue, Attendee::Player(seat), Word::Ask { is_new: true });
            } else if self.table.is_invited(venue, seat) {
                self.say(venue, Attendee::Player(seat), Word::Invitation);
            }
        }
    }

    fn start_if_ready(&mut self, venue: &mut Venue<G>) {
        if !self.table.has_rules || self.table.ready != venue.clients() {
            return;
        }
        if V::PASSES_THE_DEAL {
            venue.pass_the_deal();
        }
        let Ok(told) = venue.start(&self.table.rules) else { return };
        (self.table.ready, self.table.log) = Default::default();
        self.table.public = G::sit(&self.table.rules, Seat::FIRST);
        self.announce(venue, Word::Start);
        self.relate(venue, told);
        self.go_on(venue);
    }

    fn relate(&mut self, venue: &mut Venue<G>, told: Told<G>) {
        let table = &mut self.table;
        for (to, event) in &told {
            // An event overtakes what its hearers were asked, and what they have answered.
            to.iter().for_each(|it| table.requests[venue.seat_in(it).index()] = Request::None);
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
        for to in venue.attendees() {
            let outlook = self.table.outlook(venue, to);
            let events: Vec<&G::Event> = outlook.heard(&told).collect();
            // Even an empty message would give a secret action away.
            if !events.is_empty() {
                let bytes = self.host_codec.tell(&outlook, &events);
                venue.send(to, bytes);
            }
        }
        if let Some(Next::Over(outcome)) = venue.referee().map(Referee::next) {
            for (seat, total) in Seat::all(G::SEATS).zip(&mut self.table.totals) {
                *total = total.saturating_add(outcome.points(venue.position(seat)));
            }
            self.announce(venue, Word::Over(outcome));
        }
    }

    fn grant(
        &mut self,
        venue: &mut Venue<G>,
        from: Attendee,
        plea: Plea<G>,
    ) -> Result<(), Refusal> {
        match (from.seat(), plea) {
            (_, Plea::Nothing) => {}
            (_, Plea::AskAgain) => self.repeat_question(venue, from),
            (Some(seat), Plea::Ready) if self.table.is_invited(venue, seat) => {
                self.table.ready = self.table.ready | SeatSet::only(seat);
                self.repeat_question(venue, from);
                self.start_if_ready(venue);
            }
            (Some(seat), Plea::Rules(rules)) if self.table.is_to_choose(seat) => {
                (self.table.rules, self.table.has_rules) = (rules, true);
                self.start_if_ready(venue);
            }
            (Some(seat), Plea::Act(action)) if self.table.is_asked(seat) => {
                venue.check(seat, action.clone())?;
                self.bot_acts(venue, seat, action);
            }
            _ => return Err(Refusal::UNASKED),
        }
        Ok(())
    }
}

impl<G: Game, V: HostCodec<G>> HostSide<G> for Host<G, V> {
    fn seat_changed(&mut self, venue: &mut Venue<G>, seat: Seat) {
        let (table, newcomer) = (&mut self.table, Attendee::Player(seat));
        table.seniority.retain(|&other| other != seat);
        (table.ready, table.requests[seat.index()]) = (SeatSet::EMPTY, Request::None);
        if !venue.is_playing() {
            table.totals.fill(0);
        }
        for who in venue.attendees() {
            if who == newcomer {
                self.table.seniority.push(seat);
                self.welcome(venue, who);
            } else {
                self.say(venue, who, Word::Seats);
            }
        }
        self.go_on(venue);
    }

    fn spectator_came(&mut self, venue: &mut Venue<G>, who: Attendee) {
        self.welcome(venue, who);
    }

    fn receive(
        &mut self,
        venue: &mut Venue<G>,
        from: Attendee,
        bytes: &[u8],
    ) -> Result<(), WireError> {
        // What a client sends at once gets one sync at most, so that few bytes cannot call up many.
        let mut owes_sync = false;
        self.inboxes.entry(from).or_default().push(bytes);
        while let Some(packet) = self.inboxes.entry(from).or_default().next_request()? {
            let opcode = packet.as_ref().ok().map(|packet| packet.opcode);
            let granted = match packet
                .and_then(|packet| self.host_codec.hear(&self.table.outlook(venue, from), &packet))
            {
                Ok(Plea::Sync) => {
                    owes_sync = true;
                    continue;
                }
                plea => plea.and_then(|plea| self.grant(venue, from, plea)),
            };
            granted.unwrap_or_else(|it| self.say(venue, from, Word::Refusal(opcode, it)));
        }
        if owes_sync {
            self.catch_up(venue, from);
            self.repeat_question(venue, from);
        }
        Ok(())
    }

    fn is_inside_message(&self, who: Attendee) -> bool {
        self.inboxes.get(&who).is_some_and(|inbox| !inbox.is_empty())
    }

    fn give_up(&mut self, venue: &mut Venue<G>, who: Attendee) {
        self.say(venue, who, Word::Refusal(None, Refusal::BROKEN));
    }

    fn bot_acts(&mut self, venue: &mut Venue<G>, seat: Seat, action: G::Action) {
        self.table.requests[seat.index()] = Request::Answered(action);
        self.go_on(venue);
    }
}
