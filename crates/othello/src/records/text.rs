//! Finds where each game of a text starts and ends.

use std::iter::Peekable;

use ggzbot_core::records::format::NumberedLines;
use ggzbot_formats::written::is_filler;

use super::{MOST_PLIES, ParseResult, ParsedGame, Ply, ggf, move_list, pgn};

const LONGEST_RECORD: usize = 1 << 20;
/// So many legal moves in a row are no accident.
const OPENING: usize = 4;
const LARGEST_TABLE: usize = 64 << 20;

pub(crate) fn recognises(line: &str) -> bool {
    ggf::properties(line).any(|(key, name)| key == "GM" && ggf::is_ours(name))
        || pgn::recognises(line)
        || move_list::starts_from_position(line)
        || !is_filler(line) && (move_list::is_list(line) || move_list::resembles_list(line))
        || move_list::COLUMNS.is_header(line)
}

type Games<'a> = Box<dyn Iterator<Item = (Option<usize>, ParseResult)> + 'a>;

pub(super) fn read(lines: NumberedLines<'_>) -> Games<'_> {
    let mut lines = lines.peekable();
    // What stands above the first record is there only if it may be a tag, or a damaged record.
    let is_title = |text: &str| !recognises(text) && !text.contains(";)") && !pgn::is_tag(text);
    while lines.next_if(|(_, text)| is_title(text)).is_some() {}
    if lines.peek().is_some_and(|(_, text)| move_list::COLUMNS.is_header(text)) {
        return Box::new(table(lines).into_iter());
    }
    Box::new(Splitter { lines, rest: None })
}

fn table(lines: impl Iterator<Item = (usize, String)>) -> Vec<(Option<usize>, ParseResult)> {
    let (mut text, mut last) = (String::new(), 1);
    for (number, line) in lines {
        if text.len() + number - last + line.len() > LARGEST_TABLE {
            let problem = format!("a table may have {} MiB", LARGEST_TABLE >> 20);
            return vec![(Some(number), Err(problem))];
        }
        text.extend(std::iter::repeat_n('\n', number - last));
        (text, last) = (text + &line, number);
    }
    move_list::table(&text)
}

fn too_long() -> String {
    format!("a record may have {} MiB", LONGEST_RECORD >> 20)
}

struct Splitter<'a> {
    lines: Peekable<NumberedLines<'a>>,
    /// Set while a line holds further records.
    rest: Option<Cursor>,
}

/// Where a record starts: in which line, and at which byte of it.
struct Cursor {
    number: usize,
    line: String,
    start: usize,
}

impl Iterator for Splitter<'_> {
    type Item = (Option<usize>, ParseResult);

    fn next(&mut self) -> Option<Self::Item> {
        let is_blank = |text: &str| is_filler(text) || move_list::plies(text).is_empty();
        if let Some(rest) = self.rest.take() {
            return Some((Some(rest.number), self.record(rest)));
        }
        let (number, line) = self.lines.find(|(_, line)| !is_blank(line) || line.contains("(;"))?;
        if pgn::is_tag(&line) {
            return Some((Some(number), self.tagged_game(&line)));
        }
        let starts_with_move = || move_list::plies(&line).first().is_some_and(Result::is_ok);
        let found = match line.contains("(;") || line.contains('[') && !starts_with_move() {
            true => self.record(Cursor { number, line, start: 0 }),
            false => Ok(self.list(&line)),
        };
        Some((Some(number), found))
    }
}

impl Splitter<'_> {
    fn tagged_game(&mut self, line: &str) -> ParseResult {
        let mut game = pgn::Reader::default();
        game.add(line);
        while let Some((_, next)) = self.lines.next_if(|(_, next)| game.goes_on_with(next)) {
            game.add(&next);
            if game.length > LONGEST_RECORD {
                return Err(too_long());
            }
        }
        game.finish()
    }

    /// A record of GGF or SGF, which may share its line with others or take several.
    fn record(&mut self, Cursor { mut number, mut line, mut start }: Cursor) -> ParseResult {
        let (mut record, mut is_in_value, mut depth) = (String::new(), false, 0);
        loop {
            let mut last = ' ';
            let end = line[start..].char_indices().find(|&(place, letter)| {
                let is_escaped = std::mem::replace(&mut last, letter) == '\\';
                is_in_value = letter == '[' || is_in_value && (letter != ']' || is_escaped);
                match letter {
                    '(' if !is_in_value && ggf::is_variation(&line[start + place..]) => depth += 1,
                    ')' if !is_in_value => depth -= 1,
                    _ => {}
                }
                depth < 0
            });
            let end = end.map(|(length, _)| start + length + 1);
            record += &line[start..end.unwrap_or(line.len())];
            if let Some(end) = end {
                self.rest =
                    line[end..].contains('[').then_some(Cursor { number, line, start: end });
                break;
            }
            let is_other_game = |next: &str| {
                next.find("(;").is_some_and(|place| !ggf::is_variation(&next[place..]))
                    || next.len() > 4 && move_list::is_list(next)
            };
            let goes_on = |(_, next): &(usize, String)| {
                !is_other_game(next) && record.len() <= LONGEST_RECORD
            };
            let Some(next) = self.lines.next_if(goes_on) else { break };
            ((number, line), start) = (next, 0);
        }
        if record.len() > LONGEST_RECORD {
            return Err(too_long());
        }
        ggf::read(&record)
    }

    /// A list of moves, with the lines under it that go on with its game, past a bad move too.
    fn list(&mut self, line: &str) -> ParsedGame {
        let (start, moves) = move_list::split_start(line).unzip();
        let plies = move_list::plies(moves.unwrap_or(line));
        let mut game = ParsedGame { start, plies, ..ParsedGame::default() };
        let (mut history, stop) = game.replay();
        let (mut is_wrapped, mut is_broken) = (false, stop.is_some());
        while let Some((_, next)) = self.lines.peek().filter(|(_, next)| !is_filler(next)) {
            let more = ParsedGame { plies: move_list::plies(next), ..ParsedGame::default() };
            let is_numbered = move_list::is_numbered_after(next, game.plies.len());
            let own_error = more.replay().1.map(|(ply, _)| ply);
            let is_no_opening = own_error.is_some_and(|ply| ply <= OPENING);
            let is_open = !is_broken && history.position().ready().is_some();
            let fits = |ply: &&Result<Ply, String>| {
                is_open && (*ply).clone().and_then(|ply| history.play(ply)).is_ok()
            };
            let fitting = more.plies.iter().take_while(fits).count();
            let goes_on = match fitting == more.plies.len() {
                true => fitting > 0 && (is_wrapped || is_numbered || own_error.is_some()),
                false if is_wrapped => {
                    (is_open || is_broken)
                        && (is_numbered || is_no_opening)
                        && move_list::is_list(next)
                }
                false => fitting >= OPENING && is_no_opening,
            };
            if !goes_on || game.plies.len() >= MOST_PLIES {
                break;
            }
            is_broken |= fitting < more.plies.len();
            game.plies.extend(more.plies);
            is_wrapped = self.lines.next().is_some();
        }
        game
    }
}
