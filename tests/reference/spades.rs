//! Hands whose tricks and points agree with OpenSpiel, and deals that other solvers have solved.

use ggzbot::cards::{Card, CardSet};
use ggzbot::game::{DealSource, Game, Seat, SeatSet, Seed};
use ggzbot::games::spades::{Action, Bid, Event, NilTricks, Rules, Score, Spades, State};

use crate::{Row, numbers, rows, solve};

/// From `spades.hearts.diamonds.clubs`.
fn hand(text: &str) -> CardSet {
    let suits = text.split('.').zip("SHDC".chars());
    let names =
        suits.flat_map(|(ranks, suit)| ranks.chars().map(move |rank| format!("{rank}{suit}")));
    names.map(|name| name.parse::<Card>().unwrap()).collect()
}

/// Counts the cards that the referee accepts, and those that a seat's view offers.
fn choices(state: &State, rules: &Rules) -> (usize, usize) {
    let seat = state.table().turn();
    let accepts = |&card: &Card| {
        let mut unheard = |_: SeatSet, _: &Event| {};
        Spades::apply(&mut state.clone(), seat, Action::Play(card), &mut unheard).is_ok()
    };
    let mut view = Spades::sit(rules, seat);
    Spades::observe(&mut view, &Spades::snapshot(state, seat)).unwrap();
    (CardSet::DECK.iter().filter(accepts).count(), Spades::legal_actions(&view).len())
}

fn check(row: &Row) {
    let (id, mut rules) = (&row["id"], Rules::default());
    (rules.nil_tricks_count, rules.max_hands) = (NilTricks::Contract, 1);
    let before = numbers(&row["score_before"]);
    let scores = [0, 1].map(|team| Score { points: before[team], bags: (before[team] % 10) as u8 });
    let hands = ["north", "east", "south", "west"].map(|seat| hand(&row[seat]));
    let (west, deals) = (Seat::new(3, 4).unwrap(), DealSource::new(Seed::new(0)));
    let mut state = State::with_deal(&rules, scores, west, hands, deals).unwrap();
    let act = |state: &mut State, action| {
        let (seat, mut unheard) = (state.table().turn(), |_: SeatSet, _: &Event| {});
        Spades::apply(state, seat, action, &mut unheard)
            .unwrap_or_else(|e| panic!("{id}: {action}: {e}"));
    };
    for bid in numbers(&row["bids"]) {
        act(&mut state, Action::Bid(if bid == 0 { Bid::Nil } else { Bid::Tricks(bid as u8) }));
    }
    for (card, count) in row["play"].split_whitespace().map(|play| play.split_once('/').unwrap()) {
        let (accepted, offered) = choices(&state, &rules);
        assert_eq!(accepted, count.parse::<usize>().unwrap(), "row {id} at {card}");
        // A snapshot does not say whether spades are broken.
        let is_lead = state.table().trick().suit().is_none();
        assert!(offered == accepted || is_lead, "row {id} at {card}");
        act(&mut state, card.parse().unwrap());
    }
    let tricks: Vec<i32> = Seat::all(4).map(|seat| state.table().tricks(seat).into()).collect();
    assert_eq!(tricks, numbers(&row["tricks"]), "row {id}");
    let points = [0, 1].map(|team| state.table().scores()[team].points - before[team]);
    assert_eq!(points[..], numbers(&row["points"]), "row {id}");
}

#[test]
#[ignore = "needs GGZBOT_REFERENCE"]
fn engine_hands_give_the_same_choices_tricks_and_points() {
    rows("spades", &["north", "bids", "play", "points"]).iter().for_each(check);
}

#[test]
#[ignore = "needs GGZBOT_REFERENCE"]
fn solved_deals_have_the_same_values_as_spades_and_as_bridge() {
    let rows = rows("spades", &["north", "leader", "spades_ns"]);
    let compare = |column: &str, flags: &[&str]| {
        let values = solve("spades", &rows, &["north", "east", "south", "west", "leader"], flags);
        for (row, value) in rows.iter().zip(values) {
            assert_eq!(value.to_string(), row[column], "{column} of {row:?}");
        }
    };
    compare("spades_ns", &[]);
    for leader in ["n", "e", "s", "w"] {
        compare(&format!("bridge_ns_lead_{leader}"), &["--bridge", "--leader", leader]);
    }
}
