use ggzbot_core::cards::{Card, CardSet, random_id};
use ggzbot_core::{BotRng, Seat};

use super::*;
use crate::layout::{card_at, cards_at};
use crate::planning::Deal;
use crate::tests::TestTable;
use crate::{Contract, Kind, SEATS, points};

/// Plain minimax on cards, with nothing left out. `gain` is what a trick brings the declarer.
#[derive(Clone)]
struct Minimax {
    kind: Kind,
    hands: [CardSet; SEATS],
    trick: Vec<Card>,
    turn: usize,
    gain: fn(CardSet) -> i32,
}

impl Minimax {
    fn after(&self, card: Card) -> i32 {
        let mut next = Self { turn: (self.turn + 1) % SEATS, ..self.clone() };
        next.hands[self.turn] -= CardSet::only(card);
        next.trick.push(card);
        if next.trick.len() < SEATS {
            return next.value();
        }
        let trick = std::mem::take(&mut next.trick);
        let takes = |top: usize, place: usize| self.kind.beats(trick[place], trick[top]);
        let top = (1..SEATS).fold(0, |top, place| if takes(top, place) { place } else { top });
        next.turn = (next.turn + top) % SEATS;
        next.value() + i32::from(next.turn == DECLARER) * (self.gain)(trick.into_iter().collect())
    }

    fn value(&self) -> i32 {
        let hand = self.hands[self.turn];
        let following = self.trick.first().map(|&lead| hand & self.kind.suit_of(lead));
        let legal = following.filter(|cards| !cards.is_empty()).unwrap_or(hand);
        let values = legal.iter().map(|card| self.after(card));
        if self.turn == DECLARER { values.max() } else { values.min() }.unwrap_or(0)
    }
}

/// A random game, played at random until so many cards are left.
fn ending(kind: Kind, cards: u32, rng: &mut BotRng) -> (Play, Minimax) {
    let (deal, declarer) = (Deal::shuffled(rng), Seat::FIRST.after(rng.below(SEATS), SEATS));
    let mut play = Play::new(declarer, Contract::plain(kind, false), deal.hands, deal.skat);
    let mut trick = Vec::new();
    for _ in cards..30 {
        let id = random_id(play.legal(), rng).unwrap();
        play.advance(id);
        trick.push(card_at(kind, id));
        trick.retain(|_| play.public.trick != 0);
    }
    let gain = if kind == Kind::Null { |_| -1 } else { |trick| points(trick).into() };
    let hands = play.hands.map(|hand| cards_at(kind, hand));
    (play, Minimax { kind, hands, trick, turn: play.public.turn, gain })
}

/// Every technique, each one turned off alone, and none.
fn choices_of_techniques() -> impl Iterator<Item = Disabled> {
    [0, !0].into_iter().chain((0..=Technique::Dominance as u16).map(|bit| 1 << bit)).map(Disabled)
}

#[test]
fn small_endings_have_the_values_of_plain_minimax() {
    let (net, mut rng) = (ORDERING_NET.get().unwrap(), BotRng::seeded(1));
    let with_each_kind = |disabled| Kind::ALL.map(|kind| (disabled, kind));
    for (disabled, kind) in choices_of_techniques().flat_map(with_each_kind) {
        // One solver for many positions, so that each meets what the others left in the table.
        let mut solver = Solver::without(&net, disabled);
        for _ in 0..if disabled == Disabled::NONE { 150 } else { 12 } {
            let (play, minimax) = ending(kind, 1 + rng.below(14) as u32, &mut rng);
            let (value, taken) = (minimax.value(), i32::from(play.points()));
            let wins = |value| {
                if kind == Kind::Null { value == 0 } else { taken + value >= TO_WIN.into() }
            };
            let outcome = solver.outcome(&play, !0);
            assert_eq!(outcome.value, wins(value), "{disabled:?} {play:?}");
            assert_eq!(wins(minimax.after(card_at(kind, outcome.id))), wins(value));
            if kind != Kind::Null {
                let best = solver.points(&play, !0, None);
                assert_eq!(i32::from(best.value), taken + value, "{disabled:?} {play:?}");
                assert_eq!(minimax.after(card_at(kind, best.id)), value, "{disabled:?} {play:?}");
            }
        }
    }
}

#[test]
fn each_card_alone_has_its_own_value() {
    let (net, mut rng) = (ORDERING_NET.get().unwrap(), BotRng::seeded(2));
    let mut solver = Solver::new(&net);
    for kind in Kind::ALL.repeat(30) {
        let (play, minimax) = ending(kind, 8 + rng.below(5) as u32, &mut rng);
        for id in card_ids(play.legal()) {
            let value = minimax.after(card_at(kind, id));
            if kind == Kind::Null {
                assert_eq!(solver.outcome(&play, 1 << id).value, value == 0);
            } else {
                let found = solver.points(&play, 1 << id, Some(rng.below(121) as u8)).value;
                assert_eq!(i32::from(found - play.points()), value);
            }
        }
    }
}

