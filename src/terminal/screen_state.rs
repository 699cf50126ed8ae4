//! The state of the full screen: it paces the updates and obeys the keys.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use ggzbot_core::Fault;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::picker::Picker;
use super::typed::{Command, NO_REVIEW_YET};
use super::{TerminalError, TerminalIo, typed};
use crate::human::hint::{describe_hint, take_hint};
use crate::human::seat::{Hint, Reply, Update};
use crate::human::table_display::TableDisplay;

/// How long a chance to speak out of turn stays open, in moves' time, unless a key is pressed.
const WINDOW_MOVES: u32 = 4;
const SHORTEST_WINDOW: Duration = Duration::from_millis(1500);
/// After a chance has gone by, an Enter that was meant for it must not answer the next question.
const REACTION: Duration = Duration::from_millis(400);
const LONGEST_INPUT: usize = 200;

pub(super) enum Question {
    Move(Box<Picker>, Advice),
    AnotherGame(Reply),
}

pub(super) enum Advice {
    Unasked,
    /// With whether it is to be played.
    Awaited(Receiver<Result<Hint, Fault>>, bool),
    Given(Result<Hint, Fault>),
}

/// All that the screen shows.
pub(super) struct ScreenState<'a> {
    pub io: TerminalIo<'a>,
    pub display: TableDisplay,
    pub question: Option<Question>,
    pub typed: String,
    pub remark: String,
    /// When the open chance goes by.
    pub closing: Option<Instant>,
    /// The lines of a review that is under way.
    review: Option<Receiver<Vec<String>>>,
    queue: VecDeque<Update>,
    last_change: Instant,
    ignores_enter_until: Instant,
    is_leaving: bool,
    pub has_left: bool,
}

impl<'a> ScreenState<'a> {
    pub(super) fn new(io: TerminalIo<'a>) -> Self {
        Self {
            io,
            display: TableDisplay::default(),
            question: None,
            typed: String::new(),
            remark: String::new(),
            closing: None,
            review: None,
            queue: VecDeque::new(),
            last_change: Instant::now(),
            ignores_enter_until: Instant::now(),
            is_leaving: false,
            has_left: false,
        }
    }

    pub(super) fn picker(&self) -> Option<&Picker> {
        if let Some(Question::Move(picker, _)) = &self.question { Some(picker) } else { None }
    }

    /// How long what is on the screen must stay there before this update.
    fn pause(&self, update: &Update) -> Option<Duration> {
        let Update::Shown(shown) = update else { return None };
        Some(self.io.pace * self.display.pause_before(shown)?)
    }

    /// Does what is due, and says whether the screen has changed.
    pub(super) fn advance(&mut self, now: Instant) -> Result<bool, TerminalError> {
        let is_open = loop {
            match self.io.updates.try_recv() {
                Ok(update) => self.queue.push_back(update),
                Err(error) => break error == TryRecvError::Empty,
            }
        };
        let mut has_changed = self.collect_hint() | self.collect_review();
        if self.closing.is_some_and(|time| time <= now) {
            if let Some(choice) = self.picker().and_then(|picker| picker.turn.declining) {
                self.answer(choice);
            }
            (self.closing, self.ignores_enter_until, has_changed) = (None, now + REACTION, true);
        }
        while let Some(pause) = self.queue.front().map(|update| self.pause(update)) {
            match pause {
                Some(pause) if now < self.last_change + pause => break,
                Some(_) => self.last_change = now,
                None => {}
            }
            self.queue.pop_front().map_or(Ok(()), |update| self.take(update, now))?;
            has_changed = true;
        }
        self.has_left |= !is_open && self.queue.is_empty();
        Ok(has_changed)
    }

    fn take(&mut self, update: Update, now: Instant) -> Result<(), TerminalError> {
        match update {
            Update::Shown(shown) => self.display.show(*shown),
            Update::Note(line) => self.display.note(line),
            Update::Failed(reason) => return Err(TerminalError::Table(reason)),
            Update::Withdrawn => (self.question, self.closing, self.remark) = Default::default(),
            Update::Turn(turn) if self.display.has_waived(&turn) => {
                _ = turn.reply.send(turn.declining)
            }
            Update::Turn(turn) => {
                if !turn.prompt.detail.is_empty() {
                    self.remark.clone_from(&turn.prompt.detail);
                }
                let window = (self.io.pace * WINDOW_MOVES).max(SHORTEST_WINDOW);
                let is_fleeting = turn.prompt.is_fleeting && turn.declining.is_some();
                self.closing = (is_fleeting && self.typed.is_empty()).then_some(now + window);
                let picker = Picker::new(turn, &self.display.scene.tiles);
                self.question = Some(Question::Move(Box::new(picker), Advice::Unasked));
            }
            Update::TableEnded(reply) => self.question = Some(Question::AnotherGame(reply)),
            Update::Watched(finish) => {
                let result = self.display.totals.add(&finish);
                self.display.note(result);
            }
            Update::Over(finish, reply) => {
                self.remark = self.display.totals.add(&finish);
                self.display.note(self.remark.clone());
                self.question = Some(Question::AnotherGame(reply));
            }
        }
        Ok(())
    }

    fn answer(&mut self, choice: usize) {
        match self.question.take() {
            Some(Question::Move(picker, _)) => {
                // A chance that only goes by is not waived.
                if self.closing.is_none() {
                    self.display.note_answer(&picker.turn, choice);
                }
                _ = picker.turn.reply.send(Some(choice));
            }
            Some(Question::AnotherGame(reply)) => _ = reply.send(Some(choice)),
            None => {}
        }
        self.remark.clear();
    }

