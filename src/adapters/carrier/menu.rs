//! A turn as GGZCards can put it: a client holds one request at a time, for a bid or for a card.
//!
//! The first page has the bids, and a button for the second. That has the cards, or the bids that
//! the game puts in a submenu. A turn with nothing on its first page starts on the second.

use ggzbot_core::cards::Card;
use ggzbot_ggz::cards::{OfferedBid, WireBid};

use super::{Carried, Offer, plain_bid};

/// The buttons that turn the page.
pub(super) const MORE: WireBid = plain_bid(126, 0);
pub(super) const BACK: WireBid = plain_bid(127, 0);

pub(super) enum Page {
    Bids(Vec<OfferedBid>),
    Cards(Vec<Card>),
}

fn button(bid: WireBid, label: &str) -> OfferedBid {
    OfferedBid { bid, label: label.to_owned(), description: String::new() }
}

pub(super) fn page<G: Carried>(legal: &[G::Action], is_second: bool) -> Page {
    let (mut first, mut second, mut cards, mut more) = (vec![], vec![], vec![], None);
    for action in legal {
        match (G::offer(action), G::submenu(action, legal)) {
            (Offer::Bid(bid), None) => first.push(bid),
            (Offer::Bid(bid), Some(label)) => {
                second.push(bid);
                more = Some(label);
            }
            (Offer::Card(card), _) => {
                cards.push(card);
                more = Some("Play a card");
            }
        }
    }
    if !is_second && !first.is_empty() {
        first.extend(more.map(|label| button(MORE, label)));
        Page::Bids(first)
    } else if cards.is_empty() {
        second.extend((!first.is_empty()).then(|| button(BACK, "Back")));
        Page::Bids(second)
    } else {
        Page::Cards(cards)
    }
}
