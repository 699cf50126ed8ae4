//! What the protocols of our own design share, whatever their bytes.
//!
//! Their host passes on the referee's events, each to those who may know it, and a sync tells them
//! again. A [`Voice`] gives the host its bytes, and an [`Ear`] gives the client its own.

mod client;
mod host;

pub(super) use client::{Client, Ear, Heard, Opening};
pub(super) use host::{Host, Outlook, Plea, Voice, Word};