    fn ask_for_hint(&mut self, is_to_play: bool) {
        let Some(Question::Move(picker, advice)) = &mut self.question else { return };
        let (sender, hints) = mpsc::channel();
        let hints = match std::mem::replace(advice, Advice::Unasked) {
            Advice::Awaited(earlier, _) => earlier,
            Advice::Given(hint) => {
                _ = sender.send(hint);
                hints
            }
            Advice::Unasked => {
                let work = take_hint(&mut picker.turn);
                _ = std::thread::Builder::new().spawn(move || sender.send(work()));
                hints
            }
        };
        (*advice, self.remark) = (Advice::Awaited(hints, is_to_play), "Thinking...".to_owned());
    }

    fn ask_for_review(&mut self) {
        if !matches!(self.question, Some(Question::AnotherGame(_))) {
            return NO_REVIEW_YET.clone_into(&mut self.remark);
        }
        self.review.get_or_insert_with(|| {
            let (job, (sender, lines)) = ((self.io.review)(), mpsc::channel());
            _ = std::thread::Builder::new().spawn(move || sender.send(job()));
            lines
        });
        "Reviewing...".clone_into(&mut self.remark);
    }

    fn collect_review(&mut self) -> bool {
        let Some(Ok(mut lines)) = self.review.as_ref().map(Receiver::try_recv) else {
            return false;
        };
        (self.review, self.remark) = (None, lines.pop().unwrap_or_default());
        lines.into_iter().for_each(|line| self.display.note(line));
        true
    }

    fn collect_hint(&mut self) -> bool {
        let Some(Question::Move(picker, advice)) = &mut self.question else { return false };
        let Advice::Awaited(hints, is_to_play) = advice else { return false };
        let (Ok(hint), is_to_play) = (hints.try_recv(), *is_to_play) else { return false };
        self.remark =
            describe_hint(&picker.turn, &hint, &|place| picker.binding(place).label.clone())
                .to_string();
        let choice = hint.as_ref().ok().map(|&(choice, _)| choice);
        *advice = Advice::Given(hint);
        match choice {
            Some(choice) if is_to_play => self.answer(choice),
            Some(choice) => picker.point_at(choice),
            None => {}
        }
        true
    }

    pub(super) fn press(&mut self, KeyEvent { code, modifiers, .. }: KeyEvent) {
        use KeyCode::{BackTab, Backspace, Char, Down, Enter, Esc, Left, Right, Tab, Up};
        let was_leaving = std::mem::take(&mut self.is_leaving);
        if was_leaving {
            self.remark.clear();
        }
        self.closing = None;
        let has_control = modifiers.contains(KeyModifiers::CONTROL);
        let board_width = self.display.scene.board_width;
        let is_over = matches!(self.question, Some(Question::AnotherGame(_)));
        let picker = match &mut self.question {
            Some(Question::Move(picker, _)) => Some(&mut **picker),
            _ => None,
        };
        match (code, picker) {
            (Char(letter), _) if has_control => match letter {
                'c' | 'd' => self.has_left = true,
                's' => self.remark = (self.io.save)(None),
                'r' => self.ask_for_review(),
                'j' => self.press(Enter.into()),
                'h' => self.press(Backspace.into()),
                _ => {}
            },
            (Char('?'), _) if self.typed.is_empty() => self.ask_for_hint(false),
            (Char(' '), picker) if self.typed.is_empty() => {
                picker.into_iter().for_each(Picker::toggle)
            }
            (Char(letter), _) if self.typed.len() < LONGEST_INPUT => self.typed.push(letter),
            (Backspace, _) => _ = self.typed.pop(),
            (Enter, _) if !self.typed.is_empty() => self.run_command(),
            (Enter, _) if Instant::now() < self.ignores_enter_until => {}
            (Enter, Some(picker)) => {
                picker.enter().into_iter().for_each(|choice| self.answer(choice))
            }
            (Enter, None) => self.answer(0),
            (Esc, _) if !self.typed.is_empty() => self.typed.clear(),
            (Esc, Some(picker)) if !picker.marks.is_empty() => picker.unmark(),
            (Esc, _) if was_leaving || is_over => self.has_left = true,
            (Esc, _) => {
                (self.is_leaving, self.remark) =
                    (true, "Press Esc again to leave the game.".into());
            }
            (Right | Tab, Some(picker)) => picker.step(true),
            (Left | BackTab, Some(picker)) => picker.step(false),
            (Up | Down, Some(picker)) => picker.move_vertically(code == Down, board_width),
            _ => {}
        }
    }

    fn run_command(&mut self) {
        match (Command::read(&std::mem::take(&mut self.typed)), &self.question) {
            (Command::Quit, _) => self.has_left = true,
            (Command::Help, _) => self.display.note(self.io.help()),
            (Command::Lobby(command), _) => {
                self.remark = self.io.send_to_lobby(command).unwrap_or_default().to_owned();
            }
            (Command::Save(file), _) => self.remark = (self.io.save)(file),
            (Command::Review, _) => self.ask_for_review(),
            (Command::Hint, _) => self.ask_for_hint(false),
            (Command::Auto, _) => self.ask_for_hint(true),
            (Command::Other(text), Some(Question::Move(picker, _))) => {
                match typed::find(&picker.turn, &self.display.scene.tiles, text) {
                    Ok(choice) => self.answer(choice),
                    Err(problem) => self.remark = problem,
                }
            }
            (Command::Other(_), _) => self.remark = "It is not your turn.".to_owned(),
        }
    }
}
