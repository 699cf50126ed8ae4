//! The Tichu strategies.

mod evaluator;
pub(super) mod greedy;
mod search;

pub(super) use evaluator::Evaluator;
use ggzbot_ai::Effort;
use ggzbot_core::{MODEL, Options, SpecError, Strategies, StrategyDef};
use greedy::Greedy;
use search::Search;
pub(super) use search::sampling::sample_deals;

use crate::Tichu;
use crate::models::{STATISTICS, WEIGHTS, Weights};

type Def = StrategyDef<Tichu>;

pub(super) const STATISTICS_FILE: &str = "statistics";

/// The strategies that come with Tichu.
pub fn strategies() -> Strategies<Tichu> {
    let mut all = Strategies::new("search");
    let summary = "Sheds low cards, keeps its combinations whole, and never calls";
    all.add(Def::new("greedy", summary, |_| Ok(Greedy::default())));

    let summary = "Rates each play with each partition of the hand by six features (Pfander 2013)";
    all.add(
        Def::new("evaluator", summary, evaluator)
            .option("weights", "calibrated", "calibrated, or paper for those of its table 3.2")
            .file(MODEL, "a file from `ggzbot train tichu weights`")
            .file(STATISTICS_FILE, "a file from `ggzbot train tichu statistics`"),
    );

    let summary = "Playouts by a learned policy, on deals that explain what the others did";
    all.add(
        Effort::declare(Def::new("search", summary, Search::read))
            .option("tichu", "0.42", "the least chance of making Tichu with which it calls")
            .option("grand", "0.5", "the same for grand Tichu")
            .file(MODEL, "a file from `ggzbot train tichu expert` or `policy`"),
    );
    all
}

fn evaluator(options: &Options) -> Result<Evaluator, SpecError> {
    let weights = match options.word("weights", &[("calibrated", false), ("paper", true)])? {
        true if options.path(MODEL).is_some() => {
            return Err(SpecError("give either `weights=paper` or `model`".to_owned()));
        }
        true => Weights::PAPER,
        false => *WEIGHTS.unless(options, MODEL)?,
    };
    Ok(Evaluator::new(&*STATISTICS.unless(options, STATISTICS_FILE)?, weights))
}

#[cfg(test)]
mod tests;
