use ggzbot_core::Game;

use super::*;
use crate::tests::TestPosition;
use crate::{Action, Spades};

/// Checks the role and the card of seat 0 in each case: the trick so far, the hand and the card.
fn check(role: &str, bids: &str, tricks: [u8; 4], cases: &[(&str, &str, &str)]) {
    for &(trick, hand, expected) in cases {
        let view = TestPosition::new(bids, hand).after(tricks, trick).view();
        let legal = Spades::legal_actions(&view).into_iter().filter_map(Action::card).collect();
        let choice = choose(view.table(), view.hand(), legal, true, &mut BotRng::seeded(1));
        let (found, (card, _)) = choice.unwrap();
        assert_eq!((found, &*card.to_string()), (role, expected), "{hand} on {trick}");
    }
}

#[test]
fn the_standard_role_takes_tricks() {
    let cases = [
        ("", "AH KH 2C 3C", "KH"),
        ("", "KH 4H 9C 2S", "9C"),
        ("5H", "AH QH 2H 3C", "AH"),
        ("5H", "KH 9H 2H 3C", "9H"),
        ("5H", "JH 9H 2H 3C", "JH"),
        ("AH 5H", "KH 9H 2H 3C", "2H"),
        ("AH 5H", "2S 9S 4C 3C", "3C"),
        ("KH", "2S 9S QS 3C", "9S"),
        ("5H 8S", "2S 9S QS 3C", "9S"),
        ("5H 6H 9H", "AH TH 2H 3C", "TH"),
        ("5H JH 9H", "AH TH 2H 3C", "2H"),
    ];
    check("standard", "4 3 3 3", [2, 3, 2, 2], &cases);
}

#[test]
fn a_nil_bidder_stays_under() {
    let cases = [
        ("TH", "AH 9H 2H 3C", "9H"),
        ("2H", "AH 9H 4H 3C", "4H"),
        ("TH 5S", "AH 9H 2H 3C", "AH"),
        ("TH 9S", "8S 2S KC 3D", "8S"),
        ("TH", "8S QC KC 3D", "KC"),
    ];
    check("own nil", "nil 3 3 3", [0, 3, 3, 3], &cases);
}

#[test]
fn a_partner_covers_the_nil() {
    let cases =
        [("9H 4H", "AH TH 2H 3C", "TH"), ("9H 4H", "2S 9S 4C 3C", "2S"), ("", "QH 2H 9C 8C", "QH")];
    check("covering partner's nil", "4 3 nil 3", [3, 3, 0, 3], &cases);
}

#[test]
fn opponents_leave_the_trick_to_the_nil() {
    let behind = [("9H", "AH 8H 2H 3C", "8H"), ("KH 4H 9H", "2S 9S 4C 3C", "9S")];
    check("behind a nil", "4 3 3 nil", [3, 3, 3, 0], &behind);
    let before = [("", "9H 2H 4S 5S", "2H"), ("7H", "AH 8H 6H 3C", "6H")];
    check("before a nil", "4 nil 3 3", [3, 0, 3, 3], &before);
}

#[test]
fn ducking_waits_until_both_contracts_are_decided() {
    check("ducking", "2 2 2 2", [3, 2, 2, 2], &[("TH", "AH 9H 2H 3C", "9H")]);
    check("ducking", "2 5 2 4", [3, 2, 2, 2], &[("TH", "AH 9H 2H 3C", "9H")]);
    check("standard", "2 4 2 4", [3, 2, 2, 2], &[("TH", "AH 9H 2H 3C", "AH")]);
}

#[test]
fn a_failed_nil_is_no_longer_defended() {
    check("standard", "4 3 nil 3", [2, 3, 1, 3], &[("9H 4H", "AH TH 2H 3C", "AH")]);
}
