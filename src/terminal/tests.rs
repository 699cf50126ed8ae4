//! Whole games by the keys alone, on a screen in memory.

use std::sync::atomic::AtomicBool;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use ggzbot_core::{BotRng, Seat, Seed};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::TerminalIo;
use super::picker::{CursorStop, Picker};
use super::screen::{Palette, draw};
use super::screen_state::{Question, ScreenState};
use crate::catalog::Catalog;
use crate::human::local_table::{LocalSession, SavedGames};

fn screen(state: &ScreenState<'_>, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| draw(frame, state, Palette { has_colour: true })).unwrap();
    terminal.backend().to_string()
}

/// Calls `at_turn` until it has answered, for each question of one short game.
fn play(name: &str, seed: u64, mut at_turn: impl FnMut(&mut ScreenState<'_>)) {
    let catalog = Catalog::standard();
    let game = catalog.human_game(name).unwrap();
    let limit = [("spades", "max_hands"), ("tichu", "max_rounds")].into_iter();
    let rules =
        limit.filter(|limit| limit.0 == name).map(|limit| (limit.1.to_owned(), 1.into())).collect();
    let others = vec!["random".to_owned(); game.seats() - 1];
    let local_table = game.local_table("random", &rules, &others).unwrap();
    let (sender, updates) = mpsc::channel();
    let (seed, saved) = (Seed::new(seed), SavedGames::default());
    let session = LocalSession { seed, seat: Seat::FIRST, updates: sender, saved };
    std::thread::spawn(move || local_table.host(&session));
    let (stop, save) = (&AtomicBool::new(false), &mut |_: Option<&str>| String::new());
    let (title, pace) = (name.to_owned(), Duration::ZERO);
    let review = &|| -> super::ReviewJob { Box::new(|| vec!["a loss".into(), "a page".into()]) };
    let io =
        TerminalIo { title, updates, pace, stop, save, review, lobby: None, is_watching: false };
    let mut state = ScreenState::new(io);
    while !matches!(state.question, Some(Question::AnotherGame(_))) {
        assert!(!state.has_left, "{name}");
        match state.question {
            Some(_) => at_turn(&mut state),
            None => std::thread::yield_now(),
        }
        state.advance(Instant::now()).unwrap();
    }
    assert!(screen(&state, 80, 24).contains("The game is over."));
    state.press(KeyEvent::new(KeyCode::Char('r'), KeyModifiers::CONTROL));
    while state.remark != "a page" {
        state.advance(Instant::now()).unwrap();
    }
    assert!(screen(&state, 100, 30).contains("a loss"));
}

fn picker<'a>(state: &'a mut ScreenState<'_>) -> &'a mut Picker {
    let Some(Question::Move(picker, _)) = &mut state.question else { panic!("no turn") };
    picker
}

fn names() -> Vec<&'static str> {
    Catalog::standard().games().map(|game| game.name()).collect()
}

#[test]
fn every_move_can_be_pointed_at_and_typed_and_the_hand_is_in_sight() {
    for name in names() {
        let mut rng = BotRng::seeded(1);
        play(name, 1, |state| {
            let shown = screen(state, 80, 24);
            let scene = &state.display.scene;
            let hand = scene.tiles.iter().filter(|_| scene.board_width.is_none());
            hand.for_each(|tile| assert!(shown.contains(&tile.face), "{shown}"));
            assert!(shown.contains(&scene.score) && shown.contains("Esc: leave"), "{shown}");
            let picker = picker(state);
            let count = picker.turn.choices.len();
            for choice in (0..count).step_by(count.div_ceil(40)) {
                picker.point_at(choice);
                assert_eq!(picker.intent(), Some(choice), "{}", picker.turn.choices[choice].text);
            }
            let text = picker.turn.choices[rng.below(count)].text.clone();
            text.chars().for_each(|letter| state.press(KeyCode::Char(letter).into()));
            state.press(KeyCode::Enter.into());
            assert!(state.question.is_none(), "{text}: {}", state.remark);
        });
    }
}

#[test]
fn any_keys_end_a_game_in_a_window_of_any_size() {
    use KeyCode::{Char, Down, Enter, Left, Right, Up};
    for name in names() {
        let mut rng = BotRng::seeded(2);
        play(name, 2, |state| {
            let keys = [Left, Right, Up, Down, Char(' '), Char('?'), Enter, Enter];
            state.press(keys[rng.below(keys.len())].into());
            let (width, height) = (rng.below(110) as u16, rng.below(35) as u16);
            let shown = screen(state, width, height);
            assert!(width < 60 || height < 20 || shown.contains(name), "{shown}");
        });
    }
}

fn play_first_choice(state: &mut ScreenState<'_>) {
    state.typed = picker(state).turn.choices[0].text.clone();
    state.press(KeyCode::Enter.into());
}

#[test]
fn a_chance_goes_by_unless_a_key_is_pressed_and_a_declined_call_stays_away() {
    let (mut chances, mut has_declined) = (0, false);
    play("doppelkopf", 3, |state| {
        let Some(closing) = state.closing else {
            has_declined = false;
            return play_first_choice(state);
        };
        assert!(!has_declined);
        chances += 1;
        has_declined = chances > 1;
        has_declined.then(|| state.press(KeyCode::Left.into()));
        state.remark = "unanswered".to_owned();
        state.advance(closing).unwrap();
        assert_eq!(state.remark == "unanswered", has_declined);
        if has_declined {
            state.typed = "decline".to_owned();
            state.press(KeyCode::Enter.into());
        }
    });
    assert!(chances > 1);
}

#[test]
fn the_arrows_reach_every_row_of_words() {
    let mut most_rows = 0;
    play("tichu", 1, |state| {
        screen(state, 60, 20);
        let rows = picker(state).rows();
        most_rows = most_rows.max(rows.len());
        rows.iter().take(1).for_each(|row| picker(state).cursor = CursorStop::Word(row[0]));
        for row in rows.iter().skip(1) {
            state.press(KeyCode::Down.into());
            assert_eq!(picker(state).cursor, CursorStop::Word(row[0]));
        }
        play_first_choice(state);
    });
    assert!(most_rows > 1);
}
