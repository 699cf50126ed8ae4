//! What all seats know, and which actions the rules allow.

use ggzbot_core::cards::{Rank, team};
use ggzbot_core::checks::require;
use ggzbot_core::{Illegal, Seat, SeatSet};
use serde::{Deserialize, Serialize};

use crate::card::ACE;
use crate::finder::{Enumeration, bombs};
use crate::round::{Round, Taken, later};
use crate::{Action, Call, Card, CardSet, Combination, FIRST_CARDS, Kind, Rules, SEATS, Stage};

const SMALLEST_BOMB: u8 = 4;
const WISH_BINDS: &str = "it must play the wished rank";

/// Something that happens in the open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    Acted(Seat, Action),
    /// All in the window have declined.
    Closed,
    /// The exchange is done, and this seat has the Mah Jong.
    Opens(Seat),
}

/// A table in the form from which its steps can be checked again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct History {
    pub round: u16,
    pub scores: [i32; 2],
    pub steps: Vec<Step>,
}

/// The public side of a game of Tichu.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(Rules, History)", into = "(Rules, History)")]
pub struct Table {
    rules: Rules,
    history: History,
    round: Round,
    /// Whether the seats that are not at turn have let their chance go by.
    is_closed: bool,
}

impl TryFrom<(Rules, History)> for Table {
    type Error = Illegal;

    fn try_from((rules, history): (Rules, History)) -> Result<Self, Illegal> {
        if history.scores.iter().any(|score| score.unsigned_abs() > 1 << 30) {
            return Err(Illegal("no game reaches such a score"));
        }
        let mut table = Self::new(rules, history.round, history.scores);
        for step in history.steps {
            table.check_step(step)?;
            table.advance(step);
        }
        Ok(table)
    }
}

impl From<Table> for (Rules, History) {
    fn from(table: Table) -> Self {
        (table.rules, table.history)
    }
}

impl Table {
    pub(super) fn new(rules: Rules, round: u16, scores: [i32; 2]) -> Self {
        let history = History { round, scores, steps: Vec::new() };
        Self { rules, history, round: Round::START, is_closed: false }
    }

    pub(super) fn next_round(&self) -> Self {
        Self::new(self.rules, self.history.round.saturating_add(1), self.scores())
    }

    pub(super) fn round(&self) -> &Round {
        &self.round
    }

    pub(super) fn history(&self) -> &History {
        &self.history
    }

    /// The table's options.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The number of the round, from 1.
    pub fn round_number(&self) -> u16 {
        self.history.round
    }

    /// The totals of seats 0 and 2, and of seats 1 and 3, with this round's once it is over.
    pub fn scores(&self) -> [i32; 2] {
        let points = self.points().unwrap_or_default();
        [0, 1].map(|team| self.history.scores[team] + points[team])
    }

    /// Each team's points in this round, once it is over.
    pub fn points(&self) -> Option<[i32; 2]> {
        (self.stage() == Stage::Over).then(|| self.round.points())
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.stage() == Stage::Over
            && (self.rules.is_reached(self.scores()) || self.history.round >= self.rules.max_rounds)
    }

    /// What the round waits for.
    pub fn stage(&self) -> Stage {
        self.round.stage
    }

    /// Who is to play, wish or give the dragon's trick away, once any window has closed.
    pub fn turn(&self) -> Option<Seat> {
        matches!(self.stage(), Stage::Playing | Stage::Wishing | Stage::Awarding)
            .then_some(self.round.turn)
    }

    /// The seats that are asked whether they call or bomb, if there is such a window. Only the
    /// number of their cards decides that, so it tells nobody who has a bomb.
    pub fn window(&self) -> Option<SeatSet> {
        let round = &self.round;
        let is_asked = |&seat: &Seat| {
            round.may_call(seat) || round.top.is_some() && round.sizes[seat] >= SMALLEST_BOMB
        };
        let seats = || Seat::all(SEATS).filter(is_asked);
        match round.stage {
            Stage::Grand | Stage::Calling | Stage::Closing => Some(seats().collect()),
            Stage::Playing if !self.is_closed => {
                let others: SeatSet = seats().filter(|&seat| seat != round.turn).collect();
                (others != SeatSet::EMPTY).then_some(others)
            }
            _ => None,
        }
    }

