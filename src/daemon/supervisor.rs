//! Starts, replaces and stops the bots.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use ggzbot_formats::text::join;
use tokio::sync::mpsc;
use tokio::task::{self, JoinSet};
use tokio::time::{Instant, MissedTickBehavior};

use super::agent::{Agent, StopLevel};
use super::config::{Bot, JoinPolicy, MOST_TABLES, Plan};
use super::error::BotError;
use super::event::EventKind;
use super::further_tables::{FurtherTables, Login, Step};
use super::room_limits::RoomLimits;
use super::seat_claim::{SeatClaim, SeatClaims};
use super::shared::Shared;
use super::status_board::{Activity, Demand, key};
use super::{Roster, Settings};
use crate::runtime::pacing::until;

/// How often the hosts are asked whether they need further tables.
const TABLE_CHECK: Duration = Duration::from_millis(500);

pub(crate) enum Command {
    /// The first lets running games finish, and the second does not.
    Stop,
    Reload(Roster),
}

struct Member {
    agent: Agent,
    state: State,
}

impl Member {
    fn retire(&mut self, successor: Option<Agent>) {
        self.agent.raise_stop_level(StopLevel::Finish);
        self.state = State::Retiring(successor);
    }
}

enum State {
    Running,
    /// It is finishing its game, and then gives way to this bot or to none.
    Retiring(Option<Agent>),
    Done,
    Failed,
}

struct Supervisor {
    shared: Arc<Shared>,
    further_tables: FurtherTables,
    /// By name in lower case.
    members: BTreeMap<String, Member>,
    tasks: JoinSet<Result<(), BotError>>,
    keys: HashMap<task::Id, String>,
    shutdown_time: Duration,
    is_stopping: bool,
}

/// Plays until every bot has ended. Returns how many failed.
pub(crate) async fn run(
    mut settings: Settings,
    roster: Roster,
    mut commands: mpsc::Receiver<Command>,
) -> usize {
    let state_file = settings.state_file.take();
    let mut supervisor = Supervisor {
        shared: Arc::new(Shared::new(settings)),
        further_tables: FurtherTables::default(),
        members: BTreeMap::new(),
        tasks: JoinSet::new(),
        keys: HashMap::new(),
        shutdown_time: roster.shutdown_time,
        is_stopping: false,
    };
    let seat_claims = state_file.as_ref().map(|file| file.seat_claims.clone()).unwrap_or_default();
    let agents = supervisor.first_agents(roster, &seat_claims);
    // Every seat claim is on the status board before any bot can wonder whether another is coming
    // back.
    for agent in &agents {
        let claim = seat_claims.get(&key(&agent.bot.name)).filter(|_| agent.bot.resumes);
        supervisor.enter(agent, claim.cloned());
    }
    agents.into_iter().for_each(|agent| supervisor.start(agent));
    let board = supervisor.shared.board.clone();
    let supervising = async {
        let (mut shutdown_deadline, mut table_check) = (None, tokio::time::interval(TABLE_CHECK));
        table_check.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                Some(command) = commands.recv() => match command {
                    Command::Stop if supervisor.is_stopping => supervisor.stop(StopLevel::Leave),
                    Command::Stop => {
                        shutdown_deadline = Some(Instant::now() + supervisor.shutdown_time);
                        supervisor.stop(StopLevel::Finish);
                        supervisor.tell_of_running_games();
                    }
                    Command::Reload(roster) => supervisor.reload(roster),
                },
                () = until(shutdown_deadline) => {
                    shutdown_deadline = None;
                    supervisor.stop(StopLevel::Leave);
                }
                _ = table_check.tick() => supervisor.check_further_tables(),
                ended = supervisor.tasks.join_next_with_id() => match ended {
                    Some(Ok((id, result))) => supervisor.on_task_end(id, result.map_err(|error| error.to_string())),
                    Some(Err(error)) => supervisor.on_task_end(error.id(), Err(format!("its task broke: {error}"))),
                    None => return supervisor.shared.board.close(),
                },
            }
        }
    };
    let keeps_seats = state_file.is_some();
    let keeping = async {
        if let Some(file) = state_file {
            file.keep_up(board).await;
        }
    };
    tokio::join!(supervising, keeping);
    for Member { agent, .. } in supervisor.members.values().filter(|_| !keeps_seats) {
        agent.abandon_game("ggzbot was stopped");
    }
    supervisor.members.values().filter(|member| matches!(member.state, State::Failed)).count()
}

