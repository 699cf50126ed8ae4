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

use super::{Protocol, Wire};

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
    check_rules: options::check,
    check_for_ggzd: options::check_for_ggzd,
    opens_hands: |rules| rules.open_hands,
    describe: report::describe::<Spades>,
};
