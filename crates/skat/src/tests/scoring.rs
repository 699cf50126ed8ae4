use ggzbot_core::Verdict;

use super::*;
use crate::layout::matadors;
use crate::scoring::{PlayResult, list_points};

#[test]
fn the_ladder_holds_every_value_that_a_game_can_have() {
    let multiples = |kind: Kind, most: u16| (2..=most).map(move |level| level * kind.base());
    let suits = Kind::ALL[..4].iter().flat_map(|&kind| multiples(kind, 18));
    let values: std::collections::BTreeSet<u16> =
        suits.chain(multiples(Kind::Grand, 11)).chain([23, 35, 46, 59]).collect();
    assert!(values.into_iter().eq(LADDER));
}

#[test]
fn matadors_run_from_the_top() {
    for (kind, hand, expected) in [
        ("clubs", "JC JS JD", 2),
        ("clubs", "JH AC", -2),
        ("hearts", "JC JS JH JD AH TH KH QH 9H 8H 7H", 11),
        ("hearts", "AC", -11),
        ("hearts", "TH", -5),
        ("grand", "JC JS JH JD AC", 4),
        ("grand", "AC", -4),
        ("null", "JC", 0),
    ] {
        assert_eq!(matadors(kind.parse().unwrap(), cards(hand)), expected, "{kind} {hand}");
    }
}

#[test]
fn games_are_worth_what_the_rules_say() {
    for (contract, bid, matadors, points, tricks, value) in [
        ("clubs", 18, 1, 61, 5, 24),
        ("clubs", 18, -1, 60, 5, -48),
        ("clubs", 18, 1, 89, 8, 24),
        ("clubs", 18, 1, 90, 8, 36),
        ("clubs", 18, 1, 31, 2, -48),
        ("clubs", 18, 1, 30, 2, -72),
        ("clubs", 18, 1, 120, 9, 36),
        ("clubs", 18, 1, 120, 10, 48),
        ("clubs", 18, 1, 21, 0, -96),
        ("hearts_hand", 18, 2, 60, 5, -80),
        ("hearts_hand_schneider", 18, 2, 89, 8, -120),
        ("hearts_hand_schneider", 18, 2, 0, 0, -120),
        ("hearts_hand_schneider", 18, 2, 120, 10, 70),
        ("hearts_hand_schwarz", 18, 2, 120, 9, -160),
        ("grand_hand_ouvert", 18, 4, 120, 10, 264),
        ("spades", 30, 1, 75, 7, -66),
        ("spades", 30, 1, 90, 7, 33),
        ("spades", 50, 1, 10, 1, -110),
        ("null", 23, 0, 0, 0, 23),
        ("null_ouvert", 23, 0, 0, 1, -92),
        ("null_hand_ouvert", 59, 0, 21, 0, 59),
    ] {
        let result = PlayResult { points, tricks, is_played_out: true };
        let settlement = Settlement::new(contract.parse().unwrap(), bid, matadors, result);
        assert_eq!(settlement.value, value, "{contract} at {bid} with {points}");
    }
}

#[test]
fn a_broken_promise_ends_the_game_and_pays_the_defenders() {
    for (actions, value) in [("null_hand AC 7C JD", -70), ("clubs_hand_schwarz 7H AH 8H", -192)] {
        let game = TestTable::after(&format!("pass pass 18 {actions}"));
        let outcome = game.state.outcome_of(game.state.settlement());
        assert_eq!([0, 1, 2].map(|index| outcome.points(seat(index))), [value - 50, 40, 40]);
        assert_eq!([0, 1].map(|index| outcome.verdict(seat(index))), [Verdict::Loss, Verdict::Win]);
    }
    assert_eq!(list_points(&Rules { table_of_four: true, ..Rules::default() }, -46), (-96, 30));
}
