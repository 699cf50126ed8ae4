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
    fn next<M: Unframed + Debug>(inbox: &mut Inbox) -> Result<Option<String>, WireError> {
        Ok(inbox.next_message::<M>()?.map(|message| format!("{message:?}")))
    }
    match direction {
        Direction::ToClient => next::<ToClient>(inbox),
        Direction::ToServer => next::<ToServer>(inbox),
    }
}
