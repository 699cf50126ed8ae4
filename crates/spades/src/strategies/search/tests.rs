//! Positions in which people complain of bots as partners, and others that turn on the score.

use std::cell::RefCell;

use ggzbot_ai::Determinizer;
use ggzbot_ai::determinization::{Weighted, expectation};
use ggzbot_core::{DealSource, Game, Next, Referee, Seat, SeatSet, Seed};

use super::*;
use crate::models::Turn;
use crate::table::TRUMPS;
use crate::tests::TestPosition;
use crate::{BidVariant, NilTricks, Rules, State, strategies};

impl TestPosition<'_> {
    /// Checks the choices of a strategy from several seeds.
    #[track_caller]
    fn expect(self, strategy: &str, allowed: &[&str]) -> Self {
        let (view, recipe) = (self.view(), strategies().recipe(strategy).unwrap());
        let legal = Spades::legal_actions(&view);
        for mut rng in (0..3).map(BotRng::seeded) {
            let choice = recipe.make().decide(&view, &Ask::new(&legal, None), &mut rng).unwrap();
            assert!(allowed.contains(&&*choice.to_string()), "{strategy}: {choice}");
        }
        self
    }
}

#[test]
fn it_keeps_its_winners_while_covering_a_nil() {
    let position = TestPosition::new("6 3 nil 3", "AS AH 2C").after([4, 3, 0, 3], "KD 2D 3D");
    position.expect("best", &["2C"]).expect("static", &["AH"]);
}

#[test]
fn it_keeps_its_winners_while_attacking_a_nil() {
    let position = TestPosition::new("4 5 3 nil", "KS 4S 9C").after([3, 4, 3, 0], "AS 3S 2S");
    position.expect("best", &["4S"]).expect("static", &["KS"]);
}

#[test]
fn it_bids_up_opposite_a_nil() {
    let hand = "AS QS 9S 7S KH QH 9H AD QD TD KC JC 9C";
    TestPosition::new("- - nil 2", hand).expect("best", &["6", "7"]).expect("static", &["5"]);
    TestPosition::new("- - 5 2", hand).expect("best", &["3", "4", "5"]);
}

#[test]
fn it_takes_a_bag_to_set_the_opponents_and_ducks_when_nothing_is_at_stake() {
    let position = |bids| TestPosition::new(bids, "AH 2H 2C").after([3, 3, 2, 2], "5H 3H KH");
    for bags in [0, 7, 9] {
        position("2 4 2 4").at([(100, bags), (100, 0)]).expect("best", &["AH"]);
    }
    position("2 2 2 2").at([(100, 8), (100, 0)]).expect("best", &["2H"]);
}

#[test]
fn it_takes_a_bag_whose_point_wins_the_game() {
    let position = TestPosition::new("3 3 3 2", "AH 2H").after([3, 3, 3, 2], "5H 3H KH");
    position.at([(439, 0), (300, 0)]).expect("best", &["AH"]);
}

#[test]
fn it_gambles_only_when_a_sound_bid_would_lose_the_game() {
    let position = TestPosition::new("- 3 4 3", "QS 5S 2S KH 4H 3H 9D 6D 2D AC 7C 4C 3C");
    position.expect("best", &["1", "2", "3"]);
    let desperate = position.at([(390, 0), (460, 0)]);
    desperate.expect("best", &["nil"]).expect("best:nil=false", &["2", "3", "4", "5"]);
}

#[test]
fn it_bids_blind_nil_only_from_far_behind() {
    let rules = Rules { double_nil: 200, ..Rules::default() };
    let position = TestPosition { rules, ..TestPosition::new("- 3 6 2", "") };
    position.expect("best", &["look"]).at([(290, 0), (470, 0)]).expect("best", &["blind_nil"]);
}

#[test]
fn it_stays_under_301_where_that_is_the_rule() {
    let position = TestPosition::new("- 2 1 2", "AS KS QS JS 9S AH KH 3H AD 6D 2D 7C 4C");
    for (variant301, allowed) in [(false, ["6", "7", "8"]), (true, ["0", "1", "2"])] {
        let rules = Rules { max_hands: 1, variant301, ..Rules::default() };
        TestPosition { rules, ..position }.at([(260, 0), (100, 0)]).expect("best", &allowed);
    }
}

