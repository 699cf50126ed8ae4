//! Connections in memory, which can be cut, stalled and left half open.

use std::collections::VecDeque;
use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker, ready};
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep};

use crate::runtime::link::{Link, Socket};

const LATENCY: Duration = Duration::from_millis(20);
/// After this long, the server's kernel ends a connection whose peer has vanished.
const KEEPALIVE: Duration = Duration::from_secs(60);
pub(super) const CLIENT: usize = 0;
pub(super) const SERVER: usize = 1;

/// What is on its way to one end.
#[derive(Default)]
struct Flow {
    /// With the time of arrival. An empty piece is the other end's closing.
    pieces: VecDeque<(Instant, Vec<u8>)>,
    /// The connection is cut after this many more bytes.
    budget: Option<usize>,
    /// When reading starts to fail, once all has arrived.
    reset: Option<Instant>,
    reader: Option<Waker>,
}

#[derive(Default)]
pub(super) struct Pipe {
    flows: [Flow; 2],
    stalled_until: Option<Instant>,
    /// Nothing more gets through.
    is_dead: bool,
    pub has_closed: bool,
}

pub(super) type SharedPipe = Arc<Mutex<Pipe>>;

impl Pipe {
    fn wake(&mut self) {
        self.flows.iter_mut().filter_map(|flow| flow.reader.take()).for_each(Waker::wake);
    }

    fn carry(&mut self, to: usize, bytes: &[u8]) {
        if !self.is_dead {
            self.flows[to].pieces.push_back((Instant::now() + LATENCY, bytes.to_vec()));
            self.wake();
        }
    }

    pub(super) fn is_sound(&self) -> bool {
        !self.is_dead && !self.has_closed && self.flows.iter().all(|flow| flow.budget.is_none())
    }

    pub(super) fn cut_after(&mut self, to: usize, bytes: usize) {
        self.flows[to].budget = Some(bytes);
    }

    /// Each end learns of it after its own time, or never.
    pub(super) fn kill(&mut self, notice: [Option<Duration>; 2]) {
        self.is_dead = true;
        for (flow, after) in self.flows.iter_mut().zip(notice) {
            flow.reset =
                flow.reset.into_iter().chain(after.map(|delay| Instant::now() + delay)).min();
        }
        self.wake();
    }

    pub(super) fn reset(&mut self) {
        self.kill([Some(LATENCY); 2]);
    }

    /// The client is never told, as behind a proxy that has hung.
    pub(super) fn leave_half_open(&mut self, tells_server_at_once: bool) {
        self.kill([None, Some(if tells_server_at_once { LATENCY } else { KEEPALIVE })]);
    }

    pub(super) fn stall(&mut self, time: Duration) {
        self.stalled_until = Some(Instant::now() + time);
    }
}

struct End {
    pipe: SharedPipe,
    side: usize,
    timer: Pin<Box<Sleep>>,
}

/// The client's link, the server's, and what is between them.
pub(super) fn connect() -> (Link, Link, SharedPipe) {
    let pipe = SharedPipe::default();
    let end = |side| Link::over(End { pipe: pipe.clone(), side, timer: Box::pin(sleep(LATENCY)) });
    (end(CLIENT), end(SERVER), pipe)
}

impl Socket for End {
    fn poll_read(&mut self, context: &mut Context<'_>, into: &mut [u8]) -> Poll<io::Result<usize>> {
        let mut pipe = self.pipe.lock().unwrap();
        let stalled_until = pipe.stalled_until;
        let flow = &mut pipe.flows[self.side];
        flow.reader = Some(context.waker().clone());
        let due =
            flow.pieces.front().map(|(due, _)| stalled_until.map_or(*due, |end| end.max(*due)));
        let Some(due) = due.or(flow.reset) else { return Poll::Pending };
        if due > Instant::now() {
            self.timer.as_mut().reset(due);
            ready!(self.timer.as_mut().poll(context));
        }
        let Some((_, piece)) = flow.pieces.front_mut() else {
            return Poll::Ready(Err(io::ErrorKind::ConnectionReset.into()));
        };
        let count = piece.len().min(into.len());
        into[..count].copy_from_slice(piece.drain(..count).as_slice());
        if piece.is_empty() && count > 0 {
            flow.pieces.pop_front();
        }
        Poll::Ready(Ok(count))
    }

    fn try_write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (mut pipe, to) = (self.pipe.lock().unwrap(), 1 - self.side);
        let budget = pipe.flows[to].budget;
        let passed = budget.map_or(bytes.len(), |budget| budget.min(bytes.len()));
        pipe.flows[to].budget = budget.map(|budget| budget - passed);
        if passed > 0 {
            pipe.carry(to, &bytes[..passed]);
        }
        if passed < bytes.len() {
            pipe.reset();
        }
        Ok(bytes.len())
    }

    fn poll_writable(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

impl Drop for End {
    fn drop(&mut self) {
        if let Ok(mut pipe) = self.pipe.lock() {
            pipe.has_closed = true;
            pipe.carry(1 - self.side, &[]);
        }
    }
}
