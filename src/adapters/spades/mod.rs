//! Spades over GGZCards. `protocols/ggzcards.md` describes it.

mod client;
mod encoder;
mod encoding;
mod host;
mod options;
mod sync;

use ggzbot_core::records::report;
use ggzbot_ggz::{Listing, cards};
use ggzbot_spades::Spades;

use super::{OfferedRule, Protocol, Wire};

const SPADES_ROOM: Listing = Listing {
    name: "GGZCards-Spades",
    engine: cards::ENGINE,
    version: cards::VERSION,
    room: "Spades",
    allows_spectators: true,
    is_stock: true,
};

/// Here a table's host is asked which game to play.
const GENERAL_ROOM: Listing = Listing { name: "GGZCards", room: "GGZ Cards", ..SPADES_ROOM };

#[rustfmt::skip]
const OFFERED_RULES: [OfferedRule; 6] = [
    OfferedRule::new("target_score", "Points to win",
        &[("100", "100"), ("250", "250"), ("500", "500"), ("1000", "1000")]),
    OfferedRule::new("max_hands", "Hands at most",
        &[("0", "no limit"), ("1", "1"), ("3", "3"), ("6", "6"), ("8", "8"), ("10", "10")]),
    OfferedRule::new("nil_value", "Nil", &[("0", "not allowed"), ("50", "50"), ("100", "100")]),
    OfferedRule::new("double_nil", "Blind nil", &[("0", "not allowed"), ("100", "100"), ("200", "200")]),
    OfferedRule::new("bid_variant", "Bids",
        &[("regular", "any number"), ("whiz", "your number of spades, or nil")]),
    OfferedRule::switch("low_score_loses", "A team loses at -200"),
];

pub(crate) const PROTOCOL: Protocol<Spades> = Protocol {
    wire: Wire {
        name: "spades",
        listings: &[SPADES_ROOM, GENERAL_ROOM],
        begins_with: |[high, low, opcode, _]| {
            u16::from_be_bytes([high, low]) >= 3 && opcode < cards::SPECIFIC
        },
        decode: |way, inbox| cards::decode(way, inbox, |message| Ok(format!("{message:?}"))),
        has_fixed_teams: true,
        hides_interruptions: false,
    },
    client: |rules, role| Box::new(client::Client::new(rules, role)),
    host: |listing| Box::new(host::Host::new(*listing == GENERAL_ROOM)),
    levels: ["search:level=2", "search:level=6", "best"],
    fallback: "static",
    table_rules: Default::default,
    offered_rules: || OFFERED_RULES.into(),
    check_rules: options::check,
    check_for_ggzd: options::check_for_ggzd,
    opens_hands: |rules| rules.open_hands,
    describe: report::describe::<Spades>,
};
