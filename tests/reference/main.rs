//! Checks against results from outside the project, in the folder that `GGZBOT_REFERENCE` names.

// Clippy counts only `#[test]` functions as test code, and not their helpers.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod doppelkopf;
mod ggz;
mod othello;
mod skat;
mod spades;
mod tichu;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// The files of a folder whose names end in `suffix`.
fn files(folder: &str, suffix: &str) -> Vec<PathBuf> {
    let root = std::env::var_os("GGZBOT_REFERENCE").expect("GGZBOT_REFERENCE is not set");
    let folder = PathBuf::from(root).join(folder);
    let entries =
        std::fs::read_dir(&folder).unwrap_or_else(|e| panic!("{}: {e}", folder.display()));
    let paths = entries.map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.to_string_lossy().ends_with(suffix)).collect();
    assert!(!paths.is_empty(), "{} has no *{suffix}", folder.display());
    paths
}

type Row = BTreeMap<String, String>;

/// The rows of every table in a game's folder that has all of these columns.
fn rows(game: &str, columns: &[&str]) -> Vec<Row> {
    let mut rows = Vec::new();
    for path in files(game, ".tsv") {
        let text = std::fs::read_to_string(&path).unwrap();
        let lines =
            text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
        let mut lines = lines.map(|line| line.split('\t').map(|cell| cell.trim().to_owned()));
        let header: Vec<String> = lines.next().into_iter().flatten().collect();
        if columns.iter().all(|column| header.iter().any(|name| name == column)) {
            rows.extend(lines.map(|cells| header.iter().cloned().zip(cells).collect::<Row>()));
        }
    }
    assert!(!rows.is_empty(), "{game} has no table with the columns {columns:?}");
    rows
}

fn numbers(cell: &str) -> Vec<i32> {
    cell.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

/// What the binary prints with `--json` after these arguments. It must succeed.
fn answers(arguments: &[&str], file: &Path) -> Vec<Value> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ggzbot"));
    let output = command.args(arguments).arg(file).arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

/// The same, for a file with this text.
fn answers_to(arguments: &[&str], text: &str) -> Vec<Value> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    answers(arguments, file.path())
}

/// The value that `solve` gives for each row, of which it sees only these columns.
fn solve(game: &str, rows: &[Row], columns: &[&str], flags: &[&str]) -> Vec<i64> {
    let line =
        |row: &Row| Vec::from_iter(columns.iter().map(|&name| &*row[name])).join("\t") + "\n";
    let table = columns.join("\t") + "\n" + &rows.iter().map(line).collect::<String>();
    let answers = answers_to(&[&["solve", game], flags].concat(), &table);
    assert_eq!(answers.len(), rows.len());
    answers.iter().map(|answer| answer["value"].as_i64().unwrap()).collect()
}
