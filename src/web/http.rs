//! Takes connections, checks where their requests come from, and routes them.

use std::sync::{Arc, Once};

use axum::Router;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use ggzbot_formats::text::{Escaped, to_json};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::browser::Browser;
use super::limits::{LONGEST_MESSAGE, LONGEST_REQUEST, MOST_CONNECTIONS, REQUEST_TIME};
use super::origins::{is_our_host, is_our_origin};
use super::refusal::Refusal;
use super::site::Site;
use super::{admission, assets};
use crate::runtime::link::{accept, tune};

/// Even text that became markup could neither run nor load anything.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const FULL: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 10\r\n\
    Content-Type: text/plain\r\n\r\nThis site has as many connections as it takes.\n";
const OTHER_HOST: &str =
    "This site is not served under that name. Its operator can add the name with --origin.\n";

pub(super) fn router(site: Arc<Site>) -> Router {
    Router::new()
        .route("/games.json", get(games))
        .route("/socket", get(socket))
        .route("/review/{game}", get(review))
        .fallback(get(file))
        .layer(middleware::from_fn_with_state(site.clone(), guard))
        .with_state(site)
}

/// Serves until it is dropped.
pub(super) async fn serve(listener: TcpListener, site: Arc<Site>) {
    let (router, places) = (router(site), Arc::new(Semaphore::new(MOST_CONNECTIONS)));
    loop {
        let stream = accept(&listener).await;
        let Ok(place) = places.clone().try_acquire_owned() else {
            _ = SockRef::from(&stream).send(FULL);
            continue;
        };
        _ = tune(&SockRef::from(&stream));
        let connection = serve_connection(stream, router.clone());
        tokio::spawn(async move { (connection.await, drop(place)) });
    }
}

/// Ends when the connection does, or when it has become a WebSocket.
pub(super) async fn serve_connection(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    router: Router,
) {
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIME)
        .max_buf_size(LONGEST_REQUEST);
    let connection =
        builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    let mut connection = std::pin::pin!(connection.with_upgrades());
    if timeout(REQUEST_TIME, &mut connection).await.is_err() {
        // A review can be some megabytes, and a phone's line slow.
        connection.as_mut().graceful_shutdown();
        _ = timeout(6 * REQUEST_TIME, connection).await;
    }
}

fn text_of(headers: &HeaderMap, name: HeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let mut response = match is_our_host(&site.origins, text_of(request.headers(), header::HOST)) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, OTHER_HOST).into_response(),
    };
    let defaults = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    for (name, value) in defaults {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn file(uri: Uri) -> Response {
    match assets::find(uri.path()) {
        Some((kind, text)) => ([(header::CONTENT_TYPE, kind)], text).into_response(),
        None => (StatusCode::NOT_FOUND, "There is no such page.\n").into_response(),
    }
}

async fn games(State(site): State<Arc<Site>>) -> impl IntoResponse {
    let games: Vec<_> = site.offers.iter().map(|offer| offer.describe()).collect();
    ([(header::CONTENT_TYPE, "application/json")], to_json(&games))
}

async fn review(State(site): State<Arc<Site>>, Path(game): Path<String>) -> Response {
    site.reviews.respond(&game)
}

async fn socket(
    State(site): State<Arc<Site>>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let (host, origin) = (text_of(&headers, header::HOST), text_of(&headers, header::ORIGIN));
    if !is_our_origin(&site.origins, host, origin) {
        static ADVICE: Once = Once::new();
        let origin = Escaped(format!("{origin:.100}"));
        ADVICE.call_once(|| {
            tracing::warn!("refused a page from `{origin}`; if it is yours, name it with --origin")
        });
        return (StatusCode::FORBIDDEN, OTHER_HOST).into_response();
    }
    let upgrade = upgrade.max_message_size(LONGEST_MESSAGE).max_frame_size(LONGEST_MESSAGE);
    upgrade.read_buffer_size(LONGEST_MESSAGE).on_upgrade(async move |socket| {
        let place = site.sockets.clone().try_acquire_owned().ok();
        // A page cannot read the status of a refused socket, so the reason goes through it.
        match (place.is_some(), Browser::new(socket, place)) {
            (true, browser) => admission::admit(site, browser).await,
            (false, browser) => browser.close(&Refusal::TooManySockets, true).await,
        }
    })
}
