//! An Othello engine that speaks the Go Text Protocol. `protocols/engines.md` has our use of it.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ggzbot_core::{Ask, BotRng, COMMAND, Fault, Outcome, RESIGN, Seat, Strategy, StrategyDef};
use ggzbot_othello::records::read_move;
use ggzbot_othello::{Event, Othello, Position, Square, View, colour};

use super::program::{CommandLine, GRACE, ProcessError, Program, START_TIME, StderrTail};
use crate::lock::lock;

/// How long a move may take when there is no deadline, and how long any other answer.
const MOVE_TIME: Duration = Duration::from_secs(120);
const ANSWER_TIME: Duration = Duration::from_secs(10);
/// An engine is started so often in one game, and after that its moves are faults at once.
const MOST_STARTS: u32 = 3;

pub(crate) fn strategy() -> StrategyDef<Othello> {
    let summary = "Another engine that speaks GTP, such as `gtp:gtp-rhino -l 3`";
    StrategyDef::new("gtp", summary, |options| {
        Ok(Gtp::new(CommandLine::read(&options.get::<String>(COMMAND)?)?, Arc::default()))
    })
    .takes_command()
}

#[derive(Debug, thiserror::Error)]
enum EngineError {
    #[error("the engine {0}")]
    NotStarted(ProcessError),
    #[error("at `{0}`, the engine {1}{2}")]
    Process(String, ProcessError, StderrTail),
    #[error("the engine refused `{0}`: {1:.60}")]
    Refusal(String, String),
    #[error("the engine answered `{0}` with `{1:.60}`, which is not {2}")]
    Unexpected(String, String, &'static str),
}

type Answer<T> = Result<T, EngineError>;
/// `None` leaves an answer its usual time.
type Deadline = Option<Instant>;

/// A move of the game so far. No square is a pass.
#[derive(Clone, Copy)]
struct Move {
    seat: Seat,
    square: Option<Square>,
}

/// A running engine.
struct Session {
    program: Program,
    /// How many moves are on its board; `None` before that is set up.
    known: Option<usize>,
    /// Whether the empty line that ends its last answer is still to come.
    is_answering: bool,
}

impl Session {
    /// Returns once the engine has answered, so that no move pays for its loading.
    fn start(command: &CommandLine) -> Answer<Self> {
        let program = Program::start(command).map_err(EngineError::NotStarted)?;
        let mut session = Self { program, known: None, is_answering: false };
        session.clear(Some(Instant::now() + START_TIME)).map(|()| session)
    }

    fn clear(&mut self, deadline: Deadline) -> Answer<()> {
        self.command("boardsize 8", deadline)?;
        self.command("clear_board", deadline)?;
        self.known = Some(0);
        Ok(())
    }

    fn ask(&mut self, command: &str, deadline: Instant) -> Answer<String> {
        self.program.send(command);
        loop {
            let line = self.program.receive(deadline).map_err(|error| {
                EngineError::Process(command.into(), error, self.program.stop())
            })?;
            match line.split_at_checked(1) {
                Some((sign @ ("=" | "?"), text)) if !self.is_answering => {
                    self.is_answering = true;
                    let text = text.trim().to_owned();
                    let refusal = |text| EngineError::Refusal(command.into(), text);
                    return if sign == "=" { Ok(text) } else { Err(refusal(text)) };
                }
                _ if line.is_empty() => self.is_answering = false,
                _ if self.is_answering || line.starts_with('#') => {}
                _ => return Err(EngineError::Unexpected(command.into(), line, "GTP")),
            }
        }
    }

    fn command(&mut self, command: &str, deadline: Deadline) -> Answer<String> {
        self.ask(command, deadline.unwrap_or_else(|| Instant::now() + ANSWER_TIME))
    }

    fn play(&mut self, Move { seat, square }: Move, deadline: Deadline) -> Answer<String> {
        let square = square.map_or("pass".to_owned(), |square| square.to_string());
        self.command(&format!("play {} {square}", colour(seat)), deadline)
    }

    /// Some engines pass by themselves and take a pass for an error, and others must be told. So a
    /// pass is sent only when the step after it has been refused.
    fn after_pass<T>(
        &mut self,
        previous: Option<&Move>,
        deadline: Deadline,
        step: impl Fn(&mut Self) -> Answer<T>,
    ) -> Answer<T> {
        match (step(self), previous) {
            (
                Err(error @ (EngineError::Refusal(..) | EngineError::Unexpected(..))),
                Some(&pass @ Move { square: None, .. }),
            ) => self.play(pass, deadline).map_err(|_| error).and_then(|_| step(self)),
            (result, _) => result,
        }
    }

