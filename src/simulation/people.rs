//! People who pause, quit, return, kick and queue. Each is the client of `play`, with random moves.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ggzbot_core::{BotRng, Seed};
use tokio::sync::mpsc;
use tokio::task::{JoinHandle, JoinSet};
use tokio::time::{Instant, sleep, timeout};

use super::{HANG, Shared, World, dial, log, network};
use crate::adapters::client::GameStream;
use crate::adapters::player::{Player, PlayerEvent};
use crate::catalog::Catalog;
use crate::daemon::config::{Bot, JoinPolicy, Plan, read_seats};
use crate::daemon::event::{Event, EventKind};
use crate::daemon::{self, Command, Roster, Settings, StateFile};
use crate::human::seat::{Audience, LobbyCommand};
use crate::runtime::link::Link;
use crate::runtime::pool::Pool;
use crate::server::Server;

pub(super) const BOT_PREFIX: &str = "p-";
/// Hosts for people, a bot that would take their seats, and one that gets kicked.
pub(super) const BOTS: &str = "
[[bot]]
name = 'p-skat'
game = 'skat'
strategy = 'random'
host = ['p-skat', 'open', 'bot:easy']
tables = 12
[[bot]]
name = 'p-othello'
game = 'othello'
strategy = 'random'
host = ['open', 'p-othello']
levels = false
tables = 12
[[bot]]
name = 'p-eager'
game = 'skat'
strategy = 'random'
join = 'waiting'
[[bot]]
name = 'p-kicked'
game = 'spades'
strategy = 'random'
join = 'waiting'
";

const PAUSED: &str = "person: paused, and was asked";
const RETURNED: &str = "person: quit and returned";
const STAYED_AWAY: &str = "person: stayed away, and was told";
const QUEUED: &str = "person: got a table";
const KICKED: &str = "person: kicked a bot";
pub(super) const BEHAVIOURS: [&str; 5] = [PAUSED, RETURNED, STAYED_AWAY, QUEUED, KICKED];

/// How long a person may have to wait for a seat when nothing fails.
const AT_ONCE: Duration = Duration::from_secs(5);
const MINUTE: Duration = Duration::from_secs(60);

pub(super) fn note_bot(world: &mut World, event: &Event) {
    match &event.kind {
        EventKind::GameAbandoned { .. } => world.given_up += 1,
        EventKind::Left { reason } if reason.contains("kim") => world.kicks_seen += 1,
        EventKind::Seated { .. } if event.bot == "p-eager" => {
            world.violations.push(event.to_string())
        }
        _ => world.check_event(event),
    }
}

/// A player that holds its questions back while its person is not looking.
struct PausablePlayer {
    player: Box<dyn Player>,
    is_paused: Arc<AtomicBool>,
    held: VecDeque<PlayerEvent>,
}

impl Player for PausablePlayer {
    fn stream(&mut self) -> &mut dyn GameStream {
        self.player.stream()
    }

    fn next(&mut self) -> Option<PlayerEvent> {
        self.held.extend(std::iter::from_fn(|| self.player.next()));
        let is_paused = self.is_paused.load(Ordering::Relaxed);
        let is_held = is_paused && matches!(self.held.front(), Some(PlayerEvent::Asked(_)));
        if is_held { None } else { self.held.pop_front() }
    }

    fn answer(&mut self, choice: usize) {
        self.player.answer(choice);
    }

    fn take_output(&mut self) -> Vec<u8> {
        self.player.take_output()
    }
}

struct Client {
    task: JoinHandle<usize>,
    daemon_commands: mpsc::Sender<Command>,
    lobby: mpsc::UnboundedSender<LobbyCommand>,
}

struct Person {
    world: Shared,
    bot: Bot,
    rng: BotRng,
    state_file: PathBuf,
    is_paused: Arc<AtomicBool>,
    /// What the client has told since this was last cleared.
    events: Arc<Mutex<Vec<EventKind>>>,
    has_faults: bool,
}

impl Person {
    fn start(&mut self, has_state_file: bool) -> Client {
        self.events.lock().unwrap().clear();
        let (events, world) = (self.events.clone(), self.world.clone());
        let report = Box::new(move |event: Event| {
            log(&event);
            world.lock().unwrap().check_event(&event);
            events.lock().unwrap().push(event.kind);
        });
        if !has_state_file {
            _ = std::fs::remove_file(&self.state_file);
        }
        let (lobby, commands) = mpsc::unbounded_channel();
        let (daemon_commands, received) = mpsc::channel(2);
        let settings = Settings {
            dial: dial(&self.world),
            seed: Seed::new(self.rng.bits()),
            state_file: StateFile::open(self.state_file.clone()).unwrap(),
            commands: Some(commands),
            ..Settings::new(Pool::inline(), report)
        };
        let roster = Roster::of_person("simulated".parse().unwrap(), self.bot.clone());
        let task = tokio::spawn(daemon::run(settings, roster, received));
        Client { task, daemon_commands, lobby }
    }

