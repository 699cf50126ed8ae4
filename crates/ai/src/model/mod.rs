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
pub use store::{Either, FileError, checksum, load, load_either, read_of_kind};

use crate::{Agent, WideLayout};

/// The contents of a model file. Its serde form is part of the format.
pub trait Model: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The game and the trainer, such as `spades/table`.
    const KIND: &'static str;

    /// Whether the parts fit together, so that using it cannot panic.
    fn is_sound(&self) -> bool {
        true
    }
}

/// A small policy above which a wide net can be trained.
pub trait Extensible: Model + WideLayout {
    /// The kind of a model that has both, such as `spades/expert`.
    const AGENT_KIND: &'static str;
}

impl<P: Extensible> Model for Agent<P> {
    const KIND: &'static str = P::AGENT_KIND;

    fn is_sound(&self) -> bool {
        self.policy.is_sound() && self.net.fits(P::SHAPE)
    }
}

impl<P: Extensible> Shipped<Agent<P>> {
    /// The agent in the file that `option` names, or else this one. A file with a small policy
    /// alone gives an agent that has no wide net.
    pub fn agent_unless(
        &self,
        options: &Options,
        option: &str,
    ) -> Result<Arc<Agent<P>>, SpecError> {
        options
            .path(option)
            .map_or_else(|| self.get(), |path| Ok(Arc::new(store::load_agent(path)?)))
    }

    /// Whose wide net locates the hidden cards for an agent: its own, or else this one's.
    pub fn locator_for(&self, agent: &Arc<Agent<P>>) -> Result<Arc<Agent<P>>, SpecError> {
        if agent.net.is_empty() { self.get() } else { Ok(agent.clone()) }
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
