//! The real daemon and the real server, on a clock that jumps and a network that fails, with bots
//! among themselves and with [people].
//!
//! `GGZBOT_FAULTS` sets the number of faults, and `GGZBOT_SEED` the seed. A run repeats exactly.

mod network;
mod people;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ggzbot_core::{BotRng, Seed};
use network::{SERVER, SharedPipe};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use crate::catalog::Catalog;
use crate::daemon::config::Config;
use crate::daemon::dial::Dial;
use crate::daemon::event::{Event, EventKind};
use crate::daemon::{self, Command, Roster, Settings, StateFile};
use crate::runtime::link::Link;
use crate::runtime::pool::Pool;
use crate::server::Server;

/// Each table with its rules. Some have only one client, which no other can hold them for.
const TABLES: [(&str, &[&str], &str); 7] = [
    ("spades", &["a0", "bot:easy", "a2", "a3"], "max_hands = 1"),
    ("othello", &["b0", "b1"], ""),
    ("othello", &["bot:easy", "c1"], ""),
    ("skat", &["d0", "d1", "bot:easy"], "jump_bids = false"),
    ("tichu", &["e0", "e1", "e2", "bot:easy"], "max_rounds = 1"),
    ("doppelkopf", &["f0", "f1", "f2", "f3"], ""),
    ("skat", &["bot:easy", "bot:easy", "g2"], ""),
];

/// No bot may be this long without any news, whatever the faults.
const HANG: Duration = Duration::from_secs(900);

/// The length of a run without faults.
const CALM_TIME: Duration = Duration::from_secs(4 * 3600);

fn configuration() -> String {
    let mut text = "server = 'simulated'\n".to_owned();
    for (game, seats, rules) in TABLES {
        for (number, name) in seats.iter().filter(|seat| !seat.starts_with("bot")).enumerate() {
            text += &format!(
                "[[bot]]\nname = '{name}'\ngame = '{game}'\nstrategy = 'random'\npace = '1s'\n"
            );
            if number == 0 {
                text += &format!("host = {seats:?}\nrules = {{ {rules} }}\n");
            }
        }
    }
    text + people::BOTS
}

#[derive(Default)]
struct World {
    /// None while the server is down.
    embedded: Option<Server>,
    pipes: Vec<SharedPipe>,
    /// What the next connections are told, in place of reaching the server.
    refusals: Vec<&'static str>,
    /// The cut that awaits the next connection.
    early_cut: Option<(usize, usize)>,
    events: BTreeMap<String, usize>,
    /// By bot: its games, and when it was last heard of.
    bots: BTreeMap<String, (usize, Instant)>,
    violations: Vec<String>,
    /// How often the server, and the daemon, have been started.
    server_starts: usize,
    daemon_starts: usize,
    /// How many games the people's hosts have given up since the server was started.
    given_up: u64,
    /// How often the bot that gets kicked has seen that.
    kicks_seen: usize,
}

type Shared = Arc<Mutex<World>>;

const FULL: &str = "<SESSION><SERVER VERSION='10' STATUS='full'/>";
const NAME_IN_USE: &str =
    "<SESSION><SERVER VERSION='10' STATUS='ok'/><RESULT ACTION='login' CODE='already logged in'/>";

impl World {
    fn dial(&mut self) -> io::Result<Link> {
        let embedded = self.embedded.as_ref().ok_or(io::ErrorKind::ConnectionRefused)?;
        let (client, mut server, pipe) = network::connect();
        self.early_cut.take().inspect(|&(to, bytes)| pipe.lock().unwrap().cut_after(to, bytes));
        self.pipes.retain(|pipe| Arc::strong_count(pipe) > 1);
        self.pipes.push(pipe);
        match self.refusals.pop() {
            Some(refusal) => server.send(refusal.as_bytes()),
            None => embedded.admit(server, None),
        }
        Ok(client)
    }

    fn check_event(&mut self, event: &Event) {
        self.violations.extend(is_fault(&event.kind).then(|| event.to_string()));
    }

    fn count(&mut self, what: &str) {
        *self.events.entry(what.to_owned()).or_default() += 1;
    }

