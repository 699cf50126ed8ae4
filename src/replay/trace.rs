//! Every message of a capture, decoded, for `--trace`.

use std::collections::HashMap;

use ggzbot_ggz::capture::{ConnectionEvent, Direction, Redactor};
use ggzbot_ggz::control::{Piece, XmlStream};
use ggzbot_ggz::decoding::{Decode, unframed};
use ggzbot_ggz::fields::Inbox;
use ggzbot_ggz::module::{GgzdMessage, Request};
use serde::Serialize;

/// The fields are named as in a capture.
#[derive(Serialize)]
pub(crate) struct Traced {
    pub t: u64,
    pub conn: String,
    pub dir: Option<Direction>,
    pub message: String,
}

/// One direction of a connection. A part is gone once it has ended or cannot be read.
struct Lane {
    xml: Option<(Redactor, XmlStream)>,
    binary: Option<Inbox>,
}

#[derive(Default)]
pub(super) struct Trace {
    lanes: HashMap<String, [Lane; 2]>,
    /// The messages that the latest bytes have completed.
    pub messages: Vec<String>,
}

impl Trace {
    pub(super) fn take(&mut self, label: &str, role: &str, event: &ConnectionEvent) {
        let lane =
            |xml| Lane { xml: Some((Redactor::default(), xml)), binary: Some(Inbox::default()) };
        match (event, role) {
            (ConnectionEvent::Open, _) => {
                let lanes = [XmlStream::of_server(), XmlStream::of_client()].map(lane);
                self.lanes.insert(label.to_owned(), lanes);
            }
            (ConnectionEvent::Close(_) | ConnectionEvent::Cut(_), _) => {
                _ = self.lanes.remove(label)
            }
            (ConnectionEvent::Data(way, bytes), "module") => {
                self.binary(label, *way, bytes, unframed::<GgzdMessage, Request>)
            }
            (ConnectionEvent::Data(way, bytes), "control" | "game") => self.xml(label, *way, bytes),
            (ConnectionEvent::Data(..), _) => {}
        }
    }

    /// Takes a connection's bytes, and leaves those after its XML.
    fn xml(&mut self, label: &str, way: Direction, bytes: &[u8]) {
        let Some(lanes) = self.lanes.get_mut(label) else { return };
        let lane = &mut lanes[way as usize];
        let Some((redactor, xml)) = &mut lane.xml else { return };
        let (pieces, fed) = xml.feed(&redactor.filter(bytes));
        lane.xml.take_if(|_| fed.is_err() || pieces.contains(&Piece::End));
        self.messages.extend(pieces.iter().map(|piece| match piece {
            Piece::Message(element) => element.to_xml().replace(">\n", ">"),
            Piece::End => "</SESSION>".to_owned(),
        }));
        self.messages.extend(fed.err().map(unreadable));
    }

    pub(super) fn binary(&mut self, label: &str, way: Direction, bytes: &[u8], decode: Decode) {
        let Some(lanes) = self.lanes.get_mut(label) else { return };
        let inbox = &mut lanes[way as usize].binary;
        inbox.iter_mut().for_each(|inbox| inbox.push(bytes));
        while let Some(next) = inbox.as_mut().and_then(|inbox| decode(way, inbox).transpose()) {
            inbox.take_if(|_| next.is_err());
            self.messages.push(next.unwrap_or_else(unreadable));
        }
    }
}

fn unreadable(error: impl std::fmt::Display) -> String {
    format!("(cannot be decoded from here on: {error})")
}
