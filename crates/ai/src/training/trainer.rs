//! The trainers that `ggzbot train` offers by name.

use ggzbot_core::{OptionInfo, Options, SpecError, split_spec};
use ggzbot_formats::text::suggest;
use serde::Serialize;

use super::progress::TrainContext;
use crate::model::{Model, pack};

/// A way to make one kind of model.
#[derive(Serialize)]
pub struct Trainer {
    /// The name that the command takes.
    pub name: &'static str,
    /// One line for the list of models.
    pub summary: &'static str,
    /// What it can be told.
    pub options: &'static [OptionInfo],
    /// Checks the options, before any work is done.
    #[serde(skip)]
    pub configure: fn(&Options) -> Result<TrainingJob, SpecError>,
}

/// Trains on the current rayon pool, and returns the model file's bytes.
pub type TrainingJob = Box<dyn FnOnce(&mut TrainContext<'_>) -> Vec<u8> + Send>;

/// The job that makes a model and packs it.
pub fn job<M: Model>(
    train: impl FnOnce(&mut TrainContext<'_>) -> M + Send + 'static,
) -> TrainingJob {
    Box::new(move |context| pack(&train(context), context.command))
}

/// Reads `NAME[:key=value,...]`. Also gives that form with every option written out.
pub fn prepare(trainers: &[Trainer], spec: &str) -> Result<(TrainingJob, String), SpecError> {
    let (name, options) = split_spec(spec);
    let trainer = trainers.iter().find(|trainer| trainer.name == name).ok_or_else(|| {
        let advice = suggest(name, trainers.iter().map(|trainer| trainer.name));
        SpecError(format!("this game has no model `{name}`; {advice}"))
    })?;
    let options = Options::read(name, trainer.options, options)?;
    Ok(((trainer.configure)(&options)?, options.in_full(name)))
}