    fn note(&mut self, event: &Event) {
        log(event);
        self.count(serde_json::to_value(event).unwrap()["event"].as_str().unwrap());
        if event.bot.starts_with(people::BOT_PREFIX) {
            return people::note_bot(self, event);
        }
        let (games, heard) = self.bots.entry(event.bot.clone()).or_insert((0, Instant::now()));
        *heard = Instant::now();
        let is_wrong = match event.kind {
            EventKind::GameOver { seat, .. } => {
                *games += 1;
                !event.bot.ends_with(&seat.to_string())
            }
            EventKind::Left { ref reason } => reason.contains("idle"),
            _ => is_fault(&event.kind),
        };
        self.violations.extend(is_wrong.then(|| event.to_string()));
    }
}

fn log(event: &Event) {
    if std::env::var_os("GGZBOT_LOG").is_some() {
        println!("{:?} {event}", Instant::now());
    }
}

fn is_fault(kind: &EventKind) -> bool {
    use EventKind::{Disagreement, Failed, Fallback, Refused};
    matches!(kind, Refused { .. } | Fallback { .. } | Disagreement { .. } | Failed { .. })
}

fn dial(world: &Shared) -> Dial {
    let world = world.clone();
    Box::new(move |_| Box::pin(std::future::ready(world.lock().unwrap().dial())))
}

struct Simulation {
    world: Shared,
    catalog: Catalog,
    rng: BotRng,
    state_file: PathBuf,
    daemon: Option<(JoinHandle<usize>, mpsc::Sender<Command>)>,
}

impl Simulation {
    fn seed(&mut self) -> Seed {
        Seed::new(self.rng.bits())
    }

    fn seconds(&mut self, most: usize) -> Duration {
        Duration::from_millis(self.rng.below(1000 * most) as u64)
    }

    fn start_server(&mut self) {
        let seed = self.seed();
        let mut world = self.world.lock().unwrap();
        world.embedded = Server::open(&self.catalog, Pool::inline(), seed).ok();
        (world.server_starts, world.given_up) = (world.server_starts + 1, 0);
    }

    fn start_daemon(&mut self) {
        let Config { server, bots, shutdown_time, room_tables, .. } =
            Config::parse(&configuration(), Path::new("bots.toml"), &self.catalog).unwrap();
        let (dial, told) = (dial(&self.world), self.world.clone());
        self.world.lock().unwrap().daemon_starts += 1;
        let report = Box::new(move |event| told.lock().unwrap().note(&event));
        let (seed, state_file) = (self.seed(), StateFile::open(self.state_file.clone()).unwrap());
        let settings = Settings { dial, seed, state_file, ..Settings::new(Pool::inline(), report) };
        let (sender, commands) = mpsc::channel(4);
        let roster = Roster { address: server.unwrap(), bots, shutdown_time, room_tables };
        self.daemon = Some((tokio::spawn(daemon::run(settings, roster, commands)), sender));
    }

    /// Returns the fault's name.
    async fn inject_fault(&mut self) -> &'static str {
        let pipes = self.world.lock().unwrap().pipes.clone();
        let sound: Vec<_> = pipes.iter().filter(|pipe| pipe.lock().unwrap().is_sound()).collect();
        let (lot, side) = (self.rng.below(100), self.rng.below(2));
        match (lot, self.rng.pick(&sound)) {
            (0..35, Some(pipe)) => {
                pipe.lock().unwrap().cut_after(side, self.rng.below(60));
                "cut"
            }
            (35..55, Some(pipe)) => {
                pipe.lock().unwrap().stall(self.seconds(50));
                "stall"
            }
            (55..70, Some(pipe)) => {
                pipe.lock().unwrap().leave_half_open(side == SERVER);
                "half open"
            }
            (70..82, _) => {
                self.world.lock().unwrap().refusals.push([FULL, NAME_IN_USE][side]);
                "refused login"
            }
            (82..84, _) => {
                self.check();
                self.world.lock().unwrap().embedded = None;
                // A crashed machine tells nobody.
                let notice = [(side == SERVER).then_some(Duration::ZERO), Some(Duration::ZERO)];
                pipes.iter().for_each(|pipe| pipe.lock().unwrap().kill(notice));
                sleep(self.seconds(60)).await;
                self.start_server();
                "server restart"
            }
            (84..86, _) => {
                self.daemon.take().inspect(|(task, _)| task.abort());
                sleep(Duration::from_secs(1) + self.seconds(30)).await;
                self.start_daemon();
                "daemon restart"
            }
            _ => {
                // Somewhere in a login, its lists and the seating, or in a hand-over.
                let bytes = self.rng.below([5000, 600][side]);
                self.world.lock().unwrap().early_cut = Some((side, bytes));
                "early cut"
            }
        }
    }

    fn check(&self) {
        let world = self.world.lock().unwrap();
        assert_eq!(world.violations, [""; 0]);
        assert!(world.embedded.as_ref().unwrap().lost_games() <= world.given_up);
        // A restart of the server could hide a loss, so each seat is also checked for its claim.
        let state = std::fs::read(&self.state_file).unwrap_or_default();
        let state: Value = serde_json::from_slice(&state).unwrap_or_default();
        for table in world.embedded.iter().flat_map(Server::games) {
            let description = table.description.unwrap();
            let description = description.split(';').next().unwrap();
            if !description.starts_with(|letter| ('a'..='g').contains(&letter)) {
                continue;
            }
            for (seat, _) in table.seats.iter().filter(|(_, occupant)| !occupant.is_bot()) {
                let claim = &state["posts"][format!("{}{seat}", &description[..1])];
                let is_here = claim["table"].is_null() || claim["table"] == table.id.unwrap();
                assert!(claim["description"] == description && is_here, "{description}: {claim}");
            }
        }
        let mut bots = world.bots.iter();
        assert_eq!(bots.find(|(_, (_, heard))| heard.elapsed() > HANG), None);
    }

    fn games(&self) -> Vec<usize> {
        self.world.lock().unwrap().bots.values().map(|&(games, _)| games).collect()
    }
}

