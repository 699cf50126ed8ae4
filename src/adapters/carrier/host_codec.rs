//! The host's packets, and what it makes of a client's.

use std::collections::BTreeMap;

use ggzbot_core::{Outcome, Seat, Verdict};
use ggzbot_formats::text::join;
use ggzbot_ggz::Attendee;
use ggzbot_ggz::cards::{GAME_KEY, OPTIONS_KEY, Question, SeatEntry, ToClient, ToHost};
use ggzbot_ggz::fields::describe_seat;
use ggzbot_ggz::packets::Packet;
use ggzbot_ggz::refusal::{Cause, Refusal};

use super::fact::{Setup, Specific, VERSION};
use super::menu::{BACK, MORE, Page};
use super::scene::{Scene, vantage};
use super::{Carried, Fact, menu, scene, switched, switches};
use crate::adapters::relay;
use crate::adapters::relay::{Outlook, Plea, Word};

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
fn players<G: Carried>(outlook: &Outlook<'_, G>) -> ToClient {
    let entry = |steps| {
        let seat = outlook.client.vantage().after(steps, G::SEATS).index();
        let (kind, name) = describe_seat(&outlook.occupants[seat]);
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

/// The packets before the facts of a game. `wrap` makes the one that a bot reads.
fn opening<G: Carried>(
    outlook: &Outlook<'_, G>,
    wrap: impl FnOnce(Setup) -> Specific,
) -> Vec<ToClient> {
    let (from, switches) = (vantage(outlook), switches::<G>(outlook.rules));
    let line = |((_, prompt), &is_on)| format!("{prompt}: {}", if is_on { "yes" } else { "no" });
    let lines = join(G::OPTIONS.iter().copied().zip(&switches).map(line), "\n");
    let options = switches.into_iter().map(i32::from).collect();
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
fn ending<G: Carried>(outlook: &Outlook<'_, G>, outcome: Outcome) -> Vec<ToClient> {
    let points = |seat: Seat| outcome.points(seat.counted_from(outlook.first, G::SEATS));
    let winners = Seat::all(G::SEATS).filter(|&seat| outcome.verdict(seat) == Verdict::Win);
    vec![
        ToClient::Scores { hand: 0, extras: 0, numbers: Seat::all(G::SEATS).map(points).collect() },
        ToClient::GameOver { winners: winners.map(|it| vantage(outlook).relative(it)).collect() },
        scene::headline(outlook, ""),
        scene::headline(outlook, "Last Deal"),
    ]
}

impl Screen {
    fn redraw<G: Carried>(&mut self, outlook: &Outlook<'_, G>, with_hands: bool) -> Vec<ToClient> {
        let before = std::mem::replace(&mut self.scene, Scene::of(outlook));
        self.scene.since(&before, with_hands)
    }

    fn page<G: Carried>(&self, outlook: &Outlook<'_, G>) -> Page {
        menu::page::<G>(&outlook.legal(), self.is_on_second_page)
    }

    fn request<G: Carried>(&self, outlook: &Outlook<'_, G>) -> ToClient {
        match self.page(outlook) {
            Page::Bids(bids) => ToClient::AskBid(bids),
            Page::Cards(legal) => {
                let mut hand = G::hand(outlook.view, outlook.position()).unwrap_or_default();
                hand.retain(|card| legal.contains(card));
                ToClient::AskPlay { seat: 0, cards: scene::copies(&hand) }
            }
        }
    }

    /// GGZ's client crashes at a BADPLAY unless it has been asked for a card.
    fn refusal<G: Carried>(
        &self,
        outlook: &Outlook<'_, G>,
        opcode: Option<u8>,
        refusal: Refusal,
    ) -> Vec<ToClient> {
        let (opcode, reason) = (opcode.unwrap_or(u8::MAX), refusal.to_string());
        let shown = match (refusal.cause == Cause::Illegal).then(|| self.page(outlook)) {
            Some(Page::Cards(_)) => ToClient::BadPlay(reason.clone()),
            _ => ToClient::text("", &reason),
        };
        vec![Specific::Refused { opcode, cause: refusal.cause as u8, reason }.write(), shown]
    }

    fn answer<G: Carried>(
        &mut self,
        outlook: &Outlook<'_, G>,
        message: &ToHost,
    ) -> Result<Plea<G>, Refusal> {
        let action = match (message, outlook.is_asked.then(|| self.page(outlook))) {
            (&ToHost::Play(card), Some(Page::Cards(_))) => card.card().map(G::card_action),
            (&ToHost::Bid(place), Some(Page::Bids(bids))) => {
                let bid = usize::try_from(place).ok().and_then(|it| Some(bids.get(it)?.bid));
                if let Some(button @ (MORE | BACK)) = bid {
                    self.is_on_second_page = button == MORE;
                    return Ok(Plea::AskAgain);
                }
                bid.and_then(G::bid_action)
            }
            _ => return Err(Refusal::UNASKED),
        };
        action.map(Plea::Act).ok_or(Refusal::NOT_ON_OFFER)
    }
}

impl<G: Carried> relay::HostCodec<G> for HostCodec {
    const PASSES_THE_DEAL: bool = true;

    fn say(&mut self, outlook: &Outlook<'_, G>, word: Word) -> Vec<u8> {
        let screen = self.screens.entry(outlook.client).or_default();
        encode(&match word {
            Word::Hello => {
                let hello = Specific::Hello { letter: G::LETTER, version: VERSION };
                vec![hello.write(), ToClient::text(GAME_KEY, G::TITLE)]
            }
            Word::Seats => vec![players(outlook)],
            Word::Invitation => vec![ToClient::AskReady],
            Word::AskRules => vec![questions::<G>(outlook.rules)],
            Word::Ask { is_new } => {
                screen.is_on_second_page &= !is_new;
                vec![screen.request(outlook)]
            }
            Word::Refusal(opcode, refusal) => screen.refusal(outlook, opcode, refusal),
            Word::Start => {
                screen.scene = Scene::default();
                opening(outlook, Specific::Start)
            }
            Word::Sync => {
                let facts = outlook.events().filter_map(G::fact);
                let facts = facts.flat_map(|fact| fact.write(vantage(outlook)).encode());
                let opening = opening(outlook, |setup| Specific::Sync(setup, facts.collect()));
                screen.scene = Scene::default();
                [opening, screen.redraw(outlook, true), screen.scene.table.clone()].concat()
            }
            Word::Over(outcome) => {
                [screen.redraw(outlook, false), ending(outlook, outcome)].concat()
            }
        })
    }

    fn tell(&mut self, outlook: &Outlook<'_, G>, events: &[&G::Event]) -> Vec<u8> {
        let (mut messages, mut has_play) = (Vec::new(), false);
        for fact in events.iter().filter_map(|event| G::fact(event)) {
            has_play |= matches!(fact, Fact::Play(..));
            messages.push(match fact {
                // Of two twins, the later leaves the hand.
                Fact::Play(seat, card) => {
                    let hand = G::hand(outlook.view, seat).unwrap_or_default();
                    let card = scene::copy(card, hand.iter().filter(|&&it| it == card).count());
                    ToClient::Play { seat: vantage(outlook).relative(seat), card }
                }
                fact => fact.write(vantage(outlook)),
            });
        }
        // A client takes a played card from its hand by itself. The end of a deal may show hands.
        let with_hands = !has_play || G::turn(outlook.view).is_none();
        messages
            .extend(self.screens.entry(outlook.client).or_default().redraw(outlook, with_hands));
        encode(&messages)
    }

    fn hear(&mut self, outlook: &Outlook<'_, G>, packet: &Packet) -> Result<Plea<G>, Refusal> {
        match ToHost::parse(packet).map_err(|_| Refusal::MALFORMED)? {
            ToHost::Language(_) | ToHost::OpenHand(false) => Ok(Plea::Nothing),
            ToHost::Ready => Ok(Plea::Ready),
            ToHost::Sync => Ok(Plea::Sync),
            ToHost::Options(it) => switched::<G>(&it).map(Plea::Rules).ok_or(Refusal::MALFORMED),
            message => self.screens.entry(outlook.client).or_default().answer(outlook, &message),
        }
    }
}
