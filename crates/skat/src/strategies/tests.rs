use std::collections::HashMap;

use ggzbot_ai::determinization::expectation;
use ggzbot_ai::{Determinizer, Policy, Simulator};
use ggzbot_core::{Ask, BotRng, Explanation, Game, Seat};

use super::possible_deals::PossibleDeals;
use super::search::belief::Belief;
use super::*;
use crate::layout::{cards_at, lay_out, pairs};
use crate::models::BidContext;
use crate::planning::{Deal, PickedUp};
use crate::play::Play;
use crate::tests::{TestTable, cards, seat};
use crate::{Contract, Event, Kind, SEATS, View};

const CLUBS: &str = "pass pass 18 pick_up discard:KD discard:QD clubs";

fn ask(strategy: &str, view: &View) -> (String, Explanation) {
    let mut player = strategies().recipe(strategy).unwrap().make();
    let legal = Skat::legal_actions(view);
    let action = player.decide(view, &Ask::new(&legal, None), &mut BotRng::seeded(1));
    (action.unwrap().to_string(), player.explain().unwrap())
}

fn choice(strategy: &str, hands: [&str; SEATS], actions: &str) -> String {
    ask(strategy, TestTable::new(hands, actions).view()).0
}

#[test]
fn every_deal_that_fits_a_defenders_knowledge_is_equally_likely() {
    // Rearhand has shown that he has no trump left, and no spade.
    let tricks = "JC 7C JD JS 8C 8H AS 9S 7S TS QS 8S 9C JH 9H KS 9D QC";
    let game = TestTable::after(&format!("{CLUBS} {tricks}"));
    let view = &game.views[1];
    let (mut deals, mut rng, mut counts) =
        (PossibleDeals::new(view).unwrap(), BotRng::seeded(1), HashMap::new());
    // The declarer has no spade either, but none is left. Rearhand has 4 of the 7 red cards, and
    // the declarer 4 of the other 6 cards.
    let expected = 35 * 15;
    for _ in 0..100 * expected {
        let deal = deals.draw(&mut rng);
        assert_eq!(deal.hands[seat(1)], view.hand());
        assert!((deal.hands[seat(2)] & cards("AC TC KC")).is_empty());
        *counts.entry(deal.hands.0).or_insert(0.0f64) += 1.0;
    }
    let chi_square: f64 = counts.values().map(|count| (count - 100.0).powi(2) / 100.0).sum();
    assert_eq!(counts.len(), expected);
    assert!(chi_square < 629.8, "past the 0.1 % point for 524 degrees: {chi_square}");
}

#[test]
fn mc_takes_the_points_when_every_card_wins() {
    let actions = format!("{CLUBS} JC 7C JD JS 8C 8H AS 9S 7S TS QS 8S AC JH 9H AH KH 7H TH QH");
    let (card, Explanation { reason, candidates, .. }) =
        ask("mc", TestTable::after(&actions).view());
    assert!(candidates.iter().filter(|(_, wins)| *wins == 100.0).count() > 1, "{candidates:?}");
    assert!(reason.contains("100 sampled deals") && card.ends_with('C'), "{card} {reason}");
}

#[test]
fn every_bidder_plays_a_strong_hand_and_passes_a_weak_one() {
    let weak =
        [TestTable::HANDS[0], "8C KS QS 9S KH QH 8H 8D 9D TD", "JH JD 7C 8S 7S AH TH 9H AD 7D"];
    for strategy in ["rules", "mc", "search"] {
        assert_eq!(choice(strategy, TestTable::HANDS, "18"), "hold", "{strategy}");
        assert_eq!(choice(strategy, weak, ""), "pass", "{strategy}");
    }
}

#[test]
fn a_safe_null_is_played_open() {
    let hands = [
        "7C 8C 9C 7S 9S JS 7H 8H 7D 9D",
        "JC TC QC 8S TS 9H TH JH 8D TD",
        "KC AC QS KS AS QH KH AH JD QD",
    ];
    for strategy in ["rules", "search"] {
        assert_eq!(choice(strategy, hands, "46"), "hold", "{strategy}");
        assert_eq!(choice(strategy, hands, "pass pass 18"), "null_hand_ouvert", "{strategy}");
    }
}

#[test]
fn the_search_announces_what_cannot_fail() {
    let hands = [
        "JC JS JH JD AC TC KC AS TS AH",
        "QC 9C 8C KS QS 9S TH KH QH 7D",
        "7C 8S 7S 9H 8H 7H AD TD 9D 8D",
    ];
    assert_eq!(choice("search", hands, "pass pass 18"), "grand_hand_ouvert");
}

#[test]
fn a_jack_in_the_skat_does_not_lead_into_an_overbid_game() {
    // Hearts without two are worth 30, but with the jack of clubs only 20.
    let hands = [
        "JH JD AH TH KH 9H AS TS AD 7C",
        "JS QH 8H KS QS 9S TD KD AC KC",
        "7H 8S 7S QD 9D 8D TC QC 9C 8C",
    ];
    let actions = "pass pass 30 pick_up discard:7C discard:7D";
    for strategy in ["rules", "mc", "search"] {
        assert_eq!(choice(strategy, hands, actions), "grand", "{strategy}");
    }
}

