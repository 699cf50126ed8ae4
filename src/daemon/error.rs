//! What goes wrong for a bot, in the operator's terms.

use std::io::{self, ErrorKind};

use ggzbot_formats::text::Escaped;
use ggzbot_ggz::WireError;
use tokio_rustls::rustls::CertificateError;
use tokio_rustls::rustls::Error::InvalidCertificate;

use super::config::Address;
use crate::runtime::tls;

pub(super) type Result<T = (), E = BotError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BotError {
    #[error("cannot reach {address}: {}", reachability(.cause))]
    Unreachable { address: Address, cause: io::Error },
    #[error(
        "{0} does not greet us as a GGZ server does; check the port, and whether it needs `tls://`"
    )]
    NotGgz(Address),
    #[error("the server speaks control protocol {0}, and ggzbot speaks 10")]
    Version(u32),
    #[error("the connection was lost: {0}")]
    Lost(#[from] io::Error),
    #[error("the server did not answer the {0} request in time")]
    Silent(&'static str),
    #[error("the server cannot be understood: {0}")]
    Wire(#[from] WireError),
    #[error("the server is full")]
    Full,
    #[error("the server refused the {action}: {} (`{}`)", meaning(.action, .code), Escaped(.code))]
    Refused { action: &'static str, code: String },
    #[error("{}", Escaped(.0))]
    NoRoom(String),
    #[error("the server has closed the room")]
    RoomClosed,
    #[error("{0}")]
    NoTable(String),
    #[error("kicked from {place} by {}", Escaped(.by))]
    Kicked { place: &'static str, by: String },
    #[error("the room has {0} tables, and another must wait until one of them ends")]
    Crowded(usize),
}

impl BotError {
    pub(crate) fn is_refusal(&self, wanted: &str) -> bool {
        matches!(self, Self::Refused { code, .. } if code == wanted)
    }

    pub(super) fn is_bad_certificate(&self) -> bool {
        let Self::Unreachable { cause, .. } = self else { return false };
        matches!(tls::cause(cause), Some(InvalidCertificate(_)))
    }

    /// Whether trying again cannot help.
    pub(super) fn is_lasting(&self) -> bool {
        // Any other code may be a slip of the server, and giving up is for good.
        let lasting = [
            "usr lookup",
            "user not found",
            "wrong login type",
            "username already taken",
            "too long",
            "bad username",
            "bad password",
            "bad options",
            "no permission",
        ];
        match self {
            Self::Refused { code, .. } => lasting.contains(&code.as_str()),
            Self::Version(_) | Self::NoRoom(_) | Self::RoomClosed | Self::NoTable(_) => true,
            _ => false,
        }
    }
}

fn reachability(cause: &io::Error) -> String {
    let text = match (tls::cause(cause), cause.kind()) {
        (Some(InvalidCertificate(CertificateError::UnknownIssuer)), _) => {
            "its certificate is not signed by an authority that is trusted here; `ca_file` adds one"
        }
        (Some(InvalidCertificate(why)), _) => {
            &format!("its certificate is refused: {}", Escaped(why))
        }
        (Some(other), _) => &format!("TLS fails ({other}); does a TLS proxy listen there?"),
        (_, ErrorKind::ConnectionRefused) => {
            "the connection was refused; is a server running there, on that port?"
        }
        (_, ErrorKind::TimedOut) => "it does not answer; check the address and any firewall",
        _ => &format!("{cause}; check `server` in the configuration"),
    };
    text.to_owned()
}

fn meaning(action: &str, code: &str) -> &'static str {
    match (action, code) {
        ("login", "usr lookup") => "the password is wrong",
        ("login", "already logged in") => {
            "the name is in use; stop its other user or choose another"
        }
        ("login", "user not found") => "no account has this name; `register = true` makes one",
        ("login", "wrong login type") => {
            "the name is registered and needs `password_env` or `password_file`, \
             or the server takes no guests or new accounts"
        }
        ("login", "username already taken") => "the name belongs to another account",
        ("login", "too long" | "bad username") => "it does not accept this name",
        ("login", "bad password") => "it finds the password too weak",
        ("enter", "room full") => "the room is full",
        ("enter", "no permission") => "the room is closed to this account",
        ("launch", "room full") => "the room has all the tables it may have",
        ("launch", "bad options") => "it does not allow these seats; check `host`",
        ("launch", "launch fail") => "it could not start the game's module",
        (_, "no permission") => "this account may not do that",
        _ => "it gave only a code",
    }
}
