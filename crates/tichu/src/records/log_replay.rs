//! Plays a logged round before the referee, with the steps that a log leaves out.

use ggzbot_core::records::format::ReplayObservers;
use ggzbot_core::{Audience, Game, Next, Seat, SeatSet};

use super::LoggedRound;
use super::lines::Line;
use crate::dealing::Dealt;
use crate::round::later;
use crate::view::Snapshot;
use crate::{
    Action, Call, CardSet, Combination, Event, FIRST_CARDS, Kind, SEATS, Stage, State, Table, Tichu,
};

/// A log does not say which rank the phoenix has, whether a bomb is led or falls on the trick of a
/// seat that is out, or who gets a dragon that ends the round. Each bit takes the less usual
/// answer to one such question.
#[derive(Clone, Copy, Default)]
pub(super) struct Interpretation(u8);

impl Interpretation {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..16).map(Self)
    }

    fn next_is_unusual(&mut self) -> bool {
        let bit = self.0 & 1;
        self.0 >>= 1;
        bit == 1
    }
}

/// With neither points nor an error, the log breaks off.
#[derive(Default)]
pub(super) struct RoundResult {
    pub points: Option<[i32; 2]>,
    /// The line and the cause.
    pub error: Option<(usize, String)>,
}

impl RoundResult {
    fn failed(line: usize, cause: String) -> Self {
        Self { points: None, error: Some((line, cause)) }
    }
}

/// An audience that may want to hear of the choices which the log shows.
pub(super) trait ChoiceAudience: Audience<Tichu> {
    fn note(&mut self, _seat: Seat, _action: &Action) {}
}

impl<F: FnMut(SeatSet, &Event)> ChoiceAudience for F {}

impl ChoiceAudience for ReplayObservers<Tichu> {
    fn note(&mut self, seat: Seat, action: &Action) {
        self.note_choice(seat, action);
    }
}

type Lines<'a> = &'a [(usize, Result<Line, String>)];

pub(super) fn replay_round(
    round: &LoggedRound,
    table: Table,
    interpretation: Interpretation,
    out: &mut impl ChoiceAudience,
) -> RoundResult {
    out.announce(&Event::Snapshot(Box::new(Snapshot::of(&table))));
    let (mut dealt, mut lines) = (Dealt::default(), &round.lines[..]);
    let mut calls = Vec::new();
    while let [(number, line), rest @ ..] = lines {
        match *line {
            Ok(Line::Hand(seat, _, cards)) => {
                let pile = usize::from(cards.len() > FIRST_CARDS);
                let others = (1..SEATS).flat_map(|steps| dealt[later(seat, steps)][pile].iter());
                if let Some(card) = (cards & others.collect()).lowest() {
                    return RoundResult::failed(*number, format!("{card} is dealt twice"));
                }
                dealt[seat][pile] = cards;
            }
            Ok(Line::Call(seat, call)) => calls.push((seat, call)),
            Ok(Line::FirstCards | Line::AllCards | Line::Remark) => {}
            Err(ref cause) => return RoundResult::failed(*number, cause.clone()),
            _ => break,
        }
        lines = rest;
    }
    if lines.is_empty() && dealt.0.iter().any(|[_, all]| all.is_empty()) {
        return RoundResult::default();
    }
    // Gifts are sealed, so a call among them counts as made before.
    let exchange = lines.iter().rposition(|line| matches!(line.1, Ok(Line::Give(..)))).unwrap_or(0);
    calls.extend(lines[..exchange].iter().filter_map(|(_, line)| match *line {
        Ok(Line::Call(seat, call)) => Some((seat, call)),
        _ => None,
    }));
    let start = round.lines.first().map_or(0, |&(number, _)| number);
    let state = State::with_deal(table, dealt, out).map_err(|illegal| illegal.to_string());
    let begun = state.and_then(|state| {
        let mut replay = LogReplay { state, interpretation, collector: None, out };
        replay.call_before_exchange(&calls).map(|()| replay)
    });
    match begun {
        Ok(replay) => replay.follow(lines, round.result.is_some()),
        Err(cause) => RoundResult::failed(start, cause),
    }
}

struct LogReplay<'a, O> {
    state: State,
    interpretation: Interpretation,
    /// The winner of a trick, who "passes" once more to collect it.
    collector: Option<Seat>,
    out: &'a mut O,
}

type Done = Result<(), String>;

