//! Keeps the view in step with the server's game, and says where the two part.

use ggzbot_core::cards::{Card, team};
use ggzbot_core::{BySeat, Contradiction, Outcome, Seat, SeatSet, Verdict};
use ggzbot_formats::text::join;
use ggzbot_ggz::WireError;
use ggzbot_ggz::cards::{ToHost, WireCard};
use ggzbot_spades::{Action, Event, SEATS, Snapshot, Stage, TRICKS, Table, View};

use super::Client;
use crate::adapters::client::Notice;
use crate::adapters::spades::encoding::{ScoreState, read_cards, read_score};
use crate::adapters::spades::sync::{self, PartialSync};

/// What cannot be told to the view until it is known who acts next.
pub(super) enum Pending {
    /// The dealer of this hand sits before the first bidder.
    Deal(u32),
    Snapshot(Box<Snapshot>),
}

impl Client {
    /// The public state of the game, while the view can be trusted.
    pub(super) fn table(&self) -> Option<&Table> {
        self.state.view().filter(|_| !self.is_lost).map(View::table)
    }

    pub(super) fn follow(&mut self, event: Event) {
        if !self.is_lost
            && let Err(Contradiction(problem)) = self.state.observe(event)
        {
            self.lose_track(problem);
        }
    }

    fn lose_track(&mut self, problem: String) {
        self.state.disagree(problem);
        self.is_lost = true;
        self.send(ToHost::Sync);
    }

    pub(super) fn new_hand(&mut self, number: u32) {
        if std::mem::take(&mut self.link.is_new_game) && number == 0 {
            self.state.begin(&self.rules, self.seat);
            self.is_lost = false;
        } else if self.is_lost && !self.link.awaits_sync {
            self.send(ToHost::Sync);
        }
        self.link.hands = BySeat::default();
        self.link.pending = Some(Pending::Deal(number));
    }

    pub(super) fn see_hand(&mut self, seat: Seat, cards: Vec<WireCard>) {
        self.link.hands[seat] = cards;
        if self.link.pending.is_none() {
            self.show_whole_hand(seat);
        }
    }

    /// A hand that is short of cards belongs to a sync, or was opened during play.
    fn show_whole_hand(&mut self, seat: Seat) {
        let wire = &self.link.hands[seat];
        let cards = read_cards(wire).filter(|_| wire.len() == usize::from(TRICKS));
        let known = self.state.view().and_then(|view| view.hand_of(seat));
        if let Some(cards) = cards.filter(|&cards| known != Some(cards)) {
            self.follow(Event::Cards { seat, cards });
        }
    }

    /// The server waits for a seat.
    pub(super) fn awaited(&mut self, seat: Seat) {
        if let Some(partial) = &mut self.link.sync {
            partial.awaited = Some(seat);
        }
        match self.link.pending.take() {
            Some(Pending::Deal(number)) => {
                self.follow(Event::NewHand { number, dealer: seat.after(SEATS - 1, SEATS) });
                Seat::all(SEATS).for_each(|seat| self.show_whole_hand(seat));
            }
            Some(Pending::Snapshot(snapshot)) => self.adopt(Snapshot { turn: seat, ..*snapshot }),
            None => {}
        }
    }

    pub(super) fn acted(&mut self, seat: Seat, action: Action) {
        self.awaited(seat);
        if seat == self.seat {
            self.close_request();
        }
        if self.state.view().is_none() && !self.link.awaits_sync {
            self.lose_track(format!("seat {seat} chooses {action}, but no game has begun"));
        }
        self.follow(Event::Acted { seat, action });
    }

    pub(super) fn scores(&mut self, hand: u32, numbers: &[i32]) -> Result<(), WireError> {
        let &[even, even_bags, odd, odd_bags] = numbers else {
            return Err(WireError::Malformed("SCORES"));
        };
        let scores = [read_score(even, even_bags)?, read_score(odd, odd_bags)?];
        self.link.scores = scores;
        match &mut self.link.sync {
            Some(partial) => partial.hands_played = hand.saturating_add(1),
            // The SCORES before NEWGAME is no result. It finds no game to follow.
            None => self.follow(Event::Scored { scores }),
        }
        Ok(())
    }

