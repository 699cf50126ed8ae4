//! The engine's side of the Go Text Protocol 2, as Othello programs use it.

use std::time::{Duration, Instant};

use ggzbot_core::{Fault, RESIGN, Seat, StopCheck};
use ggzbot_formats::text::Escaped;
use ggzbot_othello::records::{MoveHistory, Ply, is_othello, read_move};
use ggzbot_othello::{Position, SEATS, read_side};

use super::clock::{ByoYomi, Clock, seconds};
use super::line_protocol::Output;
use super::{Choice, LineProtocol, PositionStrategy, name};

const COMMANDS: [&str; 21] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "list_games",
    "set_game",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "reg_genmove",
    "undo",
    "showboard",
    "final_score",
    "time_settings",
    "time_left",
    "ggzbot-hint",
    "ggzbot-perft",
];
const SYNTAX: &str = "syntax error";
/// One ply more would take hours.
const DEEPEST_PERFT: u32 = 14;

pub(crate) struct Gtp {
    strategy: PositionStrategy,
    history: MoveHistory,
    /// The game before each move.
    earlier: Vec<MoveHistory>,
    /// What a game starts with, and what each side has now. `None` is no limit.
    time: Option<Clock>,
    clocks: [Option<Clock>; SEATS],
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| SYNTAX.to_owned())
}

fn time(text: &str) -> Result<Duration, String> {
    seconds(number(text)?).ok_or_else(|| SYNTAX.to_owned())
}

fn side(text: &str) -> Result<Seat, String> {
    read_side(text).map_err(|_| SYNTAX.to_owned())
}

impl Gtp {
    pub(crate) fn new(strategy: PositionStrategy) -> Self {
        let history = MoveHistory::new(Position::START);
        Self { strategy, history, earlier: Vec::new(), time: None, clocks: [None; SEATS] }
    }

    fn carry_out(&mut self, command: &str, arguments: &[&str]) -> Result<String, String> {
        match (command, arguments) {
            ("protocol_version", _) => return Ok("2".to_owned()),
            ("name", _) => return Ok("ggzbot".to_owned()),
            ("version", _) => return Ok(env!("CARGO_PKG_VERSION").to_owned()),
            ("known_command", [name, ..]) => return Ok(COMMANDS.contains(name).to_string()),
            ("list_commands", _) => return Ok(COMMANDS.join("\n")),
            ("list_games", _) => return Ok("Othello".to_owned()),
            ("genmove" | "reg_genmove", [colour, ..]) => {
                return self.generate(side(colour)?, command == "genmove");
            }
            ("showboard", _) => return Ok(format!("\n{}", self.history.position().diagram())),
            ("final_score", _) => return self.score(),
            ("ggzbot-hint", [colour, count, ..]) => {
                return self.hint(side(colour)?, number(count)?);
            }
            ("ggzbot-perft", [depth, ..]) => {
                let depth = Some(number(depth)?).filter(|&depth| depth <= DEEPEST_PERFT);
                let depth = depth.ok_or(format!("the depth is at most {DEEPEST_PERFT}"))?;
                return Ok(self.history.position().board().perft(depth).to_string());
            }
            ("quit", _) => {}
            ("komi", [komi, ..]) => _ = number::<f64>(komi)?,
            ("boardsize", [size, ..]) if number::<u32>(size)? != 8 => Err("unacceptable size")?,
            ("set_game", [game, ..]) if !is_othello(game) => Err("unsupported game")?,
            ("boardsize" | "set_game", [_, ..]) | ("clear_board", _) => {
                (self.history, self.earlier) = (MoveHistory::new(Position::START), Vec::new());
                self.clocks = [self.time; SEATS];
            }
            ("play", [colour, square, ..]) => {
                let square = read_move(square).map_err(|_| SYNTAX)?;
                self.play(Ply { side: Some(side(colour)?), square })?;
            }
            ("undo", _) => self.history = self.earlier.pop().ok_or("cannot undo")?,
            ("time_settings", [main, period, moves, ..]) => {
                self.time = match (time(main)?, time(period)?, number(moves)?) {
                    (Duration::ZERO, Duration::ZERO, _) => None,
                    (main, Duration::ZERO, _) => Some(Clock::new(main, None)),
                    (_, _, 0) => None,
                    (main, period, moves) => {
                        Some(Clock::new(main, Some(ByoYomi { period, moves })))
                    }
                };
                self.clocks = [self.time; SEATS];
            }
            ("time_left", [colour, left, moves, ..]) => {
                let clock = &mut self.clocks[side(colour)?.index()];
                *clock = Some(Clock::set(*clock, time(left)?, number(moves)?));
            }
            _ if COMMANDS.contains(&command) => return Err(SYNTAX.to_owned()),
            _ => return Err("unknown command".to_owned()),
        }
        Ok(String::new())
    }

