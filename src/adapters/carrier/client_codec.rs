//! What a bot makes of the host's packets, and its own.

use ggzbot_core::{Outcome, Seat, SeatSet, Verdict};
use ggzbot_ggz::WireError;
use ggzbot_ggz::cards::{ACTIONS, SeatEntry, SeatRotation, ToClient, ToHost, WireBid, WireCard};
use ggzbot_ggz::packets::{Packet, unpack};

use super::menu::MORE;
use super::wire_event::{Setup, Specific, VERSION};
use super::{Carried, Offer, WireEvent, option_numbers, switched};
use crate::adapters::relay::{self, Decoded, GameSetup};

#[derive(Default)]
pub(super) struct ClientCodec {
    is_greeted: bool,
    seat: Seat,
    /// The seat in position 0.
    first: Seat,
    /// The latest SCORES, by seat.
    points: Vec<i32>,
}

#[derive(PartialEq)]
pub(super) enum Prompt {
    Bids(Vec<WireBid>),
    Cards(Vec<WireCard>),
}

impl ClientCodec {
    fn rotation<G: Carried>(&self) -> SeatRotation {
        SeatRotation { own: self.seat.counted_from(self.first, G::SEATS), seats: G::SEATS }
    }

    fn greeted<G: Carried>(&mut self, message: &ToClient) -> Result<(), WireError> {
        let ToClient::Specific(bytes) = message else { return Err(not_ours::<G>()) };
        match Specific::read(bytes) {
            Ok(Specific::Hello { letter, version }) if letter == G::LETTER => {
                self.is_greeted = version == VERSION;
                let other = WireError::Version { theirs: version, ours: VERSION };
                self.is_greeted.then_some(()).ok_or(other)
            }
            _ => Err(not_ours::<G>()),
        }
    }

    fn take_seat<G: Carried>(&mut self, seats: &[SeatEntry]) -> Option<Seat> {
        let own = seats.first().filter(|_| seats.len() == G::SEATS)?;
        self.seat = Seat::new(own.number.try_into().ok()?, G::SEATS)?;
        Some(self.seat)
    }

    fn open<G: Carried>(&mut self, setup: &Setup) -> Result<GameSetup<G::Rules>, WireError> {
        self.first = SeatRotation { own: self.seat, seats: G::SEATS }.position(setup.first)?;
        let rules = switched::<G>(&setup.options).ok_or(WireError::Malformed("list of options"))?;
        Ok(GameSetup { rules, seat: self.seat, first: Some(self.first) })
    }

    fn event<G: Carried>(&self, message: &ToClient) -> Result<Option<G::Event>, WireError> {
        let event = |event| G::event(event).ok_or(WireError::Malformed("bid, pile or result"));
        WireEvent::read(message, self.rotation::<G>())?.map(event).transpose()
    }

    fn events<G: Carried>(&self, packets: &[u8]) -> Result<Vec<G::Event>, WireError> {
        let mut events = Vec::new();
        for packet in unpack(packets)? {
            events.extend(self.event::<G>(&ToClient::parse(&packet)?)?);
        }
        Ok(events)
    }

    fn outcome<G: Carried>(&self, winners: &[u8]) -> Result<Outcome, WireError> {
        let winners = winners.iter().map(|&seat| self.rotation::<G>().position(seat));
        let winners: SeatSet = winners.collect::<Result<_, _>>()?;
        let points = self.points.get(..G::SEATS).ok_or(WireError::Malformed("SCORES"))?;
        Ok(Outcome::new(G::SEATS, |position| {
            let verdict = match winners {
                SeatSet::EMPTY => Verdict::Draw,
                _ if winners.contains(position) => Verdict::Win,
                _ => Verdict::Loss,
            };
            (points[self.first.after(position.index(), G::SEATS).index()], verdict)
        }))
    }
}

fn not_ours<G: Carried>() -> WireError {
    WireError::OtherGame(format!("it does not greet as a table of {} does", G::TITLE))
}

impl<G: Carried> relay::ClientCodec<G> for ClientCodec {
    type Prompt = Prompt;

