mod scoring;
mod table;

use ggzbot_core::Seed;

use crate::*;

fn totals(first: i32, second: i32) -> [Score; 2] {
    [first, second].map(|points| Score { points, bags: 0 })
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
