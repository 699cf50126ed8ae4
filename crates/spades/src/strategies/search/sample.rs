//! Drawn deals, weighted by how well they explain what the players did.

use std::time::Instant;

use ggzbot_core::BotRng;
use ggzbot_core::clock::is_past;

/// How many deals are handled between two looks at the clock.
const STRIDE: usize = 64;

fn has_time(done: usize, deadline: Option<Instant>) -> bool {
    done == 0 || !done.is_multiple_of(STRIDE) || !is_past(deadline)
}

/// Never empty.
pub(super) struct Sample<D> {
    deals: Vec<(D, f64)>,
    /// How many were drawn. Later steps go by it, so that a deadline shortens them too.
    drawn: usize,
}

impl<D: Clone> Sample<D> {
    /// `draw` gives a deal and its likelihood, which must be over 0.
    pub(super) fn draw(
        count: usize,
        deadline: Option<Instant>,
        mut draw: impl FnMut() -> (D, f64),
    ) -> Self {
        let turns = (0..count.max(1)).take_while(|&done| has_time(done, deadline));
        let deals: Vec<_> = turns.map(|_| draw()).collect();
        Self { drawn: deals.len(), deals }
    }

    /// Keeps one in `thinning` of the deals, the likelier ones, and weighs them by further evidence
    /// that is costly to judge.
    pub(super) fn refine(
        self,
        thinning: usize,
        deadline: Option<Instant>,
        rng: &mut BotRng,
        mut likelihood: impl FnMut(&D) -> f64,
    ) -> Self {
        let kept = self.shares(self.drawn / thinning.max(1), rng).enumerate();
        let kept = kept.take_while(|&(done, _)| has_time(done, deadline));
        let deals = kept.map(|(_, (deal, times))| (deal.clone(), times as f64 * likelihood(deal)));
        Self { deals: deals.collect(), drawn: self.drawn }
    }

    /// About as many deals as were drawn, of equal weight and in a random order. Likely ones occur
    /// more than once.
    pub(super) fn unweighted(&self, rng: &mut BotRng) -> Vec<D> {
        let copies = |(deal, times): (&D, usize)| std::iter::repeat_n(deal.clone(), times);
        let mut deals: Vec<D> = self.shares(self.drawn, rng).flat_map(copies).collect();
        rng.shuffle(&mut deals);
        deals
    }

    /// Systematic resampling: the deals that get some of `count` places, and how many.
    fn shares<'a>(
        &'a self,
        count: usize,
        rng: &mut BotRng,
    ) -> impl Iterator<Item = (&'a D, usize)> + use<'a, D> {
        let scale = count.max(2) as f64 / self.deals.iter().map(|(_, weight)| weight).sum::<f64>();
        let mut reached = rng.fraction();
        let shares = self.deals.iter().map(move |(deal, weight)| {
            let before = reached as usize;
            reached += weight * scale;
            (deal, (reached as usize).saturating_sub(before))
        });
        shares.filter(|&(_, times)| times > 0)
    }
}

#[cfg(test)]
mod tests {
    use ggzbot_core::Seed;

    use super::*;

    #[test]
    fn deals_occur_in_proportion_to_both_likelihoods() {
        let (mut rng, mut lots) = (BotRng::new(Seed::new(1)), BotRng::new(Seed::new(2)));
        let draw = || Some(lots.below(3)).map(|deal| (deal, [1.0, 1.0, 0.25][deal])).unwrap();
        let sample = Sample::draw(30_000, None, draw);
        let sample = sample.refine(3, None, &mut rng, |&deal| [0.1, 0.4, 0.8][deal]);
        let deals = sample.unweighted(&mut rng);
        for (deal, expected) in [4286, 17_143, 8571].into_iter().enumerate() {
            let count = deals.iter().filter(|&&it| it == deal).count();
            assert!(count.abs_diff(expected) < 500, "{deal} occurs {count} times");
        }
    }

    #[test]
    fn a_deadline_that_has_passed_leaves_a_few_deals() {
        let (mut rng, now) = (BotRng::new(Seed::new(1)), Some(Instant::now()));
        let sample = Sample::draw(usize::MAX, now, || ((), 1.0)).refine(3, now, &mut rng, |()| 1.0);
        assert!(sample.unweighted(&mut rng).len().abs_diff(STRIDE) <= 1);
    }
}
