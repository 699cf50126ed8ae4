use ggzbot_core::{Game, Next, SeatSet};

use super::{TestTable, seat};
use crate::{Event, Rules, Stage, Tichu, View};

const FIVES: &str = "5R.5G.5B.5S";

fn refusal(actions: &str, last: &str) -> &'static str {
    TestTable::after(actions).act(last).unwrap_err().0
}

#[test]
fn illegal_actions_are_refused_with_their_reason() {
    assert_eq!(refusal("", "pass"), "a leader cannot pass");
    assert_eq!(refusal("", "AR"), "it does not hold those cards");
    assert_eq!(refusal("9R", "9G"), "that does not beat the last play");
    assert_eq!(refusal("9R", "5R.5G"), "that does not beat the last play");
    assert_eq!(refusal("9R pass", "dog"), "that does not beat the last play");
    assert_eq!(refusal("9R", "3/AB"), "out of turn, only a bomb may go on a trick");
    assert_eq!(refusal("", &format!("1/{FIVES}")), "out of turn, only a bomb may go on a trick");
    assert_eq!(refusal("9R", "0/tichu"), "it has already called or played");
    assert_eq!(refusal("", "grand"), "that cannot be done now");
    let award = refusal("dragon pass pass pass", "award:2");
    assert_eq!(award, "the dragon's trick goes to an opponent");
}

#[test]
fn passing_does_not_end_the_right_to_call() {
    let game = TestTable::after("9R pass 1/tichu 3/tichu");
    let has_called = |index| game.state.table().call(seat(index)).is_some();
    assert_eq!([0, 1, 2, 3].map(has_called), [false, true, false, true]);
}

#[test]
fn a_wish_binds_whoever_can_meet_it_in_any_way() {
    const BOUND: &str = "it must play the wished rank";
    assert_eq!(refusal("mahjong wish:9", "pass"), BOUND);
    assert_eq!(refusal("mahjong wish:9", "TG"), BOUND);
    // Only the bomb can bring a seven on a straight.
    let hands = [
        "mahjong 2R 3G 4R 5R 6R 8R 9R TR JG QR KR AR dragon",
        "7R 7G 7B 7S 2G 2B 3R 4G 9G TG JR QG KG AG",
        "2S 3B 4B 5G 5B 6G 6B 8G 9B JB JS QB KB dog",
        "3S 4S 5S 6S 8B 8S 9S TB TS QS KS AB AS phoenix",
    ];
    let straight = "mahjong.2R.3G.4R.5R";
    let refused = |actions: &str, last| {
        TestTable::new(hands, &format!("{straight} {actions}")).act(last).is_err()
    };
    assert!(refused("wish:7", "pass") && refused("wish:7", "9G.TG.JR.QG.KG"));
    assert!(!refused("wish:7", "7R.7G.7B.7S"));
    // Seat 3 needs the phoenix for a straight with its eight, and it does not stand for the eight.
    assert!(refused("wish:8 pass pass", "pass"));
    assert!(refused("wish:8 pass pass", "3S.4S.5S.6S.phoenix=7"));
    assert!(!refused("wish:8 pass pass", "4S.5S.6S.phoenix=7.8B"));
}

#[test]
fn a_wish_outlasts_tricks_and_other_bombs_until_its_rank_is_played() {
    let wish =
        |actions: &str| TestTable::after(actions).state.table().wish().map(|rank| rank.number());
    let bombed = format!("mahjong wish:9 {FIVES}");
    assert_eq!(wish(&bombed), Some(9));
    assert_eq!(refusal(&bombed, "pass"), "it must play the wished rank");
    assert_eq!(wish("mahjong wish:9 2/6B.7B.8B.9B.TB"), None);
    let led = "mahjong wish:Q 2/6B.7B.8B.9B.TB pass pass pass";
    assert_eq!(refusal(led, "2S"), "it must play the wished rank");
    assert_eq!(wish(&format!("{led} QB")), None);
}

