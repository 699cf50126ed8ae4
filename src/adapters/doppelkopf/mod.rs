//! Doppelkopf over GGZCards. `protocols/doppelkopf.md` describes it.

mod bids;

use ggzbot_core::Seat;
use ggzbot_core::cards::Card;
use ggzbot_doppelkopf::{
    Action, Contract, Deed, Doppelkopf, Event, Hand, Rules, Stage, View, words,
};
use ggzbot_ggz::cards::WireBid;

use super::carrier::{Carried, Offer, Pile, WireEvent};
use super::{Protocol, carrier};

pub(crate) const PROTOCOL: Protocol<Doppelkopf> = carrier::protocol(
    &[carrier::listing("GGZCards-Doppelkopf", "Doppelkopf")],
    ["search:level=2", "search:level=6", "best"],
);

impl Carried for Doppelkopf {
    const TITLE: &str = "Doppelkopf";
    const LETTER: u8 = b'D';
    const OPTIONS: &[(&str, &str)] = &[
        ("nines", "Play with nines"),
        ("second_ten_wins", "The second ten of hearts beats the first"),
        ("tournament", "Play a round of 24 deals with compulsory solos"),
    ];
    const REQUIRED_OPTIONS: usize = 2;

    /// A client of GGZCards cannot speak unasked.
    fn table_rules() -> Rules {
        let mut rules = Rules::default();
        rules.out_of_turn = false;
        rules
    }

    fn wire_event(event: &Event) -> Option<WireEvent> {
        Some(match *event {
            Event::Cards { seat, cards } => {
                WireEvent::Cards(Pile::Hand(seat), cards.sorted(Contract::Normal))
            }
            Event::Acted { seat, deed } => bids::wire_event(seat, deed),
            Event::Sealed { seat, contract } => WireEvent::Bid(seat, bids::wish(contract)),
            Event::Trick { winner } => WireEvent::Trick(winner),
            Event::Scored { points } => WireEvent::Result(points.into()),
            Event::NewDeal { number, dealer } => WireEvent::NewDeal(number, dealer),
            _ => return None,
        })
    }

    fn event(wire_event: WireEvent) -> Option<Event> {
        Some(match wire_event {
            WireEvent::Bid(seat, bid) => bids::event(seat, bid)?,
            WireEvent::Play(seat, card) => Event::Acted { seat, deed: Deed::Played(card) },
            WireEvent::Trick(winner) => Event::Trick { winner },
            WireEvent::Cards(Pile::Hand(seat), cards) => {
                Event::Cards { seat, cards: Hand::of(&cards)? }
            }
            WireEvent::Cards(..) => return None,
            WireEvent::NewDeal(number, dealer) => Event::NewDeal { number, dealer },
            WireEvent::Result(points) => Event::Scored { points: points.try_into().ok()? },
        })
    }

    fn offer(action: &Action) -> Offer {
        bids::offer(*action)
    }

    fn bid_action(bid: WireBid) -> Option<Action> {
        bids::action(bid)
    }

    fn card_action(card: Card) -> Action {
        Action::Play(card)
    }

    fn hand_size(view: &View) -> usize {
        view.rules().tricks().into()
    }

    fn hand(view: &View, seat: Seat) -> Option<Vec<Card>> {
        Some(view.hand_of(seat)?.sorted(view.table().contract().unwrap_or(Contract::Normal)))
    }

    fn turn(view: &View) -> Option<(Seat, bool)> {
        let stage = view.table().stage();
        (stage != Stage::Over).then(|| (view.table().turn(), stage == Stage::Playing))
    }

    fn caption(view: &View, seat: Seat) -> Vec<String> {
        words::caption(view, seat)
    }

    fn headline(view: &View, name: &dyn Fn(Seat) -> String) -> String {
        words::headline(view.table(), name)
    }
}
