//! Turns what tcpdump or Wireshark wrote into the entries of a capture.

mod frames;
mod segment;
mod sessions;
mod tcp;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};

pub(super) use frames::is_packet_file;
use pcap_parser::Linktype;
use segment::{Segment, UnknownLink};
use sessions::{Purpose, Session};
use tcp::{Connections, Gap, Moment, Stream};

use crate::ggz::capture::{Direction, Entry, Happened, Header, Side, VERSION};

pub(super) const SCENARIO: &str = "From a packet capture.";
/// Of the streams with the same trouble, so many are named.
const MOST_NAMED: usize = 4;

/// Why a file cannot be read to its end. The numbers are those of packets.
#[derive(Debug, thiserror::Error)]
enum Damage {
    #[error("the header of this packet capture is damaged")]
    Header,
    #[error("the file is cut short in packet {0}")]
    CutShort(u64),
    #[error("the file is damaged at packet {0}")]
    Block(u64),
    #[error("packet {0} is longer than {most} MiB, so the file is damaged", most = frames::LONGEST_BLOCK >> 20)]
    Oversized(u64),
    #[error(
        "packet {0} passes the limit of {count} TCP connections or {size} MiB in them; \
         pick out a part with `tcpdump -r FILE -w PART port PORT`",
        count = tcp::MOST_CONNECTIONS,
        size = tcp::MOST_BYTES >> 20
    )]
    TooMuch(u64),
    #[error("cannot read it: {0}")]
    Unreadable(#[from] io::Error),
}

/// The GGZ traffic of a packet file.
pub(super) struct Traffic {
    pub header: Header,
    /// Each with the number of its packet. Every connection is closed.
    pub entries: Vec<(u64, Entry)>,
    /// What the file lacks.
    pub flaws: Vec<String>,
    /// Connections that cannot be followed. They are flaws if no game can.
    pub left_out: Vec<String>,
    pub notes: Vec<String>,
}

/// What may explain bytes that are missing.
#[derive(Default)]
struct Survey {
    packets: u64,
    first_time: Option<u64>,
    snapshot_length: Option<usize>,
    unknown_link: Option<Linktype>,
}

pub(super) fn read(file: impl Read) -> Traffic {
    let (mut survey, mut all) = (Survey::default(), Connections::new(sessions::looks_like_ggz));
    let read = frames::read(file, |frame| {
        survey.packets = frame.number;
        let start = *survey.first_time.get_or_insert(frame.milliseconds);
        let milliseconds = frame.milliseconds.saturating_sub(start);
        survey.snapshot_length =
            survey.snapshot_length.or(frame.is_cut.then_some(frame.bytes.len()));
        match Segment::of(&frame) {
            Ok(Some(segment)) => {
                all.add(&segment, Moment { packet: frame.number, milliseconds })?
            }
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

impl Survey {
    fn review(&self, sessions: &[Session], others: &[Stream]) -> Traffic {
        let (mut gaps, mut left_out, mut notes) = (Vec::new(), Vec::new(), Vec::new());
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
        for stream in others.iter().filter(|it| sessions::is_headless(it, &servers)) {
            let ([one, other], gap) = (stream.ends, stream.gap.as_ref());
            match gap {
                _ if !stream.has_handshake => late.push(format!("{one} with {other}")),
                Some(gap) => gaps.push(lack("a connection", gap, stream.ends[gap.sender])),
                None => left_out.push(format!("{one} with {other} has no GGZ greeting")),
            }
        }
        left_out.extend((!late.is_empty()).then(|| too_late(&late)));
        let open = sessions.iter().filter(|it| it.stream.closer.is_none()).count();
        if open > 0 {
            notes.push(format!("The capture ends with {open} of its connections still open."));
        }
        let flaws = Vec::from_iter((!gaps.is_empty()).then(|| self.explain_gaps(&gaps)));
        let caveat = if gaps.is_empty() { "" } else { " It is cut where packets were missing." };
        let header = Header {
            capture: VERSION,
            server: sessions.first().map(|it| it.server_id.clone()).unwrap_or_default(),
            scenario: format!("{SCENARIO}{caveat}"),
        };
        Traffic { header, entries: Vec::new(), flaws, left_out, notes }
    }

    fn explain_gaps(&self, gaps: &[String]) -> String {
        let cause = match self.snapshot_length {
            Some(length) => format!("Packets were cut to {length} bytes, so capture with `-s 0`"),
            None => "The capture has dropped packets, so give tcpdump a larger `-B`".to_owned(),
        };
        format!("a connection is followed only up to a gap: {}. {cause}", some_of(gaps))
    }

    fn explain_absence(&self, others: &[Stream]) -> String {
        let (packets, count) = (self.packets, others.len());
        let has_bytes = |it: &&Stream| !it.pieces.is_empty();
        let early = others.iter().filter(has_bytes).filter(|it| !it.has_handshake).count();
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

fn lack(what: &str, Gap { length, moment, .. }: &Gap, sender: impl std::fmt::Display) -> String {
    format!("{what} lacks {length} bytes from {sender} before packet {}", moment.packet)
}

/// What happened on all sessions, in the order in which it was sent.
fn entries(sessions: Vec<Session>) -> Vec<(u64, Entry)> {
    let labels = sessions::labels(&sessions);
    let mut steps: Vec<(Moment, usize, Happened)> = Vec::new();
    for (owner, Session { stream, server, purpose, .. }) in sessions.into_iter().enumerate() {
        let Some(first) = stream.pieces.first().filter(|_| purpose != Purpose::Encrypted) else {
            continue;
        };
        steps.push((first.moment, owner, Happened::Open));
        steps.extend(stream.pieces.into_iter().map(|piece| {
            let way =
                if piece.sender == server { Direction::ToClient } else { Direction::ToServer };
            (piece.moment, owner, Happened::Data(way, piece.bytes))
        }));
        // Where the capture stops short, the server is not to blame for half a message.
        let by_server = stream.gap.is_none() && stream.closer == Some(server);
        let side = if by_server { Side::Server } else { Side::Client };
        steps.push((stream.last, owner, Happened::Close(side)));
    }
    steps.sort_by_key(|(moment, ..)| moment.packet);

    let (mut holders, mut entries, mut clock) = (HashMap::new(), Vec::new(), 0);
    for (moment, owner, happened) in steps {
        let label = &labels[owner];
        clock = moment.milliseconds.max(clock);
        let mut push = |happened| {
            let entry = Entry { milliseconds: clock, connection: label.clone(), happened };
            entries.push((moment.packet, entry));
        };
        // A client that comes back has given up its old connection, though that may not be closed.
        if happened == Happened::Open && holders.insert(label, owner).is_some() {
            push(Happened::Close(Side::Client));
        }
        if holders.get(label) == Some(&owner) {
            if matches!(happened, Happened::Close(_)) {
                holders.remove(label);
            }
            push(happened);
        }
    }
    entries
}
