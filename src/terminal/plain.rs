//! Plain lines in and out, for pipes and screen readers.

use std::io::{self, IsTerminal, Write, stdout};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use ggzbot_core::presentation::{Prompt, Tile};
use ggzbot_core::{Fault, Seat};
use ggzbot_formats::text::join;
use ggzbot_formats::text_file::Lines;

use super::typed::{Command, HELP, NO_REVIEW_YET};
use super::{POLL_INTERVAL, TerminalError, TerminalIo, typed};
use crate::human::hint::{describe_hint, take_hint};
use crate::human::seat::{Choice, Hint, Reply, Shown, Turn, Update};
use crate::human::table_display::TableDisplay;

/// Of a longer list of moves, only the start is printed.
const LONGEST_LIST: usize = 70;
/// After so long without news of the game, a script may quit without being asked.
const IDLE_TIME: Duration = Duration::from_secs(2);
const ANOTHER_GAME: &str = "Another game? (yes or no, or `review` to see what your choices cost)";

enum Question {
    Move(Box<Turn>, Option<Result<Hint, Fault>>),
    AnotherGame(Reply),
}

struct PlainSession<'a> {
    io: TerminalIo<'a>,
    display: TableDisplay,
    question: Option<Question>,
    /// Whether a person types the lines. A script's moves wait for their questions.
    is_typed: bool,
    last_update: Instant,
}

