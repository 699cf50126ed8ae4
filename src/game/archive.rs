//! Games that other programs recorded, a line for each.

use serde_json::{Map, Value};

use super::account::Account;
pub(crate) use super::witnesses::Witnesses;
use super::{Game, Recipe, SeatSet, Seed};

/// A game's own record format.
pub(crate) struct Archive<G: Game> {
    /// Whether a line is in this format.
    pub recognises: fn(&str) -> bool,
    /// Plays a line's game before the witnesses, by the default rules.
    pub read: fn(&str, &mut Witnesses<G>) -> Result<Notes, String>,
}

/// What a record says beside its events.
#[derive(Default)]
pub(crate) struct Notes {
    pub title: String,
    /// JSON fields, beside the transcript's or in their place.
    pub facts: Map<String, Value>,
    /// Lines after the transcript, with no foreign text.
    pub postscript: String,
    /// How the record's own result differs from ours.
    pub dissent: Option<String>,
}

/// An archive, with the game's types hidden.
pub(crate) trait Reteller {
    /// `advised` are the seats on whose choices the adviser gives its opinion.
    fn retell(&self, line: &str, advised: SeatSet) -> Result<(Account, Notes), String>;
}

pub(crate) struct Retelling<'a, G: Game> {
    pub archive: &'a Archive<G>,
    pub adviser: Option<Recipe<G>>,
}

impl<G: Game> Reteller for Retelling<'_, G> {
    fn retell(&self, line: &str, advised: SeatSet) -> Result<(Account, Notes), String> {
        // Fixed seeds, so that the advice on a record is the same each time.
        let seed = |seat: usize| Some(Seed::new(0).derive("seat", seat as u64));
        let mut witnesses =
            Witnesses::new(&G::Rules::default(), self.adviser.as_ref(), advised, seed);
        let notes = (self.archive.read)(line, &mut witnesses)?;
        let account = witnesses.finish().map_err(|contradiction| contradiction.0)?;
        Ok((account, notes))
    }
}
