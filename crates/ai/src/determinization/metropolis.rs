//! Metropolis sampling with delayed acceptance.

use ggzbot_core::BotRng;

use crate::budget::Budget;

/// A seat's belief about the hidden cards.
///
/// The sampler takes several steps by the cheap factor of the likelihood. The costly factor then
/// accepts or refuses them as one move, which keeps the distribution exact. Both factors must be
/// over 0.
pub trait Determinizer {
    /// Where the hidden cards lie.
    type Deal: Copy + PartialEq;

    /// The steps that make one move.
    const STEPS: usize = 12;
    /// The moves that it takes to forget the start.
    const BURN_IN: usize = 24;
    /// The moves from one sample to the next.
    const THINNING: usize = 1;

    /// Any deal that fits the view, each with the same chance.
    fn draw(&mut self, rng: &mut BotRng) -> Self::Deal;

    /// Another deal that fits, such as one with two cards swapped. The way back must be as likely.
    fn propose(&mut self, _from: &Self::Deal, rng: &mut BotRng) -> Self::Deal {
        self.draw(rng)
    }

    /// The cheap factor of the chance that the others act as they did, such as that of their bids.
    fn cheap_likelihood(&mut self, _deal: &Self::Deal) -> f64 {
        1.0
    }

    /// The other factor, such as the chance of each card that they played.
    fn likelihood(&mut self, _deal: &Self::Deal) -> f64 {
        1.0
    }

    /// A belief for which every deal is as likely as any other can say so, and save the chain.
    fn has_evidence(&self) -> bool {
        true
    }

    /// Deals of equal weight in a random order: as many as the budget allows, and at least one.
    fn sample(&mut self, budget: Budget, rng: &mut BotRng) -> Vec<Self::Deal> {
        let start = self.draw(rng);
        if !self.has_evidence() {
            let further = (1..).take_while(|&done| !budget.is_spent(done)).map(|_| self.draw(rng));
            return std::iter::once(start).chain(further).collect();
        }
        let (mut here, mut deals) = ((start, self.cheap_likelihood(&start)), Vec::new());
        let mut likelihood = self.likelihood(&start);
        for moves in 0.. {
            let mut there = here;
            for _ in 0..Self::STEPS {
                let deal = self.propose(&there.0, rng);
                let cheap = if deal == there.0 { there.1 } else { self.cheap_likelihood(&deal) };
                there = if rng.fraction() * there.1 < cheap { (deal, cheap) } else { there };
            }
            let proposed = if there.0 == here.0 { likelihood } else { self.likelihood(&there.0) };
            if rng.fraction() * likelihood < proposed {
                (here, likelihood) = (there, proposed);
            }
            if moves >= Self::BURN_IN && moves % Self::THINNING == 0 {
                deals.push(here.0);
                if budget.is_spent(deals.len()) {
                    break;
                }
            }
        }
        rng.shuffle(&mut deals);
        deals
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    /// Five deals in a ring.
    struct Ring;

    impl Determinizer for Ring {
        type Deal = usize;

        fn draw(&mut self, rng: &mut BotRng) -> usize {
            rng.below(5)
        }

        fn propose(&mut self, deal: &usize, rng: &mut BotRng) -> usize {
            (deal + [1, 4][rng.below(2)]) % 5
        }

        fn cheap_likelihood(&mut self, &deal: &usize) -> f64 {
            [1.0, 2.0, 0.5, 8.0, 1.0][deal]
        }

        fn likelihood(&mut self, &deal: &usize) -> f64 {
            [1.0, 1.0, 6.0, 0.5, 10.0][deal]
        }
    }

    #[test]
    fn deals_occur_in_proportion_to_both_likelihoods() {
        let deals = Ring.sample(Budget::work(100_000), &mut BotRng::seeded(1));
        for (deal, expected) in [5000, 10_000, 15_000, 20_000, 50_000].into_iter().enumerate() {
            let count = deals.iter().filter(|&&other| other == deal).count();
            assert!(count.abs_diff(expected) < expected / 10, "{deal} occurs {count} times");
        }
    }

    #[test]
    fn a_deadline_that_has_passed_leaves_one_deal() {
        let budget = Budget { work: usize::MAX, deadline: Some(std::time::Instant::now()) };
        assert_eq!(Ring.sample(budget, &mut BotRng::seeded(1)).len(), 1);
    }
}
