//! Reads ggzd's messages, with the sockets that come with them.

use std::collections::VecDeque;
use std::io::{self, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use ggzbot_ggz::fields::Inbox;
use ggzbot_ggz::module::GgzdMessage;
use rustix::io::Errno;
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use tokio::sync::mpsc;

use super::ModuleError;

type Received = Result<(GgzdMessage, Option<OwnedFd>), ModuleError>;

/// It ends when ggzd closes the link.
pub(super) type Messages = mpsc::Receiver<Received>;

/// Reads on a thread, so that the link can stay in blocking mode and be written whole.
pub(super) fn listen(link: UnixStream) -> io::Result<Messages> {
    let (sender, messages) = mpsc::channel(16);
    let mut reader = Reader { link, inbox: Inbox::default(), sockets: VecDeque::new() };
    std::thread::Builder::new().spawn(move || {
        std::iter::from_fn(|| reader.next().transpose())
            .try_for_each(|message| sender.blocking_send(message))
    })?;
    Ok(messages)
}

struct Reader {
    link: UnixStream,
    inbox: Inbox,
    sockets: VecDeque<OwnedFd>,
}

impl Reader {
    fn next(&mut self) -> Result<Option<(GgzdMessage, Option<OwnedFd>)>, ModuleError> {
        loop {
            if let Some(message) = self.inbox.next_message::<GgzdMessage>()? {
                let missing = ModuleError::OutOfPlace("a client without its socket");
                let socket = message.has_socket().then(|| self.sockets.pop_front().ok_or(missing));
                return Ok(Some((message, socket.transpose()?)));
            }
            match self.read() {
                Ok(0) | Err(Errno::CONNRESET) => return Ok(None),
                Ok(_) | Err(Errno::INTR) => {}
                Err(errno) => return Err(io::Error::from(errno).into()),
            }
        }
    }

    /// A plain read would lose the descriptor that comes with a byte.
    fn read(&mut self) -> Result<usize, Errno> {
        let mut bytes = [0; 1024];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(8))];
        let mut extras = RecvAncillaryBuffer::new(&mut space);
        let into = &mut [IoSliceMut::new(&mut bytes)];
        let count = recvmsg(&self.link, into, &mut extras, RecvFlags::empty())?.bytes;
        for extra in extras.drain() {
            if let RecvAncillaryMessage::ScmRights(sockets) = extra {
                self.sockets.extend(sockets);
            }
        }
        self.inbox.push(&bytes[..count]);
        Ok(count)
    }
}
