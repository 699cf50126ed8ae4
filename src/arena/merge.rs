//! Adds up match files: the shards of one match, or several matches.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ggzbot_formats::text::{Escaped, join};
use ggzbot_formats::text_file::is_dash;

use super::Report;
use super::pool::{Pool, Roster, Round};
use super::round_reader::RoundReader;
use crate::match_file::{ReadError, Reader, Schedule, Settings, Shard};

/// How many missing shards are named.
const MOST_NAMED: usize = 50;

#[derive(Debug, thiserror::Error)]
pub(crate) enum MergeError {
    #[error("{}: {cause}", Escaped(.path.display()))]
    File { path: PathBuf, cause: ReadError },
    #[error("{} does not go with the files before it ({})", Escaped(.path.display()), Escaped(.difference))]
    Unlike { path: PathBuf, difference: String },
    #[error("no file holds a match's settings")]
    Nothing,
}

/// One shard's file.
struct Input<'a> {
    path: &'a Path,
    /// Kept open only for a pipe, since a match may have more shards than a process may open files.
    reader: Option<Reader>,
}

/// The files of one match.
struct Stored<'a> {
    /// With the length of its longest shard.
    settings: Settings,
    places: Vec<usize>,
    shards: BTreeMap<Shard, Input<'a>>,
}

#[derive(Default)]
struct Merge<'a> {
    matches: Vec<Stored<'a>>,
    roster: Roster,
    /// The settings of the files so far, once for each match and set of checksums.
    earlier: Vec<Settings>,
    problems: Vec<String>,
}

fn failed(path: &Path) -> impl Fn(ReadError) -> MergeError {
    move |cause| MergeError::File { path: path.to_owned(), cause }
}

/// Missing, repeated and unfinished parts are the report's problems, not errors.
pub(crate) fn merge(paths: &[PathBuf]) -> Result<Report, MergeError> {
    let mut merge = Merge::default();
    paths.iter().try_for_each(|path| merge.add_file(path))?;
    let Merge { matches, roster, mut problems, .. } = merge;
    let (first, is_one) =
        (&matches.first().ok_or(MergeError::Nothing)?.settings, matches.len() == 1);
    let is_sequential = matches.iter().any(|stored| stored.settings.sprt.is_some());
    let mut pool =
        Pool::new(Settings { sprt: first.sprt.filter(|_| is_one), ..first.clone() }, roster);
    let mut by_seed = BTreeMap::<u64, Vec<Stored<'_>>>::new();
    for stored in matches {
        problems.extend(stored.missing_shards(is_one));
        by_seed.entry(stored.settings.seed).or_default().push(stored);
    }
    let seeds: Vec<u64> = by_seed.keys().copied().collect();
    for matches in by_seed.into_values() {
        let shares_deals = matches.len() > 1;
        let mut sources = matches.into_iter().flat_map(Stored::sources);
        // Matches of one seed have the same deals, so a round of them all is one observation.
        let at_once = if shares_deals { usize::MAX } else { 1 };
        while let together @ [_, ..] =
            &mut sources.by_ref().take(at_once).collect::<Result<Vec<_>, _>>()?[..]
        {
            add_rounds(together, &mut pool, is_one, &mut problems)?;
        }
    }
    let seed = seeds.first().copied().filter(|_| seeds.len() == 1);
    Ok(Report { seed, seeds, is_sequential, ..pool.report(problems) })
}

