use ggzbot_core::Verdict;

use super::*;
use crate::scoring::{TeamHand, ends_game, outcome};

fn score(rules: &Rules, bags: u8, first: (&str, u8), second: (&str, u8)) -> (i32, u8) {
    let hand = TeamHand([first, second].map(|(bid, tricks)| (bid.parse().unwrap(), tricks)));
    let after = hand.score(rules, Score { points: 0, bags });
    (after.points, after.bags)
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
