//! Training. A trainer reports to a callback and returns a model, so it knows no file or plot.

mod episode;
mod generate;
mod progress;
mod schedule;
mod self_play;
mod trainer;

pub use episode::{Episode, RatedMove};
pub use generate::generate;
pub use progress::{Diagram, Metric, Series, TrainContext, TrainingProgress, mean};
pub use schedule::{Schedule, Step};
pub use self_play::SelfPlayTrainer;
pub use trainer::{Trainer, TrainingJob, job, prepare};
