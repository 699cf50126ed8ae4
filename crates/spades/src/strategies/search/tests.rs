//! Positions in which people complain of bots as partners, and others that turn on the score.

use ggzbot_ai::Determinizer;
use ggzbot_core::cards::{Card, Suit};
use ggzbot_core::{BySeat, DealSource, Game, Next, Referee, Seat, SeatSet, Seed};

use super::*;
use crate::table::TRUMPS;
use crate::{BidVariant, NilTricks, Rules, Score, Snapshot, State, strategies};

/// A turn of seat 0. Bids go round from there, with `-` for one yet to come.
#[derive(Clone, Copy, Default)]
struct Situation {
    rules: Rules,
    /// Points and bags: ours, then theirs.
    scores: [(i32, u8); 2],
    bids: &'static str,
    tricks: [u8; 4],
    /// The cards on the table, in the order of their play.
    trick: &'static str,
    hand: &'static str,
}

impl Situation {
    fn view(self) -> View {
        let bids: Vec<_> = self.bids.split(' ').map(|bid| bid.parse().ok()).collect();
        let mut trick = [None; 4];
        for (slot, card) in trick.iter_mut().rev().zip(self.trick.split_whitespace().rev()) {
            *slot = Some(card.parse().unwrap());
        }
        let hand = self.hand.parse().ok().filter(|hand: &CardSet| !hand.is_empty());
        let snapshot = Snapshot {
            scores: self.scores.map(|(points, bags)| Score { points, bags }),
            hands_played: 0,
            stage: if bids[0].is_some() { Stage::Playing } else { Stage::Bidding },
            turn: Seat::FIRST,
            looked: SeatSet::EMPTY,
            bids: BySeat(bids.try_into().unwrap()),
            tricks: BySeat(self.tricks),
            trick: BySeat(trick),
            hands: BySeat([hand, None, None, None]),
        };
        let mut view = Spades::sit(&self.rules, Seat::FIRST);
        Spades::observe(&mut view, &Event::Snapshot(Box::new(snapshot))).unwrap();
        view
    }

    /// The choices of a strategy from several seeds.
    fn choices(self, strategy: &str) -> Vec<String> {
        let (view, recipe) = (self.view(), strategies().recipe(strategy).unwrap());
        let mut legal = Vec::new();
        Spades::legal(&view, &mut legal);
        let choose = |seed| {
            let mut rng = BotRng::new(Seed::new(seed));
            recipe.make().decide(&view, &Ask::new(&legal, None), &mut rng).unwrap().to_string()
        };
        (0..3).map(choose).collect()
    }

    #[track_caller]
    fn expect(self, strategy: &str, allowed: &[&str]) -> Self {
        let choices = self.choices(strategy);
        assert!(
            choices.iter().all(|choice| allowed.contains(&&**choice)),
            "{strategy}: {choices:?}"
        );
        self
    }
}

#[test]
fn it_keeps_its_winners_while_covering_a_nil() {
    let situation = Situation { bids: "6 3 nil 3", tricks: [4, 3, 0, 3], ..Situation::default() };
    (Situation { trick: "KD 2D 3D", hand: "AS AH 2C", ..situation })
        .expect("best", &["2C"])
        .expect("static", &["AH"]);
}

#[test]
fn it_keeps_its_winners_while_attacking_a_nil() {
    let situation = Situation { bids: "4 5 3 nil", tricks: [3, 4, 3, 0], ..Situation::default() };
    (Situation { trick: "AS 3S 2S", hand: "KS 4S 9C", ..situation })
        .expect("best", &["4S"])
        .expect("static", &["KS"]);
}

#[test]
fn it_bids_up_opposite_a_nil() {
    let hand = "AS QS 9S 7S KH QH 9H AD QD TD KC JC 9C";
    let situation = Situation { hand, bids: "- - nil 2", ..Situation::default() };
    situation.expect("best", &["6", "7"]).expect("static", &["5"]);
    Situation { bids: "- - 5 2", ..situation }.expect("best", &["4", "5", "6"]);
}

#[test]
fn it_takes_a_bag_to_set_the_opponents_and_ducks_when_nothing_is_at_stake() {
    let situation = Situation {
        tricks: [3, 3, 2, 2],
        trick: "5H 3H KH",
        hand: "AH 2H 2C",
        ..Situation::default()
    };
    for bags in [0, 7, 9] {
        Situation { bids: "2 4 2 4", scores: [(100, bags), (100, 0)], ..situation }
            .expect("best", &["AH"]);
    }
    let decided = Situation { bids: "2 2 2 2", scores: [(100, 8), (100, 0)], ..situation };
    Situation { hand: "AH 2H 2C", ..decided }.expect("best", &["2H"]);
}

#[test]
fn it_takes_a_bag_whose_point_wins_the_game() {
    let situation = Situation {
        bids: "3 3 3 2",
        tricks: [3, 3, 3, 2],
        trick: "5S 3S KS",
        hand: "AS 2S",
        ..Situation::default()
    };
    Situation { hand: "AH 2H", trick: "5H 3H KH", scores: [(439, 0), (300, 0)], ..situation }
        .expect("best", &["AH"]);
}

#[test]
fn it_gambles_only_when_a_sound_bid_would_lose_the_game() {
    let situation = Situation {
        bids: "- 3 4 3",
        hand: "QS 5S 2S KH 4H 3H 9D 6D 2D AC 7C 4C 3C",
        ..Situation::default()
    };
    situation.expect("best", &["1", "2", "3"]);
    let desperate = Situation { scores: [(390, 0), (460, 0)], ..situation };
    desperate.expect("best", &["nil"]).expect("best:nil=false", &["2", "3", "4", "5"]);
}

