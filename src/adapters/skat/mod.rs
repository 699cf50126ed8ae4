//! Skat over GGZCards. `protocols/skat.md` describes it.

mod bids;

use ggzbot_core::Seat;
use ggzbot_core::cards::{Card, CardSet};
use ggzbot_ggz::cards::WireBid;
use ggzbot_skat::{Action, Contract, Event, Kind, Skat, Stage, View, words};

use super::carrier::{Carried, Offer, Pile, WireEvent};
use super::{Protocol, carrier};

pub(crate) const PROTOCOL: Protocol<Skat> = carrier::protocol(
    &[carrier::listing("GGZCards-Skat", "Skat")],
    ["search:level=2", "search:level=6", "best"],
);

impl Carried for Skat {
    const TITLE: &str = "Skat";
    const LETTER: u8 = b'S';
    const OPTIONS: &[(&str, &str)] = &[
        ("jump_bids", "A bid may leave out values"),
        ("table_of_four", "Score as a table of four"),
    ];

    fn wire_event(event: &Event) -> Option<WireEvent> {
        let pile = |pile, cards: CardSet| WireEvent::Cards(pile, cards.iter().collect());
        Some(match *event {
            Event::Acted { seat, action } => match bids::offer(action) {
                Offer::Bid(offer) => WireEvent::Bid(seat, offer.bid),
                Offer::Card(card) => WireEvent::Play(seat, card),
            },
            Event::Cards { seat, cards } => pile(Pile::Hand(seat), cards),
            Event::PickedUp { cards } => pile(Pile::PickedUp, cards),
            Event::Skat { cards } => pile(Pile::Rest, cards),
            Event::Trick { winner } => WireEvent::Trick(winner),
            Event::Scored { value } => WireEvent::Result(vec![value]),
            _ => return None,
        })
    }

    fn event(wire_event: WireEvent) -> Option<Event> {
        Some(match wire_event {
            WireEvent::Bid(seat, bid) => Event::Acted { seat, action: bids::read(bid)? },
            WireEvent::Play(seat, card) => Event::Acted { seat, action: Action::Play(card) },
            WireEvent::Trick(winner) => Event::Trick { winner },
            WireEvent::Cards(pile, cards) => {
                let cards = cards.into_iter().collect();
                match pile {
                    Pile::Hand(seat) => Event::Cards { seat, cards },
                    Pile::PickedUp => Event::PickedUp { cards },
                    Pile::Rest => Event::Skat { cards },
                }
            }
            WireEvent::Result(numbers) => Event::Scored { value: *numbers.first()? },
            WireEvent::NewDeal(..) => return None,
        })
    }

    fn offer(action: &Action) -> Offer {
        bids::offer(*action)
    }

    fn bid_action(bid: WireBid) -> Option<Action> {
        bids::read(bid)
    }

    fn card_action(card: Card) -> Action {
        Action::Play(card)
    }

    fn submenu(action: &Action, legal: &[Action]) -> Option<&'static str> {
        let next_bid = legal.iter().find(|action| matches!(action, Action::Bid(_)));
        match action {
            Action::Bid(_) if Some(action) != next_bid => Some("Jump..."),
            Action::Declare(contract) if contract.is_hand() => Some("Play hand..."),
            _ => None,
        }
    }

    fn hand_size(_: &View) -> usize {
        10
    }

    fn hand(view: &View, seat: Seat) -> Option<Vec<Card>> {
        let kind = view.table().contract().map_or(Kind::Grand, Contract::kind);
        Some(kind.sorted(view.hand_of(seat)?))
    }

    fn turn(view: &View) -> Option<(Seat, bool)> {
        let stage = view.table().stage();
        (stage != Stage::Over).then(|| (view.table().turn(), stage == Stage::Playing))
    }

    fn caption(view: &View, seat: Seat) -> Vec<String> {
        words::caption(view.table(), seat)
    }

    fn headline(view: &View, name: &dyn Fn(Seat) -> String) -> String {
        words::headline(view, name)
    }
}
