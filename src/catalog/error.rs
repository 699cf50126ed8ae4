//! Why the catalog cannot give what is asked for.

use ggzbot_core::{RuleError, SpecError};
use ggzbot_formats::text::Escaped;

pub(super) type Result<T, E = CatalogError> = std::result::Result<T, E>;

/// A game, strategy or rule that was asked for and cannot be had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CatalogError {
    /// No game has this name.
    #[error("there is no game `{}`; {advice}", Escaped(.name))]
    UnknownGame {
        /// The name that was asked for.
        name: String,
        /// What to write instead.
        advice: String,
    },
    /// This game has no GGZ protocol.
    #[error("{0} cannot be played over GGZ")]
    NoProtocol(&'static str),
    /// This game has no record format of its own.
    #[error("{0} has no records to read")]
    NoRecords(&'static str),
    /// This game's choices cannot be judged.
    #[error("{0} cannot be reviewed or analysed")]
    NoAnalysis(&'static str),
    /// This game has no observations or action ids.
    #[error("{0} cannot be written as training data")]
    NoEnvironment(&'static str),
    /// This game cannot be shown to a person.
    #[error("{0} cannot be played in a terminal")]
    NoPresentation(&'static str),
    /// The strategy or its options are wrong.
    #[error(transparent)]
    Strategy(#[from] SpecError),
    /// A rule is wrong.
    #[error(transparent)]
    Rule(#[from] RuleError),
}