    fn play(&mut self, ply: Ply) -> Result<(), String> {
        let before = self.history.clone();
        self.history.play(ply).map_err(|_| "illegal move")?;
        if self.history.events().len() > before.events().len() {
            self.earlier.push(before);
        }
        Ok(())
    }

    /// The game with this side to move; `None` if it is the other's turn.
    fn turn_of(&self, seat: Seat) -> Option<MoveHistory> {
        let mut history = self.history.clone();
        if history.position().turn() != seat {
            history.skip_pass();
        }
        Some(history).filter(|history| history.position().turn() == seat)
    }

    /// A line for each of the best moves, with its value and depth.
    fn hint(&mut self, seat: Seat, count: usize) -> Result<String, String> {
        let mut lines = Vec::new();
        if let Some(history) = self.turn_of(seat) {
            let report = |choice: Choice| {
                let value = choice.value.unwrap_or(0.0);
                lines.push(format!("{} {value:.2} {}", name(choice.square), choice.depth()));
            };
            let done = self.strategy.hints(&history, count, &|| false, report);
            done.map_err(|fault| fault.to_string())?;
        }
        Ok(lines.join("\n"))
    }

    /// A side that is not to move passes, and that changes nothing.
    fn generate(&mut self, seat: Seat, plays: bool) -> Result<String, String> {
        let Some(history) = self.turn_of(seat) else { return Ok("pass".to_owned()) };
        let (clock, start) = (&mut self.clocks[seat.index()], Instant::now());
        let allowance = clock.map(|clock| clock.allowance(history.position()));
        let square = match self.strategy.play(&history, allowance, &|| false) {
            Ok(choice) => choice.map(|choice| choice.square),
            Err(Fault::Resigned) => return Ok(RESIGN.to_owned()),
            Err(fault) => return Err(fault.to_string()),
        };
        if plays {
            // Not every program sends `time_left`.
            clock.iter_mut().for_each(|clock| clock.spend(start.elapsed()));
            self.play(Ply { side: Some(seat), square })?;
        }
        Ok(square.map_or("pass".to_owned(), name))
    }

    /// The empty squares go to the winner.
    fn score(&self) -> Result<String, String> {
        let position = self.history.position();
        let margin = position.board().score().abs();
        match (position.ready(), position.leader()) {
            (Some(_), _) => Err("cannot score".to_owned()),
            (None, Some(winner)) => Ok(format!("{}+{margin}", ["B", "W"][winner.index()])),
            (None, None) => Ok("0".to_owned()),
        }
    }
}

impl LineProtocol for Gtp {
    fn answer(&mut self, line: &str, _: &StopCheck, send: Output) -> bool {
        let line = line.split('#').next().unwrap_or_default();
        let line = line.replace(|letter: char| letter.is_control() && letter != '\t', "");
        let words: Vec<_> = line.split_whitespace().take(8).collect();
        let (id, words) = match &words[..] {
            [] => return true,
            [id, rest @ ..] if id.parse::<u64>().is_ok() => (*id, rest),
            all => ("", all),
        };
        let (command, arguments) = words.split_first().unwrap_or((&"", &[]));
        send(&match self.carry_out(command, arguments) {
            Ok(text) => format!("={id} {text}\n"),
            Err(cause) => format!("?{id} {}\n", Escaped(cause)),
        });
        *command != "quit"
    }
}
