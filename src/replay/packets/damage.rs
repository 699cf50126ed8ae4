//! Why a packet file cannot be read to its end.

use std::io;

/// Four times the most that libpcap keeps of a packet.
pub(super) const LONGEST_BLOCK: usize = 1 << 20;
pub(super) const MOST_CONNECTIONS: usize = 200_000;
pub(super) const MOST_BYTES: usize = 512 << 20;

/// Why a file cannot be read to its end. The numbers are those of packets.
#[derive(Debug, thiserror::Error)]
pub(super) enum Damage {
    #[error("the header of this packet capture is damaged")]
    Header,
    #[error("the file is cut short in packet {0}")]
    CutShort(u64),
    #[error("the file is damaged at packet {0}")]
    Block(u64),
    #[error("packet {0} is longer than {most} MiB, so the file is damaged", most = LONGEST_BLOCK >> 20)]
    Oversized(u64),
    #[error(
        "packet {0} passes the limit of {count} TCP connections or {size} MiB in them; \
         pick out a part with `tcpdump -r FILE -w PART port PORT`",
        count = MOST_CONNECTIONS,
        size = MOST_BYTES >> 20
    )]
    TooMuch(u64),
    #[error("cannot read it: {0}")]
    Unreadable(#[from] io::Error),
}
