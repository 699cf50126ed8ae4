//! Which connection becomes a player's game channel.
//!
//! In GGZ a channel only names its player, so anyone could claim it and get that player's cards. A
//! client that gave a key at its login must show it. For any other the claim must come from the
//! address of its login, and be the only one: the player's own is always among them.

use std::net::IpAddr;

use ggzbot_ggz::control::Password;

use crate::runtime::link::Link;

/// What a connection shows of its owner.
#[derive(Clone, Default)]
pub(super) struct Credentials {
    pub address: Option<IpAddr>,
    pub key: Option<Password>,
}

#[derive(Default)]
pub(super) enum Channel {
    #[default]
    None,
    Claimed(Link),
    /// Two connections have claimed it, and neither gets it.
    Contested,
}

impl Channel {
    pub(super) fn claim(&mut self, link: Link, claimant: &Credentials, owner: &Credentials) {
        let is_rival = match self {
            Self::None => false,
            Self::Claimed(earlier) => earlier.is_untouched(),
            Self::Contested => true,
        };
        *self = match &owner.key {
            Some(_) if claimant.key == owner.key => Self::Claimed(link),
            Some(_) => return,
            None if claimant.address != owner.address => return,
            None if is_rival => Self::Contested,
            None => Self::Claimed(link),
        };
    }

    /// Whether a launch or join can go ahead. The refusal of one ends a contest.
    pub(super) fn is_ready(&mut self) -> bool {
        if matches!(self, Self::Contested) {
            *self = Self::None;
        }
        matches!(self, Self::Claimed(_))
    }

    pub(super) fn take(&mut self) -> Option<Link> {
        if let Self::Claimed(link) = std::mem::take(self) { Some(link) } else { None }
    }
}
