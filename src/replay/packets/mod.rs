//! Turns what tcpdump or Wireshark wrote into the entries of a capture.

mod damage;
mod frames;
mod segment;
mod sessions;
mod survey;
mod tcp;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io::Read;

use damage::Damage;
pub(super) use frames::is_packet_file;
use ggzbot_ggz::capture::{ConnectionEvent, Direction, Entry, Header, Side};
use segment::{Segment, UnknownLink};
use sessions::{Purpose, Session};
use survey::Survey;
use tcp::{Connections, Timestamp};

pub(super) const SCENARIO: &str = "From a packet capture.";

/// The GGZ traffic of a packet file.
pub(super) struct Traffic {
    pub header: Header,
    /// Each with the number of its packet. Every connection is closed or cut.
    pub entries: Vec<(u64, Entry)>,
    /// What the file lacks.
    pub flaws: Vec<String>,
    /// Connections that cannot be followed. They are flaws if no game can.
    pub left_out: Vec<String>,
}

pub(super) fn read(file: impl Read) -> Traffic {
    let (mut survey, mut all) = (Survey::default(), Connections::new(sessions::looks_like_ggz));
    let read = frames::read(file, |frame| {
        let timestamp = survey.note(&frame);
        match Segment::of(&frame) {
            Ok(Some(segment)) => all.add(&segment, timestamp)?,
            Ok(None) => {}
            Err(UnknownLink) => survey.unknown_link = Some(frame.link),
        }
        Ok(())
    });
    let (mut sessions, mut others) = (Vec::new(), Vec::new());
    for stream in all.into_streams() {
        match Session::of(stream) {
            Ok(session) => sessions.push(session),
            Err(stream) => others.push(*stream),
        }
    }
    let mut traffic = survey.review(&sessions, &others);
    traffic.flaws.splice(..0, read.err().map(|damage| damage.to_string()));
    if sessions.is_empty() && traffic.flaws.is_empty() && traffic.left_out.is_empty() {
        traffic.flaws.push(survey.explain_absence(&others));
    }
    traffic.entries = entries(sessions);
    traffic
}

/// What happened on all sessions, in the order in which it was sent.
fn entries(sessions: Vec<Session>) -> Vec<(u64, Entry)> {
    let labels = sessions::labels(&sessions);
    let mut steps: Vec<(Timestamp, usize, ConnectionEvent)> = Vec::new();
    for (owner, Session { stream, server, purpose, .. }) in sessions.into_iter().enumerate() {
        let Some(first) = stream.pieces.first().filter(|_| purpose != Purpose::Encrypted) else {
            continue;
        };
        steps.push((first.timestamp, owner, ConnectionEvent::Open));
        steps.extend(stream.pieces.into_iter().map(|piece| {
            let way =
                if piece.sender == server { Direction::ToClient } else { Direction::ToServer };
            (piece.timestamp, owner, ConnectionEvent::Data(way, piece.bytes))
        }));
        let end = match stream.closer {
            _ if stream.gap.is_some() => ConnectionEvent::Cut("packets are missing".to_owned()),
            None => ConnectionEvent::Cut("no packet shows the end".to_owned()),
            Some(end) => {
                ConnectionEvent::Close(if end == server { Side::Server } else { Side::Client })
            }
        };
        steps.push((stream.last, owner, end));
    }
    steps.sort_by_key(|(timestamp, ..)| timestamp.packet);

    let (mut holders, mut entries, mut clock) = (HashMap::new(), Vec::new(), 0);
    for (timestamp, owner, event) in steps {
        let label = &labels[owner];
        clock = timestamp.milliseconds.max(clock);
        let mut push = |event| {
            let entry = Entry { milliseconds: clock, connection: label.clone(), event };
            entries.push((timestamp.packet, entry));
        };
        // A client that comes back has given up its old connection, though that may not be closed.
        if event == ConnectionEvent::Open && holders.insert(label, owner).is_some() {
            push(ConnectionEvent::Cut("the client has connected again".to_owned()));
        }
        if holders.get(label) == Some(&owner) {
            if event.is_last() {
                holders.remove(label);
            }
            push(event);
        }
    }
    entries
}
