//! Reservations and announcements, as bids.

use ggzbot_core::Seat;
use ggzbot_doppelkopf::{Action, Announcement, Contract, Deed, Event, Party, words};
use ggzbot_ggz::cards::{NO_SUIT, WireBid};

use crate::adapters::carrier::{Offer, WireEvent, nth, plain_bid};

const HEALTHY: i8 = 0;
const RESERVED: i8 = 1;
/// What a reservation is for. Only its own seat is told.
const WISH: i8 = 2;
const DECLARED: i8 = 3;
const ANNOUNCED: i8 = 4;

pub(super) fn wish(contract: Contract) -> WireBid {
    plain_bid(WISH, contract as i8)
}

pub(super) fn offer(action: Action) -> Offer {
    match action {
        Action::Play(card) => Offer::Card(card),
        // Nobody is asked out of turn, so nobody declines.
        Action::Healthy | Action::Decline => {
            Offer::bid(plain_bid(HEALTHY, 0), "Healthy", "Make no reservation")
        }
        Action::Reserve(contract) => {
            Offer::bid(wish(contract), words::game(contract), "Reserve for this game")
        }
        Action::Announce(step) => {
            let description = "Announce this, and every step before it";
            Offer::bid(plain_bid(ANNOUNCED, step as i8), words::announcement(step), description)
        }
    }
}

pub(super) fn action([value, _, kind, _]: WireBid) -> Option<Action> {
    match kind {
        HEALTHY => Some(Action::Healthy),
        WISH => nth(Contract::ALL, value).map(Action::Reserve),
        ANNOUNCED => nth(&Announcement::ALL, value).map(Action::Announce),
        _ => None,
    }
}

pub(super) fn wire_event(seat: Seat, deed: Deed) -> WireEvent {
    let bid = match deed {
        Deed::Played(card) => return WireEvent::Play(seat, card),
        Deed::Healthy => plain_bid(HEALTHY, 0),
        Deed::Reserved => plain_bid(RESERVED, 0),
        Deed::Declared(contract) => plain_bid(DECLARED, contract as i8),
        Deed::Announced(party, step) => [step as i8, NO_SUIT, ANNOUNCED, party as i8],
    };
    WireEvent::Bid(seat, bid)
}

pub(super) fn event(seat: Seat, [value, _, kind, party]: WireBid) -> Option<Event> {
    let deed = match kind {
        WISH => return Some(Event::Sealed { seat, contract: nth(Contract::ALL, value)? }),
        HEALTHY => Deed::Healthy,
        RESERVED => Deed::Reserved,
        DECLARED => Deed::Declared(nth(Contract::ALL, value)?),
        ANNOUNCED => Deed::Announced(nth(&Party::BOTH, party)?, nth(&Announcement::ALL, value)?),
        _ => return None,
    };
    Some(Event::Acted { seat, deed })
}
