//! The messages of the binary protocols as text, for `replay --trace`.

use std::fmt::Debug;

use crate::WireError;
use crate::capture::Direction;
use crate::fields::{Inbox, Unframed};

/// Takes the next whole message out of the bytes of one direction.
pub type Decode = fn(Direction, &mut Inbox) -> Result<Option<String>, WireError>;

/// A [`Decode`] for a protocol whose messages tell their own end.
pub fn unframed<ToClient: Unframed + Debug, ToServer: Unframed + Debug>(
    direction: Direction,
    inbox: &mut Inbox,
) -> Result<Option<String>, WireError> {
    Ok(match direction {
        Direction::ToClient => {
            inbox.next_message::<ToClient>()?.map(|message| format!("{message:?}"))
        }
        Direction::ToServer => {
            inbox.next_message::<ToServer>()?.map(|message| format!("{message:?}"))
        }
    })
}