    /// How many cards a seat has. Those that it gives away count until it gets others.
    pub fn hand_size(&self, seat: Seat) -> usize {
        if self.stage() == Stage::Grand { FIRST_CARDS } else { self.round.sizes[seat].into() }
    }

    /// What a seat has called in this round.
    pub fn call(&self, seat: Seat) -> Option<Call> {
        self.round.calls[seat]
    }

    /// The rank that is wished for.
    pub fn wish(&self) -> Option<Rank> {
        self.round.wish
    }

    /// The cards that a seat has played in this round.
    pub fn played_by(&self, seat: Seat) -> CardSet {
        self.actions().fold(CardSet::EMPTY, |all, (player, action)| match action {
            Action::Play(play) if player == seat => all | play.cards,
            _ => all,
        })
    }

    /// The cards that have been played in this round.
    pub fn played(&self) -> CardSet {
        self.round.played
    }

    /// The combination to beat, and who played it.
    pub fn top(&self) -> Option<(Seat, Combination)> {
        self.actions().rev().find_map(|(seat, action)| match action {
            Action::Play(play) => self.round.top.map(|_| (seat, play)),
            _ => None,
        })
    }

    /// What has been done in the open in this round.
    pub fn actions(&self) -> impl DoubleEndedIterator<Item = (Seat, Action)> + '_ {
        self.history.steps.iter().filter_map(|&step| match step {
            Step::Acted(seat, action) => Some((seat, action)),
            _ => None,
        })
    }

    /// The seats that have to act, or have acted in secret.
    pub(super) fn awaited(&self) -> SeatSet {
        match self.stage() {
            Stage::Exchange => SeatSet::all(SEATS),
            _ => self.window().or(self.turn().map(SeatSet::only)).unwrap_or_default(),
        }
    }

    /// Calls `visit` with each action of an awaited seat.
    pub(super) fn offer(&self, seat: Seat, hand: CardSet, mut visit: impl FnMut(Action)) {
        let round = &self.round;
        match round.stage {
            Stage::Grand => {
                return [Action::Decline, Action::Call(Call::Grand)].into_iter().for_each(visit);
            }
            Stage::Exchange => {
                for next in hand.iter() {
                    for partner in hand.iter().filter(|&card| card != next) {
                        let others = hand.iter().filter(|&card| card != next && card != partner);
                        others.for_each(|last| visit(Action::Give([next, partner, last])));
                    }
                }
                return;
            }
            Stage::Wishing => return (1..=ACE).map(Rank::new).map(Action::Wish).for_each(visit),
            Stage::Awarding => {
                return [1, 3]
                    .map(|steps| later(seat, steps))
                    .map(Action::Award)
                    .into_iter()
                    .for_each(visit);
            }
            _ if self.window().is_some() => {
                visit(Action::Decline);
                if round.top.is_some() {
                    bombs(hand, round.top, |bomb| visit(Action::Play(bomb)));
                }
            }
            _ => round.offer(hand, Enumeration::All, |choice| {
                visit(choice.map_or(Action::Pass, Action::Play))
            }),
        }
        if round.may_call(seat) {
            visit(Action::Call(Call::Tichu));
        }
    }

    /// Like [`Table::check`], for an action that has been taken already. Release 0.1.0 let a leader
    /// dodge a wish with a bomb, and its stored games must still be followed.
    pub(super) fn check_stored(
        &self,
        seat: Seat,
        action: Action,
        hand: Option<CardSet>,
    ) -> Result<(), Illegal> {
        match self.check(seat, action, hand) {
            Err(Illegal(WISH_BINDS)) if action.is_bomb() => Ok(()),
            checked => checked,
        }
    }

    /// `hand` is the seat's, if it is known.
    pub(super) fn check(
        &self,
        seat: Seat,
        action: Action,
        hand: Option<CardSet>,
    ) -> Result<(), Illegal> {
        require(self.awaited().contains(seat), Illegal::OUT_OF_TURN.0)?;
        let (round, in_window) = (&self.round, self.window().is_some());
        let holds = |cards: CardSet| {
            let is_there = (cards - hand.unwrap_or(CardSet::DECK - round.played)).is_empty();
            require(is_there && cards.len() <= self.hand_size(seat), "it does not hold those cards")
        };
        let is_bound = || !in_window && hand.is_some_and(|hand| round.is_bound_by_wish(hand));
        match (action, round.stage) {
            (Action::Decline, _) if in_window => Ok(()),
            (Action::Call(Call::Grand), Stage::Grand) | (Action::Wish(_), Stage::Wishing) => Ok(()),
            (Action::Call(Call::Tichu), Stage::Calling | Stage::Playing | Stage::Closing) => {
                require(round.may_call(seat), "it has already called or played")
            }
            (Action::Give(cards), Stage::Exchange) => {
                let cards = CardSet::from_iter(cards);
                require(cards.len() == 3, "it gives one card twice").and(holds(cards))
            }
            (Action::Play(play), Stage::Playing | Stage::Closing) => {
                holds(play.cards)?;
                let is_bomb = play.kind() == Kind::Bomb && round.top.is_some();
                require(!in_window || is_bomb, "out of turn, only a bomb may go on a trick")?;
                let is_higher = round.top.is_none_or(|top| play.shape.beats(top));
                require(is_higher, "that does not beat the last play")?;
                require(round.satisfies_wish(play) || !is_bound(), WISH_BINDS)
            }
            (Action::Pass, Stage::Playing) if !in_window => {
                require(round.top.is_some(), "a leader cannot pass")?;
                require(!is_bound(), WISH_BINDS)
            }
            (Action::Award(to), Stage::Awarding) => {
                let is_opponent = to.index() < SEATS && team(to) != team(seat);
                require(is_opponent, "the dragon's trick goes to an opponent")
            }
            (_, Stage::Exchange) => Err(Illegal("it has yet to give its three cards")),
            (_, Stage::Wishing) => Err(Illegal("it has yet to wish")),
            (_, Stage::Awarding) => Err(Illegal("it has yet to give the dragon's trick away")),
            _ => Err(Illegal("that cannot be done now")),
        }
    }

    pub(super) fn check_step(&self, step: Step) -> Result<(), Illegal> {
        match step {
            Step::Acted(_, Action::Decline | Action::Give(_)) => Err(Illegal("that is a secret")),
            Step::Acted(seat, action) => self.check(seat, action, None),
            Step::Closed => require(self.window().is_some(), "no window is open"),
            Step::Opens(seat) => {
                require(self.stage() == Stage::Exchange && seat.index() < SEATS, "no lead is due")
            }
        }
    }

    /// The step must have been checked.
    pub(super) fn advance(&mut self, step: Step) -> Option<Taken> {
        self.history.steps.push(step);
        self.is_closed = step == Step::Closed && self.stage() == Stage::Playing;
        step.apply(&mut self.round)
    }

    /// The seat that has or had the Mah Jong.
    pub(super) fn opener(&self) -> Option<Seat> {
        self.history.steps.iter().find_map(|&step| match step {
            Step::Opens(seat) => Some(seat),
            _ => None,
        })
    }

    /// Each action, with the round as it was before.
    pub(super) fn actions_with_rounds(&self) -> impl Iterator<Item = (Round, Seat, Action)> + '_ {
        let mut round = Round::START;
        self.history.steps.iter().filter_map(move |&step| {
            let before = round;
            step.apply(&mut round);
            if let Step::Acted(seat, action) = step { Some((before, seat, action)) } else { None }
        })
    }

    /// The Mah Jong, if this seat is known to hold it.
    pub(super) fn shown_by(&self, seat: Seat) -> CardSet {
        let is_opener = self.opener() == Some(seat);
        CardSet::from_iter(is_opener.then_some(Card::MAH_JONG)) - self.round.played
    }
}

impl Step {
    pub(super) fn apply(self, round: &mut Round) -> Option<Taken> {
        match (self, round.stage) {
            (Self::Acted(seat, Action::Play(play)), _) => return round.play(seat, play),
            (Self::Acted(_, Action::Award(seat)), _) => return round.award(seat),
            (Self::Closed, Stage::Closing) => return round.collect(),
            (Self::Acted(seat, Action::Call(call)), _) => round.calls[seat] = Some(call),
            (Self::Acted(_, Action::Pass), _) => round.pass(),
            (Self::Acted(_, Action::Wish(rank)), _) => round.make_wish(rank),
            (Self::Closed, Stage::Grand) => round.stage = Stage::Calling,
            (Self::Closed, Stage::Calling) => round.stage = Stage::Exchange,
            (Self::Opens(seat), _) => round.open(seat),
            _ => {}
        }
        None
    }
}
