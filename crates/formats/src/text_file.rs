//! Reads text files as people save them: in UTF-8, UTF-16 or Latin-1, with any line ending.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use bytesize::ByteSize;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::written::{MOST_LINES_ABOVE, is_filler};

const LONGEST_LINE: usize = 16 << 20;
/// How many bytes are decoded at once.
const BLOCK: usize = 64 << 10;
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

/// Opens a file, or standard input for `-`. A directory is refused.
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

/// Whether a file begins with the byte order mark of UTF-16.
pub fn is_utf16(start: &[u8]) -> bool {
    Encoding::for_bom(start).is_some_and(|(encoding, _)| encoding != UTF_8)
}

/// Refuses a file whose first bytes show that it cannot be read as text.
fn check_start(start: &[u8]) -> io::Result<()> {
    let known = NOT_TEXT.iter().find(|(magic, _)| start.starts_with(magic));
    let advice = match (known, start) {
        (Some(&(_, advice)), _) => advice,
        (None, [0, 1..=255, ..] | [1..=255, 0, ..]) => {
            "it is no text, or UTF-16 without a byte order mark; save it as UTF-8"
        }
        _ => return Ok(()),
    };
    Err(io::Error::other(advice))
}

/// A decoder for text that holds `sample`. A byte order mark overrules the detector.
fn decoder_for(sample: &[u8], is_last: bool) -> Decoder {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, is_last);
    // A Western European domain makes it prefer Latin-1 where a few letters leave doubt.
    detector.guess(Some(b"de"), Utf8Detection::Allow).new_decoder()
}

/// All bytes, which must be at most `limit`.
pub fn read_bytes(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(too_long("the file", limit)) } else { Ok(bytes) }
}

/// A whole file of at most `limit` bytes, with `\n` for every line ending.
pub fn read(path: &Path, limit: usize) -> io::Result<String> {
    decode(read_bytes(open(path)?, limit)?)
}

/// The same for a file that has been read.
pub fn decode(bytes: Vec<u8>) -> io::Result<String> {
    let mut text = String::with_capacity(bytes.len());
    let mut lines = Lines { is_in_memory: true, ..Lines::new(io::Cursor::new(bytes)) };
    while let Some((line, is_ended)) = lines.next_with_spaces()? {
        text += line.trim_matches(INVISIBLE);
        text.extend(is_ended.then_some('\n'));
    }
    Ok(text)
}

/// A line without the spaces around it.
pub struct Line {
    /// What the line says.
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
    source: BufReader<Box<dyn Read>>,
    /// Whether a short block is the last. From a pipe, more may follow.
    is_in_memory: bool,
    /// `None` while all has been ASCII, which says nothing of the encoding.
    decoder: Option<Decoder>,
    /// The latest block as text, and how much of it has been given out.
    block: String,
    used: usize,
    is_at_start: bool,
    is_at_end: bool,
    number: usize,
    follows_return: bool,
    keeps_blank_lines: bool,
}

impl Lines {
    /// The lines of a file, or of standard input for `-`.
    pub fn open(path: &Path) -> io::Result<Self> {
        open(path).map(Self::new)
    }

    /// It never waits for more than one line, since a person may be typing.
    pub fn new(source: impl Read + 'static) -> Self {
        Self {
            source: BufReader::with_capacity(BLOCK, Box::new(source)),
            is_in_memory: false,
            decoder: None,
            block: String::new(),
            used: 0,
            is_at_start: true,
            is_at_end: false,
            number: 0,
            follows_return: false,
            keeps_blank_lines: false,
        }
    }

    /// Gives blank lines too.
    pub fn with_blank_lines(self) -> Self {
        Self { keeps_blank_lines: true, ..self }
    }

