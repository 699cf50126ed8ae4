use std::time::{Duration, Instant};

use ggzbot_ai::Determinizer;
use ggzbot_ai::determinization::{Weighted, expectation};
use ggzbot_core::{Ask, BotRng, Explanation, Game, Seat};

use super::search::belief::{Belief, Hands};
use super::*;
use crate::models::AGENT;
use crate::tests::{TestTable, cards, seat};
use crate::{Action, CardSet, Event, Rules, SEATS, View};

fn ask(strategy: &str, view: &View, deadline: Option<Instant>) -> (String, Explanation) {
    let mut player = strategies().recipe(strategy).unwrap().make();
    let legal = Tichu::legal_actions(view);
    let action = player.decide(view, &Ask::new(&legal, deadline), &mut BotRng::seeded(1));
    assert!(legal.contains(action.as_ref().unwrap()));
    (action.unwrap().to_string(), player.explain().unwrap())
}

fn choice(strategy: &str, hands: [&str; SEATS], actions: &str) -> String {
    ask(strategy, TestTable::new(hands, actions).view(), None).0
}

/// Seat 0 can go out in three plays that are hard to beat.
const STRONG: [&str; SEATS] = [
    "mahjong 2R 3G 4R 5R 6R 7G 8R 9R TR AR AG AB dragon",
    "2G 2B 3R 4G 5G 7R 8G 9G JR JG QR KR KG dog",
    "2S 3B 4B 5B 6G 6B 8B 9B TG JB QG QB KB phoenix",
    "3S 4S 5S 6S 7B 7S 8S 9S TB TS JS QS KS AS",
];

fn on_eight_cards(strategy: &str, hand: &str) -> String {
    let mut view = Tichu::sit(&Rules::default(), seat(0));
    view.observe(&Event::Cards { seat: seat(0), cards: cards(hand) }).unwrap();
    ask(strategy, &view, None).0
}

#[test]
fn greedy_keeps_combinations_whole_and_leaves_its_partner_the_trick() {
    assert_eq!(choice("greedy", TestTable::HANDS, "4R"), "6G");
    assert_eq!(choice("greedy", TestTable::HANDS, "4R pass"), "pass");
    assert!(choice("greedy", STRONG, "").starts_with("mahjong.2R.3G"));
}

#[test]
fn strong_hands_call_and_weak_ones_do_not() {
    for strategy in ["evaluator", "evaluator:weights=paper", "search"] {
        assert_eq!(choice(strategy, STRONG, ""), "tichu", "{strategy}");
        assert_ne!(choice(strategy, STRONG, "2R"), "tichu", "{strategy}");
        assert_ne!(choice(strategy, STRONG, "2/tichu"), "tichu", "{strategy}");
        let on_eight = |hand| on_eight_cards(strategy, hand);
        assert_eq!(on_eight("dragon phoenix AR AG AB KR KG KB"), "grand", "{strategy}");
        assert_eq!(on_eight("dog 2R 3G 5B 7R 8G TB JR"), "decline", "{strategy}");
    }
    assert_ne!(choice("search:tichu=1", STRONG, ""), "tichu");
}

#[test]
fn the_evaluator_explains_itself_by_its_partition_and_features() {
    let actions = "tichu mahjong.2R.3G.4R.5R.6R.7G.8R.9R.TR wish:none pass pass pass";
    let (action, explanation) = ask("evaluator", TestTable::new(STRONG, actions).view(), None);
    let (kept, reason) = (if action == "dragon" { "AAA" } else { "dragon" }, explanation.reason);
    assert!(reason.starts_with(&format!("it keeps [{kept}]; initiative ")), "{reason}");
    assert!(reason.contains("few combinations 0.75"), "{reason}");
}

#[test]
fn the_search_bombs_a_caller_who_is_about_to_go_out() {
    let hands = [
        "mahjong 2R 3G 4R 5R 6R 7G 8R 9R TR JG QR KR dragon",
        "2G 2B 3R 4G 5G 7R 8G 9G JR QG AR AG AB AS",
        "2S 3B 4B 5B 6G 6S 8B 9S TG JB QB KG KB dog",
        "3S 4S 5S 6B 7B 7S 8S 9B TB TS JS QS KS phoenix",
    ];
    let actions = "tichu mahjong.2R.3G.4R.5R.6R.7G.8R.9R.TR.JG.QR.KR wish:none pass pass pass";
    assert_eq!(ask("search", &TestTable::new(hands, actions).views[1], None).0, "AR.AG.AB.AS");
}

fn sampled_deals(view: &View, count: usize) -> Vec<Weighted<Hands>> {
    let agent = AGENT.get().unwrap();
    Belief::new(view, &agent.policy, &agent.net).unwrap().sample(count, &mut BotRng::seeded(1))
}

#[test]
fn sampled_deals_fit_the_gifts_the_hand_sizes_and_an_open_wish() {
    let mut game = TestTable::after("mahjong wish:7 pass 7B pass");
    let view = game.view();
    let deals: Vec<_> = sampled_deals(view, 200).into_iter().map(|sampled| sampled.deal).collect();
    assert!(deals.len() > 50);
    for hands in &deals {
        let all = view.table().played() | CardSet::union(hands.0);
        assert_eq!((all, hands[seat(0)]), (CardSet::DECK, view.hand()));
        for (other, gift) in Seat::all(SEATS).skip(1).zip(view.given().unwrap()) {
            assert_eq!(hands[other].len(), view.table().hand_size(other));
            assert!((hands[other] | view.table().played()).contains(gift));
        }
        assert!(!hands[seat(1)].meets(CardSet::of_rank(7)));
    }
    assert!(deals.iter().any(|hands| hands[seat(1)] != deals[0][seat(1)]));
}

#[test]
fn a_caller_is_thought_to_hold_the_high_cards() {
    let high_cards = |actions| {
        let deals = sampled_deals(TestTable::after(actions).view(), 400);
        expectation(&deals, |hands| hands[seat(3)].above(13).len() as f64)
    };
    assert!(high_cards("3/tichu") > high_cards("") + 0.5);
}

#[test]
fn a_search_with_no_time_left_still_answers() {
    let past = Instant::now().checked_sub(Duration::from_millis(1));
    let (action, explanation) = ask("search:playouts=1000000", TestTable::after("4R").view(), past);
    assert!(action.parse::<Action>().is_ok());
    assert!(!explanation.reason.contains("sampled deals"), "{}", explanation.reason);
}

#[test]
fn grand_tichu_and_the_exchange_are_searched() {
    let mut view = Tichu::sit(&Rules::default(), seat(0));
    let mut searched = |hand, events: &[Event]| {
        events.iter().for_each(|event| view.observe(event).unwrap());
        view.observe(&Event::Cards { seat: seat(0), cards: cards(hand) }).unwrap();
        let explanation =
            (Tichu::legal_actions(&view).len() > 1).then(|| ask("search", &view, None).1);
        explanation.filter(|why| why.reason.contains("sampled deals")).map(|why| why.errors.len())
    };
    let eight = "dragon phoenix AR AG KR 7G 5B 2R";
    assert_eq!(searched(eight, &[]), Some(2));
    let all = "dragon phoenix AR AG KR 7G 5B 2R 3G 4S 9B 9S JR QG";
    searched(all, &[Event::Closed]);
    assert_eq!(searched(all, &[Event::Closed]), Some(6));
}
