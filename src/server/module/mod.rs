//! The process that ggzd starts for one table.

mod descriptors;
mod ggzd;
mod messages;

use std::io;
use std::os::unix::net::UnixStream;

pub(crate) use descriptors::take_link;
use ggzbot_core::Seat;
use ggzbot_formats::text::Escaped;
use ggzbot_ggz::control::Occupant;
use ggzbot_ggz::module::{GgzdMessage, Request};
use ggzbot_ggz::{Attendee, WireError};
use ggzd::Ggzd;
use messages::Messages;
use tokio::sync::mpsc;

use super::table::{self, Change};
use crate::adapters::Level;
use crate::adapters::host::Host;
use crate::runtime::link::Link;
use crate::runtime::pool::Pool;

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

/// Hosts the table until ggzd closes the link.
pub(crate) async fn run(link: UnixStream, mut host: Box<dyn Host>) -> Result<(), ModuleError> {
    let (mut messages, ggzd) = (messages::listen(link.try_clone()?)?, Ggzd::new(&link));
    let hosted = async {
        let Some((message, _)) = messages.recv().await.transpose()? else { return Ok(()) };
        let GgzdMessage::Launch(occupants) = message else {
            return Err(ModuleError::OutOfPlace("something else before LAUNCH"));
        };
        let (launched, needed) = (occupants.len(), host.occupants().len());
        if launched != needed {
            return Err(ModuleError::Seats { launched, needed });
        }
        let is_unknown = |name: &str| !name.is_empty() && Level::named(name).is_none();
        for seat in &occupants {
            if let Occupant::Bot(name) = seat
                && is_unknown(name)
            {
                tracing::warn!("there is no bot `{}`, so the unnamed one plays", Escaped(name));
            }
        }
        Seat::all(needed).zip(occupants).for_each(|(seat, occupant)| host.set_seat(seat, occupant));
        let (sender, changes) = mpsc::unbounded_channel();
        tokio::select! {
            () = table::run(host, changes, Pool::new(), ggzd) => Ok(()),
            ended = pass_on(&mut messages, needed, &sender) => ended,
        }
    };
    // A ggzd that runs as a daemon has no standard error.
    let log = |error: &ModuleError| Request::Log(format!("ggzbot: {error}"));
    hosted.await.inspect_err(|error| Ggzd::new(&link).send(&log(error)))
}

async fn pass_on(
    messages: &mut Messages,
    seats: usize,
    changes: &mpsc::UnboundedSender<Change>,
) -> Result<(), ModuleError> {
    let is_outside = |who| matches!(who, Attendee::Player(seat) if seat.index() >= seats);
    while let Some((message, socket)) = messages.recv().await.transpose()? {
        let came = |who, name| match socket.map(Link::adopt) {
            Some(Ok(link)) => Change::Came(who, name, link),
            // Its connection has broken already, and ggzd will say that it has gone.
            _ => Change::Went(who),
        };
        let change = match message {
            GgzdMessage::Acknowledged => continue,
            GgzdMessage::Launch(_) => return Err(ModuleError::OutOfPlace("a second LAUNCH")),
            GgzdMessage::Seat(seat, Occupant::Player(name)) => came(Attendee::Player(seat), name),
            GgzdMessage::Seat(seat, occupant) => Change::Set(seat, occupant),
            GgzdMessage::Spectator(number, Some(name)) => came(Attendee::Spectator(number), name),
            GgzdMessage::Spectator(number, None) => Change::Went(Attendee::Spectator(number)),
            GgzdMessage::Reseat { from, to } => Change::Moved { from, to },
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
