use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use ggzbot_core::{BotRng, Seat};

use super::*;
use crate::net::{Activation, SparseNet};
use crate::{Budget, Determinizer, Policy, Simulator};

/// A deal is a seed for the noise of its rollouts.
struct AnyDeal;

impl Determinizer for AnyDeal {
    type Deal = u64;

    fn draw(&mut self, rng: &mut BotRng) -> u64 {
        rng.bits()
    }
}

/// Each candidate has a true value and a prior. The luck of a deal dwarfs their differences, and a
/// gain has a standard deviation of 60. It also gives each candidate's rollouts.
fn search(candidates: &[(f64, f32)], budget: Budget, seed: u64) -> (Ranking<usize>, Vec<usize>) {
    let rollouts: Vec<_> = candidates.iter().map(|_| AtomicUsize::new(0)).collect();
    let evaluate = |&deal: &u64, action: usize, _: &Line<'_>| {
        rollouts[action].fetch_add(1, Ordering::Relaxed);
        let noise = BotRng::quick(deal ^ action as u64).around_zero(60.0 * 1.5f32.sqrt());
        (deal % 7) as f64 * 100.0 + candidates[action].0 + f64::from(noise)
    };
    let priors = Candidate::from_logits(candidates.iter().map(|&(_, prior)| prior).enumerate());
    let ranking =
        Pimc::new(budget, 1.0).rank(&priors, || Some(AnyDeal), evaluate, &mut BotRng::seeded(seed));
    assert_eq!(ranking.estimates.len(), candidates.len());
    (ranking, rollouts.into_iter().map(AtomicUsize::into_inner).collect())
}

fn share_of_seeds(holds: impl Fn(u64) -> bool) -> f64 {
    (0..200).filter(|&seed| holds(seed)).count() as f64 / 200.0
}

#[test]
fn the_work_goes_to_the_close_candidates_and_a_clear_choice_needs_little() {
    let (_, rollouts) = search(&[(0.0, 0.0), (0.0, 0.0), (-80.0, -20.0)], Budget::work(3000), 1);
    assert!(
        rollouts[2] <= 64 && rollouts[0] > 300 && rollouts.iter().sum::<usize>() <= 3003,
        "{rollouts:?}"
    );
    let (ranking, rollouts) = search(&[(-80.0, -20.0), (0.0, 0.0)], Budget::work(3000), 1);
    assert!(ranking.best() == Some(1) && rollouts[1] <= 64, "{rollouts:?}");
}

#[test]
fn more_work_overrules_a_wrong_prior_more_often() {
    let right = |work| {
        share_of_seeds(|seed| {
            search(&[(0.0, 0.0), (5.0, -8.0)], Budget::work(work), seed).0.best() == Some(1)
        })
    };
    let shares = [0, 200, 2000, 20_000].map(right);
    assert!(shares[0] == 0.0 && shares.is_sorted() && shares[3] > 0.9, "{shares:?}");
}

#[test]
fn the_errors_cover_the_true_values() {
    let covers = |seed| {
        let (ranking, _) = search(&[(0.0, 0.0), (-4.0, 0.0)], Budget::work(2000), seed);
        let truth = |estimate: &Estimate<usize>| [0.0, -4.0][estimate.action];
        let [first, second] = ranking.estimates[..] else { unreachable!() };
        let gain_miss = second.value - first.value - truth(&second) + truth(&first);
        [
            (first.value - 300.0 - truth(&first)) / first.standard_error,
            gain_miss / second.gain_error,
        ]
    };
    for part in 0..2 {
        let [within_one, within_two] =
            [1.0, 2.0].map(|most| share_of_seeds(|seed| covers(seed)[part].abs() < most));
        assert!((0.5..0.8).contains(&within_one) && within_two > 0.88, "{within_one} {within_two}");
    }
}

#[test]
fn a_seed_gives_one_ranking_on_any_number_of_threads() {
    let on = |threads| search(&[(0.0, 0.0); 4], Budget { threads, ..Budget::work(5000) }, 1);
    assert_eq!(on(1), on(3));
}

#[test]
fn a_deadline_cuts_the_work_and_spare_time_adds_to_it() {
    let (candidates, now) = ([(0.0, 0.0), (0.0, 0.1)], Instant::now());
    let (ranking, rollouts) =
        search(&candidates, Budget { deadline: Some(now), ..Budget::work(3000) }, 1);
    assert_eq!((ranking.best(), rollouts), (Some(1), vec![0, 0]));
    let spare_until = Some(now + Duration::from_secs(600));
    assert!(search(&candidates, Budget { spare_until, ..Budget::work(10) }, 1).0.deals > 200);
}

#[test]
fn a_misjudgement_reaches_close_moves_and_never_one_far_behind() {
    let candidates = Candidate::from_logits([(0, 0.0), (1, -5.0), (2, -20.5)]);
    let search = Pimc::new(Budget::work(0), 1.0).misjudging(20.0);
    let choice = |seed| {
        search.rank(&candidates, || Some(AnyDeal), |_, _, _| 0.0, &mut BotRng::seeded(seed)).best()
    };
    let shares = [0, 1, 2].map(|action| share_of_seeds(|seed| choice(seed) == Some(action)));
    assert!(shares[0] > shares[1] && shares[1] > 0.15 && shares[2] == 0.0, "{shares:?}");
}

