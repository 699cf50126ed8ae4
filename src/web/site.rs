//! What all connections share, from the start of the site to its end.

use std::sync::Arc;
use std::time::Duration;

use ggzbot_core::Seed;
use ggzbot_core::rules::RuleMap;
use ggzbot_ggz::control::DEFAULT_PORT;
use tokio::sync::{Semaphore, watch};
use tokio::task::JoinSet;

use super::limits::{MOST_SOCKETS, MOST_TABLES};
use super::offer::Offer;
use super::origins::PublicOrigin;
use super::refusal::Refusal;
use super::registry::Registry;
use super::reviews::Reviews;
use crate::catalog::{Catalog, CatalogError};
use crate::daemon::config::{Address, Plan};
use crate::daemon::dial::{Dial, dial_tcp};
use crate::daemon::room_watch::{WATCHER_PREFIX, watch_room};
use crate::daemon::{Report, ServerLocks, Settings};
use crate::runtime::memory_link;
use crate::runtime::pool::Pool;
use crate::server::Server;

/// How long the clients get to log out at the end.
const CLOSING_TIME: Duration = Duration::from_secs(3);

#[derive(Debug, thiserror::Error)]
pub(crate) enum SiteError {
    #[error(transparent)]
    Catalog(#[from] CatalogError),
    #[error("cannot start the threads for reviews")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

pub(crate) struct Site {
    pub(super) offers: Vec<Arc<Offer>>,
    pub(super) origins: Vec<PublicOrigin>,
    pub(super) address: Address,
    /// It listens on no port, so only a token leads to one of its seats.
    embedded: Option<Arc<Server>>,
    locks: Arc<ServerLocks>,
    /// For hints, and for the bots of the embedded server.
    pub(super) pool: Pool,
    pub(super) sockets: Arc<Semaphore>,
    /// A table that is being opened holds one, since no room lists it yet.
    pub(super) opening_tables: Arc<Semaphore>,
    pub(super) registry: Arc<Registry>,
    pub(super) reviews: Arc<Reviews>,
    /// Whether the site is being stopped. Each session holds a receiver.
    pub(super) stopping: watch::Sender<bool>,
}

impl Site {
    /// Without a `server` it has an embedded one.
    pub(crate) fn open(
        catalog: &Catalog,
        server: Option<Address>,
        origins: Vec<PublicOrigin>,
        deals: Seed,
    ) -> Result<Arc<Self>, SiteError> {
        let pool = Pool::new();
        let embedded = server.is_none().then(|| Server::open(catalog, pool.clone(), deals));
        let unused = || Address { host: "embedded".to_owned(), port: DEFAULT_PORT, tls: None };
        Ok(Arc::new(Self {
            offers: Offer::all(catalog)?,
            origins,
            address: server.unwrap_or_else(unused),
            embedded: embedded.transpose()?.map(Arc::new),
            locks: Arc::default(),
            pool,
            sockets: Arc::new(Semaphore::new(MOST_SOCKETS)),
            opening_tables: Arc::new(Semaphore::new(MOST_TABLES)),
            registry: Arc::default(),
            reviews: Arc::new(Reviews::new()?),
            stopping: watch::Sender::new(false),
        }))
    }

    /// Lets every session log out.
    pub(super) async fn close(&self) {
        self.stopping.send_replace(true);
        _ = tokio::time::timeout(CLOSING_TIME, self.stopping.closed()).await;
    }

    /// Keeps the lists of tables up until the result is dropped.
    pub(super) fn watch_rooms(&self) -> JoinSet<()> {
        let mut watchers = JoinSet::new();
        for offer in &self.offers {
            let name = format!("{WATCHER_PREFIX}{:05}", rand::random_range(0..100_000));
            match offer.person(name, Plan::Watch, &RuleMap::new(), Arc::new(drop)) {
                Ok(watcher) => {
                    let (settings, address) = (self.settings(Box::new(drop)), self.address.clone());
                    watchers.spawn(watch_room(settings, address, watcher, offer.listing.clone()));
                }
                Err(error) => tracing::warn!("{} is not on offer: {error}", offer.name),
            }
        }
        watchers
    }

    pub(super) fn offer(&self, game: &str) -> Result<&Arc<Offer>, Refusal> {
        self.offers.iter().find(|offer| offer.name == game).ok_or(Refusal::NoGame)
    }

    /// For one more client of the server.
    pub(super) fn settings(&self, report: Report) -> Settings {
        let dial = self.embedded.clone().map_or_else(dial_tcp, dial_in_memory);
        Settings { dial, locks: self.locks.clone(), ..Settings::new(Pool::new(), report) }
    }
}

fn dial_in_memory(server: Arc<Server>) -> Dial {
    Box::new(move |_| {
        let (ours, theirs) = memory_link::pair();
        server.admit(theirs, None);
        Box::pin(std::future::ready(Ok(ours)))
    })
}
