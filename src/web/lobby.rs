//! Keeps a page's list of tables up.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use ggzbot_formats::text::to_json;
use tokio::time::MissedTickBehavior;

use super::browser::{Browser, Incoming};
use super::limits::MOST_LISTED;
use super::messages::{Command, ListedRoom, Message, TableName};
use super::offer::Offer;
use super::refusal::Refusal;
use super::site::Site;
use crate::daemon::listing::{ListedSeat, ListedTable, TableState};
use crate::daemon::room_watch::{Room, RoomListing};

const REFRESH_TIME: Duration = Duration::from_millis(500);

/// Why a room cannot be used, or else the room.
pub(super) fn open_room(listing: &RoomListing) -> Result<&Room, Refusal> {
    match listing {
        RoomListing::Open(room) => Ok(room),
        RoomListing::Missing => Err(Refusal::NoGame),
        RoomListing::Connecting | RoomListing::Unreachable => Err(Refusal::Unreachable),
    }
}

impl TableName {
    pub(super) fn find_in<'a>(&self, room: &'a Room) -> Option<&'a ListedTable> {
        room.tables.get(&self.id).filter(|table| table.tag == self.tag && is_alive(table))
    }
}

/// A server keeps a table for a while after its last player.
fn is_alive(table: &ListedTable) -> bool {
    table.state != TableState::Abandoned && table.seats.iter().any(|seat| seat.player().is_some())
}

/// Tables that wait for players come first. One whose players are all `offline` is left out,
/// but its link holds, since its host may be away just to send that.
fn listed(offer: &Offer, only: Option<&TableName>, offline: &BTreeSet<String>) -> ListedRoom {
    let listing = offer.listing.borrow();
    let room = open_room(&listing);
    let is_attended = |table: &&ListedTable| {
        is_alive(table)
            && !table.seats.iter().filter_map(ListedSeat::player).all(|name| offline.contains(name))
    };
    let mut tables: Vec<&ListedTable> = match (&room, only) {
        (Ok(room), None) => room.tables.values().filter(is_attended).collect(),
        (Ok(room), Some(name)) => name.find_in(room).into_iter().collect(),
        (Err(_), _) => Vec::new(),
    };
    tables.sort_by_key(|table| table.state);
    ListedRoom {
        game: offer.name,
        has_levels: room.as_ref().is_ok_and(|room| room.has_levels),
        allows_spectators: room.as_ref().is_ok_and(|room| room.allows_spectators),
        problem: room.err().map(|refusal| refusal.to_string()),
        unlisted: tables.len().saturating_sub(MOST_LISTED),
        tables: tables.into_iter().take(MOST_LISTED).cloned().collect(),
    }
}

pub(super) async fn serve(site: &Site, mut browser: Browser, only: Option<TableName>) {
    let is_wanted = |offer: &&Arc<Offer>| only.as_ref().is_none_or(|only| only.game == offer.name);
    let offers: Vec<_> = site.offers.iter().filter(is_wanted).collect();
    let mut listings: Vec<_> = offers.iter().map(|offer| offer.listing.subscribe()).collect();
    let (mut refresh, mut shown) = (tokio::time::interval(REFRESH_TIME), String::new());
    let mut offline = site.registry.offline.subscribe();
    refresh.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let is_there = tokio::select! {
            _ = refresh.tick() => {
                let changes = listings.iter_mut().map(|own| own.borrow_and_update().has_changed());
                let changes = changes.chain([offline.borrow_and_update().has_changed()]);
                if changes.filter(|&has_changed| has_changed).count() == 0 && !shown.is_empty() {
                    continue;
                }
                let offline = offline.borrow().clone();
                let rooms = offers.iter().map(|offer| listed(offer, only.as_ref(), &offline)).collect();
                let message = Message::Lobby { rooms };
                std::mem::replace(&mut shown, to_json(&message)) == shown || browser.send(&message).await
            }
            incoming = browser.receive::<Command>() => match incoming {
                Incoming::Message(_) => true,
                Incoming::PingDue => browser.ping().await,
                Incoming::Refused(refusal) => return browser.close(&refusal, false).await,
                Incoming::Gone => false,
            },
        };
        if !is_there {
            return;
        }
    }
}
