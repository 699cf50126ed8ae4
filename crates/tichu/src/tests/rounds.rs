use ggzbot_core::BySeat;

use super::{cards, seat};
use crate::round::Round;
use crate::table::Step;
use crate::{Call, CardSet, SEATS, Stage};

/// Seat 0 leads from these last cards. Nobody bombs out of turn.
fn ending(hands: [&str; SEATS], actions: &str) -> Round {
    let hands = hands.map(cards);
    let mut round = Round {
        sizes: BySeat(hands.map(|hand| hand.len() as u8)),
        played: CardSet::DECK - CardSet::union(hands),
        ..Round::START
    };
    round.open(seat(0));
    for action in actions.split_whitespace() {
        Step::Acted(round.turn, action.parse().unwrap()).apply(&mut round);
        if round.stage == Stage::Closing {
            round.collect();
        }
    }
    round
}

#[test]
fn the_dog_gives_the_lead_to_the_partner_or_the_next_seat_after_him() {
    let leader = |hands, actions| ending(hands, actions).turn.index();
    assert_eq!(leader(["dog 2R", "3R", "4R", "5R"], "dog"), 2);
    assert_eq!(
        leader(["dog 2R AR 2G", "3R", "4R", "5R 6R"], "2G pass 4R pass AR pass pass dog"),
        3
    );
    assert_eq!(leader(["dog 2R AR 2G", "3R", "4R", "5R"], "2G pass 4R 5R AR pass dog"), 0);
}

#[test]
fn a_trick_ends_when_those_who_are_left_have_passed() {
    let hands = ["AR", "3R 3G", "4R 4G", "5R 5G"];
    assert!(ending(hands, "AR pass pass").top.is_some());
    let round = ending(hands, "AR pass pass pass");
    assert_eq!((round.top, round.turn), (None, seat(1)));
    let round = ending(hands, "AR pass pass pass 3R pass 5R pass pass");
    assert_eq!((round.top, round.turn, round.taken.0), (None, seat(3), [0, 0, 0, 5]));
}

#[test]
fn a_double_win_ends_the_round_with_no_wish_and_no_gift() {
    let round = ending(["2R", "KR", "dragon", "5R"], "2R pass dragon");
    assert_eq!((round.stage, round.points()), (Stage::Over, [200, 0]));
    let round = ending(["dog", "KR", "mahjong", "5R"], "dog mahjong");
    assert_eq!((round.stage, round.points()), (Stage::Over, [200, 0]));
}

#[test]
fn the_last_player_gives_his_hand_to_the_opponents_and_his_tricks_to_the_first() {
    let hands = ["5R 4R", "TR 3R", "6R", "KR 2G phoenix 2B 5G"];
    let first = "5R TR pass KR pass pass pass 2G pass pass 6R pass pass pass";
    let round = ending(hands, &format!("{first} phoenix pass 3R pass pass 2B 4R"));
    assert_eq!((round.stage, round.places.0), (Stage::Over, [3, 2, 1, 0]));
    assert_eq!(round.points(), [30, -25]);
}

#[test]
fn a_dragon_that_ends_the_round_is_still_given_away() {
    let hands = ["2R", "3R", "dragon", "KR"];
    assert_eq!(ending(hands, "2R 3R dragon").stage, Stage::Awarding);
    assert_eq!(ending(hands, "2R 3R dragon award:1").points(), [10, 25]);
    assert_eq!(ending(hands, "2R 3R dragon award:3").points(), [35, 0]);
}

#[test]
fn every_call_counts() {
    let mut round = ending(["2R", "KR", "3R", "5R"], "2R pass 3R");
    round.calls = BySeat([Some(Call::Grand), Some(Call::Grand), Some(Call::Tichu), None]);
    assert_eq!(round.points(), [300, -200]);
}