impl Supervisor {
    fn agents(&self, Roster { address, bots, room_tables, .. }: Roster) -> Vec<Agent> {
        let agent = |bot| Agent::new(bot, address.clone(), room_tables, self.shared.clone());
        bots.into_iter().map(agent).collect()
    }

    /// With the hosts of the further tables that had a game when the daemon last ran.
    fn first_agents(&self, roster: Roster, seat_claims: &SeatClaims) -> Vec<Agent> {
        let mut agents = self.agents(roster);
        let mut names: BTreeSet<String> = agents.iter().map(|agent| key(&agent.bot.name)).collect();
        let mut further = Vec::new();
        for host in &agents {
            for number in (2..=MOST_TABLES).filter(|_| !host.bot.plan.seats().is_empty()) {
                let name = key(&host.bot.further_name(number));
                if seat_claims.get(&name).is_some_and(|claim| claim.in_game) && names.insert(name) {
                    let agent = host.beside(host.bot.for_further_table(number));
                    if number > host.bot.tables {
                        agent.raise_stop_level(StopLevel::Finish);
                    }
                    further.push(agent);
                }
            }
        }
        agents.extend(further);
        agents
    }

    fn check_further_tables(&mut self) {
        if self.is_stopping {
            return;
        }
        let Self { members, further_tables, shared, .. } = self;
        // A run that counts its games is no service, and a kick is not dodged under a new name.
        let may_open = shared.settings.games.is_none() && !shared.kicks().is_host_barred();
        let mut steps = Vec::new();
        for Member { agent, state } in members.values() {
            // A host that finishes its game after a reload has guests served by its successor.
            let (host, is_active) = match state {
                State::Retiring(Some(successor)) => (successor, true),
                _ => (agent, matches!(state, State::Running)),
            };
            let bot = &host.bot;
            if bot.tables < 2 || bot.further_table_of.is_some() {
                continue;
            }
            let login = |name: &str| match members.get(name) {
                None => Login::Unused,
                Some(Member { agent, state: State::Running })
                    if agent.bot.configured_name() == bot.name =>
                {
                    Login::Running(shared.board.demand(name))
                }
                Some(_) => Login::Taken,
            };
            let takes_guests = is_active && may_open;
            let first =
                if takes_guests { shared.board.demand(&bot.name) } else { Demand::default() };
            let own = further_tables.steps(bot, first, login);
            steps.extend(own.into_iter().map(|step| (host.clone(), step)));
        }
        for (host, step) in steps {
            match step {
                Step::Open(bot) if !self.members.contains_key(&key(&bot.name)) => {
                    self.replace(host.beside(*bot));
                }
                Step::Open(_) => {}
                Step::Close(name) => {
                    self.members.get_mut(&name).into_iter().for_each(|member| member.retire(None))
                }
            }
        }
    }

    fn enter(&self, agent: &Agent, claim: Option<SeatClaim>) {
        let fits = |claim: &SeatClaim| {
            claim.server == agent.address.to_string() && claim.game == agent.bot.game
        };
        self.shared.board.enter(agent.bot.clone(), claim.filter(fits));
    }

    fn start(&mut self, agent: Agent) {
        let (key, own) = (key(&agent.bot.name), agent.clone());
        let task = self.tasks.spawn(async move { own.run().await });
        self.keys.insert(task.id(), key.clone());
        self.members.insert(key, Member { agent, state: State::Running });
    }

    fn stop(&mut self, stop_level: StopLevel) {
        (self.is_stopping, self.shared.board.lock().is_stopping) = (true, true);
        self.members.values().for_each(|member| member.agent.raise_stop_level(stop_level));
    }

    fn tell_of_running_games(&self) {
        let playing =
            self.members.values().map(|member| &member.agent).filter(|agent| agent.is_in_game());
        let names = join(playing.map(|agent| &agent.bot.name), ", ");
        if !names.is_empty() && !self.shutdown_time.is_zero() {
            let time = humantime::format_duration(self.shutdown_time);
            tracing::info!("waiting up to {time} for the games of {names:.200}");
        }
    }

