//! What a person wants to read of the link between ggzd and a module.

use ggzbot_formats::text::join;
use ggzbot_ggz::capture::Direction;
use ggzbot_ggz::control::Occupant;
use ggzbot_ggz::fields::Inbox;
use ggzbot_ggz::module::{Order, Request, Standing};
use ggzbot_ggz::{Attendee, WireError};

#[derive(Default)]
pub(super) struct ModuleLink {
    orders: Inbox,
    requests: Inbox,
}

impl ModuleLink {
    /// A line for each message that is worth one.
    pub(super) fn take(&mut self, way: Direction, bytes: &[u8]) -> Result<Vec<String>, WireError> {
        let mut lines = Vec::new();
        if way == Direction::ToClient {
            self.orders.push(bytes);
            while let Some(order) = self.orders.next_message()? {
                lines.extend(order_line(order));
            }
        } else {
            self.requests.push(bytes);
            while let Some(request) = self.requests.next_message()? {
                lines.extend(request_line(request));
            }
        }
        Ok(lines)
    }

    pub(super) fn is_inside_order(&self) -> bool {
        !self.orders.is_empty()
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

fn order_line(order: Order) -> Option<String> {
    let place = |who| match who {
        Attendee::Player(seat) => format!("seat {seat}"),
        Attendee::Spectator(number) => format!("spectator {number}"),
    };
    Some(match order {
        Order::Launch(seats) => {
            format!("is launched: {}", join(seats.into_iter().map(occupant), ", "))
        }
        Order::Seat(seat, it) => format!("seat {seat} is {}", occupant(it)),
        Order::Spectator(number, Some(name)) => format!("spectator {number} is {name}"),
        Order::Spectator(number, None) => format!("spectator {number} leaves"),
        Order::Reseat { from, to } => format!("{} moves to {}", place(from), place(to)),
        Order::Acknowledged => return None,
    })
}

fn request_line(request: Request) -> Option<String> {
    let standing = |Standing { name, verdict, score, .. }| {
        format!("{name} {} ({score})", verdict.map_or("no result".to_owned(), |it| it.to_string()))
    };
    Some(match request {
        Request::State(state) => format!("is {state:?}").to_lowercase(),
        Request::Boot(name) => format!("removes {name}"),
        Request::Report(all) => format!("reports: {}", join(all.into_iter().map(standing), ", ")),
        Request::Log(_) | Request::Bot(_) | Request::Other => return None,
    })
}
