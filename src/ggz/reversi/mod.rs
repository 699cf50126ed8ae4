//! Othello over the Reversi protocol, version 4. `protocols/reversi.md` describes it.

mod client;
mod codec;
mod host;

use super::{Listing, Protocol, Wire};
use crate::game::{RuleError, account};
use crate::games::othello::{Othello, Rules, Transcript};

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
        decode: super::decoding::unframed::<codec::ToClient, codec::ToHost>,
        has_fixed_teams: false,
        hides_interruptions: true,
    },
    client: |_, role| Box::new(client::Client::new(role)),
    host: |_| Box::new(host::Host::default()),
    levels: ["alphabeta:depth=1", "alphabeta:depth=4", "best"],
    fallback: "alphabeta:depth=2",
    table_rules: Default::default,
    check_rules,
    check_for_ggzd: |_| Ok(()),
    opens_hands: |_| true,
    describe,
};

/// The rules of every Reversi table.
const RULES: Rules = Rules { opening_moves: 0, overlooks_a1: true };

fn check_rules(rules: &Rules) -> Result<(), RuleError> {
    match rules.opening_moves {
        0 => Ok(()),
        _ => Err(RuleError::new("opening_moves", "a Reversi table has no options")),
    }
}

/// Moves are given as the wire numbers them.
fn describe(transcript: &Transcript) -> serde_json::Value {
    let mut json = account::describe::<Othello>(transcript);
    let moves = transcript.moves().iter().map(|at| at.map_or(codec::PASS, codec::number));
    json["moves"] = moves.collect();
    json
}
