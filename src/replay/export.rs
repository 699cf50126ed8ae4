//! Writes a capture again in our own format, without its passwords, for `--export`.

use std::collections::HashMap;
use std::io::{self, Write};

use ggzbot_ggz::capture::{ConnectionEvent, Entry, Header, Redactor};
use serde::Serialize;

pub(super) struct Export<'a> {
    out: &'a mut dyn Write,
    /// For both directions of each open connection that is neither a game's nor a module's.
    redactors: HashMap<String, [Redactor; 2]>,
}

impl<'a> Export<'a> {
    pub(super) fn new(out: &'a mut dyn Write, header: &Header) -> io::Result<Self> {
        let mut export = Self { out, redactors: HashMap::new() };
        export.line(header).map(|()| export)
    }

    pub(super) fn add(&mut self, mut entry: Entry, is_binary: bool) -> io::Result<()> {
        match &mut entry.event {
            ConnectionEvent::Data(direction, bytes) if !is_binary => {
                let redactors = self.redactors.entry(entry.connection.clone()).or_default();
                *bytes = redactors[*direction as usize].filter(bytes);
                if bytes.is_empty() {
                    return Ok(());
                }
            }
            ConnectionEvent::Data(..) => {}
            ConnectionEvent::Open | ConnectionEvent::Close(_) | ConnectionEvent::Cut(_) => {
                self.redactors.remove(&entry.connection);
            }
        }
        self.line(&entry)
    }

    fn line(&mut self, line: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut *self.out, line)?;
        writeln!(self.out)
    }
}
