//! Adds up the files of a match's shards.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ggzbot_formats::text::{Escaped, join};

use super::Report;
use super::summary::Summary;
use crate::match_file::{ReadError, Reader, Settings, Shard};

/// How many missing shards are named.
const MOST_NAMED: usize = 50;

#[derive(Debug, thiserror::Error)]
pub(crate) enum MergeError {
    #[error("{}: {cause}", Escaped(.path.display()))]
    File { path: PathBuf, cause: ReadError },
    #[error("{} is not of the same match as {} ({})", Escaped(.path.display()), Escaped(.first.display()), Escaped(.difference))]
    OtherMatch { path: PathBuf, first: PathBuf, difference: String },
    #[error("no file holds a match's settings")]
    Nothing,
}

/// Missing, repeated and unfinished shards are the report's problems, not errors.
pub(crate) fn merge(paths: &[PathBuf]) -> Result<Report, MergeError> {
    let mut whole: Option<(&Path, Summary)> = None;
    let (mut seen, mut problems) = (BTreeMap::new(), Vec::new());
    // The settings of the files so far, once for each set of checksums.
    let mut earlier = Vec::new();
    // Of two copies of a shard, the fuller one counts.
    let mut paths: Vec<_> = paths.iter().collect();
    paths.sort_by_cached_key(|path| Reverse(path.metadata().map_or(0, |file| file.len())));
    for path in paths {
        let name = path.display();
        let failed = |cause| MergeError::File { path: path.clone(), cause };
        let Some(mut reader) = Reader::open(path).map_err(failed)? else {
            problems.push(format!("{name} is empty, or cut short in its first line"));
            continue;
        };
        let (first, summary) =
            whole.get_or_insert_with(|| (path, Summary::new(reader.settings.clone())));
        let difference = summary.settings.difference(&reader.settings).or_else(|| {
            let change = earlier.iter().find_map(|other: &Settings| other.change(&reader.settings));
            change.map(|change| format!("its games were played by {change}"))
        });
        if let Some(difference) = difference {
            let (path, first) = (path.clone(), first.to_path_buf());
            return Err(MergeError::OtherMatch { path, first, difference });
        }
        if earlier.iter().all(|other| other.code != reader.settings.code) {
            earlier.push(reader.settings.clone());
        }
        let shard = reader.settings.shard;
        if let Some(copy) = seen.get(&shard) {
            let problem = format!("shard {shard} is given twice, in {copy} and {name}");
            problems.push(problem + "; it counts once");
            continue;
        }
        seen.insert(shard, name.to_string());
        while let Some(record) = reader.next().map_err(failed)? {
            summary.add(record);
        }
        let (count, due) = (reader.count, reader.schedule.games_in_shard());
        if count < due && !summary.is_settled() {
            let which =
                if shard == Shard::WHOLE { String::new() } else { format!(" (shard {shard})") };
            problems.push(format!("{name}{which} is unfinished: it has {count} of {due} games"));
        }
        summary.drop_open_round();
    }
    let (_, summary) = whole.ok_or(MergeError::Nothing)?;
    let count = summary.settings.shard.count;
    let missing =
        (1..=count).map(|number| Shard { number, count }).filter(|shard| !seen.contains_key(shard));
    problems.extend(name_missing(&missing.collect::<Vec<_>>()));
    Ok(Report::new(&summary, problems))
}

fn name_missing(shards: &[Shard]) -> Option<String> {
    let last = shards.last()?;
    let mut names = join(shards.iter().take(MOST_NAMED), ", ");
    if shards.len() > MOST_NAMED {
        names += &format!(" and {} more", shards.len() - MOST_NAMED);
    } else if last.number == last.count {
        names += &format!(" (also written 0/{})", last.count);
    }
    Some(format!("missing {}: {names}", if shards.len() == 1 { "shard" } else { "shards" }))
}