    pub(super) fn confirm_deal(&mut self, hands: &BySeat<Vec<WireCard>, SEATS>) {
        let Some(table) = self.table().filter(|table| table.seen_whole()) else { return };
        let differs = |&seat: &Seat| read_cards(&hands[seat]) != Some(table.played_by(seat));
        if let Some(seat) = Seat::all(SEATS).find(differs) {
            let listed = read_cards(&hands[seat]).unwrap_or_default();
            let held = format!("seat {seat} is said to have held {listed}");
            self.lose_track(format!("{held}, but played {}", table.played_by(seat)));
        }
    }

    pub(super) fn begin_sync(&mut self, table: BySeat<Option<Card>, SEATS>) {
        self.link.pending.take_if(|pending| matches!(pending, Pending::Snapshot(_)));
        self.link.sync = Some(PartialSync { table, ..PartialSync::default() });
    }

    pub(super) fn score_state(&mut self, score_state: ScoreState) {
        match self.link.sync.take() {
            Some(partial) => self.end_sync(partial, score_state),
            None if self.link.pending.is_none() => self.confirm_tricks(score_state),
            None => {}
        }
    }

    fn confirm_tricks(&mut self, ScoreState { tricks: theirs, .. }: ScoreState) {
        let Some(table) = self.table() else { return };
        let ours = BySeat::from_fn(|seat| table.tricks(seat));
        if ours != theirs {
            let [theirs, ours] = [theirs, ours].map(|tricks| join(tricks.0, " "));
            self.lose_track(format!(
                "the tricks are given as {theirs}, but by our rules are {ours}"
            ));
        }
    }

    fn end_sync(&mut self, partial: PartialSync, score_state: ScoreState) {
        let was_asked_for = std::mem::take(&mut self.link.awaits_sync);
        let snapshot = partial.snapshot(&self.rules, &self.link.hands, score_state);
        self.link.is_new_game = false;
        if snapshot.stage == Stage::Dealing {
            self.adopt(snapshot);
        } else if self.is_lost || self.link.pending.is_none() {
            self.link.pending = Some(Pending::Snapshot(Box::new(snapshot)));
        }
        if let Some(seat) = partial.awaited {
            self.awaited(seat);
        }
        self.asked_again(partial.offers, was_asked_for);
    }

    /// Keeps the view if it agrees with the snapshot, since it knows the earlier tricks too.
    fn adopt(&mut self, snapshot: Snapshot) {
        let is_this_game = |view: &&View| {
            let table = view.table();
            (view.seat(), table.rules()) == (self.seat, &self.rules)
                && table.hands_played() <= snapshot.hands_played
        };
        let agreement = self.state.view().filter(is_this_game).map(|v| sync::agrees(v, &snapshot));
        if agreement != Some(true) && !self.is_lost {
            self.state.disagree("a sync differs from the play so far");
        }
        if agreement.is_none() {
            self.state.begin(&self.rules, self.seat);
        }
        self.is_lost = false;
        if agreement != Some(true)
            && let Err(Contradiction(problem)) =
                self.state.observe(Event::Snapshot(snapshot.into()))
        {
            // Another sync would say the same, so the next is asked for with the next hand.
            self.state.disagree(problem);
            self.is_lost = true;
        }
    }

    pub(super) fn game_over(&mut self, winners: SeatSet) {
        let verdict = |seat| match winners.contains(seat) {
            _ if winners == SeatSet::all(SEATS) => Verdict::Draw,
            true => Verdict::Win,
            false => Verdict::Loss,
        };
        let named = join(winners.iter(), " and ");
        let ours = self.table().map(Table::outcome);
        let differs = |ours: Outcome| Seat::all(SEATS).any(|s| ours.verdict(s) != verdict(s));
        let problem = match ours {
            Some(None) => Some("the server ends the game, but by our rules it goes on".to_owned()),
            Some(Some(ours)) if differs(ours) => {
                Some(format!("the game goes to seats {named}, but not by our rules"))
            }
            _ => None,
        };
        self.state.notices.extend(problem.map(Notice::Disagreement));
        self.close_request();
        if self.state.view().is_some() {
            let scores = self.link.scores;
            let outcome = Outcome::new(SEATS, |seat| (scores[team(seat)].points, verdict(seat)));
            self.state.end(self.seat, outcome);
        }
        (self.is_lost, self.link.awaits_sync, self.link.pending) = (true, false, None);
    }
}
