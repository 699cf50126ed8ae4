//! A connection tuned for GGZ's many small packets.

use std::future::poll_fn;
use std::io;
use std::task::{Context, Poll, Waker, ready};
use std::time::Duration;

use bytes::{Buf, BytesMut};
use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpStream};

/// The most bytes that wait for a peer which has stopped reading.
const BACKLOG_LIMIT: usize = 1 << 20;
const READ_SIZE: usize = 8 << 10;
const FLUSH_TIME: Duration = Duration::from_secs(2);
/// The kernel probes a connection that has been quiet this long.
const QUIET_TIME: Duration = Duration::from_secs(15);
/// How long accepting rests after a failure, such as running out of descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// What a link runs on: TCP, or the network of a simulation.
pub(crate) trait Socket: Send {
    /// 0 is the peer's closing.
    fn poll_read(&mut self, context: &mut Context<'_>, into: &mut [u8]) -> Poll<io::Result<usize>>;
    fn try_write(&mut self, bytes: &[u8]) -> io::Result<usize>;
    fn poll_writable(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>>;
}

impl Socket for TcpStream {
    fn poll_read(&mut self, context: &mut Context<'_>, into: &mut [u8]) -> Poll<io::Result<usize>> {
        loop {
            ready!(self.poll_read_ready(context))?;
            match self.try_read(into) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                read => {
                    acknowledge_at_once(self);
                    return Poll::Ready(read);
                }
            }
        }
    }

    fn try_write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        TcpStream::try_write(self, bytes)
    }

    fn poll_writable(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_write_ready(context)
    }
}

/// ggzd leaves Nagle's algorithm on, so each delayed ACK would stall a turn for 40 ms. The kernel
/// forgets this setting, hence it is made after every read.
pub(crate) fn acknowledge_at_once(_stream: &TcpStream) {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    let _ = SockRef::from(_stream).set_tcp_quickack(true);
}

/// Also lets the kernel end a connection whose peer has vanished, after about a minute on Linux.
pub(crate) fn tune(socket: &socket2::Socket) -> io::Result<()> {
    socket.set_tcp_nodelay(true)?;
    let keepalive = TcpKeepalive::new().with_time(QUIET_TIME);
    #[cfg(any(target_os = "linux", target_os = "android"))]
    let keepalive = {
        socket.set_tcp_user_timeout(Some(4 * QUIET_TIME))?;
        keepalive.with_interval(QUIET_TIME)
    };
    socket.set_tcp_keepalive(&keepalive)
}

/// The next connection, whatever failures come before it.
pub(crate) async fn accept(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => return stream,
            Err(error) => tracing::warn!("cannot accept a connection: {error}"),
        }
        tokio::time::sleep(ACCEPT_PAUSE).await;
    }
}

/// Sending never waits, and receiving can be cancelled without loss.
pub(crate) struct Link {
    socket: Box<dyn Socket>,
    backlog: BytesMut,
    is_stalled: bool,
}

impl Link {
    pub(crate) fn new(stream: TcpStream) -> io::Result<Self> {
        tune(&SockRef::from(&stream))?;
        Ok(Self::over(stream))
    }

    /// Takes over a connection that another process has passed on.
    #[cfg(unix)]
    pub(crate) fn adopt(socket: std::os::fd::OwnedFd) -> io::Result<Self> {
        let socket = socket2::Socket::from(socket);
        socket.set_cloexec(true)?;
        socket.set_nonblocking(true)?;
        // It need not be TCP.
        let _ = tune(&socket);
        Ok(Self::over(TcpStream::from_std(socket.into())?))
    }

    pub(crate) fn over(socket: impl Socket + 'static) -> Self {
        Self { socket: Box::new(socket), backlog: BytesMut::new(), is_stalled: false }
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
        let is_large = self.backlog.capacity() > READ_SIZE;
        while !self.backlog.is_empty() {
            match self.socket.try_write(&self.backlog) {
                Ok(written) => self.backlog.advance(written),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                // Reading reports the break, after what the peer had still to say.
                Err(_) => self.backlog.clear(),
            }
        }
        if is_large {
            self.backlog = BytesMut::new();
        }
    }

    fn poll_flush(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        while !self.backlog.is_empty() {
            ready!(self.socket.poll_writable(context))?;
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
        let mut buffer = [0; READ_SIZE];
        Poll::Ready(match ready!(self.socket.poll_read(context, &mut buffer))? {
            0 => Err(io::Error::new(io::ErrorKind::UnexpectedEof, "it was closed")),
            count => Ok(buffer[..count].to_vec()),
        })
    }

    /// Whether the peer has neither closed it nor sent anything. What it has sent is dropped.
    pub(crate) fn is_untouched(&mut self) -> bool {
        self.poll_receive(&mut Context::from_waker(Waker::noop())).is_pending()
    }

    pub(crate) async fn receive(&mut self) -> io::Result<Vec<u8>> {
        poll_fn(|context| self.poll_receive(context)).await
    }

    /// Gives what is still waiting a short time to go out.
    pub(crate) async fn close(mut self) {
        let _ = tokio::time::timeout(FLUSH_TIME, poll_fn(|cx| self.poll_flush(cx))).await;
    }
}
