//! Samples in which every deal counts the same.

use ggzbot_core::BotRng;

use super::importance::Determinizer;

/// After so many deals that are not possible, somebody is taken to have broken a rule.
const MOST_TRIES: usize = 10_000;
/// The weights of a smaller sample would say little.
const LEAST_WEIGHED: usize = 32;

/// So many deals. They are as likely as the belief takes them to be if it `is_informed`, and then a
/// likely one may come several times. Otherwise all possible deals are equally likely.
pub fn unweighted_sample<D: Determinizer<Deal: Clone>>(
    mut belief: D,
    count: usize,
    is_informed: bool,
    rng: &mut BotRng,
) -> Vec<D::Deal> {
    if !is_informed {
        return (0..count).map(|_| draw_possible(&mut belief, rng)).collect();
    }
    let weighted = belief.sample(count.max(LEAST_WEIGHED), rng);
    let step = weighted.iter().map(|sampled| sampled.weight).sum::<f64>() / count as f64;
    let (mut lot, mut deals) = (rng.fraction() * step, Vec::new());
    for sampled in weighted {
        lot -= sampled.weight;
        while lot < 0.0 && deals.len() < count {
            deals.push(sampled.deal.clone());
            lot += step;
        }
    }
    // Rounding may have left the last one out.
    deals.resize_with(count, || draw_possible(&mut belief, rng));
    rng.shuffle(&mut deals);
    deals
}

fn draw_possible<D: Determinizer>(belief: &mut D, rng: &mut BotRng) -> D::Deal {
    for _ in 0..MOST_TRIES {
        let deal = belief.draw(rng);
        if belief.is_possible(&deal) {
            return deal;
        }
    }
    belief.draw(rng)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The deal n is n times as likely as the deal 1.
    struct Four;

    impl Determinizer for Four {
        type Deal = usize;

        fn draw(&mut self, rng: &mut BotRng) -> usize {
            rng.below(4)
        }

        fn is_possible(&self, &deal: &usize) -> bool {
            deal > 0
        }

        fn likelihood(&mut self, &deal: &usize) -> f64 {
            deal as f64
        }
    }

    #[test]
    fn deals_come_evenly_or_by_their_likelihood() {
        for (is_informed, expected) in
            [(false, [0, 2000, 2000, 2000]), (true, [0, 1000, 2000, 3000])]
        {
            let deals = unweighted_sample(Four, 6000, is_informed, &mut BotRng::seeded(1));
            let counts = [0, 1, 2, 3].map(|own| deals.iter().filter(|&&deal| deal == own).count());
            assert!(
                counts.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= b / 10),
                "{counts:?}"
            );
        }
    }
}