    fn decode(&mut self, packet: &Packet) -> Result<Option<Decoded<G, Prompt>>, WireError> {
        let message = ToClient::parse(packet)?;
        if !self.is_greeted {
            return self.greeted::<G>(&message).map(|()| None);
        } else if let Some(event) = self.event::<G>(&message)? {
            return Ok(Some(Decoded::Event(event)));
        }
        Ok(Some(match message {
            ToClient::Players { seats, .. } => {
                Decoded::Seat(self.take_seat::<G>(&seats).ok_or(WireError::Malformed("PLAYERS"))?)
            }
            ToClient::AskReady => Decoded::Invitation,
            ToClient::AskOptions(_) => Decoded::AskRules,
            ToClient::AskBid(all) => {
                Decoded::Ask(Prompt::Bids(all.iter().map(|offer| offer.bid).collect()))
            }
            ToClient::AskPlay { cards, .. } => Decoded::Ask(Prompt::Cards(cards)),
            ToClient::GameOver { winners } => Decoded::Over(self.outcome::<G>(&winners)?),
            ToClient::Scores { numbers, .. } => {
                self.points = numbers;
                return Ok(None);
            }
            ToClient::Specific(bytes) => match Specific::read(&bytes)? {
                Specific::Start(setup) => Decoded::Start(self.open::<G>(&setup)?),
                Specific::Sync(setup, packets) => {
                    let opening = self.open::<G>(&setup)?;
                    Decoded::Sync { opening, base: None, events: self.events::<G>(&packets)? }
                }
                Specific::Refused { opcode, reason, .. } if ACTIONS.contains(&opcode) => {
                    Decoded::Refused(reason)
                }
                _ => return Ok(None),
            },
            _ => return Ok(None),
        }))
    }

    /// What lies behind a button is taken to be what our rules allow.
    fn choices(prompt: &Prompt, ours: &[G::Action]) -> Vec<G::Action> {
        let offered: Vec<G::Action> = match prompt {
            Prompt::Bids(bids) => bids.iter().filter_map(|&bid| G::bid_action(bid)).collect(),
            Prompt::Cards(all) => {
                all.iter().filter_map(|card| card.card().map(G::card_action)).collect()
            }
        };
        let is_reachable =
            |action: &&G::Action| <Self as relay::ClientCodec<G>>::answer(prompt, action).is_some();
        let mut choices: Vec<G::Action> = ours.iter().filter(is_reachable).cloned().collect();
        for action in offered {
            if !choices.contains(&action) {
                choices.push(action);
            }
        }
        choices
    }

    fn answer(prompt: &Prompt, action: &G::Action) -> Option<Vec<u8>> {
        let message = match (prompt, G::offer(action)) {
            (Prompt::Cards(cards), Offer::Card(card)) => {
                ToHost::Play(*cards.iter().find(|offered| offered.card() == Some(card))?)
            }
            (Prompt::Cards(_), Offer::Bid(_)) => return None,
            (Prompt::Bids(bids), _) => {
                let own = bids.iter().position(|&bid| G::bid_action(bid).as_ref() == Some(action));
                ToHost::Bid(own.or_else(|| bids.iter().position(|&bid| bid == MORE))? as i32)
            }
        };
        Some(message.encode())
    }

    fn receive_recorded(prompt: &Prompt, packet: &Packet) -> Option<G::Action> {
        match (prompt, ToHost::parse(packet).ok()?) {
            (Prompt::Cards(_), ToHost::Play(card)) => card.card().map(G::card_action),
            (Prompt::Bids(bids), ToHost::Bid(place)) => {
                G::bid_action(*bids.get(usize::try_from(place).ok()?)?)
            }
            _ => None,
        }
    }

    fn ready() -> Vec<u8> {
        ToHost::Ready.encode()
    }

    fn rules(rules: &G::Rules) -> Vec<u8> {
        ToHost::Options(option_numbers::<G>(rules)).encode()
    }

    fn sync() -> Vec<u8> {
        ToHost::Sync.encode()
    }
}
