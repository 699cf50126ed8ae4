//! Finds where each game of a text starts and ends.

use std::iter::Peekable;

use super::{Found, MOST_PLIES, Ply, Written, ggf, move_list};
use crate::game::archive::NumberedLines;
use crate::game::written::is_filler;

const LONGEST_RECORD: usize = 1 << 20;
/// So many legal moves in a row are no accident.
const OPENING: usize = 4;
const LARGEST_TABLE: usize = 64 << 20;

pub(super) fn recognises(line: &str) -> bool {
    ggf::properties(line).any(|(key, name)| key == "GM" && ggf::is_othello(name))
        || !is_filler(line) && (move_list::is_list(line) || move_list::resembles_list(line))
        || move_list::COLUMNS.is_header(line)
}

type Games<'a> = Box<dyn Iterator<Item = (Option<usize>, Found)> + 'a>;

pub(super) fn read(lines: NumberedLines<'_>) -> Games<'_> {
    let mut lines = lines.peekable();
    // What stands above the first record is there only if it may be a damaged one of GGF.
    while lines.next_if(|(_, text)| !recognises(text) && !text.contains(";)")).is_some() {}
    if lines.peek().is_some_and(|(_, text)| move_list::COLUMNS.is_header(text)) {
        return Box::new(table(lines).into_iter());
    }
    Box::new(Splitter { lines, rest: None })
}

fn table(lines: impl Iterator<Item = (usize, String)>) -> Vec<(Option<usize>, Found)> {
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

struct Splitter<'a> {
    lines: Peekable<NumberedLines<'a>>,
    /// A line with its number, and where its next record starts.
    rest: Option<(usize, String, usize)>,
}

impl Iterator for Splitter<'_> {
    type Item = (Option<usize>, Found);

    fn next(&mut self) -> Option<Self::Item> {
        let is_blank = |text: &str| is_filler(text) || move_list::plies(text).is_empty();
        if let Some(rest) = self.rest.take() {
            return Some((Some(rest.0), self.record(rest)));
        }
        let (number, line) = self.lines.find(|(_, it)| !is_blank(it) || it.contains("(;"))?;
        let starts_with_move = || move_list::plies(&line).first().is_some_and(Result::is_ok);
        let found = match line.contains("(;") || line.contains('[') && !starts_with_move() {
            true => self.record((number, line, 0)),
            false => Ok(self.list(&line)),
        };
        Some((Some(number), found))
    }
}

impl Splitter<'_> {
    /// A record of GGF, which may share its line with others or take several.
    fn record(&mut self, (mut number, mut line, mut start): (usize, String, usize)) -> Found {
        let (mut record, mut is_in_value) = (String::new(), false);
        loop {
            let end = line[start..].bytes().position(|byte| {
                is_in_value = byte == b'[' || is_in_value && byte != b']';
                byte == b')' && !is_in_value
            });
            let end = end.map(|length| start + length + 1);
            record += &line[start..end.unwrap_or(line.len())];
            if let Some(end) = end {
                self.rest = line[end..].contains('[').then_some((number, line, end));
                break;
            }
            let is_other_game =
                |next: &str| next.contains("(;") || next.len() > 4 && move_list::is_list(next);
            let goes_on = |(_, next): &(usize, String)| {
                !is_other_game(next) && record.len() <= LONGEST_RECORD
            };
            let Some(next) = self.lines.next_if(goes_on) else { break };
            ((number, line), start) = (next, 0);
        }
        if record.len() > LONGEST_RECORD {
            return Err(format!("a record may have {} MiB", LONGEST_RECORD >> 20));
        }
        ggf::read(&record)
    }

    /// A list of moves, with the lines under it that go on with its game, past a bad move too.
    fn list(&mut self, line: &str) -> Written {
        let mut game = Written { plies: move_list::plies(line), ..Written::default() };
        let (mut course, stop) = game.follow();
        let (mut is_wrapped, mut is_broken) = (false, stop.is_some());
        while let Some((_, next)) = self.lines.peek().filter(|(_, next)| !is_filler(next)) {
            let more = Written { plies: move_list::plies(next), ..Written::default() };
            let is_numbered = move_list::is_numbered_after(next, game.plies.len());
            let own_flaw = more.follow().1.map(|(ply, _)| ply);
            let is_no_opening = own_flaw.is_some_and(|ply| ply <= OPENING);
            let is_open = !is_broken && course.position().ready().is_some();
            let fits = |ply: &&Result<Ply, String>| {
                is_open && (*ply).clone().and_then(|it| course.play(it)).is_ok()
            };
            let fitting = more.plies.iter().take_while(fits).count();
            let goes_on = match fitting == more.plies.len() {
                true => fitting > 0 && (is_wrapped || is_numbered || own_flaw.is_some()),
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
