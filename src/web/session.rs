//! One person at one table. It joins their GGZ client to their page, and outlasts the page.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use ggzbot_core::Fault;
use ggzbot_core::rules::RuleMap;
use tokio::sync::{OwnedSemaphorePermit, mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use super::browser::{Browser, Incoming};
use super::limits::{
    CHAT_RATE, HOLD_TIME, HOLD_TIME_IN_COMPANY, IDLE_TIME, LONGEST_CHAT, RETURN_TIME,
};
use super::messages::{Command, Line, Message, TableName};
use super::offer::Offer;
use super::refusal::Refusal;
use super::registry::Registration;
use super::seat_state::SeatState;
use super::site::Site;
use crate::adapters::Level;
use crate::daemon::config::{Bot, Plan};
use crate::daemon::event::{Event, EventKind};
use crate::daemon::listing::{ListedSeat, ListedTable};
use crate::daemon::{BotError, PersonClient, Settings};
use crate::human::hint::HINT_TIME;
use crate::human::seat::{Audience, Hint, LobbyCommand, Update};
use crate::runtime::pacing::TokenBucket;
use crate::runtime::pool::{Running, or_never};

/// A page that lets so many updates pile up is dropped. It comes back to the table as it is then.
const LONGEST_BACKLOG: usize = 2000;

/// Where a person wants to be.
pub(super) struct Seating {
    pub plan: Plan,
    pub rules: RuleMap,
    pub table: Option<u32>,
    /// Of the bots that get empty seats.
    pub level: Option<Level>,
    /// Counts a new table until the server lists it.
    pub opening: Option<OwnedSemaphorePermit>,
}

/// What the client reports.
enum Input {
    Update(Update),
    Event(EventKind),
    Table(ListedTable),
}

pub(super) struct Session {
    site: Arc<Site>,
    offer: Arc<Offer>,
    registration: Registration,
    opening: Option<OwnedSemaphorePermit>,
    is_watching: bool,
    client: PersonClient,
    /// The client's task, unless it has given up its seat to wait for the page.
    connection: JoinSet<Result<(), BotError>>,
    inputs: mpsc::UnboundedReceiver<Input>,
    lobby: mpsc::UnboundedSender<LobbyCommand>,
    browser: Option<Browser>,
    /// When the page went, or while it is there, when something last happened.
    last_activity: Instant,
    table: Option<ListedTable>,
    offline: watch::Receiver<BTreeSet<String>>,
    /// The players of this table whom the page has been told to be offline.
    shown_offline: Vec<String>,
    state: SeatState,
    hint: Option<Running<(u64, Result<Hint, Fault>)>>,
    chat: TokenBucket,
}

/// Why a session ends. `None` is the person's own wish.
type Ending = Option<Refusal>;

impl Session {
    pub(super) fn new(
        site: Arc<Site>,
        offer: Arc<Offer>,
        registration: Registration,
        Seating { plan, rules, table, level, opening }: Seating,
    ) -> Result<Self, Refusal> {
        let ((sender, inputs), (lobby, commands)) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let (events, tables, is_watching) = (sender.clone(), sender.clone(), plan == Plan::Watch);
        let updates = Arc::new(move |update| _ = sender.send(Input::Update(update)));
        let person = offer.person(registration.name.clone(), plan, &rules, updates);
        let person = Bot {
            first_table: table,
            stand_in_level: level,
            ..person.map_err(|_| Refusal::BadTable)?
        };
        let settings = Settings {
            commands: Some(commands),
            table_report: Some(Box::new(move |table| _ = tables.send(Input::Table(table)))),
            ..site.settings(Box::new(move |event: Event| _ = events.send(Input::Event(event.kind))))
        };
        Ok(Self {
            client: PersonClient::new(settings, site.address.clone(), person),
            offline: site.registry.offline.subscribe(),
            site,
            offer,
            registration,
            opening,
            is_watching,
            connection: JoinSet::new(),
            inputs,
            lobby,
            browser: None,
            last_activity: Instant::now(),
            table: None,
            shown_offline: Vec::new(),
            state: SeatState::default(),
            hint: None,
            chat: TokenBucket::new(CHAT_RATE),
        })
    }

    pub(super) async fn run(mut self, browser: Browser) {
        let mut stopping = self.site.stopping.subscribe();
        self.attach(browser);
        let ending = loop {
            self.flush().await;
            let step = tokio::select! {
                biased;
                () = async { drop(stopping.wait_for(|&is_stopping| is_stopping).await) } => {
                    Err(Some(Refusal::Stopping))
                }
                step = self.step() => step,
            };
            if let Err(ending) = step {
                break ending;
            }
        };
        self.disconnect().await;
        // The name is free by the time that the page can ask for it again.
        let Self { browser, registration, .. } = self;
        drop(registration);
        if let Some(browser) = browser {
            let reason: &(dyn Display + Sync) = ending.as_ref().map_or(&"", |refusal| refusal);
            browser.close(reason, false).await;
        }
    }

    async fn step(&mut self) -> Result<(), Ending> {
        let (deadline, browser) = (self.deadline(), self.browser.as_mut());
        tokio::select! {
            biased;
            Some(browser) = self.registration.arrivals.recv() => self.attach(browser),
            Some(incoming) = async { Some(browser?.receive().await) } => match incoming {
                Incoming::Message(command) => return self.obey(command),
                Incoming::PingDue => self.state.outbox.push(Message::Ping),
                Incoming::Refused(refusal) => self.send_away(refusal),
                Incoming::Gone => self.detach(),
            },
            Some(input) = self.inputs.recv() => self.take(input),
            (question, hint) = or_never(&mut self.hint) => {
                self.hint = None;
                self.state.give_hint(question, &hint);
            }
            Some(ended) = self.connection.join_next() => {
                return Err(Some(self.refusal(ended.ok().and_then(Result::err))));
            }
            Ok(()) = self.offline.changed() => {
                if self.offline_here() != self.shown_offline {
                    self.show_seats();
                }
            }
            () = sleep_until(deadline) => match self.browser {
                Some(_) => self.send_away("Nothing has happened here for an hour."),
                None if self.connection.is_empty() || self.is_watching || self.table.is_none() => return Err(None),
                None => {
                    self.disconnect().await;
                    self.last_activity = Instant::now();
                }
            },
        }
        Ok(())
    }

    fn deadline(&self) -> Instant {
        let is_awaited = self.state.has_begun() && !self.others().all(ListedSeat::is_bot);
        self.last_activity
            + match self.browser {
                Some(_) => IDLE_TIME,
                // Its page has no token to come back with.
                None if self.table.is_none() => std::time::Duration::ZERO,
                None if self.connection.is_empty() => RETURN_TIME,
                None if is_awaited || self.is_watching => HOLD_TIME_IN_COMPANY,
                None => HOLD_TIME,
            }
    }

    fn refusal(&self, error: Option<BotError>) -> Refusal {
        let Some(error) = error else { return Refusal::SeatGone };
        let refusal = Refusal::of(&error, self.table.is_some());
        if matches!(refusal, Refusal::Barred | Refusal::Unreachable) {
            tracing::warn!("a person gets no seat at {}: {error}", self.offer.name);
        }
        refusal
    }

    async fn disconnect(&mut self) {
        self.client.disconnect();
        self.connection.join_next().await;
    }

    fn attach(&mut self, browser: Browser) {
        self.send_away("This seat is now open in another window.");
        (self.browser, self.last_activity) = (Some(browser), Instant::now());
        self.registration.set_offline(false);
        if self.connection.is_empty() {
            self.connection.spawn(self.client.connect());
        }
        self.greet();
    }

    fn detach(&mut self) {
        (self.browser, self.last_activity) = (None, Instant::now());
        self.registration.set_offline(true);
    }

    /// The seat stays the person's.
    fn send_away(&mut self, reason: impl Display + Send + Sync + 'static) {
        if let Some(browser) = self.browser.take() {
            tokio::spawn(async move { browser.close(&reason, true).await });
            self.detach();
        }
    }

    async fn flush(&mut self) {
        for message in std::mem::take(&mut self.state.outbox) {
            let Some(browser) = &mut self.browser else { break };
            if self.inputs.len() > LONGEST_BACKLOG || !browser.send(&message).await {
                self.detach();
            }
        }
        if self.browser.is_none() {
            self.state.decline_chance();
        }
    }

    fn greet(&mut self) {
        let Some(ListedTable { id, tag, .. }) = self.table.clone() else { return };
        let Registration { token, name, .. } = &self.registration;
        let table = TableName { game: self.offer.name.to_owned(), id, tag };
        let (token, name, is_watching) = (token.clone(), name.clone(), self.is_watching);
        self.state.repeat_all();
        self.state.outbox.insert(0, Message::Seated { token, table, name, is_watching });
        self.show_seats();
    }

    fn others(&self) -> impl Iterator<Item = &ListedSeat> {
        let seats = self.table.iter().flat_map(|table| &table.seats);
        seats.filter(|seat| seat.player() != Some(&self.registration.name))
    }

    fn gives_hints(&self) -> bool {
        !self.is_watching && self.others().all(ListedSeat::is_bot)
    }

    fn offline_here(&self) -> Vec<String> {
        let (offline, players) =
            (self.offline.borrow(), self.others().filter_map(ListedSeat::player));
        players.filter(|&name| offline.contains(name)).map(str::to_owned).collect()
    }

    fn show_seats(&mut self) {
        self.shown_offline = self.offline_here();
        let (offline, gives_hints) = (self.shown_offline.clone(), self.gives_hints());
        let seats = self.table.clone().map(|table| Message::Seats { table, offline, gives_hints });
        self.state.outbox.extend(seats);
    }

    fn take(&mut self, input: Input) {
        match input {
            Input::Update(update) => {
                if self.browser.is_some() {
                    self.last_activity = Instant::now();
                }
                self.state.take(update, &|game| self.site.reviews.keep(&self.offer, game));
            }
            Input::Event(event) => {
                line_for(event).into_iter().for_each(|line| self.state.add_line(line))
            }
            Input::Table(table) => match self.table.replace(table) {
                None => {
                    self.opening = None;
                    self.greet();
                }
                earlier if earlier != self.table => self.show_seats(),
                _ => {}
            },
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), Ending> {
        let done = match command {
            Command::Pong => return Ok(()),
            Command::Leave => return Err(None),
            Command::Choose { question, choice } => self.state.choose(question, choice),
            Command::Fill { question, tiles } => self.state.fill(question, tiles),
            Command::Hint { question } => self.find_hint(question),
            Command::Say { text } => self.say(text.trim()),
            Command::Again => {
                self.state.ask_for_another_game();
                Ok(())
            }
            Command::StandIn => self.ask_lobby(LobbyCommand::StandIn),
        };
        self.last_activity = Instant::now();
        self.state
            .outbox
            .extend(done.err().map(|why| Message::Refused { reason: why.to_string() }));
        Ok(())
    }

    fn find_hint(&mut self, question: u64) -> Result<(), Refusal> {
        if !self.gives_hints() {
            return Err(Refusal::NoHints);
        }
        if let Some(job) = self.state.hint_job(question) {
            let work = self.site.pool.clone().run(Box::new(|_| job()), HINT_TIME);
            // A task of its own keeps its place in the pool even if the person moves on.
            let work = tokio::spawn(work);
            self.hint =
                Some(Box::pin(async move { (question, work.await.unwrap_or(Err(Fault::Late))) }));
        }
        Ok(())
    }

    fn say(&mut self, text: &str) -> Result<(), Refusal> {
        match text.chars().count() {
            0 => Ok(()),
            1..=LONGEST_CHAT => {
                self.ask_lobby(LobbyCommand::Say(Audience::Nearest, text.to_owned()))
            }
            _ => Err(Refusal::LongChat),
        }
    }

    fn ask_lobby(&mut self, command: LobbyCommand) -> Result<(), Refusal> {
        self.chat.try_take(1).then(|| _ = self.lobby.send(command)).ok_or(Refusal::FastChat)
    }
}

fn line_for(event: EventKind) -> Option<Line> {
    let text = match event {
        EventKind::Chat { kind, from, text } => {
            let from = match kind.as_str() {
                "table" => from,
                "private" => format!("{from}, to you"),
                "beep" => return None,
                _ => format!("{from}, in the room"),
            };
            return Some(Line::Chat {
                from: format!("{from:.40}"),
                text: format!("{text:.LONGEST_CHAT$}"),
            });
        }
        EventKind::Retrying { .. } => "The game server cannot be reached. Trying again.".to_owned(),
        EventKind::Refused { reason } => format!("The server has refused that move: {reason:.200}"),
        EventKind::Returned { .. } => "You are back in your seat.".to_owned(),
        other => other.for_person()?,
    };
    Some(Line::Notice { text })
}
