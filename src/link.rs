//! A TCP connection tuned for GGZ's many small packets.

use std::future::poll_fn;
use std::io;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::{Buf, BytesMut};
use tokio::net::TcpStream;

/// The most bytes that wait for a peer which has stopped reading.
const BACKLOG_LIMIT: usize = 1 << 20;
const READ_SIZE: usize = 8 << 10;
const FLUSH_TIME: Duration = Duration::from_secs(2);

/// Sending never waits, and receiving can be cancelled without loss.
pub(crate) struct Link {
    stream: TcpStream,
    backlog: BytesMut,
    is_stalled: bool,
}

impl Link {
    pub(crate) fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        Ok(Self::of(stream))
    }

    /// Takes over a connection that another process has passed on.
    #[cfg(unix)]
    pub(crate) fn adopt(socket: std::os::fd::OwnedFd) -> io::Result<Self> {
        let socket = socket2::Socket::from(socket);
        socket.set_cloexec(true)?;
        socket.set_nonblocking(true)?;
        // It need not be TCP.
        let _ = socket.set_tcp_nodelay(true);
        Ok(Self::of(TcpStream::from_std(socket.into())?))
    }

    fn of(stream: TcpStream) -> Self {
        Self { stream, backlog: BytesMut::new(), is_stalled: false }
    }

    /// What cannot be written now goes out while the link is receiving.
    pub(crate) fn send(&mut self, bytes: &[u8]) {
        self.is_stalled |= self.backlog.len() + bytes.len() > BACKLOG_LIMIT;
        if !self.is_stalled {
            self.backlog.extend_from_slice(bytes);
            self.write();
        }
    }

    /// Whether the peer has left too much unread.
    pub(crate) fn is_stalled(&self) -> bool {
        self.is_stalled
    }

    fn write(&mut self) {
        while !self.backlog.is_empty() {
            match self.stream.try_write(&self.backlog) {
                Ok(written) => self.backlog.advance(written),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                // Reading reports the break, after what the peer had still to say.
                Err(_) => self.backlog.clear(),
            }
        }
    }

    fn poll_flush(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        while !self.backlog.is_empty() {
            ready!(self.stream.poll_write_ready(context))?;
            self.write();
        }
        Poll::Ready(Ok(()))
    }

    /// Some bytes. The peer's closing is an error of the kind `UnexpectedEof`.
    pub(crate) fn poll_receive(&mut self, context: &mut Context<'_>) -> Poll<io::Result<Vec<u8>>> {
        let _ = self.poll_flush(context)?;
        if self.is_stalled {
            return Poll::Ready(Err(io::Error::other("the peer has stopped reading")));
        }
        loop {
            ready!(self.stream.poll_read_ready(context))?;
            let mut buffer = [0; READ_SIZE];
            return Poll::Ready(match self.stream.try_read(&mut buffer) {
                Ok(0) => Err(io::Error::new(io::ErrorKind::UnexpectedEof, "it was closed")),
                Ok(count) => {
                    self.acknowledge_at_once();
                    Ok(buffer[..count].to_vec())
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => continue,
                Err(error) => Err(error),
            });
        }
    }

    pub(crate) async fn receive(&mut self) -> io::Result<Vec<u8>> {
        poll_fn(|context| self.poll_receive(context)).await
    }

    /// Gives what is still waiting a short time to go out.
    pub(crate) async fn close(mut self) {
        let _ = tokio::time::timeout(FLUSH_TIME, poll_fn(|cx| self.poll_flush(cx))).await;
    }

    /// ggzd leaves Nagle's algorithm on, so each delayed ACK would stall a turn for 40 ms. The
    /// kernel forgets this setting, hence it is made after every read.
    fn acknowledge_at_once(&self) {
        #[cfg(any(target_os = "linux", target_os = "android"))]
        let _ = socket2::SockRef::from(&self.stream).set_tcp_quickack(true);
    }
}
