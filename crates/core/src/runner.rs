//! A strategy at a live table, where events arrive on one thread and thinking happens on another.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crate::strategy::guard;
use crate::{
    Ask, BotRng, Explanation, Fault, Game, Origin, Outcome, Recipe, Seed, Series, Strategy,
};

/// What a strategy is told between its decisions.
#[derive(Debug)]
pub enum Notification<G: Game> {
    /// A game begins.
    Begin(G::View),
    /// The seat is told this.
    Event(G::Event),
    /// The game has ended.
    End(Outcome),
}

impl<G: Game> Notification<G> {
    fn is_begin(&self) -> bool {
        matches!(self, Self::Begin(_))
    }
}

/// A decision with the game's types hidden: the answer is a place in the list of legal actions.
pub struct Question {
    /// How many actions are legal.
    pub choices: usize,
    /// Gives the answer when the strategy has none, and is quick.
    pub fallback: Box<dyn FnOnce() -> usize + Send>,
    /// Starts another program for a new game, which must not cost the move its time.
    pub start: Option<Job<()>>,
    /// Runs the strategy up to an optional deadline. It may block for long.
    pub think: Job<usize>,
}

/// Work for another thread, which is given its time.
pub type Job<T> = Box<dyn FnOnce(Option<TimeLimit>) -> Result<T, Fault> + Send>;

/// The times of an [`Ask`].
#[derive(Clone, Copy, Debug)]
pub struct TimeLimit {
    /// When the answer is due.
    pub deadline: Instant,
    /// Until when nobody minds waiting.
    pub spare_until: Option<Instant>,
}

fn ask_within<G: Game>(legal: &[G::Action], limit: Option<TimeLimit>) -> Ask<'_, G> {
    Ask::new(legal, limit.map(|limit| limit.deadline))
        .with_spare_until(limit.and_then(|limit| limit.spare_until))
}

/// One seat's strategy, game after game.
pub struct StrategyRunner<G: Game> {
    shared: Arc<Shared<G>>,
    fallback: Option<Recipe<G>>,
    fallback_rng: BotRng,
    is_outside: bool,
}

struct Shared<G: Game> {
    backlog: Mutex<Vec<Notification<G>>>,
    instance: Mutex<Instance<G>>,
}

struct Instance<G: Game> {
    series: Series<G>,
    games: u64,
    strategy: Option<Box<dyn Strategy<G>>>,
    rng: BotRng,
}

impl<G: Game> StrategyRunner<G> {
    /// A runner whose strategy draws its random numbers from `seed`.
    pub fn new(recipe: Recipe<G>, seed: Seed) -> Self {
        let is_outside = recipe.origin == Origin::Outside;
        Self { is_outside, ..Self::of_series(recipe.series(), 1, seed) }
    }

    /// One of several that share a series. Its games have the deals from `first_deal` on.
    pub fn of_series(series: Series<G>, first_deal: u64, seed: Seed) -> Self {
        let games = first_deal.saturating_sub(1);
        let instance = Instance { series, games, strategy: None, rng: BotRng::new(seed) };
        Self {
            shared: Arc::new(Shared { backlog: Mutex::default(), instance: Mutex::new(instance) }),
            fallback: None,
            fallback_rng: BotRng::new(seed.derive("fallback", 0)),
            is_outside: false,
        }
    }

    /// With a quick strategy that moves when this one fails. Without one, that move is random.
    pub fn backed_by(self, fallback: Option<Recipe<G>>) -> Self {
        Self { fallback, ..self }
    }

    /// The fallback has heard no event, so it starts from the view, as after a sync.
    fn fallback(
        &mut self,
        view: Option<G::View>,
        legal: Vec<G::Action>,
    ) -> Box<dyn FnOnce() -> usize + Send> {
        let (recipe, seed) = (self.fallback.clone(), Seed::new(self.fallback_rng.bits()));
        Box::new(move || {
            let (ask, mut rng) = (Ask::new(&legal, None), BotRng::new(seed));
            let chosen = recipe.zip(view).map(|(recipe, view)| {
                guard(|| {
                    let mut strategy = recipe.make();
                    strategy.begin(&view);
                    ask.locate(&strategy.decide(&view, &ask, &mut rng)?)
                })
            });
            chosen.and_then(Result::ok).unwrap_or_else(|| ask.fallback(&mut rng))
        })
    }

    /// Keeps a notification until the strategy next runs.
    pub fn notify(&mut self, notification: Notification<G>) {
        let mut backlog = self.shared.backlog();
        if notification.is_begin() && backlog.iter().any(Notification::is_begin) {
            // The strategy never ran in the game before, so that game is of no use to it.
            backlog.clear();
        }
        backlog.push(notification);
    }

    /// Without a view the strategy cannot be asked, and the question ends in a fault.
    pub fn ask(&mut self, view: Option<G::View>, legal: Vec<G::Action>) -> Question {
        let shared = self.shared.clone();
        let is_new = || shared.backlog().iter().any(Notification::is_begin);
        Question {
            start: (self.is_outside && is_new()).then(|| self.catch_up()),
            choices: legal.len(),
            fallback: self.fallback(view.clone(), legal.clone()),
            think: Box::new(move |limit| {
                let lost = || Fault::Failed("the server's game cannot be followed".to_owned());
                let view = view.ok_or_else(lost)?;
                shared.run(|strategy, rng| {
                    let ask = ask_within(&legal, limit);
                    ask.locate(&strategy.decide(&view, &ask, rng)?)
                })
            }),
        }
    }

    /// The strategy's choice with its reasons, for somebody else to take or leave.
    pub fn advise(
        &self,
        view: G::View,
        legal: Vec<G::Action>,
    ) -> Job<(usize, Option<Explanation>)> {
        let shared = self.shared.clone();
        Box::new(move |limit| {
            shared.run(|strategy, rng| {
                let ask = ask_within(&legal, limit);
                Ok((ask.locate(&strategy.decide(&view, &ask, rng)?)?, strategy.explain()))
            })
        })
    }

    /// Delivers the waiting notifications, such as a game's end, without asking anything.
    pub fn catch_up(&self) -> Job<()> {
        let shared = self.shared.clone();
        Box::new(move |_| shared.run(|_, _| Ok(())))
    }

    /// The reasons for the last answer.
    pub fn explain(&self) -> Option<Explanation> {
        self.shared.run(|strategy, _| Ok(strategy.explain())).ok().flatten()
    }
}

impl<G: Game> Shared<G> {
    fn backlog(&self) -> MutexGuard<'_, Vec<Notification<G>>> {
        self.backlog.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run<T>(
        &self,
        work: impl FnOnce(&mut dyn Strategy<G>, &mut BotRng) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        // Not waiting for the lock means that a strategy which hangs ties up one thread at most.
        let mut instance = self.instance.try_lock().map_err(|_| Fault::Late)?;
        let Instance { series, games, strategy, rng } = &mut *instance;
        let mut make = || {
            *games += 1;
            series(*games)
        };
        let notifications = std::mem::take(&mut *self.backlog());
        let mut delivered = Ok(());
        for notification in notifications {
            let result = guard(|| {
                match (notification, strategy.as_mut()) {
                    (Notification::Begin(view), _) => strategy.insert(make()).begin(&view),
                    (Notification::Event(event), Some(strategy)) => strategy.observe(&event),
                    (Notification::End(outcome), Some(strategy)) => strategy.end(&outcome),
                    (_, None) => {}
                }
                Ok(())
            });
            delivered = delivered.and(result);
        }
        delivered?;
        guard(|| work(strategy.get_or_insert_with(make).as_mut(), rng))
    }
}
