//! The Spades strategies.

mod card_play;
mod static_bid;

use super::{Action, Spades, Stage, View};
use crate::cards::CardSet;
use crate::game::{Ask, BotRng, Explanation, Fault, Strategies, Strategy, StrategyDef};

/// The strategies that come with Spades.
pub fn strategies() -> Strategies<Spades> {
    let mut all = Strategies::new("static");
    all.add(
        StrategyDef::new(
            "static",
            "Fixed rules for bids and cards (von der Heidt 2007)",
            |options| {
                Ok(Static {
                    nil: options.flag("nil")?,
                    duck: options.flag("duck")?,
                    reason: ("", ""),
                })
            },
        )
        .option("nil", "true", "bid nil on a weak hand")
        .option("duck", "true", "avoid bags once both contracts are decided"),
    );
    all
}

/// The rule-based player of von der Heidt (2007), sections 3.4 and 3.5.
#[derive(Clone)]
struct Static {
    nil: bool,
    duck: bool,
    /// The role and the rule behind the last decision.
    reason: (&'static str, &'static str),
}

impl Strategy<Spades> for Static {
    fn decide(
        &mut self,
        view: &View,
        ask: &Ask<Spades>,
        rng: &mut BotRng,
    ) -> Result<Action, Fault> {
        let choice = if view.table().stage() == Stage::Playing {
            let cards = ask.legal.iter().copied().filter_map(Action::card);
            card_play::choose(view, cards.collect::<CardSet>(), self.duck, rng)
                .map(|(role, (card, rule))| (Action::Play(card), (role, rule)))
        } else {
            static_bid::choose(view, ask.legal, self.nil)
                .map(|(bid, rule)| (bid, ("bidding", rule)))
        };
        let (action, reason) = choice.ok_or_else(Fault::nothing_legal)?;
        self.reason = reason;
        Ok(action)
    }

    fn observes(&self) -> bool {
        false
    }

    fn explain(&self) -> Option<Explanation> {
        let (role, rule) = self.reason;
        Some(Explanation::new(format!("{role}: {rule}"), Vec::new()))
    }
}
