//! Cuts an endless XML document into the children of its root, and writes such children.

use quick_xml::errors::{Error, SyntaxError};
use quick_xml::escape::{escape, resolve_xml_entity};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::WireError;

const ROOT: &str = "SESSION";
/// A server's messages that never stand inside another.
const OUTERMOST: [&str; 8] = ["RESULT", "UPDATE", "CHAT", "PING", "PONG", "JOIN", "LEAVE", "MOTD"];
const DEEPEST: usize = 16;

/// One message, or a part of one. Names are in upper case, since GGZ ignores their case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Element {
    pub(crate) name: String,
    attributes: Vec<(String, String)>,
    children: Vec<Element>,
    pub(crate) text: String,
}

impl Element {
    pub(crate) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub(crate) fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.attributes.push((key.to_owned(), value.to_string()));
        self
    }

    pub(crate) fn with_some(self, key: &str, value: Option<impl ToString>) -> Self {
        value.into_iter().fold(self, |element, value| element.with(key, value))
    }

    pub(crate) fn with_text(mut self, text: &str) -> Self {
        text.clone_into(&mut self.text);
        self
    }

    pub(crate) fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub(crate) fn string(&self, key: &str) -> String {
        self.get(key).unwrap_or_default().to_owned()
    }

    /// A keyword's value, in lower case.
    pub(crate) fn word(&self, key: &str) -> String {
        self.get(key).unwrap_or_default().to_ascii_lowercase()
    }

    /// A number that is not negative; GGZ writes -1 for none.
    pub(crate) fn number(&self, key: &str) -> Option<u32> {
        self.get(key)?.trim().parse().ok()
    }

    pub(crate) fn flag(&self, key: &str) -> bool {
        self.word(key) == "true"
    }

    pub(crate) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub(crate) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub(crate) fn child_text(&self, name: &str) -> Option<String> {
        self.child(name).map(|child| child.text.clone())
    }

    /// The element as GGZ writes one: single quotes, and a line for each tag.
    pub fn to_xml(&self) -> String {
        let mut xml = format!("<{}", self.name);
        for (key, value) in &self.attributes {
            xml += &format!(" {key}='{}'", as_text(value));
        }
        if self.children.is_empty() && self.text.is_empty() {
            return xml + "/>\n";
        }
        xml += if self.children.is_empty() { ">" } else { ">\n" };
        xml += &as_text(&self.text);
        xml.extend(self.children.iter().map(Self::to_xml));
        xml + &format!("</{}>\n", self.name)
    }
}

/// XML 1.0 has no way to write most control characters, and one of them ends the peer's session.
fn as_text(text: &str) -> String {
    let forbidden =
        |c: char| (c < ' ' && !"\t\n\r".contains(c)) || matches!(c, '\u{fffe}' | '\u{ffff}');
    escape(text.replace(forbidden, "\u{fffd}")).into_owned()
}

/// What comes next in a stream.
#[derive(Debug, PartialEq, Eq)]
pub enum Piece {
    /// A whole child of the root.
    Message(Element),
    /// `</SESSION>`. Nothing after it is parsed.
    End,
}

impl Piece {
    /// `None` for the end.
    pub fn message(&self) -> Option<&Element> {
        if let Self::Message(element) = self { Some(element) } else { None }
    }
}

/// One direction of a control connection. The default is that of a server.
#[derive(Default)]
pub struct XmlStream {
    unread: Vec<u8>,
    /// How much of `unread` is known to hold no whole token.
    searched: usize,
    open: Vec<Element>,
    message_size: usize,
    /// Servers cut long lines and leave some text unescaped, so only a client is held to the rules.
    is_strict: bool,
    ended: bool,
}

impl XmlStream {
    /// For what a server sends: messages of up to 1 MiB.
    pub fn of_server() -> Self {
        Self::default()
    }

    /// For what a client sends: well-formed messages of up to 8 KiB.
    pub fn of_client() -> Self {
        Self { is_strict: true, ..Self::default() }
    }

    /// Takes bytes, split anywhere. Returns what they complete, up to any error.
    pub fn feed(&mut self, bytes: &[u8]) -> (Vec<Piece>, Result<(), WireError>) {
        let mut pieces = Vec::new();
        let fed = self.read(bytes, &mut pieces);
        (pieces, fed)
    }