    /// A bot whose keys are unchanged plays on. One that has failed gets another try.
    fn reload(&mut self, roster: Roster) {
        if self.is_stopping {
            return;
        }
        self.shutdown_time = roster.shutdown_time;
        *self.shared.room_limits() = RoomLimits::default();
        self.shared.kicks().forgive_hosts();
        self.shared.reloaded.notify_waiters();
        let agents = self.agents(roster);
        let keys: Vec<String> = agents.iter().map(|agent| key(&agent.bot.name)).collect();
        let mut successors: BTreeMap<_, _> = keys.iter().cloned().zip(agents).collect();
        let is_same = |old: &Agent| {
            successors.get(&key(&old.bot.name)).is_some_and(|new| {
                new.bot.is_like(&old.bot)
                    && (&new.address, new.room_tables) == (&old.address, old.room_tables)
            })
        };
        let agents = self.members.values().map(|member| &member.agent);
        let unchanged: BTreeSet<String> =
            agents.filter(|agent| is_same(agent)).map(|agent| agent.bot.name.clone()).collect();
        self.members.retain(|key, member| {
            let bot = &member.agent.bot;
            // A further table stays with its host, unless a new bot has its name.
            let is_displaced = bot.further_table_of.is_some() && successors.contains_key(key);
            match member.state {
                State::Running | State::Done
                    if unchanged.contains(bot.configured_name()) && !is_displaced =>
                {
                    successors.remove(key);
                }
                State::Running | State::Retiring(_) => member.retire(successors.remove(key)),
                _ if successors.contains_key(key) => {}
                _ => {
                    member.agent.shared.board.remove(key);
                    return false;
                }
            }
            true
        });
        keys.iter().filter_map(|key| successors.remove(key)).for_each(|agent| self.replace(agent));
    }

    fn replace(&mut self, agent: Agent) {
        self.enter(&agent, agent.seat_claim());
        self.start(agent);
    }

    fn on_task_end(&mut self, id: task::Id, result: Result<(), String>) {
        let Some(key) = self.keys.remove(&id) else { return };
        let Some(Member { agent, state }) = self.members.remove(&key) else { return };
        if let Some(host) = &agent.bot.further_table_of
            && matches!(state, State::Running)
            && !self.is_stopping
        {
            if let Err(reason) = result {
                let name = &agent.bot.name;
                tracing::warn!("{host}: its further table as {name} is given up: {reason}");
                self.further_tables.note_failure(&key);
                agent.abandon_game(reason);
            }
            return self.shared.board.remove(&key);
        }
        let ending = match result {
            Ok(()) => {
                agent.set_activity(Activity::Done);
                State::Done
            }
            Err(reason) => {
                agent.report(EventKind::Failed { reason });
                State::Failed
            }
        };
        match state {
            State::Retiring(Some(successor)) if !self.is_stopping => self.replace(successor),
            State::Retiring(None) => self.shared.board.remove(&key),
            _ => {
                // Its table cannot fill again, so a counted run would never end.
                if self.shared.settings.games.is_some() && !self.is_stopping {
                    let mates = self.table_mates(&agent.bot);
                    mates.for_each(|mate| mate.raise_stop_level(StopLevel::Finish));
                }
                self.members.insert(key, Member { agent, state: ending });
            }
        }
    }

    /// The bots that are meant to sit at one table with `bot`, and at no other.
    fn table_mates<'a>(&'a self, bot: &'a Bot) -> impl Iterator<Item = &'a Agent> {
        let agents = || self.members.values().map(|member| &member.agent);
        let hosts = agents().map(|agent| &*agent.bot).filter(|host| host.invites(bot));
        let hosts: Vec<&Bot> = hosts.chain([bot]).collect();
        agents().filter(move |Agent { bot: other, .. }| {
            matches!(other.plan, Plan::Host(_) | Plan::Join(JoinPolicy::Reserved))
                && hosts.iter().any(|host| host.name == other.name || host.invites(other))
        })
    }
}
