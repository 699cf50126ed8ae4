//! Reads tables with named columns, as programs and spreadsheets save them.

use std::fmt::Display;

use csv::StringRecord;

use crate::columns::{Columns, ID, Layout};
use crate::text::{Escaped, NotationError, join, read_flag};
use crate::written::{MOST_LINES_ABOVE, is_comment, is_ruled};

/// The most rows or positions of a file.
pub const MOST_POSITIONS: usize = 1_000_000;
const DELIMITERS: [u8; 4] = *b"\t,;|";
/// Each cell costs memory, however short it is.
const LONGEST_ROW: usize = 1 << 20;

/// Why no position of a file can be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// An option of the call is wrong.
    #[error("{0}")]
    Setting(String),
    /// The file as a whole is wrong.
    #[error("{0}")]
    File(String),
    /// It passes [`MOST_POSITIONS`].
    #[error("it has more than {MOST_POSITIONS} rows or positions")]
    TooMany,
    /// No line names the required columns.
    #[error("no header line has the columns {0}")]
    NoHeader(String),
}

/// One position of a file, or one game of a table.
pub struct Entry<T> {
    /// The name that the file gives it.
    pub id: Option<String>,
    /// Where it starts, from 1.
    pub line: usize,
    /// What is to be solved or followed, or why it cannot be.
    pub task: Result<T, String>,
}

struct Header {
    layout: Layout,
    width: usize,
    delimiter: u8,
}

/// One row of a table, whose cells are found by the names of their columns.
pub struct Row<'a> {
    header: &'a Header,
    cells: &'a StringRecord,
}

impl Row<'_> {
    /// The cell of a column, unless it is missing or empty.
    pub fn cell(&self, column: &str) -> Option<&str> {
        self.cells_of(column).next().map(|(_, cell)| cell)
    }

    /// The cells under a column's names, each with the name as the header has it.
    fn cells_of(&self, column: &str) -> impl Iterator<Item = (&str, &str)> {
        let places = self.header.layout.places.iter().filter(move |place| place.column == column);
        places.filter_map(|place| Some((place.title.as_str(), self.cell_at(place.index)?)))
    }

    fn cell_at(&self, place: usize) -> Option<&str> {
        let mut cell = self.cells.get(place)?.trim();
        if place + 1 == self.cells.len() {
            // A spreadsheet with another delimiter adds its own empty cells.
            cell = cell.trim_end_matches([',', ';']);
        }
        // CSV takes a quote after a space for text.
        let unquoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        Some(unquoted.unwrap_or(cell).trim()).filter(|cell| !cell.is_empty())
    }

    /// What `read` makes of a cell, if it is there. An error names the column. A synonym that
    /// holds something else altogether is left aside, but one that says otherwise is an error.
    pub fn read<T: PartialEq, E: Display>(
        &self,
        column: &str,
        read: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>, String> {
        let mut cells = self.cells_of(column);
        let Some((title, cell)) = cells.next() else { return Ok(None) };
        let value = read(cell).map_err(|error| format!("{title}: {error}"))?;
        match cells.find(|(_, other)| read(other).is_ok_and(|other| other != value)) {
            Some((other, _)) => Err(format!("the columns `{title}` and `{other}` disagree")),
            None => Ok(Some(value)),
        }
    }

    /// A column of true or false. An empty cell is false.
    pub fn flag(&self, column: &str) -> Result<bool, String> {
        let flag =
            |text: &str| read_flag(text).ok_or_else(|| NotationError::new(text, "true or false"));
        Ok(self.read(column, flag)?.unwrap_or(false))
    }

    /// Refuses a value in a column that would change the result, and that we cannot heed.
    pub fn refuse(&self, column: &str, advice: &str) -> Result<(), String> {
        let is_nothing = |cell: &str| cell == "-" || read_flag(cell) == Some(false);
        let found = self.cells_of(column).find(|(_, cell)| !is_nothing(cell));
        found
            .map_or(Ok(()), |(title, _)| Err(format!("the column `{title}` is not read; {advice}")))
    }

    /// The lines after its first. They are part of a quoted cell, or rows that a stray quote took.
    fn further_lines(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().flat_map(|cell| cell.lines().skip(1))
    }

    /// A row whose `id` starts with `#` is no comment.
    fn is_filler(&self, columns: &Columns) -> bool {
        let is_lacking = |column: &&str| self.cell(column).is_none_or(is_comment);
        let is_comment =
            self.cells.get(0).is_some_and(is_comment) && columns.required.iter().any(is_lacking);
        (is_comment || self.cells.iter().all(is_ruled)) && self.further_lines().next().is_none()
    }

    /// What `read` makes of it, unless its cells may have slipped.
    fn content<T>(&self, read: impl Fn(&Row<'_>) -> Result<T, String>) -> Result<T, String> {
        let (header, delimiter) = (self.header, char::from(self.header.delimiter));
        let is_row = |line: &str| {
            line.contains(delimiter)
                && read(&Row { header, cells: &line.split(delimiter).collect() }).is_ok()
        };
        if self.further_lines().any(is_row) {
            return Err("a quote is not closed, so it takes in the rows after it".to_owned());
        }
        // Cells past the last column are harmless if they are the rest of a note.
        let is_last_known =
            header.layout.places.iter().any(|place| place.index + 1 == header.width);
        let extra = self.cells.iter().skip(header.width).find(|cell| !is_ruled(cell));
        if delimiter != '\t' && is_last_known && extra.is_some_and(|cell| !is_comment(cell)) {
            return Err(format!(
                "it has more cells than the header; put quotes around a cell with `{delimiter}`"
            ));
        }
        read(self)
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true);
    // Text in memory, with rows of any length, cannot fail to be read.
    reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok)
}

