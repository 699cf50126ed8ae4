//! The task of one table: it joins the clients' channels and the bots to the game's host.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::io;
use std::task::Poll;
use std::time::Duration;

use ggzbot_core::{Outcome, Seat};
use ggzbot_formats::text::Escaped;
use ggzbot_ggz::Attendee;
use ggzbot_ggz::control::Occupant;
use tokio::sync::mpsc;
use tokio::time::Instant;

use crate::adapters::host::Host;
use crate::runtime::link::Link;
use crate::runtime::pacing::{Rate, TokenBucket, until};
use crate::runtime::pool::{Answer, Pool, Running, or_never};

const BOT_MOVE_TIME: Duration = Duration::from_secs(5);
/// How long a client may stop in the middle of a message, or keep its place without a channel.
const STALL_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a game waits when all its clients have gone, so that they can come back.
const HOLD_TIME: Duration = Duration::from_secs(300);
/// The bytes that a client may send.
const BYTE_RATE: Rate = Rate::per_second(250_000, 1 << 20);

/// What the lobby tells a table. `Set` is for a seat that has no client any more.
pub(super) enum Change {
    Set(Seat, Occupant),
    Came(Attendee, String, Link),
    Went(Attendee),
    Moved { from: Attendee, to: Attendee },
}

/// The lobby that a table belongs to.
pub(super) trait Owner {
    /// Also comes after each change of the seats.
    fn note_play(&mut self, is_playing: bool, occupants: &[Occupant]);
    /// What is to come of a change. A lobby that checks its changes itself lets all pass.
    fn screen(&mut self, change: Change, _occupants: &[Occupant]) -> Option<Change> {
        Some(change)
    }
    fn note_result(&mut self, _occupants: &[Occupant], _outcome: Outcome) {}
    fn expel(&mut self, who: Attendee, name: &str);
    /// Nobody is at the table, and nobody is expected.
    fn close(&mut self);
}

struct Client {
    name: String,
    link: Option<Link>,
    /// When the rest of a message is due, or the lobby's word that a closed link's client has gone.
    deadline: Option<Instant>,
    bucket: TokenBucket,
}

struct Table<K> {
    host: Box<dyn Host>,
    clients: BTreeMap<Attendee, Client>,
    owner: K,
    /// Whether the owner has been told that a game is under way.
    reported: Option<bool>,
    /// Since when it has no client.
    deserted: Option<Instant>,
    has_had_client: bool,
}

/// Runs until `changes` has no sender left.
pub(super) async fn run(
    host: Box<dyn Host>,
    mut changes: mpsc::UnboundedReceiver<Change>,
    pool: Pool,
    owner: impl Owner,
) {
    let (clients, deserted) = (BTreeMap::new(), Some(Instant::now()));
    let mut table = Table { host, clients, owner, reported: None, deserted, has_had_client: false };
    let mut thinking: Option<Running<Answer>> = None;
    let mut last_heard = None;
    loop {
        // The lobby hears of a game's end first, since the clients may leave at once.
        table.report();
        table.send_output();
        if thinking.is_none()
            && let Some(question) = table.host.question()
        {
            thinking = Some(Box::pin(pool.clone().answer(question, BOT_MOVE_TIME, Duration::ZERO)));
        }
        let overdue =
            table.clients.iter().filter_map(|(&who, client)| Some((client.deadline?, who))).min();
        let closing_time = table.closing_time();
        tokio::select! {
            biased;
            change = changes.recv() => {
                let Some(change) = change else { return };
                let change = table.owner.screen(change, table.host.occupants());
                change.into_iter().for_each(|change| table.apply(change));
            }
            Answer { choice, fault } = or_never(&mut thinking) => {
                thinking = None;
                fault.iter().for_each(|fault| tracing::warn!("for a bot seat, {fault}"));
                table.host.answer(choice);
            }
            () = until(overdue.map(|(deadline, _)| deadline)) => {
                overdue.iter().for_each(|&(_, who)| table.expel(who, &"its channel has broken off"));
            }
            () = until(closing_time) => {
                table.deserted = None;
                table.owner.close();
            }
            (who, received) = receive(&mut table.clients, last_heard) => {
                last_heard = Some(who);
                table.handle_bytes(who, received);
            }
        }
    }
}

