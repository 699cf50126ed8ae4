//! Carries a trick-taking game of ours over GGZCards. `protocols/carried-games.md` describes it.
//!
//! Each event is one [`WireEvent`], and a bot reads nothing else. The other packets draw the table
//! for GGZ's own client.

mod carried;
mod client_codec;
mod host_codec;
mod menu;
mod scene;
mod wire_event;

pub(super) use carried::{Carried, Offer, nth, plain_bid};
use carried::{option_numbers, switched, switches};
use client_codec::ClientCodec;
use ggzbot_core::records::report;
use ggzbot_ggz::{Listing, NAMED_BOTS, cards};
use host_codec::HostCodec;
pub(super) use wire_event::{Pile, WireEvent};

use super::{OfferedRule, Protocol, Wire, relay};

pub(super) const fn listing(name: &'static str, room: &'static str) -> Listing {
    let (engine, version) = (cards::ENGINE, cards::VERSION);
    Listing { name, engine, version, room, allows_spectators: true, is_stock: false }
}

/// The game must have a quick strategy called `rules`, which is the fallback.
pub(super) const fn protocol<G: Carried>(
    listings: &'static [Listing],
    levels: [&'static str; NAMED_BOTS.len()],
) -> Protocol<G> {
    Protocol {
        wire: Wire {
            name: G::NAME,
            listings,
            begins_with: |[high, _, opcode, letter]| {
                (high, opcode, letter) == (0, cards::SPECIFIC, G::LETTER)
            },
            decode: wire_event::decode,
            has_fixed_teams: false,
            hides_interruptions: false,
        },
        client: |rules, role| Box::new(relay::Client::<G, ClientCodec>::new(rules, role)),
        host: |_| Box::new(relay::Host::<G, HostCodec>::new(G::table_rules())),
        levels,
        fallback: "rules",
        table_rules: G::table_rules,
        offered_rules: || {
            G::OPTIONS.iter().map(|&(key, label)| OfferedRule::switch(key, label)).collect()
        },
        check_rules: carried::check_rules::<G>,
        check_for_ggzd: |_| Ok(()),
        opens_hands: |_| false,
        describe: report::describe::<G>,
    }
}
