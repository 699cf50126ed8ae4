//! One client's connection, until it ends or becomes a game channel.

use std::net::IpAddr;
use std::time::Duration;

use ggzbot_ggz::control::{
    CHAT_LENGTH, Greeting, OPENING, Piece, Reply, Request, SERVER_CLOSING, XmlStream,
};
use ggzbot_ggz::{WireError, control};
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::time::Instant;

use super::channel::Credentials;
use super::lobby::{ClientId, SharedLobby};
use crate::runtime::link::Link;
use crate::runtime::pacing::{Rate, TokenBucket, until};

/// How many messages may wait for a client before it is dropped.
const OUTBOX_SIZE: usize = 8192;
const FIRST_PING: Duration = Duration::from_secs(5);
const LATER_PINGS: Duration = Duration::from_secs(10);
/// For a login, or the hand-over of a channel.
const LOGIN_TIME: Duration = Duration::from_secs(30);
/// A client that sends more messages is dropped. More chat is refused.
const MESSAGE_RATE: Rate = Rate::per_second(100, 500);
const CHAT_RATE: Rate = Rate::per_second(5, 40);

fn greeting(is_full: bool) -> String {
    let id = [Greeting::EMBEDDED, env!("CARGO_PKG_VERSION")].concat();
    let greeting =
        Greeting { id, name: "ggzbot".to_owned(), version: Some(control::VERSION), is_full };
    OPENING.to_owned() + &Reply::Greeting(greeting).write().to_xml()
}

pub(super) fn refuse_as_full(mut link: Link) {
    link.send(greeting(true).as_bytes());
}

enum Ending {
    LoggedOut,
    /// The code of the `protocol` result.
    Broke(&'static str),
    Gone,
}

struct Connection {
    link: Link,
    lobby: SharedLobby,
    id: ClientId,
    xml: XmlStream,
    /// Bytes since the last end of a tag. Like ggzd, we look at it only between reads.
    untagged: usize,
    next_ping: Option<Instant>,
    /// The player whose channel this is to become.
    channel_of: Option<String>,
    credentials: Credentials,
    login_due: Option<Instant>,
    messages: TokenBucket,
    chat: TokenBucket,
}

pub(super) async fn serve(
    mut link: Link,
    address: Option<IpAddr>,
    lobby: SharedLobby,
    _place: OwnedSemaphorePermit,
) {
    link.send(greeting(false).as_bytes());
    let (sender, mut outbox) = mpsc::channel(OUTBOX_SIZE);
    let (id, xml) = (lobby.lock().admit(sender, address), XmlStream::of_client());
    let mut connection = Connection {
        link,
        lobby,
        id,
        xml,
        untagged: 0,
        next_ping: None,
        channel_of: None,
        credentials: Credentials { address, key: None },
        login_due: Some(Instant::now() + LOGIN_TIME),
        messages: TokenBucket::new(MESSAGE_RATE),
        chat: TokenBucket::new(CHAT_RATE),
    };
    let ending = loop {
        tokio::select! {
            biased;
            message = outbox.recv() => match message {
                Some(xml) => connection.link.send(xml.as_bytes()),
                None => break Ending::Gone,
            },
            () = until(connection.login_due) => break Ending::Gone,
            () = until(connection.next_ping) => {
                connection.next_ping = None;
                connection.link.send(Reply::Ping.write().to_xml().as_bytes());
            }
            received = connection.link.receive() => {
                if let Some(ending) = received.map_or(Some(Ending::Gone), |bytes| connection.read(&bytes)) {
                    break ending;
                }
            }
        }
    };
    while let Ok(xml) = outbox.try_recv() {
        connection.link.send(xml.as_bytes());
    }
    connection.end(ending).await;
}

impl Connection {
    fn read(&mut self, bytes: &[u8]) -> Option<Ending> {
        let since_tag = bytes.iter().rev().position(|&byte| byte == b'>');
        self.untagged = since_tag.unwrap_or(self.untagged + bytes.len());
        let (pieces, fed) = self.xml.feed(bytes);
        // Text without a message counts too.
        if !self.messages.try_take(pieces.len() + bytes.len() / CHAT_LENGTH) {
            return Some(Ending::Broke("bad options"));
        }
        for piece in pieces {
            match piece {
                Piece::Message(element) => self.handle(Request::read(&element)),
                Piece::End => return Some(Ending::LoggedOut),
            }
        }
        match fed {
            Err(WireError::BadXml(_)) => Some(Ending::Broke("bad xml")),
            Ok(()) if self.untagged <= CHAT_LENGTH => None,
            _ => Some(Ending::Broke("bad options")),
        }
    }

    fn handle(&mut self, request: Request) {
        match request {
            Request::Channel { name, key } => {
                return (self.channel_of, self.credentials.key) = (Some(name), key);
            }
            Request::Login { .. } => self.next_ping = Some(Instant::now() + FIRST_PING),
            Request::Pong => self.next_ping = Some(Instant::now() + LATER_PINGS),
            Request::Chat { .. } if !self.chat.try_take(1) => {
                return self.lobby.lock().send(self.id, &Reply::result("chat", "no permission"));
            }
            _ => {}
        }
        let mut lobby = self.lobby.lock();
        lobby.handle(self.id, request);
        self.login_due.take_if(|_| lobby.client(self.id).is_ok());
    }

    async fn end(mut self, ending: Ending) {
        self.lobby.lock().disconnect(self.id);
        match (ending, self.channel_of) {
            (Ending::LoggedOut, Some(name)) if self.xml.take_rest().trim_ascii().is_empty() => {
                // Under one lock, so that no launch or join can come between the two.
                let mut lobby = self.lobby.lock();
                self.link.send(SERVER_CLOSING.as_bytes());
                return lobby.keep_channel(&name, self.link, &self.credentials);
            }
            (Ending::LoggedOut, Some(_)) => {
                let error = Reply::result("protocol", "bad xml").write().to_xml();
                self.link.send([SERVER_CLOSING, &error].concat().as_bytes());
            }
            (Ending::LoggedOut, None) => self.link.send(SERVER_CLOSING.as_bytes()),
            (Ending::Broke(code), _) => {
                self.link.send(Reply::result("protocol", code).write().to_xml().as_bytes());
            }
            (Ending::Gone, _) => return,
        }
        self.link.close().await;
    }
}
