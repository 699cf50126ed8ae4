//! `--status`: a health check, metrics and a live page, over HTTP.

mod metrics;
mod page;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use hyper::header::HeaderValue;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode, header};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::status_board::StatusBoard;
use crate::results::LastWeek;
use crate::runtime::link::accept;
use crate::runtime::pool::Pool;

/// Each connection has one request, of this size and within this time.
const MOST_CONNECTIONS: usize = 64;
const LONGEST_REQUEST: usize = 16 << 10;
const REQUEST_TIME: Duration = Duration::from_secs(10);

const TEXT: &str = "text/plain; charset=utf-8";
/// Even text that escaped the escaping could neither run nor load anything.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'";

/// What the answers are read from.
#[derive(Clone)]
pub(crate) struct Sources {
    pub board: Arc<StatusBoard>,
    pub pool: Pool,
    pub last_week: LastWeek,
}

/// Serves until it is dropped.
pub(crate) async fn serve(listener: TcpListener, sources: Sources) {
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    loop {
        let stream = accept(&listener).await;
        let Ok(place) = places.clone().try_acquire_owned() else { continue };
        let sources = sources.clone();
        let service = service_fn(move |request| {
            std::future::ready(Ok::<_, Infallible>(respond(&request, &sources)))
        });
        tokio::spawn(async move {
            let mut builder = http1::Builder::new();
            builder.keep_alive(false).half_close(true).max_buf_size(LONGEST_REQUEST);
            let connection = builder.serve_connection(TokioIo::new(stream), service);
            let _ = tokio::time::timeout(REQUEST_TIME, connection).await;
            drop(place);
        });
    }
}

fn respond<B>(request: &Request<B>, sources: &Sources) -> Response<String> {
    let Sources { board, pool, last_week } = sources;
    let found = |kind, body: &str| (StatusCode::OK, kind, body.to_owned());
    let (status, kind, body) = match request.uri().path() {
        _ if !matches!(*request.method(), Method::GET | Method::HEAD) => {
            (StatusCode::METHOD_NOT_ALLOWED, TEXT, "only GET\n".to_owned())
        }
        "/" => found("text/html; charset=utf-8", &page::render(board, last_week.get().as_deref())),
        "/page.css" => found("text/css", include_str!("page.css")),
        "/page.js" => found("text/javascript", include_str!("page.js")),
        "/metrics" => (StatusCode::OK, metrics::KIND, metrics::render(board, pool)),
        "/healthz" => match board.health() {
            (true, line) => (StatusCode::OK, TEXT, format!("ok: {line}\n")),
            (false, line) => (StatusCode::SERVICE_UNAVAILABLE, TEXT, format!("down: {line}\n")),
        },
        _ => (StatusCode::NOT_FOUND, TEXT, "try /, /healthz or /metrics\n".to_owned()),
    };
    let mut response = Response::new(body);
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    let headers = headers.map(|(key, value)| (key, HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    response
}