/// Starts after the client that was heard last, so that none can crowd out the others.
async fn receive(
    clients: &mut BTreeMap<Attendee, Client>,
    last_heard: Option<Attendee>,
) -> (Attendee, io::Result<Vec<u8>>) {
    poll_fn(|context| {
        for is_later in [true, false] {
            for (&who, client) in clients.iter_mut() {
                let is_due = (Some(who) > last_heard) == is_later;
                let Some(link) = client.link.as_mut().filter(|_| is_due) else { continue };
                if let Poll::Ready(received) = link.poll_receive(context) {
                    return Poll::Ready((who, received));
                }
            }
        }
        Poll::Pending
    })
    .await
}

impl<K: Owner> Table<K> {
    fn closing_time(&self) -> Option<Instant> {
        let is_expected = self.host.is_playing() || !self.has_had_client;
        Some(self.deserted? + if is_expected { HOLD_TIME } else { Duration::ZERO })
    }

    fn report(&mut self) {
        for outcome in self.host.take_results() {
            self.owner.note_result(self.host.occupants(), outcome);
        }
        let is_playing = self.host.is_playing();
        if self.reported.replace(is_playing) != Some(is_playing) {
            self.owner.note_play(is_playing, self.host.occupants());
        }
    }

    fn send_output(&mut self) {
        for (to, bytes) in self.host.take_output() {
            if let Some(link) = self.clients.get_mut(&to).and_then(|client| client.link.as_mut()) {
                link.send(&bytes);
            }
        }
    }

    fn handle_bytes(&mut self, who: Attendee, received: io::Result<Vec<u8>>) {
        let Some(client) = self.clients.get_mut(&who) else { return };
        if received.as_ref().is_ok_and(|bytes| !client.bucket.try_take(bytes.len())) {
            return self.expel(who, &"it sends too fast");
        }
        let taken = received.map(|bytes| self.host.receive(who, &bytes));
        let is_unfinished = self.host.is_inside_message(who);
        match taken {
            Ok(Ok(())) => client.deadline = is_unfinished.then(|| Instant::now() + STALL_TIMEOUT),
            Ok(Err(error)) => self.expel(who, &format_args!("it sent {error}")),
            Err(error) if is_unfinished || client.link.as_ref().is_some_and(Link::is_stalled) => {
                self.expel(who, &error);
            }
            Err(_) => (client.link, client.deadline) = (None, Some(Instant::now() + STALL_TIMEOUT)),
        }
    }

    fn expel(&mut self, who: Attendee, reason: &dyn std::fmt::Display) {
        self.host.report_broken_stream(who);
        self.send_output();
        let Some(client) = self.clients.get_mut(&who) else { return };
        tracing::warn!("{} is taken from its table: {reason}", Escaped(&client.name));
        client.deadline = None;
        client.link.take().map(|link| tokio::spawn(link.close()));
        self.owner.expel(who, &client.name);
    }

    fn apply(&mut self, change: Change) {
        self.reported = None;
        match change {
            Change::Set(seat, occupant) => {
                self.clients.remove(&Attendee::Player(seat));
                self.host.set_seat(seat, occupant);
            }
            Change::Came(place, name, link) => {
                let bucket = TokenBucket::new(BYTE_RATE);
                self.arrive(place, Client { name, link: Some(link), deadline: None, bucket });
            }
            Change::Went(place) => drop(self.depart(place)),
            Change::Moved { from, to } => {
                // The host drops half a message at a move, but a closed link stays closed.
                let client = self.depart(from).map(|client| Client {
                    deadline: client.deadline.filter(|_| client.link.is_none()),
                    ..client
                });
                self.send_output();
                client.into_iter().for_each(|client| self.arrive(to, client));
            }
        }
        self.has_had_client |= !self.clients.is_empty();
        self.deserted = self.clients.is_empty().then(|| self.deserted.unwrap_or_else(Instant::now));
    }

    fn arrive(&mut self, place: Attendee, client: Client) {
        match place {
            Attendee::Player(seat) => {
                self.host.set_seat(seat, Occupant::Player(client.name.clone()))
            }
            Attendee::Spectator(number) => self.host.set_spectator(number, true),
        }
        self.clients.insert(place, client);
    }

    fn depart(&mut self, place: Attendee) -> Option<Client> {
        match place {
            Attendee::Player(seat) => self.host.set_seat(seat, Occupant::Open),
            Attendee::Spectator(number) => self.host.set_spectator(number, false),
        }
        self.clients.remove(&place)
    }
}
