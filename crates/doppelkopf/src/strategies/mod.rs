//! The Doppelkopf strategies.

pub(super) mod count;
mod forest;
mod open_forest;
mod player;
mod possible_deals;
mod random;
pub(super) mod rule_based;
mod search;
mod tricks;
mod uct;

use forest::Forest;
use ggzbot_ai::Effort;
use ggzbot_core::{MODEL, Options, SpecError, Strategies, StrategyDef};
use open_forest::OpenForest;
use player::Player;
use random::Random;
use rule_based::RuleBased;
use search::Search;
pub(super) use search::sampling::sample_hands;
use tricks::{Measure, Tricks};
use uct::Uct;

use crate::{Doppelkopf, MOST_TRICKS};

type Def = StrategyDef<Doppelkopf>;

/// The strategies that come with Doppelkopf.
pub fn strategies() -> Strategies<Doppelkopf> {
    let mut all = Strategies::new("search");
    let random = |options: &Options| {
        Ok(Random { announces: options.flag("announce")?, solos: options.flag("solos")? })
    };
    all.add(with_calls(Def::new("random", "Any legal action, with equal chance", random)));

    let by =
        |def: Def| def.option("by", "points", "what ranks a card: the tricks or the points won");
    let summary = "Ranks its cards by a database of all tricks (the note of 2001)";
    all.add(by(Def::new("tricks", summary, tricks)));
    let summary = "The same, counting only the tricks that the real hands allow";
    all.add(by(Def::new("open-tricks", summary, tricks)).sees_all_hands());

    let summary = "Weighs every way that the next tricks could go, and sees no other hand";
    let forest = Def::new("forest", summary, forest)
        .option("depth", "12", "the most tricks that it looks ahead")
        .option("leaves", "300000", "a forest with more is cut to fewer tricks; 0 for no limit");
    all.add(forest);
    let summary = "Minimax over the next tricks, with every hand in sight";
    let open_forest = |options: &Options| {
        Ok(Player::new(OpenForest { depth: options.within("depth", 0..=MOST_TRICKS)? }))
    };
    all.add(
        Def::new("open-forest", summary, open_forest)
            .option("depth", "0", "tricks ahead; 0 for the note's wish list, which has up to 6")
            .sees_all_hands(),
    );

    let summary = "A club player's rules of thumb, with no search";
    all.add(Def::new("rules", summary, |_| Ok(Player::new(RuleBased))));

    let summary = "Monte-Carlo tree search over sampled deals (Sievers and Helmert 2015)";
    let deals = "trees, each with one deal; 0 for one tree, with a new deal for each rollout";
    let uct = Def::new("uct", summary, uct)
        .option("rollouts", "1000", "for each tree")
        .option("deals", "0", deals)
        .option("exploration", "20000", "the constant of the formula, beside 500 for a game point");
    all.add(with_calls(uct));

    let summary = "Playouts by a learned policy, on deals that explain what the others did";
    all.add(
        Effort::declare(Def::new("search", summary, |options| {
            Search::read(options).map(Player::new)
        }))
        .option("solved", "3", "the last tricks of a playout that are also solved")
        .file(MODEL, "a file from `ggzbot train doppelkopf expert` or `policy`"),
    );
    all
}

fn with_calls(def: Def) -> Def {
    let def = def.option("announce", "true", "whether it says Re, Kontra and denials");
    def.option("solos", "true", "if not, it declares every marriage and only a forced solo")
}

fn tricks(options: &Options) -> Result<Player<Tricks>, SpecError> {
    let measures = [("tricks", Measure::Tricks), ("points", Measure::Points)];
    Ok(Player::new(Tricks { measure: options.word("by", &measures)? }))
}

fn forest(options: &Options) -> Result<Player<Forest>, SpecError> {
    let depth = options.within("depth", 1..=MOST_TRICKS)?;
    Ok(Player::new(Forest { depth, leaves: options.within("leaves", 0..=u64::MAX)? }))
}

fn uct(options: &Options) -> Result<Player<Uct>, SpecError> {
    Ok(Player::new(Uct {
        rollouts: options.within("rollouts", 1..=10_000_000)?,
        deals: options.within("deals", 0..=100_000)?,
        exploration: options.within("exploration", 0.0..=1e9)?,
        announces: options.flag("announce")?,
        solos: options.flag("solos")?,
    }))
}

#[cfg(test)]
mod tests;
