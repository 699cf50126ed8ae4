//! Our own hosts at the tables of the embedded lobby, or at one table of a ggzd.

mod channel;
mod chat;
mod connection;
mod handle;
mod holders;
mod listed_table;
mod lobby;
mod login;
#[cfg(unix)]
pub(crate) mod module;
mod seats;
mod table;

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use ggzbot_core::Seed;
use lobby::{HostedGame, LobbyState, SharedLobby};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;

use crate::catalog::{Catalog, CatalogError};
use crate::runtime::link::{Link, accept};
use crate::runtime::pool::Pool;

/// Control connections, and channels until their hand-over.
const MOST_CONNECTIONS: usize = 4096;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ServerError {
    #[error("cannot listen on {address}")]
    Listen { address: SocketAddr, source: io::Error },
    #[error(transparent)]
    Catalog(#[from] CatalogError),
}

/// The lobby and its tables. They end when this and every connection have.
pub(crate) struct Server {
    lobby: SharedLobby,
    places: Arc<Semaphore>,
}

impl Server {
    /// With a room for each game of the catalog that travels over GGZ.
    pub(crate) fn open(catalog: &Catalog, pool: Pool, seed: Seed) -> Result<Self, CatalogError> {
        let mut games = Vec::new();
        for (game, wire) in catalog.ggz_games() {
            let (seats, host_factory) = (game.seats(), game.host_factory("best")?);
            let hosted =
                |&listing| HostedGame { listing, seats, host_factory: host_factory.clone() };
            games.extend(wire.listings.iter().map(hosted));
        }
        // Clients may know the stock rooms by their numbers.
        games.sort_by_key(|hosted| !hosted.listing.is_stock);
        let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        Ok(Self { lobby: LobbyState::open(games, pool, seed), places })
    }

    pub(crate) fn admit(&self, link: Link, from: Option<IpAddr>) {
        match self.places.clone().try_acquire_owned() {
            Ok(place) => {
                drop(tokio::spawn(connection::serve(link, from, self.lobby.clone(), place)))
            }
            Err(_) => connection::refuse_as_full(link),
        }
    }

    #[cfg(test)]
    pub(crate) fn lost_games(&self) -> u64 {
        self.lobby.lock().lost_games
    }

    /// The tables with a game under way.
    #[cfg(test)]
    pub(crate) fn games(&self) -> Vec<ggzbot_ggz::control::TableInfo> {
        let lobby = self.lobby.lock();
        let in_game = lobby.tables.iter().filter(|(_, table)| table.is_in_game);
        in_game.map(|(&key, table)| table.info(key)).collect()
    }
}

pub(crate) struct TcpServer {
    listener: TcpListener,
    pub address: SocketAddr,
    server: Server,
}

impl TcpServer {
    pub(crate) fn bind(
        address: SocketAddr,
        catalog: &Catalog,
        pool: Pool,
    ) -> Result<Self, ServerError> {
        let server = Server::open(catalog, pool, Seed::fresh())?;
        let (listener, address) =
            listen(address).map_err(|source| ServerError::Listen { address, source })?;
        Ok(Self { listener, address, server })
    }

    /// Serves until it is dropped.
    pub(crate) async fn run(self) {
        loop {
            let stream = accept(&self.listener).await;
            // A connection that breaks at once concerns nobody else.
            if let (Ok(peer), Ok(link)) = (stream.peer_addr(), Link::new(stream)) {
                self.server.admit(link, Some(peer.ip()));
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
