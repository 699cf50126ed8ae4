//! Draws deals in proportion to a likelihood that few of all deals have, by walking from one to
//! the next (Metropolis).
//!
//! Several steps by the cheap part of the likelihood make one stride. The costly part then takes
//! or refuses the whole stride, which keeps the walk exact.

use std::time::Instant;

use ggzbot_core::BotRng;
use ggzbot_core::clock::is_past;

/// The evidence on the hidden cards. Likelihoods are over 0.
pub trait Evidence {
    type Deal: Copy + PartialEq;

    const STEPS_IN_A_STRIDE: usize = 12;
    /// The strides that it takes to forget the start.
    const WARM_UP: usize = 24;
    const STRIDES_A_DEAL: usize = 1;

    /// Another deal that fits. The way back must be as likely.
    fn vary(&mut self, deal: &Self::Deal, rng: &mut BotRng) -> Self::Deal;

    fn cheap(&mut self, deal: &Self::Deal) -> f64;

    fn costly(&mut self, deal: &Self::Deal) -> f64;
}

/// `count` deals of equal weight in a random order, or at the deadline fewer, but at least one.
pub fn walk<E: Evidence>(
    evidence: &mut E,
    start: E::Deal,
    (count, deadline): (usize, Option<Instant>),
    rng: &mut BotRng,
) -> Vec<E::Deal> {
    let (mut here, mut deals) = ((start, evidence.cheap(&start)), Vec::new());
    let mut costly = evidence.costly(&start);
    for stride in 0.. {
        let mut there = here;
        for _ in 0..E::STEPS_IN_A_STRIDE {
            let deal = evidence.vary(&there.0, rng);
            let cheap = if deal == there.0 { there.1 } else { evidence.cheap(&deal) };
            there = if rng.fraction() * there.1 < cheap { (deal, cheap) } else { there };
        }
        let judged = if there.0 == here.0 { costly } else { evidence.costly(&there.0) };
        if rng.fraction() * costly < judged {
            (here, costly) = (there, judged);
        }
        if stride >= E::WARM_UP && stride % E::STRIDES_A_DEAL == 0 {
            deals.push(here.0);
            if deals.len() >= count || is_past(deadline) {
                break;
            }
        }
    }
    rng.shuffle(&mut deals);
    deals
}

#[cfg(test)]
mod tests {
    use ggzbot_core::Seed;

    use super::*;

    /// Five deals in a ring.
    struct Ring;

    impl Evidence for Ring {
        type Deal = usize;

        fn vary(&mut self, deal: &usize, rng: &mut BotRng) -> usize {
            (deal + [1, 4][rng.below(2)]) % 5
        }

        fn cheap(&mut self, &deal: &usize) -> f64 {
            [1.0, 2.0, 0.5, 8.0, 1.0][deal]
        }

        fn costly(&mut self, &deal: &usize) -> f64 {
            [1.0, 1.0, 6.0, 0.5, 10.0][deal]
        }
    }

    #[test]
    fn deals_occur_in_proportion_to_both_likelihoods() {
        let deals = walk(&mut Ring, 0, (100_000, None), &mut BotRng::new(Seed::new(1)));
        for (deal, expected) in [5000, 10_000, 15_000, 20_000, 50_000].into_iter().enumerate() {
            let count = deals.iter().filter(|&&it| it == deal).count();
            assert!(count.abs_diff(expected) < expected / 10, "{deal} occurs {count} times");
        }
    }

    #[test]
    fn a_deadline_that_has_passed_leaves_one_deal() {
        let limits = (usize::MAX, Some(Instant::now()));
        assert_eq!(walk(&mut Ring, 0, limits, &mut BotRng::new(Seed::new(1))).len(), 1);
    }
}
