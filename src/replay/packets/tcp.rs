//! Puts the segments of TCP connections in order, each byte once.

use std::collections::{HashMap, VecDeque};
use std::net::SocketAddr;

use etherparse::TcpSlice;

use super::Damage;
use super::damage::{MOST_BYTES, MOST_CONNECTIONS};
use super::segment::Segment;

/// A connection is judged by this much of it.
const SAMPLE: usize = 16 << 10;
/// Shorter ones are judged too, the oldest first, once they hold this much together.
const MOST_UNJUDGED: usize = 4 << 20;
/// With less, a connection may still be waiting for its greeting.
const LEAST_SAMPLE: usize = 256;
/// How far after its SYN a segment may lie that was captured before it.
const OVERTAKING: i64 = 1 << 16;

/// When a packet was captured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Timestamp {
    pub packet: u64,
    pub milliseconds: u64,
}

/// Bytes from one end.
pub(super) struct Piece {
    /// 0 or 1.
    pub sender: usize,
    pub timestamp: Timestamp,
    pub bytes: Vec<u8>,
    start: i64,
    /// How far the sender had heard the other end.
    acknowledged: i64,
}

/// Bytes that were sent and not captured.
pub(super) struct Gap {
    pub sender: usize,
    pub length: i64,
    /// The first packet that shows it.
    pub timestamp: Timestamp,
}

/// What one end sent. Places are sequence numbers that do not wrap.
#[derive(Default)]
struct Half {
    latest: Option<i64>,
    /// The place of the first byte, if the SYN was captured.
    start: Option<i64>,
    /// How far the bytes are known to go, and since when.
    reach: Option<(i64, Timestamp)>,
    pieces: Vec<Piece>,
}

pub(super) struct Connection {
    pub ends: [SocketAddr; 2],
    halves: [Half; 2],
    /// The end that sent the first FIN or RST.
    closer: Option<usize>,
    last: Timestamp,
    size: usize,
    /// `None` until it has been judged.
    is_wanted: Option<bool>,
}

/// A connection in the order in which it was sent, up to its first gap.
pub(super) struct Stream {
    pub ends: [SocketAddr; 2],
    pub pieces: Vec<Piece>,
    /// Whether any were sent, though they may not have been kept.
    pub has_bytes: bool,
    pub has_handshake: bool,
    pub gap: Option<Gap>,
    pub closer: Option<usize>,
    pub last: Timestamp,
}

pub(super) struct Connections {
    all: Vec<Connection>,
    current: HashMap<[SocketAddr; 2], usize>,
    size: usize,
    /// The connections that have a sample to be judged by, and the size of those not yet judged.
    sampled: VecDeque<usize>,
    unjudged: usize,
    /// Whether more than a sample is kept of a connection that has these bytes in it.
    is_wanted: fn(&[u8]) -> bool,
}

impl Half {
    fn place(&self, number: u32) -> i64 {
        let near = self.latest.unwrap_or(number.into());
        near + i64::from(number.wrapping_sub(near as u32).cast_signed())
    }

    fn note(&mut self, number: u32) -> i64 {
        *self.latest.insert(self.place(number))
    }

    fn reaches(&mut self, place: i64, timestamp: Timestamp) {
        if self.reach.is_none_or(|(known, _)| known < place) {
            self.reach = Some((place, timestamp));
        }
    }

    fn into_order(mut self, sender: usize) -> (Vec<Piece>, Option<(i64, Gap)>) {
        self.pieces.sort_by_key(|piece| piece.start);
        // Without the SYN, a keep-alive's byte would pass for the first of the stream.
        let first = self.pieces.iter().find(|piece| piece.bytes.len() > 1);
        let Some(mut next) = self.start.or(first.map(|piece| piece.start)) else {
            return (Vec::new(), None);
        };
        let gap = |at: i64, to: i64, timestamp| (at, Gap { sender, length: to - at, timestamp });
        let mut ordered = Vec::new();
        for mut piece in self.pieces {
            let end = piece.start + piece.bytes.len() as i64;
            if piece.start > next {
                return (ordered, Some(gap(next, piece.start, piece.timestamp)));
            } else if end > next {
                piece.bytes.drain(..(next - piece.start) as usize);
                (piece.start, next) = (next, end);
                ordered.push(piece);
            }
        }
        let missing = self.reach.filter(|&(reach, _)| reach > next);
        (ordered, missing.map(|(reach, timestamp)| gap(next, reach, timestamp)))
    }
}

impl Connection {
    fn new(ends: [SocketAddr; 2]) -> Self {
        let (halves, closer, last, size) = Default::default();
        Self { ends, halves, closer, last, size, is_wanted: None }
    }

    /// Whether a SYN belongs to a later connection between the same ports.
    fn is_replaced_by(&self, sender: usize, number: u32) -> bool {
        let half = &self.halves[sender];
        let start = half.place(number.wrapping_add(1));
        match (half.start, half.latest) {
            (Some(known), _) => known != start,
            (None, Some(latest)) => !(0..OVERTAKING).contains(&(latest - start)),
            (None, None) => false,
        }
    }

