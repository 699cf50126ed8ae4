//! What training produces. `protocols/model-file.md` describes the file.

mod format;
mod learning_file;
mod store;

use std::sync::{Arc, OnceLock};

pub use format::{FormatError, is_of_kind, pack, unpack};
use ggzbot_core::{Options, SpecError};
pub use learning_file::{Additive, LearningFile, save_learning_files};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use store::{FileError, checksum, load, read_of_kind};

/// The contents of a model file. Its serde form is part of the format.
pub trait Model: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The game and the trainer, such as `spades/table`.
    const KIND: &'static str;

    /// Whether the parts fit together, so that using it cannot panic.
    fn is_sound(&self) -> bool {
        true
    }
}

/// A model that is compiled in. It is unpacked when it is first needed.
pub struct Shipped<M> {
    bytes: &'static [u8],
    model: OnceLock<Result<Arc<M>, SpecError>>,
}

impl<M: Model> Shipped<M> {
    /// The bytes of a model file.
    pub const fn new(bytes: &'static [u8]) -> Self {
        Self { bytes, model: OnceLock::new() }
    }

    /// The model, which all callers share.
    pub fn get(&self) -> Result<Arc<M>, SpecError> {
        let broken = |error| SpecError(format!("the shipped model {}: {error}", M::KIND));
        let unpacked = || unpack(self.bytes).map(|(model, _)| Arc::new(model)).map_err(broken);
        self.model.get_or_init(unpacked).clone()
    }

    /// The model in the file that `option` names, or else this one.
    pub fn unless(&self, options: &Options, option: &str) -> Result<Arc<M>, SpecError> {
        options.path(option).map_or_else(|| self.get(), |path| Ok(Arc::new(load(path)?.0)))
    }
}

#[cfg(test)]
mod tests;
