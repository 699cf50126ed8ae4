//! Reads text files as people save them: in UTF-8, UTF-16 or Latin-1, with any line ending.

use std::fs::File;
use std::io;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use bytesize::ByteSize;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::written::{MOST_LINES_ABOVE, is_filler};

const LONGEST_LINE: usize = 16 << 20;
/// Joining files can leave a byte order mark, a web page a space of no width, DOS a ^Z, and a power
/// cut a run of NULs.
const INVISIBLE: [char; 4] = ['\u{feff}', '\u{200b}', '\u{1a}', '\0'];
/// How files begin that are taken for text by mistake.
const NOT_TEXT: [(&[u8], &str); 7] = [
    (b"\x1f\x8b\x08", "it is compressed; gunzip it"),
    (b"BZh9", "it is compressed; bunzip2 it"),
    (b"\xfd7zXZ", "it is compressed; unxz it"),
    (b"\x28\xb5\x2f\xfd", "it is compressed; unzstd it"),
    (b"PK\x03\x04", "it is compressed or a workbook; unzip it, or save it as CSV"),
    (b"\xd0\xcf\x11\xe0", "it is a workbook; save it as CSV"),
    (b"\xff\xfe\0\0", "it is in UTF-32; save it as UTF-8"),
];

fn too_long(what: &str, limit: usize) -> io::Error {
    let limit = ByteSize(limit as u64).display().iec();
    io::Error::new(io::ErrorKind::InvalidData, format!("{what} is longer than {limit:.0}"))
}

/// Whether the name stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    if is_dash(path) {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path)?;
    if file.metadata()?.is_dir() {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a directory"));
    }
    Ok(Box::new(file))
}

/// The kind of UTF-16 that a file's first four bytes show, by a byte order mark or two letters.
pub fn utf16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// All bytes, which must be at most `limit`.
pub fn read_bytes(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(too_long("the file", limit)) } else { Ok(bytes) }
}

/// A whole file of at most `limit` bytes, with `\n` for every line ending.
pub fn read(path: &Path, limit: usize) -> io::Result<String> {
    let bytes = read_bytes(open(path)?, limit)?;
    let mut text = String::with_capacity(bytes.len());
    let mut lines = Lines::new(io::Cursor::new(bytes));
    while let Some((line, is_ended)) = lines.next_with_spaces()? {
        text += line.trim_matches(INVISIBLE);
        text.extend(is_ended.then_some('\n'));
    }
    Ok(text)
}

/// A line without the spaces around it.
pub struct Line {
    pub text: String,
    /// The tabs that stood before the text, which in a table are empty cells.
    pub tabs: usize,
    /// False for a last line without a line ending.
    pub is_ended: bool,
}

impl Line {
    /// Whether it begins like an object of JSON, as each line of our own formats does.
    pub fn is_json(&self) -> bool {
        let rest = self.text.strip_prefix('{').map(str::trim_start);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('"'))
    }
}

/// Reads a file of any size a line at a time, and leaves blank lines out.
pub struct Lines {
    reader: Box<dyn BufRead>,
    /// Why not even the first line can be read.
    refusal: Option<io::Error>,
    number: usize,
    follows_return: bool,
    keeps_blank_lines: bool,
}

impl Lines {
    pub fn open(path: &Path) -> io::Result<Self> {
        open(path).map(Self::new)
    }

    /// Waits for one read and no more, since a person's first line may be a single letter.
    pub fn new(source: impl Read + 'static) -> Self {
        let mut source = BufReader::new(source);
        let encoding = source.fill_buf().and_then(|start| {
            let foreign = NOT_TEXT.iter().find(|(magic, _)| start.starts_with(magic));
            foreign.map_or(Ok(utf16(start)), |&(_, advice)| Err(io::Error::other(advice)))
        });
        let reader: Box<dyn BufRead> = match encoding {
            Ok(None) if source.buffer().is_empty() => Box::new(io::empty()),
            Ok(encoding @ Some(_)) => Box::new(BufReader::new(
                DecodeReaderBytesBuilder::new().encoding(encoding).build(source),
            )),
            _ => Box::new(source),
        };
        let refusal = encoding.err().filter(|it| it.kind() != io::ErrorKind::Interrupted);
        Self { reader, refusal, number: 0, follows_return: false, keeps_blank_lines: false }
    }

    pub fn with_blank_lines(self) -> Self {
        Self { keeps_blank_lines: true, ..self }
    }

    /// The number, from 1, of the line that was read last or failed to be.
    pub fn number(&self) -> usize {
        self.number
    }

    pub fn next(&mut self) -> io::Result<Option<Line>> {
        while let Some((line, is_ended)) = self.next_with_spaces()? {
            let tabs = line.trim_start_matches(INVISIBLE).bytes().take_while(|&it| it == b'\t');
            let text = line.trim_matches(|it: char| it.is_whitespace() || INVISIBLE.contains(&it));
            if self.keeps_blank_lines || !text.is_empty() {
                return Ok(Some(Line { text: text.to_owned(), tabs: tabs.count(), is_ended }));
            }
        }
        Ok(None)
    }

