//! A game over GGZ: its clients and its hosts.

use std::sync::Arc;

use ggzbot_core::records::report::TranscriptBuilder;
use ggzbot_core::rules::RuleMap;
use ggzbot_core::{Game, Recipe, Seed};
use ggzbot_ggz::Listing;

use super::entry::{Entry, check_fair};
use super::error::Result;
use super::info::GameInfo;
use crate::adapters::client::Role;
use crate::adapters::follower::{Follower, GameFollower};
use crate::adapters::host::{Host, TableHost};
use crate::adapters::player::{BotPlayer, Player};
use crate::adapters::{BotSeats, Protocol, Wire};

/// Makes a bot for each table that it sits down at.
pub(crate) type PlayerFactory = Arc<dyn Fn(Seed) -> Box<dyn Player> + Send + Sync>;
/// Makes the host of each new table.
pub(crate) type HostFactory = Arc<dyn Fn(&Listing, Seed) -> Box<dyn Host> + Send + Sync>;

/// What the daemon, the server and a capture need of a game.
pub(crate) trait GgzGame: GameInfo {
    fn wire(&self) -> Result<Wire>;

    /// `rules` are those of a table that the bot hosts.
    fn player_factory(&self, strategy: &str, rules: &RuleMap) -> Result<PlayerFactory>;

    /// Refuses changes to a table's rules under which ggzd can hang.
    fn check_for_ggzd(&self, rules: &RuleMap) -> Result<()>;

    /// `strategy` plays the bot seats that have no name.
    fn host_factory(&self, strategy: &str) -> Result<HostFactory>;

    /// `adviser` is a strategy that gives its opinion on each choice.
    fn follower(&self, adviser: Option<&str>) -> Result<Box<dyn Follower>>;
}

impl<G: Game> GgzGame for Entry<G> {
    fn wire(&self) -> Result<Wire> {
        Ok(self.protocol()?.wire)
    }

    fn player_factory(&self, strategy: &str, changes: &RuleMap) -> Result<PlayerFactory> {
        let &Protocol { client, opens_hands, .. } = self.protocol()?;
        let recipe = self.strategies.recipe(strategy)?;
        let rules = self.table_rules(changes)?;
        if !opens_hands(&rules) {
            check_fair(&recipe, "so it must host a table with open hands")?;
        }
        let strategies = self.bot_seats(recipe)?;
        Ok(Arc::new(move |seed| {
            Box::new(BotPlayer::new(client(rules.clone(), Role::Player), strategies.clone(), seed))
        }))
    }

    fn check_for_ggzd(&self, changes: &RuleMap) -> Result<()> {
        Ok((self.protocol()?.check_for_ggzd)(&self.table_rules(changes)?)?)
    }

    fn host_factory(&self, strategy: &str) -> Result<HostFactory> {
        let host = self.protocol()?.host;
        let unnamed = self.strategies.recipe(strategy)?;
        check_fair(&unnamed, "and a bot seat may not")?;
        let bot_seats = self.bot_seats(unnamed)?;
        Ok(Arc::new(move |listing, seed| {
            Box::new(TableHost::new(host(listing), bot_seats.clone(), seed))
        }))
    }

    fn follower(&self, adviser: Option<&str>) -> Result<Box<dyn Follower>> {
        let protocol = self.protocol()?;
        // A fixed seed, so that the advice on a capture is the same each time.
        let adviser = self.adviser(adviser)?.map(|adviser| adviser.runner(1, Seed::new(0)));
        let client = (protocol.client)(G::Rules::default(), Role::Listener);
        Ok(Box::new(GameFollower::new(client, TranscriptBuilder::new(protocol.describe, adviser))))
    }
}

impl<G: Game> Entry<G> {
    fn bot_seats(&self, unnamed: Recipe<G>) -> Result<Arc<BotSeats<G>>> {
        if self.levels.get().is_none() {
            let named = self.protocol()?.levels.map(|level| self.strategies.recipe(level));
            _ = self.levels.set(named.into_iter().collect::<Result<_, _>>()?);
        }
        let named = self.levels.get().cloned().unwrap_or_default();
        Ok(Arc::new(BotSeats { unnamed, named, fallback: self.fallback()? }))
    }
}
