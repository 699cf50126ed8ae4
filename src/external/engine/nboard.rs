//! The engine's side of the NBoard protocol 2.

use std::time::{Duration, Instant};

use ggzbot_core::{Horizon, Series, StopCheck};
use ggzbot_formats::text::Escaped;
use ggzbot_othello::records::{
    MoveHistory, Ply, follow_ggf, ggf_seconds_left, move_seconds, read_move,
};
use ggzbot_othello::{Othello, Position, SEATS};

use super::clock::{Clock, seconds};
use super::line_protocol::Output;
use super::{Choice, LineProtocol, PositionStrategy, name};

/// A `ping` cuts no thinking shorter than this, so a script that sends all at once gets real moves.
const SHORTEST_SEARCH: Duration = Duration::from_millis(500);

/// The strategy that searches to a depth, or why there is none.
pub(crate) type Limiter<'a> = Box<dyn Fn(u32) -> Result<Series<Othello>, String> + 'a>;

pub(crate) struct NBoard<'a> {
    strategy: PositionStrategy,
    limiter: Limiter<'a>,
    history: MoveHistory,
    /// The depth that the strategy has been given.
    depth: Option<u32>,
    clocks: [Option<Clock>; SEATS],
    /// What the last `go` took, in case its move comes back without a time.
    search_time: Duration,
}

impl<'a> NBoard<'a> {
    pub(crate) fn new(strategy: PositionStrategy, limiter: Limiter<'a>) -> Self {
        let history = MoveHistory::new(Position::START);
        let (depth, clocks, search_time) = Default::default();
        Self { strategy, limiter, history, depth, clocks, search_time }
    }

    fn set_game(&mut self, record: &str) -> Result<(), String> {
        self.history = follow_ggf(record)?;
        self.clocks = ggf_seconds_left(record).map(|left| Some(Clock::new(seconds(left?)?, None)));
        self.search_time = Duration::ZERO;
        Ok(())
    }

    fn set_depth(&mut self, text: &str, send: Output) -> Result<(), String> {
        let depth = text.parse().ok().filter(|&depth| depth > 0);
        let depth = depth.ok_or_else(|| format!("`{text:.20}` is not a depth"))?;
        match (self.limiter)(depth) {
            Ok(series) => {
                self.strategy.replace(series);
                self.depth = Some(depth);
            }
            Err(cause) => send(&format!("status depth {depth} is not used: {}", Escaped(cause))),
        }
        Ok(())
    }

    fn make_move(&mut self, text: &str) -> Result<(), String> {
        let (square, position) = (read_move(text)?, *self.history.position());
        let mover = position.ready().filter(|_| square.is_some()).unwrap_or(position).turn();
        self.history.play(Ply { side: None, square })?;
        let search_time = std::mem::take(&mut self.search_time);
        let time = move_seconds(text).and_then(seconds).unwrap_or(search_time);
        self.clocks[mover.index()].iter_mut().for_each(|clock| clock.spend(time));
        Ok(())
    }

    fn go(&mut self, stop_check: &StopCheck, send: Output) -> Result<String, String> {
        let (start, position) = (Instant::now(), self.history.position());
        let allowance = self.clocks[position.turn().index()].map(|clock| clock.allowance(position));
        let choice = self.strategy.play(&self.history, allowance, stop_check);
        let choice = choice.map_err(|fault| fault.to_string())?;
        self.search_time = start.elapsed();
        let seconds = self.search_time.as_secs_f64();
        if let Some((Choice { horizon: Horizon::Moves(reached), .. }, asked)) =
            choice.as_ref().zip(self.depth)
            && *reached < asked.min(position.board().empties().count_ones())
        {
            send(&format!("status there was time for depth {reached} of {asked}"));
        }
        Ok(match choice {
            Some(Choice { square, value: Some(value), .. }) => {
                format!("=== {}/{value:.2}/{seconds:.2}", name(square))
            }
            Some(Choice { square, .. }) => format!("=== {}", name(square)),
            None => "=== PA".to_owned(),
        })
    }

    fn hint(&mut self, count: usize, stop_check: &StopCheck, send: Output) -> Result<(), String> {
        let mut history = self.history.clone();
        history.skip_pass();
        let must_pass = history.position() != self.history.position();
        if history.position().ready().is_none() {
            send(&format!("search PA {:.2} 0 100%", f64::from(history.position().board().score())));
        }
        let report = |choice: Choice| {
            let (pass, value) = match choice.value.unwrap_or(0.0) {
                value if must_pass => ("PA", 0.0 - value),
                value => ("", value),
            };
            send(&format!("search {pass}{} {value:.2} 0 {}", name(choice.square), choice.depth()));
        };
        let count = if must_pass { 1 } else { count.max(1) };
        let done = self.strategy.hints(&history, count, stop_check, report);
        done.map_err(|fault| fault.to_string())?;
        send("status");
        Ok(())
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

impl LineProtocol for NBoard<'_> {
    fn answer(&mut self, line: &str, is_pinged: &StopCheck, send: Output) -> bool {
        let start = Instant::now();
        let stop_check = || is_pinged() && start.elapsed() > SHORTEST_SEARCH;
        let (command, rest) = first_word(line);
        let mut done = Ok(());
        match (command, first_word(rest)) {
            ("quit", _) => return false,
            ("nboard", _) => send("set myname ggzbot"),
            ("ping", (number, _)) => send(format!("pong {}", Escaped(number)).trim_end()),
            ("learn", _) => send("learned"),
            ("go", _) => done = self.go(&stop_check, send).map(|answer| send(&answer)),
            ("hint", (count, _)) => done = self.hint(count.parse().unwrap_or(1), &stop_check, send),
            ("set", ("game", record)) => done = self.set_game(record),
            ("set", ("depth", depth)) => done = self.set_depth(depth, send),
            ("move", (text, _)) => done = self.make_move(text),
            _ => {}
        }
        if let Err(cause) = done {
            send(&format!("status error at `{command}`: {}", Escaped(cause)));
        }
        true
    }

    fn interrupts(line: &str) -> bool {
        matches!(first_word(line).0, "ping" | "quit")
    }
}