impl<'a> Merge<'a> {
    fn add_file(&mut self, path: &'a Path) -> Result<(), MergeError> {
        let Some(reader) = Reader::open(path).map_err(failed(path))? else {
            self.problems
                .push(format!("{} is empty, or cut short in its first line", path.display()));
            return Ok(());
        };
        let settings = reader.settings.clone();
        let unlike = |difference| MergeError::Unlike { path: path.to_owned(), difference };
        self.check(&settings).map_err(unlike)?;
        let places = self.roster.enter(&settings).map_err(unlike)?;
        let is_same = |stored: &Stored<'_>| {
            stored.settings.difference(&settings).is_none() && stored.places == places
        };
        let place = self.matches.iter().position(is_same).unwrap_or_else(|| {
            self.matches.push(Stored {
                settings: settings.clone(),
                places,
                shards: BTreeMap::new(),
            });
            self.matches.len() - 1
        });
        let stored = &mut self.matches[place];
        stored.settings.games = stored.settings.games.max(settings.games);
        let input =
            Input { path, reader: Some(reader).filter(|_| is_dash(path) || !path.is_file()) };
        match stored.shards.entry(settings.shard) {
            Entry::Vacant(place) => _ = place.insert(input),
            Entry::Occupied(mut copy) => {
                let (shard, other, own) = (settings.shard, copy.get().path, path.display());
                let twice =
                    format!("shard {shard} is given twice, in {} and {own}", other.display());
                self.problems.push(twice + "; it counts once");
                // Of two copies, the fuller one counts.
                let length = |path: &Path| path.metadata().map_or(0, |file| file.len());
                if length(path) > length(other) {
                    copy.insert(input);
                }
            }
        }
        Ok(())
    }

    /// All must be of one game and rules, and a name must mean the same code wherever it plays.
    fn check(&mut self, settings: &Settings) -> Result<(), String> {
        let mut is_known = false;
        for other in &self.earlier {
            other.other_conditions(settings).map_or(Ok(()), Err)?;
            let (is_same, theirs) = (other.difference(settings).is_none(), other.names());
            let shares = |is_outside: bool| {
                let mut players = settings.names().into_iter().zip(&settings.strategies);
                is_same
                    || players
                        .any(|(name, own)| own.is_outside == is_outside && theirs.contains(&name))
            };
            let change = (other.own_change(settings).filter(|_| shares(false)))
                .or_else(|| other.outside_change(settings).filter(|_| shares(true)));
            change.map_or(Ok(()), |change| Err(format!("its games were played by {change}")))?;
            is_known |= is_same && other.code == settings.code;
        }
        self.earlier.extend((!is_known).then(|| settings.clone()));
        Ok(())
    }
}

/// A shard that is being read.
struct Source<'a> {
    path: &'a Path,
    shard: Shard,
    games_due: u64,
    rounds: RoundReader,
    next: Option<(u64, Round)>,
}

impl<'a> Stored<'a> {
    fn missing_shards(&self, is_only_match: bool) -> Option<String> {
        let count = self.settings.shard.count;
        let all = (1..=count).map(|number| Shard { number, count });
        let missing = name_missing(
            &all.filter(|shard| !self.shards.contains_key(shard)).collect::<Vec<_>>(),
        )?;
        let other = self.shards.values().next().filter(|_| !is_only_match);
        Some(
            missing
                + &other
                    .map(|other| format!(", beside {}", other.path.display()))
                    .unwrap_or_default(),
        )
    }

    /// Each is opened when it is reached.
    fn sources(self) -> impl Iterator<Item = Result<Source<'a>, MergeError>> {
        self.shards.into_iter().map(move |(shard, Input { path, reader })| {
            let reopened = || Reader::open(path)?.ok_or(ReadError::Foreign);
            let reader = reader.map_or_else(reopened, Ok).map_err(failed(path))?;
            let games_due =
                Schedule::new(&Settings { shard, ..self.settings.clone() }).games_in_shard();
            let mut rounds = RoundReader::new(reader, self.places.clone());
            Ok(Source {
                path,
                shard,
                games_due,
                next: rounds.next().map_err(failed(path))?,
                rounds,
            })
        })
    }
}

fn add_rounds(
    sources: &mut [Source<'_>],
    pool: &mut Pool,
    is_only_match: bool,
    problems: &mut Vec<String>,
) -> Result<(), MergeError> {
    let mut repeating = BTreeSet::new();
    while let Some(number) = sources.iter().filter_map(|source| Some(source.next.as_ref()?.0)).min()
    {
        let mut round = Round::new();
        for source in sources.iter_mut() {
            let Some((_, own)) = source.next.take_if(|(own, _)| *own == number) else { continue };
            for (pair, games) in own {
                match round.entry(pair) {
                    Entry::Vacant(place) => _ = place.insert(games),
                    Entry::Occupied(_) => _ = repeating.insert(source.path),
                }
            }
            source.next = source.rounds.next().map_err(failed(source.path))?;
        }
        pool.add(round, is_only_match.then_some(number - 1));
    }
    problems.extend(repeating.into_iter().map(|path| {
        format!(
            "{} has a pair play the same deals as another file; those count once",
            path.display()
        )
    }));
    for Source { path, shard, games_due, rounds, .. } in sources {
        if let Some(count) = rounds.count_unless_settled().filter(|count| count < games_due) {
            let which =
                if *shard == Shard::WHOLE { String::new() } else { format!(" (shard {shard})") };
            problems.push(format!(
                "{}{which} is unfinished: it has {count} of {games_due} games",
                path.display()
            ));
        }
    }
    Ok(())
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
