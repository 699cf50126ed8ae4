//! Says what a packet file lacks, and the likely cause.

use std::collections::HashSet;

use ggzbot_ggz::capture::{Header, VERSION};
use pcap_parser::Linktype;

use super::frames::Frame;
use super::sessions::{Purpose, Session};
use super::tcp::{Gap, Stream, Timestamp};
use super::{SCENARIO, Traffic, sessions};

/// Of the streams with the same problem, so many are named.
const MOST_NAMED: usize = 4;

/// What may explain bytes that are missing.
#[derive(Default)]
pub(super) struct Survey {
    packets: u64,
    first_time: Option<u64>,
    snapshot_length: Option<usize>,
    pub unknown_link: Option<Linktype>,
}

impl Survey {
    pub(super) fn note(&mut self, frame: &Frame<'_>) -> Timestamp {
        self.packets = frame.number;
        let start = *self.first_time.get_or_insert(frame.milliseconds);
        let milliseconds = frame.milliseconds.saturating_sub(start);
        self.snapshot_length = self.snapshot_length.or(frame.is_cut.then_some(frame.bytes.len()));
        Timestamp { packet: frame.number, milliseconds }
    }

    pub(super) fn review(&self, sessions: &[Session], others: &[Stream]) -> Traffic {
        let (mut gaps, mut left_out) = (Vec::new(), Vec::new());
        for (session, label) in sessions.iter().zip(sessions::labels(sessions)) {
            let Stream { gap, ends, .. } = &session.stream;
            if session.purpose == Purpose::Encrypted {
                let client = ends[1 - session.server];
                left_out.push(format!("the connection from {client} is encrypted with TLS"));
            } else if let Some(gap) = gap {
                let sender = if gap.sender == session.server { "the server" } else { "the client" };
                gaps.push(lack(&label, gap, sender));
            }
        }
        let servers: HashSet<_> = sessions.iter().map(Session::server_address).collect();
        let mut late = Vec::new();
        for stream in others.iter().filter(|stream| sessions::lacks_greeting(stream, &servers)) {
            let ([one, other], gap) = (stream.ends, stream.gap.as_ref());
            match gap {
                _ if !stream.has_handshake => late.push(format!("{one} with {other}")),
                Some(gap) => gaps.push(lack("a connection", gap, stream.ends[gap.sender])),
                None => left_out.push(format!("{one} with {other} has no GGZ greeting")),
            }
        }
        left_out.extend((!late.is_empty()).then(|| too_late(&late)));
        let flaws = Vec::from_iter((!gaps.is_empty()).then(|| self.explain_gaps(&gaps)));
        let caveat = if gaps.is_empty() { "" } else { " It is cut where packets were missing." };
        let header = Header {
            capture: VERSION,
            server: sessions.first().map(|session| session.server_id.clone()).unwrap_or_default(),
            scenario: format!("{SCENARIO}{caveat}"),
        };
        Traffic { header, entries: Vec::new(), flaws, left_out }
    }

    fn explain_gaps(&self, gaps: &[String]) -> String {
        let cause = match self.snapshot_length {
            Some(length) => format!("Packets were cut to {length} bytes, so capture with `-s 0`"),
            None => "The capture has dropped packets, so give tcpdump a larger `-B`".to_owned(),
        };
        format!("a connection is followed only up to a gap: {}. {cause}", some_of(gaps))
    }

    pub(super) fn explain_absence(&self, others: &[Stream]) -> String {
        let (packets, count) = (self.packets, others.len());
        let early =
            others.iter().filter(|stream| stream.has_bytes && !stream.has_handshake).count();
        let hint = match (self.unknown_link, self.snapshot_length) {
            (Some(Linktype(link)), _) => format!(
                "; ggzbot reads Ethernet, loopback, Linux cooked and raw IP links, and not link \
                 type {link}"
            ),
            (_, Some(length)) => format!("; packets were cut to {length} bytes, so use `-s 0`"),
            _ if early > 0 => format!(
                "; {early} of those began before the capture, so it may start too late: start it \
                 before the client logs in"
            ),
            _ => String::new(),
        };
        format!("no GGZ server greets in its {packets} packets and {count} TCP connections{hint}")
    }
}

fn some_of(all: &[String]) -> String {
    let named = all[..all.len().min(MOST_NAMED)].join("; ");
    match all.len().saturating_sub(MOST_NAMED) {
        0 => named,
        rest => format!("{named}; and {rest} more"),
    }
}

fn too_late(streams: &[String]) -> String {
    format!(
        "the capture starts too late for the connections that were open already ({}), so start \
         it before the client logs in",
        some_of(streams)
    )
}

fn lack(what: &str, Gap { length, timestamp, .. }: &Gap, sender: impl std::fmt::Display) -> String {
    format!("{what} lacks {length} bytes from {sender} before packet {}", timestamp.packet)
}
