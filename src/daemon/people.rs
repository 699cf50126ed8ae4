//! The people in a bot's room.

use std::collections::BTreeMap;

use ggzbot_ggz::control::{List, Lobby, Member, Reply, TableInfo};

use super::agent::Agent;
use super::room_watch::WATCHER_PREFIX;

const MOST_PEOPLE: usize = 4096;

/// Any player is taken for a person, unless it is one of ours or has a bot's account.
pub(super) fn is_person(agent: &Agent, lobby: &Lobby, name: &str) -> bool {
    !lobby.is_bot(name) && !agent.shared.board.has_bot(name)
}

struct Person {
    is_at_table: bool,
    /// An administrator or a host of the server, who can kick players.
    is_staff: bool,
}

#[derive(Default)]
pub(super) struct People(BTreeMap<String, Person>);

impl People {
    pub(super) fn learn(&mut self, agent: &Agent, reply: &Reply) {
        match reply {
            Reply::List(List::Members { members, .. }) => {
                members.iter().for_each(|member| self.add(agent, member));
            }
            Reply::MemberUpdate { action, member, .. } if action == "add" => {
                self.add(agent, member)
            }
            Reply::MemberUpdate { action, member, .. } if action == "delete" => {
                self.0.remove(&member.name);
            }
            Reply::TableUpdate { action, table, .. } => self.place(table, action != "leave"),
            _ => {}
        }
    }

    fn add(&mut self, agent: &Agent, Member { name, kind, table }: &Member) {
        let is_program =
            kind == "bot" || name.starts_with(WATCHER_PREFIX) || agent.shared.board.has_bot(name);
        if !is_program && self.0.len() < MOST_PEOPLE {
            let is_staff = ["admin", "host"].contains(&kind.as_str());
            self.0.insert(name.clone(), Person { is_at_table: table.is_some(), is_staff });
        }
    }

    fn place(&mut self, table: &TableInfo, is_at_table: bool) {
        let players = table.seats.iter().filter_map(|(_, seat)| seat.player());
        for name in players.chain(table.spectators.iter().map(|(_, name)| name.as_str())) {
            self.0.get_mut(name).into_iter().for_each(|person| person.is_at_table = is_at_table);
        }
    }

    pub(super) fn has_one_without_table(&self) -> bool {
        self.0.values().any(|person| !person.is_at_table)
    }

    /// The rank of someone in another room is unknown.
    pub(super) fn may_be_staff(&self, name: &str) -> bool {
        self.0.get(name).is_none_or(|person| person.is_staff)
    }
}
