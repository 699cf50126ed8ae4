//! The Spades strategies.

pub(super) mod bidder;
pub(super) mod card_play;
pub(super) mod net_bid;
mod paper;
mod search;
pub(super) mod static_bid;
pub(super) mod table_bid;

use ggzbot_ai::Effort;
use ggzbot_core::{LEARN, MODEL, Options, Strategies, StrategyDef};
use net_bid::NetBidder;
use paper::Paper;
use search::Search;
pub(super) use search::sampling::sample_hands;
use static_bid::StaticBidder;
use table_bid::TableBidder;

use crate::Spades;

type Def = StrategyDef<Spades>;

/// The strategies that come with Spades.
pub fn strategies() -> Strategies<Spades> {
    let mut all = Strategies::new("search");
    let summary = "Fixed rules for bids and cards (Vonderheidt 2007)";
    let fixed = Def::new("static", summary, |options| Paper::new(options, StaticBidder));
    all.add(with_card_rules(fixed));

    let summary = "Bids by its experience with like hands, and plays as static does";
    let read = |options: &Options| Paper::new(options, TableBidder::read(options)?);
    let table = Def::new("table", summary, read)
        .option("detail", "akq+sj", "the honours that count: a, ak, akq, akq+sj or akqj")
        .option("sightings", "10", "how often a class must have been seen")
        .option("fallback", "static", "who bids below that: static, or first each coarser level");
    let table = with_card_rules(with_estimates(table));
    all.add(table.file(LEARN, "keep learning, in this file"));

    let summary = "Bids by neural nets, and plays as static does";
    let net = Def::new("net", summary, |options| Paper::new(options, NetBidder::read(options)?))
        .option("encoding", "akqj", "honours and lengths (akqj), or every card (sorted)");
    all.add(with_card_rules(with_estimates(net)));

    let summary = "Plays sampled deals out, and chooses by the chance of winning the game";
    all.add(
        Effort::declare(Def::new("search", summary, Search::read))
            .option("nil", "true", "bid nil or blind nil where it pays")
            .option("duck", "true", "count the cost of bags")
            .file(MODEL, "a file from `ggzbot train spades expert` or `policy`")
            .file(
                "bid_model",
                "a file from `ggzbot train spades net`, for the first guess at a bid",
            ),
    );
    all
}

fn with_card_rules(def: Def) -> Def {
    let def = def.option("nil", "true", "bid nil on a weak hand");
    def.option("duck", "true", "avoid bags once both contracts are decided")
}

fn with_estimates(def: Def) -> Def {
    def.option("correction", "-0.5", "added to the expected tricks before rounding")
        .option("nil_chance", "0.5", "the least chance at which nil is bid")
        .file(MODEL, "a file from `ggzbot train`, in place of the shipped model")
}
