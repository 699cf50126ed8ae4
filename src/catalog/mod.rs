//! The games and strategies by name.

mod bots;
mod dataset;
mod entry;
mod error;
mod ggz;
mod human;
mod info;
mod matches;
mod replay;
mod review;

use std::any::Any;

pub(crate) use bots::BotGame;
pub(crate) use dataset::DatasetGame;
use entry::{Entry, Tools};
pub use error::CatalogError;
pub(crate) use ggz::{GgzGame, HostFactory, PlayerFactory};
use ggzbot_core::{Game, Seed, Strategies, StrategyDef, Violation, conformance};
use ggzbot_doppelkopf as doppelkopf;
use ggzbot_formats::text::suggest;
use ggzbot_othello as othello;
use ggzbot_skat as skat;
use ggzbot_spades as spades;
use ggzbot_tichu as tichu;
pub(crate) use human::{HumanGame, HumanSeating};
pub(crate) use info::GameInfo;
pub(crate) use matches::{Lineup, MatchGame};
pub(crate) use replay::ReplayGame;
pub(crate) use review::ReviewGame;

use crate::adapters::Wire;
use crate::{adapters, external};

/// A game with its types hidden. The jobs get one of its parts each.
trait AnyGame:
    Any + Send + Sync + HumanGame + BotGame + MatchGame + ReplayGame + ReviewGame + DatasetGame
{
    fn check_conformance(&self, seed: Seed) -> Result<(), Violation>;

    #[cfg(test)]
    fn playthrough(&self, seed: Seed) -> Result<String, Violation>;
}

impl<G: Game> AnyGame for Entry<G> {
    fn check_conformance(&self, seed: Seed) -> Result<(), Violation> {
        conformance::check(&G::trial_rules(), &self.strategies, seed)
    }

    #[cfg(test)]
    fn playthrough(&self, seed: Seed) -> Result<String, Violation> {
        conformance::playthrough::<G>(&G::trial_rules(), seed)
    }
}

/// Every game with its strategies. Another crate can add its own.
pub struct Catalog {
    games: Vec<Box<dyn AnyGame>>,
}

impl Catalog {
    /// The games that come with ggzbot.
    pub fn standard() -> Self {
        let mut catalog = Self { games: Vec::new() };
        catalog.insert(Entry {
            protocol: Some(adapters::spades::PROTOCOL),
            tools: Tools {
                has_learned: Some(spades::has_learned),
                ..Tools::new(spades::trainers(), Some(spades::SOLVER))
            },
            ..Entry::shipped(
                spades::strategies(),
                &spades::PRESENTATION,
                &spades::ANALYSIS,
                &spades::ENVIRONMENT,
            )
        });
        catalog.insert(Entry {
            protocol: Some(adapters::skat::PROTOCOL),
            tools: Tools::new(skat::trainers(), Some(skat::SOLVER)),
            record_format: Some(skat::RECORD_FORMAT),
            ..Entry::shipped(
                skat::strategies(),
                &skat::PRESENTATION,
                &skat::ANALYSIS,
                &skat::ENVIRONMENT,
            )
        });
        catalog.insert(Entry {
            protocol: Some(adapters::tichu::PROTOCOL),
            tools: Tools::new(tichu::trainers(), None),
            record_format: Some(tichu::RECORD_FORMAT),
            ..Entry::shipped(
                tichu::strategies(),
                &tichu::PRESENTATION,
                &tichu::ANALYSIS,
                &tichu::ENVIRONMENT,
            )
        });
        let mut strategies = othello::strategies();
        strategies.add(external::gtp::strategy());
        catalog.insert(Entry {
            protocol: Some(adapters::reversi::PROTOCOL),
            tools: Tools::new(othello::trainers(), Some(othello::SOLVER)),
            record_format: Some(othello::RECORD_FORMAT),
            ..Entry::shipped(
                strategies,
                &othello::PRESENTATION,
                &othello::ANALYSIS,
                &othello::ENVIRONMENT,
            )
        });
        catalog.insert(Entry {
            protocol: Some(adapters::doppelkopf::PROTOCOL),
            tools: Tools::new(doppelkopf::trainers(), Some(doppelkopf::SOLVER)),
            ..Entry::shipped(
                doppelkopf::strategies(),
                &doppelkopf::PRESENTATION,
                &doppelkopf::ANALYSIS,
                &doppelkopf::ENVIRONMENT,
            )
        });
        catalog
    }

