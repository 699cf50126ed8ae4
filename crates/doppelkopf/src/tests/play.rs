use ggzbot_core::cards::Card;

use super::*;
use crate::public_state::PublicState;

fn game(game: &TestTable) -> (String, usize, usize) {
    let table = game.table();
    (table.contract().unwrap().to_string(), table.declarer().unwrap().index(), table.turn().index())
}

fn parties(view: &View) -> String {
    let letter = |party: Party| if party == Party::Re { 'R' } else { 'K' };
    Seat::all(SEATS).map(|seat| view.party_of(seat).map_or('?', letter)).collect()
}

fn winner(rules: Rules, contract: Contract, cards: &str) -> usize {
    let mut public = PublicState::new(&rules, contract, seat(0));
    for card in cards.split(' ').map(|name| name.parse::<Card>().unwrap()) {
        public.advance(public.order.card_id(card).unwrap());
    }
    public.turn.index()
}

#[test]
fn a_solo_outranks_a_marriage_and_the_earlier_seat_a_later_one() {
    let reservations = "0:marriage 1:healthy 2:solo-aces 3:solo-jacks";
    assert_eq!(game(&TestTable::new(MARRIED, reservations)), ("solo-aces".into(), 2, 0));
    let from_three = TestTable::under(Rules { first: seat(3), ..Rules::default() }, MARRIED);
    let table = from_three.then("3:solo-jacks 0:marriage 1:solo-aces 2:healthy");
    assert_eq!(game(&table), ("solo-jacks".into(), 3, 3));
    assert_eq!(TestTable::new(NORMAL, "").refusal("0:marriage"), "it lacks a queen of clubs");
}

#[test]
fn a_compulsory_solo_outranks_all_and_its_soloist_leads() {
    let rules = Rules { owes_solo: [seat(0), seat(3)].into_iter().collect(), ..Rules::default() };
    let after = |reservations| game(&TestTable::under(rules, MARRIED).then(reservations));
    assert_eq!(after("0:marriage 1:solo-aces 2:healthy 3:solo-jacks"), ("solo-jacks".into(), 3, 3));
    assert_eq!(after("0:marriage 1:solo-aces 2:healthy 3:healthy"), ("solo-aces".into(), 1, 0));
    let forced = TestTable::under(Rules { forced_solo: true, first: seat(2), ..rules }, MARRIED);
    assert_eq!(forced.refusal("2:solo-aces"), "another seat must play its solo");
    assert_eq!(forced.then("2:healthy").refusal("3:healthy"), "it must play its solo");
}

#[test]
fn a_reservation_that_is_outranked_stays_secret() {
    let [one, other] = ["0:marriage", "0:solo-clubs"].map(|action| {
        let rules = Rules { owes_solo: SeatSet::only(seat(2)), ..Rules::default() };
        TestTable::under(rules, MARRIED).then(action).then("1:healthy 2:solo-aces 3:healthy").views
    });
    assert_eq!(one[1..], other[1..]);
}

#[test]
fn the_ten_of_hearts_is_a_trump_only_where_a_suit_is() {
    let hearts = TestTable::new(NORMAL, HEALTHY).then("H9");
    assert_eq!(hearts.refusal("HT"), "it must follow suit");
    let rules = Rules::default();
    for contract in [Contract::Normal, Contract::ClubsSolo, Contract::HeartsSolo] {
        assert_eq!(winner(rules, contract, "SA HT CQ HT"), 1);
    }
    for solo in ["solo-queens", "solo-jacks", "solo-aces"] {
        assert_eq!(winner(rules, solo.parse().unwrap(), "HK HT HA HA"), 2);
        assert_eq!(winner(rules, solo.parse().unwrap(), "S9 HT DA HT"), 0);
        let game = TestTable::new(NORMAL, &format!("0:{solo} 1:healthy 2:healthy 3:healthy H9"));
        assert!(game.allows("HT"));
    }
    assert_eq!(winner(rules, Contract::QueensSolo, "CA DQ CJ SQ"), 3);
    assert_eq!(winner(rules, Contract::AcesSolo, "CJ CQ C9 CJ"), 1);
}

#[test]
fn the_second_ten_of_hearts_can_beat_the_first_and_no_other_twin_can() {
    let rules = Rules { second_ten_wins: true, ..Rules::default() };
    assert_eq!(winner(rules, Contract::Normal, "HT D9 HT CQ"), 2);
    assert_eq!(winner(rules, Contract::SpadesSolo, "CA HT C9 HT"), 3);
    assert_eq!(winner(rules, Contract::Normal, "CQ D9 CQ SQ"), 0);
    assert_eq!(winner(rules, Contract::AcesSolo, "HT H9 HT HK"), 0);
    assert_eq!(winner(rules, Contract::JacksSolo, "CJ SJ CJ DJ"), 0);
}

#[test]
fn without_nines_a_deal_has_ten_tricks_and_all_the_eyes() {
    let (rules, mut rng) = (Rules { nines: false, ..Rules::default() }, BotRng::seeded(1));
    let referee = random_position(&rules, Contract::Normal, 48, &mut rng);
    let table = referee.state().table();
    assert!(table.plays().all(|(_, card)| eyes(card) > 0) && table.plays().count() == 40);
    assert_eq!(Seat::all(SEATS).map(|seat| table.eyes(seat)).sum::<u8>(), 240);
}

#[test]
fn parties_show_only_through_the_play() {
    let start = TestTable::new(NORMAL, HEALTHY);
    assert_eq!(start.views.each_ref().map(parties), ["R???", "?R??", "??K?", "???K"]);
    let queen = start.clone().then("CQ");
    assert_eq!(queen.views.each_ref().map(parties), ["R???", "RRKK", "R?K?", "R??K"]);
    // Seats 0 and 1 could still have a silent marriage, as far as seat 3 knows.
    let kontra = start.then("2:kontra");
    assert_eq!(kontra.views.each_ref().map(parties), ["R?K?", "?RK?", "??K?", "??KK"]);
}

#[test]
fn a_silent_marriage_shows_with_the_second_queen() {
    let actions = "0:re CQ DK DJ D9";
    let [silent, normal] =
        [MARRIED, NORMAL].map(|hands| TestTable::new(hands, HEALTHY).then(actions));
    assert_eq!(silent.views[2..], normal.views[2..]);
    assert_eq!(silent.state.next(), normal.state.next());
    assert_eq!(silent.views.each_ref().map(parties), ["RKKK", "RK??", "R?K?", "R??K"]);
    assert_eq!(parties(&silent.then("CQ").views[3]), "RKKK");
}

#[test]
fn a_marriage_takes_the_first_other_winner_of_three_tricks() {
    let start = TestTable::new(MARRIED, MARRIAGE);
    assert_eq!(parties(&start.views[2]), "R???");
    assert_eq!(parties(&start.clone().then("D9 DK DJ HQ").views[2]), "RKKR");
    let two = start.then("CA C9 CK CK HA H9 HA HK");
    assert_eq!(parties(&two.clone().then("S9 SK SA S9").views[1]), "RKRK");
    assert_eq!(parties(&two.then("SA SK SK S9 S9 ST SA ST").views[1]), "RKKK");
}
