//! The lines of a capture file. `protocols/capture.md` describes the format.

use serde::{Deserialize, Serialize};

/// The version of the format that is read and written.
pub const VERSION: u32 = 1;

/// The first line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// The version of the format.
    pub capture: u32,
    /// How the server introduced itself.
    #[serde(default)]
    pub server: String,
    /// What was recorded, in words.
    #[serde(default)]
    pub scenario: String,
}

/// Which way bytes travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    /// From the server.
    #[serde(rename = "s2c")]
    ToClient,
    /// From the client.
    #[serde(rename = "c2s")]
    ToServer,
}

/// One end of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The end that connected.
    Client,
    /// The end that listened.
    Server,
}

/// What happened on a connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConnectionEvent {
    /// The client connected.
    Open,
    /// Bytes passed.
    Data(Direction, Vec<u8>),
    /// This end closed it.
    Close(Side),
    /// The recording stops for this reason, and the connection may have gone on.
    Cut(String),
}

impl ConnectionEvent {
    /// Whether it is the last that a capture says of its connection.
    pub fn is_last(&self) -> bool {
        matches!(self, Self::Close(_) | Self::Cut(_))
    }
}

/// Any later line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fields", into = "Fields")]
pub struct Entry {
    /// Since the recording began.
    pub milliseconds: u64,
    /// `<client>/control`, `<client>/game` or `table/module`.
    pub connection: String,
    /// What happened.
    pub event: ConnectionEvent,
}

#[derive(Serialize, Deserialize)]
struct Fields {
    t: serde_json::Number,
    conn: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    dir: Option<Direction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hex: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<Side>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl TryFrom<Fields> for Entry {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        let event = match (fields.event.as_deref(), fields.dir, fields.hex) {
            (Some("open"), ..) => ConnectionEvent::Open,
            (Some("close"), ..) => ConnectionEvent::Close(fields.by.unwrap_or(Side::Server)),
            (Some("cut"), ..) => ConnectionEvent::Cut(fields.reason.unwrap_or_default()),
            (None, Some(direction), Some(digits)) => {
                let bytes = hex::decode(digits).map_err(|error| format!("bad `hex`: {error}"))?;
                ConnectionEvent::Data(direction, bytes)
            }
            _ => Err("a line needs `dir` and `hex`, or an `event` of open, close or cut")?,
        };
        let milliseconds = fields.t.as_f64().unwrap_or(0.0) as u64;
        Ok(Self { milliseconds, connection: fields.conn, event })
    }
}

impl From<Entry> for Fields {
    fn from(entry: Entry) -> Self {
        let (t, conn) = (entry.milliseconds.into(), entry.connection);
        let bare = Self { t, conn, dir: None, hex: None, event: None, by: None, reason: None };
        let named = |event: &str| Some(event.to_owned());
        match entry.event {
            ConnectionEvent::Open => Self { event: named("open"), ..bare },
            ConnectionEvent::Close(by) => Self { event: named("close"), by: Some(by), ..bare },
            ConnectionEvent::Cut(why) => Self { event: named("cut"), reason: Some(why), ..bare },
            ConnectionEvent::Data(dir, bytes) => {
                Self { dir: Some(dir), hex: Some(hex::encode(bytes)), ..bare }
            }
        }
    }
}

/// Keeps passwords out of one direction of a control connection, however its bytes are split.
/// Both directions need one, since a server repeats the password of a new account.
#[derive(Default)]
pub struct Redactor {
    in_password: bool,
    /// How much of the next tag of interest has been seen.
    matched: usize,
}

impl Redactor {
    const START: &[u8] = b"<PASSWORD>";
    const END: &[u8] = b"</PASSWORD>";

    /// The next bytes, with `redacted` in place of a password.
    pub fn filter(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut kept = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            let tag = if self.in_password { Self::END } else { Self::START };
            let goes_on = byte.to_ascii_uppercase() == tag[self.matched];
            self.matched = if goes_on { self.matched + 1 } else { usize::from(byte == b'<') };
            if !self.in_password {
                kept.push(byte);
            }
            if self.matched == tag.len() {
                if self.in_password {
                    kept.extend([b"redacted", Self::END].concat());
                }
                (self.in_password, self.matched) = (!self.in_password, 0);
            }
        }
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_dropped_wherever_the_reads_are_cut() {
        let xml = b"<<PASSWORD>a<b</PASS</PASSWORD><NAME>ada</NAME>";
        for step in 1..xml.len() {
            let mut redactor = Redactor::default();
            let kept: Vec<u8> = xml.chunks(step).flat_map(|chunk| redactor.filter(chunk)).collect();
            assert_eq!(kept, b"<<PASSWORD>redacted</PASSWORD><NAME>ada</NAME>");
        }
    }
}
