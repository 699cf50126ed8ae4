//! The packets of GGZCards 17, which carries several card games. `protocols/ggzcards.md`
//! describes them.

mod rotation;
mod to_client;
mod to_host;
mod wire_card;

pub use rotation::SeatRotation;
pub use to_client::{OfferedBid, Question, SeatEntry, ToClient, cards};
pub use to_host::ToHost;
pub use wire_card::{NO_SUIT, WireBid, WireCard};

use crate::WireError;
use crate::capture::Direction;
use crate::fields::Inbox;
use crate::packets::Packet;

/// The protocol's name in a list of games.
pub const ENGINE: &str = "GGZCards";
/// Its version there.
pub const VERSION: &str = "17";

/// The opcode of a host's packet that each game gives its own meaning.
pub const SPECIFIC: u8 = 21;
/// The opcodes by which a client plays a card and bids.
pub const ACTIONS: [u8; 2] = [3, 4];

/// The key of the text that names the game.
pub const GAME_KEY: &str = "game";
/// The key of the text that lists the table's options.
pub const OPTIONS_KEY: &str = "Options";

/// The next message as text, with the host's as `describe` puts them.
pub fn decode(
    direction: Direction,
    inbox: &mut Inbox,
    describe: fn(&ToClient) -> Result<String, WireError>,
) -> Result<Option<String>, WireError> {
    let Some(packet) = inbox.next_message::<Packet>()? else { return Ok(None) };
    Ok(Some(match direction {
        Direction::ToClient => describe(&ToClient::parse(&packet)?)?,
        Direction::ToServer => format!("{:?}", ToHost::parse(&packet)?),
    }))
}