/// Plays until the person quits or the input ends.
pub(crate) fn in_lines(io: TerminalIo<'_>) -> Result<(), TerminalError> {
    let (sender, lines) = mpsc::sync_channel(0);
    std::thread::Builder::new().spawn(move || {
        let mut lines = Lines::new(io::stdin()).with_blank_lines();
        std::iter::from_fn(|| lines.next_line().transpose())
            .try_for_each(|read| sender.send(read.map(|line| line.text)))
    })?;
    let is_typed = io::stdin().is_terminal() && io.lobby.is_some();
    let (display, last_update) = (TableDisplay::default(), Instant::now());
    let session = PlainSession { io, display, question: None, is_typed, last_update };
    match session.run(&lines) {
        Err(TerminalError::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        ended => ended,
    }
}

fn names(tiles: &[Tile]) -> String {
    join(tiles.iter().map(|tile| &tile.name), " ")
}

fn moves(turn: &Turn) -> String {
    if let Some(first) = turn.choices.first().filter(|choice| choice.binding.is_ordered) {
        return format!("your cards in that order, such as {}", first.binding.tiles.join(" "));
    }
    let named = |Choice { text, binding }: &Choice| match text.split_once(':') {
        Some((_, rest)) if binding.tiles.is_empty() && rest != binding.label => {
            format!("{text} ({})", binding.label)
        }
        _ => text.clone(),
    };
    let listed = join(turn.choices.iter().take(LONGEST_LIST).map(named), " ");
    match turn.choices.len().saturating_sub(LONGEST_LIST) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

impl PlainSession<'_> {
    fn run(mut self, lines: &Receiver<io::Result<String>>) -> Result<(), TerminalError> {
        writeln!(stdout(), "{}\n{}", self.io.title, self.io.help())?;
        let (mut next_line, mut has_ended) = (None, false);
        while !self.io.stop.load(Ordering::Relaxed) {
            let timeout = if self.question.is_some() { Duration::ZERO } else { POLL_INTERVAL };
            match self.io.updates.recv_timeout(timeout) {
                Ok(update) => {
                    self.take(update)?;
                    if self.question.is_some() || !self.is_typed {
                        continue;
                    }
                }
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
            if next_line.is_none() {
                match lines.recv_timeout(POLL_INTERVAL - timeout) {
                    Ok(line) => next_line = Some(line?),
                    Err(error) => has_ended = error == RecvTimeoutError::Disconnected,
                }
            }
            let goes_on = match next_line.take_if(|line| self.is_due(&Command::read(line))) {
                Some(line) => self.run_command(&line)?,
                None => !has_ended || self.io.is_watching || !self.is_due(&Command::Quit),
            };
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    fn is_due(&self, command: &Command<'_>) -> bool {
        let is_stalled = self.io.lobby.is_some() && self.last_update.elapsed() > IDLE_TIME;
        match command {
            _ if self.question.is_some() || self.is_typed => true,
            Command::Lobby(_) => true,
            Command::Quit => {
                is_stalled || self.io.is_watching && self.display.totals.last.is_some()
            }
            _ => false,
        }
    }

    fn take(&mut self, update: Update) -> Result<(), TerminalError> {
        if !matches!(update, Update::Note(_)) {
            self.last_update = Instant::now();
        }
        match update {
            Update::Shown(shown) => self.print_events(*shown)?,
            Update::Watched(finish) => writeln!(stdout(), "{}", self.display.totals.add(&finish))?,
            Update::TableEnded(reply) => {
                writeln!(stdout(), "{ANOTHER_GAME}")?;
                self.question = Some(Question::AnotherGame(reply));
            }
            Update::Note(line) => writeln!(stdout(), "{line}")?,
            Update::Failed(reason) => return Err(TerminalError::Table(reason)),
            Update::Withdrawn => self.question = None,
            Update::Turn(turn) if self.display.has_waived(&turn) => {
                _ = turn.reply.send(turn.declining)
            }
            Update::Turn(turn) => {
                let Prompt { text, detail, is_fleeting, .. } = &turn.prompt;
                if !is_fleeting {
                    self.describe()?;
                }
                let empty = if turn.declining.is_some() { " An empty line declines." } else { "" };
                let question = format!("{detail} {text}{empty}");
                writeln!(stdout(), "Moves: {}\n{}", moves(&turn), question.trim_start())?;
                self.question = Some(Question::Move(Box::new(turn), None));
            }
            Update::Over(finish, reply) => {
                self.draw_board()?;
                writeln!(stdout(), "{}\n{ANOTHER_GAME}", self.display.totals.add(&finish))?;
                self.question = Some(Question::AnotherGame(reply));
            }
        }
        Ok(())
    }

    fn print_events(&mut self, shown: Shown) -> io::Result<()> {
        for (seat, tiles) in &shown.event_display.laid {
            let name = shown.names.of(*seat);
            match &tiles[..] {
                [] => writeln!(stdout(), "{name} passes.")?,
                tiles => writeln!(stdout(), "{name} plays {}.", names(tiles))?,
            }
        }
        if let Some(taker) = shown.event_display.taker {
            writeln!(stdout(), "{} takes the trick.", shown.names.of(taker))?;
        }
        shown.event_display.news.iter().try_for_each(|line| writeln!(stdout(), "{line}"))?;
        self.display.show(shown);
        Ok(())
    }

    fn describe(&self) -> io::Result<()> {
        let (display, scene) = (&self.display, &self.display.scene);
        let seat = |seat: Seat| {
            let laid = |tiles: &[Tile]| if tiles.is_empty() { "pass".into() } else { names(tiles) };
            let laid = display.laid_by(seat).map(laid).unwrap_or_default();
            format!("  {:<22} {:<26} {laid}", display.label(seat), display.caption(seat))
        };
        let hand =
            Some(&scene.tiles).filter(|tiles| scene.board_width.is_none() && !tiles.is_empty());
        let lines = [scene.score.clone(), scene.headline.clone()]
            .into_iter()
            .chain(display.seats().map(seat));
        let rows = scene.rows.iter().map(|(title, tiles)| (title.as_str(), tiles));
        let rows = rows.chain(hand.map(|tiles| ("Your hand", tiles)));
        let lines = lines.chain(rows.map(|(title, tiles)| format!("{title}: {}", names(tiles))));
        let lines = lines.filter(|line| !line.is_empty()).map(|line| line.trim_end().to_owned());
        writeln!(stdout(), "\n{}", join(lines, "\n"))?;
        self.draw_board()
    }

    fn draw_board(&self) -> io::Result<()> {
        let Some(width) = self.display.scene.board_width else { return Ok(()) };
        writeln!(stdout(), "  {}", join(('a'..).take(width), " "))?;
        (1..).zip(self.display.scene.tiles.chunks(width)).try_for_each(|(number, row)| {
            writeln!(stdout(), "{number} {}", join(row.iter().map(|tile| &tile.face), " "))
        })
    }

    /// False if the person leaves.
    fn run_command(&mut self, line: &str) -> io::Result<bool> {
        let answer = match (Command::read(line), &mut self.question) {
            (Command::Quit, _) => return Ok(false),
            (Command::Help, _) => Err(self.io.help()),
            (Command::Save(file), _) => Err((self.io.save)(file)),
            (Command::Lobby(command), _) => match self.io.send_to_lobby(command) {
                Some(problem) => Err(problem.to_owned()),
                None => return Ok(true),
            },
            (Command::Review, Some(Question::AnotherGame(_))) => {
                writeln!(stdout(), "Reviewing...")?;
                Err(format!("{}\n{ANOTHER_GAME}", (self.io.review)()().join("\n")))
            }
            (Command::Review, _) => Err(NO_REVIEW_YET.to_owned()),
            (_, None) => Err("It is not your turn.".to_owned()),
            // A script that lets `auto` play must come to an end.
            (Command::Auto, Some(Question::AnotherGame(_))) => return Ok(false),
            (_, Some(Question::AnotherGame(_))) => match line.to_lowercase().as_str() {
                "y" | "yes" => Ok(0),
                "n" | "no" => return Ok(false),
                _ => Err(ANOTHER_GAME.to_owned()),
            },
            (Command::Other(""), Some(Question::Move(turn, _))) => {
                turn.declining.ok_or(HELP.to_owned())
            }
            (Command::Other(text), Some(Question::Move(turn, _))) => {
                typed::find(turn, &self.display.scene.tiles, text)
            }
            (command, Some(Question::Move(turn, hint))) => {
                match hint.get_or_insert_with(|| take_hint(turn)()) {
                    Ok((choice, _)) if command == Command::Auto => Ok(*choice),
                    hint => {
                        let name = |choice: usize| turn.choices[choice].text.clone();
                        Err(describe_hint(turn, hint, &name).to_string())
                    }
                }
            }
        };
        match (answer, self.question.take()) {
            (Ok(choice), Some(Question::Move(turn, _))) => {
                self.display.note_answer(&turn, choice);
                _ = turn.reply.send(Some(choice));
            }
            (Ok(choice), Some(Question::AnotherGame(reply))) => _ = reply.send(Some(choice)),
            (answer, question) => {
                self.question = question;
                answer.err().iter().try_for_each(|remark| writeln!(stdout(), "{remark}"))?;
            }
        }
        Ok(true)
    }
}
