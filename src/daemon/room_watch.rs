//! A client that sits at no table, and only keeps the list of its room's tables up.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use ggzbot_ggz::control::Reply;
use tokio::sync::watch;

use super::agent::Agent;
use super::backoff::Backoff;
use super::config::{Address, Bot};
use super::error::{BotError, Result};
use super::listing::ListedTable;
use super::shared::Shared;
use super::{Settings, stock};

/// Starts the name of such a client, so that no bot opens a table for it.
pub(crate) const WATCHER_PREFIX: &str = "ggzbot-web-";
/// The pause after an error that only a change to the server can mend.
const LONG_PAUSE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(crate) enum RoomListing {
    #[default]
    Connecting,
    Open(Room),
    /// The server has no room for the game.
    Missing,
    Unreachable,
}

pub(crate) struct Room {
    pub tables: BTreeMap<u32, ListedTable>,
    pub allows_spectators: bool,
    /// Whether its tables heed the level of a bot.
    pub has_levels: bool,
}

/// Runs until it is dropped.
pub(crate) async fn watch_room(
    settings: Settings,
    address: Address,
    watcher: Bot,
    listing: watch::Sender<RoomListing>,
) {
    let agent = Agent::new(watcher, address, 0, Arc::new(Shared::new(settings)));
    let (mut backoff, mut last_error) = (Backoff::new(agent.shared.draw_seed()), String::new());
    loop {
        let Err(error) = follow(&agent, &listing).await;
        let is_missing = matches!(error, BotError::NoRoom(_));
        let state = if is_missing { RoomListing::Missing } else { RoomListing::Unreachable };
        if matches!(listing.send_replace(state), RoomListing::Open(_)) {
            backoff.reset();
            last_error.clear();
        }
        if std::mem::replace(&mut last_error, error.to_string()) != last_error {
            tracing::warn!("{} is not on offer: {error}", agent.bot.game);
        }
        tokio::time::sleep(if error.is_lasting() { LONG_PAUSE } else { backoff.next() }).await;
    }
}

async fn follow(
    agent: &Agent,
    listing: &watch::Sender<RoomListing>,
) -> Result<std::convert::Infallible> {
    let mut session = agent.connect().await?;
    let lobby = &session.lobby;
    let listed = |(&id, table)| (id, ListedTable::new(id, table, &|name| lobby.is_bot(name)));
    listing.send_replace(RoomListing::Open(Room {
        tables: lobby.tables.iter().map(listed).collect(),
        allows_spectators: lobby.game().is_some_and(|game| game.spectators),
        has_levels: !stock::is_stock(lobby),
    }));
    loop {
        let id = match session.next_reply().await? {
            Reply::TableUpdate { table, .. } => table.id,
            Reply::RoomClosed(_) if agent.is_to_stop() => return Err(BotError::RoomClosed),
            _ => None,
        };
        let (Some(id), lobby) = (id, &session.lobby) else { continue };
        listing.send_modify(|listing| {
            let RoomListing::Open(Room { tables, .. }) = listing else { return };
            match lobby.tables.get(&id) {
                Some(table) => {
                    tables.insert(id, ListedTable::new(id, table, &|name| lobby.is_bot(name)))
                }
                None => tables.remove(&id),
            };
        });
    }
}
