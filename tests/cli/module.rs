//! `module GAME`, with the test in the place of ggzd and of its clients.

use std::io::{IoSlice, Read, Write};
use std::mem::MaybeUninit;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};

use crate::support::{TIMEOUT, signal};

const OPEN: &[u8] = &[0, 0, 0, 1];
const WAITING: &[u8] = &[0, 0, 0, 1, 1];
const PLAYING: &[u8] = &[0, 0, 0, 1, 2];
const DONE: &[u8] = &[0, 0, 0, 1, 3];

fn ints(ints: &[i32]) -> Vec<u8> {
    ints.iter().flat_map(|int| int.to_be_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [&ints(&[text.len() as i32 + 1]), text.as_bytes(), &[0]].concat()
}

fn bot(name: &str) -> Vec<u8> {
    [ints(&[2]), text(name)].concat()
}

struct Ggzd {
    link: UnixStream,
    /// The other end is left open in the module, as ggzd's listener would be.
    leaked: UnixStream,
    module: Child,
}

impl Ggzd {
    fn launch(game: &str, is_new_layout: bool, seats: &[&[u8]]) -> Self {
        let [(link, its_link), (leaked, its_leak)] = [0; 2].map(|_| UnixStream::pair().unwrap());
        // ggzd may itself have been started with SIGINT ignored.
        let script = "trap '' INT; exec \"$0\" module $1 3<&0 9>&1 </dev/null >/dev/null";
        let module = Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_ggzbot"), game])
            .envs([("GGZMODE", "true"), ("GGZSOCKET", "3")])
            .stdin(OwnedFd::from(its_link))
            .stdout(OwnedFd::from(its_leak))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        [&link, &leaked].iter().for_each(|socket| socket.set_read_timeout(Some(TIMEOUT)).unwrap());
        let mut ggzd = Self { link, leaked, module };
        let saved_game = if is_new_layout { text("") } else { vec![] };
        let count = ints(&[seats.len() as i32, 0]);
        ggzd.send(&[ints(&[0]), text("ggzbot"), saved_game, count, seats.concat()].concat());
        ggzd
    }

    fn skat(is_new_layout: bool) -> Self {
        let easy = bot("ggzbot-easy");
        let mut ggzd = Self::launch("skat", is_new_layout, &[OPEN, &easy, &easy]);
        ggzd.expect(WAITING);
        ggzd
    }

    fn send(&mut self, bytes: &[u8]) {
        self.link.write_all(bytes).unwrap();
    }

    fn read(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.link.read_exact(&mut bytes).unwrap();
        bytes
    }

    #[track_caller]
    fn expect(&mut self, bytes: &[u8]) {
        assert_eq!(self.read(bytes.len()), bytes);
    }

    /// `head` is SEAT or SPECTATOR, up to the name.
    fn bring(&mut self, head: &[i32], name: &str) -> Client {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (socket, _) = listener.accept().unwrap();
        self.send(&[ints(head), text(name)].concat());
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let (mut extras, sockets) = (SendAncillaryBuffer::new(&mut space), [socket.as_fd()]);
        extras.push(SendAncillaryMessage::ScmRights(&sockets));
        sendmsg(&self.link, &[IoSlice::new(&[0])], &mut extras, SendFlags::empty()).unwrap();
        client.set_read_timeout(Some(TIMEOUT)).unwrap();
        client.set_nodelay(true).unwrap();
        Client(client)
    }

    /// Seats ann, and lets her start a game.
    fn start(&mut self) -> Client {
        let mut ann = self.bring(&[1, 0, 3], "ann");
        ann.play_until(1);
        self.expect(PLAYING);
        ann
    }
}

impl Drop for Ggzd {
    fn drop(&mut self) {
        let _ = self.module.kill();
        let _ = self.module.wait();
    }
}

/// A GGZCards client that knows no game, and takes the first thing on offer.
struct Client(TcpStream);

impl Client {
    fn send(&mut self, body: &[u8]) {
        self.0.write_all(&[&[0, body.len() as u8 + 2], body].concat()).unwrap();
    }

    fn packet(&mut self) -> Vec<u8> {
        let mut length = [0; 2];
        self.0.read_exact(&mut length).unwrap();
        let mut body = vec![0; usize::from(u16::from_be_bytes(length)) - 2];
        self.0.read_exact(&mut body).unwrap();
        body
    }

    fn play_until(&mut self, opcode: u8) -> Vec<u8> {
        loop {
            match &self.packet()[..] {
                body if body[0] == opcode => return body.to_vec(),
                [0] => self.send(&[1]),
                [6, ..] => self.send(&[vec![2], ints(&[2, 1, 0])].concat()),
                [11, ..] => self.send(&[4, 0, 0, 0, 0]),
                [13, _, _, _, _, _, face, suit, deck, ..] => self.send(&[3, *face, *suit, *deck]),
                _ => {}
            }
        }
    }

    /// All that comes until the host closes.
    fn rest(mut self) -> String {
        let mut bytes = Vec::new();
        self.0.read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

#[test]
fn a_game_is_hosted_and_reported_in_both_layouts() {
    for is_new_layout in [false, true] {
        let mut ggzd = Ggzd::skat(is_new_layout);
        assert_eq!(ggzd.leaked.read_to_end(&mut Vec::new()).unwrap(), 0);
        let mut ann = ggzd.start();
        ann.play_until(4);
        let scores = ann.play_until(4);
        ggzd.expect(&ints(&[6, 3]));
        for (seat, (name, kind)) in [("ann", 3), ("AI", 2), ("AI", 2)].into_iter().enumerate() {
            ggzd.expect(&[text(name), ints(&[kind])].concat());
            assert_eq!(ggzd.read(12)[8..], scores[9 + 4 * seat..][..4]);
        }
        ggzd.expect(WAITING);
        ann.play_until(1);
        ggzd.expect(PLAYING);
        signal(&ggzd.module, "INT");
        assert_eq!(ggzd.module.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn a_game_outlasts_changes_of_its_seats() {
    let mut ggzd = Ggzd::skat(true);
    let ann = ggzd.start();
    ggzd.send(&[ints(&[1, 0, 5]), text("ann")].concat());
    ann.rest();
    let boot = |name| [ints(&[3]), text(name)].concat();
    let open = |seat| [ints(&[1, seat, 1]), text("")].concat();
    // Sam watches, and is sent away when he sits down in the seat that is kept for Ann.
    let mut sam = ggzd.bring(&[2, 0], "sam");
    sam.play_until(17);
    ggzd.send(&ints(&[3, 0, 1, 0, 0]));
    ggzd.expect(&boot("sam"));
    ggzd.send(&open(0));
    // Ann is back, and Bob, whom ggzd puts in her place, hears nothing. Nor does she at a bot's.
    ggzd.bring(&[1, 0, 3], "ann").play_until(11);
    assert_eq!(ggzd.bring(&[1, 0, 3], "bob").rest(), "");
    ggzd.expect(&boot("bob"));
    ggzd.send(&open(0));
    assert_eq!(ggzd.bring(&[1, 1, 3], "ann").rest(), "");
    ggzd.expect(&[boot("ann"), ints(&[4, 1])].concat());
    ggzd.send(&[open(1), ints(&[1, 1]), bot("")].concat());
    // A bot plays the game out for her.
    ggzd.send(&[ints(&[1, 0]), bot("")].concat());
    ggzd.expect(&ints(&[6, 3]));
    ggzd.read(3 * (text("AI").len() + 16));
    ggzd.expect(&[WAITING, DONE].concat());
    ggzd.link.shutdown(Shutdown::Write).unwrap();
    assert_eq!(ggzd.module.wait().unwrap().code(), Some(0));
}

#[test]
fn a_client_that_stops_reading_is_removed_and_play_goes_on() {
    let mut ggzd = Ggzd::skat(true);
    let (mut ann, mut sam) = (ggzd.start(), ggzd.bring(&[2, 0], "sam"));
    // Each is refused with far more bytes than it has, until the host closes.
    let junk = [0, 3, 99].repeat(1000);
    assert!((0..20_000).any(|_| sam.0.write_all(&junk).is_err()));
    ggzd.expect(&[ints(&[3]), text("sam")].concat());
    ann.play_until(2);
}

#[test]
fn a_channel_that_breaks_off_loses_its_place() {
    let mut ggzd = Ggzd::skat(false);
    drop(ggzd.bring(&[1, 0, 3], "quitter"));
    for (number, name) in [(0, "closer"), (1, "sleeper")] {
        let mut client = ggzd.bring(&[2, number], name);
        client.0.write_all(&[0, 7, 4, 0]).unwrap();
        if name == "closer" {
            client.0.shutdown(Shutdown::Write).unwrap();
        }
        assert!(client.rest().contains("cut short"));
        if name == "sleeper" {
            ggzd.expect(&[ints(&[3]), text("quitter")].concat());
        }
        ggzd.expect(&[ints(&[3]), text(name)].concat());
    }
}

#[test]
fn a_link_that_makes_no_sense_ends_the_module_with_a_word() {
    let mut wrong_size = Ggzd::launch("tichu", true, &[OPEN; 3]);
    let (mut unknown, mut no_socket) = (Ggzd::skat(true), Ggzd::skat(true));
    unknown.send(&ints(&[77]));
    no_socket.send(&[ints(&[1, 0, 3]), text("ann"), vec![0]].concat());
    for (ggzd, word) in
        [(&mut wrong_size, "3 seats"), (&mut unknown, "malformed"), (&mut no_socket, "socket")]
    {
        let mut log = Vec::new();
        ggzd.link.read_to_end(&mut log).unwrap();
        assert!(String::from_utf8_lossy(&log).contains(word), "{word}");
        assert_eq!(ggzd.module.wait().unwrap().code(), Some(1));
    }
}
