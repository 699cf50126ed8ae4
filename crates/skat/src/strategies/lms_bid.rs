//! Bidding and discarding by Kupferschmid's classifiers (sections 13.2 and 13.3).

use std::sync::Arc;

use super::player::{Bidding, Turn};
use crate::layout::{lay_out, matadors, pairs};
use crate::models::lms::features;
use crate::models::{Holding, Lms};
use crate::planning::PickedUp;
use crate::{Contract, Kind};

#[derive(Clone)]
pub(super) struct LmsBidder {
    lms: Arc<Lms>,
    /// The games by their classifiers, the best first. They are judged once, as chance has a part.
    ranking: Vec<(Kind, f64)>,
}

impl LmsBidder {
    pub(super) fn new(lms: Arc<Lms>) -> Self {
        Self { lms, ranking: Vec::new() }
    }

    fn score(&self, turn: &mut Turn<'_>, kind: Kind, hand: u32) -> f64 {
        let seat = turn.view.seat();
        self.lms.score(kind, seat, &features(kind, seat, hand, turn.rng))
    }
}

impl Bidding for LmsBidder {
    fn stays(&mut self, turn: &mut Turn<'_>, bid: u16) -> bool {
        let ten = turn.view.hand();
        if self.ranking.is_empty() {
            let rated = Kind::ALL.map(|kind| (kind, self.score(turn, kind, lay_out(kind, ten))));
            self.ranking = rated.into();
            self.ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        let sums = self.ranking.iter().map(|&(kind, sum)| (kind.to_string(), sum));
        turn.explain("bids up to the game that its classifier rates highest, if above 0", sums);
        let value = |kind| Contract::plain(kind, false).value(matadors(kind, ten));
        self.ranking.first().is_some_and(|&(kind, sum)| sum > 0.0 && value(kind) >= bid)
    }

    fn hand_game(&mut self, turn: &mut Turn<'_>) -> Option<Contract> {
        turn.explain("always picks up", []);
        None
    }

    /// The paper takes no heed of the bid. Here a game that would be overbid comes last.
    fn plan(&mut self, turn: &mut Turn<'_>) -> Option<Holding> {
        let PickedUp { twelve, discarded } = turn.picked_up();
        let (bid, mut plans) = (turn.bid_context().bid, Vec::new());
        for kind in Kind::ALL {
            let Some(contract) = Contract::cheapest(kind, false, bid) else { continue };
            let (cards, discarded) = (lay_out(kind, twelve), lay_out(kind, discarded));
            let reaches = contract.value(matadors(kind, twelve)) >= bid;
            for discards in pairs(cards).filter(|pair| pair & discarded == discarded) {
                let holding = Holding { contract, hand: cards ^ discards, discards };
                plans.push((holding, reaches, self.score(turn, kind, holding.hand)));
            }
        }
        plans.sort_by(|a, b| b.1.cmp(&a.1).then(b.2.total_cmp(&a.2)));
        let sums = plans.iter().take(6).map(|(holding, _, sum)| (holding.name(), *sum));
        turn.explain("the game and discards that a classifier rates highest", sums);
        plans.first().map(|&(holding, ..)| holding)
    }
}