    fn read(&mut self, bytes: &[u8], into: &mut Vec<Piece>) -> Result<(), WireError> {
        self.unread.extend_from_slice(bytes);
        if self.ended {
            return Ok(());
        }
        // Stopping at a `>` keeps characters and entities whole.
        if let Some(last) = self.unread[self.searched..].iter().rposition(|&byte| byte == b'>') {
            let used =
                self.parse(&same_length_text(&self.unread[..=self.searched + last]), into)?;
            self.unread.drain(..used);
            self.unread.shrink_to(2 * self.unread.len());
        }
        self.searched = self.unread.len();
        if self.ended { Ok(()) } else { self.check_size(self.unread.len()) }
    }

    /// Hands over the bytes that came after `</SESSION>`.
    pub fn take_rest(&mut self) -> Vec<u8> {
        if self.ended { std::mem::take(&mut self.unread) } else { Vec::new() }
    }

    /// Whether the stream stops in the middle of a message.
    pub fn is_inside_message(&self) -> bool {
        !self.ended && (!self.open.is_empty() || !self.unread.trim_ascii().is_empty())
    }

    fn check_size(&self, unparsed: usize) -> Result<(), WireError> {
        let limit = if self.is_strict { 8 << 10 } else { 1 << 20 };
        if self.message_size + unparsed > limit { Err(WireError::TooLong(limit)) } else { Ok(()) }
    }

    /// Returns how many bytes were whole tokens.
    fn parse(&mut self, text: &str, into: &mut Vec<Piece>) -> Result<usize, WireError> {
        // The reader would skip a byte order mark without counting it.
        let start = text.len() - text.trim_start_matches('\u{feff}').len();
        let mut reader = Reader::from_str(&text[start..]);
        let config = reader.config_mut();
        (config.check_end_names, config.allow_unmatched_ends) = (false, true);
        config.allow_dangling_amp = !self.is_strict;
        let mut used = start;
        while !self.ended {
            let event = match reader.read_event() {
                Ok(Event::Eof) => break,
                Ok(event) => event,
                Err(Error::Syntax(error)) if error != SyntaxError::InvalidBangMarkup => break,
                Err(error) => return Err(bad_xml(error)),
            };
            let end = start + reader.buffer_position() as usize;
            self.message_size += end - used;
            used = end;
            self.check_size(0)?;
            self.take(event, into)?;
            if self.open.is_empty() {
                self.message_size = 0;
            }
        }
        Ok(used)
    }

    fn take(&mut self, event: Event<'_>, into: &mut Vec<Piece>) -> Result<(), WireError> {
        match event {
            Event::Start(tag) => self.begin(&tag)?,
            Event::Empty(tag) => {
                self.begin(&tag)?;
                self.finish(tag.name().0, into)?;
            }
            Event::End(tag) => self.finish(tag.name().0, into)?,
            Event::Text(text) => self.add_text(&text),
            Event::CData(text) => self.add_text(&text),
            Event::GeneralRef(name) => {
                let character = name.resolve_char_ref().ok().flatten().map(String::from);
                match character.as_deref().or_else(|| resolve_xml_entity(&name)) {
                    Some(text) => self.add_text(text),
                    None if !self.is_strict => self.add_text(&format!("&{};", &*name)),
                    None => return Err(bad_xml("an unknown entity")),
                }
            }
            Event::DocType(_) => return Err(bad_xml("a document type is not allowed")),
            Event::Decl(_) | Event::PI(_) | Event::Comment(_) | Event::Eof => {}
        }
        Ok(())
    }

    fn add_text(&mut self, text: &str) {
        if let Some(element) = self.open.last_mut() {
            element.text += text;
        }
    }

    fn begin(&mut self, tag: &BytesStart<'_>) -> Result<(), WireError> {
        let mut element = Element::new(&tag.name().0.to_ascii_uppercase());
        // A full server opens the root twice.
        if self.open.is_empty() && element.name == ROOT {
            return Ok(());
        }
        if !self.is_strict && !self.open.is_empty() && OUTERMOST.contains(&element.name.as_str()) {
            tracing::debug!("skipped a message that the server has cut short");
            self.open.clear();
        }
        if self.open.len() == DEEPEST {
            return Err(bad_xml(format!("elements are nested more than {DEEPEST} deep")));
        }
        for attribute in tag.attributes().with_checks(self.is_strict) {
            let attribute = match attribute {
                Ok(attribute) => attribute,
                Err(_) if !self.is_strict => break,
                Err(error) => return Err(bad_xml(error)),
            };
            let value = match attribute.normalized_value(XmlVersion::Implicit1_0) {
                Ok(value) => value.into_owned(),
                Err(_) if !self.is_strict => attribute.value.to_string(),
                Err(error) => return Err(bad_xml(error)),
            };
            element.attributes.push((attribute.key.0.to_ascii_uppercase(), value));
        }
        self.open.push(element);
        Ok(())
    }

