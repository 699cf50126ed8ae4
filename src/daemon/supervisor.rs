//! Starts, replaces and stops the bots.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::task::{self, JoinSet};
use tokio::time::Instant;

use super::agent::{Agent, Order, Shared};
use super::board::{Activity, key};
use super::config::{Bot, JoinPolicy, Plan};
use super::error::BotError;
use super::event::News;
use super::post::Post;
use super::state::StateFile;
use super::{Roster, Settings};
use crate::game::text::join;
use crate::pacing::until;

pub(crate) enum Command {
    /// The first lets running games finish, and the second does not.
    Stop,
    Reload(Roster),
}

struct Member {
    agent: Agent,
    state: State,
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
    games: Option<u64>,
    /// By name in lower case.
    members: BTreeMap<String, Member>,
    tasks: JoinSet<Result<(), BotError>>,
    keys: HashMap<task::Id, String>,
    shutdown_time: Duration,
    is_stopping: bool,
}

/// Plays until every bot has ended. Returns how many failed.
pub(crate) async fn run(
    settings: Settings,
    roster: Roster,
    mut commands: mpsc::Receiver<Command>,
) -> usize {
    let (games, state_file) =
        (settings.games, settings.state_file.clone().and_then(StateFile::open));
    let mut it = Supervisor {
        shared: Arc::new(Shared::new(settings)),
        games,
        members: BTreeMap::new(),
        tasks: JoinSet::new(),
        keys: HashMap::new(),
        shutdown_time: roster.shutdown_time,
        is_stopping: false,
    };
    let agents = it.agents(roster);
    // Every post is on the board before any bot can wonder whether another is coming back.
    for agent in &agents {
        let post = state_file.as_ref().and_then(|file| file.posts.get(&key(&agent.bot.name)));
        it.enter(agent, post.cloned());
    }
    agents.into_iter().for_each(|agent| it.start(agent));
    let board = it.shared.board.clone();
    let supervising = async {
        let mut last_call = None;
        loop {
            tokio::select! {
                biased;
                Some(command) = commands.recv() => match command {
                    Command::Stop if it.is_stopping => it.stop(Order::Leave),
                    Command::Stop => {
                        last_call = Some(Instant::now() + it.shutdown_time);
                        it.stop(Order::Finish);
                        it.tell_of_running_games();
                    }
                    Command::Reload(roster) => it.reload(roster),
                },
                () = until(last_call) => {
                    last_call = None;
                    it.stop(Order::Leave);
                }
                ended = it.tasks.join_next_with_id() => match ended {
                    Some(Ok((id, lived))) => it.bury(id, lived.map_err(|error| error.to_string())),
                    Some(Err(error)) => it.bury(error.id(), Err(format!("its task broke: {error}"))),
                    None => return it.shared.board.close(),
                },
            }
        }
    };
    let keeping = async {
        if let Some(file) = state_file {
            file.keep_up(board).await;
        }
    };
    tokio::join!(supervising, keeping);
    it.members.values().filter(|member| matches!(member.state, State::Failed)).count()
}

impl Supervisor {
    fn agents(&self, Roster { address, bots, .. }: Roster) -> Vec<Agent> {
        bots.into_iter().map(|bot| Agent::new(bot, address.clone(), self.shared.clone())).collect()
    }

    fn enter(&self, agent: &Agent, post: Option<Post>) {
        let fits = |it: &Post| it.server == agent.address.to_string() && it.game == agent.bot.game;
        self.shared.board.enter(agent.bot.clone(), post.filter(fits));
    }

    fn start(&mut self, agent: Agent) {
        let (key, own, games) = (key(&agent.bot.name), agent.clone(), self.games);
        let task = self.tasks.spawn(async move { own.live(games.unwrap_or(u64::MAX)).await });
        self.keys.insert(task.id(), key.clone());
        self.members.insert(key, Member { agent, state: State::Running });
    }

    fn stop(&mut self, order: Order) {
        (self.is_stopping, self.shared.board.lock().is_stopping) = (true, true);
        self.members.values().for_each(|member| member.agent.order(order));
    }

    fn tell_of_running_games(&self) {
        let playing = self.members.values().map(|it| &it.agent).filter(|it| it.is_in_game());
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
        let (agents, mut successors) = (self.agents(roster), BTreeMap::new());
        let keys: Vec<String> = agents.iter().map(|agent| key(&agent.bot.name)).collect();
        successors.extend(keys.iter().cloned().zip(agents));
        self.members.retain(|key, Member { agent, state }| {
            let is_same = |new: &Agent| new.bot.is_like(&agent.bot) && new.address == agent.address;
            match state {
                State::Running | State::Done if successors.get(key).is_some_and(is_same) => {
                    successors.remove(key);
                }
                State::Running | State::Retiring(_) => {
                    agent.order(Order::Finish);
                    *state = State::Retiring(successors.remove(key));
                }
                _ if successors.contains_key(key) => {}
                _ => {
                    agent.shared.board.remove(key);
                    return false;
                }
            }
            true
        });
        keys.iter().filter_map(|key| successors.remove(key)).for_each(|agent| self.replace(agent));
    }

    fn replace(&mut self, agent: Agent) {
        self.enter(&agent, agent.post());
        self.start(agent);
    }

    fn bury(&mut self, id: task::Id, lived: Result<(), String>) {
        let Some(key) = self.keys.remove(&id) else { return };
        let Some(Member { agent, state }) = self.members.remove(&key) else { return };
        let ending = match lived {
            Ok(()) => {
                agent.set_activity(Activity::Done);
                State::Done
            }
            Err(reason) => {
                agent.report(News::Failed { reason });
                State::Failed
            }
        };
        match state {
            State::Retiring(Some(successor)) if !self.is_stopping => self.replace(successor),
            State::Retiring(None) => self.shared.board.remove(&key),
            _ => {
                // Its table cannot fill again, so a counted run would never end.
                if self.games.is_some() && !self.is_stopping {
                    let needy = self.table_mates(&agent.bot);
                    needy.for_each(|mate| mate.order(Order::Finish));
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