impl Columns {
    /// `None` unless the cells name all required columns.
    fn header(&self, cells: &StringRecord, delimiter: u8) -> Option<Result<Header, String>> {
        let places = self.places(cells)?;
        Some(places.map(|layout| Header { layout, width: cells.len(), delimiter }))
    }

    fn header_in(&self, line: &str) -> Option<Result<Header, String>> {
        // Making a reader takes far longer than this look.
        (line.len() <= LONGEST_ROW && self.missing_in(line).is_empty()).then_some(())?;
        DELIMITERS
            .into_iter()
            .find_map(|delimiter| self.header(&records(line, delimiter).next()?, delimiter))
    }

    /// Whether a line names all required columns.
    pub fn is_header(&self, line: &str) -> bool {
        self.header_in(line).is_some()
    }

    /// Names the line that comes nearest to a header.
    fn no_header(&self, text: &str) -> ReadError {
        let lines = (1..).zip(text.lines()).take(MOST_LINES_ABOVE);
        let nearest = lines.map(|(number, line)| (self.missing_in(line), number));
        let hint = match nearest.min_by_key(|(missing, _)| missing.len()) {
            Some((missing, line)) if missing.is_empty() => {
                format!(" (line {line} needs them alone between tabs, commas, semicolons or bars)")
            }
            Some((missing, line)) if 2 * missing.len() <= self.required.len() => {
                format!(" (line {line} lacks {})", missing.join(", "))
            }
            _ => String::new(),
        };
        ReadError::NoHeader(join(self.required, ", ") + &hint)
    }

