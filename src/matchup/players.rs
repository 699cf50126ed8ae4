//! The strategies at the table of a match: asking them, timing them, and counting their faults.

use std::time::{Duration, Instant};

use ggzbot_core::clock::ProcessorTime;
use ggzbot_core::{Ask, Audience, BotRng, Fault, Game, Origin, Seat, SeatSet, Strategy, guard};

use super::conditions::{Conditions, OnFault};
use super::fault::{Outline, Position, Step};
use super::record::{GameRecord, PerSeat};

/// It may be illegal.
type Choice<G> = Result<<G as Game>::Action, Fault>;

pub(super) struct SeatedStrategy<G: Game> {
    pub strategy: Box<dyn Strategy<G>>,
    pub origin: Origin,
    pub rng: BotRng,
    pub side: usize,
}

/// The strategies of one game, and the record of what they do.
pub(super) struct Players<'a, G: Game> {
    by_seat: PerSeat<SeatedStrategy<G>>,
    has_observer: bool,
    /// Whether decisions are timed, or may hang. A quick game of shipped strategies needs neither.
    is_watched: bool,
    conditions: Conditions<'a>,
    outline: Outline<G>,
    pub record: GameRecord,
    /// The fault that stops the game.
    pub fault: Option<(Step, Fault)>,
}

impl<'a, G: Game> Players<'a, G> {
    #[inline]
    pub(super) fn new(
        by_seat: PerSeat<SeatedStrategy<G>>,
        record: GameRecord,
        conditions: Conditions<'a>,
        outline: Outline<G>,
    ) -> Self {
        let has_observer = by_seat.iter().any(|seated| seated.strategy.observes());
        let is_watched = record.thinking.is_some()
            || by_seat.iter().any(|seated| seated.origin != Origin::Shipped);
        Self { by_seat, has_observer, is_watched, conditions, outline, record, fault: None }
    }

    #[inline]
    fn step(&self, seat: Seat) -> Step {
        Step { seat, action: self.record.decisions + 1 }
    }

    #[inline]
    pub(super) fn call(&mut self, seats: SeatSet, call: impl Fn(Seat, &mut dyn Strategy<G>)) {
        for seat in Seat::all(G::SEATS).filter(|&seat| seats.contains(seat)) {
            if self.is_watched {
                self.conditions.activity.enter(self.step(seat));
            }
            let strategy = self.by_seat[seat.index()].strategy.as_mut();
            let called = guard(|| {
                call(seat, strategy);
                Ok(())
            });
            if let Err(fault) = called {
                self.note_fault(seat, fault);
            }
        }
    }

    /// `legal` holds more than one action.
    #[inline]
    pub(super) fn choose(&mut self, seat: Seat, view: &G::View, legal: &[G::Action]) -> Choice<G> {
        if self.is_watched {
            self.conditions.activity.enter(self.step(seat));
            if self.record.thinking.is_some() {
                return self.choose_timed(seat, view, legal);
            }
        }
        let SeatedStrategy { strategy, rng, .. } = &mut self.by_seat[seat.index()];
        // Passing the whole result through the guard would cost a quick game a tenth of its time.
        let mut choice = None;
        guard(|| {
            choice = Some(strategy.decide(view, &Ask::new(legal, None), rng)?);
            Ok(())
        })?;
        choice.ok_or_else(Fault::nothing_legal)
    }

    #[inline(never)]
    fn choose_timed(&mut self, seat: Seat, view: &G::View, legal: &[G::Action]) -> Choice<G> {
        let (step, limit) = (self.step(seat), self.conditions.move_time);
        let SeatedStrategy { strategy, origin, rng, side } = &mut self.by_seat[seat.index()];
        if *origin == Origin::Added || limit.is_some() {
            let (view, outline) = (view.clone(), self.outline);
            let position = Box::new(move || Position::new::<G>(&view, outline));
            self.conditions.activity.keep_position(step, position);
        }
        guard(|| strategy.prepare())?;
        let (start, is_shipped) = (Instant::now(), *origin == Origin::Shipped);
        let deadline = limit.and_then(|limit| start.checked_add(limit));
        let clock = deadline.filter(|_| is_shipped).map(|_| ProcessorTime::from(start));
        let decided = guard(|| strategy.decide(view, &Ask::new(legal, deadline), rng));
        let time = start.elapsed();
        drop(clock);
        if let Some(thinking) = &mut self.record.thinking
            && !decided.as_ref().is_ok_and(G::declines)
        {
            thinking[*side].record(time);
        }
        // A shipped search stops by its processor time, so any delay is the machine's.
        let is_late = !is_shipped && limit.is_some_and(|limit| time > with_margin(limit));
        if is_late { decided.and(Err(Fault::Late)) } else { decided }
    }

    /// The action that takes the place of a fault; `None` if the game is to stop.
    #[cold]
    pub(super) fn stand_in(
        &mut self,
        seat: Seat,
        legal: &[G::Action],
        fault: Fault,
    ) -> Option<G::Action> {
        self.note_fault(seat, fault);
        let place = Ask::<G>::new(legal, None).fallback(&mut self.by_seat[seat.index()].rng);
        legal.get(place).filter(|_| self.fault.is_none()).cloned()
    }

    #[cold]
    fn note_fault(&mut self, seat: Seat, fault: Fault) {
        match self.conditions.on_fault {
            OnFault::Stop => _ = self.fault.get_or_insert((self.step(seat), fault)),
            OnFault::Random => self.record.count_fault(seat, &fault),
        }
    }
}

/// A search notices its deadline only once it has passed, and a busy machine adds to that.
fn with_margin(limit: Duration) -> Duration {
    limit.saturating_add(limit / 10 + Duration::from_millis(25))
}

impl<G: Game> Audience<G> for Players<'_, G> {
    #[inline]
    fn tell(&mut self, seats: SeatSet, event: &G::Event) {
        if self.has_observer {
            self.call(seats, |_, strategy| strategy.observe(event));
        }
    }
}
