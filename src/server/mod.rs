//! Our own hosts at the tables of the embedded lobby, or at one table of a ggzd.

mod chat;
mod connection;
mod hall;
mod handle;
mod login;
#[cfg(unix)]
pub(crate) mod module;
mod seats;
mod table;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;

use crate::catalog::{Catalog, CatalogError};
use crate::link::Link;
use crate::think::Pool;
use hall::{Hall, Offer, SharedHall};

/// Control connections, and channels until their hand-over.
const MOST_CONNECTIONS: usize = 4096;
/// How long accepting rests after a failure, such as running out of descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
pub(crate) enum ServerError {
    #[error("cannot listen on {address}")]
    Listen { address: SocketAddr, source: io::Error },
    #[error(transparent)]
    Catalog(#[from] CatalogError),
}

pub(crate) struct Server {
    listener: TcpListener,
    pub address: SocketAddr,
    hall: SharedHall,
}

impl Server {
    /// A server with a room for each game of the catalog that travels over GGZ.
    pub(crate) fn bind(
        address: SocketAddr,
        catalog: &Catalog,
        pool: Pool,
    ) -> Result<Self, ServerError> {
        let mut offers = Vec::new();
        for (game, wire) in catalog.wired_games() {
            let (seats, opener) = (game.seats(), game.opener("best")?);
            let offer = |&listing| Offer { listing, seats, opener: opener.clone() };
            offers.extend(wire.listings.iter().map(offer));
        }
        // Clients may know the stock rooms by their numbers.
        offers.sort_by_key(|offer| !offer.listing.is_stock);
        let (listener, address) =
            listen(address).map_err(|source| ServerError::Listen { address, source })?;
        Ok(Self { listener, address, hall: Hall::open(offers, pool) })
    }

    /// Serves until it is dropped.
    pub(crate) async fn run(self) {
        let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        loop {
            match self.listener.accept().await.and_then(|(stream, _)| Link::new(stream)) {
                Ok(link) => match places.clone().try_acquire_owned() {
                    Ok(place) => {
                        drop(tokio::spawn(connection::serve(link, self.hall.clone(), place)))
                    }
                    Err(_) => connection::turn_away(link),
                },
                Err(error) => {
                    tracing::warn!("the server cannot accept a connection: {error}");
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    }
}

fn listen(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    let address = socket.local_addr()?;
    // Many clients may connect at once.
    Ok((socket.listen(MOST_CONNECTIONS as u32)?, address))
}

#[cfg(test)]
mod tests;
