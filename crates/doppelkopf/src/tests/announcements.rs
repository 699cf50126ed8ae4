use super::*;

/// Seat 0 wins each of these, with any deal of the tests.
const TRICKS: [&str; 4] = ["CA C9 CK CK", "HA H9 HA HK", "SA SK SK S9", "HT DK DJ D9"];

fn after_tricks(game: TestTable, count: usize) -> TestTable {
    game.then(&TRICKS[..count].join(" "))
}

#[test]
fn the_deadline_goes_by_the_speakers_own_cards() {
    let game = after_tricks(TestTable::new(NORMAL, HEALTHY), 1).then("HA H9");
    let actions = ["0:re", "1:re", "2:kontra", "3:kontra"];
    assert_eq!(actions.map(|action| game.allows(action)), [false, false, true, true]);
    assert_eq!(game.refusal("2:re"), "it is not of that party");
}

#[test]
fn a_partner_goes_on_but_repeats_nothing() {
    let game = TestTable::new(NORMAL, HEALTHY).then("0:re");
    assert_eq!(game.refusal("1:re"), "its party has said that already");
    assert_eq!(game.then("1:no90").refusal("0:no90"), "its party has said that already");
}

#[test]
fn a_step_is_skipped_only_while_it_is_still_allowed() {
    let start = TestTable::new(NORMAL, HEALTHY);
    let skipped = after_tricks(start.clone(), 1).then("1:no30");
    assert_eq!(skipped.table().announced(Party::Re), Some(Announcement::No30));
    assert!(!after_tricks(start.clone(), 2).allows("0:no90"));
    assert!(after_tricks(start.clone().then("0:re"), 2).allows("0:no60"));
    assert!(!after_tricks(start.clone().then("0:re"), 3).allows("0:no60"));
    assert!(after_tricks(start.then("0:no90"), 3).allows("0:no60"));
}

#[test]
fn a_reply_has_one_card_more_time_and_then_allows_no_denial() {
    let start = TestTable::new(NORMAL, HEALTHY);
    let late = after_tricks(start.clone().then("0:re"), 2);
    assert!(!late.allows("2:no90") && !late.then("2:kontra").allows("3:no90"));
    assert!(!after_tricks(start.clone().then("0:re"), 3).allows("2:kontra"));
    assert!(after_tricks(start.clone().then("0:no60"), 4).allows("2:kontra"));
    assert!(after_tricks(start.then("0:re 2:kontra"), 2).allows("3:no90"));
}

#[test]
fn a_marriage_holds_announcements_back_and_puts_the_deadlines_off() {
    let start = TestTable::new(MARRIED, MARRIAGE);
    assert_eq!(after_tricks(start.clone(), 2).refusal("0:re"), "the marriage is not yet decided");
    let second = after_tricks(start.clone(), 1).then("D9 DK DJ HQ");
    assert!(second.allows("3:re") && !second.then("HK").allows("3:re"));
    let alone = after_tricks(start, 3).then("HT");
    assert_eq!(["0:re", "1:kontra"].map(|action| alone.allows(action)), [false, true]);
}

#[test]
fn without_nines_every_deadline_is_two_cards_lower() {
    let hands = [
        "HT CQ SQ CJ DA CA CT SA HA DK",
        "HT CQ HQ SJ DT CA ST SK HK DK",
        "SQ DQ CJ HJ DA CT CK SA SK HA",
        "HQ DQ SJ HJ DJ DJ DT CK ST HK",
    ];
    let start = TestTable::under(Rules { nines: false, ..Rules::default() }, hands).then(HEALTHY);
    let game = start.then("CA CA CK CK HA");
    assert_eq!(["0:re", "1:re"].map(|action| game.allows(action)), [false, true]);
}

#[test]
fn a_seat_is_asked_even_when_its_own_party_has_nothing_to_say() {
    let game = TestTable::new(NORMAL, HEALTHY).then("0:schwarz");
    assert_eq!(game.state.next(), Next::Window([1, 2, 3].map(seat).into_iter().collect()));
    assert_eq!(Doppelkopf::legal_actions(&game.views[1]), [Action::Decline]);
    assert_eq!(game.clone().then("1:decline").views[2], game.views[2]);
}

#[test]
fn a_table_can_allow_announcements_only_on_ones_turn() {
    let rules = Rules { out_of_turn: false, ..Rules::default() };
    let game = TestTable::under(rules, NORMAL).then(HEALTHY).then("0:re");
    assert_eq!(game.state.next(), Next::Turn(seat(0)));
    assert!(!game.allows("2:kontra") && game.then("CA C9").allows("2:kontra"));
}
