//! The host side. A player who returns finds the position as it was, as on 0.0.14.

use ggzbot_core::{BySeat, Seat, SeatSet};
use ggzbot_ggz::Attendee;
use ggzbot_ggz::fields::{Inbox, describe_seat, seat_kind};
use ggzbot_othello::{Event, Othello, Position, SEATS, Square};

use super::codec::{ToClient, ToHost};
use super::table_rules;
use crate::adapters::host::{self, HostSide, WireResult};

#[derive(Default)]
pub(super) struct Host {
    inboxes: BySeat<Inbox, SEATS>,
    want_rematch: SeatSet,
}

type HostState = host::HostState<Othello>;

fn send(state: &mut HostState, seat: Seat, message: &ToClient) {
    state.send(Attendee::Player(seat), message.encode());
}

fn broadcast(state: &mut HostState, message: &ToClient) {
    state.clients().iter().for_each(|seat| send(state, seat, message));
}

fn sync(state: &mut HostState, seat: Seat) {
    let position = state.referee().map_or(Position::START, |referee| *referee.state().position());
    send(state, seat, &ToClient::Sync { position, is_over: !state.is_playing() });
}

fn play(state: &mut HostState, seat: Seat, square: Option<Square>) {
    let square = square.filter(|_| state.awaited() == Some(seat));
    let Some(events) = square.and_then(|square| state.apply(seat, square).ok()) else {
        broadcast(state, &ToClient::Refused);
        return sync(state, seat);
    };
    for (_, event) in events {
        match event {
            Event::Moved { square } => broadcast(state, &ToClient::Moved(square)),
            Event::Passed => broadcast(state, &ToClient::Passed),
            _ => {}
        }
    }
    if let Some(ended) = state.referee().filter(|_| !state.is_playing()) {
        let winner = ended.state().position().leader();
        broadcast(state, &ToClient::GameOver(winner));
    }
}

impl Host {
    fn start(&mut self, state: &mut HostState) {
        if state.is_full() && (state.is_playing() || state.start(&table_rules()).is_ok()) {
            self.want_rematch = SeatSet::EMPTY;
            broadcast(state, &ToClient::Start);
        }
    }
}

impl HostSide<Othello> for Host {
    fn seat_changed(&mut self, state: &mut HostState, seat: Seat) {
        self.inboxes[seat] = Inbox::default();
        let is_client = state.clients().contains(seat);
        if is_client {
            send(state, seat, &ToClient::Seat(seat));
        }
        let players = BySeat::from_fn(|seat| {
            let (kind, name) = describe_seat(state.occupant(seat));
            (kind, (kind != seat_kind::OPEN).then_some(name))
        });
        broadcast(state, &ToClient::Players(players.0));
        if is_client && state.is_playing() {
            sync(state, seat);
        }
        self.start(state);
    }

    /// The listing allows no spectators.
    fn spectator_came(&mut self, _: &mut HostState, _: Attendee) {}

    fn receive(&mut self, state: &mut HostState, from: Attendee, bytes: &[u8]) -> WireResult {
        let Attendee::Player(seat) = from else { return Ok(()) };
        self.inboxes[seat].push(bytes);
        while let Some(message) = self.inboxes[seat].next_message::<ToHost>()? {
            match message {
                ToHost::Move(square) => play(state, seat, square),
                ToHost::Sync => sync(state, seat),
                ToHost::Again if state.is_playing() => {}
                ToHost::Again => {
                    self.want_rematch = self.want_rematch | SeatSet::only(seat);
                    if state.clients().iter().all(|seat| self.want_rematch.contains(seat)) {
                        self.start(state);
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

    fn report_broken_stream(&mut self, state: &mut HostState, who: Attendee) {
        state.send(who, ToClient::Refused.encode());
    }

    fn bot_acts(&mut self, state: &mut HostState, seat: Seat, square: Square) {
        play(state, seat, Some(square));
    }
}
