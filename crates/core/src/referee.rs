//! Holds a game's state and keeps each seat's view.

use crate::{Audience, Contradiction, DealSource, Game, Illegal, Next, Seat, SeatSet};

/// Why the referee cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RefereeError {
    /// The rules refuse the action; the game is unchanged.
    #[error(transparent)]
    Illegal(#[from] Illegal),
    /// The game told a seat something that its own view rejects, which is a fault in the game.
    #[error("the game contradicts itself: {0}")]
    Contradiction(#[from] Contradiction),
    /// The game waits for a seat that has no legal action, which is a fault in the game.
    #[error("the game waits for an action, but none is legal")]
    Stuck,
    /// The game did not end within this many actions.
    #[error("the game has not ended after {0} actions; give its rules a limit")]
    Endless(u64),
}

/// A running game.
///
/// ```
/// use ggzbot_core::{Ask, BotRng, DealSource, Next, Referee, Seat, SeatSet, Seed, Verdict};
/// use ggzbot_othello::{Event, Othello, Rules};
///
/// let mut players = Vec::new();
/// for name in ["search:level=5", "random"] {
///     players.push(ggzbot_othello::strategies().recipe(name)?.make());
/// }
/// let (seed, out) = (Seed::new(1), &mut |_: SeatSet, _: &Event| {});
/// let (deals, mut rng) = (DealSource::new(seed), BotRng::new(seed.derive("players", 0)));
/// let mut referee = Referee::<Othello>::start(&Rules::default(), deals, SeatSet::EMPTY, out)?;
/// while let Some(seat) = referee.next().seats().first() {
///     let (view, legal) = (referee.view(seat), referee.legal(seat));
///     let action = players[seat.index()].decide(view, &Ask::new(&legal, None), &mut rng)?;
///     referee.apply(seat, action, out)?;
/// }
/// assert!(matches!(referee.next(), Next::Over(end) if end.verdict(Seat::FIRST) == Verdict::Win));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Referee<G: Game> {
    state: G::State,
    views: Views<G>,
}

struct Views<G: Game> {
    /// Empty when the views are read off the state.
    by_seat: Vec<G::View>,
    all_seeing: SeatSet,
}

/// Passes each event to the views, then to the referee's own audience.
struct Relay<'a, G: Game, A> {
    views: &'a mut Views<G>,
    out: &'a mut A,
    result: Result<(), Contradiction>,
}

impl<G: Game, A: Audience<G>> Audience<G> for Relay<'_, G, A> {
    #[inline(always)]
    fn tell(&mut self, seats: SeatSet, event: &G::Event) {
        let seats = seats | self.views.all_seeing;
        if !self.views.by_seat.is_empty() {
            self.update_views(seats, event);
        }
        self.out.tell(seats, event);
    }
}

impl<G: Game, A> Relay<'_, G, A> {
    #[inline(never)]
    fn update_views(&mut self, seats: SeatSet, event: &G::Event) {
        for (seat, view) in Seat::all(G::SEATS).zip(&mut self.views.by_seat) {
            if seats.contains(seat)
                && let Err(contradiction) = G::observe(view, event)
            {
                self.result = Err(contradiction);
            }
        }
    }
}

impl<G: Game> Referee<G> {
    /// Begins a game. The seats in `all_seeing` are also told what is meant for others.
    pub fn start(
        rules: &G::Rules,
        deals: DealSource,
        all_seeing: SeatSet,
        out: &mut impl Audience<G>,
    ) -> Result<Self, RefereeError> {
        Self::begin(rules, deals, all_seeing, true, out)
    }

    /// A referee that keeps no views if the game can read them off its state. Only
    /// [`Referee::current_view`] gives its views.
    pub fn start_quick(
        rules: &G::Rules,
        deals: DealSource,
        all_seeing: SeatSet,
        out: &mut impl Audience<G>,
    ) -> Result<Self, RefereeError> {
        let keeps_views = all_seeing != SeatSet::EMPTY || G::VIEW_OF.is_none();
        Self::begin(rules, deals, all_seeing, keeps_views, out)
    }

    #[inline]
    fn begin(
        rules: &G::Rules,
        deals: DealSource,
        all_seeing: SeatSet,
        keeps_views: bool,
        out: &mut impl Audience<G>,
    ) -> Result<Self, RefereeError> {
        let seats = Seat::all(if keeps_views { G::SEATS } else { 0 });
        let by_seat = seats.map(|seat| G::sit(rules, seat)).collect();
        let mut views = Views { by_seat, all_seeing };
        let mut relay = Relay { views: &mut views, out, result: Ok(()) };
        let state = G::start(rules, deals, &mut relay);
        relay.result?;
        Ok(Self { state, views })
    }

    /// A seat's view, also after [`Referee::start_quick`].
    #[inline]
    pub fn current_view(&mut self, seat: Seat) -> &G::View {
        match G::VIEW_OF {
            Some(view_of) if self.views.by_seat.is_empty() => view_of(&mut self.state, seat),
            _ => self.view(seat),
        }
    }

    /// Says who acts next.
    #[inline]
    pub fn next(&self) -> Next {
        G::next(&self.state)
    }

    /// Takes a seat's action.
    #[inline]
    pub fn apply(
        &mut self,
        seat: Seat,
        action: G::Action,
        out: &mut impl Audience<G>,
    ) -> Result<(), RefereeError> {
        self.change(
            out,
            #[inline(always)]
            |state, relay| G::apply(state, seat, action, relay),
        )
    }

    #[inline(always)]
    fn change<A: Audience<G>>(
        &mut self,
        out: &mut A,
        change: impl FnOnce(&mut G::State, &mut Relay<'_, G, A>) -> Result<(), Illegal>,
    ) -> Result<(), RefereeError> {
        let mut relay = Relay { views: &mut self.views, out, result: Ok(()) };
        change(&mut self.state, &mut relay)?;
        Ok(relay.result?)
    }

    /// See [`Game::apply_stored`].
    pub fn apply_stored(
        &mut self,
        seat: Seat,
        action: G::Action,
        out: &mut impl Audience<G>,
    ) -> Result<(), RefereeError> {
        self.change(out, |state, relay| G::apply_stored(state, seat, action, relay))
    }

    /// See [`Game::resign`].
    pub fn resign(&mut self, seat: Seat, out: &mut impl Audience<G>) -> Result<(), RefereeError> {
        self.change(out, |state, relay| G::resign(state, seat, relay))
    }

    /// What a seat knows.
    #[inline]
    pub fn view(&self, seat: Seat) -> &G::View {
        &self.views.by_seat[seat.index() % G::SEATS]
    }

    /// The actions that a seat may take now.
    pub fn legal(&self, seat: Seat) -> Vec<G::Action> {
        G::legal_actions(self.view(seat))
    }

    /// The whole truth. It must not reach a strategy.
    pub fn state(&self) -> &G::State {
        &self.state
    }
}
