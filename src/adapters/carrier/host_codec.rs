//! The host's packets, and what it makes of a client's.

use std::collections::BTreeMap;

use ggzbot_core::{Outcome, Seat, Verdict};
use ggzbot_formats::text::join;
use ggzbot_ggz::Attendee;
use ggzbot_ggz::cards::{GAME_KEY, OPTIONS_KEY, Question, SeatEntry, ToClient, ToHost};
use ggzbot_ggz::fields::describe_seat;
use ggzbot_ggz::packets::Packet;
use ggzbot_ggz::refusal::{Cause, Refusal};

use super::menu::{BACK, MORE, Page};
use super::scene::{Scene, rotation};
use super::wire_event::{Setup, Specific, VERSION};
use super::{Carried, WireEvent, menu, option_numbers, scene, switched, switches};
use crate::adapters::relay::{self, ClientRequest, Context, HostMessage, Received};

#[derive(Default)]
pub(super) struct HostCodec {
    screens: BTreeMap<Attendee, Screen>,
}

/// What one client shows.
#[derive(Default)]
struct Screen {
    scene: Scene,
    is_on_second_page: bool,
}

fn encode(messages: &[ToClient]) -> Vec<u8> {
    messages.iter().flat_map(ToClient::encode).collect()
}

/// Each seat is a team of its own.
fn players<G: Carried>(context: &Context<G>) -> ToClient {
    let entry = |steps| {
        let seat = context.client.viewpoint().after(steps, G::SEATS).index();
        let (kind, name) = describe_seat(&context.occupants[seat]);
        SeatEntry { kind, name, number: seat as i32, team: seat as i32 }
    };
    let count = G::SEATS as i32;
    ToClient::Players { players: count, teams: count, seats: (0..G::SEATS).map(entry).collect() }
}

fn questions<G: Carried>(rules: &G::Rules) -> ToClient {
    let question = |(&(_, prompt), is_on): (&(_, &str), bool)| Question {
        group: G::TITLE.to_owned(),
        description: prompt.to_owned(),
        default: is_on.into(),
        choices: vec![prompt.to_owned()],
    };
    ToClient::AskOptions(G::OPTIONS.iter().zip(switches::<G>(rules)).map(question).collect())
}

/// The packets before the events of a game. `wrap` makes the one that a bot reads.
fn opening<G: Carried>(
    context: &Context<G>,
    wrap: impl FnOnce(Setup) -> Specific,
) -> Vec<ToClient> {
    let (from, switches) = (rotation(context), switches::<G>(context.rules));
    let line = |((_, prompt), &is_on)| format!("{prompt}: {}", if is_on { "yes" } else { "no" });
    let lines = join(G::OPTIONS.iter().copied().zip(&switches).map(line), "\n");
    let options = option_numbers::<G>(context.rules);
    let dealer = from.relative(Seat::FIRST.after(G::SEATS - 1, G::SEATS));
    vec![
        ToClient::NewGame { name: G::NAME.to_owned(), card_set: 0 },
        ToClient::NewHand { number: 0, dealer },
        ToClient::Scores { hand: 0, extras: 0, numbers: vec![0; G::SEATS] },
        ToClient::text(OPTIONS_KEY, lines),
        wrap(Setup { first: from.relative(Seat::FIRST), options }).write(),
    ]
}

/// GGZ's client writes over the headline at GAMEOVER, so that comes again. It is also put in a
/// menu, since a rematch may start at once.
fn ending<G: Carried>(context: &Context<G>, outcome: Outcome) -> Vec<ToClient> {
    let points = |seat: Seat| outcome.points(seat.counted_from(context.first, G::SEATS));
    let winners = Seat::all(G::SEATS).filter(|&seat| outcome.verdict(seat) == Verdict::Win);
    let winners = winners.map(|winner| rotation(context).relative(winner)).collect();
    vec![
        ToClient::Scores { hand: 0, extras: 0, numbers: Seat::all(G::SEATS).map(points).collect() },
        ToClient::GameOver { winners },
        scene::headline(context, ""),
        scene::headline(context, "Last Deal"),
    ]
}

impl Screen {
    fn redraw<G: Carried>(&mut self, context: &Context<G>, with_hands: bool) -> Vec<ToClient> {
        let before = std::mem::replace(&mut self.scene, Scene::of(context));
        self.scene.since(&before, with_hands)
    }

    fn page<G: Carried>(&self, context: &Context<G>) -> Page {
        menu::page::<G>(&context.legal(), self.is_on_second_page)
    }

    fn request<G: Carried>(&self, context: &Context<G>) -> ToClient {
        match self.page(context) {
            Page::Bids(bids) => ToClient::AskBid(bids),
            Page::Cards(legal) => {
                let mut hand = G::hand(context.view, context.position()).unwrap_or_default();
                hand.retain(|card| legal.contains(card));
                ToClient::AskPlay { seat: 0, cards: scene::copies(&hand) }
            }
        }
    }

