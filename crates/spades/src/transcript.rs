//! The account of a game, hand by hand.

use std::fmt;

use ggzbot_core::cards::{Card, CardSet};
use ggzbot_core::{BySeat, Seat, Verdict};
use ggzbot_formats::text::join;
use serde::{Serialize, Serializer};

use crate::{Action, Bid, Event, SEATS, Spades, Stage, View};

/// A game of Spades as `replay` shows it.
#[derive(Debug, Default, Serialize)]
pub struct Transcript {
    hands: Vec<Hand>,
    /// Every seat that did not lose, so a tie names all four.
    winners: Vec<Seat>,
    final_scores: [i32; 2],
    final_bags: [u8; 2],
}

#[derive(Debug, Default, Serialize)]
struct Hand {
    hand: u32,
    /// Unknown in a hand that was joined after its start.
    dealer: Option<Seat>,
    #[serde(serialize_with = "numbers_or_words")]
    bids: BySeat<Option<Bid>, SEATS>,
    #[serde(serialize_with = "sorted_hands")]
    deal: BySeat<CardSet, SEATS>,
    #[serde(serialize_with = "trick_texts")]
    plays: Vec<Vec<(Seat, Card)>>,
    trick_winners: Vec<Seat>,
    tricks: BySeat<u8, SEATS>,
    scores: Option<[i32; 2]>,
    bags: Option<[u8; 2]>,
}

impl ggzbot_core::Transcript<Spades> for Transcript {
    fn place(&self) -> Option<String> {
        let hand = self.hands.last()?;
        let (number, taken) =
            (u64::from(hand.hand) + 1, hand.tricks.0.map(u32::from).iter().sum::<u32>());
        Some(match hand.bids.0.iter().all(Option::is_some) {
            true => format!("hand {number}, trick {}", taken + 1),
            false => format!("hand {number}"),
        })
    }

    fn note(&mut self, event: &Event, view: &View) {
        let table = view.table();
        self.final_scores = table.scores().map(|score| score.points);
        self.final_bags = table.scores().map(|score| score.bags);
        if let Some(outcome) = table.outcome() {
            let lost = |seat: &Seat| outcome.verdict(*seat) == Verdict::Loss;
            self.winners = Seat::all(SEATS).filter(|seat| !lost(seat)).collect();
        }
        match *event {
            Event::NewHand { number, dealer } => {
                self.hands.push(Hand { hand: number, dealer: Some(dealer), ..Hand::default() });
            }
            Event::Snapshot(_) if matches!(table.stage(), Stage::Dealing | Stage::Over) => return,
            Event::Snapshot(_) => {
                let plays =
                    Vec::from_iter(table.trick().suit().map(|_| table.trick_plays().collect()));
                self.hands.push(Hand { hand: table.hands_played(), plays, ..Hand::default() });
            }
            _ => {}
        }
        let Some(hand) = self.hands.last_mut() else { return };
        hand.bids = BySeat::from_fn(|seat| table.bid(seat));
        hand.tricks = BySeat::from_fn(|seat| table.tricks(seat));
        hand.deal = BySeat::from_fn(|s| table.played_by(s) | view.hand_of(s).unwrap_or_default());
        match *event {
            Event::Acted { seat, action: Action::Play(card) } => {
                match hand.plays.get_mut(hand.trick_winners.len()) {
                    Some(trick) => trick.push((seat, card)),
                    None => hand.plays.push(vec![(seat, card)]),
                }
                if table.trick().suit().is_none() {
                    hand.trick_winners.push(table.turn());
                }
            }
            Event::Scored { .. } => {
                (hand.scores, hand.bags) = (Some(self.final_scores), Some(self.final_bags));
            }
            _ => {}
        }
    }
}

fn sorted(cards: CardSet) -> String {
    join(cards.as_held(), " ")
}

fn trick_text(trick: &[(Seat, Card)]) -> String {
    join(trick.iter().map(|(_, card)| card), " ")
}

fn sorted_hands<S: Serializer>(deal: &BySeat<CardSet, SEATS>, out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(deal.0.map(sorted))
}

fn trick_texts<S: Serializer>(plays: &[Vec<(Seat, Card)>], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(plays.iter().map(|trick| trick_text(trick)))
}

fn numbers_or_words<S: Serializer>(
    bids: &BySeat<Option<Bid>, SEATS>,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_seq(bids.0.map(|bid| match bid {
        Some(Bid::Tricks(count)) => serde_json::Value::from(count),
        other => other.map(|bid| bid.to_string()).into(),
    }))
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = u64::from(self.hand) + 1;
        match self.dealer {
            Some(dealer) => writeln!(f, "Hand {number}, dealt by seat {dealer}")?,
            None => writeln!(f, "Hand {number}, joined after its start")?,
        }
        for seat in Seat::all(SEATS) {
            let bid = self.bids[seat].map_or("-".to_owned(), |bid| bid.to_string());
            let (cards, took) = (sorted(self.deal[seat]), self.tricks[seat]);
            writeln!(f, "  seat {seat}  {cards:<38}  bid {bid:>2}, took {took}")?;
        }
        let taken: usize = self.tricks.0.iter().map(|&tricks| usize::from(tricks)).sum();
        let first = taken.saturating_sub(self.trick_winners.len()) + 1;
        for (index, trick) in self.plays.iter().enumerate() {
            let Some((leader, _)) = trick.first() else { continue };
            write!(f, "  {:>2}. seat {leader} leads  {}", first + index, trick_text(trick))?;
            match self.trick_winners.get(index) {
                Some(winner) => writeln!(f, "  seat {winner} wins")?,
                None => writeln!(f)?,
            }
        }
        if let (Some([ours, theirs]), Some([our_bags, their_bags])) = (self.scores, self.bags) {
            write!(f, "  Seats 0+2: {ours} (bags: {our_bags}), ")?;
            writeln!(f, "seats 1+3: {theirs} (bags: {their_bags})")?;
        }
        Ok(())
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hands.iter().try_for_each(|hand| hand.fmt(f))?;
        let [even, odd] = self.final_scores;
        match self.winners.as_slice() {
            [] => Ok(()),
            [Seat::FIRST, _] => writeln!(f, "Seats 0+2 win, {even} to {odd}."),
            [_, _] => writeln!(f, "Seats 1+3 win, {odd} to {even}."),
            _ => writeln!(f, "A draw, {even} to {odd}."),
        }
    }
}
