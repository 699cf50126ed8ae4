//! Who holds each hidden card, as a wide net judges it.

use ggzbot_core::{BotRng, cpu};

use crate::net::{Inputs, WideNet};

const CARDS: usize = 64;
const PILES: usize = 8;
/// The net learned from players who are surer of their moves than a likelihood takes others to be.
const TRUST: f32 = 0.8;
/// Keeps the odds of three cards within the range of a float.
const MOST_LOG_ODDS: f32 = 8.0;
/// For each hidden card, the steps that forget a uniform start, and the steps between two deals.
const BURN_IN: usize = 10;
const THINNING: usize = 4;

/// A hidden card in a pile, which is another seat's hand or a skat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// A number under 64. Twins have the same.
    pub card: u8,
    /// A number under 8.
    pub pile: u8,
}

/// What a seat has seen that bears on where the hidden cards lie.
pub trait Clues {
    /// Whether the rules allow the card to be there.
    fn allows(&self, placement: Placement) -> bool;

    /// Adds the features by which the wide net judges how likely that is.
    fn describe(&self, placement: Placement, inputs: &mut Inputs);
}

/// A distribution in which a deal is as likely as the product of the odds of its placements.
pub struct Locations {
    odds: Box<[[f32; PILES]; CARDS]>,
}

impl Locations {
    /// Asks the net about each card of some deal in each of its piles.
    pub fn new(net: &WideNet, clues: &impl Clues, deal: &[Placement]) -> Self {
        let (mut cards, mut piles, mut odds) = (0u64, 0u8, Box::new([[0.0; PILES]; CARDS]));
        for placement in deal {
            (cards, piles) = (cards | 1 << placement.card, piles | 1 << placement.pile);
        }
        for card in (0..CARDS as u8).filter(|card| cards >> card & 1 == 1) {
            let is_open =
                |&pile: &u8| piles >> pile & 1 == 1 && clues.allows(Placement { card, pile });
            let (mut open, mut inputs) = ((0..PILES as u8).filter(is_open), Inputs::new());
            for pile in open.clone() {
                inputs.begin_item(Inputs::LOCATION_HEAD);
                clues.describe(Placement { card, pile }, &mut inputs);
            }
            let mut outputs = Vec::new();
            cpu::tuned(
                #[inline(always)]
                || {
                    net.rate(&inputs, |output| {
                        outputs.extend(open.next().map(|pile| (pile, output)))
                    })
                },
            );
            let top = outputs.iter().fold(f32::MIN, |top, &(_, output)| top.max(output));
            for (pile, output) in outputs {
                let log_odds = (TRUST * (output - top)).max(-MOST_LOG_ODDS);
                odds[usize::from(card)][usize::from(pile)] = libm::expf(log_odds);
            }
        }
        Self { odds }
    }

    #[inline(always)]
    fn odds(&self, card: u8, pile: u8) -> f32 {
        self.odds[usize::from(card) % CARDS][usize::from(pile) % PILES]
    }

    /// Goes from a deal to `count` others by Metropolis sampling. `visit` is given each with the log
    /// of its odds.
    pub fn walk(
        &self,
        deal: &mut [Placement],
        count: usize,
        rng: &mut BotRng,
        mut visit: impl FnMut(&[Placement], f64),
    ) {
        for number in 0..count {
            let steps = deal.len() * if number == 0 { BURN_IN } else { THINNING };
            for _ in 0..steps.div_ceil(4) {
                (0..3).for_each(|_| self.pass_on::<2>(deal, rng));
                // Voids can leave deals that only three cards at once lead to.
                self.pass_on::<3>(deal, rng);
            }
            let odds =
                deal.iter().map(|&Placement { card, pile }| f64::from(self.odds(card, pile)));
            visit(deal, libm::log(odds.product()));
        }
    }

    /// One step, in which `N` cards may each go to the pile of the one before.
    #[inline(always)]
    fn pass_on<const N: usize>(&self, deal: &mut [Placement], rng: &mut BotRng) {
        let bits = rng.bits();
        let places: [usize; N] = std::array::from_fn(|part| {
            (usize::from((bits >> (16 * part)) as u16) * deal.len()) >> 16
        });
        let old = places.map(|place| deal[place]);
        let (mut before, mut after) = (((bits >> 48) as f32 + 0.5) / 65_536.0, 1.0);
        for part in 0..N {
            before *= self.odds(old[part].card, old[part].pile);
            after *= self.odds(old[(part + 1) % N].card, old[part].pile);
            after *= f32::from(places[part] != places[(part + 1) % N]);
        }
        let shift = usize::from(before < after);
        for part in 0..N {
            deal[places[part]].card = old[(part + shift) % N].card;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// The share and the log odds of each order of the cards 0 to 2 over three piles.
    fn walked(odds: [[f32; 3]; 3]) -> BTreeMap<Vec<u8>, (f64, f64)> {
        let mut locations = Locations { odds: Box::new([[0.0; PILES]; CARDS]) };
        (0..3).for_each(|card| locations.odds[card][..3].copy_from_slice(&odds[card]));
        let (mut deal, mut found) =
            ([0, 1, 2].map(|card| Placement { card, pile: card }), BTreeMap::new());
        locations.walk(&mut deal, 40_000, &mut BotRng::seeded(1), |deal, log_odds| {
            let cards = deal.iter().map(|placement| placement.card).collect();
            found.entry(cards).or_insert((0.0, log_odds)).0 += 1.0 / 40_000.0;
        });
        found
    }

    #[test]
    fn deals_occur_as_often_as_their_odds_say() {
        let found = walked([[1.0, 0.5, 0.2], [0.3, 1.0, 0.0], [1.0, 1.0, 0.6]]);
        let all: f64 = found.values().map(|(_, log_odds)| log_odds.exp()).sum();
        assert_eq!(found.len(), 4);
        assert!(
            found.values().all(|(share, odds)| (share - odds.exp() / all).abs() < 0.015),
            "{found:?}"
        );
    }

    #[test]
    fn a_deal_that_no_swap_leads_to_is_reached() {
        let found = walked([[1.0, 1.0, 0.0], [0.0, 1.0, 1.0], [1.0, 0.0, 1.0]]);
        assert!(found.len() == 2 && found.values().all(|(share, _)| (share - 0.5).abs() < 0.02));
    }
}