    /// GGZ's client crashes at a BADPLAY unless it has been asked for a card.
    fn refuse<G: Carried>(&self, context: &Context<G>, opcode: u8, why: Refusal) -> Vec<ToClient> {
        let reason = why.to_string();
        let shown = match (why.cause == Cause::Illegal).then(|| self.page(context)) {
            Some(Page::Cards(_)) => ToClient::BadPlay(reason.clone()),
            _ => ToClient::text("", &reason),
        };
        vec![Specific::Refused { opcode, cause: why.cause as u8, reason }.write(), shown]
    }

    fn answer<G: Carried>(&mut self, context: &Context<G>, message: &ToHost) -> Received<G> {
        let action = match (message, context.is_asked.then(|| self.page(context))) {
            (&ToHost::Play(card), Some(Page::Cards(_))) => card.card().map(G::card_action),
            (&ToHost::Bid(place), Some(Page::Bids(bids))) => {
                let bid = usize::try_from(place).ok().and_then(|place| Some(bids.get(place)?.bid));
                if let Some(button @ (MORE | BACK)) = bid {
                    self.is_on_second_page = button == MORE;
                    return Ok(ClientRequest::AskAgain);
                }
                bid.and_then(G::bid_action)
            }
            _ => return Err(Refusal::UNASKED),
        };
        action.map(ClientRequest::Act).ok_or(Refusal::NOT_ON_OFFER)
    }
}

impl<G: Carried> relay::HostCodec<G> for HostCodec {
    const PASSES_THE_DEAL: bool = true;

    fn encode(&mut self, context: &Context<G>, message: HostMessage) -> Vec<u8> {
        let screen = self.screens.entry(context.client).or_default();
        encode(&match message {
            HostMessage::Hello => {
                let hello = Specific::Hello { letter: G::LETTER, version: VERSION };
                vec![hello.write(), ToClient::text(GAME_KEY, G::TITLE)]
            }
            HostMessage::Seats => vec![players(context)],
            HostMessage::Invitation => vec![ToClient::AskReady],
            HostMessage::AskRules => vec![questions::<G>(context.rules)],
            HostMessage::Ask { is_new } => {
                screen.is_on_second_page &= !is_new;
                vec![screen.request(context)]
            }
            HostMessage::Refusal(opcode, refusal) => screen.refuse(context, opcode, refusal),
            HostMessage::Start => {
                screen.scene = Scene::default();
                opening(context, Specific::Start)
            }
            HostMessage::Sync => {
                let events = context.events().filter_map(G::wire_event);
                let events = events.flat_map(|event| event.write(rotation(context)).encode());
                let opening = opening(context, |setup| Specific::Sync(setup, events.collect()));
                screen.scene = Scene::default();
                [opening, screen.redraw(context, true), screen.scene.table.clone()].concat()
            }
            HostMessage::Over(outcome) => {
                [screen.redraw(context, false), ending(context, outcome)].concat()
            }
        })
    }

    fn encode_events(&mut self, context: &Context<G>, events: &[&G::Event]) -> Vec<u8> {
        let (mut messages, mut has_play) = (Vec::new(), false);
        let events: Vec<WireEvent> =
            events.iter().filter_map(|event| G::wire_event(event)).collect();
        let has_new_deal = events.iter().any(|event| matches!(event, WireEvent::NewDeal(..)));
        for wire_event in events {
            has_play |= matches!(wire_event, WireEvent::Play(..));
            messages.push(match wire_event {
                // Of two twins, the later leaves the hand.
                WireEvent::Play(seat, card) => {
                    let hand =
                        G::hand(context.view, seat).filter(|_| !has_new_deal).unwrap_or_default();
                    let card = scene::copy(card, hand.iter().filter(|&&held| held == card).count());
                    ToClient::Play { seat: rotation(context).relative(seat), card }
                }
                wire_event => wire_event.write(rotation(context)),
            });
        }
        // A client takes a played card from its hand by itself. The end of a deal may show hands.
        let with_hands = !has_play || has_new_deal || G::turn(context.view).is_none();
        let screen = self.screens.entry(context.client).or_default();
        messages.extend(screen.redraw(context, with_hands));
        encode(&messages)
    }

    fn decode(&mut self, context: &Context<G>, packet: &Packet) -> Received<G> {
        match ToHost::parse(packet).map_err(|_| Refusal::MALFORMED)? {
            ToHost::Language(_) | ToHost::OpenHand(false) => Ok(ClientRequest::Nothing),
            ToHost::Ready => Ok(ClientRequest::Ready),
            ToHost::Sync => Ok(ClientRequest::Sync),
            ToHost::Options(numbers) => {
                switched::<G>(&numbers).map(ClientRequest::Rules).ok_or(Refusal::MALFORMED)
            }
            message => self.screens.entry(context.client).or_default().answer(context, &message),
        }
    }
}
