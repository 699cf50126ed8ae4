//! Steps through a game's log, and keeps every view that it can.

use super::terms::{Analysis, Moment};
use crate::presentation::Presentation;
use crate::records::{GameLog, LogEntry};
use crate::runner::Notification;
use crate::{Game, Seat, SeatSet, Transcript};

/// What a step has come to.
pub enum Step<'a, G: Game> {
    /// These seats have just observed an event.
    Event(SeatSet, &'a G::Event),
    /// A seat is about to act, and has more than one way to.
    Choice(Choice<G>),
}

/// A turn with more than one legal action.
pub struct Choice<G: Game> {
    /// From 1, as `replay --decisions` lists them.
    pub number: usize,
    /// Who is to act.
    pub seat: Seat,
    /// The actions on offer.
    pub legal: Vec<G::Action>,
    /// The one that was taken.
    pub played: G::Action,
}

/// What a seat has been told so far.
pub struct Told<'a, G: Game> {
    entries: &'a [LogEntry<G>],
    seat: Seat,
}

impl<'a, G: Game> Told<'a, G> {
    /// In their order.
    pub fn events(&self) -> impl Iterator<Item = &'a G::Event> + use<'a, G> {
        let seat = self.seat;
        self.entries.iter().filter_map(move |entry| match entry {
            LogEntry::Event(seats, event) if seats.contains(seat) => Some(event),
            _ => None,
        })
    }
}

/// A place in a game's log.
pub struct Walk<'a, G: Game> {
    log: &'a GameLog<G>,
    analysis: &'a Analysis<G>,
    /// The seat of the log's start.
    pub own: Seat,
    /// The rules of the game.
    pub rules: &'a G::Rules,
    /// The seats whose views can be followed.
    pub known: SeatSet,
    views: Vec<G::View>,
    /// It has observed all events.
    pub open: G::View,
    transcript: G::Transcript,
    /// How many entries are behind it.
    done: usize,
    choices: usize,
    /// Whether the choice that the next event shows has been given.
    is_choice_given: bool,
}

impl<'a, G: Game> Walk<'a, G> {
    /// Stands before the first entry.
    pub fn new(
        log: &'a GameLog<G>,
        analysis: &'a Analysis<G>,
        presentation: &Presentation<G>,
    ) -> Self {
        let (own, rules) = (presentation.place)(&log.start);
        let knows_all = log.is_whole || analysis.public_choice.is_some();
        Self {
            log,
            analysis,
            own,
            rules,
            known: if knows_all { SeatSet::all(G::SEATS) } else { SeatSet::only(own) },
            views: Seat::all(G::SEATS).map(|seat| G::sit(rules, seat)).collect(),
            open: log.start.clone(),
            transcript: G::Transcript::default(),
            done: 0,
            choices: 0,
            is_choice_given: false,
        }
    }

    /// What a seat knows now.
    pub fn view(&self, seat: Seat) -> &G::View {
        &self.views[seat.index() % G::SEATS]
    }

    /// Where the game stands, such as `trick 3`.
    pub fn place(&self) -> Option<String> {
        self.transcript.place()
    }

    /// What a seat has been told so far.
    pub fn told(&self, seat: Seat) -> Told<'a, G> {
        Told { entries: &self.log.entries[..self.done], seat }
    }

    /// What a seat has been told, for a strategy that takes it.
    pub fn notifications(&self, seat: Seat) -> impl Iterator<Item = Notification<G>> {
        let events = self.told(seat).events().cloned().map(Notification::Event);
        [Notification::Begin(G::sit(self.rules, seat))].into_iter().chain(events)
    }

    /// The lines that give a seat's position.
    pub fn write(&self, seat: Seat) -> Option<String> {
        (self.analysis.write)(&Moment {
            view: self.view(seat),
            open: &self.open,
            events: &self.told(seat).events().collect::<Vec<_>>(),
        })
    }

    fn choice(&mut self, seat: Seat, played: &G::Action) -> Option<Choice<G>> {
        let legal = G::legal_actions(self.view(seat));
        self.choices += usize::from(legal.len() > 1);
        let is_real = legal.len() > 1 && legal.contains(played);
        is_real.then(|| Choice { number: self.choices, seat, legal, played: played.clone() })
    }

    /// The log was checked when it was made, so every view accepts its events.
    fn observe(&mut self, seats: SeatSet, event: &G::Event) -> SeatSet {
        let told: SeatSet = seats.iter().filter(|&seat| self.known.contains(seat)).collect();
        told.iter().for_each(|seat| _ = G::observe(&mut self.views[seat.index()], event));
        _ = G::observe(&mut self.open, event);
        self.transcript.note(event, &self.open);
        told
    }

    /// Goes on by one event or choice. `None` at the end.
    pub fn step(&mut self) -> Option<Step<'a, G>> {
        loop {
            let made = match self.log.entries.get(self.done)? {
                LogEntry::Choice(seat, action) => {
                    (self.done, self.is_choice_given) = (self.done + 1, true);
                    (seat.unwrap_or(self.own), action.clone())
                }
                LogEntry::Event(seats, event) => {
                    // One seat's recording does not list the choices of the others.
                    let is_due = !self.log.is_whole && !self.is_choice_given;
                    let shows = self.analysis.public_choice.filter(|_| is_due);
                    let shown = shows.and_then(|shows| shows(event, &self.open));
                    self.is_choice_given = shown.is_some();
                    let Some(shown) = shown else {
                        self.done += 1;
                        return Some(Step::Event(self.observe(*seats, event), event));
                    };
                    shown
                }
            };
            if let Some(choice) = self.choice(made.0, &made.1) {
                return Some(Step::Choice(choice));
            }
        }
    }

    /// Goes on to the next choice, or else to the end.
    pub fn next_choice(&mut self) -> Option<Choice<G>> {
        loop {
            if let Step::Choice(choice) = self.step()? {
                return Some(choice);
            }
        }
    }
}
