use super::scoring::{TeamHand, ends_game, outcome};
use super::*;
use crate::game::{SeatSet, Seed, Verdict};

fn score(rules: &Rules, bags: u8, first: (&str, u8), second: (&str, u8)) -> (i32, u8) {
    let hand = TeamHand([first, second].map(|(bid, tricks)| (bid.parse().unwrap(), tricks)));
    let after = hand.score(rules, Score { points: 0, bags });
    (after.points, after.bags)
}

fn totals(first: i32, second: i32) -> [Score; 2] {
    [first, second].map(|points| Score { points, bags: 0 })
}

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
    crate::game::text::join(all, " ")
}

#[test]
fn the_tricks_of_a_failed_nil_count_by_the_option() {
    let by = |nil_tricks_count| {
        score(&Rules { nil_tricks_count, ..Rules::default() }, 0, ("nil", 2), ("4", 3))
    };
    assert_eq!(by(NilTricks::Contract), (41 - 100, 1));
    assert_eq!(by(NilTricks::Overtricks), (-40 + 2 - 100, 2));
    assert_eq!(by(NilTricks::Bags), (-40 - 100, 2));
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
        assert_eq!(crate::game::conformance::check(&rules, &strategies(), Seed::new(2)), Ok(()));
    }
}

#[test]
fn one_hand_can_cost_two_bag_penalties() {
    assert_eq!(score(&Rules::default(), 9, ("0", 6), ("1", 7)), (10 + 12 - 200, 1));
}

#[test]
fn blind_nil_has_its_own_value_and_survives_a_failed_contract() {
    let rules = Rules { double_nil: 200, ..Rules::default() };
    assert_eq!(score(&rules, 0, ("blind_nil", 0), ("5", 4)), (150, 0));
}

#[test]
fn level_teams_play_on_unless_the_hands_run_out() {
    let rules = Rules { max_hands: 6, ..Rules::default() };
    assert!(ends_game(&rules, totals(500, 499), 1));
    assert!(ends_game(&rules, totals(-200, 0), 1));
    assert!(!ends_game(&rules, totals(510, 510), 5));
    assert!(!ends_game(&Rules { low_score_loses: false, ..rules }, totals(-300, 0), 1));
    assert!(ends_game(&rules, totals(510, 510), 6));
    assert_eq!(outcome(&rules, totals(510, 510)).verdict(Seat::FIRST), Verdict::Draw);
}

#[test]
fn a_score_over_301_loses_in_that_variant() {
    let rules = Rules { variant301: true, ..Rules::default() };
    assert_eq!(outcome(&rules, totals(302, 10)).verdict(Seat::FIRST), Verdict::Loss);
    assert_eq!(outcome(&rules, totals(301, 10)).verdict(Seat::FIRST), Verdict::Win);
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
        State::with_hand(&Rules::default(), totals(0, 0), Seat::FIRST, hands, deals).unwrap();
    let mut play = |text: &str| {
        let seat = state.table().turn();
        state.apply(seat, text.parse().unwrap(), &mut |_: SeatSet, _: &Event| {})
    };
    ["1", "1", "1", "1"].into_iter().try_for_each(&mut play).unwrap();
    assert_eq!(play("AS"), Err(Illegal("spades are not broken")));
    ["2H", "2D"].into_iter().try_for_each(&mut play).unwrap();
    assert_eq!(play("3C"), Err(Illegal("the seat must follow suit")));
    assert_eq!(["AH", "2S", "3S"].into_iter().try_for_each(&mut play), Ok(()));
}
