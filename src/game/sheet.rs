//! Reads tables with named columns, as programs and spreadsheets save them.

use csv::StringRecord;

use super::NotationError;
use super::solving::{MOST_POSITIONS, ReadError};
use super::text::join;

const DELIMITERS: [u8; 4] = *b"\t,;|";
/// How far down the header may stand, under a title and notes.
const MOST_LINES_ABOVE: usize = 50;

/// The columns that were asked for and found, with their places.
type Columns<'a> = Vec<(&'a str, usize)>;

pub(crate) struct Row<'a> {
    /// Where it starts in the text, from 1.
    pub line: usize,
    columns: &'a [(&'a str, usize)],
    cells: &'a StringRecord,
}

impl Row<'_> {
    /// The cell of a column, unless it is missing or empty.
    pub(crate) fn cell(&self, column: &str) -> Option<&str> {
        let &(_, place) = self.columns.iter().find(|(name, _)| *name == column)?;
        self.cells.get(place).map(str::trim).filter(|cell| !cell.is_empty())
    }

    /// What `read` makes of a cell, if it is there. An error names the column.
    pub(crate) fn read<T>(
        &self,
        column: &str,
        read: impl FnOnce(&str) -> Result<T, NotationError>,
    ) -> Result<Option<T>, String> {
        self.cell(column).map(read).transpose().map_err(|error| format!("{column}: {error}"))
    }

    /// The lines after its first. They are part of a quoted cell, or rows that a stray quote took.
    pub(crate) fn further_lines(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().flat_map(|cell| cell.lines().skip(1))
    }

    /// Whether it is empty, a ruled line or a comment.
    fn is_filler(&self, required: &[&str]) -> bool {
        let is_ruled = |cell: &str| cell.chars().all(|c| c.is_whitespace() || "-=:+`".contains(c));
        let is_comment = self.cells.get(0).is_some_and(|cell| cell.trim_start().starts_with('#'))
            && required.iter().any(|column| self.cell(column).is_none())
            && self.further_lines().next().is_none();
        is_comment || self.cells.iter().all(is_ruled)
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true);
    // Text in memory, with rows of any length, cannot fail to be read.
    reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok)
}

/// `None` unless the cells name all `required` columns.
fn header<'a>(
    cells: &StringRecord,
    required: &[&'a str],
    optional: &[&'a str],
) -> Option<Result<Columns<'a>, ReadError>> {
    let is_padding = |c: char| c.is_whitespace() || "\u{feff}#".contains(c);
    let is_named = |cell: &str, name: &str| {
        let as_key =
            |byte: u8| if b" -".contains(&byte) { b'_' } else { byte.to_ascii_lowercase() };
        cell.trim_matches(is_padding).bytes().map(as_key).eq(name.bytes().map(as_key))
    };
    let places = |name: &'a str| {
        let named = cells.iter().enumerate().filter(move |(_, cell)| is_named(cell, name));
        named.map(move |(place, _)| (name, place))
    };
    required.iter().all(|name| places(name).next().is_some()).then(|| {
        let names = || required.iter().chain(optional);
        match names().find(|name| places(name).nth(1).is_some()) {
            Some(name) => Err(ReadError::File(format!("there are two columns `{name}`"))),
            None => Ok(names().flat_map(|name| places(name)).collect()),
        }
    })
}

/// Gives `read` each row under the header, which is the first line with all `required` columns.
/// Joined files have further headers, and each holds for the rows under it.
pub(crate) fn read_rows<T>(
    text: &str,
    required: &[&str],
    optional: &[&str],
    mut read: impl FnMut(&Row<'_>) -> T,
) -> Result<Vec<T>, ReadError> {
    let mut start = 0;
    let mut lines = text.split_inclusive('\n').take(MOST_LINES_ABOVE).enumerate();
    let first = lines.find_map(|(above, line)| {
        start += line.len();
        // Making a reader takes far longer than this look.
        let lower = line.to_ascii_lowercase();
        required
            .iter()
            .flat_map(|name| name.split('_'))
            .all(|it| lower.contains(it))
            .then_some(())?;
        let split_by =
            |it| Some((above, it, header(&records(line, it).next()?, required, optional)?));
        DELIMITERS.into_iter().find_map(split_by)
    });
    let (above, delimiter, columns) =
        first.ok_or_else(|| ReadError::NoHeader(join(required, ", ")))?;
    let (body, mut columns, mut rows) = (&text[start..], columns?, Vec::new());
    for cells in records(body, delimiter) {
        if let Some(next) = header(&cells, required, optional) {
            columns = next?;
            continue;
        }
        // The reader gives the place where it began to look, which is before any empty lines.
        let (line, byte) = cells.position().map_or((1, 0), |it| (it.line(), it.byte()));
        let skipped = body.bytes().skip(byte as usize).take_while(|&it| it == b'\n').count();
        let row =
            Row { line: above + 1 + line as usize + skipped, columns: &columns, cells: &cells };
        rows.extend((!row.is_filler(required)).then(|| read(&row)));
        if rows.len() > MOST_POSITIONS {
            return Err(ReadError::TooMany);
        }
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>, ReadError> {
        read_rows(text, &["a", "b"], &["c"], |row| format!("{}:{:?}", row.line, row.cell("b")))
    }

    #[test]
    fn rows_keep_their_lines_however_the_table_is_saved() {
        for text in [
            "\nb\ta\n1\t#x\n\n# a comment\n\ty",
            "My deals, \"all\n\"A\"; B ;c\nx; 1;\"two\nlines\"\n;;\ny\n",
            "\na,b\n#x,1\nb,a\n\n,y\n",
            "|a|b|\n|--|:-|\n|x|1|\n\n\n|y||",
        ] {
            assert_eq!(read(text).unwrap(), ["3:Some(\"1\")", "6:None"], "{text}");
        }
    }

    #[test]
    fn a_column_may_be_named_in_words() {
        let rows = read_rows("Re Seats,a-b\n1,2", &["re_seats", "a_b"], &[], |row| {
            row.cell("a_b").is_some()
        });
        assert_eq!(rows, Ok(vec![true]));
    }

    #[test]
    fn a_header_must_name_each_column_once() {
        assert!(read("a\tc\n1\t2").unwrap_err().to_string().contains("columns a, b"));
        assert!(read("a,b,c,C\n").unwrap_err().to_string().contains("two columns `c`"));
    }
}
