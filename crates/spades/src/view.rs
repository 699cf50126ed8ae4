//! What one seat knows.

use ggzbot_core::cards::CardSet;
use ggzbot_core::checks::told::{Told, require};
use ggzbot_core::{BySeat, Contradiction, Seat};
use serde::{Deserialize, Serialize};

use crate::{Action, Event, Rules, SEATS, Score, Snapshot, Stage, TRICKS, Table};

/// A game of Spades as one seat knows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub(super) seat: Seat,
    pub(super) table: Table,
    pub(super) hands: BySeat<Option<CardSet>, SEATS>,
}

impl View {
    pub(super) fn new(rules: Rules, seat: Seat) -> Self {
        Self { seat, table: Table::new(rules), hands: BySeat::default() }
    }

    /// Whose view it is.
    #[inline]
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The table's options.
    #[inline]
    pub fn rules(&self) -> &Rules {
        self.table.rules()
    }

    /// What all seats know.
    #[inline]
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The seat's own cards; none while it may still bid blind nil.
    #[inline]
    pub fn hand(&self) -> CardSet {
        self.hands[self.seat].unwrap_or_default()
    }

    /// Any seat's cards, if they have been shown.
    pub fn hand_of(&self, seat: Seat) -> Option<CardSet> {
        self.hands[seat]
    }

    /// The cards that are neither seen played nor in a known hand. After a snapshot, some of them
    /// lie in earlier tricks.
    pub fn unseen(&self) -> CardSet {
        CardSet::DECK - self.table.played() - CardSet::union(self.hands.0.into_iter().flatten())
    }

    /// The position as a snapshot would show it.
    pub fn snapshot(&self) -> Snapshot {
        self.table.snapshot(self.hands)
    }

    #[inline]
    pub(super) fn legal(&self, into: &mut Vec<Action>) {
        match self.table.stage() {
            _ if self.table.turn() != self.seat => {}
            Stage::Bidding => self.table.offer_bids(self.hand(), |action| into.push(action)),
            Stage::Playing => self.table.playable(self.hand()).append_to(into, Action::Play),
            Stage::Dealing | Stage::Over => {}
        }
    }

    #[inline]
    pub(super) fn observe(&mut self, event: &Event) -> Told {
        match *event {
            Event::Acted { seat, action } => self.follow(seat, action),
            Event::Trick { winner } => self.confirm_trick(winner),
            Event::NewHand { number, dealer } => self.begin_hand(number, dealer),
            Event::Cards { seat, cards } => self.see(seat, cards),
            Event::Scored { scores } => self.confirm_scores(scores),
            Event::Snapshot(ref snapshot) => {
                snapshot.check()?;
                self.table = Table::resume(*self.table.rules(), snapshot);
                self.hands = snapshot.hands;
                Ok(())
            }
        }
    }

    #[inline]
    fn follow(&mut self, seat: Seat, action: Action) -> Told {
        if let Err(illegal) = self.table.check(seat, action, self.hands[seat]) {
            return Err(refusal(seat, action, illegal.0));
        }
        if let Action::Play(card) = action {
            let is_ours = self.hand().contains(card);
            match &mut self.hands[seat] {
                Some(hand) => *hand -= CardSet::only(card),
                None if is_ours => return Err(refusal(seat, action, "that card is in our hand")),
                None => {}
            }
        }
        self.table.advance(action);
        Ok(())
    }

    fn begin_hand(&mut self, number: u32, dealer: Seat) -> Told {
        let expected = self.table.hands_played();
        let problem = match self.table.stage() {
            Stage::Over => "the game is over by our rules".to_owned(),
            Stage::Bidding | Stage::Playing => "the hand before is not finished".to_owned(),
            Stage::Dealing if number != expected => format!("hand {expected} is next"),
            Stage::Dealing if dealer.index() >= SEATS => format!("there is no seat {dealer}"),
            Stage::Dealing => {
                self.table.begin_hand(dealer);
                self.hands = BySeat::default();
                return Ok(());
            }
        };
        Err(Contradiction(format!("hand {number} is dealt, but {problem}")))
    }

    fn see(&mut self, seat: Seat, cards: CardSet) -> Told {
        let others = seat.others(SEATS).filter_map(|other| self.hands[other]);
        let elsewhere = self.table.played() | CardSet::union(others);
        let fits = (cards & elsewhere).is_empty() && cards.len() == usize::from(TRICKS);
        let is_new = seat.index() < SEATS && self.hands[seat].is_none_or(|known| known == cards);
        require(fits && is_new, || format!("seat {seat} cannot have been dealt {cards}"))?;
        self.hands[seat] = Some(cards);
        Ok(())
    }

    #[inline]
    fn confirm_trick(&self, winner: Seat) -> Told {
        let ours = self.table.turn();
        let is_complete =
            self.table.trick().suit().is_none() && self.table.stage() != Stage::Bidding;
        require(is_complete, || format!("seat {winner} is given a trick that is not complete"))?;
        require(winner == ours, || {
            format!("the trick goes to seat {winner}, but by our rules to seat {ours}")
        })
    }

    fn confirm_scores(&self, scores: [Score; 2]) -> Told {
        let ours = self.table.scores();
        let show = |[a, b]: [Score; 2]| {
            format!("{} ({} bags) to {} ({} bags)", a.points, a.bags, b.points, b.bags)
        };
        require(scores == ours, || {
            format!("the score is {}, but by our rules {}", show(scores), show(ours))
        })
    }
}

#[cold]
fn refusal(seat: Seat, action: Action, reason: &str) -> Contradiction {
    Contradiction(format!("seat {seat} chooses {action}, but {reason}"))
}
