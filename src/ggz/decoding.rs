//! The messages of the binary protocols as text, for `replay --trace`.

use std::fmt::Debug;

use super::WireError;
use super::capture::Direction;
use super::fields::{Inbox, Unframed};

/// Takes the next whole message out of the bytes of one direction.
pub(crate) type Decode = fn(Direction, &mut Inbox) -> Result<Option<String>, WireError>;

/// A [`Decode`] for a protocol whose messages tell their own end.
pub(crate) fn unframed<ToClient: Unframed + Debug, ToServer: Unframed + Debug>(
    direction: Direction,
    inbox: &mut Inbox,
) -> Result<Option<String>, WireError> {
    Ok(match direction {
        Direction::ToClient => inbox.next::<ToClient>()?.map(|it| format!("{it:?}")),
        Direction::ToServer => inbox.next::<ToServer>()?.map(|it| format!("{it:?}")),
    })
}
