//! Where a server is.

use std::fmt;
use std::net::{Ipv6Addr, SocketAddr};
use std::str::FromStr;

use crate::ggz::control::DEFAULT_PORT;

/// A host name or IP address, and a port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    pub host: String,
    pub port: u16,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadAddress {
    #[error("the port is not a number from 1 to 65535")]
    Port,
    #[error("write \"embedded\", a host such as \"ggz.example.org\", or \"127.0.0.1:5688\"")]
    Host,
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        Self { host: address.ip().to_string(), port: address.port() }
    }
}

impl FromStr for Address {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        let text = text.trim();
        let scheme =
            text.split_once("://").filter(|(scheme, _)| scheme.eq_ignore_ascii_case("ggz"));
        let text = scheme.map_or(text, |(_, rest)| rest).trim_end_matches('/');
        let ipv6 = |host: &str| host.trim_matches(['[', ']']).parse::<Ipv6Addr>().ok();
        let (host, port) = match text.rsplit_once(':') {
            _ if text.contains(['/', '@']) => return Err(BadAddress::Host),
            Some((host, port)) if ipv6(text).is_none() => {
                (host, port.parse().ok().filter(|&port| port != 0).ok_or(BadAddress::Port)?)
            }
            _ => (text, DEFAULT_PORT),
        };
        let is_name = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
        match ipv6(host) {
            Some(ip) => Ok(Self { host: ip.to_string(), port }),
            None if !host.is_empty() && host.chars().all(is_name) => {
                Ok(Self { host: host.to_owned(), port })
            }
            None => Err(BadAddress::Host),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}
