//! A Python object as a strategy.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use ggzbot::game::{Answer, Ask, BotRng, COMMAND, Fault, Seat, SpecError, Strategy, StrategyDef};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::blocking::lock;
use crate::classes::PyView;
use crate::parts::Shipped;
use crate::position::{SeatKnowledge, Told};

/// The Python players of a match.
#[derive(Default)]
pub(crate) struct Bots {
    /// Each has a label, and makes a function from a view to an action for one seat of one game.
    pub makers: Vec<(String, Py<PyAny>)>,
    /// The first exception that one of them has raised.
    pub error: Mutex<Option<PyErr>>,
    /// Whether that is a wish to end the program, which goes before any other.
    pub wants_exit: AtomicBool,
}

/// The strategy `python:LABEL`.
pub(crate) fn strategy<G: Shipped>(bots: Arc<Bots>) -> StrategyDef<G> {
    let def =
        StrategyDef::of_factory("python", "An object of this Python program", move |options| {
            let (label, bots): (String, _) = (options.get(COMMAND)?, bots.clone());
            let maker = bots.makers.iter().position(|(own, _)| *own == label);
            let maker =
                maker.ok_or_else(|| SpecError("a Python bot is given as an object".into()))?;
            Ok(move || Bot::<G> {
                bots: bots.clone(),
                maker,
                decide: None,
                told: Told { rules: G::Rules::default(), seat: Seat::FIRST, events: Vec::new() },
            })
        });
    def.takes_command()
}

struct Bot<G: Shipped> {
    bots: Arc<Bots>,
    maker: usize,
    decide: Option<Py<PyAny>>,
    told: Told<G>,
}

impl<G: Shipped> Bot<G> {
    fn ask(&mut self, py: Python<'_>, view: PyView) -> PyResult<String> {
        let decide = match &self.decide {
            Some(decide) => decide,
            None => self.decide.insert(self.bots.makers[self.maker].1.call0(py)?),
        };
        decide.call1(py, (view,))?.extract(py)
    }
}

impl<G: Shipped> Strategy<G> for Bot<G> {
    fn begin(&mut self, view: &G::View) {
        let (seat, rules) = (G::PRESENTATION.place)(view);
        self.told = Told { rules: rules.clone(), seat, events: Vec::new() };
    }

    fn observe(&mut self, event: &G::Event) {
        self.told.events.push(event.clone());
    }

    fn decide(&mut self, view: &G::View, ask: &Ask<G>, rng: &mut BotRng) -> Answer<G> {
        let Told { rules, seat, events } = &self.told;
        let told = Told::<G> { rules: rules.clone(), seat: *seat, events: events.clone() };
        // The number that the bot protocol sends, so that a bot plays alike under `exec:`.
        let seed = (rng.bits() >> 32) as u32;
        let view = PyView::new(SeatKnowledge::of(view.clone(), told), ask.legal.to_vec());
        let answer = Python::try_attach(|py| {
            self.ask(py, view.asked(seed, ask.deadline)).map_err(|error| {
                let fault = Fault::Failed(error.to_string());
                let mut first = lock(&self.bots.error);
                let is_exit = !error.is_instance_of::<PyException>(py);
                if first.is_none() || is_exit && !self.bots.wants_exit.load(Ordering::Relaxed) {
                    *first = Some(error);
                }
                self.bots.wants_exit.fetch_or(is_exit, Ordering::Relaxed);
                fault
            })
        });
        let text = answer.ok_or_else(|| Fault::Failed("Python is ending".into()))??;
        let action = text.parse().map_err(|_| Fault::Illegal(format!("`{text:.60}`")))?;
        ask.locate(&action).map(|_| action)
    }
}
