//! Which requests come from our own page.
//!
//! Another site can point its name at this machine, so the `Host` must be one that the operator has
//! given or that no name server decides. Any page may open a WebSocket to any host, so a socket's
//! `Origin` must be ours too.

use std::net::IpAddr;
use std::str::FromStr;

use axum::http::Uri;
use axum::http::uri::Authority;

/// A scheme, a host and a port, in the form in which a browser sends them.
#[derive(Clone, Debug)]
pub(crate) struct PublicOrigin {
    host: String,
    whole: String,
}

#[derive(Debug, thiserror::Error)]
#[error("expected the address of the page, such as https://cards.example.org")]
pub(crate) struct BadOrigin;

impl FromStr for PublicOrigin {
    type Err = BadOrigin;

    fn from_str(text: &str) -> Result<Self, BadOrigin> {
        let uri: Uri = text.trim().to_ascii_lowercase().parse().map_err(|_| BadOrigin)?;
        let (scheme, host) = uri.scheme_str().zip(uri.host()).ok_or(BadOrigin)?;
        let port = match (scheme, uri.port_u16()) {
            ("http", None | Some(80)) | ("https", None | Some(443)) => String::new(),
            ("http" | "https", Some(port)) => format!(":{port}"),
            _ => return Err(BadOrigin),
        };
        Ok(Self { host: host.to_owned(), whole: format!("{scheme}://{host}{port}") })
    }
}

fn is_direct(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}

fn host_of(header: &str) -> Option<String> {
    let authority = header.parse::<Authority>().ok().filter(|_| !header.contains('@'))?;
    Some(authority.host().to_ascii_lowercase())
}

pub(super) fn is_our_host(public: &[PublicOrigin], header: &str) -> bool {
    host_of(header)
        .is_some_and(|host| is_direct(&host) || public.iter().any(|own| own.host == host))
}

pub(super) fn is_our_origin(public: &[PublicOrigin], host: &str, origin: &str) -> bool {
    let is_same = origin.strip_prefix("http://").is_some_and(|own| own.eq_ignore_ascii_case(host));
    is_same && host_of(host).is_some_and(|host| is_direct(&host))
        || public.iter().any(|own| own.whole.eq_ignore_ascii_case(origin))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_names_and_our_page_are_let_in() {
        let public = ["HTTPS://Cards.example.org:443/games/".parse().unwrap()];
        for host in ["localhost:8688", "127.0.0.1:1", "[::1]:8688", "cards.example.org"] {
            assert!(is_our_host(&public, host), "{host}");
        }
        for host in
            ["", "example.org", "127.0.0.1.example.org", "localhost.example.org", "a@localhost"]
        {
            assert!(!is_our_host(&public, host), "{host}");
        }
        let is_ours = |host, origin| is_our_origin(&public, host, origin);
        assert!(is_ours("localhost:8688", "http://localhost:8688"));
        assert!(is_ours("127.0.0.1:8688", "https://cards.example.org"));
        for origin in ["", "null", "http://localhost:8689", "https://cards.example.org:8443"] {
            assert!(!is_ours("localhost:8688", origin), "{origin}");
        }
        assert!(!is_ours("cards.example.org", "http://cards.example.org"));
        assert!(
            ["cards.example.org", "ftp://a.org", "https://"]
                .iter()
                .all(|text| text.parse::<PublicOrigin>().is_err())
        );
    }
}