    /// Adds a game for matches, in place of any other of its name.
    pub fn add_game<G: Game>(&mut self, strategies: Strategies<G>) {
        self.insert(Entry::new(strategies, None));
    }

    /// Adds a strategy to a game of the catalog.
    pub fn add_strategy<G: Game>(&mut self, def: StrategyDef<G>) -> Result<(), CatalogError> {
        let unknown = self.unknown(G::NAME);
        let mut entries = self.games.iter_mut().map(|game| game.as_mut() as &mut dyn Any);
        entries.find_map(<dyn Any>::downcast_mut::<Entry<G>>).ok_or(unknown)?.strategies.add(def);
        Ok(())
    }

    /// Plays random games of every game, and checks that each keeps the promises of [`Game`].
    pub fn check_conformance(&self, seed: Seed) -> Result<(), Violation> {
        self.all().try_for_each(|game| game.check_conformance(seed))
    }

    fn insert<G: Game>(&mut self, entry: Entry<G>) {
        self.games.retain(|game| game.name() != G::NAME);
        self.games.push(Box::new(entry));
    }

    /// The strategies of a game whose type is known.
    pub fn strategies<G: Game>(&self) -> Result<&Strategies<G>, CatalogError> {
        let entry = self.all().find_map(|game| (game as &dyn Any).downcast_ref::<Entry<G>>());
        entry.map(|entry| &entry.strategies).ok_or_else(|| self.unknown(G::NAME))
    }

    fn all(&self) -> impl Iterator<Item = &dyn AnyGame> {
        self.games.iter().map(AsRef::as_ref)
    }

    fn find(&self, name: &str) -> Result<&dyn AnyGame, CatalogError> {
        let is_named =
            |game: &&dyn AnyGame| game.names().iter().any(|own| own.eq_ignore_ascii_case(name));
        self.all().find(is_named).ok_or_else(|| self.unknown(name))
    }

    pub(crate) fn game(&self, name: &str) -> Result<&dyn GameInfo, CatalogError> {
        Ok(self.find(name)?)
    }

    pub(crate) fn ggz_game(&self, name: &str) -> Result<&dyn GgzGame, CatalogError> {
        Ok(self.find(name)?)
    }

    pub(crate) fn human_game(&self, name: &str) -> Result<&dyn HumanGame, CatalogError> {
        Ok(self.find(name)?)
    }

    pub(crate) fn bot_game(&self, name: &str) -> Result<&dyn BotGame, CatalogError> {
        Ok(self.find(name)?)
    }

    pub(crate) fn match_game(&self, name: &str) -> Result<&dyn MatchGame, CatalogError> {
        Ok(self.find(name)?)
    }

    pub(crate) fn replay_game(&self, name: &str) -> Result<&dyn ReplayGame, CatalogError> {
        Ok(self.find(name)?)
    }

    pub(crate) fn review_game(&self, name: &str) -> Result<&dyn ReviewGame, CatalogError> {
        Ok(self.find(name)?)
    }

    pub(crate) fn dataset_game(&self, name: &str) -> Result<&dyn DatasetGame, CatalogError> {
        Ok(self.find(name)?)
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = &dyn GameInfo> {
        self.all().map(|game| game as _)
    }

    pub(crate) fn bot_games(&self) -> impl Iterator<Item = &dyn BotGame> {
        self.all().map(|game| game as _)
    }

    pub(crate) fn replay_games(&self) -> impl Iterator<Item = &dyn ReplayGame> {
        self.all().map(|game| game as _)
    }

    /// The games that can be played over GGZ.
    pub(crate) fn ggz_games(&self) -> impl Iterator<Item = (&dyn GgzGame, Wire)> {
        self.all().filter_map(|game| Some((game as _, game.wire().ok()?)))
    }

    fn unknown(&self, name: &str) -> CatalogError {
        let advice = suggest(name, self.all().flat_map(|game| game.names()));
        CatalogError::UnknownGame { name: name.to_owned(), advice }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_game_conforms() {
        assert_eq!(Catalog::standard().check_conformance(Seed::new(1)), Ok(()));
    }

    /// A change here changes what stored match files mean.
    #[test]
    fn every_game_repeats_its_stored_playthrough() {
        for game in Catalog::standard().all() {
            let text = game.playthrough(Seed::new(1)).unwrap();
            insta::with_settings!(
                { snapshot_path => "../../fixtures/playthroughs", prepend_module_to_snapshot => false },
                { insta::assert_snapshot!(game.name(), text) }
            );
        }
    }
}