    /// `None` if the engine resigns.
    fn choose(&mut self, moves: &[Move], seat: Seat, ask: &Ask<Othello>) -> Answer<Option<Square>> {
        let deadline = ask.deadline.map(|deadline| deadline.max(Instant::now()) + GRACE);
        if self.known.is_none() {
            self.clear(deadline)?;
        }
        for (number, &made) in moves.iter().enumerate().skip(self.known.unwrap_or(0)) {
            if made.square.is_some() {
                let previous = moves[..number].last();
                self.after_pass(previous, deadline, |session| session.play(made, deadline))?;
            }
        }
        let command = format!("genmove {}", colour(seat));
        let square = self.after_pass(moves.last(), deadline, |session| {
            let answer =
                session.ask(&command, deadline.unwrap_or_else(|| Instant::now() + MOVE_TIME))?;
            if answer.eq_ignore_ascii_case(RESIGN) {
                return Ok(None);
            }
            match read_move(&answer) {
                Ok(Some(square)) if ask.legal.contains(&square) => Ok(Some(square)),
                _ => Err(EngineError::Unexpected(command.clone(), answer, "a legal move")),
            }
        })?;
        self.known = Some(moves.len() + usize::from(square.is_some()));
        Ok(square)
    }
}

struct Gtp {
    command: CommandLine,
    /// `None` when the game was joined at a position whose moves are not known.
    moves: Option<Vec<Move>>,
    position: Position,
    /// The engine's last answer, which it has played on its board.
    answer: Option<Square>,
    /// Only ever used through `&mut`; the lock lets the unstarted pattern be shared by threads.
    session: Mutex<Option<Session>>,
    /// An engine that was started only to see that it starts. The next game takes it.
    spare: Arc<Mutex<Option<Session>>>,
    has_begun: bool,
    starts: u32,
    last_error: String,
}

/// A copy has an engine of its own.
impl Clone for Gtp {
    fn clone(&self) -> Self {
        Self::new(self.command.clone(), self.spare.clone())
    }
}

impl Gtp {
    fn new(command: CommandLine, spare: Arc<Mutex<Option<Session>>>) -> Self {
        Self {
            command,
            moves: Some(Vec::new()),
            position: Position::START,
            answer: None,
            session: None.into(),
            spare,
            has_begun: false,
            starts: 0,
            last_error: String::new(),
        }
    }

    fn session(&mut self) -> &mut Option<Session> {
        self.session.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// `had_no_deadline` is false if the engine had a deadline of the user's.
    fn fault(&mut self, error: &EngineError, had_no_deadline: bool) -> Fault {
        // Waiting out so long a silence again would hold up everyone.
        if had_no_deadline && matches!(error, EngineError::Process(_, ProcessError::TimedOut, _)) {
            self.starts = MOST_STARTS;
        }
        self.last_error = error.to_string();
        Fault::Failed(error.to_string())
    }

    /// The running engine, or else a new one.
    fn take_session(&mut self) -> Result<Session, Fault> {
        match self.session().take() {
            Some(session) => Ok(session),
            None if self.starts == MOST_STARTS => Err(Fault::Failed(self.last_error.clone())),
            None => {
                self.starts += 1;
                let spare = lock(&self.spare).take();
                let started = spare.map_or_else(|| Session::start(&self.command), Ok);
                started.map_err(|error| self.fault(&error, true))
            }
        }
    }
}

impl Drop for Gtp {
    fn drop(&mut self) {
        match self.session().take() {
            Some(session) if self.has_begun => session.program.quit("quit"),
            Some(session) => *lock(&self.spare) = Some(session),
            None => {}
        }
    }
}

impl Strategy<Othello> for Gtp {
    fn prepare(&mut self) -> Result<(), Fault> {
        self.take_session().map(|session| *self.session() = Some(session))
    }

    fn begin(&mut self, _: &View) {
        self.has_begun = true;
        // If it does not start, the first decision tries again and says why.
        _ = self.prepare();
    }

    fn observe(&mut self, event: &Event) {
        let (turn, before) = (self.position.turn(), self.position);
        let square = match *event {
            Event::Snapshot(position) if position == before => return,
            Event::Snapshot(position) => {
                (self.position, self.moves) =
                    (position, (position == Position::START).then(Vec::new));
                return self.session().iter_mut().for_each(|session| session.known = None);
            }
            Event::Moved { square } => Some(square),
            Event::Passed => None,
            _ => return,
        };
        self.position = square.map_or(before.passed(), |square| before.after(square));
        self.moves.iter_mut().for_each(|moves| moves.push(Move { seat: turn, square }));
        // An answer that came too late was not played, so the engine's board is wrong.
        if self.answer.take().is_some_and(|answer| Some(answer) != square) {
            self.session().iter_mut().for_each(|session| session.known = None);
        }
    }

    fn decide(&mut self, view: &View, ask: &Ask<Othello>, _: &mut BotRng) -> Result<Square, Fault> {
        let moves = self.moves.clone().filter(|_| self.position == *view.position());
        let unknown = "GTP cannot set up a game whose earlier moves are not known";
        let moves = moves.ok_or_else(|| Fault::Failed(unknown.to_owned()))?;
        // Asked again with its last answer still unplayed, as by a server that refused it.
        let is_stale = self.answer.take().is_some();
        let mut session = self.take_session()?;
        session.known.take_if(|_| is_stale);
        let chosen = session.choose(&moves, view.seat(), ask);
        self.answer = chosen.map_err(|error| self.fault(&error, ask.deadline.is_none()))?;
        *self.session() = Some(session);
        self.answer.ok_or(Fault::Resigned)
    }

    fn end(&mut self, _: &Outcome) {
        self.session().take().into_iter().for_each(|session| session.program.quit("quit"));
    }
}
