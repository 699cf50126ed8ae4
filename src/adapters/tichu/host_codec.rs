//! The host's packets, and what it makes of a client's.

use ggzbot_core::{BySeat, Game, Seat};
use ggzbot_ggz::fields::describe_seat;
use ggzbot_ggz::packets::Packet;
use ggzbot_ggz::refusal::Refusal;
use ggzbot_tichu::{Event, Stage, Table, Tichu};

use super::codec::{NONE, ToClient, ToHost, VERSION};
use super::event::write_event;
use crate::adapters::relay::{self, ClientRequest, Context, HostMessage, Received};

#[derive(Default)]
pub(super) struct HostCodec {
    /// The number of each seat's latest request. A common count would give others' requests away.
    requests: BySeat<u32, { Tichu::SEATS }>,
}

/// What a request is about.
fn subject(table: &Table) -> u8 {
    match table.stage() {
        Stage::Grand => 0,
        Stage::Exchange => 2,
        Stage::Wishing => 4,
        Stage::Awarding => 5,
        _ if table.window().is_some() => 1,
        _ => 3,
    }
}

impl relay::HostCodec<Tichu> for HostCodec {
    const PASSES_THE_DEAL: bool = false;

    fn closes_deal(event: &Event) -> bool {
        matches!(event, Event::Round { .. })
    }

    fn encode(&mut self, context: &Context<Tichu>, message: HostMessage) -> Vec<u8> {
        let (rules, table) = (*context.rules, context.view.table());
        let message = match message {
            HostMessage::Hello => ToClient::Hello { version: VERSION },
            HostMessage::Seats => {
                let seats = context.occupants.iter().map(describe_seat);
                let seats = seats.map(|(kind, name)| (kind as u8, name)).collect();
                let own = context.client.seat().map_or(NONE, |seat| seat.index() as u8);
                ToClient::Seats { own, seats }
            }
            HostMessage::Invitation => ToClient::Invite,
            HostMessage::AskRules => ToClient::AskRules(rules),
            HostMessage::Ask { is_new } => {
                let number = &mut self.requests[context.client.viewpoint()];
                *number = number.wrapping_add(is_new.into());
                ToClient::Ask { number: *number, subject: subject(table) }
            }
            HostMessage::Refusal(opcode, why) => {
                ToClient::Refused { opcode, cause: why.cause as u8, reason: why.to_string() }
            }
            HostMessage::Start => ToClient::Start(rules),
            HostMessage::Sync => {
                let events = context.events().flat_map(write_event).collect();
                let (round, scores) = (table.round_number(), table.scores());
                ToClient::Sync { rules, round, scores, events }
            }
            HostMessage::Over(outcome) => {
                ToClient::Over([Seat::FIRST, Seat::SECOND].map(|seat| outcome.points(seat)))
            }
        };
        message.encode()
    }

    fn encode_events(&mut self, _: &Context<Tichu>, events: &[&Event]) -> Vec<u8> {
        events.iter().copied().flat_map(write_event).collect()
    }

    fn decode(&mut self, context: &Context<Tichu>, packet: &Packet) -> Received<Tichu> {
        let latest = context.client.seat().map_or(0, |seat| self.requests[seat]);
        match ToHost::parse(packet)? {
            ToHost::Ready => Ok(ClientRequest::Ready),
            ToHost::Rules(rules) => Ok(ClientRequest::Rules(rules)),
            ToHost::Sync => Ok(ClientRequest::Sync),
            ToHost::Act { number, action } if number == latest && context.is_asked => action
                .map(ClientRequest::Act)
                .ok_or(Refusal::illegal("those cards make no combination")),
            ToHost::Act { number, .. } if (1..=latest).contains(&number) => Err(Refusal::LATE),
            ToHost::Act { .. } => Err(Refusal::UNASKED),
        }
    }
}
