//! What the daemon and the server share on tokio: connections, rate limits, and the threads on
//! which strategies run.

pub(crate) mod link;
pub(crate) mod memory_link;
pub(crate) mod pacing;
pub(crate) mod pool;
pub(crate) mod tls;
