use std::ops::ControlFlow;
use std::time::Instant;

use ggzbot_core::BotRng;
use ggzbot_core::cards::Card;

use super::*;
use crate::pile::card_ids;
use crate::play::Play;
use crate::public_state::EVERYONE;
use crate::tests::{MARRIAGE, MARRIED, TestTable, random_position, seat};
use crate::{Contract, Party, Rules};

/// Tries every legal card, until so many tricks are complete.
fn minimax(play: &Play, horizon: u8, value: &impl Fn(&Play) -> i32) -> i32 {
    let values = card_ids(play.legal()).map(|id| minimax(&play.after(id), horizon, value));
    match play.party(play.public.turn) {
        _ if play.public.done == horizon => value(play),
        Party::Re => values.max().unwrap(),
        Party::Kontra => values.min().unwrap(),
    }
}

/// Of every game and option, with from `fewest` to `most` cards played.
fn positions(count: usize, [fewest, most]: [usize; 2]) -> impl Iterator<Item = Play> {
    let mut rng = BotRng::seeded(1);
    let games =
        Contract::ALL.iter().map(|&game| if game.is_solo() { game } else { Contract::Normal });
    games.cycle().take(count).map(move |contract| {
        let rules = Rules { second_ten_wins: rng.below(2) == 0, ..Rules::default() };
        let cards = fewest + rng.below(most - fewest + 1);
        random_position(&rules, contract, cards, &mut rng).view(seat(0)).open_play().unwrap()
    })
}

fn check_eyes(play: &Play, tricks: u8) {
    let lead = |play: &Play| {
        i32::from(play.public.eyes_of(play.re()))
            - i32::from(play.public.eyes_of(EVERYONE ^ play.re()))
    };
    let horizon = (play.public.done + tricks).min(play.public.size);
    let (value, id) = EyesSolver::new(play, play.re(), tricks, None).solve().unwrap();
    assert_eq!(lead(play) + value, minimax(play, horizon, &lead), "{play:?}");
    assert_eq!(lead(play) + value, minimax(&play.after(id), horizon, &lead), "{id} in {play:?}");
}

#[test]
fn the_eyes_of_an_ending_are_those_of_a_plain_minimax() {
    positions(400, [32, 47]).chain(positions(18, [29, 31])).for_each(|play| check_eyes(&play, 12));
}

#[test]
fn the_eyes_of_the_next_tricks_are_those_of_a_plain_minimax() {
    positions(60, [0, 40]).for_each(|play| check_eyes(&play, 1));
    positions(60, [22, 40]).for_each(|play| check_eyes(&play, 2));
}

#[test]
fn the_points_of_an_ending_are_those_of_a_plain_minimax() {
    for (number, mut play) in positions(400, [33, 47]).enumerate() {
        play.public.levels = [number as u8 % 3, number as u8 / 3 % 3];
        assert_eq!(solve_points(&play), minimax(&play, 12, &|end| end.score().lead(Party::Re)));
    }
}

#[test]
fn a_deadline_that_has_passed_leaves_no_answer() {
    let play = positions(1, [0, 0]).next().unwrap();
    assert_eq!(EyesSolver::new(&play, play.re(), 8, Some(Instant::now())).solve(), None);
}

#[test]
fn twins_and_neighbours_with_equal_eyes_are_one_choice() {
    let order = Rules::default().order(Contract::Normal);
    let set = |cards: &str| cards.parse::<crate::Hand>().unwrap().0.kinds();
    let distinct = |cards, rivals| order.distinct(set(cards), set(rivals), 0);
    assert_eq!(distinct("DJ DJ HJ CJ DQ DA DT", "D9 HT"), set("DJ DQ DA DT"));
    assert_eq!(distinct("DJ HJ CJ", "SJ"), set("DJ CJ"));
    // A rival's twin beats one of the two, or loses to it, by who plays first.
    assert_eq!(distinct("HQ SQ", "HQ"), set("HQ SQ"));
    assert_eq!(distinct("HQ SQ", "SQ"), set("HQ SQ"));
}