    /// The number, from 1, of the line that was read last or failed to be.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The next line, or `None` at the end.
    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        while let Some((line, is_ended)) = self.next_with_spaces()? {
            let tabs = line.trim_start_matches(INVISIBLE).bytes().take_while(|&byte| byte == b'\t');
            let text = line
                .trim_matches(|letter: char| letter.is_whitespace() || INVISIBLE.contains(&letter));
            if self.keeps_blank_lines || !text.is_empty() {
                return Ok(Some(Line { text: text.to_owned(), tabs: tabs.count(), is_ended }));
            }
        }
        Ok(None)
    }

    /// The next line that is no comment and not ruled.
    pub fn next_record(&mut self) -> io::Result<Option<Line>> {
        loop {
            match self.next_line()? {
                Some(line) if is_filler(&line.text) => {}
                other => return Ok(other),
            }
        }
    }

    /// The first line of JSON, which a title may stand above.
    pub fn find_header(&mut self) -> io::Result<Option<Line>> {
        loop {
            match self.next_line()?.filter(|_| self.number <= MOST_LINES_ABOVE) {
                Some(line) if !line.is_json() => {}
                other => return Ok(other),
            }
        }
    }

    /// A line, and whether it has an ending.
    fn next_with_spaces(&mut self) -> io::Result<Option<(String, bool)>> {
        if std::mem::take(&mut self.follows_return) && self.unread()?.starts_with('\n') {
            self.used += 1;
        }
        if self.unread()?.is_empty() {
            return Ok(None);
        }
        self.number += 1;
        let mut line = String::new();
        while line.len() <= LONGEST_LINE {
            let text = self.unread()?;
            let end = text.bytes().position(|byte| b"\r\n".contains(&byte));
            line += &text[..end.unwrap_or(text.len())];
            let used = end.map_or(text.len(), |end| end + 1);
            self.follows_return = text[..used].ends_with('\r');
            self.used += used;
            if end.is_some() || used == 0 {
                return Ok(Some((line, end.is_some())));
            }
        }
        Err(too_long("a line", LONGEST_LINE))
    }

    /// Some further text, which is empty only at the end. Here alone bytes become text.
    fn unread(&mut self) -> io::Result<&str> {
        while self.used == self.block.len() && !self.is_at_end {
            let bytes = self.source.fill_buf()?;
            if std::mem::take(&mut self.is_at_start) {
                check_start(bytes)?;
            }
            let length = bytes.len();
            self.is_at_end = length == 0 || self.is_in_memory && length < BLOCK;
            let decoder = self.decoder.take();
            let is_known = decoder.is_some() || !bytes.is_ascii();
            let mut decoder = decoder.unwrap_or_else(|| decoder_for(bytes, self.is_at_end));
            self.block.clear();
            self.block.reserve(decoder.max_utf8_buffer_length(length).unwrap_or_default());
            _ = decoder.decode_to_string(bytes, &mut self.block, self.is_at_end);
            (self.decoder, self.used) = (is_known.then_some(decoder), 0);
            self.source.consume(length);
        }
        Ok(&self.block[self.used..])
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
            utf16("\u{feff}é\r\n\r\nb\r\n", u16::to_le_bytes),
            utf16("\u{feff}é\n\nb\n", u16::to_be_bytes),
        ] {
            let file = saved(&bytes);
            let mut lines = Lines::open(file.path()).unwrap();
            let lines = std::iter::from_fn(|| {
                lines.next_line().unwrap().map(|line| (lines.number(), line.text))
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
        for unmarked in [b"a\0b\0", b"\0a\0b"] {
            assert!(problem(unmarked, 99).contains("UTF-16 without a byte order mark"));
        }
        let endless = Lines::new(io::repeat(b'a')).next_line().err().unwrap();
        assert_eq!(endless.to_string(), "a line is longer than 16 MiB");
    }

    #[test]
    fn the_first_letter_beyond_ascii_may_come_late_or_last() {
        let padding = "a\n".repeat(BLOCK) + &"a".repeat(BLOCK - 1);
        for bytes in ["Grüße".as_bytes(), b"Gr\xfc\xdfe"] {
            let text = read(saved([padding.as_bytes(), bytes].concat()).path(), 1 << 20).unwrap();
            assert_eq!(text.strip_prefix(&padding), Some("Grüße"));
        }
        assert_eq!(read(saved(b"caf\xe9").path(), 99).unwrap(), "café");
    }

    #[test]
    fn a_short_first_line_is_given_without_waiting_for_more() {
        struct Silence;
        impl Read for Silence {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(io::ErrorKind::WouldBlock.into())
            }
        }
        assert_eq!(Lines::new(b"3\n".chain(Silence)).next_line().unwrap().unwrap().text, "3");
    }
}
