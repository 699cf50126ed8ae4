//! The task of one table: it joins the clients' channels and the bots to the game's host.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::io;
use std::sync::{Mutex, Weak};
use std::task::Poll;
use std::time::Duration;

use tokio::sync::mpsc;

use super::hall::{Hall, SharedHall};
use super::seats::Key;
use crate::game::Seat;
use crate::ggz::control::Occupant;
use crate::ggz::host::{Attendee, Host};
use crate::link::Link;
use crate::think::{Answer, Pool, Running, or_never};

const BOT_MOVE_TIME: Duration = Duration::from_secs(5);

/// What the lobby tells a table.
pub(super) enum Change {
    /// A seat becomes open, reserved or a bot's.
    Set(Seat, Occupant),
    Came(Attendee, String, Link),
    Went(Attendee),
    Moved {
        from: Attendee,
        to: Attendee,
        name: String,
    },
}

/// A table's way back to the lobby.
pub(super) struct Handle {
    pub hall: Weak<Mutex<Hall>>,
    pub key: Key,
    pub serial: u64,
}

impl Handle {
    /// Does nothing once the table has ended, when its id may be another's.
    fn with_hall(&self, act: impl FnOnce(&mut Hall)) {
        let Some(hall) = self.hall.upgrade().map(SharedHall) else { return };
        let mut hall = hall.lock();
        if hall.tables.get(&self.key).is_some_and(|table| table.serial == self.serial) {
            act(&mut hall);
        }
    }

    fn expel(&self, who: Attendee) {
        let (room, table) = self.key;
        self.with_hall(|hall| {
            let mut clients = hall.clients.iter();
            let found =
                clients.find(|(_, it)| (it.room, it.place) == (Some(room), Some((table, who))));
            if let Some((&id, _)) = found {
                hall.unseat(id, "gameerror", None);
            }
        });
    }
}

struct Game {
    host: Box<dyn Host>,
    links: BTreeMap<Attendee, Link>,
}

pub(super) async fn run(
    host: Box<dyn Host>,
    mut changes: mpsc::UnboundedReceiver<Change>,
    pool: Pool,
    handle: Handle,
) {
    let mut game = Game { host, links: BTreeMap::new() };
    let mut thinking: Option<Running<Answer>> = None;
    let (mut reported, mut last_heard) = (None, None);
    loop {
        game.send_output();
        let is_playing = game.host.is_playing();
        if reported.replace(is_playing) != Some(is_playing) {
            handle.with_hall(|hall| hall.note_play(handle.key, is_playing));
        }
        if thinking.is_none()
            && let Some(question) = game.host.question()
        {
            thinking = Some(Box::pin(pool.clone().answer(question, BOT_MOVE_TIME)));
        }
        tokio::select! {
            change = changes.recv() => {
                let Some(change) = change else { return };
                game.apply(change);
                reported = None;
            }
            Answer { choice, fault } = or_never(&mut thinking) => {
                thinking = None;
                fault.iter().for_each(|fault| tracing::warn!("for a bot seat, {fault}"));
                game.host.answer(choice);
            }
            (who, received) = receive(&mut game.links, last_heard) => {
                last_heard = Some(who);
                match received.map(|bytes| game.host.receive(who, &bytes)) {
                    Ok(Ok(())) => {}
                    // The seat is held until the control connection leaves or drops, as on ggzd.
                    Err(_) => drop(game.links.remove(&who)),
                    Ok(Err(error)) => {
                        tracing::warn!("a client is taken from its table for sending {error}");
                        game.links.remove(&who);
                        handle.expel(who);
                    }
                }
            }
        }
    }
}

/// Starts after the client that was heard last, so that none can crowd out the others.
async fn receive(
    links: &mut BTreeMap<Attendee, Link>,
    last_heard: Option<Attendee>,
) -> (Attendee, io::Result<Vec<u8>>) {
    poll_fn(|context| {
        for is_later in [true, false] {
            for (&who, link) in
                links.iter_mut().filter(|(w, _)| (Some(**w) > last_heard) == is_later)
            {
                if let Poll::Ready(received) = link.poll_receive(context) {
                    return Poll::Ready((who, received));
                }
            }
        }
        Poll::Pending
    })
    .await
}

impl Game {
    fn send_output(&mut self) {
        for (to, bytes) in self.host.take_output() {
            self.links.entry(to).and_modify(|link| link.send(&bytes));
        }
    }

    fn apply(&mut self, change: Change) {
        match change {
            Change::Set(seat, occupant) => self.host.set_seat(seat, occupant),
            Change::Came(place, name, link) => self.arrive(place, name, Some(link)),
            Change::Went(place) => drop(self.depart(place)),
            Change::Moved { from, to, name } => {
                let link = self.depart(from);
                self.send_output();
                self.arrive(to, name, link);
            }
        }
    }

    fn arrive(&mut self, place: Attendee, name: String, link: Option<Link>) {
        self.links.extend(link.map(|link| (place, link)));
        match place {
            Attendee::Player(seat) => self.host.set_seat(seat, Occupant::Player(name)),
            Attendee::Spectator(number) => self.host.set_spectator(number, true),
        }
    }

    fn depart(&mut self, place: Attendee) -> Option<Link> {
        match place {
            Attendee::Player(seat) => self.host.set_seat(seat, Occupant::Open),
            Attendee::Spectator(number) => self.host.set_spectator(number, false),
        }
        self.links.remove(&place)
    }
}
