//! How many tricks is a hand of Spades worth? It samples the hidden hands and solves each deal,
//! first with no evidence, and then given that the partner has bid nil.
//!
//! ```sh
//! cargo run --release --example sample_deals
//! ```

use std::error::Error;

use ggzbot::ai::Determinizer;
use ggzbot::ai::determinization::{Pile, UniformDealer, Weighted};
use ggzbot::cards::{CardSet, Rank};
use ggzbot::game::{BotRng, Seat};
use ggzbot::games::spades::solver::OpenDeal;

const HAND: &str = "AS KS 7S 4S AH 9H 3H KD 8D 2D QC 6C 5C";
const DEALS: usize = 100;

struct Belief {
    dealer: UniformDealer<3>,
    partner_bid_nil: bool,
}

impl Determinizer for Belief {
    /// The hands of east, south and west. South is the partner.
    type Deal = [CardSet; 3];

    fn draw(&mut self, rng: &mut BotRng) -> Self::Deal {
        self.dealer.draw(rng)
    }

    /// Each card from the jack up makes a nil five times less likely.
    fn likelihood(&mut self, [_, partner, _]: &Self::Deal) -> f64 {
        let honours = partner.iter().filter(|card| card.rank() >= Rank::JACK).count();
        if self.partner_bid_nil { 0.2_f64.powi(honours as i32) } else { 1.0 }
    }

    /// Few hands are fit for a nil, so it draws this many for each that it keeps.
    fn oversampling(&self) -> usize {
        100
    }
}

/// The mean tricks of north and south, if north leads and all play with open hands.
fn mean_tricks(partner_bid_nil: bool) -> Result<f64, Box<dyn Error>> {
    let north: CardSet = HAND.parse()?;
    let hands = [Pile { size: 13, allowed: CardSet::DECK }; 3];
    let dealer = UniformDealer::new(CardSet::DECK - north, hands).ok_or("no deal fits")?;
    let (mut belief, mut rng) = (Belief { dealer, partner_bid_nil }, BotRng::seeded(1));
    let (mut tricks, mut weights) = (0.0, 0.0);
    for Weighted { deal: [east, south, west], weight } in belief.sample(DEALS, &mut rng) {
        let deal = OpenDeal::new([north, east, south, west], Seat::FIRST, false)?;
        (tricks, weights) = (tricks + weight * f64::from(deal.solve().tricks), weights + weight);
    }
    Ok(tricks / weights)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("With {HAND} and any partner: {:.1} tricks", mean_tricks(false)?);
    println!("With a partner who bid nil: {:.1} tricks", mean_tricks(true)?);
    Ok(())
}
