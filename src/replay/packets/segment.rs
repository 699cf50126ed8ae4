//! Finds the TCP segment in a frame.

use std::net::{IpAddr, SocketAddr};

use etherparse::{EtherType, LaxNetSlice, LaxSlicedPacket, TcpSlice, TransportSlice};

use super::frames::Frame;

pub(super) struct Segment<'a> {
    pub from: SocketAddr,
    pub to: SocketAddr,
    pub tcp: TcpSlice<'a>,
}

/// A link type that we cannot read.
pub(super) struct UnknownLink;

impl<'a> Segment<'a> {
    pub(super) fn of(frame: &Frame<'a>) -> Result<Option<Self>, UnknownLink> {
        let bytes = frame.bytes;
        let ip_after = |header: usize| LaxSlicedPacket::from_ip(bytes.get(header..)?).ok();
        let cooked = |protocol_at: usize, header: usize| {
            let protocol = u16::from_be_bytes(*bytes.get(protocol_at..)?.first_chunk()?);
            Some(LaxSlicedPacket::from_ether_type(EtherType(protocol), bytes.get(header..)?))
        };
        // The numbers are those of tcpdump.org's list of link types.
        let packet = match frame.link.0 {
            1 => LaxSlicedPacket::from_ethernet(bytes).ok(),
            // The loopback of macOS, the BSDs and Npcap begins with an address family.
            0 | 108 => ip_after(4),
            12 | 14 | 101 | 228 | 229 => ip_after(0),
            113 => cooked(14, 16),
            276 => cooked(0, 20),
            _ => return Err(UnknownLink),
        };
        Ok(packet.and_then(Self::inside))
    }

    fn inside(packet: LaxSlicedPacket<'a>) -> Option<Self> {
        let TransportSlice::Tcp(tcp) = packet.transport? else { return None };
        let [from, to]: [IpAddr; 2] = match packet.net? {
            LaxNetSlice::Ipv4(ip) => {
                [ip.header().source_addr().into(), ip.header().destination_addr().into()]
            }
            LaxNetSlice::Ipv6(ip) => {
                [ip.header().source_addr().into(), ip.header().destination_addr().into()]
            }
            LaxNetSlice::Arp(_) => return None,
        };
        let (from, to) = ((from, tcp.source_port()).into(), (to, tcp.destination_port()).into());
        Some(Self { from, to, tcp })
    }
}
