//! Every action but a card, as a bid.

use ggzbot_ggz::cards::{NO_SUIT, WireBid, WireCard};
use ggzbot_skat::{Action, Announcement, Contract, Kind, LADDER, rung, words};

use crate::adapters::carrier::{Offer, nth, plain_bid};

const NUMBER: i8 = 0;
const HOLD: i8 = 1;
const PASS: i8 = 2;
const PICK_UP: i8 = 3;
const DISCARD: i8 = 4;
const GAME: i8 = 5;
const HAND_GAME: i8 = 6;

pub(super) fn offer(action: Action) -> Offer {
    match action {
        Action::Play(card) => Offer::Card(card),
        Action::Bid(number) => {
            Offer::bid(plain_bid(NUMBER, rung(number) as i8), number.to_string(), "Bid this value")
        }
        Action::Hold => Offer::bid(plain_bid(HOLD, 0), "Hold", "Accept the bid"),
        Action::Pass => Offer::bid(plain_bid(PASS, 0), "Pass", "Leave the auction"),
        Action::PickUp => {
            Offer::bid(plain_bid(PICK_UP, 0), "Pick up", "Take the skat, and discard two cards")
        }
        Action::Discard(card) => {
            let WireCard([face, suit, _]) = card.into();
            Offer::bid([face, suit, DISCARD, 0], words::card(card), "Lay it in the skat")
        }
        Action::Declare(contract) => {
            let suit = if let Kind::Suit(suit) = contract.kind() { suit as i8 } else { NO_SUIT };
            let kind = if contract.is_hand() { HAND_GAME } else { GAME };
            let bid = [contract.kind().index() as i8, suit, kind, contract.announcement() as i8];
            Offer::bid(bid, words::game(contract), "Play this game")
        }
    }
}

pub(super) fn read([value, suit, kind, spare]: WireBid) -> Option<Action> {
    Some(match kind {
        NUMBER => Action::Bid(nth(&LADDER, value)?),
        HOLD => Action::Hold,
        PASS => Action::Pass,
        PICK_UP => Action::PickUp,
        DISCARD => Action::Discard(WireCard([value, suit, 0]).card()?),
        GAME | HAND_GAME => {
            let (game, announcement) = (nth(&Kind::ALL, value)?, nth(&Announcement::ALL, spare)?);
            Action::Declare(Contract::new(game, kind == HAND_GAME, announcement)?)
        }
        _ => return None,
    })
}
