//! Importance sampling with tempered weights.

use ggzbot_core::BotRng;

/// Proposals are made so many at a time, each time from a random stream of their own.
pub(crate) const CHUNK: usize = 16;
/// The exponents that are tried on the weights, until they are even enough.
const TEMPERING: [f64; 8] = [1.0, 0.85, 0.7, 0.6, 0.5, 0.4, 0.25, 0.0];
/// The effective size of the proposals must be this share of a small sample.
const LEAST_EFFECTIVE: f64 = 0.6;

/// A deal that fits a view.
#[derive(Clone, Copy, Debug)]
pub struct Proposal<Deal> {
    /// Where the hidden cards lie.
    pub deal: Deal,
    /// The log of how many times as often it is proposed as in a uniform draw, but for a constant.
    pub log_odds: f64,
}

/// A deal of a sample.
#[derive(Clone, Copy, Debug)]
pub struct Weighted<Deal> {
    /// Where the hidden cards lie.
    pub deal: Deal,
    /// How many deals it counts for.
    pub weight: f64,
}

/// The weighted mean of something over a sample.
pub fn expectation<Deal>(sample: &[Weighted<Deal>], value: impl Fn(&Deal) -> f64) -> f64 {
    let sum: f64 = sample.iter().map(|sampled| sampled.weight * value(&sampled.deal)).sum();
    sum / sample.iter().map(|sampled| sampled.weight).sum::<f64>()
}

/// A seat's belief about the hidden cards.
pub trait Determinizer {
    /// Where the hidden cards lie.
    type Deal: Send + Sync;

    /// Any deal that fits the view, each with the same chance.
    fn draw(&mut self, rng: &mut BotRng) -> Self::Deal;

    /// Whether a drawn deal also keeps those rules which [`Self::draw`] does not heed.
    fn is_possible(&self, _deal: &Self::Deal) -> bool {
        true
    }

    /// Forgets whatever earlier draws have changed, such as a [`UniformDealer`](super::UniformDealer).
    /// Threads share the draws in any way, and would else change the result.
    fn reset(&mut self) {}

    /// Appends so many deals. [`Locations`](super::Locations) can make the likely ones frequent.
    fn propose(&mut self, count: usize, rng: &mut BotRng, into: &mut Vec<Proposal<Self::Deal>>) {
        into.extend((0..count).map(|_| Proposal { deal: self.draw(rng), log_odds: 0.0 }));
    }

    /// The chance that the others act as they did, but for a constant. 0 rules the deal out.
    fn likelihood(&mut self, _deal: &Self::Deal) -> f64 {
        1.0
    }

    /// The proposals for each deal of a sample. The more the likelihoods differ, the more it takes.
    fn oversampling(&self) -> usize {
        1
    }

    /// Up to `count` deals, whose weights add up to about `count`.
    fn sample(&mut self, count: usize, rng: &mut BotRng) -> Vec<Weighted<Self::Deal>> {
        let chunks = 0..(count * self.oversampling()).div_ceil(CHUNK);
        let weighed = chunks.flat_map(|_| weigh(self, rng)).collect();
        resample(weighed, count, rng)
    }
}

/// A chunk of proposals, each with the log of its weight.
pub(crate) fn weigh<D: Determinizer + ?Sized>(
    belief: &mut D,
    rng: &mut BotRng,
) -> Vec<(D::Deal, f64)> {
    let mut proposals = Vec::with_capacity(CHUNK);
    belief.reset();
    belief.propose(CHUNK, rng, &mut proposals);
    let weigh = |Proposal { deal, log_odds }| {
        let log_weight = libm::log(belief.likelihood(&deal)) - log_odds;
        (deal, log_weight)
    };
    proposals.into_iter().map(weigh).collect()
}

/// A heavy deal keeps its weight, and a light one is kept by lot, so that none occurs twice.
///
/// Where a few deals would carry all the weight, the weights are tempered. That leans the sample
/// towards the proposals, which errs less than resting it on those few.
pub(crate) fn resample<Deal>(
    weighed: Vec<(Deal, f64)>,
    count: usize,
    rng: &mut BotRng,
) -> Vec<Weighted<Deal>> {
    let top = weighed.iter().fold(f64::NEG_INFINITY, |top, &(_, log_weight)| top.max(log_weight));
    let (mut weights, mut sum) = (Vec::new(), 0.0);
    // If every deal is ruled out, somebody has broken a rule, and all count the same.
    let weight = |log_weight: f64, exponent: f64| match (top.is_finite(), log_weight.is_finite()) {
        (true, true) => libm::exp(exponent * (log_weight - top)),
        (is_any_possible, _) => f64::from(!is_any_possible),
    };
    // A larger sample can afford to be less even, so the bias shrinks as the work grows.
    let least_effective = LEAST_EFFECTIVE * (count as f64).min(8.0 * (count as f64).sqrt());
    for exponent in TEMPERING {
        weights = weighed.iter().map(|&(_, log_weight)| weight(log_weight, exponent)).collect();
        sum = weights.iter().sum();
        if sum * sum >= least_effective * weights.iter().map(|weight| weight * weight).sum::<f64>()
        {
            break;
        }
    }
    let (mut lot, mut sample) = (rng.fraction(), Vec::new());
    for ((deal, _), weight) in weighed.into_iter().zip(weights) {
        let weight = weight * count as f64 / sum;
        lot += weight.min(1.0);
        if lot >= 1.0 {
            lot -= 1.0;
            sample.push(Weighted { deal, weight: weight.max(1.0) });
        }
    }
    sample
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Five deals with these likelihoods. The last is proposed four times as often as each other.
    struct Five([f64; 5]);

    impl Determinizer for Five {
        type Deal = usize;

        fn draw(&mut self, rng: &mut BotRng) -> usize {
            rng.below(5)
        }

        fn propose(&mut self, count: usize, rng: &mut BotRng, into: &mut Vec<Proposal<usize>>) {
            for deal in (0..count).map(|_| rng.below(8).min(4)) {
                into.push(Proposal { deal, log_odds: if deal == 4 { 4f64.ln() } else { 0.0 } });
            }
        }

        fn likelihood(&mut self, &deal: &usize) -> f64 {
            self.0[deal]
        }

        fn oversampling(&self) -> usize {
            2
        }
    }

    fn shares(likelihoods: [f64; 5]) -> [f64; 5] {
        let mut shares = [0.0; 5];
        for Weighted { deal, weight } in Five(likelihoods).sample(50_000, &mut BotRng::seeded(1)) {
            shares[deal] += weight / 50_000.0;
        }
        shares
    }

    #[test]
    fn deals_weigh_in_proportion_to_their_likelihood_however_they_are_proposed() {
        let expected = [0.0, 0.1, 0.15, 0.5, 0.25];
        let found = shares(expected);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= b / 20.0), "{found:?}");
    }

    #[test]
    fn there_is_a_sample_even_if_every_deal_is_ruled_out() {
        assert!((shares([0.0; 5]).iter().sum::<f64>() - 1.0).abs() < 0.01);
    }

    #[test]
    fn one_deal_does_not_carry_a_whole_sample() {
        let weighed = (0..200).map(|deal| (deal, if deal == 0 { 12.0 } else { 0.0 })).collect();
        let sample = resample(weighed, 50, &mut BotRng::seeded(1));
        assert!(sample.len() > 40 && sample[0].deal == 0 && sample[0].weight > 2.0, "{sample:?}");
    }
}
