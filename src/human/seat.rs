//! A person's seat. It turns a game into updates for a terminal or a browser, with the game's types hidden.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use ggzbot_core::presentation::{EventDisplay, InputBinding, Names, Presentation, Prompt, Scene};
use ggzbot_core::records::LoggedGame;
use ggzbot_core::rules::{RuleMap, to_map};
use ggzbot_core::runner::{Job, Notification, StrategyRunner};
use ggzbot_core::{Explanation, Game, NotationError, Outcome, Recipe, Seat, Seed, Verdict};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

/// Where a seat's updates go. It never waits.
pub(crate) type UpdateSink = Arc<dyn Fn(Update) + Send + Sync>;

/// A person who has left shows it by not replying.
pub(crate) fn sink_into(updates: Sender<Update>) -> UpdateSink {
    Arc::new(move |update| _ = updates.send(update))
}

pub(crate) enum Update {
    Shown(Box<Shown>),
    /// It replaces any earlier turn.
    Turn(Turn),
    /// No answer is wanted any more.
    Withdrawn,
    /// A line from beside the game, safe to print.
    Note(String),
    /// Any reply asks for another game.
    Over(Finish, Reply),
    /// The person's table has ended. Any reply asks for a seat at another.
    TableEnded(Reply),
    /// A game that the person has only watched is over.
    Watched(Finish),
    /// Play cannot go on.
    Failed(String),
}

/// What a person at a server asks of its lobby.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum LobbyCommand {
    Say(Audience, String),
    Tables,
    /// Gives the table's empty seats to bots.
    StandIn,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Audience {
    /// The table, or without one the room.
    Nearest,
    Room,
    Player(String),
}

pub(crate) struct Shown {
    pub seat: Seat,
    pub names: Names,
    pub scene: Scene,
    pub event_display: EventDisplay,
    /// Whether it comes of the person's own action, so that nobody needs time to take it in.
    pub is_own: bool,
    /// Whether the person only looks at the table from `seat`.
    pub is_watching: bool,
    /// The rules, if a game begins with it.
    pub new_game: Option<RuleMap>,
}

pub(crate) struct Finish {
    /// `None` for a spectator.
    pub verdict: Option<Verdict>,
    /// By name, from the person's own.
    pub points: Vec<(String, i32)>,
    /// What the person was told and did, at a server's table.
    pub game: Option<LoggedGame>,
}

pub(crate) struct Choice {
    /// The action's text form.
    pub text: String,
    pub binding: InputBinding,
}

/// The place of an action among the choices; `None` if it is not among them.
pub(crate) type Finder = Box<dyn Fn(&str) -> Result<Option<usize>, NotationError> + Send>;
pub(crate) type Hint = (usize, Option<Explanation>);

pub(crate) struct Turn {
    pub prompt: Prompt,
    pub choices: Vec<Choice>,
    /// The choice that lets a window go by.
    pub declining: Option<usize>,
    pub find: Finder,
    pub hint: Option<Job<Hint>>,
    pub reply: Reply,
}

/// Takes the place of a choice. `None` takes the question back.
pub(crate) type Reply = UnboundedSender<Option<usize>>;
pub(crate) type Replies = UnboundedReceiver<Option<usize>>;

pub(crate) struct HumanSeat<G: Game> {
    presentation: &'static Presentation<G>,
    adviser: StrategyRunner<G>,
    updates: UpdateSink,
    pub names: Names,
    pub is_watching: bool,
    has_just_acted: bool,
}

impl<G: Game> HumanSeat<G> {
    pub(crate) fn new(
        presentation: &'static Presentation<G>,
        adviser: Recipe<G>,
        seed: Seed,
        updates: UpdateSink,
    ) -> Self {
        let (adviser, names) = (StrategyRunner::new(adviser, seed), Names::default());
        Self { presentation, adviser, updates, names, is_watching: false, has_just_acted: false }
    }

    pub(crate) fn send(&self, update: Update) {
        (self.updates)(update);
    }

    fn show(&mut self, view: &G::View, event_display: EventDisplay, is_new_game: bool) {
        let (seat, rules) = (self.presentation.place)(view);
        let scene = (self.presentation.scene)(view, &self.names);
        let (names, is_own) = (self.names.clone(), std::mem::take(&mut self.has_just_acted));
        let (is_watching, new_game) = (self.is_watching, is_new_game.then(|| to_map::<G>(rules)));
        let shown = Shown { seat, names, scene, event_display, is_own, is_watching, new_game };
        self.send(Update::Shown(Box::new(shown)));
    }

    pub(crate) fn begin(&mut self, view: G::View) {
        self.has_just_acted = true;
        self.show(&view, EventDisplay { clears: true, ..EventDisplay::default() }, true);
        self.adviser.notify(Notification::Begin(view));
    }

    pub(crate) fn observe(&mut self, event: G::Event, view: &G::View) {
        self.show(view, (self.presentation.event_display)(&event, view, &self.names), false);
        self.adviser.notify(Notification::Event(event));
    }

    /// Whether the person need not be asked, since all that is left is to let a window go by.
    pub(crate) fn is_idle(legal: &[G::Action]) -> bool {
        legal.iter().all(G::declines)
    }

    /// There is no view when a server's report of the game cannot be followed.
    pub(crate) fn ask(&mut self, view: Option<&G::View>, legal: &[G::Action], reply: Reply) {
        let choice = |action: &G::Action| Choice {
            text: action.to_string(),
            binding: (self.presentation.binding)(action, &self.names),
        };
        let lost = || Prompt::new("The game cannot be followed. The server offers these moves.");
        let own = legal.to_vec();
        let find =
            move |text: &str| text.parse().map(|action| own.iter().position(|own| *own == action));
        self.send(Update::Turn(Turn {
            prompt: view.map_or_else(lost, |view| (self.presentation.prompt)(view, &self.names)),
            choices: legal.iter().map(choice).collect(),
            declining: legal.iter().position(G::declines),
            find: Box::new(find),
            hint: view.map(|view| self.adviser.advise(view.clone(), legal.to_vec())),
            reply,
        }));
        self.has_just_acted = true;
    }

    pub(crate) fn finish(&self, seat: Seat, outcome: &Outcome) -> Finish {
        let seats = (0..G::SEATS).map(|steps| seat.after(steps, G::SEATS));
        let points = seats.map(|seat| (self.names.of(seat), outcome.points(seat))).collect();
        Finish { verdict: (!self.is_watching).then(|| outcome.verdict(seat)), points, game: None }
    }
}

/// The person's answer to what `ask` sends; `None` if the person has left. It blocks.
pub(crate) fn await_reply(ask: impl FnOnce(Reply)) -> Option<usize> {
    let (reply, mut replies) = mpsc::unbounded_channel();
    ask(reply);
    replies.blocking_recv().flatten()
}
