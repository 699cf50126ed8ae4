//! Which cell of a table's header names which column.
//!
//! A column that is passed over leaves a default in its place, and so gives a wrong result. So a
//! column is also known by its synonyms, and a name that is nearly a known one is refused.

use csv::StringRecord;

pub(super) const ID: &str = "id";
/// Words that leave a name's meaning as it is, as in `first player` and `trump suit`.
const FILLER_WORDS: [&str; 22] = [
    "seat", "player", "position", "pos", "index", "idx", "opening", "current", "open", "card",
    "cards", "suit", "type", "to", "on", "in", "the", "who", "is", "so", "far", "already",
];
/// A shorter name is too often one letter away from another word.
const SHORTEST_MISTYPED: usize = 5;

/// For a column, the other names that mean it.
pub(crate) type Synonyms = &'static [(&'static str, &'static [&'static str])];

/// The names of the columns that a reader knows, beside `id`.
pub(crate) struct Columns {
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
    pub synonyms: Synonyms,
}

/// Where a known column stands.
pub(super) struct Place {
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
    name(cell).chars().filter(|it| it.is_alphanumeric()).map(|it| it.to_ascii_lowercase())
}

/// The key of the words that are no fillers. A capital after a small letter starts a word.
fn core(cell: &str) -> String {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in name(cell).chars().take(100) {
        spaced.extend((letter.is_uppercase() && last.is_lowercase()).then_some(' '));
        spaced.push(letter.to_ascii_lowercase());
        last = letter;
    }
    spaced.split(|it: char| !it.is_alphanumeric()).filter(|it| !FILLER_WORDS.contains(it)).collect()
}

impl Columns {
    /// The column's own name, and then its synonyms.
    fn names(&self, column: &'static str) -> impl Iterator<Item = &'static str> {
        let synonyms = self.synonyms.iter().filter(move |(own, _)| *own == column);
        [column].into_iter().chain(synonyms.flat_map(|(_, names)| names.iter().copied()))
    }

    /// The required columns that a line lacks, wherever its cells end.
    pub(super) fn missing_in(&self, line: &str) -> Vec<&'static str> {
        let letters = line.to_ascii_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        let is_there = |name: &str| letters.contains(&key(name).collect::<String>());
        self.required.iter().copied().filter(|&it| !self.names(it).any(is_there)).collect()
    }

    /// `None` unless the cells name all required columns.
    pub(super) fn places(&self, cells: &StringRecord) -> Option<Result<Vec<Place>, String>> {
        let is_there = |name| cells.iter().any(|cell| key(cell).eq(key(name)));
        self.required.iter().all(|&it| self.names(it).any(is_there)).then(|| self.locate(cells))
    }

    fn locate(&self, cells: &StringRecord) -> Result<Vec<Place>, String> {
        let columns = || self.required.iter().chain(self.optional).copied();
        let mut places: Vec<Place> = Vec::new();
        for (index, cell) in cells.iter().enumerate() {
            if let Some(column) = columns().chain([ID]).find(|it| key(cell).eq(key(it))) {
                if places.iter().any(|place| place.column == column) {
                    return Err(format!("there are two columns `{column}`"));
                }
                places.push(Place { column, index, title: column.to_owned() });
            }
        }
        let own: Vec<usize> = places.iter().map(|place| place.index).collect();
        let mut unknown = Vec::new();
        for (index, cell) in cells.iter().enumerate().filter(|(it, _)| !own.contains(it)) {
            let (core, title) = (core(cell), format!("{:.40}", cell.trim()));
            let is_meant = |name| key(cell).eq(key(name)) || core.chars().eq(key(name));
            match columns().chain([ID]).find(|&it| self.names(it).any(is_meant)) {
                Some(column) => places.push(Place { column, index, title }),
                None if core.len() + 1 >= SHORTEST_MISTYPED => unknown.push((core, title)),
                None => {}
            }
        }
        let absent = || self.optional.iter().filter(|&&it| places.iter().all(|at| at.column != it));
        let mistyped = unknown.iter().find_map(|(core, title)| {
            let is_near = |name: &&&str| {
                let name: String = key(name).collect();
                // `tricks` are a result, and no slip for `trick`.
                name.len() >= SHORTEST_MISTYPED
                    && core != "tricks"
                    && strsim::damerau_levenshtein(core, &name) == 1
            };
            Some(format!(
                "the column `{title}` is not known; did you mean `{}`?",
                absent().find(is_near)?
            ))
        });
        mistyped.map_or(Ok(places), Err)
    }
}