/// Plays a game among four of a strategy, and shows `look` each turn's view, history and truth.
fn play(rules: Rules, strategy: &str, mut look: impl FnMut(&View, &History, &State)) -> u32 {
    let (recipe, mut rng) = (strategies().recipe(strategy).unwrap(), BotRng::seeded(1));
    let seated = |seat| (recipe.make(), History::starting_at(&Spades::sit(&rules, seat)));
    let mut players: Vec<_> = Seat::all(4).map(seated).collect();
    let events = RefCell::new(Vec::new());
    let out = &mut |to: SeatSet, event: &Event| events.borrow_mut().push((to, event.clone()));
    let deals = DealSource::new(Seed::new(2));
    let mut referee = Referee::<Spades>::start(&rules, deals, SeatSet::EMPTY, out).unwrap();
    while let Next::Turn(seat) = referee.next() {
        for (to, event) in events.take() {
            for seat in to.iter() {
                players[seat.index()].0.observe(&event);
                players[seat.index()].1.observe(&event);
            }
        }
        let (player, history) = &mut players[seat.index()];
        let (view, legal) = (referee.view(seat), referee.legal(seat));
        look(view, history, referee.state());
        let action = player.decide(view, &Ask::new(&legal, None), &mut rng).unwrap();
        referee.apply(seat, action, out).unwrap();
        assert!(referee.state().table().hands_played() < 100, "no end under {rules:?}");
    }
    referee.state().table().hands_played()
}

#[test]
fn it_plays_to_the_end_under_every_option() {
    let plain = Rules { max_hands: 2, ..Rules::default() };
    let open = Rules { open_hands: true, double_nil: 200, ..plain };
    for rules in [
        Rules { double_nil: 100, minimum_bid: 4, nil_tricks_count: NilTricks::Contract, ..plain },
        Rules { nil_tricks_count: NilTricks::Overtricks, ..open },
        Rules { bid_variant: BidVariant::Whiz, zero_bids: false, nil_value: 0, ..plain },
        Rules { bid_variant: BidVariant::BlindNil, unmakeable_bids: true, ..plain },
        Rules { target_score: 0, low_score_loses: false, nil_value: 50, ..plain },
        Rules { variant301: true, ..Rules::default() },
    ] {
        assert!(play(rules, "search:playouts=40", |_, _, _| {}) > 0);
    }
}

fn drawn_deals(view: &View, history: &[Turn], count: usize) -> Vec<Weighted<Hands>> {
    let (nets, agent) = (NETS.get().unwrap(), AGENT.get().unwrap());
    let bidding = Bidding { nets: &nets, net: &agent.net, nil: true };
    let judges = Judges { bidding, policy: &agent.policy, locating: &agent.net };
    Belief::new(view, history, judges).unwrap().sample(count, &mut BotRng::seeded(3))
}

#[test]
fn drawn_deals_fit_the_voids_and_whiz_bids() {
    fit_under(BidVariant::Whiz);
    fit_under(BidVariant::Regular);
}

fn fit_under(bid_variant: BidVariant) {
    let rules = Rules { max_hands: 3, bid_variant, ..Rules::default() };
    play(rules, "static", |view, history, _| {
        let (table, deals) = (view.table(), drawn_deals(view, history.turns(), 12));
        assert!(!deals.is_empty());
        for Weighted { deal: hands, .. } in deals {
            assert_eq!(hands[view.seat()], view.hand());
            assert_eq!(table.played() | CardSet::union(hands.0), CardSet::DECK);
            for seat in Seat::all(4) {
                let dealt = hands[seat] | table.played_by(seat);
                assert_eq!(dealt.len(), 13);
                assert!(hands[seat].iter().all(|card| !table.is_void(seat, card.suit())));
                if let (Some(Bid::Tricks(spades)), BidVariant::Whiz) =
                    (table.bid(seat), bid_variant)
                {
                    assert_eq!((dealt & TRUMPS).len(), usize::from(spades));
                }
            }
        }
    });
}

#[test]
fn drawn_deals_give_the_high_cards_to_the_high_bidder() {
    let view = TestPosition::new("- nil 7 2", "5S 3S 2S KH 4H 3H 9D 6D 2D AC 7C 4C 3C").view();
    let (deals, ace) = (drawn_deals(&view, &[], 3000), "AS".parse().unwrap());
    let share = |seat: usize| expectation(&deals, |hands| hands.0[seat].contains(ace).into());
    assert!(share(1) < 0.05 && share(2) > 0.6, "{} {}", share(1), share(2));
}

#[test]
fn the_cards_played_help_to_place_the_others_even_against_another_style() {
    for strategy in ["search:playouts=0", "static"] {
        let mut placed = [0.0; 2];
        let rules =
            Rules { max_hands: 40, target_score: 0, low_score_loses: false, ..Rules::default() };
        play(rules, strategy, |view, history, state| {
            if view.table().tricks_left() != 6 {
                return;
            }
            for (placed, turns) in placed.iter_mut().zip([&[], history.turns()]) {
                let deals = drawn_deals(view, turns, 300);
                let right = |hands: &Hands| {
                    let right_of = |other| (hands[other] & state.hand(other)).len();
                    view.seat().others(4).map(right_of).sum::<usize>() as f64
                };
                *placed += expectation(&deals, right);
            }
        });
        assert!(placed[1] > 1.02 * placed[0], "{strategy}: {placed:?}");
    }
}
