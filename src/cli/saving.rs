//! Files that commands write, and the checks that keep other files from being lost.

use std::path::Path;

use anyhow::{Context, bail};

use crate::game::text::Inert;
use crate::match_file::stored_format;
use crate::whole_file;

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", Inert(path.display()))
}

/// Checks that [`save`] would work, and would replace nothing but what `is_replaceable` allows.
pub(super) fn check(path: &Path, is_replaceable: impl FnOnce(&Path) -> bool) -> anyhow::Result<()> {
    let is_taken = path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    if is_taken && !is_replaceable(path) {
        let loss = stored_format(path).map(|it| format!("; that would overwrite a {it} file"));
        bail!("{} exists, and is left as it is{}", Inert(path.display()), loss.unwrap_or_default());
    }
    whole_file::check_writable(path).with_context(|| cannot_write(path))
}

pub(super) fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    whole_file::replace(path, bytes).with_context(|| cannot_write(path))
}
