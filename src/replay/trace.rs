//! Every message of a capture, decoded, for `--trace`.

use std::collections::HashMap;

use ggzbot_ggz::capture::{Direction, Redactor};
use ggzbot_ggz::control::{Piece, XmlStream};
use ggzbot_ggz::decoding::Decode;
use ggzbot_ggz::fields::Inbox;
use serde::Serialize;

/// The fields are named as in a capture.
#[derive(Serialize)]
pub(super) struct Traced {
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
    pub(super) fn open(&mut self, label: &str) {
        let lane =
            |xml| Lane { xml: Some((Redactor::default(), xml)), binary: Some(Inbox::default()) };
        let lanes = [XmlStream::of_server(), XmlStream::of_client()].map(lane);
        self.lanes.insert(label.to_owned(), lanes);
    }

    pub(super) fn close(&mut self, label: &str) {
        self.lanes.remove(label);
    }

    /// Takes a connection's bytes, and leaves those after its XML.
    pub(super) fn xml(&mut self, label: &str, direction: Direction, bytes: &[u8]) {
        let Some(lane) = self.lanes.get_mut(label).map(|lanes| &mut lanes[direction as usize])
        else {
            return;
        };
        let Some((redactor, xml)) = &mut lane.xml else { return };
        let mut pieces = Vec::new();
        let fed = xml.feed(&redactor.filter(bytes), &mut pieces);
        lane.xml.take_if(|_| fed.is_err() || pieces.contains(&Piece::End));
        self.messages.extend(pieces.iter().map(|piece| match piece {
            Piece::Message(element) => element.to_xml().replace(">\n", ">"),
            Piece::End => "</SESSION>".to_owned(),
        }));
        self.messages.extend(fed.err().map(unreadable));
    }

    pub(super) fn binary(&mut self, label: &str, way: Direction, bytes: &[u8], decode: Decode) {
        let Some(lane) = self.lanes.get_mut(label).map(|lanes| &mut lanes[way as usize]) else {
            return;
        };
        lane.binary.iter_mut().for_each(|inbox| inbox.push(bytes));
        while let Some(next) = lane.binary.as_mut().and_then(|inbox| decode(way, inbox).transpose())
        {
            lane.binary.take_if(|_| next.is_err());
            self.messages.push(next.unwrap_or_else(unreadable));
        }
    }
}

fn unreadable(error: impl std::fmt::Display) -> String {
    format!("(cannot be decoded from here on: {error})")
}
