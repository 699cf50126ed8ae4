//! The rounds of a search.

use std::f64::consts::PI;
use std::ops::Range;
use std::time::Instant;

use ggzbot_core::BotRng;
use ggzbot_core::clock::{halfway, is_past, now};

use super::candidate::Candidate;
use super::evidence::{Evidence, USUAL_NOISE};
use super::line::{Line, SecondPly};
use super::workers::share;
use crate::budget::Budget;
use crate::determinization::{CHUNK, Determinizer, resample, weigh};

/// The fewest and the most deals of a round. Between them, each round adds a third.
const ROUND: [usize; 2] = [32, 2048];
/// A candidate in a tie gets about this share of the work. One whose rollouts differ more gets more.
const TIE_SHARE: usize = 4;
/// Bounds the memory of a search with much time.
const MOST_DEALS: usize = 100_000;
/// The second ply begins after so many deals, and one deal in so many then explores it.
const SECOND_PLY_FROM: usize = 3000;
const EXPLORED_DEALS: usize = 2;
/// How far one deal's rollout seed is from the next.
const SEED_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// A search under way.
pub(super) struct Run<'a, A, D: Determinizer, E> {
    value_a_logit: f64,
    candidates: &'a [Candidate<A>],
    workers: Vec<(D, E)>,
    deals: Vec<D::Deal>,
    /// One for each candidate.
    second_plies: Vec<SecondPly>,
    first_seed: u64,
    evidence: &'a mut Evidence,
}

impl<'a, A: Copy + Sync, D: Determinizer + Send, E> Run<'a, A, D, E>
where
    E: FnMut(&D::Deal, A, &Line<'_>) -> f64 + Send,
{
    /// Each worker has a belief and an evaluator.
    pub(super) fn new(
        candidates: &'a [Candidate<A>],
        workers: Vec<(D, E)>,
        evidence: &'a mut Evidence,
        value_a_logit: f64,
        first_seed: u64,
    ) -> Self {
        let second_plies = candidates.iter().map(|_| SecondPly::default()).collect();
        Self {
            value_a_logit,
            candidates,
            workers,
            deals: Vec::new(),
            second_plies,
            first_seed,
            evidence,
        }
    }

    pub(super) fn search(
        mut self,
        Budget { work, deadline, spare_until, .. }: Budget,
        rng: &mut BotRng,
    ) {
        let start = now();
        let done = self.work_on(work, deadline, 0, rng);
        if let Some(end) = spare_until.map(|end| deadline.map_or(end, |deadline| deadline.min(end)))
        {
            // The clock ends this part, so the work need only be a generous guess.
            let times = end
                .saturating_duration_since(start)
                .div_duration_f64(now().saturating_duration_since(start));
            let work = (4.0 * times * done as f64).min(1e9) as usize;
            self.work_on(work, Some(end), done, rng);
        }
    }

    /// Tries every candidate on about so many deals.
    pub(super) fn try_all(mut self, deals: usize, rng: &mut BotRng) {
        let all: Vec<usize> = (0..self.candidates.len()).collect();
        let rounds = deals.div_ceil(ROUND[1]);
        for _ in 0..rounds {
            let start = self.deals.len();
            self.sample((deals / rounds).max(ROUND[0]), None, rng);
            self.try_deals(&all, start..self.deals.len(), None);
        }
    }

    /// Gives the rollouts that are then done.
    fn work_on(
        &mut self,
        work: usize,
        deadline: Option<Instant>,
        mut done: usize,
        rng: &mut BotRng,
    ) -> usize {
        // A tie with the usual noise is worth a further deal until it has had so many.
        let tie_deals = (work / TIE_SHARE + ROUND[0]) as f64;
        let least_worth = USUAL_NOISE / ((2.0 * PI).sqrt() * tie_deals * tie_deals.sqrt());
        while done < work && !is_past(deadline) {
            let (gains, leader) = (self.evidence.judge(), self.evidence.leader);
            let tried = |index: usize| self.evidence.values[index].len();
            let contends = |&index: &usize| {
                index == leader || tried(index) == 0 || gains[index].worth_of_a_deal > least_worth
            };
            let contenders: Vec<usize> = (0..gains.len()).filter(contends).collect();
            let start = contenders.iter().map(|&index| tried(index)).min().unwrap_or(0);
            if contenders.len() < 2 || start >= MOST_DEALS {
                break;
            }
            let size =
                (start / 3).clamp(ROUND[0], ROUND[1]).min((work - done).div_ceil(contenders.len()));
            if start == self.deals.len() {
                self.sample(size, halfway(deadline), rng);
            }
            match self.try_deals(&contenders, start..self.deals.len().min(start + size), deadline) {
                0 => break,
                rollouts => done += rollouts,
            }
        }
        done
    }

    fn sample(&mut self, count: usize, deadline: Option<Instant>, rng: &mut BotRng) {
        let oversampling = self.workers.first().map_or(0, |(belief, _)| belief.oversampling());
        let chunks = (count * oversampling).div_ceil(CHUNK);
        let seeds: Vec<u64> = (0..chunks).map(|_| rng.bits()).collect();
        let weighed = share(&mut self.workers, chunks, deadline, |(belief, _), chunk| {
            weigh(belief, &mut BotRng::quick(seeds[chunk]))
        });
        let count = (count * weighed.len()).div_ceil(chunks.max(1));
        for sampled in resample(weighed.into_iter().flatten().collect(), count, rng) {
            self.evidence.weights.push(sampled.weight as f32);
            self.deals.push(sampled.deal);
        }
    }

    /// Tries each contender on those of the deals that it has not had, and gives the rollouts.
    fn try_deals(
        &mut self,
        contenders: &[usize],
        deals: Range<usize>,
        deadline: Option<Instant>,
    ) -> usize {
        let results = share(&mut self.workers, deals.len(), deadline, |(_, evaluate), offset| {
            let number = deals.start + offset;
            let seed = self.first_seed.wrapping_add(SEED_STEP.wrapping_mul(number as u64));
            let is_due = |&&index: &&usize| self.evidence.values[index].len() <= number;
            let try_candidate = |&index: &usize| {
                let mut value_of = |line: &Line<'_>| {
                    evaluate(&self.deals[number], self.candidates[index].action, line)
                };
                let line =
                    Line::new(seed, (number >= SECOND_PLY_FROM).then(|| &self.second_plies[index]));
                let value = value_of(&line);
                (
                    index,
                    value,
                    number
                        .is_multiple_of(EXPLORED_DEALS)
                        .then(|| line.explore(value, value_of))
                        .flatten(),
                )
            };
            contenders.iter().filter(is_due).map(try_candidate).collect::<Vec<_>>()
        });
        let mut rollouts = 0;
        for (index, value, trial) in results.into_iter().flatten() {
            self.evidence.values[index].push((value / self.value_a_logit) as f32);
            trial.into_iter().for_each(|trial| self.second_plies[index].note(trial));
            rollouts += 1 + usize::from(trial.is_some());
        }
        rollouts
    }
}
