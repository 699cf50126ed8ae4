//! What GTP and NBoard have in common.

use ggzbot_core::StopCheck;

/// Takes each line of an answer.
pub(crate) type Output<'a> = &'a mut dyn FnMut(&str);

/// One side of a conversation in lines. It owns neither pipe nor thread.
pub(crate) trait LineProtocol {
    /// Carries out a line, and gives each line of the answer to `send`. False ends the
    /// conversation. `is_interrupted` tells whether a line that [`LineProtocol::interrupts`] is
    /// waiting.
    fn answer(&mut self, line: &str, is_interrupted: &StopCheck, send: Output) -> bool;

    /// Whether a line should cut short the thinking on those before it.
    fn interrupts(_line: &str) -> bool {
        false
    }
}
