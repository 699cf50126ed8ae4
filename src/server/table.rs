//! The task of one table: it joins the clients' channels and the bots to the game's host.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::io;
use std::task::Poll;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use crate::game::text::Inert;
use crate::game::{Outcome, Seat};
use crate::ggz::control::Occupant;
use crate::ggz::host::{Attendee, Host};
use crate::link::Link;
use crate::think::{Answer, Pool, Running, or_never};

const BOT_MOVE_TIME: Duration = Duration::from_secs(5);
/// How long a client may stop in the middle of a message.
const MESSAGE_TIME: Duration = Duration::from_secs(10);

/// What the lobby tells a table.
pub(super) enum Change {
    /// A seat has no client any more.
    Set(Seat, Occupant),
    Came(Attendee, String, Link),
    Went(Attendee),
    Moved {
        from: Attendee,
        to: Attendee,
    },
}

/// The lobby that a table belongs to.
pub(super) trait Keeper {
    /// Also comes after each change of the seats.
    fn note_play(&mut self, is_playing: bool);
    fn note_result(&mut self, _occupants: &[Occupant], _outcome: Outcome) {}
    fn expel(&mut self, who: Attendee, name: &str);
}

struct Client {
    name: String,
    /// Its place is held after this has closed, until the lobby says that it has gone.
    link: Option<Link>,
    /// When the rest of a message is due.
    deadline: Option<Instant>,
}

struct Table<K> {
    host: Box<dyn Host>,
    clients: BTreeMap<Attendee, Client>,
    keeper: K,
    /// Whether the keeper has been told that a game is under way.
    reported: Option<bool>,
}

/// Runs until `changes` has no sender left.
pub(super) async fn run(
    host: Box<dyn Host>,
    mut changes: mpsc::UnboundedReceiver<Change>,
    pool: Pool,
    keeper: impl Keeper,
) {
    let mut table = Table { host, clients: BTreeMap::new(), keeper, reported: None };
    let mut thinking: Option<Running<Answer>> = None;
    let mut last_heard = None;
    loop {
        // The lobby hears of a game's end first, since the clients may leave at once.
        table.report();
        table.send_output();
        if thinking.is_none()
            && let Some(question) = table.host.question()
        {
            thinking = Some(Box::pin(pool.clone().answer(question, BOT_MOVE_TIME)));
        }
        let overdue = table.clients.iter().filter_map(|(&who, it)| Some((it.deadline?, who))).min();
        tokio::select! {
            change = changes.recv() => {
                let Some(change) = change else { return };
                table.apply(change);
            }
            Answer { choice, fault } = or_never(&mut thinking) => {
                thinking = None;
                fault.iter().for_each(|fault| tracing::warn!("for a bot seat, {fault}"));
                table.host.answer(choice);
            }
            (who, received) = receive(&mut table.clients, last_heard) => {
                last_heard = Some(who);
                table.hear(who, received);
            }
            Some(who) = async { sleep_until(overdue?.0).await; Some(overdue?.1) } => {
                table.expel(who, &"it stopped in the middle of a message");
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
            let round =
                clients.iter_mut().filter(|(who, _)| (Some(**who) > last_heard) == is_later);
            for (who, link) in round.filter_map(|(&who, it)| Some((who, it.link.as_mut()?))) {
                if let Poll::Ready(received) = link.poll_receive(context) {
                    return Poll::Ready((who, received));
                }
            }
        }
        Poll::Pending
    })
    .await
}

impl<K: Keeper> Table<K> {
    fn report(&mut self) {
        for outcome in self.host.take_results() {
            self.keeper.note_result(self.host.occupants(), outcome);
        }
        let is_playing = self.host.is_playing();
        if self.reported.replace(is_playing) != Some(is_playing) {
            self.keeper.note_play(is_playing);
        }
    }

    fn send_output(&mut self) {
        for (to, bytes) in self.host.take_output() {
            if let Some(link) = self.clients.get_mut(&to).and_then(|it| it.link.as_mut()) {
                link.send(&bytes);
            }
        }
    }

    fn hear(&mut self, who: Attendee, received: io::Result<Vec<u8>>) {
        let taken = received.map(|bytes| self.host.receive(who, &bytes));
        let is_unfinished = self.host.is_inside_message(who);
        let Some(client) = self.clients.get_mut(&who) else { return };
        match taken {
            Ok(Ok(())) => client.deadline = is_unfinished.then(|| Instant::now() + MESSAGE_TIME),
            Ok(Err(error)) => self.expel(who, &format_args!("it sent {error}")),
            Err(error) if is_unfinished || client.link.as_ref().is_some_and(Link::is_stalled) => {
                self.expel(who, &error);
            }
            Err(_) => client.link = None,
        }
    }

    fn expel(&mut self, who: Attendee, reason: &dyn std::fmt::Display) {
        self.host.give_up(who);
        self.send_output();
        let Some(client) = self.clients.get_mut(&who) else { return };
        tracing::warn!("{} is taken from its table: {reason}", Inert(&client.name));
        client.deadline = None;
        client.link.take().map(|link| tokio::spawn(link.close()));
        self.keeper.expel(who, &client.name);
    }

    fn apply(&mut self, change: Change) {
        self.reported = None;
        match change {
            Change::Set(seat, occupant) => {
                self.clients.remove(&Attendee::Player(seat));
                self.host.set_seat(seat, occupant);
            }
            Change::Came(place, name, link) => {
                self.arrive(place, Client { name, link: Some(link), deadline: None });
            }
            Change::Went(place) => drop(self.depart(place)),
            Change::Moved { from, to } => {
                let client = self.depart(from);
                self.send_output();
                client.into_iter().for_each(|it| self.arrive(to, Client { deadline: None, ..it }));
            }
        }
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
