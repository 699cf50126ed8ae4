//! The whole site with connections in memory and a simulated clock.

mod guards;
mod seats;
mod secrets;

use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use ggzbot_core::Seed;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::{Site, http};
use crate::catalog::Catalog;

struct TestSite {
    site: Arc<Site>,
    router: axum::Router,
    _watchers: JoinSet<()>,
}

/// It answers pings by itself. Dropping it breaks the connection.
struct Page {
    requests: mpsc::UnboundedSender<String>,
    messages: mpsc::UnboundedReceiver<Value>,
    /// All that has been read.
    seen: Vec<Value>,
}

fn new_table(game: &str, name: &str, seats: &[&str], rules: Value) -> Value {
    json!({"type": "open", "game": game, "name": name, "level": "easy", "seats": seats, "rules": rules})
}

fn join(host: &Page, name: &str, is_watching: bool) -> Value {
    json!({"type": "join", "table": host.last("seated")["table"], "name": name, "is_watching": is_watching})
}

impl TestSite {
    fn new() -> Self {
        let site = Site::open(&Catalog::standard(), None, Vec::new(), Seed::new(1)).unwrap();
        Self { router: http::router(site.clone()), _watchers: site.watch_rooms(), site }
    }

    fn connect(&self) -> DuplexStream {
        let (ours, theirs) = tokio::io::duplex(1 << 16);
        tokio::spawn(http::serve_connection(theirs, self.router.clone()));
        ours
    }

    /// The whole response.
    async fn get(&self, path: &str, host: &str) -> String {
        let (mut stream, mut response) = (self.connect(), String::new());
        let request = format!("GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n");
        stream.write_all(request.as_bytes()).await.unwrap();
        stream.read_to_string(&mut response).await.unwrap();
        response
    }

    async fn socket_from(&self, origin: &str) -> Result<Page, Error> {
        let mut request = "ws://localhost/socket".into_client_request()?;
        request.headers_mut().insert("origin", origin.parse().unwrap());
        let (mut socket, _) = tokio_tungstenite::client_async(request, self.connect()).await?;
        let ((requests, mut outgoing), (incoming, messages)) =
            (mpsc::unbounded_channel::<String>(), mpsc::unbounded_channel());
        tokio::spawn(async move {
            loop {
                let text = tokio::select! {
                    request = outgoing.recv() => request?,
                    message = socket.next() => {
                        let message: Value = serde_json::from_str(message?.ok()?.to_text().ok()?).ok()?;
                        if message["type"] != "ping" {
                            _ = incoming.send(message);
                            continue;
                        }
                        json!({"type": "pong"}).to_string()
                    }
                };
                _ = socket.send(Message::text(text)).await;
            }
            #[expect(unreachable_code, reason = "it names the type that `?` returns")]
            Some(())
        });
        Ok(Page { requests, messages, seen: Vec::new() })
    }

    async fn page(&self, opening: Value) -> Page {
        let page = self.socket_from("http://localhost").await.unwrap();
        page.send(opening);
        page
    }

    /// Returns once the lobby lists the seat.
    async fn seat(&self, opening: Value) -> Page {
        let mut page = self.page(opening).await;
        page.next("seats").await;
        tokio::time::sleep(Duration::from_millis(10)).await;
        page
    }

    async fn refusal(&self, opening: Value) -> String {
        self.page(opening).await.next("closed").await["reason"].as_str().unwrap().to_owned()
    }
}

impl Page {
    fn send(&self, request: Value) {
        _ = self.requests.send(request.to_string());
    }

    async fn next_that(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = timeout(Duration::from_secs(7200), self.messages.recv()).await;
            let message =
                message.ok().flatten().unwrap_or_else(|| panic!("{:?}", self.seen.last()));
            self.seen.push(message.clone());
            if fits(&message) {
                return message;
            }
        }
    }

    async fn next(&mut self, kind: &str) -> Value {
        self.next_that(|message| message["type"] == kind).await
    }

    /// Reads all that comes before the table has to wait for someone.
    async fn settle(&mut self) {
        tokio::time::sleep(Duration::from_millis(100)).await;
        self.seen.extend(std::iter::from_fn(|| self.messages.try_recv().ok()));
    }

    fn last(&self, kind: &str) -> &Value {
        self.seen.iter().rfind(|message| message["type"] == kind).unwrap()
    }

    fn hand(&self) -> Vec<String> {
        let tiles = self.last("frame")["tiles"].as_array().unwrap();
        tiles.iter().map(|tile| tile["name"].as_str().unwrap().to_owned()).collect()
    }

    fn resumption(&self) -> Value {
        json!({"type": "resume", "token": self.last("seated")["token"]})
    }

    /// Takes the first choice, or fills the slots from the left of the hand.
    fn answer(&self, question: &Value) {
        let number = &question["number"];
        self.send(match question["slots"].as_array().unwrap().len() {
            0 => json!({"type": "choose", "question": number, "choice": 0}),
            slots => json!({"type": "fill", "question": number, "tiles": self.hand()[..slots]}),
        });
    }

    /// Returns the result.
    async fn play_on(&mut self) -> Value {
        let is_due =
            |message: &Value| ["question", "over"].iter().any(|&kind| message["type"] == kind);
        let open = self.seen.iter().rfind(|message| is_due(message)).cloned();
        open.iter().filter(|open| open["type"] == "question").for_each(|open| self.answer(open));
        loop {
            match self.next_that(is_due).await {
                over if over["type"] == "over" => return over,
                question => self.answer(&question),
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }
}
