//! Turns a game's log into rows.

use ggzbot_core::analysis::{Analysis, Choice, Walk};
use ggzbot_core::environment::Encoding;
use ggzbot_core::presentation::Presentation;
use ggzbot_core::records::{GameLog, LoggedGame};
use ggzbot_core::{Game, Verdict};
use ggzbot_formats::text::to_json;
use serde_json::{Value, json};

/// One choice among several legal actions. All but its result is what the seat knew.
pub(crate) struct Row {
    pub game: u64,
    pub decision: usize,
    pub seat: usize,
    pub player: String,
    pub rules: String,
    pub view: String,
    pub observation: Vec<i8>,
    pub legal: Vec<String>,
    pub legal_ids: Vec<u16>,
    pub action: String,
    pub action_ids: Vec<u16>,
    /// `None` in a game that has not ended.
    pub end: Option<End>,
}

#[derive(Clone, Copy)]
pub(crate) struct End {
    pub points: i32,
    pub lead: f64,
    pub verdict: Verdict,
}

/// A [`Tabulator`] with the game's types hidden.
pub(crate) trait AnyTabulator: Sync {
    /// What a reader needs to make sense of the numbers.
    fn legend(&self) -> Value;

    /// `None` for a log of another game.
    fn rows(&self, game: &LoggedGame) -> Option<Vec<Row>>;
}

pub(crate) struct Tabulator<G: Game> {
    pub analysis: &'static Analysis<G>,
    pub presentation: &'static Presentation<G>,
    pub encoding: &'static Encoding<G>,
}

impl<G: Game> AnyTabulator for Tabulator<G> {
    fn legend(&self) -> Value {
        let part = |(name, shape, _)| json!({ "name": name, "shape": shape });
        let layout: Vec<_> = self.encoding.layout().map(part).collect();
        json!({ "game": G::NAME, "actions": (self.encoding.names)(), "observation": layout })
    }

    fn rows(&self, game: &LoggedGame) -> Option<Vec<Row>> {
        let log = game.log.downcast_ref::<GameLog<G>>()?;
        let mut walk = Walk::new(log, self.analysis, self.presentation);
        let row = || {
            let Choice { number, seat, legal, played } = walk.next_choice()?;
            let (view, ids) = (walk.view(seat), |action| (self.encoding.ids)(action, seat));
            let mut legal_ids: Vec<_> =
                legal.iter().filter_map(|own| ids(own).first().copied()).collect();
            legal_ids.sort_unstable();
            legal_ids.dedup();
            Some(Row {
                game: game.number,
                decision: number,
                seat: seat.index(),
                player: game.names.get(seat.index()).cloned().unwrap_or_default(),
                rules: to_json((self.presentation.place)(view).1),
                view: (self.presentation.outline)(view),
                observation: self.encoding.observation(view, &[]),
                legal: legal.iter().map(ToString::to_string).collect(),
                legal_ids,
                action: played.to_string(),
                action_ids: ids(&played).to_vec(),
                end: log.outcome.map(|outcome| End {
                    points: outcome.points(seat),
                    lead: outcome.lead(seat, self.analysis.sides),
                    verdict: outcome.verdict(seat),
                }),
            })
        };
        Some(std::iter::from_fn(row).collect())
    }
}
