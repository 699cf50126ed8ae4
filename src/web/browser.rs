//! The WebSocket of one page.

use std::fmt::Display;
use std::time::Duration;

use axum::extract::ws::{self, WebSocket};
use ggzbot_formats::text::to_json;
use serde::de::DeserializeOwned;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, sleep_until, timeout};

use super::limits::MESSAGE_RATE;
use super::messages::Message;
use super::refusal::Refusal;
use crate::runtime::pacing::TokenBucket;

/// A script cannot see the protocol's own pings, so these are messages. Two may go unanswered.
const PING_TIME: Duration = Duration::from_secs(8);
const SILENCE: Duration = Duration::from_secs(25);
const SEND_TIME: Duration = Duration::from_secs(5);
/// How long a page that is sent away gets to read why.
const LINGER_TIME: Duration = Duration::from_secs(1);

pub(super) struct Browser {
    socket: WebSocket,
    messages: TokenBucket,
    last_heard: Instant,
    next_ping: Instant,
    _place: Option<OwnedSemaphorePermit>,
}

pub(super) enum Incoming<T> {
    Message(T),
    /// It is time for [`Browser::ping`].
    PingDue,
    Refused(Refusal),
    Gone,
}

impl Browser {
    pub(super) fn new(socket: WebSocket, place: Option<OwnedSemaphorePermit>) -> Self {
        let (messages, now) = (TokenBucket::new(MESSAGE_RATE), Instant::now());
        Self { socket, messages, last_heard: now, next_ping: now + PING_TIME, _place: place }
    }

    /// Can be cancelled without loss.
    pub(super) async fn receive<T: DeserializeOwned>(&mut self) -> Incoming<T> {
        loop {
            let received = tokio::select! {
                biased;
                received = self.socket.recv() => received,
                () = sleep_until(self.next_ping) => {
                    let is_silent = self.last_heard.elapsed() > SILENCE;
                    return if is_silent { Incoming::Gone } else { Incoming::PingDue };
                }
            };
            return match received {
                None | Some(Ok(ws::Message::Close(_))) => Incoming::Gone,
                _ if !self.messages.try_take(1) => Incoming::Refused(Refusal::TooFast),
                Some(Ok(ws::Message::Ping(_) | ws::Message::Pong(_))) => continue,
                Some(Ok(ws::Message::Text(text))) => {
                    self.last_heard = Instant::now();
                    serde_json::from_str(&text)
                        .map_or(Incoming::Refused(Refusal::BadMessage), Incoming::Message)
                }
                Some(_) => Incoming::Refused(Refusal::BadMessage),
            };
        }
    }

    pub(super) async fn ping(&mut self) -> bool {
        self.send(&Message::Ping).await
    }

    /// False if the page has gone, or does not read.
    pub(super) async fn send(&mut self, message: &Message) -> bool {
        if matches!(message, Message::Ping) {
            self.next_ping = Instant::now() + PING_TIME;
        }
        let sending = self.socket.send(ws::Message::text(to_json(message)));
        matches!(timeout(SEND_TIME, sending).await, Ok(Ok(())))
    }

    pub(super) async fn close(mut self, reason: &(dyn Display + Sync), may_return: bool) {
        if self.send(&Message::Closed { reason: reason.to_string(), may_return }).await {
            // Closing with unread bytes would reset the connection, and the message with it.
            let closing = async {
                _ = self.socket.send(ws::Message::Close(None)).await;
                while let Some(Ok(_)) = self.socket.recv().await {}
            };
            _ = timeout(LINGER_TIME, closing).await;
        }
    }
}