    /// The next line that is no comment and not ruled.
    pub fn next_record(&mut self) -> io::Result<Option<Line>> {
        loop {
            match self.next()? {
                Some(line) if is_filler(&line.text) => {}
                other => return Ok(other),
            }
        }
    }

    /// The first line of JSON, which a title may stand above.
    pub fn find_header(&mut self) -> io::Result<Option<Line>> {
        loop {
            match self.next()?.filter(|_| self.number <= MOST_LINES_ABOVE) {
                Some(line) if !line.is_json() => {}
                other => return Ok(other),
            }
        }
    }

    /// A line, and whether it has an ending. Here alone bytes become text.
    fn next_with_spaces(&mut self) -> io::Result<Option<(String, bool)>> {
        self.refusal.take().map_or(Ok(()), Err)?;
        if std::mem::take(&mut self.follows_return) && self.reader.fill_buf()?.starts_with(b"\n") {
            self.reader.consume(1);
        }
        if self.reader.fill_buf()?.is_empty() {
            return Ok(None);
        }
        self.number += 1;
        let (bytes, is_ended) = self.read_line()?;
        // Each line is judged alone, since files of both kinds get joined.
        let text = String::from_utf8(bytes).unwrap_or_else(|error| {
            let bytes = error.as_bytes();
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned()
        });
        Ok(Some((text, is_ended)))
    }

    fn read_line(&mut self) -> io::Result<(Vec<u8>, bool)> {
        let mut line = Vec::new();
        while line.len() <= LONGEST_LINE {
            let buffer = self.reader.fill_buf()?;
            let end = buffer.iter().position(|byte| b"\r\n".contains(byte));
            line.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            self.follows_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.reader.consume(used);
            if end.is_some() || used == 0 {
                return Ok((line, end.is_some()));
            }
        }
        Err(too_long("a line", LONGEST_LINE))
    }
}

/// Says what is wrong with a line of JSON, without serde's own count of lines.
pub fn json_problem(line: &Line, error: &serde_json::Error) -> String {
    if error.is_eof() && !line.is_ended {
        return "the file is cut short in this line".to_owned();
    }
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let cause: String = cause.chars().take(200).collect();
    match error.column() {
        0 => format!("the line is damaged: {cause}"),
        column => format!("the line is damaged at column {column}: {cause}"),
    }
}

/// The header of one of our formats, whose field `format` must hold `version`. That is checked
/// first, since another version may have other fields.
pub fn read_header<T: DeserializeOwned>(
    header: Value,
    format: &str,
    version: u32,
) -> Result<T, String> {
    if header[format] != version {
        let found = header[format].to_string();
        return Err(format!("this is {format} file version {found:.20}; ggzbot reads {version}"));
    }
    serde_json::from_value(header)
        .map_err(|error| format!("the header is damaged: {:.200}", error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved(bytes: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        file
    }

    #[test]
    fn every_way_of_saving_gives_the_same_lines_and_the_same_text() {
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(order).collect()
        };
        for bytes in [
            "é\n\nb\n".into(),
            "\u{feff}é\r\n\r\n\u{feff}b\r\n\u{1a}".into(),
            "é\r\rb\r".into(),
            b"\xe9\n\nb\n".into(),
            b"\xef\xbb\xbf\xe9\n\nb\n".into(),
            utf16("\u{feff}é\r\n\r\nb\r\n", u16::to_le_bytes),
            utf16("\u{feff}é\n\nb\n", u16::to_be_bytes),
            utf16("é\n\nb\n", u16::to_le_bytes),
            utf16("é\n\nb\n", u16::to_be_bytes),
        ] {
            let file = saved(&bytes);
            let mut lines = Lines::open(file.path()).unwrap();
            let lines = std::iter::from_fn(|| {
                lines.next().unwrap().map(|line| (lines.number(), line.text))
            });
            assert_eq!(lines.collect::<Vec<_>>(), [(1, "é".into()), (3, "b".into())], "{bytes:?}");
            assert_eq!(read(file.path(), 99).unwrap(), "é\n\nb\n", "{bytes:?}");
        }
    }

    #[test]
    fn a_file_past_a_limit_or_of_another_kind_is_refused() {
        let problem =
            |bytes: &[u8], limit| read(saved(bytes).path(), limit).unwrap_err().to_string();
        assert_eq!(problem(&[b'\n'; 4097], 4096), "the file is longer than 4 KiB");
        assert!(problem(b"PK\x03\x04", 99).ends_with("save it as CSV"));
        let endless = Lines::new(io::repeat(b'a')).next().err().unwrap();
        assert_eq!(endless.to_string(), "a line is longer than 16 MiB");
    }

    #[test]
    fn a_short_first_line_is_given_without_waiting_for_more() {
        struct Silence;
        impl Read for Silence {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(io::ErrorKind::WouldBlock.into())
            }
        }
        assert_eq!(Lines::new(b"3\n".chain(Silence)).next().unwrap().unwrap().text, "3");
    }
}