/// After its first move a seat takes one of two ways, which pay so much.
#[derive(Clone)]
struct Fork {
    payoffs: [f32; 2],
    taken: Option<usize>,
}

impl Simulator for Fork {
    type Move = usize;
    type InfoSet<'a> = ();

    fn next_to_move(&mut self) -> Option<Seat> {
        self.taken.is_none().then_some(Seat::FIRST)
    }

    fn info_set(&self, _: Seat) {}

    fn apply(&mut self, _: Seat, way: usize) {
        self.taken = Some(way);
    }

    fn utility(&self, _: Seat) -> f32 {
        self.payoffs[self.taken.unwrap()]
    }
}

/// It prefers the first way by ten logits.
struct Habit(SparseNet<1, 2, 1>);

impl Policy<Fork> for Habit {
    fn rate(&self, (): &(), mut visit: impl FnMut(usize, Activation<'_>)) -> Option<usize> {
        (0..2).for_each(|way| visit(way, self.0.activate(0, &[way])));
        None
    }

    fn noise_key((): &(), way: usize, seed: u64) -> u64 {
        seed ^ way as u64
    }
}

/// `hidden` says whether the second way pays only in half of the deals, and else loses more.
fn choice_at_a_fork(work: usize, hidden: bool) -> Ranking<usize> {
    let weights: Vec<i16> = (0..64).map(|place| if place == 0 { 1280 } else { 0 }).collect();
    let policy = Habit(weights.try_into().unwrap());
    let evaluate = |&deal: &u64, action, line: &Line<'_>| {
        let second = if hidden && deal & 1 == 1 { -300.0 } else { 200.0 };
        let fork =
            Fork { payoffs: if action == 0 { [0.5; 2] } else { [0.0, second] }, taken: None };
        let noise = BotRng::quick(deal ^ action as u64).around_zero(200.0);
        (policy
            .rollout(line.second_ply(&policy, fork, Seat::FIRST), line.seed)
            .utility(Seat::FIRST)
            + noise)
            .into()
    };
    let candidates = Candidate::from_logits([(0, 0.0), (1, 0.0)]);
    Pimc::new(Budget::work(work), 1.0).rank(
        &candidates,
        || Some(AnyDeal),
        evaluate,
        &mut BotRng::seeded(1),
    )
}

#[test]
fn the_second_ply_finds_a_way_that_the_policy_misses_but_does_not_peek() {
    let lead = |ranking: Ranking<usize>| {
        let value = |action| {
            ranking.estimates.iter().find(|estimate| estimate.action == action).unwrap().value
        };
        value(1) - value(0)
    };
    assert!(lead(choice_at_a_fork(4000, false)).abs() < 10.0);
    assert!(lead(choice_at_a_fork(400_000, false)) > 20.0);
    assert!(lead(choice_at_a_fork(400_000, true)).abs() < 10.0);
}

mod appraisal {
    use ggzbot_core::BotRng;
    use ggzbot_core::analysis::{Appraisal, Query};

    use crate::search::{Candidate, Line};
    use crate::{Budget, Determinizer, Pimc};

    struct Luck;

    impl Determinizer for Luck {
        type Deal = u64;

        fn draw(&mut self, rng: &mut BotRng) -> u64 {
            rng.bits()
        }
    }

    /// Eight noisy actions, of which the first is played and truly loses `loss` against all others.
    fn appraise(loss: f64, seed: u64) -> Appraisal<u64> {
        let legal = Vec::from_iter(0..8);
        let query = Query {
            legal: &legal,
            played: Some(&0),
            covers_all: false,
            work: 1.0,
            notable_loss: 1.0,
        };
        let plans = Candidate::from_logits(legal.iter().map(|&action| (action, 0.0)));
        let evaluate = |&deal: &u64, action: u64, _: &Line<'_>| {
            f64::from(BotRng::quick(deal ^ action).around_zero(50.0))
                - if action == 0 { loss } else { 0.0 }
        };
        let (search, rng) = (Pimc::new(Budget::work(400), 1.0), &mut BotRng::seeded(seed));
        search
            .appraise(
                &query,
                &plans,
                |own, action| own == *action,
                || Some(Luck),
                || &evaluate,
                rng,
            )
            .unwrap()
    }

    #[test]
    fn a_loss_is_not_overrated_by_the_search_that_found_the_best() {
        let losses: Vec<_> = (0..300).map(|seed| appraise(20.0, seed).loss(&0).unwrap()).collect();
        let mean = losses.iter().map(|loss| loss.mean).sum::<f64>() / 300.0;
        let covered =
            losses.iter().filter(|loss| (loss.interval()[0]..loss.interval()[1]).contains(&20.0));
        assert!((mean - 20.0).abs() < 0.7, "{mean}");
        assert!((270..=297).contains(&covered.count()));
    }

    #[test]
    fn noise_seldom_passes_for_a_loss() {
        let is_accused = |&seed: &u64| appraise(0.0, seed).loss(&0).unwrap().interval()[0] > 0.0;
        assert!((0..300).filter(is_accused).count() < 15);
    }
}
