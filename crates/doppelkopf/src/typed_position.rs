//! A position as a person types it.

use ggzbot_core::analysis::{
    Moment, Move, PositionError, PositionText, Reading, Script, Vocabulary, write_field,
    write_hands,
};
use ggzbot_core::cards::Card;
use ggzbot_core::{BySeat, Seat, SeatSet};

use crate::contract::OPENING;
use crate::state::highest;
use crate::{
    Action, Announcement, Contract, Deed, Doppelkopf, Event, Hand, Party, Rules, SEATS, Stage,
    Table,
};

pub(super) const VOCABULARY: Vocabulary =
    Vocabulary { keys: &[], seats: &["north", "east", "south", "west"] };
/// A reservation whose game is not known.
const RESERVED: &str = "reserved";

/// The public course of the moves.
struct Course {
    table: Table,
    sealed: BySeat<Option<Contract>, SEATS>,
    /// With their lines.
    events: Vec<(Event, Option<usize>)>,
}

impl Course {
    fn close_window(&mut self) {
        if self.table.window() != SeatSet::EMPTY {
            self.table.close();
            self.events.push((Event::Closed, None));
        }
    }

    fn publish(&mut self, seat: Seat, deed: Deed, typed: &Move) -> Result<(), PositionError> {
        self.table.check(seat, deed, None).map_err(|illegal| typed.refusal(seat, illegal))?;
        if seat == self.table.turn() {
            self.close_window();
        }
        let (winner, line) = (self.table.advance(seat, deed), Some(typed.line));
        self.events.push((Event::Acted { seat, deed }, line));
        self.events.extend(winner.map(|winner| (Event::Trick { winner }, line)));
        if self.table.stage() == Stage::Declaring {
            let unnamed = || typed.error("the reservation that is played must name its game");
            let (seat, contract) = highest(self.table.rules(), &self.sealed).ok_or_else(unnamed)?;
            self.publish(seat, Deed::Declared(contract), typed)?;
        }
        Ok(())
    }

    /// A denial shows the speaker's party, which is written as in `no90(re)`.
    fn party(&self, seat: Seat, announcement: Announcement, named: &str) -> Option<Party> {
        let only = |fits: &dyn Fn(Party) -> bool| match Party::BOTH.map(fits) {
            [first, second] if first != second => Some(Party::BOTH[usize::from(second)]),
            _ => None,
        };
        only(&|party| Announcement::new(party, announcement.level()) == announcement)
            .or_else(|| only(&|party| party.to_string().eq_ignore_ascii_case(named)))
            .or_else(|| self.table.party_of(seat))
            .or_else(|| only(&|party| self.table.announced(party).is_some()))
    }

    fn follow(&mut self, typed: &Move) -> Result<(), PositionError> {
        if typed.text.eq_ignore_ascii_case(RESERVED) {
            return self.publish(typed.seat.unwrap_or(self.table.turn()), Deed::Reserved, typed);
        }
        let (word, named) = typed.text.split_once('(').unwrap_or((&typed.text, ""));
        let action: Action = word.parse().map_err(|error| typed.error(error))?;
        // Play with no reservations before it is a normal game.
        if self.table.deeds().is_empty() && matches!(action, Action::Play(_) | Action::Announce(_))
        {
            (0..SEATS).try_for_each(|_| self.publish(self.table.turn(), Deed::Healthy, typed))?;
        }
        let seat = typed.seat.unwrap_or(self.table.turn());
        let deed = match action {
            Action::Decline => return Ok(()),
            Action::Healthy => Deed::Healthy,
            Action::Play(card) => Deed::Played(card),
            Action::Reserve(contract) => {
                self.sealed[seat] = Some(contract);
                Deed::Reserved
            }
            Action::Announce(announcement) => {
                let unknown =
                    || typed.refusal(seat, format!("its party must follow, as in {word}(re)"));
                let party = self.party(seat, announcement, named.trim_end_matches(')'));
                Deed::Announced(party.ok_or_else(unknown)?, announcement)
            }
        };
        self.publish(seat, deed, typed)
    }
}

pub(super) fn read(text: &PositionText, rules: &Rules) -> Reading<Doppelkopf> {
    if rules.tournament {
        return Err(PositionError::new("a position is one deal, so give `owes_solo` for a round"));
    }
    let mut course =
        Course { table: Table::new(*rules), sealed: BySeat::default(), events: Vec::new() };
    text.moves.iter().try_for_each(|typed| course.follow(typed))?;
    if course.table.stage() == Stage::Over {
        return Err(PositionError::new("the deal is over"));
    }
    let (turn, plays) = (course.table.turn(), course.table.plays().collect::<Vec<_>>());
    let own = text.seat("seat")?.unwrap_or(turn);
    if own == turn {
        course.close_window();
    }
    let copies = |card: Card| Hand::deck(rules).copies(card);
    let hands = text.deal(own, &plays, copies, |_, _| rules.tricks().into())?;
    if hands[own.index()].is_none() {
        return Err(PositionError::new("it has no `hand`"));
    }

    let mut script = Script::<Doppelkopf>::new(rules, own);
    for (seat, hand) in Seat::all(SEATS).zip(hands) {
        if let Some(cards) = hand.as_deref().and_then(Hand::of) {
            script.tell(SeatSet::only(seat), Event::Cards { seat, cards }, None)?;
        }
    }
    for (event, line) in course.events {
        if let Event::Acted { seat, deed: Deed::Reserved } = event
            && let Some(contract) = course.sealed[seat]
        {
            script.tell(SeatSet::only(seat), Event::Sealed { seat, contract }, line)?;
        }
        script.announce(event, line)?;
    }
    script.finish(turn)
}

pub(super) fn write(&Moment { view, open, .. }: &Moment<'_, Doppelkopf>) -> Option<String> {
    let (table, mut text) = (view.table(), String::new());
    let contract = table.contract().unwrap_or(Contract::Normal);
    write_hands(&mut text, view.seat(), SEATS, |seat| {
        open.hand_of(seat).unwrap_or_default().sorted(contract)
    });
    let word = |&(seat, deed): &(Seat, Deed)| match deed {
        Deed::Healthy => Some(Action::Healthy.to_string()),
        Deed::Reserved => {
            let game = (table.declarer() == Some(seat)).then_some(contract).or(view.sealed(seat));
            Some(game.map_or(RESERVED.to_owned(), |game| game.to_string()))
        }
        Deed::Declared(_) => None,
        Deed::Announced(_, said) if said.level() == OPENING => Some(format!("{seat}:{said}")),
        Deed::Announced(party, said) => Some(format!("{seat}:{said}({party})").to_lowercase()),
        Deed::Played(card) => Some(card.to_string()),
    };
    let (reservations, play) = table.deeds().split_at(table.deeds().len().min(SEATS));
    write_field(&mut text, "reservations", reservations.iter().filter_map(word));
    let mut cards = 0;
    let ends_trick = |(_, deed): &(Seat, Deed)| {
        let is_card = matches!(deed, Deed::Played(_));
        cards += usize::from(is_card);
        is_card && cards.is_multiple_of(SEATS)
    };
    for trick in play.split_inclusive(ends_trick) {
        write_field(&mut text, "play", trick.iter().filter_map(word));
    }
    Some(text)
}
