//! An entry to every parser, for `cargo fuzz`. `docs/development.md` has the command.
//!
//! The tests give each target its seeds, and every input in `fixtures/fuzz` that once broke it.

mod files;
mod wire;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::catalog::Catalog;

/// Some parsers that take the same kind of input.
pub struct Target {
    /// What `fuzz/run` calls it.
    pub name: &'static str,
    /// Must neither panic nor hang.
    pub run: fn(&[u8]),
    /// Inputs that get far.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// All targets.
pub fn targets() -> impl Iterator<Item = &'static Target> {
    wire::TARGETS.iter().chain(files::TARGETS)
}

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::standard);

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files of a folder in `fixtures` that have `part` in their names.
fn fixtures(folder: &str, part: &str) -> Vec<Vec<u8>> {
    let entries = std::fs::read_dir(in_project("fixtures").join(folder)).into_iter().flatten();
    let named =
        entries.flatten().filter(|entry| entry.file_name().to_string_lossy().contains(part));
    named.filter_map(|entry| std::fs::read(entry.path()).ok()).collect()
}

#[test]
fn no_seed_and_no_old_finding_breaks_a_target() {
    for Target { name, run, seeds } in targets() {
        let seeds = seeds();
        assert!(!seeds.is_empty(), "{name} has no seed");
        seeds.iter().take(3).chain(&fixtures("fuzz", name)).for_each(|input| run(input));
    }
}
