//! Where a server is.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::str::FromStr;

use ggzbot_formats::text::Escaped;
use ggzbot_ggz::control::DEFAULT_PORT;

use crate::runtime::tls::Trust;

/// A host name or IP address, and a port.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Address {
    pub host: String,
    pub port: u16,
    /// `None` is plain TCP.
    pub tls: Option<Trust>,
}

impl Address {
    /// Trusts the authorities in this file too.
    pub(crate) fn add_ca_file(&mut self, path: &Path) -> Result<(), String> {
        let trust = self.tls.as_mut().ok_or("it is of use only with a server at `tls://`")?;
        let unreadable = |error| format!("cannot use {}: {error}", Escaped(path.display()));
        *trust = Trust::with_ca_file(path).map_err(unreadable)?;
        Ok(())
    }

    /// Whether what is sent there can be read on its way to another machine.
    pub(crate) fn is_exposed(&self) -> bool {
        let is_loopback = self.host.parse().is_ok_and(|ip: IpAddr| ip.to_canonical().is_loopback());
        self.tls.is_none() && !is_loopback && !self.host.eq_ignore_ascii_case("localhost")
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadAddress {
    #[error("the port is not a number from 1 to 65535")]
    Port,
    #[error(
        "write \"embedded\", a host such as \"ggz.example.org\", \"127.0.0.1:5688\", \
         or \"tls://ggz.example.org:5689\""
    )]
    Host,
    #[error("name the port of the TLS proxy, as in \"tls://ggz.example.org:5689\"")]
    TlsPort,
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        Self { host: address.ip().to_string(), port: address.port(), tls: None }
    }
}

impl FromStr for Address {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        let text = text.trim();
        let (scheme, text) = text.split_once("://").unwrap_or(("ggz", text));
        let tls = match scheme.to_ascii_lowercase().as_str() {
            "ggz" => None,
            "tls" => Some(Trust::default()),
            _ => return Err(BadAddress::Host),
        };
        let text = text.trim_end_matches('/');
        let ipv6 = |host: &str| host.trim_matches(['[', ']']).parse::<Ipv6Addr>().ok();
        let (host, port) = match text.rsplit_once(':') {
            _ if text.contains(['/', '@']) => return Err(BadAddress::Host),
            Some((host, port)) if ipv6(text).is_none() => {
                (host, port.parse().ok().filter(|&port| port != 0).ok_or(BadAddress::Port)?)
            }
            _ if tls.is_some() => return Err(BadAddress::TlsPort),
            _ => (text, DEFAULT_PORT),
        };
        let is_name = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
        match ipv6(host) {
            Some(ip) => Ok(Self { host: ip.to_string(), port, tls }),
            None if !host.is_empty() && host.chars().all(is_name) => {
                Ok(Self { host: host.to_owned(), port, tls })
            }
            None => Err(BadAddress::Host),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port, tls } = self;
        f.write_str(if tls.is_some() { "tls://" } else { "" })?;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}
