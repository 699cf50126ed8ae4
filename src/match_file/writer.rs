//! Appends to a match file.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use ggzbot_formats::text_file::{is_dash, is_utf16};
use ggzbot_formats::whole_file::Replacement;
use serde_json::Value;

use super::Settings;

const BLOCK: u64 = 64 << 10;
/// The settings, with any title above them, end within so many bytes.
const LONGEST_HEAD: u64 = 1 << 20;

/// Holds the file's lock, so that two runs cannot mix their games.
pub(crate) struct Writer {
    file: File,
    /// False for a pipe or a device, which can only be written to.
    pub is_regular: bool,
}

impl Writer {
    /// Creates the file if need be, and changes nothing in it.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        if is_dash(path) {
            return Err(io::Error::other("a match needs a file, and `-` names none"));
        }
        let is_regular = path.metadata().map_or(true, |metadata| metadata.is_file());
        let file = OpenOptions::new().read(is_regular).append(true).create(true).open(path)?;
        // Some network file systems have no locks, which is no reason to refuse.
        if is_regular && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(io::Error::other("another match is writing to it"));
        }
        Ok(Self { file, is_regular })
    }

    /// Starts the file, over at most a torn first line.
    pub(crate) fn begin(&mut self, settings: &Settings) -> io::Result<()> {
        if self.is_regular {
            self.file.set_len(0)?;
        }
        self.append(&[serde_json::to_vec(settings)?, b"\n".to_vec()].concat())
    }

    /// Makes the file end with a whole line, by dropping a torn one or ending a whole one.
    pub(crate) fn mend(&mut self, is_torn: bool) -> io::Result<()> {
        let mut start = [0; 4];
        self.file.rewind()?;
        self.file.read_exact(&mut start)?;
        if is_utf16(&start) {
            return Err(io::Error::other("it is in UTF-16; save it as UTF-8 to go on with it"));
        }
        let length = self.file.metadata()?.len();
        let mut end = self
            .after_last(length, |byte| !byte.is_ascii_whitespace() && ![0, 0x1a].contains(&byte))?;
        if is_torn {
            end = self.after_last(end, |byte| b"\r\n".contains(&byte))?;
        }
        self.file.set_len(end)?;
        if is_torn { Ok(()) } else { self.append(b"\n") }
    }

    /// Puts other settings in the place of a mended file's own, and keeps all else.
    pub(crate) fn replace_settings(&mut self, path: &Path, settings: &Settings) -> io::Result<()> {
        let mut head = Vec::new();
        self.file.rewind()?;
        (&self.file).take(LONGEST_HEAD).read_to_end(&mut head)?;
        let object_at = |start: usize| {
            let mut values =
                serde_json::Deserializer::from_slice(&head[start..]).into_iter::<Value>();
            let is_header = values.next()?.ok()?.get("match").is_some();
            is_header.then(|| start..start + values.byte_offset())
        };
        let old = (0..head.len()).filter(|&at| head[at] == b'{').find_map(object_at);
        let old = old.ok_or_else(|| io::Error::other("its settings cannot be found"))?;
        let mut replacement = Replacement::begin(File::options(), path)?;
        let new = replacement.file();
        _ = new.try_lock();
        new.write_all(&[&head[..old.start], &serde_json::to_vec(settings)?].concat())?;
        self.file.seek(SeekFrom::Start(old.end as u64))?;
        io::copy(&mut self.file, new)?;
        self.file = replacement.commit(path)?;
        Ok(())
    }

    /// The place after the last byte before `end` that is wanted.
    fn after_last(&mut self, mut end: u64, is_wanted: impl Fn(u8) -> bool) -> io::Result<u64> {
        while end > 0 {
            let start = end.saturating_sub(BLOCK);
            let mut block = vec![0; (end - start) as usize];
            self.file.seek(SeekFrom::Start(start))?;
            self.file.read_exact(&mut block)?;
            if let Some(place) = block.iter().rposition(|&byte| is_wanted(byte)) {
                return Ok(start + place as u64 + 1);
            }
            end = start;
        }
        Ok(0)
    }

    pub(crate) fn append(&mut self, lines: &[u8]) -> io::Result<()> {
        self.file.write_all(lines)
    }

    pub(crate) fn finish(&self) -> io::Result<()> {
        if self.is_regular { self.file.sync_data() } else { Ok(()) }
    }
}
