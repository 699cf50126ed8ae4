//! The process that ggzd starts for one table.

mod descriptors;
mod orders;

use std::io::{self, Write};
use std::os::unix::net::UnixStream;

use tokio::sync::mpsc;

pub(crate) use descriptors::take_link;

use super::table::{self, Change, Owner};
use crate::game::{Outcome, Seat};
use crate::ggz::WireError;
use crate::ggz::control::{Occupant, Status};
use crate::ggz::host::{Attendee, Host};
use crate::ggz::module::{Order, Request};
use crate::link::Link;
use crate::think::Pool;
use orders::Orders;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ModuleError {
    #[error("the link to ggzd has failed")]
    Link(#[from] io::Error),
    #[error("the link carries {0}")]
    Wire(#[from] WireError),
    #[error("ggzd sent {0}")]
    OutOfPlace(&'static str),
    #[error("ggzd launched a table of {launched} seats, but the game has {needed}")]
    Seats { launched: usize, needed: usize },
}

struct Ggzd<'a> {
    link: &'a UnixStream,
    state: Option<Status>,
}

impl Ggzd<'_> {
    /// ggzd reads with blocking calls, so a message goes out whole. A broken link shows in reading.
    fn send(&mut self, request: &Request) {
        let _ = self.link.write_all(&request.encode());
    }
}

impl Owner for Ggzd<'_> {
    fn note_play(&mut self, is_playing: bool) {
        let state = if is_playing { Status::Playing } else { Status::Waiting };
        if self.state.replace(state) != Some(state) {
            self.send(&Request::State(state));
        }
    }

    fn note_result(&mut self, occupants: &[Occupant], outcome: Outcome) {
        self.send(&Request::report(occupants, outcome));
    }

    fn expel(&mut self, _: Attendee, name: &str) {
        self.send(&Request::Boot(name.to_owned()));
    }

    fn close(&mut self) {
        self.send(&Request::State(Status::Done));
    }
}

/// Hosts the table until ggzd closes the link.
pub(crate) async fn run(link: UnixStream, mut host: Box<dyn Host>) -> Result<(), ModuleError> {
    let (mut orders, ggzd) =
        (orders::listen(link.try_clone()?)?, Ggzd { link: &link, state: None });
    let hosted = async {
        let Some((order, _)) = orders.recv().await.transpose()? else { return Ok(()) };
        let Order::Launch(occupants) = order else {
            return Err(ModuleError::OutOfPlace("something else before LAUNCH"));
        };
        let (launched, needed) = (occupants.len(), host.occupants().len());
        if launched != needed {
            return Err(ModuleError::Seats { launched, needed });
        }
        Seat::all(needed).zip(occupants).for_each(|(seat, occupant)| host.set_seat(seat, occupant));
        let (sender, changes) = mpsc::unbounded_channel();
        tokio::select! {
            () = table::run(host, changes, Pool::new(), ggzd) => Ok(()),
            ended = pass_on(&mut orders, needed, &sender) => ended,
        }
    };
    // A ggzd that runs as a daemon has no standard error.
    let log = |error: &ModuleError| Request::Log(format!("ggzbot: {error}"));
    hosted.await.inspect_err(|error| Ggzd { link: &link, state: None }.send(&log(error)))
}

async fn pass_on(
    orders: &mut Orders,
    seats: usize,
    changes: &mpsc::UnboundedSender<Change>,
) -> Result<(), ModuleError> {
    let is_outside = |who| matches!(who, Attendee::Player(seat) if seat.index() >= seats);
    while let Some((order, socket)) = orders.recv().await.transpose()? {
        let came = |who, name| match socket.map(Link::adopt) {
            Some(Ok(link)) => Change::Came(who, name, link),
            // Its connection has broken already, and ggzd will say that it has gone.
            _ => Change::Went(who),
        };
        let change = match order {
            Order::Acknowledged => continue,
            Order::Launch(_) => return Err(ModuleError::OutOfPlace("a second LAUNCH")),
            Order::Seat(seat, Occupant::Player(name)) => came(Attendee::Player(seat), name),
            Order::Seat(seat, occupant) => Change::Set(seat, occupant),
            Order::Spectator(number, Some(name)) => came(Attendee::Spectator(number), name),
            Order::Spectator(number, None) => Change::Went(Attendee::Spectator(number)),
            Order::Reseat { from, to } => Change::Moved { from, to },
        };
        if matches!(change, Change::Came(who, ..) | Change::Moved { to: who, .. } if is_outside(who))
        {
            return Err(ModuleError::OutOfPlace("a seat that the table does not have"));
        }
        // The table runs as long as this does.
        let _ = changes.send(change);
    }
    Ok(())
}
