//! Tells which TCP streams are GGZ's, and whose they are.

use std::collections::{HashMap, HashSet};
use std::net::SocketAddr;

use ggzbot_ggz::control::{DEFAULT_PORT, Element, Piece, Reply, Request, XmlStream};

use super::tcp::Stream;

/// Of these a control connection has one wherever it is cut.
const TAGS: [&str; 7] =
    ["<SESSION", "<PING/>", "<PONG/>", "<UPDATE ", "<RESULT ACTION", "<CHAT TYPE", "<LEAVE "];

pub(super) fn looks_like_ggz(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).to_ascii_uppercase();
    TAGS.iter().any(|tag| text.contains(tag))
}

/// What a client does with a connection.
#[derive(Clone, PartialEq)]
pub(super) enum Purpose {
    LoggedIn(String),
    /// It never logs in, though it may have tried a name.
    Anonymous(String),
    Channel(String),
    Encrypted,
}

/// A stream that has a GGZ server's greeting.
pub(super) struct Session {
    pub stream: Stream,
    /// Which end is the server.
    pub server: usize,
    pub server_id: String,
    pub purpose: Purpose,
}

fn messages<M>(mut xml: XmlStream, bytes: &[u8], read: fn(&Element) -> M) -> Vec<M> {
    // What comes before a flaw still tells whose the connection is.
    xml.feed(bytes).0.iter().filter_map(Piece::message).map(read).collect()
}

impl Session {
    /// Gives back a stream that has no greeting.
    pub(super) fn of(stream: Stream) -> Result<Self, Box<Stream>> {
        let greeting_end = [0, 1].into_iter().find_map(|end| {
            let replies = messages(XmlStream::of_server(), &stream.sample(end), Reply::read);
            let Reply::Greeting(greeting) = replies.first()? else { return None };
            Some((end, greeting.id.clone(), replies))
        });
        let Some((server, server_id, replies)) = greeting_end else { return Err(Box::new(stream)) };
        let sent = stream.sample(1 - server);
        let is_welcome = replies.iter().any(|reply| match reply {
            Reply::Result { action, code } => action == "login" && code == "ok",
            other => matches!(other, Reply::Registered(_)),
        });
        let is_encrypted = String::from_utf8_lossy(&sent).contains("<TLS_START");
        let mut purpose = Purpose::Anonymous("port".to_owned());
        for request in messages(XmlStream::of_client(), &sent, Request::read) {
            purpose = match (request, purpose) {
                (Request::Login { name, .. }, _) if is_welcome => Purpose::LoggedIn(name),
                (Request::Login { name, .. }, _) => Purpose::Anonymous(name),
                (Request::Channel { name, .. }, Purpose::Anonymous(_)) => Purpose::Channel(name),
                (_, known) => known,
            };
        }
        let is_unread = is_encrypted && !matches!(purpose, Purpose::LoggedIn(_));
        let purpose = if is_unread { Purpose::Encrypted } else { purpose };
        Ok(Self { stream, server, server_id, purpose })
    }

    pub(super) fn server_address(&self) -> SocketAddr {
        self.stream.ends[self.server]
    }
}

/// Whether a stream without a greeting seems to be GGZ's all the same.
pub(super) fn lacks_greeting(stream: &Stream, servers: &HashSet<SocketAddr>) -> bool {
    let is_server = |end: &SocketAddr| servers.contains(end) || end.port() == DEFAULT_PORT;
    let has_bytes = stream.has_bytes || stream.gap.is_some();
    (has_bytes && stream.ends.iter().any(is_server))
        || (!stream.has_handshake && [0, 1].iter().any(|&end| looks_like_ggz(&stream.sample(end))))
}

/// A label for each session, in which a channel has the name of the client that claims it.
pub(super) fn labels(sessions: &[Session]) -> Vec<String> {
    let mut names = Names::default();
    for session in sessions {
        if let Purpose::LoggedIn(name) = &session.purpose {
            names.log_in(name, session.server_address());
        }
    }
    let label = |session: &Session| {
        let port = session.stream.ends[1 - session.server].port();
        match &session.purpose {
            Purpose::LoggedIn(name) => names.of(name, session.server_address()) + "/control",
            Purpose::Channel(name) => names.of(name, session.server_address()) + "/game",
            Purpose::Anonymous(name) => format!("{name}:{port}/control"),
            Purpose::Encrypted => format!("port:{port}"),
        }
    };
    sessions.iter().map(label).collect()
}

/// For each name in lower case, as a server compares them: the servers that know it.
#[derive(Default)]
struct Names(HashMap<String, HashMap<SocketAddr, (usize, String)>>);

impl Names {
    fn log_in(&mut self, name: &str, server: SocketAddr) {
        let servers = self.0.entry(name.to_ascii_lowercase()).or_default();
        let number = servers.len() + 1;
        let label = if number == 1 { name.to_owned() } else { format!("{name}#{number}") };
        servers.entry(server).or_insert((number, label));
    }

    /// A channel may go to another address of the same server.
    fn of(&self, name: &str, server: SocketAddr) -> String {
        let servers = self.0.get(&name.to_ascii_lowercase());
        let known = servers.and_then(|all| all.get(&server).or_else(|| all.values().min()));
        known.map_or(name, |(_, label)| label).to_owned()
    }
}
