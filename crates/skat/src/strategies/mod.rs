//! The Skat strategies.

mod any_bidding;
mod lms_bid;
mod monte_carlo;
mod open;
mod player;
mod possible_deals;
pub(super) mod rule_based;
mod search;

use any_bidding::AnyBidding;
use ggzbot_ai::Effort;
use ggzbot_core::{MODEL, Options, SpecError, Strategies, StrategyDef};
use monte_carlo::MonteCarlo;
use open::Open;
use player::{Player, RuleBased};
pub(super) use search::belief::sample_deals;
use search::{Declaring, PLAYOUTS, Search};

use crate::evaluation::SOLVED_TRICKS;
use crate::models::AGENT;
use crate::solver::ORDERING_NET;
use crate::{Skat, TRICKS};

type Def = StrategyDef<Skat>;

const ORDERING_NET_FILE: &str = "guide";

/// The strategies that come with Skat.
pub fn strategies() -> Strategies<Skat> {
    let mut all = Strategies::new("search");
    let summary = "A club player's rules of thumb, with no search";
    all.add(Def::new("rules", summary, |_| Ok(Player::new(RuleBased, RuleBased))));

    let summary = "Solves uniformly sampled deals, and bids by classifiers (Kupferschmid 2003)";
    all.add(
        solving(Def::new("mc", summary, monte_carlo))
            .option("deals", "100", "sampled for each card")
            .option(AnyBidding::OPTION, "lms", AnyBidding::HELP)
            .file(MODEL, "a file from `ggzbot train skat lms`"),
    );

    let summary = "Perfect card play, with every hand and the skat in sight";
    all.add(solving(Def::new("open", summary, open)).sees_all_hands());

    let summary = "Learned bidding, and playouts on deals that explain what the others did";
    all.add(
        solving(Effort::declare(Def::new("search", summary, search)))
            .option("solved", "6", "the last tricks of a playout that are also solved")
            .option("caution", "0", "the least gain in points for which it stays in the auction")
            .option("rival_caution", "0", "the same, once a rival has bid")
            .option(AnyBidding::OPTION, "search", AnyBidding::HELP)
            .file(MODEL, "a file from `ggzbot train skat expert` or `policy`")
            .file(AnyBidding::MODEL, "a file from `ggzbot train skat lms`, for bidding=lms"),
    );
    all
}

fn solving(def: Def) -> Def {
    def.file(ORDERING_NET_FILE, "a file from `ggzbot train skat guide`, for its solver")
}

fn monte_carlo(options: &Options) -> Result<Player<AnyBidding, MonteCarlo>, SpecError> {
    let ordering_net = ORDERING_NET.unless(options, ORDERING_NET_FILE)?;
    let bidding = AnyBidding::read(options, MODEL, || {
        let (agent, effort) = (AGENT.get()?, Effort::playouts(PLAYOUTS));
        let (locator, ordering_net) = (agent.clone(), ordering_net.clone());
        let search = Search { agent, locator, ordering_net, effort, solved_tricks: SOLVED_TRICKS };
        Ok(Declaring { search, caution: [0.0; 2] })
    })?;
    let deals = options.within("deals", 1..=1_000_000)?;
    Ok(Player::new(bidding, MonteCarlo { ordering_net, deals }))
}

fn open(options: &Options) -> Result<Player<Open, Open>, SpecError> {
    let ordering_net = ORDERING_NET.unless(options, ORDERING_NET_FILE)?;
    let open = Open { ordering_net, agent: AGENT.get()?, sure_game: None };
    Ok(Player::new(open.clone(), open))
}

fn search(options: &Options) -> Result<Player<AnyBidding, Search>, SpecError> {
    let agent = AGENT.agent_unless(options, MODEL)?;
    let search = Search {
        locator: AGENT.locator_for(&agent)?,
        agent,
        ordering_net: ORDERING_NET.unless(options, ORDERING_NET_FILE)?,
        effort: Effort::read(options, PLAYOUTS)?,
        solved_tricks: options.within("solved", 0..=TRICKS)?,
    };
    let points = |name| options.within(name, -1000.0..=1000.0);
    let caution = [points("caution")?, points("rival_caution")?];
    let declaring = || Ok(Declaring { search: search.clone(), caution });
    let bidding = AnyBidding::read(options, AnyBidding::MODEL, declaring)?;
    for name in ["caution", "rival_caution"] {
        let is_learned = matches!(bidding, AnyBidding::Search(_));
        options.only_with(name, "`bidding=search` or `bidding=policy`", is_learned);
    }
    Ok(Player::new(bidding, search))
}

#[cfg(test)]
mod tests;
