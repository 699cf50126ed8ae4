//! Reports of recorded games, with a strategy's second opinion on each choice.

use serde::Serialize;

use super::log::AnyLog;
use crate::runner::{Notification, StrategyRunner};
use crate::{
    Explanation, Fault, Game, Outcome, RESIGN, Recipe, Seat, Seed, Series, SpecError, Transcript,
};

/// One game, for people and for programs.
#[derive(Clone, Debug)]
pub struct GameReport {
    /// The transcript as text.
    pub text: String,
    /// The transcript as JSON.
    pub json: serde_json::Value,
    /// Whether the record goes to its end.
    pub is_finished: bool,
    /// The adviser's opinions, if there is an adviser.
    pub decisions: Vec<Decision>,
    /// Its events and choices, for a review.
    pub log: Option<AnyLog>,
}

/// A turn with a real choice.
#[derive(Clone, Debug, Serialize)]
pub struct Decision {
    /// Given where a record holds the turns of several seats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<Seat>,
    /// How many events the seat had been told.
    #[serde(skip)]
    after_events: usize,
    /// Where in the game it is, such as `trick 3`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// Its [kind](Game::kind_of_choice), in a game that counts kinds apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'static str>,
    /// The actions on offer.
    pub legal: Vec<String>,
    /// What the recorded player did; none if the record ends first.
    pub played: Option<String>,
    /// What the strategy would do; none if it failed, and the explanation then says how.
    pub advised: Option<String>,
    /// Whether the two come to the same.
    pub agrees: bool,
    /// The strategy's reasons.
    pub explanation: Option<Explanation>,
}

/// A strategy that gives its opinion on all games of a file. An outside one keeps its processes.
pub struct Adviser<G: Game> {
    series: Series<G>,
    /// Whether it is told the secrets of every seat.
    pub sees_all_hands: bool,
}

impl<G: Game> Adviser<G> {
    /// Starts the strategy, with any processes that it needs.
    pub fn start(recipe: &Recipe<G>) -> Result<Self, SpecError> {
        Ok(Self { series: recipe.started_series()?, sees_all_hands: recipe.sees_all_hands })
    }

    /// For one seat, from the deal with this number on.
    pub fn runner(&self, deal: u64, seed: Seed) -> StrategyRunner<G> {
        StrategyRunner::of_series(self.series.clone(), deal, seed)
    }
}

/// Collects the games of one seat.
pub struct TranscriptBuilder<G: Game> {
    describe: fn(&G::Transcript) -> serde_json::Value,
    adviser: Option<StrategyRunner<G>>,
    running: Option<Running<G>>,
    reports: Vec<GameReport>,
}

struct Running<G: Game> {
    transcript: G::Transcript,
    /// The table's seat that is the game's seat 0, where the deal goes round.
    first: Option<Seat>,
    events: usize,
    decisions: Vec<Decision>,
    awaits_answer: bool,
    /// The choices of the last decision, and the advice on it.
    legal: Vec<G::Action>,
    advised: Option<G::Action>,
}

/// A transcript's own JSON form.
pub fn describe<G: Game>(transcript: &G::Transcript) -> serde_json::Value {
    serde_json::to_value(transcript).unwrap_or_default()
}

impl<G: Game> TranscriptBuilder<G> {
    /// `describe` gives a transcript its JSON form.
    pub fn new(
        describe: fn(&G::Transcript) -> serde_json::Value,
        adviser: Option<StrategyRunner<G>>,
    ) -> Self {
        Self { describe, adviser, running: None, reports: Vec::new() }
    }

    /// Starts a game from this view. A game that is still running ends as unfinished.
    pub fn begin(&mut self, view: G::View) {
        self.close(false);
        let transcript = G::Transcript::default();
        let (first, events, decisions, awaits_answer, legal, advised) = Default::default();
        self.running =
            Some(Running { transcript, first, events, decisions, awaits_answer, legal, advised });
        self.notify(Notification::Begin(view));
    }

    /// Notes which of the table's seats is the game's seat 0.
    pub fn count_from(&mut self, first: Seat) {
        self.running.iter_mut().for_each(|running| running.first = Some(first));
    }

    /// Notes an event that `view` has just observed.
    pub fn observe(&mut self, event: G::Event, view: &G::View) {
        if let Some(running) = &mut self.running {
            running.transcript.note(&event, view);
            running.events += 1;
        }
        self.notify(Notification::Event(event));
    }

    /// Asks the adviser, if the seat has a real choice.
    pub fn turn(&mut self, view: Option<G::View>, legal: Vec<G::Action>) {
        let (Some(adviser), Some(running)) = (&mut self.adviser, &mut self.running) else { return };
        // A turn that comes again, after a refusal or a sync, is still one decision.
        if running.decisions.last().is_some_and(|last| last.after_events == running.events) {
            running.awaits_answer = true;
            return;
        }
        running.awaits_answer = legal.len() > 1;
        if !running.awaits_answer {
            return;
        }
        let names: Vec<String> = legal.iter().map(ToString::to_string).collect();
        let answer = (adviser.ask(view, legal.clone()).think)(None);
        let resigns = (answer == Err(Fault::Resigned)).then(|| RESIGN.to_owned());
        let (advised, explanation) = match answer {
            Ok(choice) => (legal.get(choice).cloned(), adviser.explain()),
            Err(fault) => (None, Some(Explanation::new(fault.to_string(), Vec::new()))),
        };
        running.decisions.push(Decision {
            seat: None,
            after_events: running.events,
            place: running.transcript.place(),
            kind: None,
            legal: names,
            played: None,
            advised: advised.as_ref().map(ToString::to_string).or(resigns),
            agrees: false,
            explanation,
        });
        (running.legal, running.advised) = (legal, advised);
    }

    /// Notes what the recorded player did at the last turn.
    pub fn answered(&mut self, action: &G::Action) {
        if let Some(running) = &mut self.running
            && std::mem::take(&mut running.awaits_answer)
            && let Some(decision) = running.decisions.last_mut()
        {
            decision.played = Some(action.to_string());
            decision.kind = G::kind_of_choice(action, &running.legal);
            decision.agrees =
                running.advised.as_ref().is_some_and(|advised| G::are_alike(advised, action));
        }
    }

    /// Hands over the latest decision, for a report of several seats.
    pub(super) fn take_decision(&mut self, seat: Seat) -> Option<Decision> {
        Some(Decision { seat: Some(seat), ..self.running.as_mut()?.decisions.pop()? })
    }

    /// Ends the running game.
    pub fn end(&mut self, outcome: Outcome) {
        self.notify(Notification::End(outcome));
        self.close(true);
    }

    /// The reports of all games, in order.
    pub fn finish(mut self) -> Vec<GameReport> {
        self.close(false);
        self.reports
    }

    fn notify(&mut self, notification: Notification<G>) {
        if let Some(adviser) = &mut self.adviser {
            adviser.notify(notification);
        }
    }

    fn close(&mut self, is_finished: bool) {
        if let Some(adviser) = self.adviser.as_ref().filter(|_| self.running.is_some()) {
            // No advice is lost if this fails.
            _ = adviser.catch_up()(None);
        }
        if let Some(Running { transcript, first, decisions, events: 1.., .. }) = self.running.take()
        {
            let (mut text, mut json) = (transcript.to_string(), (self.describe)(&transcript));
            if let Some((first, fields)) = first.zip(json.as_object_mut()) {
                text.insert_str(0, &format!("Seats are counted from the table's seat {first}.\n"));
                fields.insert("first_seat".into(), first.index().into());
            }
            self.reports.push(GameReport { text, json, is_finished, decisions, log: None });
        }
    }
}
