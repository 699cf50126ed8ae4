//! The host side. A player who returns finds the position as it was, as on 0.0.14.

use ggzbot_core::{BySeat, Seat, SeatSet};
use ggzbot_ggz::fields::{Inbox, describe_seat, seat_kind};
use ggzbot_ggz::{Attendee, WireError};
use ggzbot_othello::{Event, Othello, Position, SEATS, Square};

use super::codec::{ToClient, ToHost};
use super::table_rules;
use crate::adapters::host::{HostSide, Venue};

#[derive(Default)]
pub(super) struct Host {
    inboxes: BySeat<Inbox, SEATS>,
    want_rematch: SeatSet,
}

fn tell(venue: &mut Venue<Othello>, seat: Seat, message: &ToClient) {
    venue.send(Attendee::Player(seat), message.encode());
}

fn announce(venue: &mut Venue<Othello>, message: &ToClient) {
    venue.clients().iter().for_each(|seat| tell(venue, seat, message));
}

fn sync(venue: &mut Venue<Othello>, seat: Seat) {
    let position = venue.referee().map_or(Position::START, |referee| *referee.state().position());
    tell(venue, seat, &ToClient::Sync { position, is_over: !venue.is_playing() });
}

fn play(venue: &mut Venue<Othello>, seat: Seat, square: Option<Square>) {
    let square = square.filter(|_| venue.awaited() == Some(seat));
    let Some(told) = square.and_then(|square| venue.apply(seat, square).ok()) else {
        announce(venue, &ToClient::Refused);
        return sync(venue, seat);
    };
    for (_, event) in told {
        match event {
            Event::Moved { square } => announce(venue, &ToClient::Moved(square)),
            Event::Passed => announce(venue, &ToClient::Passed),
            _ => {}
        }
    }
    if let Some(ended) = venue.referee().filter(|_| !venue.is_playing()) {
        let winner = ended.state().position().leader();
        announce(venue, &ToClient::GameOver(winner));
    }
}

impl Host {
    fn start(&mut self, venue: &mut Venue<Othello>) {
        if venue.is_full() && (venue.is_playing() || venue.start(&table_rules()).is_ok()) {
            self.want_rematch = SeatSet::EMPTY;
            announce(venue, &ToClient::Start);
        }
    }
}

impl HostSide<Othello> for Host {
    fn seat_changed(&mut self, venue: &mut Venue<Othello>, seat: Seat) {
        self.inboxes[seat] = Inbox::default();
        let is_client = venue.clients().contains(seat);
        if is_client {
            tell(venue, seat, &ToClient::Seat(seat));
        }
        let players = BySeat::from_fn(|seat| {
            let (kind, name) = describe_seat(venue.occupant(seat));
            (kind, (kind != seat_kind::OPEN).then_some(name))
        });
        announce(venue, &ToClient::Players(players.0));
        if is_client && venue.is_playing() {
            sync(venue, seat);
        }
        self.start(venue);
    }

    /// The listing allows no spectators.
    fn spectator_came(&mut self, _: &mut Venue<Othello>, _: Attendee) {}

    fn receive(
        &mut self,
        venue: &mut Venue<Othello>,
        from: Attendee,
        bytes: &[u8],
    ) -> Result<(), WireError> {
        let Attendee::Player(seat) = from else { return Ok(()) };
        self.inboxes[seat].push(bytes);
        while let Some(message) = self.inboxes[seat].next_message::<ToHost>()? {
            match message {
                ToHost::Move(square) => play(venue, seat, square),
                ToHost::Sync => sync(venue, seat),
                ToHost::Again if venue.is_playing() => {}
                ToHost::Again => {
                    self.want_rematch = self.want_rematch | SeatSet::only(seat);
                    if venue.clients().iter().all(|seat| self.want_rematch.contains(seat)) {
                        self.start(venue);
                    }
                }
                ToHost::Unknown(opcode) => tracing::debug!("skipped the Reversi opcode {opcode}"),
            }
        }
        Ok(())
    }

    fn is_inside_message(&self, who: Attendee) -> bool {
        who.seat().is_some_and(|seat| !self.inboxes[seat].is_empty())
    }

    fn give_up(&mut self, venue: &mut Venue<Othello>, who: Attendee) {
        venue.send(who, ToClient::Refused.encode());
    }

    fn bot_acts(&mut self, venue: &mut Venue<Othello>, seat: Seat, square: Square) {
        play(venue, seat, Some(square));
    }
}
