//! Training in steps.

use ggzbot_core::Seed;

use super::progress::{Metric, TrainContext};

/// Training in steps of equal size, with measurements at even distances.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// What is counted, such as `hands`.
    pub counting: &'static str,
    /// How many there are in all.
    pub due: u64,
    /// How many make one step.
    pub per_step: u64,
    /// How often the model is measured.
    pub measurements: u64,
}

impl Schedule {
    /// The steps, in order.
    pub fn steps(self) -> impl Iterator<Item = Step> {
        (0..self.due.div_ceil(self.per_step)).map(move |number| {
            let done = number * self.per_step;
            Step { schedule: self, done, size: self.per_step.min(self.due - done) }
        })
    }
}

/// One step of a [`Schedule`].
pub struct Step {
    schedule: Schedule,
    /// How many came before it.
    pub done: u64,
    /// How many it has.
    pub size: u64,
}

impl Step {
    /// The share of the training that is yet to come, this step included.
    pub fn left(&self) -> f32 {
        1.0 - self.done as f32 / self.schedule.due as f32
    }

    /// Reports the step as done. If a measurement is due, `measure` makes it, from a seed that is
    /// the same each time and that no training uses.
    pub fn report(
        &self,
        context: &mut TrainContext<'_>,
        measure: impl FnOnce(Seed) -> Vec<(Metric, f64)>,
    ) {
        let Schedule { counting, due, measurements, .. } = self.schedule;
        let done = self.done + self.size;
        let is_due = done * measurements / due > self.done * measurements / due;
        let readings =
            if is_due { measure(context.seed.derive("held out", 0)) } else { Vec::new() };
        context.progress(counting, done, due, readings);
    }
}
