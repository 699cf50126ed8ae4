//! Takes the checksum of all that decides how the shipped strategies play. A match file keeps it,
//! so that games of two builds are mixed only if those play alike.

use std::path::Path;
use std::{fs, io};

use sha2::{Digest, Sha256};

const CRATES: [&str; 7] = ["core", "ai", "spades", "skat", "tichu", "doppelkopf", "othello"];

fn add(path: &Path, checksum: &mut Sha256) -> io::Result<()> {
    if !path.is_dir() {
        let is_ours = path.extension().is_some_and(|end| end == "rs" || end == "model");
        return if is_ours { fs::read(path).map(|bytes| checksum.update(bytes)) } else { Ok(()) };
    }
    let entries = fs::read_dir(path)?.map(|entry| entry.map(|entry| entry.path()));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| add(entry, checksum))
}

fn main() -> io::Result<()> {
    // A published package has no `crates`, but its version fixes theirs.
    let mut checksum = Sha256::new_with_prefix(env!("CARGO_PKG_VERSION"));
    println!("cargo::rerun-if-changed=build.rs");
    for folder in CRATES.map(|name| Path::new("crates").join(name)) {
        if folder.is_dir() {
            println!("cargo::rerun-if-changed={}", folder.display());
            add(&folder, &mut checksum)?;
        }
    }
    println!("cargo::rustc-env=GGZBOT_PLAY_CHECKSUM={}", hex::encode(checksum.finalize()));
    Ok(())
}
