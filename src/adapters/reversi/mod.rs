//! Othello over the Reversi protocol, version 4. `protocols/reversi.md` describes it.

mod client;
mod codec;
mod host;

use ggzbot_core::RuleError;
use ggzbot_core::records::report;
use ggzbot_ggz::Listing;
use ggzbot_othello::{Othello, Rules, Transcript};

use super::{Protocol, Wire};

pub(crate) const PROTOCOL: Protocol<Othello> = Protocol {
    wire: Wire {
        name: "reversi",
        listings: &[Listing {
            name: "Reversi",
            engine: "Reversi",
            version: "4",
            room: "Reversi",
            allows_spectators: false,
            is_stock: true,
        }],
        begins_with: |bytes| bytes == [0; 4],
        decode: ggzbot_ggz::decoding::unframed::<codec::ToClient, codec::ToHost>,
        has_fixed_teams: false,
        hides_interruptions: true,
    },
    client: |_, role| Box::new(client::Client::new(role)),
    host: |_| Box::new(host::Host::default()),
    levels: ["search:level=2", "search:level=6", "best"],
    fallback: "alphabeta:depth=2",
    table_rules: Default::default,
    offered_rules: Vec::new,
    check_rules,
    check_for_ggzd: |_| Ok(()),
    opens_hands: |_| true,
    describe,
};

/// The rules of every Reversi table.
fn table_rules() -> Rules {
    let mut rules = Rules::default();
    (rules.opening_moves, rules.overlooks_a1) = (0, true);
    rules
}

fn check_rules(rules: &Rules) -> Result<(), RuleError> {
    match rules.opening_moves {
        0 => Ok(()),
        _ => Err(RuleError::new("opening_moves", "a Reversi table has no options")),
    }
}

/// Moves are given as the wire numbers them.
fn describe(transcript: &Transcript) -> serde_json::Value {
    let mut json = report::describe::<Othello>(transcript);
    let moves = transcript.moves().iter().map(|at| at.map_or(codec::PASS, codec::number));
    json["moves"] = moves.collect();
    json
}
