//! A strategy as the judge of recorded games.

use ggzbot_core::analysis::{Analysis, Appraisal, Patience, PositionError, Query};
use ggzbot_core::presentation::{Names, Presentation};
use ggzbot_core::records::report::Adviser;
use ggzbot_core::records::{AnyLog, GameLog, LoggedGame};
use ggzbot_core::rules::to_map;
use ggzbot_core::{BotRng, Fault, Game, Recipe, Seat, Seed, guard};
use ggzbot_formats::text::{Escaped, join};
use serde::Serialize;
use serde_json::Value;

use super::verdict::{Decision, Grade, OpenVerdict, candidates};
use ggzbot_core::analysis::{Choice, Told, Walk};

#[derive(Debug, thiserror::Error)]
pub(crate) enum JudgeError {
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error(transparent)]
    Strategy(#[from] Fault),
    #[error("the game has no decision {0}")]
    NoDecision(usize),
    #[error("decision {0} cannot be written, since the play before it was not seen")]
    Unseen(usize),
    #[error("the recording is of another game")]
    OtherGame,
}

pub(super) type Result<T> = std::result::Result<T, JudgeError>;

/// The terms in which a game's choices are judged.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Terms {
    pub game: &'static str,
    /// The judge, as it was named.
    pub strategy: String,
    pub unit: &'static str,
    pub blunder: f64,
    #[serde(skip)]
    pub kinds: &'static [&'static str],
    #[serde(skip)]
    pub seats: usize,
    #[serde(skip)]
    pub sides: usize,
}

pub(crate) struct Judge<G: Game> {
    pub analysis: &'static Analysis<G>,
    pub presentation: &'static Presentation<G>,
    /// It values the actions.
    pub appraiser: Recipe<G>,
    pub appraiser_name: String,
    /// It is asked for its choice in a position.
    pub player: Adviser<G>,
    /// A multiple of the usual work.
    pub work: f64,
}

/// What one seat knows when it is to choose.
pub(super) struct Situation<'a, G: Game> {
    pub view: G::View,
    pub open: G::View,
    told: Told<'a, G>,
    pub place: Option<String>,
}

impl<'a, G: Game> Situation<'a, G> {
    pub(super) fn of(walk: &Walk<'a, G>, seat: Seat) -> Self {
        let (view, open) = (walk.view(seat).clone(), walk.open.clone());
        Self { view, open, told: walk.told(seat), place: walk.place() }
    }
}

impl<G: Game> Judge<G> {
    pub(super) fn walk<'a>(&self, log: &'a AnyLog) -> Result<Walk<'a, G>> {
        let log = log.downcast_ref::<GameLog<G>>().ok_or(JudgeError::OtherGame)?;
        Ok(Walk::new(log, self.analysis, self.presentation))
    }

    pub(super) fn query<'a>(
        &self,
        legal: &'a [G::Action],
        played: Option<&'a G::Action>,
    ) -> Query<'a, G::Action> {
        let notable_loss = Grade::Inaccuracy.least_loss(self.analysis.blunder);
        Query { legal, played, covers_all: false, work: self.work, notable_loss }
    }

    /// A fresh instance is told only what the seat was told.
    pub(super) fn appraise(
        &self,
        situation: &Situation<'_, G>,
        query: &Query<'_, G::Action>,
        seed: Seed,
    ) -> Result<Option<Appraisal<G::Action>>> {
        let (seat, rules) = (self.presentation.place)(&situation.view);
        Ok(guard(|| {
            let mut strategy = self.appraiser.make();
            strategy.begin(&G::sit(rules, seat));
            if strategy.observes() {
                situation.told.events().for_each(|event| strategy.observe(event));
            }
            let rng = &mut BotRng::new(seed);
            Ok(strategy.appraiser().and_then(|own| own.appraise(&situation.view, query, rng)))
        })?)
    }

    pub(super) fn judge(
        &self,
        game: &LoggedGame,
        choice: &Choice<G>,
        situation: &Situation<'_, G>,
    ) -> Result<Option<Decision>> {
        let Choice { number, seat, ref legal, ref played } = *choice;
        // With other work the samples are others, so that one review can check another.
        let seed = Seed::new(self.work.to_bits())
            .derive("game", game.number)
            .derive("choice", number as u64);
        let appraisal = self.appraise(situation, &self.query(legal, Some(played)), seed)?;
        let judged =
            appraisal.and_then(|all| Some((all.loss(played)?, all.losses.first()?.0.clone(), all)));
        let Some((loss, best, appraisal)) = judged else { return Ok(None) };
        let open = (self.analysis.solve)(&situation.open, Patience::Brief);
        let candidates = candidates::<G>(&appraisal, open.as_ref());
        let kinds = [played, &best].map(|action| (self.analysis.kind)(&situation.view, action));
        let own = candidates.iter().find(|candidate| candidate.action == played.to_string());
        Ok(own.cloned().map(|own| Decision {
            game: game.number,
            decision: number,
            seat,
            name: game.names.get(seat.index()).cloned().unwrap_or_default(),
            place: situation.place.clone(),
            kind: self.analysis.kinds.iter().find(|kind| kinds.contains(kind)).unwrap_or(&kinds[0]),
            played: own.action,
            best: best.to_string(),
            loss: own.loss,
            loss_ci: own.loss_ci,
            grade: Grade::of(loss, self.analysis.blunder),
            open: open.and_then(|open| OpenVerdict::of(&open, played)),
            candidates,
        }))
    }

    /// All but the actions.
    pub(super) fn position_text(&self, walk: &Walk<'_, G>, seat: Seat) -> Option<String> {
        let rules = (self.presentation.place)(walk.view(seat)).1;
        let usual = to_map::<G>(&G::Rules::default());
        let changed = to_map::<G>(rules).into_iter().filter(|(key, value)| {
            usual.get(key) != Some(value) && !self.analysis.series_rules.contains(&key.as_str())
        });
        let word = |(key, value): (String, Value)| match value {
            Value::String(text) => format!("{key}={text}"),
            other => format!("{key}={other}"),
        };
        let rules = Some(join(changed.map(word), " ")).filter(|rules| !rules.is_empty());
        let rules = rules.map(|rules| format!("rules: {rules}\n")).unwrap_or_default();
        Some(format!("version: 1\ngame: {}\n{rules}{}", G::NAME, walk.write(seat)?))
    }
}

/// For each seat its player's name, and a name that no other seat has. Both are safe to print.
pub(super) fn safe_names(game: &LoggedGame) -> (Vec<String>, Names) {
    let players: Vec<_> =
        game.names.iter().map(|name| Escaped(format!("{name:.40}")).to_string()).collect();
    let distinct = |(seat, name): (usize, &String)| match players
        .iter()
        .filter(|&other| other == name)
        .count()
    {
        1 => name.clone(),
        _ => format!("{name} ({seat})"),
    };
    let names = Names(players.iter().enumerate().map(distinct).collect());
    (players, names)
}
