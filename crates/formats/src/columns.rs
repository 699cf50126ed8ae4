//! Which cell of a table's header names which column.
//!
//! A column that is passed over leaves a default in its place, and so gives a wrong result. So a
//! column is also known by its synonyms, and a name that is nearly a known one is refused.

use csv::StringRecord;

pub(crate) const ID: &str = "id";
/// Words that leave a name's meaning as it is, as in `first player` and `trump suit`.
const FILLER_WORDS: [&str; 22] = [
    "seat", "player", "position", "pos", "index", "idx", "opening", "current", "open", "card",
    "cards", "suit", "type", "to", "on", "in", "the", "who", "is", "so", "far", "already",
];
/// A shorter name is too often one letter away from another word.
const SHORTEST_MISTYPED: usize = 5;
/// These are one letter away from a column's name, and mean something else.
const OTHER_WORDS: [&str; 2] = ["tricks", "token"];
/// A short name with one of these words is about that, as in `leader id` and `final contract`.
const TELLING_WORDS: [&str; 5] = ["leader", "declarer", "contract", "trump", "trumps"];
const MOST_TELLING_WORDS: usize = 3;
/// How many of the columns that are passed over the log names.
const MOST_NAMED: usize = 12;

/// For a column, the other names that mean it.
pub type Synonyms = &'static [(&'static str, &'static [&'static str])];

/// The names of the columns that a reader knows, beside `id`.
pub struct Columns {
    /// A header names all of these.
    pub required: &'static [&'static str],
    /// A header may name these.
    pub optional: &'static [&'static str],
    /// Other names for either kind.
    pub synonyms: Synonyms,
}

/// What a header says.
pub(crate) struct Layout {
    /// The known columns that it has. One under its own name comes before its synonyms.
    pub places: Vec<Place>,
    /// The other columns, if one of them could be a known one that it lacks.
    pub ignored: Vec<String>,
}

/// Where a known column stands.
pub(crate) struct Place {
    pub column: &'static str,
    pub index: usize,
    /// The column's own name, or the synonym as the header has it.
    pub title: String,
}

/// A name without a remark in brackets.
fn name(cell: &str) -> &str {
    cell.split(['(', '[']).next().unwrap_or_default()
}

/// Only letters and digits count.
fn key(cell: &str) -> impl Iterator<Item = char> {
    let letters = name(cell).chars().filter(|letter| letter.is_alphanumeric());
    letters.map(|letter| letter.to_ascii_lowercase())
}

/// The words that are no fillers, in lower case. A capital after a small letter starts a word.
fn words(cell: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in name(cell).chars().take(100) {
        spaced.extend((letter.is_uppercase() && last.is_lowercase()).then_some(' '));
        spaced.push(letter.to_ascii_lowercase());
        last = letter;
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric());
    let is_kept = |word: &&str| !word.is_empty() && !FILLER_WORDS.contains(word);
    words.filter(is_kept).map(str::to_owned).collect()
}

/// Whether a name seems to be a slip for a column's.
fn is_mistyped(name: &str, column: &str) -> bool {
    let column: String = key(column).collect();
    column.len() >= SHORTEST_MISTYPED
        && name.chars().next() == column.chars().next()
        && !OTHER_WORDS.contains(&name)
        && strsim::damerau_levenshtein(name, &column) == 1
}

impl Columns {
    /// The column's own name, and then its synonyms.
    fn names(&self, column: &'static str) -> impl Iterator<Item = &'static str> {
        let synonyms = self.synonyms.iter().filter(move |(own, _)| *own == column);
        [column].into_iter().chain(synonyms.flat_map(|(_, names)| names.iter().copied()))
    }

    /// The required columns that a line lacks, wherever its cells end.
    pub(crate) fn missing_in(&self, line: &str) -> Vec<&'static str> {
        let letters =
            line.to_ascii_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let is_there = |name: &str| letters.contains(&key(name).collect::<String>());
        self.required.iter().copied().filter(|&column| !self.names(column).any(is_there)).collect()
    }

    /// `None` unless the cells name all required columns.
    pub(crate) fn places(&self, cells: &StringRecord) -> Option<Result<Layout, String>> {
        let is_there = |name| cells.iter().any(|cell| key(cell).eq(key(name)));
        let is_header = self.required.iter().all(|&column| self.names(column).any(is_there));
        is_header.then(|| self.locate(cells))
    }

    fn locate(&self, cells: &StringRecord) -> Result<Layout, String> {
        let columns = || self.required.iter().chain(self.optional).copied();
        let mut places: Vec<Place> = Vec::new();
        for (index, cell) in cells.iter().enumerate() {
            if let Some(column) = columns().chain([ID]).find(|column| key(cell).eq(key(column))) {
                if places.iter().any(|place| place.column == column) {
                    return Err(format!("there are two columns `{column}`"));
                }
                places.push(Place { column, index, title: column.to_owned() });
            }
        }
        let own: Vec<usize> = places.iter().map(|place| place.index).collect();
        let mut unknown = Vec::new();
        for (index, cell) in cells.iter().enumerate().filter(|(index, _)| !own.contains(index)) {
            let (words, title) = (words(cell), format!("{:.40}", cell.trim()));
            let core = words.concat();
            let is_meant = |name| key(cell).eq(key(name)) || core.chars().eq(key(name));
            let is_told = |name| {
                TELLING_WORDS.contains(&name)
                    && words.len() <= MOST_TELLING_WORDS
                    && words.iter().any(|word| word == name)
            };
            let is_absent = |column: &&str| places.iter().all(|place| place.column != *column);
            let meant = columns().chain([ID]).find(|&column| self.names(column).any(is_meant));
            let told = || columns().filter(is_absent).find(|&own| self.names(own).any(is_told));
            match meant.or_else(told) {
                Some(column) => places.push(Place { column, index, title }),
                None if !core.is_empty() => unknown.push((core, title)),
                None => {}
            }
        }
        let absent =
            || self.optional.iter().filter(|&&column| places.iter().all(|at| at.column != column));
        for (core, title) in &unknown {
            if let Some(column) = absent().find(|column| is_mistyped(core, column)) {
                return Err(format!("the column `{title}` is not known; did you mean `{column}`?"));
            }
        }
        let ignored = unknown.into_iter().map(|(_, title)| title).take(MOST_NAMED).collect();
        Ok(Layout { ignored: if absent().next().is_some() { ignored } else { Vec::new() }, places })
    }
}
