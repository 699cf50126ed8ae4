//! A configured bot, or a person who uses the same client.

use std::time::Duration;

use ggzbot_core::rules::RuleMap;
use ggzbot_ggz::control::{LONGEST_NAME, Occupant, Password};

use crate::adapters::{Level, Wire};
use crate::catalog::PlayerFactory;
use crate::external;

/// A person's moves have no limit, so this is only for the end of a game.
const PERSONS_JOB_TIME: Duration = Duration::from_secs(60);
pub(crate) const DEFAULT_IDLE_TIME: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub(crate) struct Bot {
    pub name: String,
    pub game: &'static str,
    pub strategy: String,
    pub rules: RuleMap,
    pub plan: Plan,
    pub room: Option<String>,
    /// The table that a person has chosen.
    pub first_table: Option<u32>,
    /// Whether it goes back to a game that it had left before this run.
    pub resumes: bool,
    /// Whether it gives up where others would wait or look for another table. It then takes no
    /// seat in a running game either, unless that is its own.
    pub keeps_to_one_table: bool,
    /// Of the bots to which it gives empty seats. `None` leaves that to the table.
    pub stand_in_level: Option<Level>,
    /// `None` leaves it to who is at the table.
    pub pace: Option<Duration>,
    pub move_time: Duration,
    /// After how long it leaves a table where nothing happens; `None` is never.
    pub idle_time: Option<Duration>,
    /// How much longer it waits for a person who is connected and silent; `None` is for ever.
    pub break_time: Option<Duration>,
    /// How many tables a host may have at once. Each further one takes another login.
    pub tables: usize,
    /// For such a login, the name of the host that is configured.
    pub further_table_of: Option<String>,
    pub chats: bool,
    /// Whether people may ask it for another level.
    pub has_levels: bool,
    pub logs_private_chat: bool,
    /// `None` is a guest.
    pub account: Option<Account>,
    pub wire: Wire,
    pub player_factory: PlayerFactory,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Plan {
    Host(Vec<Occupant>),
    Join(JoinPolicy),
    /// For a person.
    Watch,
}

impl Plan {
    /// None for one that does not host.
    pub(crate) fn seats(&self) -> &[Occupant] {
        if let Self::Host(seats) = self { seats } else { &[] }
    }
}

/// Which seats a bot takes. Each includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum JoinPolicy {
    Reserved,
    /// Open seats where play has not begun.
    Waiting,
    /// Also seats in running games whose player has stayed away.
    Any,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Account {
    pub password: Password,
    /// Whether to make the account if the server has none of this name.
    pub register: bool,
}

impl Account {
    pub(crate) fn new(secret: &str, register: bool) -> Result<Self, &'static str> {
        if secret.is_empty() || secret.contains(char::is_control) {
            return Err("the password is empty, or is not one line of text");
        }
        if register && secret.len() > Password::LONGEST {
            return Err("a server keeps only 16 bytes of a new password; shorten it");
        }
        external::register_secret(secret);
        Ok(Self { password: Password::new(secret), register })
    }
}

impl Bot {
    /// A guest who is never hurried and says nothing unasked.
    pub(crate) fn person(
        name: String,
        game: &'static str,
        wire: Wire,
        plan: Plan,
        player_factory: PlayerFactory,
    ) -> Self {
        Self {
            name,
            game,
            strategy: String::new(),
            rules: RuleMap::new(),
            plan,
            room: None,
            first_table: None,
            resumes: true,
            keeps_to_one_table: false,
            stand_in_level: None,
            pace: Some(Duration::ZERO),
            move_time: PERSONS_JOB_TIME,
            idle_time: None,
            break_time: None,
            tables: 1,
            further_table_of: None,
            chats: false,
            has_levels: false,
            logs_private_chat: true,
            account: None,
            wire,
            player_factory,
        }
    }

    /// Whether every key has the same value.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        fn keys(bot: &Bot) -> impl PartialEq {
            let Bot {
                name,
                game,
                strategy,
                rules,
                plan,
                room,
                account,
                first_table: _,
                resumes: _,
                keeps_to_one_table: _,
                stand_in_level: _,
                wire: _,
                player_factory: _,
                pace,
                move_time,
                idle_time,
                break_time,
                tables,
                further_table_of: _,
                chats,
                has_levels,
                logs_private_chat,
            } = bot;
            let times = (pace, move_time, idle_time, break_time);
            let chat = (chats, has_levels, logs_private_chat);
            (name, game, strategy, rules, plan, room, account, tables, times, chat)
        }
        keys(self) == keys(other)
    }

    /// Without its options, which may hold a path or a command.
    pub(crate) fn strategy_name(&self) -> &str {
        self.strategy.split(':').next().unwrap_or_default().trim()
    }

    /// As captures and results show it. The command of an outside program may hold a key.
    pub(crate) fn public_strategy(&self) -> &str {
        if external::is_command(&self.strategy) { self.strategy_name() } else { &self.strategy }
    }

    /// The login for its table with this number, from 2 on.
    pub(crate) fn further_name(&self, number: usize) -> String {
        let suffix = format!("-{number}");
        format!("{:.1$}{suffix}", self.name, LONGEST_NAME - suffix.len())
    }

    /// The host of that table. The seats that it keeps for others go to
    /// the server's AI, since a player can sit at one table only.
    pub(crate) fn for_further_table(&self, number: usize) -> Self {
        let name = self.further_name(number);
        let seat = |seat: &Occupant| match seat {
            _ if seat.is_reserved_for(&self.name) => Occupant::Reserved(name.clone()),
            Occupant::Reserved(_) => Occupant::Bot(String::new()),
            _ => seat.clone(),
        };
        Self {
            plan: Plan::Host(self.plan.seats().iter().map(seat).collect()),
            // No account is made on a server unless the configuration allows that.
            account: self.account.clone().filter(|account| account.register),
            further_table_of: Some(self.name.clone()),
            name,
            ..self.clone()
        }
    }

    /// The name under which it is configured.
    pub(crate) fn configured_name(&self) -> &str {
        self.further_table_of.as_deref().unwrap_or(&self.name)
    }

    pub(crate) fn is_person(&self) -> bool {
        self.strategy.is_empty()
    }

    /// The room that was asked for, else the game's own.
    pub(crate) fn room_name(&self) -> &str {
        self.room.as_deref().unwrap_or(self.wire.listing().room)
    }

    /// Whether this bot keeps a seat for another.
    pub(crate) fn invites(&self, guest: &Self) -> bool {
        let mut seats = self.plan.seats().iter();
        self.name != guest.name && seats.any(|seat| seat.is_reserved_for(&guest.name))
    }

    /// The others for whom it keeps a seat, in lower case.
    pub(super) fn guests(&self) -> impl Iterator<Item = String> {
        self.plan.seats().iter().filter_map(|seat| match seat {
            Occupant::Reserved(name) if !seat.is_reserved_for(&self.name) => {
                Some(name.to_ascii_lowercase())
            }
            _ => None,
        })
    }
}
