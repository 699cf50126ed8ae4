//! What the protocols of our own design share, whatever their bytes.
//!
//! Their host passes on the referee's events, each to those who may know it, and a sync tells them
//! again. A [`HostCodec`] gives the host its bytes, and a [`ClientCodec`] gives the client its own.

mod client;
mod host;

pub(super) use client::{Client, ClientCodec, Decoded, GameSetup};
pub(super) use host::{ClientRequest, Context, Host, HostCodec, HostMessage, Received};