    /// Returns whether it was in a game.
    async fn quit(&mut self, client: Client) -> bool {
        (0..2).for_each(|_| client.daemon_commands.try_send(Command::Stop).ok().unwrap());
        client.task.await.unwrap();
        // A last move may have been on its way.
        sleep(Duration::from_secs(1)).await;
        let tables =
            self.world.lock().unwrap().embedded.iter().flat_map(Server::games).collect::<Vec<_>>();
        let own = format!("={}", self.bot.name);
        tables.iter().flat_map(|table| &table.description).any(|text| text.contains(&own))
            && std::fs::read_to_string(&self.state_file).is_ok_and(|text| text.contains("in_game"))
    }

    fn has_heard(&self, is_wanted: impl Fn(&EventKind) -> bool) -> bool {
        self.events.lock().unwrap().iter().any(is_wanted)
    }

    /// A game's end that a fault has hidden is no loss.
    fn has_lost_game(&self) -> bool {
        self.has_heard(|event| matches!(event, EventKind::GameAbandoned { reason, .. } if !reason.contains("ended while")))
    }

    async fn expect(&self, what: &str, time: Duration, is_wanted: impl Fn(&EventKind) -> bool) {
        let end = Instant::now() + if self.has_faults { HANG } else { time };
        while !self.has_heard(&is_wanted) {
            assert!(Instant::now() < end, "{} waits for {what}", self.bot.name);
            sleep(Duration::from_millis(500)).await;
        }
    }

    fn starts(&self) -> usize {
        let world = self.world.lock().unwrap();
        2 * world.server_starts + usize::from(world.embedded.is_none())
    }

    fn some_time(&mut self, least: Duration, most: Duration) -> Duration {
        least + (most - least).mul_f64(self.rng.fraction())
    }

    async fn run(mut self, is_over: Arc<AtomicBool>) {
        let is_seated = |event: &EventKind| matches!(event, EventKind::Seated { .. });
        let is_finished = |event: &EventKind| matches!(event, EventKind::GameOver { .. });
        let is_return = |event: &EventKind| matches!(event, EventKind::Returned { .. });
        let name = self.bot.name.clone();
        let is_guest = self.bot.plan.seats().is_empty();
        let mut client = self.start(false);
        self.expect("a table", 4 * AT_ONCE, is_seated).await;
        while !is_over.load(Ordering::Relaxed) {
            self.events.lock().unwrap().clear();
            self.expect("a game's end", 5 * MINUTE, is_finished).await;
            let starts = self.starts();
            self.events.lock().unwrap().clear();
            sleep(self.some_time(Duration::ZERO, MINUTE)).await;
            let (behaviour, may_lose) = match self.rng.below(if is_guest { 8 } else { 5 }) {
                0..5 => {
                    let was_in_game = self.quit(client).await;
                    sleep(self.some_time(Duration::ZERO, MINUTE)).await;
                    let has_state_file = self.rng.below(2) == 0;
                    client = self.start(has_state_file);
                    self.expect("a seat", AT_ONCE, is_seated).await;
                    let is_back = self.has_heard(is_return);
                    assert!(is_back || !was_in_game || self.has_faults, "{name}");
                    (is_back.then_some(RETURNED), !was_in_game)
                }
                5 => (self.pause(&client).await.then_some(PAUSED), false),
                _ => {
                    let was_in_game = self.quit(client).await;
                    sleep(self.some_time(11 * MINUTE, 20 * MINUTE)).await;
                    client = self.start(true);
                    self.expect("a table", AT_ONCE, is_seated).await;
                    self.world.lock().unwrap().count(QUEUED);
                    let is_back = self.has_heard(is_return);
                    let is_told = self.has_lost_game();
                    assert!(is_told || !was_in_game || is_back && self.has_faults, "{name}");
                    (is_told.then_some(STAYED_AWAY), true)
                }
            };
            assert!(may_lose || starts != self.starts() || !self.has_lost_game(), "{name}");
            behaviour.into_iter().for_each(|behaviour| self.world.lock().unwrap().count(behaviour));
        }
        self.quit(client).await;
    }

    /// Returns whether a bot has asked after the person. An answer makes it wait anew.
    async fn pause(&mut self, client: &Client) -> bool {
        self.is_paused.store(true, Ordering::Relaxed);
        sleep(self.some_time(12 * MINUTE, 25 * MINUTE)).await;
        let is_question = |event: &EventKind| matches!(event, EventKind::Chat { text, .. } if text.contains("still there"));
        let was_asked = self.has_heard(is_question);
        assert!(was_asked || self.has_faults, "{}", self.bot.name);
        if !self.has_faults {
            client.lobby.send(LobbyCommand::Say(Audience::Nearest, "yes".into())).unwrap();
            sleep(65 * MINUTE).await;
        }
        self.is_paused.store(false, Ordering::Relaxed);
        was_asked
    }
}

