//! A connection between two parts of this process, which no other process can reach.

use std::io;
use std::task::{Context, Poll, ready};

use bytes::{Buf, Bytes};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::link::{Link, Socket};

/// Both ends are ours and keep reading, so what is on its way needs no limit.
struct End {
    outgoing: UnboundedSender<Bytes>,
    incoming: UnboundedReceiver<Bytes>,
    unread: Bytes,
}

pub(crate) fn pair() -> (Link, Link) {
    let ((to_first, first), (to_second, second)) =
        (mpsc::unbounded_channel(), mpsc::unbounded_channel());
    let end = |outgoing, incoming| Link::over(End { outgoing, incoming, unread: Bytes::new() });
    (end(to_second, first), end(to_first, second))
}

impl Socket for End {
    fn poll_read(&mut self, context: &mut Context<'_>, into: &mut [u8]) -> Poll<io::Result<usize>> {
        if self.unread.is_empty() {
            self.unread = ready!(self.incoming.poll_recv(context)).unwrap_or_default();
        }
        let count = self.unread.len().min(into.len());
        self.unread.copy_to_slice(&mut into[..count]);
        Poll::Ready(Ok(count))
    }

    fn try_write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.outgoing.send(Bytes::copy_from_slice(bytes));
        sent.map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn poll_writable(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn all_that_was_sent_arrives_before_the_closing() {
        let ((mut first, mut second), sent) = (pair(), b"0123456789".repeat(3000));
        first.send(&sent);
        drop(first);
        let mut received = Vec::new();
        while let Ok(bytes) = second.receive().await {
            received.extend(bytes);
        }
        assert_eq!(received, sent);
    }
}
