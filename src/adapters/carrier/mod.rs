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

pub(super) use carried::{Carried, Offer, check_rules, nth, plain_bid};
use carried::{switched, switches};
use ggzbot_ggz::{Listing, cards};
pub(super) use wire_event::{Pile, WireEvent, decode};

use super::client::{ClientSide, Role};
use super::host::HostSide;
use super::relay;

pub(super) const fn listing(name: &'static str, room: &'static str) -> Listing {
    let (engine, version) = (cards::ENGINE, cards::VERSION);
    Listing { name, engine, version, room, allows_spectators: true, is_stock: false }
}

pub(super) fn begins_with<G: Carried>([high, _, opcode, letter]: [u8; 4]) -> bool {
    (high, opcode, letter) == (0, cards::SPECIFIC, G::LETTER)
}

pub(super) fn client<G: Carried>(rules: G::Rules, role: Role) -> Box<dyn ClientSide<G>> {
    Box::new(relay::Client::<G, client_codec::ClientCodec>::new(rules, role))
}

pub(super) fn host<G: Carried>(_: &Listing) -> Box<dyn HostSide<G>> {
    Box::new(relay::Host::<G, host_codec::HostCodec>::new(G::table_rules()))
}