/// Sends `xml`, and reads until `answer` comes. `None` if it does not, or the server has gone.
async fn ask(link: &mut Link, xml: &str, answer: &str, time: Duration) -> Option<String> {
    link.send(xml.as_bytes());
    let mut heard = String::new();
    let reading = async {
        while !heard.contains(answer) {
            heard += &String::from_utf8_lossy(&link.receive().await.ok()?);
        }
        Some(())
    };
    timeout(time, reading).await.ok()??;
    Some(heard)
}

/// Kim opens a table of Spades, removes the bot that comes, and watches that it stays away.
async fn kick(world: &Shared) -> Option<()> {
    let connect = || {
        let (client, server, _) = network::connect();
        world.lock().unwrap().embedded.as_ref()?.admit(server, None);
        Some(client)
    };
    let counts = || {
        let world = world.lock().unwrap();
        (world.server_starts, world.daemon_starts, world.kicks_seen)
    };
    let (before, mut control, mut channel) = (counts(), connect()?, connect()?);
    let login = "<SESSION><LOGIN TYPE='guest'><NAME>kim</NAME></LOGIN><ENTER ROOM='1'/>";
    ask(&mut control, login, "'enter' CODE='ok'", MINUTE).await?;
    ask(&mut channel, "<SESSION><CHANNEL ID='kim'/></SESSION>", "</SESSION>", MINUTE).await?;
    let seats: String =
        (0..4).map(|number| format!("<SEAT NUM='{number}' TYPE='open'/>")).collect();
    let launch = format!("<LAUNCH><TABLE GAME='0' SEATS='4'>{seats}</TABLE></LAUNCH>");
    let heard = ask(&mut control, &launch, ">p-kicked<", 5 * MINUTE).await?;
    let id = heard.split_once("<JOIN TABLE='")?.1.split_once('\'')?.0;
    let seat = "<SEAT NUM='1' TYPE='player'>p-kicked</SEAT>";
    let boot =
        format!("<UPDATE TYPE='table' ACTION='boot'><TABLE ID='{id}'>{seat}</TABLE></UPDATE>");
    sleep(AT_ONCE).await;
    ask(&mut control, &boot, "'update' CODE='ok'", MINUTE).await?;
    ask(&mut control, "<PING ID='1'/>", "<PONG", MINUTE).await?;
    let is_back = ask(&mut control, "", ">p-kicked<", 10 * MINUTE).await.is_some();
    // A fault can keep the news from the bot.
    if counts() == (before.0, before.1, before.2 + 1) {
        assert!(!is_back);
        world.lock().unwrap().count(KICKED);
    }
    Some(())
}

pub(super) struct Crowd {
    tasks: JoinSet<()>,
    is_over: Arc<AtomicBool>,
}

impl Crowd {
    pub(super) fn start(world: &Shared, seed: Seed, folder: &Path, has_faults: bool) -> Self {
        let (catalog, mut tasks, is_over) = (Catalog::standard(), JoinSet::new(), Arc::default());
        let guest = Plan::Join(JoinPolicy::Waiting);
        let host = Plan::Host(read_seats(&["bot:easy", "una", "bot:easy"], "una", 3).unwrap());
        let at_skat = ["quin", "ria", "sam"].map(|name| (name, "skat", guest.clone()));
        let at_othello = ["tom", "val"].map(|name| (name, "othello", guest.clone()));
        let guests = at_skat.into_iter().chain(at_othello);
        for (number, (name, game, plan)) in (0..).zip(guests.chain([("una", "skat", host)])) {
            let (game, is_paused) = (catalog.ggz_game(game).unwrap(), Arc::<AtomicBool>::default());
            let random = game.player_factory("random", &Default::default()).unwrap();
            let own = is_paused.clone();
            let player_factory = Arc::new(move |seed| -> Box<dyn Player> {
                let (player, is_paused) = (random(seed), own.clone());
                Box::new(PausablePlayer { player, is_paused, held: VecDeque::new() })
            });
            let bot =
                Bot::person(name.into(), game.name(), game.wire().unwrap(), plan, player_factory);
            let person = Person {
                world: world.clone(),
                bot: Bot { pace: Some(Duration::from_secs(2)), ..bot },
                rng: BotRng::new(seed.derive("person", number)),
                state_file: folder.join(name),
                is_paused,
                events: Arc::default(),
                has_faults,
            };
            tasks.spawn(person.run(Arc::clone(&is_over)));
        }
        let (world, has_ended) = (world.clone(), Arc::<AtomicBool>::clone(&is_over));
        tasks.spawn(async move {
            while !has_ended.load(Ordering::Relaxed) {
                sleep(MINUTE).await;
                kick(&world).await;
            }
        });
        Self { tasks, is_over }
    }

    /// Lets each finish what they are doing, and passes on what any has found wrong.
    pub(super) async fn end(self) {
        self.is_over.store(true, Ordering::Relaxed);
        self.tasks.join_all().await;
    }
}
