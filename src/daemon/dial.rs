//! How a connection to a server is opened: over TCP or TLS, or in a simulation.

use std::io;

use tokio::net::TcpStream;

use super::config::Address;
use crate::runtime::link::Link;
use crate::runtime::pool::Running;

/// Opens a connection to a server.
pub(crate) type Dial = Box<dyn Fn(&Address) -> Running<io::Result<Link>> + Send + Sync>;

pub(crate) fn dial_tcp() -> Dial {
    Box::new(|address| {
        let Address { host, port, tls } = address.clone();
        Box::pin(async move {
            let stream = TcpStream::connect((host.as_str(), port)).await?;
            match tls {
                Some(trust) => trust.connect(&host, stream).await,
                None => Link::new(stream),
            }
        })
    })
}
