//! What a bot makes of the host's packets, and its own.

use ggzbot_core::{Game, Outcome, Seat};
use ggzbot_ggz::WireError;
use ggzbot_ggz::packets::{Packet, unpack};
use ggzbot_ggz::refusal::Cause;
use ggzbot_tichu::{Action, Event, Rules, Snapshot, Tichu};

use super::codec::{ACT, NONE, ToClient, ToHost, VERSION};
use crate::adapters::relay::{self, Decoded, GameSetup};

#[derive(Default)]
pub(super) struct ClientCodec {
    is_greeted: bool,
    seat: Seat,
}

fn events(packets: &[u8]) -> Result<Vec<Event>, WireError> {
    let mut events = Vec::new();
    for packet in unpack(packets)? {
        if let ToClient::Event(event) = ToClient::parse(&packet)? {
            events.push(event);
        }
    }
    Ok(events)
}

impl relay::ClientCodec<Tichu> for ClientCodec {
    /// The request's number.
    type Prompt = u32;

    fn decode(&mut self, packet: &Packet) -> Result<Option<Decoded<Tichu, u32>>, WireError> {
        let opening = |rules| GameSetup { rules, seat: self.seat, first: None };
        Ok(Some(match ToClient::parse(packet) {
            Ok(ToClient::Hello { version: VERSION }) => {
                self.is_greeted = true;
                return Ok(None);
            }
            Ok(ToClient::Hello { version }) => {
                return Err(WireError::Version { theirs: version, ours: VERSION });
            }
            _ if !self.is_greeted => {
                let problem = "it does not greet as a table of Tichu does";
                return Err(WireError::OtherGame(problem.to_owned()));
            }
            message => match message? {
                ToClient::Seats { own, .. } => {
                    let seat = Seat::new(if own == NONE { 0 } else { own.into() }, Tichu::SEATS);
                    self.seat = seat.ok_or(WireError::Malformed("seat"))?;
                    Decoded::Seat(self.seat)
                }
                ToClient::Invite => Decoded::Invitation,
                ToClient::AskRules(_) => Decoded::AskRules,
                ToClient::Start(rules) => Decoded::Start(opening(rules)),
                ToClient::Sync { rules, round, scores, events: packets } => {
                    let base = (round > 1).then(|| Snapshot::before_round(round, scores));
                    let base = base.map(|snapshot| Event::Snapshot(Box::new(snapshot)));
                    Decoded::Sync { opening: opening(rules), base, events: events(&packets)? }
                }
                ToClient::Ask { number, .. } => Decoded::Ask(number),
                ToClient::Refused { opcode: ACT, cause, reason } if cause != Cause::Late as u8 => {
                    Decoded::Refused(reason)
                }
                ToClient::Over(scores) => Decoded::Over(Outcome::new(Tichu::SEATS, |seat| {
                    let [own, other] = [0, 1].map(|steps| scores[(seat.index() + steps) % 2]);
                    (own, own.cmp(&other).into())
                })),
                ToClient::Event(event) => Decoded::Event(event),
                _ => return Ok(None),
            },
        }))
    }

    /// A request lists no actions, since a hand can have thousands.
    fn choices(_: &u32, ours: &[Action]) -> Vec<Action> {
        ours.to_vec()
    }

    fn answer(&number: &u32, &action: &Action) -> Option<Vec<u8>> {
        Some(ToHost::Act { number, action: Some(action) }.encode())
    }

    fn receive_recorded(&asked: &u32, packet: &Packet) -> Option<Action> {
        match ToHost::parse(packet).ok()? {
            ToHost::Act { number, action } if number == asked => action,
            _ => None,
        }
    }

    fn ready() -> Vec<u8> {
        ToHost::Ready.encode()
    }

    fn rules(rules: &Rules) -> Vec<u8> {
        ToHost::Rules(*rules).encode()
    }

    fn sync() -> Vec<u8> {
        ToHost::Sync.encode()
    }
}