impl<O: ChoiceAudience> LogReplay<'_, O> {
    fn stage(&self) -> Stage {
        self.state.table().stage()
    }

    fn choose(&mut self, seat: Seat, action: Action) -> Done {
        let refusal = |illegal| format!("seat {seat} chooses {action}, but {illegal}");
        self.state.table().check(seat, action, Some(self.state.hand(seat))).map_err(refusal)?;
        self.out.note(seat, &action);
        Tichu::apply(&mut self.state, seat, action, self.out).map_err(refusal)
    }

    /// Lets everybody decline, until it is this seat's time to act or no window is open.
    fn wait_for(&mut self, seat: Option<Seat>) {
        while let Next::Window(seats) = self.state.next()
            && let Some(first) =
                seats.first().filter(|_| seat.is_none_or(|seat| !seats.contains(seat)))
            && Tichu::apply(&mut self.state, first, Action::Decline, self.out).is_ok()
        {}
    }

    fn call_before_exchange(&mut self, calls: &[(Seat, Call)]) -> Done {
        let grand = calls.iter().filter(|(_, call)| *call == Call::Grand).map(|&(seat, _)| seat);
        for seat in grand.chain(Seat::all(SEATS)) {
            if self.stage() == Stage::Grand && self.state.next().seats().contains(seat) {
                let has_called = calls.contains(&(seat, Call::Grand));
                let action = if has_called { Action::Call(Call::Grand) } else { Action::Decline };
                self.choose(seat, action)?;
            }
        }
        calls.iter().try_for_each(|&(seat, call)| self.call(seat, call))
    }

    /// A call that is logged twice counts once.
    fn call(&mut self, seat: Seat, call: Call) -> Done {
        if self.state.table().call(seat).is_some() {
            return Ok(());
        } else if !self.state.table().round().may_call(seat) {
            return Err(format!("seat {seat} calls {call}, but it has already played"));
        }
        self.wait_for(Some(seat));
        self.choose(seat, Action::Call(call))
    }

    fn play(&mut self, seat: Seat, cards: CardSet) -> Done {
        let mut readings: Vec<_> = Combination::readings(cards).collect();
        let no_combination = || format!("seat {seat} plays `{cards}`, which is no combination");
        let is_bomb = readings.first().ok_or_else(no_combination)?.kind() == Kind::Bomb;
        let round = *self.state.table().round();
        let is_thrown = is_bomb
            && round.top.is_some()
            && match round.stage {
                Stage::Closing if round.sizes[round.owner] > 0 => self.collector.is_some(),
                Stage::Closing => {
                    seat != round.first_with_cards(round.owner)
                        || self.interpretation.next_is_unusual()
                }
                _ => true,
            };
        self.wait_for(is_thrown.then_some(seat));
        self.collector = None;
        let top = self.state.table().round().top;
        let is_higher = |play: &Combination| top.is_none_or(|top| play.shape.beats(top));
        if readings.iter().any(is_higher) {
            readings.retain(is_higher);
        }
        let is_low = readings.len() > 1 && self.interpretation.next_is_unusual();
        let play = if is_low { readings.first() } else { readings.last() };
        self.choose(seat, Action::Play(*play.ok_or_else(no_combination)?))
    }

    fn pass(&mut self, seat: Seat) -> Done {
        if self.collector.take() == Some(seat) {
            return Ok(());
        }
        self.wait_for(None);
        let owner = self.state.table().round().owner;
        self.choose(seat, Action::Pass)?;
        self.collector = (self.state.table().round().turn == owner).then_some(owner);
        Ok(())
    }

    /// `rest` are the lines after this one.
    fn take(&mut self, line: &Line, rest: Lines<'_>) -> Done {
        let turn = self.state.table().round().turn;
        match *line {
            Line::Remark => Ok(()),
            Line::Pass(_) | Line::Award(_) | Line::Wish(_) if self.stage() == Stage::Over => Ok(()),
            // A wish was made when its Mah Jong was played.
            Line::Wish(rank) => {
                let last =
                    self.state.table().actions().rfind(|last| !matches!(last.1, Action::Call(_)));
                let is_made = last.is_some_and(|(_, action)| action == Action::Wish(Some(rank)));
                is_made.then_some(()).ok_or_else(|| "this wish follows no Mah Jong".to_owned())
            }
            Line::Play(seat, _) if self.stage() == Stage::Over => {
                Err(format!("seat {seat} plays, but the round is over"))
            }
            Line::Call(seat, call) => self.call(seat, call),
            Line::Give(seat, cards) => {
                self.wait_for(None);
                self.choose(seat, Action::Give(cards))
            }
            Line::Play(seat, cards) => {
                self.play(seat, cards)?;
                let mut later = rest.iter().filter(|line| !matches!(line.1, Ok(Line::Call(..))));
                match (self.stage(), later.next()) {
                    (Stage::Wishing, Some((_, Ok(Line::Wish(rank))))) => {
                        self.choose(seat, Action::Wish(Some(*rank)))
                    }
                    (Stage::Wishing, Some(_)) => self.choose(seat, Action::Wish(None)),
                    _ => Ok(()),
                }
            }
            Line::Pass(seat) => self.pass(seat),
            Line::Award(to) => {
                self.wait_for(None);
                self.choose(turn, Action::Award(to))
            }
            _ => Err("this line is out of place".to_owned()),
        }
    }

    fn follow(mut self, mut lines: Lines<'_>, has_result: bool) -> RoundResult {
        while let [(number, line), rest @ ..] = lines {
            if let Err(cause) = line.clone().and_then(|line| self.take(&line, rest)) {
                let error = Some((*number, cause));
                return RoundResult { points: self.state.table().points(), error };
            }
            lines = rest;
        }
        let round = *self.state.table().round();
        if has_result && round.stage == Stage::Awarding && round.gone_out == 3 {
            let to = later(round.turn, if self.interpretation.next_is_unusual() { 3 } else { 1 });
            _ = Tichu::apply(&mut self.state, round.turn, Action::Award(to), self.out);
        }
        RoundResult { points: self.state.table().points(), error: None }
    }
}