    /// Returns what it costs in memory.
    fn add(&mut self, sender: usize, tcp: &TcpSlice, timestamp: Timestamp) -> usize {
        self.last = timestamp;
        if tcp.fin() || tcp.rst() {
            self.closer.get_or_insert(sender);
        }
        if tcp.rst() || self.is_wanted == Some(false) {
            return 0;
        }
        let other = &mut self.halves[1 - sender];
        let acknowledged =
            if tcp.ack() { other.note(tcp.acknowledgment_number()) } else { i64::MIN };
        // The last number that is acknowledged may be that of a FIN.
        other.reaches(acknowledged.saturating_sub(1), timestamp);
        let half = &mut self.halves[sender];
        let start = half.note(tcp.sequence_number().wrapping_add(tcp.syn().into()));
        if tcp.syn() {
            half.start = Some(start);
        } else if tcp.fin() {
            half.reaches(start, timestamp);
        }
        if tcp.payload().is_empty() {
            return 0;
        }
        let bytes = tcp.payload().to_vec();
        half.pieces.push(Piece { sender, timestamp, bytes, start, acknowledged });
        size_of::<Piece>() + tcp.payload().len()
    }

    fn holds(&mut self, is_wanted: fn(&[u8]) -> bool) -> bool {
        self.halves.iter_mut().any(|half| {
            half.pieces.sort_by_key(|piece| piece.start);
            let mut seen: Vec<&Piece> = half.pieces.iter().collect();
            seen.dedup_by_key(|piece| piece.start);
            is_wanted(&seen.iter().flat_map(|piece| &piece.bytes).copied().collect::<Vec<_>>())
        })
    }

    fn into_stream(self) -> Stream {
        let has_handshake = self.halves.iter().any(|half| half.start.is_some());
        let [first, second] = self.halves;
        let (first, first_gap) = first.into_order(0);
        let (second, second_gap) = second.into_order(1);
        let gaps = [first_gap, second_gap];
        let mut pieces = interleave(first, second);
        // An answer to bytes that are missing cannot be followed.
        let is_sound = |piece: &Piece| {
            gaps[1 - piece.sender].as_ref().is_none_or(|(at, _)| piece.acknowledged <= *at)
        };
        pieces.truncate(pieces.iter().take_while(|piece| is_sound(piece)).count());
        let gap = gaps.into_iter().flatten().map(|(_, gap)| gap).min_by_key(|gap| gap.timestamp);
        let has_bytes = !pieces.is_empty() || self.is_wanted.is_some();
        let Self { ends, closer, last, .. } = self;
        Stream { ends, pieces, has_bytes, has_handshake, gap, closer, last }
    }
}

/// Puts each piece before those that acknowledge it, and dates none later than those after it.
fn interleave(first: Vec<Piece>, second: Vec<Piece>) -> Vec<Piece> {
    let (mut first, mut second) = (first.into_iter().peekable(), second.into_iter().peekable());
    let mut all = Vec::new();
    while let (Some(one), Some(other)) = (first.peek(), second.peek()) {
        let goes_first = match (other.acknowledged > one.start, one.acknowledged > other.start) {
            (true, false) => true,
            (false, true) => false,
            _ => one.timestamp < other.timestamp,
        };
        all.extend(if goes_first { first.next() } else { second.next() });
    }
    all.extend(first.chain(second));
    for later in (1..all.len()).rev() {
        all[later - 1].timestamp = all[later - 1].timestamp.min(all[later].timestamp);
    }
    all
}

impl Connections {
    pub(super) fn new(is_wanted: fn(&[u8]) -> bool) -> Self {
        let (all, current, size, sampled, unjudged) = Default::default();
        Self { all, current, size, sampled, unjudged, is_wanted }
    }

    pub(super) fn add(&mut self, segment: &Segment, timestamp: Timestamp) -> Result<(), Damage> {
        let Segment { from, to, ref tcp } = *segment;
        let (ends, sender) = if from < to { ([from, to], 0) } else { ([to, from], 1) };
        let known = self.current.get(&ends).copied().filter(|&place| {
            !(tcp.syn() && self.all[place].is_replaced_by(sender, tcp.sequence_number()))
        });
        let place = known.unwrap_or_else(|| {
            self.current.insert(ends, self.all.len());
            self.all.push(Connection::new(ends));
            self.all.len() - 1
        });
        let connection = &mut self.all[place];
        let (before, cost) = (connection.size, connection.add(sender, tcp, timestamp));
        connection.size += cost;
        self.size += cost;
        if connection.is_wanted.is_none() && connection.size >= LEAST_SAMPLE {
            if before < LEAST_SAMPLE {
                self.sampled.push_back(place);
                self.unjudged += before;
            }
            self.unjudged += cost;
            if connection.size >= SAMPLE {
                self.judge(place);
            }
        }
        while self.unjudged > MOST_UNJUDGED
            && let Some(oldest) = self.sampled.pop_front()
        {
            self.judge(oldest);
        }
        match self.size > MOST_BYTES || self.all.len() > MOST_CONNECTIONS {
            true => Err(Damage::TooMuch(timestamp.packet)),
            false => Ok(()),
        }
    }

    /// Drops the bytes of a connection that is not wanted.
    fn judge(&mut self, place: usize) {
        let connection = &mut self.all[place];
        if connection.is_wanted.is_some() {
            return;
        }
        self.unjudged -= connection.size;
        let is_wanted = connection.holds(self.is_wanted);
        connection.is_wanted = Some(is_wanted);
        if !is_wanted {
            for half in &mut connection.halves {
                (half.pieces, half.reach) = (vec![], None);
            }
            self.size -= connection.size;
        }
    }

    /// One that is not wanted may have lost its bytes.
    pub(super) fn into_streams(self) -> impl Iterator<Item = Stream> {
        self.all.into_iter().map(Connection::into_stream)
    }
}

impl Stream {
    /// The first bytes from one end.
    pub(super) fn sample(&self, sender: usize) -> Vec<u8> {
        let pieces = self.pieces.iter().filter(|piece| piece.sender == sender);
        pieces.flat_map(|piece| &piece.bytes).take(SAMPLE).copied().collect()
    }
}