    fn finish(&mut self, name: &str, into: &mut Vec<Piece>) -> Result<(), WireError> {
        let place = self.open.iter().rposition(|open| open.name.eq_ignore_ascii_case(name));
        let is_root = place.is_none() && name.eq_ignore_ascii_case(ROOT);
        let depth = if is_root { Some(0) } else { place.map(|place| place + 1) };
        if depth != Some(self.open.len()) && self.is_strict {
            return Err(bad_xml("an end tag does not match"));
        }
        if is_root {
            self.ended = true;
            into.push(Piece::End);
        }
        let closed = self.open.split_off(place.unwrap_or(self.open.len()));
        let nested = closed.into_iter().rev().reduce(|inner, outer| outer.with_children([inner]));
        let Some(mut element) = nested else { return Ok(()) };
        if !element.children.is_empty() && element.text.trim().is_empty() {
            element.text.clear();
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(element),
            None => into.push(Piece::Message(element)),
        }
        Ok(())
    }
}

fn bad_xml(cause: impl ToString) -> WireError {
    WireError::BadXml(cause.to_string())
}

/// Puts `?` for each byte that is not UTF-8, so that places in the text are places in the bytes.
fn same_length_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(mut stream: XmlStream, bytes: &[u8], step: usize) -> Result<Vec<Piece>, WireError> {
        let mut pieces = Vec::new();
        bytes.chunks(step).try_for_each(|chunk| stream.read(chunk, &mut pieces))?;
        Ok(pieces)
    }

    #[test]
    fn any_split_reads_alike() {
        let xml = "<?xml version='1.0'?>\n<session><chat to='a&gt;b' x='>'>é &amp;&#65;\
                   <![CDATA[<x>]]></chat><!-- > --></SESSION><PING/>";
        let chat = Element::new("CHAT").with("TO", "a>b").with("X", ">").with_text("é &A<x>");
        for step in 1..xml.len() {
            let pieces = read(XmlStream::of_client(), xml.as_bytes(), step).unwrap();
            assert_eq!(pieces, [Piece::Message(chat.clone()), Piece::End], "step {step}");
        }
    }

    #[test]
    fn other_peoples_text_stays_text() {
        let nasty = "</CHAT><LEAVE/>'\"&]]>";
        let chat = Element::new("CHAT").with("TO", nasty).with_text(nasty);
        let pieces = read(XmlStream::of_client(), chat.to_xml().as_bytes(), 7).unwrap();
        assert_eq!(pieces, [Piece::Message(chat)]);
        assert_eq!(Element::new("A").with_text("\0\u{1b}").to_xml(), "<A>\u{fffd}\u{fffd}</A>\n");
    }

    #[test]
    fn a_servers_slips_are_passed_over_but_not_a_clients() {
        let xml = b"<ROOM><DESC>Q & A &nbsp; <b>caf\xe9</DESC></ROOM><PING/>";
        let pieces = read(XmlStream::of_server(), xml, 5).unwrap();
        assert_eq!(pieces.len(), 2);
        assert_eq!(pieces[1], Piece::Message(Element::new("PING")));
        for xml in [&xml[..], b"<A></B>", b"<A>&x;</A>", b"<A B=1/>"] {
            assert!(matches!(read(XmlStream::of_client(), xml, 5), Err(WireError::BadXml(_))));
        }
    }

    #[test]
    fn a_line_that_the_server_cuts_costs_one_message() {
        let pieces =
            read(XmlStream::of_server(), b"<CHAT FROM='x'>&apos;&ap\n<PING/>\n", 5).unwrap();
        assert_eq!(pieces, [Piece::Message(Element::new("PING"))]);
    }

    #[test]
    fn limits_hold_and_entities_are_never_defined() {
        let refused = |xml: String| read(XmlStream::of_server(), xml.as_bytes(), 4096).unwrap_err();
        assert!(matches!(refused("<A>".repeat(17)), WireError::BadXml(_)));
        assert!(matches!(refused("<!DOCTYPE a [<!ENTITY x 'y'>]>".into()), WireError::BadXml(_)));
        assert!(matches!(refused("x".repeat(2 << 20)), WireError::TooLong(_)));
        assert!(matches!(refused(format!("<A>{}", "<B/>".repeat(1 << 19))), WireError::TooLong(_)));
    }
}
