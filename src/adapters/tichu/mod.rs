//! Tichu, over a protocol of its own. `protocols/tichu.md` describes it.

mod client_codec;
mod codec;
mod event;
mod host_codec;

use client_codec::ClientCodec;
use ggzbot_core::records::report;
use ggzbot_ggz::Listing;
use ggzbot_tichu::{Rules, Tichu};
use host_codec::HostCodec;

use super::{OfferedRule, Protocol, Wire, relay};

const OFFERED_RULES: [OfferedRule; 2] = [
    OfferedRule::new(
        "target_score",
        "Points to win",
        &[("300", "300"), ("500", "500"), ("1000", "1000")],
    ),
    OfferedRule::new(
        "max_rounds",
        "Rounds at most",
        &[("1", "1"), ("4", "4"), ("8", "8"), ("50", "50")],
    ),
];

pub(crate) const PROTOCOL: Protocol<Tichu> = Protocol {
    wire: Wire {
        name: "tichu",
        listings: &[Listing {
            name: "Tichu",
            engine: "GGZBotTichu",
            version: "1",
            room: "Tichu",
            allows_spectators: true,
            is_stock: false,
        }],
        begins_with: |[high, _, letters @ ..]| high == 0 && letters == *b"TI",
        decode: codec::decode,
        has_fixed_teams: true,
        hides_interruptions: false,
    },
    client: |rules, role| Box::new(relay::Client::<Tichu, ClientCodec>::new(rules, role)),
    host: |_| Box::new(relay::Host::<Tichu, HostCodec>::new(Rules::default())),
    levels: ["search:level=2", "search:level=6", "best"],
    fallback: "evaluator",
    table_rules: Rules::default,
    offered_rules: || OFFERED_RULES.into(),
    check_rules: |_| Ok(()),
    check_for_ggzd: |_| Ok(()),
    opens_hands: |_| false,
    describe: report::describe::<Tichu>,
};
