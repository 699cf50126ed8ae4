//! The engine's side of the NBoard protocol 2.

use std::time::{Duration, Instant};

use super::{Choice, Dialogue, Thinker, name};
use crate::game::text::Inert;
use crate::game::{Alarm, Horizon, Recipe};
use crate::games::othello::records::{Course, Ply, follow_ggf, read_move};
use crate::games::othello::{Othello, Position};

/// A `ping` cuts no thinking shorter than this, so a script that sends all at once gets real moves.
const LEAST_THOUGHT: Duration = Duration::from_millis(500);

/// The strategy held to a depth, if it can be.
pub(crate) type Limiter<'a> = Box<dyn Fn(u32) -> Option<Recipe<Othello>> + 'a>;

pub(crate) struct NBoard<'a> {
    thinker: Thinker,
    limiter: Limiter<'a>,
    course: Course,
}

impl<'a> NBoard<'a> {
    pub(crate) fn new(thinker: Thinker, limiter: Limiter<'a>) -> Self {
        Self { thinker, limiter, course: Course::new(Position::START) }
    }

    fn go(&mut self, alarm: &Alarm<'_>) -> Result<String, String> {
        let start = Instant::now();
        let choice = self.thinker.play(&self.course, None, alarm).map_err(|it| it.to_string())?;
        let seconds = start.elapsed().as_secs_f64();
        Ok(match choice {
            Some(Choice { square, value: Some(value), .. }) => {
                format!("=== {}/{value:.2}/{seconds:.2}", name(square))
            }
            Some(Choice { square, .. }) => format!("=== {}", name(square)),
            None => "=== PA".to_owned(),
        })
    }

    /// Asks for the best move, then for the best of the others, and so on.
    fn hint(
        &mut self,
        count: usize,
        alarm: &Alarm<'_>,
        say: &mut dyn FnMut(&str),
    ) -> Result<(), String> {
        let mut course = self.course.clone();
        course.skip_pass();
        let must_pass = course.position() != self.course.position();
        let mut moves: Vec<_> = course.position().board().moves().collect();
        if moves.is_empty() {
            say(&format!("search PA {:.2} 0 100%", f64::from(course.position().board().score())));
        }
        for rank in 0..moves.len().min(if must_pass { 1 } else { count.max(1) }) {
            let choice = self.thinker.choose(&course, &moves, None, alarm);
            let Choice { square, value, horizon } = choice.map_err(|fault| fault.to_string())?;
            if rank > 0 && alarm() {
                break;
            }
            let depth = match horizon {
                Horizon::Unknown => "0".to_owned(),
                Horizon::Moves(depth) => depth.to_string(),
                Horizon::End => "100%".to_owned(),
            };
            let (pass, value) = match value.unwrap_or(0.0) {
                value if must_pass => ("PA", 0.0 - value),
                value => ("", value),
            };
            say(&format!("search {pass}{} {value:.2} 0 {depth}", name(square)));
            moves.retain(|&other| other != square);
        }
        say("status");
        Ok(())
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

impl Dialogue for NBoard<'_> {
    fn answer(&mut self, line: &str, is_pinged: &Alarm<'_>, say: &mut dyn FnMut(&str)) -> bool {
        let start = Instant::now();
        let alarm = || is_pinged() && start.elapsed() > LEAST_THOUGHT;
        let (command, rest) = first_word(line);
        let mut done = Ok(());
        match (command, first_word(rest)) {
            ("quit", _) => return false,
            ("nboard", _) => say("set myname ggzbot"),
            ("ping", (number, _)) => say(format!("pong {}", Inert(number)).trim_end()),
            ("learn", _) => say("learned"),
            ("go", _) => done = self.go(&alarm).map(|answer| say(&answer)),
            ("hint", (count, _)) => done = self.hint(count.parse().unwrap_or(1), &alarm, say),
            ("set", ("game", record)) => done = follow_ggf(record).map(|it| self.course = it),
            ("set", ("depth", depth)) => {
                if let Some(recipe) = depth.parse().ok().and_then(&self.limiter) {
                    self.thinker.recipe = recipe;
                }
            }
            ("move", (text, _)) => {
                done =
                    read_move(text).and_then(|square| self.course.play(Ply { side: None, square }));
            }
            _ => {}
        }
        if let Err(cause) = done {
            say(&format!("status error at `{command}`: {}", Inert(cause)));
        }
        true
    }

    fn interrupts(line: &str) -> bool {
        matches!(first_word(line).0, "ping" | "quit")
    }
}