#[test]
fn a_leader_who_holds_the_wished_rank_cannot_lead_another_bomb() {
    // Seat 1 has the wished king, but in no straight.
    let hands = [
        "mahjong 2R 2G 3R 4R 6R 7G 8R 9R TR JG 5B 9S phoenix",
        "QR QG QB QS 2B 3G 4G 5G 6B 8G 9G TG KG AR",
        "6G 7B 8B 9B TB 2S 3B 4B JR JS 5R KB AG dog",
        "3S 4S 6S 7R 7S 8S KS 5S JB TS KR AB AS dragon",
    ];
    let (wish, queens) = ("mahjong.2R.3R.4R.5B wish:K", "QR.QG.QB.QS");
    assert_eq!(TestTable::new(hands, wish).act(queens), Ok(()), "on a trick it may fall");
    let mut game = TestTable::new(hands, &format!("{wish} 2B.3G.4G.5G.6B pass pass pass"));
    let (bomb, legal) = (queens.parse().unwrap(), Tichu::legal_actions(game.view()));
    assert!(legal.contains(&"KG".parse().unwrap()) && !legal.contains(&bomb));
    assert_eq!(game.act(queens).unwrap_err().0, "it must play the wished rank");

    let stored = |action: &str| {
        let (mut state, mut view) = (game.state.clone(), game.views[1].clone());
        let out = &mut |_: SeatSet, event: &Event| view.observe(event).unwrap();
        Tichu::apply_stored(&mut state, seat(1), action.parse().unwrap(), out)
    };
    assert!(stored(queens).is_ok() && stored("AR").is_err());
}

#[test]
fn a_bomb_can_take_a_trick_after_all_have_passed_and_play_goes_on_from_it() {
    let mut game = TestTable::after(&format!("dragon pass pass pass 1/{FIVES} pass pass"));
    assert_eq!(game.view().seat(), seat(0));
    game.act("pass").unwrap();
    let round = *game.view().table().round();
    assert_eq!((round.stage, round.turn, round.taken.0), (Stage::Playing, seat(1), [0, 45, 0, 0]));
}

#[test]
fn a_seat_is_told_the_same_whether_or_not_others_could_bomb() {
    let mut harmless = TestTable::HANDS;
    harmless[1] = "5R 5G 5B 6B 2B 3G 4G 7B 8G 9G TG QG KG AR";
    // What seat 0 gave away is the same in both deals.
    let mut armed = TestTable::HANDS;
    armed[2] = "9B 8B 7B 6B TB 2S 3B 4B JR JS QB KB AG dog";
    harmless[2] = "9B 8B 5S 6G TB 2S 3B 4B JR JS QB KB AG dog";
    let [armed, harmless] = [armed, harmless].map(|hands| {
        let mut game = TestTable::new(hands, "9R TG JR AB pass pass pass");
        let window = game.state.next();
        game.close_windows(None);
        (window, game.told[0].clone(), game.views[0].clone())
    });
    assert_eq!(armed, harmless);
    assert_eq!(armed.0, Next::Window(SeatSet::all(4)));
}

#[test]
fn a_view_refuses_what_contradicts_it() {
    let acted =
        |index, action: &str| Event::Acted { seat: seat(index), action: action.parse().unwrap() };
    let view = TestTable::after("9R").view().clone();
    for event in [
        acted(1, "AB"),
        acted(2, "JR"),
        Event::Closed,
        Event::Opens { leader: seat(2) },
        Event::Scored { points: [50, 50] },
        Event::Round { number: 2 },
        Event::Cards { seat: seat(1), cards: super::cards("2R") },
    ] {
        assert!(view.clone().observe(&event).is_err(), "{event:?}");
    }
    // Seat 0 gave the five of blue to seat 1, and holds the dragon.
    let mut game = TestTable::after("2R pass");
    game.close_windows(None);
    for (card, is_possible) in [("5B", false), ("dragon", false), ("AS", true)] {
        assert_eq!(game.views[0].clone().observe(&acted(2, card)).is_ok(), is_possible);
    }
    assert!(View::new(Rules::default(), seat(0)).observe(&acted(0, "2R")).is_err());
}
