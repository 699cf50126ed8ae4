//! How Spades writes its seats, bids, hands and standing in GGZCards packets.

use ggzbot_core::cards::CardSet;
use ggzbot_core::{BySeat, Seat};
use ggzbot_ggz::WireError;
use ggzbot_ggz::cards::{NO_SUIT, OfferedBid, SeatRotation, WireBid, WireCard};
use ggzbot_spades::{Action, Bid, SEATS, Score, TRICKS};

/// The game's name in NEWGAME, and in lists of games.
pub(super) const NAME: &str = "spades";
pub(super) const TITLE: &str = "Spades";
/// The key of the card list that shows a deal.
pub(super) const PREVIOUS_HAND_KEY: &str = "Previous Hand";

pub(super) const NO_BID: WireBid = [0; 4];

pub(super) fn rotation(own: Seat) -> SeatRotation {
    SeatRotation { own, seats: SEATS }
}

pub(super) fn read_bid(bid: WireBid) -> Option<Action> {
    match bid {
        [count, NO_SUIT, 0, _] if count as u8 <= TRICKS => {
            Some(Action::Bid(Bid::Tricks(count as u8)))
        }
        [_, NO_SUIT, 1, _] => Some(Action::Bid(Bid::Nil)),
        [_, NO_SUIT, 2, _] => Some(Action::Look),
        [_, NO_SUIT, 3, _] => Some(Action::Bid(Bid::BlindNil)),
        _ => None,
    }
}

/// `None` for a card.
pub(super) fn write_bid(action: Action) -> Option<OfferedBid> {
    let (value, kind, label, description) = match action {
        Action::Bid(Bid::Tricks(n)) => (n as i8, 0, n.to_string(), format!("Bid {n} tricks")),
        Action::Bid(Bid::Nil) => (0, 1, "Nil".into(), "Promise to take no trick".into()),
        Action::Look => (-1, 2, "Show cards".into(), "Give up blind nil and look".into()),
        Action::Bid(Bid::BlindNil) => (0, 3, "Dnil".into(), "Bid nil without looking".into()),
        Action::Play(_) => return None,
    };
    Some(OfferedBid { bid: [value, NO_SUIT, kind, 0], label, description })
}

/// `None` if any card is hidden.
pub(super) fn read_cards(cards: &[WireCard]) -> Option<CardSet> {
    cards.iter().map(|card| card.card()).collect()
}

/// Clients show cards in the order given.
pub(super) fn write_cards(cards: CardSet) -> Vec<WireCard> {
    cards.as_held().map(WireCard::from).collect()
}

pub(super) fn read_score(points: i32, bags: i32) -> Result<Score, WireError> {
    Ok(Score { points, bags: bags.try_into().map_err(|_| WireError::Malformed("bag count"))? })
}

/// The content of a SPECIFIC packet. Its seats are absolute.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ScoreState {
    pub scores: [Score; 2],
    pub tricks: BySeat<u8, SEATS>,
}

impl ScoreState {
    pub(super) fn read(bytes: &[u8]) -> Result<Self, WireError> {
        let ints: Vec<i32> =
            bytes.as_chunks().0.iter().map(|&int| i32::from_be_bytes(int)).collect();
        let [even, even_bags, odd, odd_bags, a, b, c, d, ..] = ints[..] else {
            return Err(WireError::Malformed("SPECIFIC"));
        };
        Ok(Self {
            scores: [read_score(even, even_bags)?, read_score(odd, odd_bags)?],
            tricks: BySeat([a, b, c, d].map(|tricks| u8::try_from(tricks).unwrap_or(u8::MAX))),
        })
    }

    /// `turn` bids or plays next, and `awaited` has been asked to.
    pub(super) fn write(self, turn: Seat, awaited: Option<Seat>) -> Vec<u8> {
        let number = |seat: Seat| seat.index() as i32;
        let ints = score_numbers(self.scores).into_iter().chain(self.tricks.0.map(i32::from));
        let ints = ints.chain([number(turn), number(turn), awaited.map_or(-1, number)]);
        ints.flat_map(i32::to_be_bytes).collect()
    }
}

pub(super) fn score_numbers(scores: [Score; 2]) -> Vec<i32> {
    scores.into_iter().flat_map(|score| [score.points, score.bags.into()]).collect()
}