#[test]
fn larger_endings_have_the_same_values_with_the_papers_plainest_search() {
    let (net, mut rng) = (ORDERING_NET.get().unwrap(), BotRng::seeded(3));
    let plain = "sure_tricks,safe_hands,shapes,neighbours,guide,endings,dominance".parse().unwrap();
    for kind in Kind::ALL.repeat(40) {
        let (play, _) = ending(kind, 18 + 3 * rng.below(2) as u32, &mut rng);
        let [full, plain] = [Disabled::NONE, plain].map(|disabled| {
            let mut solver = Solver::without(&net, disabled);
            match kind {
                Kind::Null => solver.outcome(&play, !0).value.into(),
                _ => solver.points(&play, !0, None).value,
            }
        });
        assert_eq!(full, plain, "{play:?}");
        let position = Position::new(&play);
        let further = i32::from(full) - i32::from(play.points());
        let sure = || {
            position.sure_for_declarer()..=position.points_left - position.sure_for_defenders(120)
        };
        assert!(kind == Kind::Null || sure().contains(&further), "{play:?}");
    }
}

#[test]
fn schwarz_is_told_by_the_tricks() {
    let (mut rng, mut sweeps) = (BotRng::seeded(4), 0);
    for kind in Kind::ALL[..5].repeat(100) {
        let cards = 4 + rng.below(9) as u32;
        let (play, minimax) = ending(kind, cards, &mut rng);
        let takes_all = Minimax { gain: |_| 1, ..minimax }.value() == cards.div_ceil(3) as i32;
        assert_eq!(schwarz::takes_all(&play), takes_all, "{play:?}");
        sweeps += i32::from(takes_all);
    }
    assert!(sweeps > 20);
}

#[test]
fn the_portable_path_searches_like_the_tuned_one() {
    let (net, mut rng) = (ORDERING_NET.get().unwrap(), BotRng::seeded(5));
    for kind in Kind::ALL[..5].repeat(10) {
        let position = Position::new(&ending(kind, 21, &mut rng).0);
        let [mut tuned, mut portable] = [(); 2].map(|()| Solver::new(&net).search);
        let need = position.points_left / 2;
        let bound = portable.search_trick::<true>(&position, need);
        assert_eq!(tuned.new_trick(&position, need), bound);
        assert_eq!(tuned.nodes, portable.nodes);
    }
}

#[test]
fn a_search_that_was_cut_short_leaves_no_false_bounds() {
    let (net, mut rng) = (ORDERING_NET.get().unwrap(), BotRng::seeded(6));
    let (play, _) = ending(Kind::Grand, 30, &mut rng);
    let mut late = Solver::new(&net).until(Some(Instant::now()));
    late.points(&play, !0, None);
    let (hurried, mut fresh) = (late.nodes(), Solver::new(&net));
    assert_eq!(late.until(None).points(&play, !0, None), fresh.points(&play, !0, None));
    assert!(hurried < fresh.nodes());
}

#[test]
fn an_open_deal_keeps_its_value_through_a_best_card() {
    for contract in ["clubs_hand", "grand_hand", "null_hand"] {
        let mut game = TestTable::after("pass pass 18");
        assert_eq!(OpenDeal::of(&game.state).err(), Some(SolveError::NotPlaying));
        game.act(contract).unwrap();
        let value = OpenDeal::of(&game.state).unwrap().solve().value;
        while let Ok(deal) = OpenDeal::of(&game.state) {
            let (solution, values) = (deal.solve(), deal.card_values());
            assert_eq!(values.len(), game.state.table().playable(game.view().hand()).len());
            assert!(values[0].1 == value && values.contains(&(solution.best, value)), "{values:?}");
            game.act(&solution.best.to_string()).unwrap();
        }
        let end = game.state.settlement().unwrap();
        let reached = if contract == "null_hand" { u8::from(end.is_won()) } else { end.points };
        assert_eq!(value, i32::from(reached));
    }
}

#[test]
fn a_setup_with_a_foreign_card_or_seat_is_refused() {
    let [jack, queen, two] = ["JC", "QC", "2C"].map(|name| name.parse::<Card>().unwrap());
    let setup = Setup {
        hands: [vec![jack], vec![queen], vec![two]],
        skat: None,
        trick: Vec::new(),
        declarer: Seat::FIRST,
        contract: Contract::plain(Kind::Grand, false),
        leader: Seat::FIRST,
        taken: None,
    };
    let error = |setup: &Setup| OpenDeal::new(setup).err();
    assert_eq!(error(&setup), Some(SolveError::NoSuchCard(two)));
    let leader = Seat::new(3, 4).unwrap();
    assert_eq!(error(&Setup { leader, ..setup }), Some(SolveError::NoSuchSeat(leader)));
}