    /// Gives `read` each row under the header, which is the first line with all required columns.
    /// Joined files have further headers, and each holds for the rows under it.
    pub fn read<T>(
        &self,
        text: &str,
        read: impl Fn(&Row<'_>) -> Result<T, String>,
    ) -> Result<Vec<Entry<T>>, ReadError> {
        let at = |line: usize, problem: String| ReadError::File(format!("line {line}: {problem}"));
        let mut body = text;
        let mut lines = (1..).zip(text.split_inclusive('\n')).take(MOST_LINES_ABOVE);
        let first = lines.find_map(|(number, line)| {
            body = &body[line.len()..];
            Some((number, self.header_in(line)?))
        });
        let (above, header) = first.ok_or_else(|| self.no_header(text))?;
        let (mut header, mut rows) = (header.map_err(|problem| at(above, problem))?, Vec::new());
        if !header.layout.ignored.is_empty() {
            let ignored = Escaped(header.layout.ignored.join("`, `"));
            let known = self.optional.join(", ");
            tracing::info!("ignoring `{ignored}`; the optional columns are {known}");
        }
        if let Some(long) = text.lines().position(|line| line.len() > LONGEST_ROW) {
            return Err(at(long + 1, format!("a row may have {} MiB", LONGEST_ROW >> 20)));
        }
        for cells in records(body, header.delimiter) {
            // The reader gives the place where it began to look, which is before any empty lines.
            let (line, byte) =
                cells.position().map_or((1, 0), |position| (position.line(), position.byte()));
            let rest = body.as_bytes().get(byte as usize..).unwrap_or_default();
            let line =
                above + line as usize + rest.iter().take_while(|&&byte| byte == b'\n').count();
            if let Some(next) = self.header(&cells, header.delimiter) {
                header = next.map_err(|problem| at(line, problem))?;
                continue;
            }
            let row = Row { header: &header, cells: &cells };
            if !row.is_filler(self) {
                let id = row.cell(ID).map(Into::into);
                rows.push(Entry { id, line, task: row.content(&read) });
            }
            if rows.len() > MOST_POSITIONS {
                return Err(ReadError::TooMany);
            }
        }
        Ok(rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COLUMNS: Columns = Columns {
        required: &["a", "b"],
        optional: &["c_d", "leader"],
        synonyms: &[("leader", &["first", "lead"])],
    };

    fn read(text: &str) -> Result<Vec<String>, String> {
        let rows = COLUMNS.read(text, |row| row.read("b", str::parse::<u8>));
        let show = |Entry { line, task, .. }| match task {
            Ok(cell) => format!("{line}:{cell:?}"),
            Err(problem) => format!("{line}:{problem}"),
        };
        Ok(rows.map_err(|error| error.to_string())?.into_iter().map(show).collect())
    }

    #[test]
    fn rows_keep_their_lines_however_the_table_is_saved() {
        for text in [
            "\nb\ta\n1\t#x\n\n# a comment\n\ty",
            "My deals, \"all\n\"A\"; B ;c\nx; 1;\"two\nlines\"\n;;\ny\n",
            "\nid,a,b\n#7,x,1\nb,a\n# one, two\n,y\n",
            "|**a**|b (0 to 9)|\n|--|:-|\n|x|1|\n\n\n|y||",
            "sep=,\n\"a\", \"b\"\n\"x\", \"1\",, # one\n\n\n\"y\", \"\"",
            "\na\tb;;\nx\t1;;\n;;\n```\ny\t;;",
            "\na,b,note\nx,1,one, two\n\n\ny",
        ] {
            assert_eq!(read(text).unwrap(), ["3:Some(1)", "6:None"], "{text}");
        }
    }

    #[test]
    fn a_column_may_be_named_in_words() {
        for name in ["C D", "c-d", "CD"] {
            let rows =
                COLUMNS.read(&format!("a,b,{name}\n1,2,3"), |row| row.read("c_d", str::parse));
            assert_eq!(rows.unwrap()[0].task, Ok(Some(3)));
        }
    }

    #[test]
    fn a_column_under_another_name_is_understood_or_refused_by_name() {
        let leader = |titles: &str, cells: &str| {
            let text = format!("a,b,{titles}\n1,2,{cells}");
            let rows = COLUMNS.read(&text, |row| row.read("leader", str::parse::<u8>));
            rows.map_err(|error| error.to_string())?.remove(0).task
        };
        for title in
            ["First", "first_player", "Opening Leader", "to lead", "leaderSeat (0-2)", "leader_id"]
        {
            assert_eq!(leader(title, "2"), Ok(Some(2)), "{title}");
        }
        for title in ["bridge_ns_lead_n", "first_name", "best lead", "dealer", "header"] {
            assert_eq!(leader(title, "2"), Ok(None), "{title}");
        }
        assert_eq!(leader("lead,leader", "AS,2"), Ok(Some(2)));
        assert_eq!(leader("leadr,first", "1,2"), Ok(Some(2)));
        for (titles, cells, problem) in [
            ("first,leader", "1,2", "the columns `leader` and `first` disagree"),
            ("lead", "AS", "lead: invalid digit"),
            ("leadre", "2", "line 1: the column `leadre` is not known; did you mean `leader`?"),
        ] {
            assert!(leader(titles, cells).unwrap_err().starts_with(problem), "{titles}");
        }
    }

    #[test]
    fn a_bad_header_or_a_huge_row_is_named_with_its_line() {
        for (text, problem) in [
            ("x\na\tc\n1\t2", "columns a, b (line 2 lacks b)"),
            ("a  b\n1  2", "(line 1 needs them alone between tabs"),
            ("a,b\n\na,b,ID,id\n", "line 3: there are two columns `id`"),
            (&format!("a,b\n1{}", ",".repeat(LONGEST_ROW)), "line 2: a row may have 1 MiB"),
        ] {
            assert!(read(text).unwrap_err().contains(problem), "{problem}");
        }
    }

    #[test]
    fn cells_that_have_slipped_are_not_read() {
        assert!(read("a,b\n1,2,3").unwrap()[0].starts_with("2:it has more cells"));
        for text in ["a,b,note\nx,1,\"big\ny,2", "a,b\n\"```\ny,2", "a,b\n\"# note\ny,2"] {
            assert!(read(text).unwrap()[0].starts_with("2:a quote is not closed"), "{text}");
        }
    }
}
