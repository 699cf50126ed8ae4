//! A game over GGZ: its clients and its hosts.

use std::sync::Arc;

use ggzbot_core::records::report::TranscriptBuilder;
use ggzbot_core::rules::RuleMap;
use ggzbot_core::{Game, Recipe, Seed, SpecError};
use ggzbot_ggz::Listing;

use super::CatalogError;
use super::entry::Entry;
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
    fn wire(&self) -> Result<Wire, CatalogError>;

    /// `rules` are those of a table that the bot hosts.
    fn player_factory(
        &self,
        strategy: &str,
        rules: &RuleMap,
    ) -> Result<PlayerFactory, CatalogError>;

    /// Refuses changes to a table's rules under which ggzd can hang.
    fn check_for_ggzd(&self, rules: &RuleMap) -> Result<(), CatalogError>;

    /// `strategy` plays the bot seats that have no name.
    fn host_factory(&self, strategy: &str) -> Result<HostFactory, CatalogError>;

    /// `adviser` is a strategy that gives its opinion on each choice.
    fn follower(&self, adviser: Option<&str>) -> Result<Box<dyn Follower>, CatalogError>;
}

impl<G: Game> GgzGame for Entry<G> {
    fn wire(&self) -> Result<Wire, CatalogError> {
        Ok(self.protocol()?.wire)
    }

    fn player_factory(
        &self,
        strategy: &str,
        changes: &RuleMap,
    ) -> Result<PlayerFactory, CatalogError> {
        let &Protocol { client, opens_hands, .. } = self.protocol()?;
        let recipe = self.strategies.recipe(strategy)?;
        let rules = self.table_rules(changes)?;
        if recipe.sees_all_hands && !opens_hands(&rules) {
            let name = &recipe.full_name;
            let problem =
                format!("`{name}` sees all hands, so it must host a table with open hands");
            return Err(SpecError(problem).into());
        }
        let strategies = self.bot_seats(recipe)?;
        Ok(Arc::new(move |seed| {
            Box::new(BotPlayer::new(client(rules.clone(), Role::Player), strategies.clone(), seed))
        }))
    }

    fn check_for_ggzd(&self, changes: &RuleMap) -> Result<(), CatalogError> {
        Ok((self.protocol()?.check_for_ggzd)(&self.table_rules(changes)?)?)
    }

    fn host_factory(&self, strategy: &str) -> Result<HostFactory, CatalogError> {
        let host = self.protocol()?.host;
        let unnamed = self.strategies.recipe(strategy)?;
        if unnamed.sees_all_hands {
            let name = &unnamed.full_name;
            return Err(
                SpecError(format!("`{name}` sees all hands, and a bot seat may not")).into()
            );
        }
        let bot_seats = self.bot_seats(unnamed)?;
        Ok(Arc::new(move |listing, seed| {
            Box::new(TableHost::new(host(listing), bot_seats.clone(), seed))
        }))
    }

    fn follower(&self, adviser: Option<&str>) -> Result<Box<dyn Follower>, CatalogError> {
        let protocol = self.protocol()?;
        // A fixed seed, so that the advice on a capture is the same each time.
        let adviser = self.adviser(adviser)?.map(|adviser| adviser.runner(1, Seed::new(0)));
        let client = (protocol.client)(G::Rules::default(), Role::Listener);
        Ok(Box::new(GameFollower::new(client, TranscriptBuilder::new(protocol.describe, adviser))))
    }
}

impl<G: Game> Entry<G> {
    fn bot_seats(&self, unnamed: Recipe<G>) -> Result<Arc<BotSeats<G>>, CatalogError> {
        let named = match self.levels.get() {
            Some(named) => named,
            None => {
                let named = self.protocol()?.levels.map(|level| self.strategies.recipe(level));
                let named = named.into_iter().collect::<Result<_, _>>()?;
                self.levels.get_or_init(|| named)
            }
        };
        Ok(Arc::new(BotSeats { unnamed, named: named.clone(), fallback: self.fallback()? }))
    }
}
