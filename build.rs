//! Takes the checksum of all that decides how the shipped strategies play. A match file keeps it,
//! so that games of two builds are mixed only if those play alike.

use std::path::Path;
use std::{fs, io};

use sha2::{Digest, Sha256};

const FOLDERS: [&str; 4] = ["models", "src/cards", "src/game", "src/games"];

fn add(path: &Path, checksum: &mut Sha256) -> io::Result<()> {
    if !path.is_dir() {
        let is_ours = path.extension().is_some_and(|it| it == "rs" || it == "model");
        return if is_ours { fs::read(path).map(|it| checksum.update(it)) } else { Ok(()) };
    }
    let entries = fs::read_dir(path)?.map(|entry| entry.map(|it| it.path()));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| add(entry, checksum))
}

fn main() -> io::Result<()> {
    let mut checksum = Sha256::new();
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        add(Path::new(folder), &mut checksum)?;
    }
    println!("cargo::rustc-env=GGZBOT_PLAY_CHECKSUM={}", hex::encode(checksum.finalize()));
    Ok(())
}
