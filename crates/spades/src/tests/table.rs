use super::*;

/// The bids on offer after the given calls.
fn offers(rules: Rules, calls: &str) -> String {
    let mut view = View::new(rules, Seat::FIRST);
    view.observe(&Event::NewHand { number: 0, dealer: Seat::FIRST }).unwrap();
    for call in calls.split_whitespace() {
        let (seat, action) = (view.table().turn(), call.parse().unwrap());
        view.observe(&Event::Acted { seat, action }).unwrap();
    }
    let mut all = Vec::new();
    view.table().offer_bids("2S 3S".parse().unwrap(), |action| all.push(action));
    ggzbot_formats::text::join(all, " ")
}

#[test]
fn the_options_limit_the_bids() {
    let base = Rules::default();
    assert_eq!(offers(base, "10 3"), "0 1 2 3 nil");
    assert_eq!(offers(Rules { zero_bids: false, nil_value: 0, ..base }, "10 3"), "1 2 3");
    assert!(offers(Rules { unmakeable_bids: true, ..base }, "10 3").ends_with("13 nil"));
    assert_eq!(offers(Rules { minimum_bid: 4, ..base }, "1 3"), "3 4 5 6 7 8 9 10 11 12");
    assert_eq!(offers(Rules { bid_variant: BidVariant::Whiz, ..base }, ""), "2 nil");
    assert_eq!(offers(Rules { bid_variant: BidVariant::BlindNil, ..base }, ""), "blind_nil");
    let blind = Rules { double_nil: 100, minimum_bid: 4, ..base };
    assert_eq!(offers(blind, ""), "look blind_nil");
    assert!(offers(blind, "look 3 look").ends_with("13"), "the second bidder loses plain nil");
    assert_eq!(offers(blind, "look 3 blind_nil"), "look");
}

#[test]
fn limits_that_leave_no_bid_are_waived() {
    let rules = Rules { bid_variant: BidVariant::Whiz, minimum_bid: 4, ..Rules::default() };
    assert_eq!(offers(rules, "1 3"), "2");
}

#[test]
fn a_ruff_breaks_spades_for_every_later_lead() {
    let hands = [
        "2S 3S 4S 5S 6S 7S 8S 9S TS JS QS KS 2C",
        "2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH AS",
        "2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KD AD",
        "3C 4C 5C 6C 7C 8C 9C TC JC QC KC AC AH",
    ];
    let (hands, deals) = (hands.map(|hand| hand.parse().unwrap()), DealSource::new(Seed::new(1)));
    let mut state =
        State::with_deal(&Rules::default(), totals(0, 0), Seat::FIRST, hands, deals).unwrap();
    let mut play = |text: &str| {
        let seat = state.table().turn();
        Spades::apply(&mut state, seat, text.parse().unwrap(), &mut |_: SeatSet, _: &Event| {})
    };
    ["1", "1", "1", "1"].into_iter().try_for_each(&mut play).unwrap();
    assert_eq!(play("AS"), Err(Illegal("spades are not broken")));
    ["2H", "2D"].into_iter().try_for_each(&mut play).unwrap();
    assert_eq!(play("3C"), Err(Illegal("the seat must follow suit")));
    assert_eq!(["AH", "2S", "3S"].into_iter().try_for_each(&mut play), Ok(()));
}