#[test]
fn an_open_deal_values_each_card_as_a_plain_minimax_does() {
    let mut rng = BotRng::seeded(2);
    let games = [Contract::Normal, Contract::JacksSolo].into_iter().cycle();
    for (cards, contract) in (33..48).cycle().take(90).zip(games) {
        let referee = random_position(&Rules::default(), contract, cards, &mut rng);
        let deal = OpenDeal::of(referee.state()).unwrap();
        let play = referee.view(seat(0)).open_play().unwrap();
        let eyes = |play: &Play| minimax(play, 12, &|end| end.public.eyes_of(end.re()).into());
        let (solution, values) = (deal.solve(), deal.card_values());
        assert_eq!((solution.value, values[0].1), (eyes(&play), eyes(&play)));
        assert_eq!(values.len(), play.legal().count_ones() as usize);
        for (card, value) in values {
            assert_eq!(value, eyes(&play.after(play.public.order.card_id(card).unwrap())));
        }
    }
}

#[test]
fn an_open_deal_needs_a_game_and_its_parties() {
    let error = |actions| OpenDeal::of(&TestTable::new(MARRIED, actions).state).err();
    assert_eq!(error(""), Some(SolveError::NotPlaying));
    assert!(matches!(error(MARRIAGE), Some(SolveError::Parties(_))));
}

/// By the search with a horizon, which shares no bound between positions or cards.
fn eyes_and_cheapest_card(play: &Play) -> (i32, Card) {
    let (public, solver) = (&play.public, &mut EyesSolver::new(play, play.re(), 12, None));
    let (lead, id) = solver.solve().unwrap();
    let [re, kontra] = [play.re(), EVERYONE ^ play.re()].map(|seats| public.eyes_of(seats));
    ((240 + i32::from(re) - i32::from(kontra) + lead) / 2, public.order.card(id))
}

#[test]
fn an_open_deal_has_the_value_and_the_card_of_a_plainer_search() {
    for play in positions(1500, [28, 47]).chain(positions(150, [22, 27])) {
        let solution = OpenDeal::of_play(play).unwrap().solve();
        assert_eq!((solution.value, solution.best), eyes_and_cheapest_card(&play), "{play:?}");
    }
}

#[test]
fn the_outcome_turns_at_121_and_its_card_keeps_it() {
    for play in positions(300, [26, 46]) {
        let eyes = eyes_and_cheapest_card(&play).0;
        for total in [120, 121].into_iter().filter(|&total| total >= eyes) {
            let deal = |play| OpenDeal { play, re: play.re(), taken: (total - eyes) as u8 };
            let Solution { value, best, .. } = deal(play).solve_outcome();
            let next = play.after(play.public.order.card_id(best).unwrap());
            assert_eq!([value, deal(next).solve_outcome().value], [total - 120; 2], "{play:?}");
        }
    }
}

#[test]
fn the_ordering_net_changes_the_nodes_and_never_a_value() {
    let sample = include_bytes!("../../../../fixtures/models/doppelkopf-guide-v1.model");
    let sample = std::sync::Arc::new(ggzbot_ai::model::unpack(sample).unwrap().0);
    let (nets, mut nodes) = ([ORDERING_NET.get().unwrap(), Default::default(), sample], [0; 3]);
    for play in positions(45, [22, 24]) {
        let layout = Layout::new(&play, play.re());
        let [trained, blank, sample] = [0, 1, 2].map(|net| {
            let mut search = Search::new(&layout, &nets[net], Watch::limited(u64::MAX));
            let (value, _) = search.value(&Position::new(&layout, &play));
            nodes[net] += search.watch.nodes;
            value
        });
        assert_eq!([blank, sample], [trained; 2], "{play:?}");
    }
    assert!(2 * nodes[0] < nodes[1], "{nodes:?}");
}

#[test]
fn a_watcher_is_told_true_bounds_and_can_stop_the_search() {
    let (deal, value, reports) = (positions(20, [10, 10]).find_map(|play| {
        let (deal, mut reports) = (OpenDeal::of_play(play).unwrap(), Vec::new());
        let solution = deal.solve_watched(Goal::Value, |progress| {
            reports.push(progress);
            if reports.len() < 5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        solution.filter(|_| !reports.is_empty()).map(|solution| (deal, solution.value, reports))
    }))
    .unwrap();
    assert!(reports.iter().all(|progress| progress.values.contains(&value)), "{reports:?}");
    let mut calls = 0;
    let stop = |_| {
        calls += 1;
        ControlFlow::Break(())
    };
    assert_eq!((deal.solve_watched(Goal::Value, stop), calls), (None, 1));
}
