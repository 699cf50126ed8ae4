//! Takes the terminal over, and gives it back as it was.

use std::io;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Instant;

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{Event, KeyEventKind};
use ratatui::crossterm::{cursor, event, execute, terminal};

use super::screen::Palette;
use super::screen_state::ScreenState;
use super::{POLL_INTERVAL, TerminalError, TerminalIo, screen};

/// Holds the terminal in raw mode, on its second screen.
struct RawScreen;

impl RawScreen {
    fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let this = Self;
        execute!(io::stdout(), terminal::EnterAlternateScreen)?;
        Ok(this)
    }
}

impl Drop for RawScreen {
    fn drop(&mut self) {
        _ = execute!(io::stdout(), terminal::LeaveAlternateScreen, cursor::Show);
        _ = terminal::disable_raw_mode();
    }
}

/// Plays until the person leaves. Returns the last result.
pub(crate) fn on_screen(io: TerminalIo<'_>) -> Result<Option<String>, TerminalError> {
    let palette = Palette { has_colour: super::has_colour() };
    let _raw = RawScreen::enter()?;
    // Its own `drop` would print an error to a terminal that has hung up, and panic over that.
    let mut terminal =
        std::mem::ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?);
    // A thread, since reading from a terminal that has hung up may never return.
    let (sender, events) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        std::iter::from_fn(|| event::read().ok()).try_for_each(|event| sender.send(event))
    })?;
    let (mut state, mut is_stale) = (ScreenState::new(io), true);
    while !state.has_left && !state.io.stop.load(Ordering::Relaxed) {
        if state.advance(Instant::now())? || is_stale {
            terminal.draw(|frame| screen::draw(frame, &state, palette))?;
        }
        let event = events.recv_timeout(POLL_INTERVAL);
        is_stale = event.is_ok() || state.closing.is_some();
        match event {
            Ok(Event::Key(key)) if key.kind != KeyEventKind::Release => state.press(key),
            Err(RecvTimeoutError::Disconnected) => break,
            _ => {}
        }
    }
    Ok(state.display.totals.last)
}
