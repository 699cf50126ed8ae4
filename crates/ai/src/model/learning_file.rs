//! A model file to which a strategy adds while it plays.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::Duration;

use ggzbot_formats::whole_file::{check_writable, lock, replace};

use super::{FileError, Model, load, pack};

const FIRST_SAVE: Duration = Duration::from_secs(1);
const SAVE_INTERVAL: Duration = Duration::from_secs(30);

/// Every learning file of the process, since a command may end while threads still hold some.
static OPEN: Mutex<Vec<Arc<dyn Save>>> = Mutex::new(Vec::new());

/// A model that is a sum of counts, so that two can be added. The default is zero.
pub trait Additive: Model + Clone + Default {
    /// Whether it has seen nothing.
    fn is_empty(&self) -> bool;
    /// Adds what another has seen.
    fn merge(&mut self, additions: &Self);
}

/// Keeps what is learned and adds it to the file in the background, and once more when it is
/// dropped. Each save starts from the file as it is then, so several learners can share one.
pub struct LearningFile<M: Additive> {
    file: Arc<SharedFile<M>>,
    saver: Once,
}

struct SharedFile<M> {
    path: PathBuf,
    /// What the file held at first, or is to start with, and the command behind that.
    start: (Arc<M>, String),
    unsaved: Mutex<M>,
    saving: Mutex<()>,
}

trait Save: Send + Sync {
    fn save(&self) -> Result<(), FileError>;
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<M: Additive> LearningFile<M> {
    /// A file that does not exist will start as `base`. Nothing is written before an update.
    pub fn open(path: &Path, base: Arc<M>) -> Result<Self, FileError> {
        check_writable(path).map_err(|error| FileError::Write(path.into(), error))?;
        let start = match load(path) {
            Ok((model, command)) => (Arc::new(model), command),
            Err(error) if error.is_absence() => (base, "learn=FILE".to_owned()),
            Err(error) => return Err(error),
        };
        let (unsaved, saving) = Default::default();
        let file = Arc::new(SharedFile { path: path.into(), start, unsaved, saving });
        locked(&OPEN).push(file.clone());
        Ok(Self { file, saver: Once::new() })
    }

    /// What was known when it was opened.
    pub fn start(&self) -> &M {
        &self.file.start.0
    }

    /// Adds to what the next save writes.
    pub fn update(&self, write: impl FnOnce(&mut M)) {
        write(&mut locked(&self.file.unsaved));
        self.saver.call_once(|| {
            let file = Arc::downgrade(&self.file);
            let keep_saving = move || {
                thread::sleep(FIRST_SAVE);
                while file.upgrade().map(|file| file.save_or_warn()).is_some() {
                    thread::sleep(SAVE_INTERVAL);
                }
            };
            if let Err(error) = thread::Builder::new().spawn(keep_saving) {
                tracing::warn!("what is learned will be saved only at the end: {error}");
            }
        });
    }
}

impl<M: Additive> Drop for LearningFile<M> {
    fn drop(&mut self) {
        // After a failure it stays open, for `save_learning_files` to try again and report.
        if self.file.save().is_ok() {
            locked(&OPEN)
                .retain(|open| !std::ptr::addr_eq(Arc::as_ptr(open), &raw const *self.file));
        }
    }
}

impl<M: Additive> SharedFile<M> {
    fn save_or_warn(&self) {
        if let Err(error) = self.save() {
            tracing::warn!("{error}; what was learned is kept for the next try");
        }
    }

    fn add_to_file(&self, additions: &M) -> Result<(), FileError> {
        let _lock = lock(&self.path);
        let (mut model, command) = match load(&self.path) {
            Err(error) if error.is_absence() => (M::clone(&self.start.0), self.start.1.clone()),
            stored => stored?,
        };
        model.merge(additions);
        replace(&self.path, &pack(&model, &command))
            .map_err(|error| FileError::Write(self.path.clone(), error))
    }
}

impl<M: Additive> Save for SharedFile<M> {
    fn save(&self) -> Result<(), FileError> {
        let _turn = locked(&self.saving);
        let additions = std::mem::take(&mut *locked(&self.unsaved));
        if additions.is_empty() {
            return Ok(());
        }
        self.add_to_file(&additions).inspect_err(|_| locked(&self.unsaved).merge(&additions))
    }
}

/// Saves every learning file, and gives the first failure. A command calls it before it exits.
pub fn save_learning_files() -> Result<(), FileError> {
    let open = locked(&OPEN).clone();
    let results: Vec<_> = open.iter().map(|file| file.save()).collect();
    results.into_iter().collect()
}
