//! Training. A trainer reports to a callback and returns a model, so it knows no file or plot.

mod checkpoint;
mod episode;
mod expert;
mod generate;
mod lesson;
mod progress;
mod schedule;
mod self_play;
mod trainer;

pub use episode::{Episode, RatedMove};
pub use expert::{ExpertTrainer, play_duel};
pub use generate::generate;
pub use lesson::{Lesson, PLAY_TEMPERATURE};
pub use progress::{Checkpoints, Diagram, Metric, Series, TrainContext, TrainingProgress, mean};
pub use schedule::{Schedule, Step};
pub use self_play::SelfPlayTrainer;
pub use trainer::{Trainer, TrainingJob, job, prepare};
