//! Takes the first message of a socket, and starts what it asks for.

use std::sync::Arc;

use ggzbot_core::rules::RuleMap;

use super::browser::{Browser, Incoming};
use super::limits::{MOST_TABLES, REQUEST_TIME};
use super::lobby::{self, open_room};
use super::messages::{NewTable, Opening, TableName};
use super::offer::Offer;
use super::refusal::Refusal;
use super::session::{Seating, Session};
use super::site::Site;
use crate::daemon::config::{JoinPolicy, Plan};
use crate::daemon::listing::TableState;
use crate::daemon::room_watch::RoomListing;

pub(super) async fn admit(site: Arc<Site>, mut browser: Browser) {
    let session = match browser.receive().await {
        Incoming::Message(Opening::Lobby { only }) => {
            return lobby::serve(&site, browser, only).await;
        }
        Incoming::Message(Opening::Resume { token }) => {
            let Some(unknown) = site.registry.resume(&token, browser).await else { return };
            return unknown.close(&Refusal::SeatGone, false).await;
        }
        Incoming::Message(Opening::Open(table)) => open(&site, &table).await,
        Incoming::Message(Opening::Join { table, name, is_watching }) => {
            join(&site, &table, &name, is_watching).await
        }
        Incoming::Refused(refusal) => Err(refusal),
        Incoming::PingDue | Incoming::Gone => return,
    };
    match session {
        Ok(session) => session.run(browser).await,
        Err(refusal) => browser.close(&refusal, false).await,
    }
}

/// A page can be quicker than the first login at the server.
async fn offer(site: &Site, game: &str) -> Result<Arc<Offer>, Refusal> {
    let offer = site.offer(game)?;
    let mut listing = offer.listing.subscribe();
    let known = listing.wait_for(|listing| !matches!(listing, RoomListing::Connecting));
    drop(tokio::time::timeout(REQUEST_TIME, known).await);
    open_room(&offer.listing.borrow()).map(|_| offer.clone())
}

async fn open(site: &Arc<Site>, table: &NewTable) -> Result<Session, Refusal> {
    let offer = offer(site, &table.game).await?;
    let count =
        |offer: &Arc<Offer>| open_room(&offer.listing.borrow()).map_or(0, |room| room.tables.len());
    let opening =
        site.opening_tables.clone().try_acquire_owned().map_err(|_| Refusal::TooManyTables)?;
    let unlisted = MOST_TABLES - site.opening_tables.available_permits();
    if site.offers.iter().map(count).sum::<usize>() + unlisted > MOST_TABLES {
        return Err(Refusal::TooManyTables);
    }
    let (rules, registration) = (offer.rules_of(table)?, site.registry.register(&table.name)?);
    let plan = Plan::Host(offer.seats_of(table, &registration.name)?);
    let seating =
        Seating { plan, rules, table: None, level: Some(table.level), opening: Some(opening) };
    Session::new(site.clone(), offer, registration, seating)
}

async fn join(
    site: &Arc<Site>,
    table: &TableName,
    name: &str,
    is_watching: bool,
) -> Result<Session, Refusal> {
    let offer = offer(site, &table.game).await?;
    let plan = {
        let listing = offer.listing.borrow();
        let room = open_room(&listing)?;
        match table.find_in(room).ok_or(Refusal::NoTable)?.state {
            _ if is_watching && room.allows_spectators => Plan::Watch,
            _ if is_watching => return Err(Refusal::NoSpectators),
            TableState::Waiting => Plan::Join(JoinPolicy::Waiting),
            _ => return Err(Refusal::NoSeat),
        }
    };
    let seating =
        Seating { plan, rules: RuleMap::new(), table: Some(table.id), level: None, opening: None };
    Session::new(site.clone(), offer, site.registry.register(name)?, seating)
}
