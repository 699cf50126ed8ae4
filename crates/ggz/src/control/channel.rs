//! The client's side of the hand-over that turns a second connection into a game channel.

use super::{CLIENT_CLOSING, OPENING, Password, Piece, Reply, Request, XmlStream};
use crate::WireError;

/// What a server writes into the game stream when game bytes reached its XML parser.
const ERROR_START: &[u8] = b"<RESULT";

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    #[default]
    Connected,
    Greeted,
    /// `</SESSION>` has come, but not the newline that belongs to it.
    Closing,
    /// Acknowledged, with too few later bytes to rule out an error message.
    Acknowledged,
    Playing,
}

/// Takes the XML off the front of what a game connection delivers.
#[derive(Default)]
pub struct Channel {
    phase: Phase,
    xml: XmlStream,
    held: Vec<u8>,
}

impl Channel {
    /// All that the client sends, in one write, once [`Channel::is_greeted`].
    pub fn claim(name: &str, key: Option<Password>) -> String {
        let channel = Request::Channel { name: name.to_owned(), key }.write().to_xml();
        format!("{OPENING}{channel}{CLIENT_CLOSING}")
    }

    /// Whether the server has introduced itself.
    pub fn is_greeted(&self) -> bool {
        self.phase >= Phase::Greeted
    }

    /// Whether the server has recorded the channel, so that a launch or join may follow.
    pub fn is_ready(&self) -> bool {
        self.phase >= Phase::Acknowledged
    }

    /// Whether the game itself has sent anything.
    pub fn has_game_bytes(&self) -> bool {
        self.phase == Phase::Playing
    }

    /// Returns the bytes that belong to the game.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<Vec<u8>, WireError> {
        if self.phase < Phase::Closing {
            self.read_xml(bytes)?;
        } else {
            self.held.extend_from_slice(bytes);
        }
        if self.phase == Phase::Closing && !self.held.is_empty() {
            self.held.drain(..usize::from(self.held.starts_with(b"\n")));
            self.phase = Phase::Acknowledged;
        }
        if self.phase == Phase::Acknowledged {
            if self.held.starts_with(ERROR_START) {
                return Err(WireError::ChannelRefused);
            }
            if ERROR_START.starts_with(&self.held) {
                return Ok(Vec::new());
            }
            self.phase = Phase::Playing;
        }
        Ok(std::mem::take(&mut self.held))
    }

    fn read_xml(&mut self, bytes: &[u8]) -> Result<(), WireError> {
        let (pieces, fed) = self.xml.feed(bytes);
        fed?;
        for piece in pieces {
            match piece {
                Piece::End => (self.phase, self.held) = (Phase::Closing, self.xml.take_rest()),
                Piece::Message(element) => match Reply::read(&element) {
                    Reply::Greeting(greeting) if greeting.is_full => {
                        return Err(WireError::ServerFull);
                    }
                    Reply::Greeting(_) => self.phase = Phase::Greeted,
                    _ => {}
                },
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game_bytes(after: &[u8], step: usize) -> Result<Vec<u8>, WireError> {
        let stream = [OPENING.as_bytes(), b"<SERVER VERSION='10'/>\n</SESSION>\n", after].concat();
        let mut channel = Channel::default();
        let parts: Result<Vec<_>, _> = stream.chunks(step).map(|c| channel.receive(c)).collect();
        assert!(channel.is_ready());
        Ok(parts?.concat())
    }

    #[test]
    fn game_bytes_that_come_with_the_acknowledgement_are_kept_whole() {
        let game = b"\n\0\xff</SESSION><A>\xc3>";
        for step in 1..120 {
            assert_eq!(game_bytes(game, step).unwrap(), game, "step {step}");
        }
    }

    #[test]
    fn a_complaint_is_not_taken_for_game_data() {
        for step in 1..120 {
            let result = game_bytes(b"<RESULT ACTION='protocol' CODE='bad xml'/>\n", step);
            assert_eq!(result, Err(WireError::ChannelRefused));
        }
    }
}
