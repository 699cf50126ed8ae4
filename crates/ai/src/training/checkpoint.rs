//! Going on with a training that was cut short.

use ggzbot_core::Seed;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::progress::{Metric, TrainContext};
use super::schedule::{Schedule, Step};

/// The steps of a schedule, with checkpoints between them. Each step has its own random streams, so
/// a run that was resumed gives the same model as one that was not.
pub(super) struct ResumableRun {
    schedule: Schedule,
    done: u64,
    /// The readings so far, each with the count at which it was taken.
    curve: Vec<(u64, Vec<f64>)>,
}

impl ResumableRun {
    /// Also gives the state that the last checkpoint holds, if there is one and it `fits`.
    pub(super) fn open<T: DeserializeOwned>(
        schedule: Schedule,
        context: &mut TrainContext<'_>,
        fits: impl FnOnce(&T) -> bool,
    ) -> (Self, Option<T>) {
        let bytes = context.checkpoints.as_mut().and_then(|checkpoints| checkpoints.load());
        let saved = bytes.and_then(|bytes| postcard::from_bytes::<(_, _, T)>(&bytes).ok());
        match saved.filter(|(.., state)| fits(state)) {
            Some((done, curve, state)) => (Self { schedule, done, curve }, Some(state)),
            None => (Self { schedule, done: 0, curve: Vec::new() }, None),
        }
    }

    /// Reports the earlier readings again, and gives the steps that are left.
    pub(super) fn steps(
        &self,
        context: &mut TrainContext<'_>,
        measure: &dyn Fn(Seed) -> Vec<(Metric, f64)>,
    ) -> impl Iterator<Item = Step> + use<> {
        let metrics = if self.curve.is_empty() { Vec::new() } else { measure(context.seed) };
        for (done, values) in &self.curve {
            let readings = metrics.iter().zip(values).map(|(&(metric, _), &value)| (metric, value));
            context.progress(self.schedule.counting, *done, self.schedule.due, readings.collect());
        }
        let done = self.done;
        self.schedule.steps().skip_while(move |step| step.done < done)
    }

    /// Reports a step as done, and saves the state after it if that is due.
    pub(super) fn conclude(
        &mut self,
        step: &Step,
        context: &mut TrainContext<'_>,
        state: &impl Serialize,
        measure: impl FnOnce(Seed) -> Vec<(Metric, f64)>,
    ) {
        self.done = step.done + step.size;
        step.report(context, |seed| {
            let readings = measure(seed);
            self.curve.push((self.done, readings.iter().map(|&(_, value)| value).collect()));
            readings
        });
        if let Some(checkpoints) = context.checkpoints.as_mut().filter(|store| store.is_due())
            && let Ok(bytes) = postcard::to_stdvec(&(self.done, &self.curve, state))
        {
            checkpoints.save(&bytes);
        }
    }
}
