//! Tables in a browser. Each person there is a GGZ client in this process.
//!
//! `http` takes the connections, and `admission` a socket's first message. That leads to the
//! `lobby`, or to a `session`, which joins a browser to its client. `seat_state` turns the game into
//! `messages`, and the scripts in `page` draw those. They know no rules.

mod admission;
mod assets;
mod browser;
mod frame;
mod http;
mod limits;
mod lobby;
mod messages;
mod offer;
mod origins;
mod refusal;
mod registry;
mod reviews;
mod seat_state;
mod session;
mod site;

use std::sync::Arc;

pub(crate) use origins::PublicOrigin;
pub(crate) use site::Site;
use tokio::net::TcpListener;

pub(crate) async fn serve(site: Arc<Site>, listener: TcpListener, stop: impl Future<Output = ()>) {
    let _watchers = site.watch_rooms();
    tokio::select! {
        () = http::serve(listener, site.clone()) => {}
        () = stop => site.close().await,
    }
}

/// 128 bits from the system's generator, which nobody can guess.
fn new_token() -> String {
    format!("{:032x}", rand::random::<u128>())
}

#[cfg(test)]
mod tests;
