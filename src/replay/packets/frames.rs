//! The packets of a pcap or pcapng file.

use std::io::{self, Cursor, Read};

use pcap_parser::traits::PcapReaderIterator;
use pcap_parser::{Block, LegacyPcapReader, Linktype, PcapBlockOwned, PcapError, PcapNGReader};

use super::Damage;
use super::damage::LONGEST_BLOCK;

const PCAPNG: u32 = 0x0a0d_0d0a;
/// With times in microseconds, and in nanoseconds.
const PCAP: [u32; 2] = [0xa1b2_c3d4, 0xa1b2_3c4d];

pub(super) struct Frame<'a> {
    /// From 1, as Wireshark counts.
    pub number: u64,
    pub milliseconds: u64,
    pub link: Linktype,
    pub bytes: &'a [u8],
    /// Whether the packet was longer than the snapshot length.
    pub is_cut: bool,
}

#[derive(Clone, Copy)]
struct Interface {
    link: Linktype,
    ticks_a_second: u64,
}

pub(in crate::replay) fn is_packet_file(head: &[u8]) -> bool {
    let is_magic = |number| number == PCAPNG || PCAP.contains(&number);
    head.first_chunk().is_some_and(|&magic| {
        is_magic(u32::from_be_bytes(magic)) || is_magic(u32::from_le_bytes(magic))
    })
}

pub(super) fn read(
    mut file: impl Read,
    mut take: impl FnMut(Frame<'_>) -> Result<(), Damage>,
) -> Result<(), Damage> {
    // The readers want the whole header from their first read, which a pipe may not give.
    let mut head = Vec::new();
    (&mut file).take(64 << 10).read_to_end(&mut head)?;
    let is_pcapng = head.starts_with(&PCAPNG.to_be_bytes());
    let file = Cursor::new(head).chain(file);
    let mut reader: Box<dyn PcapReaderIterator> = match is_pcapng {
        true => Box::new(PcapNGReader::new(LONGEST_BLOCK, file).or(Err(Damage::Header))?),
        false => Box::new(LegacyPcapReader::new(LONGEST_BLOCK, file).or(Err(Damage::Header))?),
    };
    let (mut interfaces, mut number) = (Vec::new(), 1);
    loop {
        match reader.next() {
            Ok((length, block)) => {
                if let Some(frame) = frame(block, &mut interfaces, number)? {
                    take(frame)?;
                    number += 1;
                }
                reader.consume_noshift(length);
            }
            Err(PcapError::Eof) => return Ok(()),
            Err(PcapError::UnexpectedEof) => return Err(Damage::CutShort(number)),
            Err(PcapError::Incomplete(_) | PcapError::BufferTooSmall) => {
                if reader.data().len() >= LONGEST_BLOCK {
                    return Err(Damage::Oversized(number));
                }
                reader.refill().map_err(|_| io::Error::other("a read failed"))?;
            }
            Err(_) => return Err(Damage::Block(number)),
        }
    }
}

fn frame<'a>(
    block: PcapBlockOwned<'a>,
    interfaces: &mut Vec<Interface>,
    number: u64,
) -> Result<Option<Frame<'a>>, Damage> {
    let start = |bytes: &'a [u8], length: u32| bytes.get(..length as usize).unwrap_or(bytes);
    let (interface, seconds, ticks, bytes, length) = match block {
        PcapBlockOwned::Legacy(packet) => {
            (0, packet.ts_sec, packet.ts_usec.into(), packet.data, packet.origlen)
        }
        PcapBlockOwned::NG(Block::EnhancedPacket(packet)) => {
            let ticks = u64::from(packet.ts_high) << 32 | u64::from(packet.ts_low);
            (packet.if_id, 0, ticks, start(packet.data, packet.caplen), packet.origlen)
        }
        PcapBlockOwned::NG(Block::SimplePacket(packet)) => {
            (0, 0, 0, start(packet.data, packet.origlen), packet.origlen)
        }
        other => {
            note_interfaces(&other, interfaces);
            return Ok(None);
        }
    };
    let &Interface { link, ticks_a_second } =
        interfaces.get(interface as usize).ok_or(Damage::Block(number))?;
    let fraction = u128::from(ticks) * 1000 / u128::from(ticks_a_second.max(1));
    let milliseconds = (u128::from(seconds) * 1000 + fraction).try_into().unwrap_or(u64::MAX);
    Ok(Some(Frame { number, milliseconds, link, bytes, is_cut: bytes.len() < length as usize }))
}

fn note_interfaces(block: &PcapBlockOwned<'_>, interfaces: &mut Vec<Interface>) {
    match block {
        PcapBlockOwned::LegacyHeader(header) => interfaces.push(Interface {
            // The upper bits tell of a checksum at the end of each frame.
            link: Linktype(header.network.0 & 0xffff),
            ticks_a_second: 10_u64.pow(if header.is_nanosecond_precision() { 9 } else { 6 }),
        }),
        PcapBlockOwned::NG(Block::SectionHeader(_)) => interfaces.clear(),
        PcapBlockOwned::NG(Block::InterfaceDescription(interface)) => interfaces.push(Interface {
            link: interface.linktype,
            ticks_a_second: interface.ts_resolution().unwrap_or(u64::MAX),
        }),
        _ => {}
    }
}
