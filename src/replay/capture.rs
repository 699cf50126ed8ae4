//! Follows a capture, in our own format or as packets.

use std::io::Read;

use ggzbot_formats::text_file::{Lines, read_header};
use ggzbot_ggz::capture::{ConnectionEvent, Entry, Header, Side, VERSION};
use serde_json::Value;

use super::clients::{Clients, client_and_role};
use super::export::Export;
use super::trace::Traced;
use super::{Receiver, Replay, ReplayError, Result, flaw, next_json, packets};

/// Of a packet file's flaws, so many are told.
const MOST_FLAWS: usize = 4;

/// Hands each entry to all that want it.
struct Reader<'a> {
    clients: Clients<'a>,
    /// The one client that is traced and exported.
    only: Option<&'a str>,
    export: Option<Export<'a>>,
    /// The first flaw. An export goes on after it, since that makes the fixture of a fault.
    flaw: Option<ReplayError>,
}

pub(super) fn follow_lines(header: Value, lines: &mut Lines, replay: &mut Replay) -> Result {
    let header: Header =
        read_header(header, "capture", VERSION).map_err(|cause| flaw(cause).at(lines))?;
    let mut reader = Reader::new(&header, replay)?;
    let end = loop {
        match next_json(lines) {
            Ok(Some(entry)) if reader.wants_more() => {
                reader.take(entry, replay.receiver, |cause| flaw(cause).at(lines))?;
            }
            last => break last.and_then(|_| reader.clients.check_end()),
        }
    };
    let read = reader.flaw.map_or(end.map_err(|error| error.at(lines)), Err);
    read.and(reader.clients.conclude(header, replay.selection.game, replay.receiver))
}

pub(super) fn follow_packets(file: impl Read, replay: &mut Replay) -> Result {
    let packets::Traffic { header, entries, mut flaws, left_out } = packets::read(file);
    let unplaced = |cause| ReplayError::Flaw { line: None, cause };
    let mut reader = Reader::new(&header, replay)?;
    for (packet, entry) in entries {
        reader
            .take(entry, replay.receiver, |cause| unplaced(format!("packet {packet}: {cause}")))?;
    }
    if reader.clients.has_table() {
        reader.clients.log.extend(left_out.iter().map(|reason| format!("Left out: {reason}.")));
    } else {
        flaws.extend(left_out);
    }
    if let Some(ReplayError::Flaw { cause, .. }) = reader.flaw {
        flaws.insert(0, cause);
    }
    if flaws.len() > MOST_FLAWS {
        let rest = flaws.drain(MOST_FLAWS..).len();
        flaws.push(format!("{rest} more"));
    }
    let read = if flaws.is_empty() { Ok(()) } else { Err(unplaced(flaws.join(". Also, "))) };
    read.and(reader.clients.conclude(header, replay.selection.game, replay.receiver))
}

impl<'a> Reader<'a> {
    fn new(header: &Header, replay: &mut Replay<'a, '_>) -> Result<Self> {
        let Replay { catalog, selection, ref mut receiver } = *replay;
        Ok(Self {
            clients: Clients::new(catalog, selection),
            only: selection.viewpoint.map(|label| client_and_role(label).0),
            export: receiver.export().map(|out| Export::new(out, header)).transpose()?,
            flaw: None,
        })
    }

    fn wants_more(&self) -> bool {
        self.flaw.is_none() || self.export.is_some()
    }

    /// `placed` makes the flaw for a cause in this entry.
    fn take(
        &mut self,
        entry: Entry,
        receiver: &mut dyn Receiver<'_>,
        placed: impl FnOnce(String) -> ReplayError,
    ) -> Result {
        let (name, role) = client_and_role(&entry.connection);
        let is_chosen = self.only.is_none_or(|only| only == name);
        let is_binary = matches!(role, "game" | "module");
        if self.flaw.is_none() {
            match self.clients.take(&entry.connection, &entry.event) {
                Err(ReplayError::Flaw { cause, .. }) => {
                    self.flaw = Some(placed(format!("{}: {cause}", entry.connection)));
                }
                other => other?,
            }
            let messages = self.clients.trace.as_mut().map(|all| std::mem::take(&mut all.messages));
            if let Some(messages) = messages.filter(|_| is_chosen) {
                trace(&entry, messages).try_for_each(|traced| receiver.trace(traced))?;
            }
        }
        match self.export.as_mut().filter(|_| is_chosen) {
            Some(export) => Ok(export.add(entry, is_binary)?),
            None => Ok(()),
        }
    }
}

fn trace(entry: &Entry, messages: Vec<String>) -> impl Iterator<Item = Traced> {
    let (dir, messages) = match &entry.event {
        ConnectionEvent::Data(direction, _) => (Some(*direction), messages),
        ConnectionEvent::Cut(reason) => (None, vec![format!("the recording is cut: {reason}")]),
        ConnectionEvent::Open => (None, vec!["open".to_owned()]),
        ConnectionEvent::Close(Side::Client) => (None, vec!["closed by the client".to_owned()]),
        ConnectionEvent::Close(Side::Server) => (None, vec!["closed by the server".to_owned()]),
    };
    let (t, conn) = (entry.milliseconds, &entry.connection);
    messages.into_iter().map(move |message| Traced { t, conn: conn.clone(), dir, message })
}
