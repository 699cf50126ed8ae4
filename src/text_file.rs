//! Reads text files as people save them: with a byte order mark, in UTF-16, with any line ending.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::WINDOWS_1252;
use encoding_rs_io::DecodeReaderBytesBuilder;

const LONGEST_LINE: usize = 16 << 20;

fn too_long(what: &str, limit: usize) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("{what} is longer than {limit} bytes"))
}

pub(crate) fn open(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    if file.metadata()?.is_dir() {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a directory"));
    }
    Ok(file)
}

fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// All bytes, which must be at most `limit`.
pub(crate) fn read_bytes(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(too_long("the file", limit)) } else { Ok(bytes) }
}

/// A whole file of at most `limit` bytes, with `\n` for every line ending.
pub(crate) fn read(path: &Path, limit: usize) -> io::Result<String> {
    let bytes = read_bytes(decoded(open(path)?), limit)?;
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

/// A line without the spaces around it.
pub(crate) struct Line {
    pub text: String,
    /// The tabs that stood before the text, which in a table are empty cells.
    pub tabs: usize,
    /// False for a last line without a line ending.
    pub is_ended: bool,
}

/// Reads a file of any size a line at a time, and leaves blank lines out.
pub(crate) struct Lines {
    reader: BufReader<Box<dyn Read>>,
    number: usize,
    follows_return: bool,
    keeps_blank_lines: bool,
}

impl Lines {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        open(path).map(Self::new)
    }

    pub(crate) fn new(source: impl Read + 'static) -> Self {
        let reader = BufReader::new(Box::new(decoded(source)) as Box<dyn Read>);
        Self { reader, number: 0, follows_return: false, keeps_blank_lines: false }
    }

    pub(crate) fn with_blank_lines(self) -> Self {
        Self { keeps_blank_lines: true, ..self }
    }

    /// The number, from 1, of the line that was read last or failed to be.
    pub(crate) fn number(&self) -> usize {
        self.number
    }

    pub(crate) fn next(&mut self) -> io::Result<Option<Line>> {
        loop {
            if std::mem::take(&mut self.follows_return)
                && self.reader.fill_buf()?.starts_with(b"\n")
            {
                self.reader.consume(1);
            }
            if self.reader.fill_buf()?.is_empty() {
                return Ok(None);
            }
            self.number += 1;
            let (bytes, is_ended) = self.read_line()?;
            // Older programs write names in Windows-1252.
            let text = str::from_utf8(&bytes)
                .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(&bytes).0, Cow::Borrowed);
            let tabs = bytes.iter().take_while(|&&byte| byte == b'\t').count();
            // Joining files can leave a byte order mark, DOS a ^Z, and a power cut a run of NULs.
            let text =
                text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{1a}\0".contains(c));
            if self.keeps_blank_lines || !text.is_empty() {
                return Ok(Some(Line { text: text.to_owned(), tabs, is_ended }));
            }
        }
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
pub(crate) fn json_problem(line: &Line, error: &serde_json::Error) -> String {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_lines() {
        let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        let saved = [
            "é\n\nb\n".into(),
            "\u{feff}é\r\n\r\nb".into(),
            "é \r\rb\r".into(),
            utf16("\u{feff}é\r\n\r\nb\r\n"),
        ];
        for bytes in saved {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, &bytes).unwrap();
            let mut lines = Lines::open(file.path()).unwrap();
            let lines = std::iter::from_fn(|| {
                lines.next().unwrap().map(|line| (lines.number(), line.text))
            });
            assert_eq!(lines.collect::<Vec<_>>(), [(1, "é".into()), (3, "b".into())], "{bytes:?}");
            assert_eq!(read(file.path(), 99).unwrap().lines().count(), 3);
            assert!(read(file.path(), 3).is_err());
        }
    }
}
