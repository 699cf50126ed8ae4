mod scoring;
mod table;

use ggzbot_core::{BySeat, DealSource, Game, Illegal, SeatSet, Seed};

use crate::*;

fn totals(first: i32, second: i32) -> [Score; 2] {
    [first, second].map(|points| Score { points, bags: 0 })
}

/// A turn of seat 0. Bids go round from there, with `-` for one yet to come.
#[derive(Clone, Copy, Default)]
pub(super) struct TestPosition<'a> {
    pub rules: Rules,
    /// Points and bags: ours, then theirs.
    pub scores: [(i32, u8); 2],
    pub bids: &'a str,
    pub tricks: [u8; 4],
    /// The cards on the table, in the order of their play.
    pub trick: &'a str,
    pub hand: &'a str,
}

impl<'a> TestPosition<'a> {
    pub(super) fn new(bids: &'a str, hand: &'a str) -> Self {
        Self { bids, hand, ..Self::default() }
    }

    pub(super) fn after(self, tricks: [u8; 4], trick: &'a str) -> Self {
        Self { tricks, trick, ..self }
    }

    pub(super) fn at(self, scores: [(i32, u8); 2]) -> Self {
        Self { scores, ..self }
    }

    pub(super) fn view(self) -> View {
        let bids: Vec<_> = self.bids.split(' ').map(|bid| bid.parse().ok()).collect();
        let mut trick = [None; 4];
        for (slot, card) in trick.iter_mut().rev().zip(self.trick.split_whitespace().rev()) {
            *slot = Some(card.parse().unwrap());
        }
        let hand = Some(self.hand.parse().unwrap()).filter(|hand: &CardSet| !hand.is_empty());
        let snapshot = Snapshot {
            scores: self.scores.map(|(points, bags)| Score { points, bags }),
            hands_played: 0,
            stage: if bids[0].is_some() { Stage::Playing } else { Stage::Bidding },
            turn: Seat::FIRST,
            looked: SeatSet::EMPTY,
            bids: BySeat(bids.try_into().unwrap()),
            tricks: BySeat(self.tricks),
            trick: BySeat(trick),
            hands: BySeat([hand, None, None, None]),
        };
        let mut view = View::new(self.rules, Seat::FIRST);
        view.observe(&Event::Snapshot(Box::new(snapshot))).unwrap();
        view
    }
}

#[test]
fn the_game_conforms_under_each_option() {
    let plain = Rules { max_hands: 2, ..Rules::default() };
    for rules in [
        Rules { double_nil: 100, minimum_bid: 4, ..plain },
        Rules { open_hands: true, double_nil: 200, ..plain },
        Rules { bid_variant: BidVariant::Whiz, zero_bids: false, nil_value: 0, ..plain },
        Rules { bid_variant: BidVariant::BlindNil, unmakeable_bids: true, ..plain },
    ] {
        assert_eq!(ggzbot_core::conformance::check(&rules, &strategies(), Seed::new(2)), Ok(()));
    }
}
