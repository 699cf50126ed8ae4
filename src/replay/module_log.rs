//! What a person wants to read of the link between ggzd and a module.

use ggzbot_formats::text::join;
use ggzbot_ggz::capture::Direction;
use ggzbot_ggz::control::Occupant;
use ggzbot_ggz::fields::Inbox;
use ggzbot_ggz::module::{GgzdMessage, Request, Standing};
use ggzbot_ggz::{Attendee, WireError};

#[derive(Default)]
pub(super) struct ModuleLink {
    messages: Inbox,
    requests: Inbox,
}

impl ModuleLink {
    /// A line for each message that is worth one.
    pub(super) fn take(&mut self, way: Direction, bytes: &[u8]) -> Result<Vec<String>, WireError> {
        let mut lines = Vec::new();
        if way == Direction::ToClient {
            self.messages.push(bytes);
            while let Some(message) = self.messages.next_message()? {
                lines.extend(message_line(message));
            }
        } else {
            self.requests.push(bytes);
            while let Some(request) = self.requests.next_message()? {
                lines.extend(request_line(request));
            }
        }
        Ok(lines)
    }

    pub(super) fn is_inside_message(&self) -> bool {
        !self.messages.is_empty()
    }
}

fn occupant(occupant: Occupant) -> String {
    match occupant {
        Occupant::Open => "open".to_owned(),
        Occupant::Bot(name) => format!("bot {name}").trim_end().to_owned(),
        Occupant::Player(name) => name,
        Occupant::Reserved(name) => format!("kept for {name}"),
        Occupant::Abandoned(name) => format!("abandoned by {name}"),
    }
}

fn message_line(message: GgzdMessage) -> Option<String> {
    let place = |who| match who {
        Attendee::Player(seat) => format!("seat {seat}"),
        Attendee::Spectator(number) => format!("spectator {number}"),
    };
    Some(match message {
        GgzdMessage::Launch(seats) => {
            format!("is launched: {}", join(seats.into_iter().map(occupant), ", "))
        }
        GgzdMessage::Seat(seat, holder) => format!("seat {seat} is {}", occupant(holder)),
        GgzdMessage::Spectator(number, Some(name)) => format!("spectator {number} is {name}"),
        GgzdMessage::Spectator(number, None) => format!("spectator {number} leaves"),
        GgzdMessage::Reseat { from, to } => format!("{} moves to {}", place(from), place(to)),
        GgzdMessage::Acknowledged => return None,
    })
}

fn request_line(request: Request) -> Option<String> {
    let standing = |Standing { name, verdict, score, .. }| {
        let verdict = verdict.map_or("no result".to_owned(), |verdict| verdict.to_string());
        format!("{name} {verdict} ({score})")
    };
    Some(match request {
        Request::State(state) => format!("is {state:?}").to_lowercase(),
        Request::Boot(name) => format!("removes {name}"),
        Request::Report(all) => format!("reports: {}", join(all.into_iter().map(standing), ", ")),
        Request::Log(_) | Request::Bot(_) | Request::Other => return None,
    })
}