/// Returns how often each fault and each event came.
async fn simulate(seed: u64, faults: u64) -> BTreeMap<String, usize> {
    let (folder, start) = (tempfile::tempdir().unwrap(), Instant::now());
    let (world, catalog, rng) = (Shared::default(), Catalog::standard(), BotRng::seeded(seed));
    let mut simulation =
        Simulation { world, catalog, rng, state_file: folder.path().join("s"), daemon: None };
    let mut counts = BTreeMap::new();
    simulation.start_daemon();
    sleep(Duration::from_secs(60)).await;
    simulation.start_server();
    let (seed, has_faults) = (simulation.seed(), faults > 0);
    let people = people::Crowd::start(&simulation.world, seed, folder.path(), has_faults);
    if faults == 0 {
        sleep(CALM_TIME).await;
    }
    for _ in 0..faults {
        sleep(simulation.seconds(20)).await;
        *counts.entry(format!("fault: {}", simulation.inject_fault().await)).or_default() += 1;
        simulation.check();
    }
    // Longer than a table is held, so that a game which nobody came back to shows.
    let before = simulation.games();
    sleep(HANG).await;
    simulation.check();
    assert!(simulation.games().iter().zip(&before).all(|(now, then)| now > then), "{before:?}");
    people.end().await;
    let (daemon, commands) = simulation.daemon.take().unwrap();
    commands.send(Command::Stop).await.ok().unwrap();
    // An outage does not keep it from finishing its games, since it is a short one.
    let embedded = simulation.world.lock().unwrap().embedded.take();
    simulation.world.lock().unwrap().pipes.iter().for_each(|pipe| pipe.lock().unwrap().reset());
    let before = simulation.games().iter().sum::<usize>();
    sleep(Duration::from_secs(3)).await;
    simulation.world.lock().unwrap().embedded = embedded;
    assert_eq!(daemon.await.unwrap(), 0);
    assert!(simulation.games().iter().sum::<usize>() > before + 5);
    sleep(HANG).await;
    assert_eq!(tokio::runtime::Handle::current().metrics().num_alive_tasks(), 0);
    counts.extend(simulation.world.lock().unwrap().events.clone());
    counts.insert("hours".to_owned(), start.elapsed().as_secs() as usize / 3600);
    counts
}

fn run(seed: u64, faults: u64) -> BTreeMap<String, usize> {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_time().start_paused(true).build().unwrap().block_on(simulate(seed, faults))
}

#[test]
fn no_fault_hangs_a_bot_or_loses_a_game_that_the_server_holds() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let counts = run(number("GGZBOT_SEED", 1), number("GGZBOT_FAULTS", 500));
    println!("{counts:#?}");
    assert_eq!(counts.keys().filter(|key| key.starts_with("fault")).count(), 7);
    assert!(counts["returned"] > 100 && counts["game_over"] > 100);
}

#[test]
fn without_faults_people_are_served_at_once() {
    let counts = run(3, 0);
    println!("{counts:#?}");
    for behaviour in people::BEHAVIOURS {
        assert!(counts.get(behaviour).is_some_and(|&count| count >= 3), "{behaviour}");
    }
}

#[test]
fn a_seed_repeats() {
    assert_eq!(run(2, 40), run(2, 40));
}