#[test]
fn a_hand_game_is_worth_less_when_the_skat_could_overbid_it() {
    let (policy, ten) = (&AGENT.get().unwrap().policy, cards("JD AH TH KH QH 9H 8H AS TS AC"));
    let worth = |bid| {
        let (context, mut worth) = (BidContext { seat: Seat::FIRST, bid, rival_bid: 18 }, 0.0);
        policy.hand_plans(ten, &context, |plan| {
            if plan.holding.contract.to_string() == "hearts_hand" {
                worth = plan.worth;
            }
        });
        worth
    };
    assert!(worth(30) > worth(50) + 10.0, "{} {}", worth(30), worth(50));
}

#[test]
fn defenders_give_points_to_a_partner_and_none_to_the_declarer() {
    for strategy in ["rules", "search"] {
        let gives_points = |trick| {
            let actions = format!("{CLUBS} JC 7C JD {trick}");
            ["AD", "TD"].contains(&&*choice(strategy, TestTable::HANDS, &actions))
        };
        assert_eq!(["9C JH", "JS 8C"].map(gives_points), [true, false], "{strategy}");
    }
}

#[test]
fn sampled_deals_reflect_the_declaration_and_the_auction() {
    let agent = AGENT.get().unwrap();
    let held = |actions: &str, holder: usize, wanted| {
        let game = TestTable::after(actions);
        let mut belief = Belief::new(&game.views[2], &agent.policy, &agent.net).unwrap();
        let deals = belief.sample(2000, &mut BotRng::seeded(1));
        expectation(&deals, |deal| (deal.hands[seat(holder)] & wanted).len() as f64)
    };
    // By chance alone the declarer would hold 4.5 of the ten unseen trumps.
    assert!(held(CLUBS, 0, Kind::ALL[3].trumps()) > 5.3);
    let jacks = cards("JC JS JH");
    assert!(held("18 hold 20 pass", 1, jacks) > held("pass", 1, jacks) + 0.5);
}

#[test]
fn open_needs_every_hand_and_then_finds_the_dearest_game() {
    let game = TestTable::after("pass pass 18");
    let mut view = game.view().clone();
    for seat in Seat::all(SEATS) {
        Skat::observe(&mut view, &Event::Cards { seat, cards: game.state.hand(seat) }).unwrap();
    }
    Skat::observe(&mut view, &Event::Skat { cards: game.state.skat() }).unwrap();
    assert!(strategies().recipe("open").unwrap().sees_all_hands);
    assert_eq!(ask("open", &view).0, "grand_hand_schneider");
}

#[test]
fn the_portable_path_plays_like_the_tuned_one() {
    let (policy, mut rng) = (&AGENT.get().unwrap().policy, BotRng::seeded(1));
    for (seed, kind) in (0..).zip(Kind::ALL.repeat(30)) {
        let deal = Deal::shuffled(&mut rng);
        let play = Play::new(seat(1), Contract::plain(kind, false), deal.hands, deal.skat);
        let mut portable = play;
        while let Some(player) = portable.next_to_move() {
            policy.step(&mut portable, player, seed).unwrap();
        }
        assert_eq!(policy.rollout(play, seed), portable);
    }
}

#[test]
fn any_twelve_cards_have_a_plan_at_any_bid() {
    let (policy, mut rng) = (&AGENT.get().unwrap().policy, BotRng::seeded(1));
    let odd =
        ["JC JS JH JD AC TC KC QC 9C 8C 7C 7D", "7C 8C 9C 7S 8S 9S 7H 8H 9H 7D 8D 9D"].map(cards);
    let dealt =
        (0..100).map(|_| Deal::shuffled(&mut rng)).map(|deal| deal.hands[seat(0)] | deal.skat);
    for (twelve, bid) in odd.into_iter().chain(dealt).zip([18, 60, 264].into_iter().cycle()) {
        let context = BidContext { seat: seat(1), bid, rival_bid: 18 };
        let pair = pairs(lay_out(Kind::Grand, twelve)).last().unwrap();
        for discarded in [0, pair & (pair - 1), pair].map(|cards| cards_at(Kind::Grand, cards)) {
            let cards = PickedUp { twelve, discarded };
            let best = policy.best_plan(cards, &context).map(|plan| plan.holding);
            for plan in [best, rule_based::plan(cards, &context)].map(Option::unwrap) {
                assert!(plan.fits(cards) && plan.contract.may_follow(bid), "{twelve} {plan:?}");
            }
        }
    }
}

#[test]
fn a_pass_beside_a_gain_names_the_margin_that_was_missed() {
    for (actions, margin) in [("pass", "less 900 for"), ("18 pass", "less 950 for")] {
        let game = TestTable::new([1, 2, 0].map(|index| TestTable::HANDS[index]), actions);
        let (action, explanation) = ask("search:caution=900,rival_caution=950", game.view());
        assert_eq!(action, "pass");
        assert!(explanation.reason.contains(margin), "{explanation:?}");
    }
}

#[test]
fn the_auction_is_searched_and_each_call_has_a_value_and_an_error() {
    let (_, explanation) = ask("search", TestTable::after("18").view());
    let [(hold, lead), (pass, _)] = &explanation.candidates[..] else { panic!("{explanation:?}") };
    assert!(hold == "hold" && pass == "pass" && *lead > 50.0, "{explanation:?}");
    assert!(explanation.errors.len() == 2 && explanation.reason.contains("sampled deals"));
}
