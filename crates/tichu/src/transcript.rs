//! The transcript of a game.

use std::fmt;

use ggzbot_core::{BySeat, Seat};
use ggzbot_formats::text::join;
use serde::Serialize;

use crate::round::{Round, later};
use crate::table::Step;
use crate::{Action, Call, Card, CardSet, Event, FIRST_CARDS, SEATS, Stage, Table, Tichu, View};

/// A game of Tichu as `replay` shows it.
#[derive(Debug, Default, Serialize)]
pub struct Transcript {
    /// The rounds that were played to their end.
    hands: Vec<Hand>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unfinished_hands: Vec<Hand>,
    final_scores: [i32; 2],
    winners: Vec<Seat>,
}

/// One round. The cards are those that are known.
#[derive(Debug, Default, Serialize)]
struct Hand {
    round: u16,
    first_cards: BySeat<CardSet, SEATS>,
    deal: BySeat<CardSet, SEATS>,
    gifts: BySeat<Option<[Card; 3]>, SEATS>,
    calls: BySeat<Option<Call>, SEATS>,
    tricks: Vec<Trick>,
    /// In the order in which they went out.
    out: Vec<Seat>,
    points: Option<[i32; 2]>,
    scores: [i32; 2],
    #[serde(skip)]
    is_double_win: bool,
    /// How many steps have been noted, and the round after them.
    #[serde(skip)]
    noted: Option<(usize, Round)>,
}

#[derive(Debug, Default, Serialize)]
struct Trick {
    actions: Vec<(Seat, Action)>,
    owner: Option<Seat>,
    points: i32,
}

impl Hand {
    /// Takes everything public from the table's own list, which a snapshot restores too.
    fn catch_up(&mut self, table: &Table) {
        let (count, round) = self.noted.get_or_insert((0, Round::START));
        for &step in table.history().steps.iter().skip(*count) {
            let has_begun = !matches!(round.stage, Stage::Grand | Stage::Calling);
            if let (Step::Acted(seat, action), true) = (step, has_begun) {
                if self.tricks.last().is_none_or(|trick| trick.owner.is_some()) {
                    self.tricks.push(Trick::default());
                }
                if let Some(trick) = self.tricks.last_mut() {
                    trick.actions.push((seat, action));
                }
            }
            if let Some((taken, trick)) = step.apply(round).zip(self.tricks.last_mut()) {
                (trick.owner, trick.points) = (Some(taken.owner), taken.points);
            }
            *count += 1;
        }
        (self.calls, self.is_double_win) = (round.calls, round.double_win().is_some());
        self.out = (1..=round.gone_out).filter_map(|place| round.in_place(place)).collect();
        (self.points, self.scores) = (table.points(), table.scores());
    }

    fn continues(&self, table: &Table) -> bool {
        let noted = self.noted.map_or(0, |(count, _)| count);
        self.round == table.round_number() && noted <= table.history().steps.len()
    }
}

impl ggzbot_core::Transcript<Tichu> for Transcript {
    fn note(&mut self, event: &Event, view: &View) {
        let table = view.table();
        if self.hands.last().is_some_and(|hand| hand.continues(table)) {
            return;
        }
        let running = self.unfinished_hands.pop_if(|hand| hand.round == table.round_number());
        let mut hand = running.filter(|hand| hand.continues(table)).unwrap_or_default();
        hand.round = table.round_number();
        hand.catch_up(table);
        match *event {
            Event::Cards { seat, cards } if cards.len() == FIRST_CARDS => {
                hand.first_cards[seat] = cards
            }
            Event::Cards { seat, cards } => hand.deal[seat] = cards,
            Event::Acted { seat, action: Action::Give(cards) } => hand.gifts[seat] = Some(cards),
            _ => {}
        }
        self.final_scores = table.scores();
        let leaders = [Seat::FIRST, Seat::SECOND].into_iter().zip([1, -1]);
        let lead = (self.final_scores[0] - self.final_scores[1]).signum();
        let winners = leaders.filter(|&(_, sign)| table.is_over() && sign == lead);
        self.winners = winners.flat_map(|(seat, _)| [seat, later(seat, 2)]).collect();
        if hand.points.is_some() { &mut self.hands } else { &mut self.unfinished_hands }.push(hand);
    }

    fn place(&self) -> Option<String> {
        let hand = self.unfinished_hands.last()?;
        let taken = hand.tricks.iter().filter(|trick| trick.owner.is_some()).count();
        Some(match hand.noted?.1.stage {
            Stage::Grand | Stage::Calling | Stage::Exchange => format!("round {}", hand.round),
            _ => format!("round {}, trick {}", hand.round, taken + 1),
        })
    }
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Round {}", self.round)?;
        for seat in Seat::all(SEATS) {
            let cards = self.deal[seat] | self.first_cards[seat];
            if !cards.is_empty() {
                let gifts = self.gifts[seat].map(|cards| format!("; gives {}", join(cards, " ")));
                writeln!(f, "  seat {seat}  {cards}{}", gifts.unwrap_or_default())?;
            }
        }
        for (number, trick) in (1..).zip(&self.tricks) {
            let actions = trick.actions.iter();
            let shown = actions.filter(|step| !matches!(step.1, Action::Pass | Action::Award(_)));
            let shown = join(shown.map(|(seat, action)| format!("{seat}:{action}")), " ");
            write!(f, "  {number:>2}. {shown}")?;
            match trick.owner {
                Some(owner) => writeln!(f, "  seat {owner} gets {}", trick.points)?,
                None => writeln!(f)?,
            }
        }
        for seat in Seat::all(SEATS) {
            let Some(call) = self.calls[seat] else { continue };
            let result = |&first| if first == seat { "makes" } else { "loses" };
            writeln!(f, "  Seat {seat} {} {call}.", self.out.first().map_or("calls", result))?;
        }
        let Some([ours, theirs]) = self.points else { return Ok(()) };
        let note = if self.is_double_win { ", a double win" } else { "" };
        let (out, [first, second]) = (join(&self.out, ", "), self.scores);
        writeln!(f, "  Out: {out}{note}. Points {ours} to {theirs}, in all {first} to {second}.")
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut hands: Vec<_> = self.hands.iter().chain(&self.unfinished_hands).collect();
        hands.sort_by_key(|hand| hand.round);
        hands.into_iter().try_for_each(|hand| hand.fmt(f))?;
        match self.winners[..] {
            [] => Ok(()),
            _ => writeln!(f, "Seats {} win.", join(&self.winners, " and ")),
        }
    }
}
