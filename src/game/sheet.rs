//! Reads tables with named columns, as programs and spreadsheets save them.

use csv::StringRecord;

use super::solving::ReadError;
use super::text::join;

const DELIMITERS: [u8; 4] = *b"\t,;|";
/// How far down the header may stand, under a title and notes.
const MOST_LINES_ABOVE: usize = 50;

pub(crate) struct Row<'a> {
    /// Where it starts in the text, from 1.
    pub line: usize,
    columns: &'a [String],
    cells: &'a StringRecord,
}

impl Row<'_> {
    /// The cell of a column, unless it is missing or empty.
    pub(crate) fn cell(&self, column: &str) -> Option<&str> {
        let place = self.columns.iter().position(|name| name == column)?;
        self.cells.get(place).map(str::trim).filter(|cell| !cell.is_empty())
    }

    /// Whether an unclosed quote has made a cell swallow the rows after it.
    pub(crate) fn is_runaway(&self) -> bool {
        let holds_row = |cell: &str| {
            let count = |line: &str, mark: u8| line.bytes().filter(|&byte| byte == mark).count();
            let is_row =
                |line| DELIMITERS.iter().any(|&it| count(line, it) + 1 >= self.columns.len());
            cell.lines().skip(1).any(is_row)
        };
        self.cells.iter().any(holds_row)
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true);
    // Text in memory, with rows of any length, cannot fail to be read.
    reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok)
}

fn names(record: &StringRecord) -> Vec<String> {
    let is_padding = |c: char| c.is_whitespace() || "\u{feff}#".contains(c);
    record.iter().map(|name| name.trim_matches(is_padding).to_lowercase()).collect()
}

/// Gives `read` each row under the header, which is the first line with all `required` columns.
/// Rows that are empty or repeat the header are passed over.
pub(crate) fn read_rows<T>(
    text: &str,
    required: &[&str],
    mut read: impl FnMut(&Row<'_>) -> T,
) -> Result<Vec<T>, ReadError> {
    let count = |columns: &[String], name: &str| columns.iter().filter(|it| *it == name).count();
    let mut lines = text.split_inclusive('\n').take(MOST_LINES_ABOVE).enumerate();
    let mut start = 0;
    let header = lines.find_map(|(above, line)| {
        start += line.len();
        DELIMITERS.into_iter().find_map(|delimiter| {
            let columns = names(&records(line, delimiter).next()?);
            required.iter().all(|it| count(&columns, it) > 0).then_some((above, delimiter, columns))
        })
    });
    let (above, delimiter, columns) = header.ok_or_else(|| {
        ReadError::File(format!("no header line has the columns {}", join(required, ", ")))
    })?;
    if let Some(name) = required.iter().find(|name| count(&columns, name) > 1) {
        return Err(ReadError::File(format!("there are two columns `{name}`")));
    }
    let body = &text[start..];
    let is_data = |cells: &StringRecord| {
        cells.iter().any(|cell| !cell.trim().is_empty()) && names(cells) != columns
    };
    let rows = records(body, delimiter).filter(is_data).map(|cells| {
        // The reader gives the place where it began to look, which is before any empty lines.
        let (line, byte) = cells.position().map_or((1, 0), |it| (it.line(), it.byte()));
        let skipped = body.bytes().skip(byte as usize).take_while(|&it| it == b'\n').count();
        read(&Row { line: above + 1 + line as usize + skipped, columns: &columns, cells: &cells })
    });
    Ok(rows.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>, ReadError> {
        let show = |row: &Row| {
            format!("{}:{:?}{}", row.line, row.cell("b"), if row.is_runaway() { "!" } else { "" })
        };
        read_rows(text, &["a", "b"], show)
    }

    #[test]
    fn rows_keep_their_lines_however_the_table_is_saved() {
        let expected = ["3:Some(\"1\")", "6:None"];
        for text in [
            "\nb\ta\n1\tx\n\n\n\ty",
            "My deals, \"all\n\"A\"; B ;c\nx; 1;\"two\nlines\"\n;;\ny\n",
            "\na,b\nx,1\na,b\n\ny,\n",
        ] {
            assert_eq!(read(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn a_header_is_needed_and_an_unclosed_quote_is_noticed() {
        assert!(read("a\tc\n1\t2").unwrap_err().to_string().contains("columns a, b"));
        assert!(read("a,b,B\n").unwrap_err().to_string().contains("two columns `b`"));
        assert_eq!(read("b,a\n1,\"x\n2,y\n").unwrap(), ["2:Some(\"1\")!"]);
    }
}