#[test]
fn it_bids_blind_nil_only_from_far_behind() {
    let rules = Rules { double_nil: 200, ..Rules::default() };
    let situation = Situation { rules, bids: "- 3 6 2", ..Situation::default() };
    situation.expect("best", &["look"]);
    Situation { scores: [(290, 0), (470, 0)], ..situation }.expect("best", &["blind_nil"]);
}

#[test]
fn it_stays_under_301_where_that_is_the_rule() {
    let rules = Rules { max_hands: 1, ..Rules::default() };
    let hand = "AS KS QS JS 9S AH KH 3H AD 6D 2D 7C 4C";
    let situation = Situation {
        rules,
        hand,
        bids: "- 2 1 2",
        scores: [(260, 0), (100, 0)],
        ..Situation::default()
    };
    situation.expect("best", &["6", "7", "8"]);
    Situation { rules: Rules { variant301: true, ..rules }, ..situation }
        .expect("best", &["0", "1", "2"]);
}

/// Plays a game among four of a strategy, and shows `look` each turn's view, history and truth.
fn play(rules: Rules, strategy: &str, mut look: impl FnMut(&View, &History, &State)) -> u32 {
    let (recipe, mut rng) = (strategies().recipe(strategy).unwrap(), BotRng::new(Seed::new(1)));
    let seated = |seat| (recipe.make(), History::starting_at(&Spades::sit(&rules, seat)));
    let mut players: Vec<_> = Seat::all(4).map(seated).collect();
    let mut events = Vec::new();
    let deals = DealSource::new(Seed::new(2));
    let mut referee =
        Referee::<Spades>::start(&rules, deals, SeatSet::EMPTY, &mut |to, told: &Event| {
            events.push((to, told.clone()))
        })
        .unwrap();
    while let Next::Turn(seat) = referee.next() {
        for (to, event) in events.drain(..) {
            for seat in to.iter() {
                players[seat.index()].0.observe(&event);
                players[seat.index()].1.observe(&event);
            }
        }
        let ((player, history), view, legal) =
            (&mut players[seat.index()], referee.view(seat), referee.legal(seat));
        look(view, history, referee.state());
        let action = player.decide(view, &Ask::new(&legal, None), &mut rng).unwrap();
        referee
            .apply(seat, action, &mut |to, told: &Event| events.push((to, told.clone())))
            .unwrap();
        assert!(referee.state().table().hands_played() < 100, "no end under {rules:?}");
    }
    referee.state().table().hands_played()
}

#[test]
fn it_plays_to_the_end_under_every_option() {
    let plain = Rules { max_hands: 2, ..Rules::default() };
    for rules in [
        Rules { double_nil: 100, minimum_bid: 4, nil_tricks_count: NilTricks::Contract, ..plain },
        Rules {
            open_hands: true,
            double_nil: 200,
            nil_tricks_count: NilTricks::Overtricks,
            ..plain
        },
        Rules { bid_variant: BidVariant::Whiz, zero_bids: false, nil_value: 0, ..plain },
        Rules { bid_variant: BidVariant::BlindNil, unmakeable_bids: true, ..plain },
        Rules { target_score: 0, low_score_loses: false, nil_value: 50, ..plain },
        Rules { variant301: true, ..Rules::default() },
    ] {
        assert!(play(rules, "search:playouts=40", |_, _, _| {}) > 0);
    }
}

fn drawn_deals(view: &View, history: &[history::Turn], count: usize) -> Vec<Hands> {
    let (nets, policy) = (NETS.get().unwrap(), POLICY.get().unwrap());
    let mut belief = Belief::new(view, history, &nets, &policy).unwrap();
    belief.sample(Budget::work(count), &mut BotRng::new(Seed::new(3)))
}

#[test]
fn drawn_deals_fit_the_voids_and_whiz_bids() {
    let rules = Rules { max_hands: 3, bid_variant: BidVariant::Whiz, ..Rules::default() };
    play(rules, "static", |view, history, _| {
        let (table, deals) = (view.table(), drawn_deals(view, history.turns(), 12));
        assert!(!deals.is_empty());
        for hands in deals {
            assert_eq!(hands[view.seat()], view.hand());
            assert_eq!(hands.0.iter().fold(table.played(), |all, &hand| all | hand), CardSet::DECK);
            for seat in Seat::all(4) {
                let dealt = hands[seat] | table.played_by(seat);
                assert_eq!(dealt.len(), 13);
                assert!(hands[seat].iter().all(|card| !table.is_void(seat, card.suit())));
                if let Some(Bid::Tricks(spades)) = table.bid(seat) {
                    assert_eq!((dealt & TRUMPS).len(), usize::from(spades));
                }
            }
        }
    });
}

#[test]
fn drawn_deals_give_the_high_cards_to_the_high_bidder() {
    let view = Situation {
        bids: "- nil 7 2",
        hand: "5S 3S 2S KH 4H 3H 9D 6D 2D AC 7C 4C 3C",
        ..Situation::default()
    }
    .view();
    let (deals, ace) =
        (drawn_deals(&view, &[], 3000), Card::new(ggzbot_core::cards::Rank::ACE, Suit::Spades));
    let share = |seat: usize| {
        deals.iter().filter(|hands| hands.0[seat].contains(ace)).count() as f64 / deals.len() as f64
    };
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
                    (1..4)
                        .map(|steps| view.seat().after(steps, 4))
                        .map(|other| (hands[other] & state.hand(other)).len())
                        .sum::<usize>()
                };
                *placed += deals.iter().map(right).sum::<usize>() as f64 / deals.len() as f64;
            }
        });
        assert!(placed[1] > 1.02 * placed[0], "{strategy}: {placed:?}");
    }
}
