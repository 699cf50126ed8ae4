//! A position as a person types it.

use ggzbot_core::analysis::{
    Field, Moment, PositionError, PositionText, Reading, Script, Vocabulary, write_field,
    write_hands, write_tricks,
};
use ggzbot_core::cards::{Card, CardSet};
use ggzbot_core::{Seat, SeatSet};

use crate::{Action, Contract, DECK, Event, Kind, Rules, SEATS, Skat, Stage, TRICKS, Table};

pub(super) const VOCABULARY: Vocabulary =
    Vocabulary { keys: &["skat", "discards"], seats: &["forehand", "middlehand", "rearhand"] };

/// The public course of the moves.
struct Course {
    table: Table,
    /// With their lines.
    events: Vec<(Event, usize)>,
    plays: Vec<(Seat, Card)>,
    discards: CardSet,
}

fn pair(field: Option<&Field>) -> Result<CardSet, PositionError> {
    let Some(field) = field else { return Ok(CardSet::EMPTY) };
    let cards: Vec<Card> = field.list()?;
    let set = CardSet::from_iter(cards.iter().copied()) & DECK;
    let fits = set.len() == cards.len() && cards.len() <= 2;
    if fits {
        Ok(set)
    } else {
        Err(field.error("it takes two different cards, from the sevens up"))
    }
}

fn follow(text: &PositionText, rules: &Rules) -> Result<Course, PositionError> {
    let (mut table, mut discards) = (Table::new(*rules), pair(text.field("discards"))?);
    let (mut events, mut plays) = (Vec::new(), Vec::new());
    for typed in &text.moves {
        let (seat, action) = (typed.seat.unwrap_or(table.turn()), typed.parse()?);
        let is_plain = matches!(action, Action::Declare(contract) if !contract.is_hand());
        let picks_up = is_plain || matches!(action, Action::Discard(_));
        let implied = (picks_up && table.stage() == Stage::Choosing).then_some(Action::PickUp);
        for action in implied.into_iter().chain([action]) {
            table.check(seat, action, None).map_err(|illegal| typed.refusal(seat, illegal))?;
            match action {
                Action::Discard(card) => discards |= CardSet::only(card),
                _ => events.push((Event::Acted { seat, action }, typed.line)),
            }
            events
                .extend(table.advance(action).map(|winner| (Event::Trick { winner }, typed.line)));
        }
        plays.extend(action.card().map(|card| (seat, card)));
    }
    match table.stage() {
        Stage::Over => Err(PositionError::new("the deal is over")),
        _ => Ok(Course { table, events, plays, discards }),
    }
}

pub(super) fn read(text: &PositionText, rules: &Rules) -> Reading<Skat> {
    let Course { table, events, plays, discards } = follow(text, rules)?;
    let (own, skat) = (text.seat("seat")?.unwrap_or(table.turn()), pair(text.field("skat"))?);
    let picker = table.declarer().filter(|&seat| table.actions().contains(&(seat, Action::PickUp)));
    let lack = |cause: &str| Err(PositionError::new(cause));
    match (picker, discards.len()) {
        (None, 1..) => return lack("it has discards, but nobody has picked up the skat"),
        (_, 3..) => return lack("it has more than two discards"),
        (Some(seat), 0 | 1) if seat == own && table.contract().is_some() => {
            return lack("the declarer needs its two `discards`");
        }
        _ => {}
    }
    // The declarer's own hand is read with the skat, and another's as it was after the discards.
    let adjust = |seat, cards: &mut Vec<Card>| {
        if picker == Some(seat) && (seat == own || discards.len() == 2) {
            let more = (skat | discards) - cards.iter().copied().collect();
            cards.extend(more.iter());
            cards.retain(|&card| seat == own || !discards.contains(card));
        }
        usize::from(TRICKS) + if picker == Some(seat) && seat == own { 2 } else { 0 }
    };
    let hands = text.deal(own, &plays, |card| DECK.contains(card).into(), adjust)?;
    let hands: Vec<Option<CardSet>> =
        hands.into_iter().map(|hand| hand.map(CardSet::from_iter)).collect();
    let Some(hand) = hands[own.index()] else { return lack("it has no `hand`") };
    let found = match picker == Some(own) {
        true if skat.len() == 2 => skat,
        true => hand.iter().take(2).collect(),
        false => CardSet::EMPTY,
    };

    let mut script = Script::<Skat>::new(rules, own);
    for (seat, cards) in Seat::all(SEATS).filter_map(|seat| Some((seat, hands[seat.index()]?))) {
        script.tell(SeatSet::only(seat), Event::Cards { seat, cards: cards - found }, None)?;
    }
    let rest = hands.iter().try_fold(DECK, |rest, &hand| Some(rest - hand?));
    let given = [discards, skat].into_iter().find(|cards| !cards.is_empty());
    if let Some(cards) = given.or(rest).filter(|_| found.is_empty()) {
        let line = text.field("discards").or(text.field("skat")).map(|field| field.line);
        script.tell(SeatSet::EMPTY, Event::Skat { cards }, line)?;
    }
    for (event, line) in events {
        let line = Some(line);
        script.announce(event.clone(), line)?;
        match event {
            Event::Acted { seat, action: Action::PickUp } if seat == own => {
                let discard = |card| Event::Acted { seat, action: Action::Discard(card) };
                for event in [Event::PickedUp { cards: found }]
                    .into_iter()
                    .chain(discards.iter().map(discard))
                {
                    script.tell(SeatSet::only(own), event, line)?;
                }
            }
            Event::Acted { seat, action: Action::Declare(contract) } if contract.is_ouvert() => {
                let Some(cards) = hands[seat.index()] else {
                    return lack(&format!(
                        "an ouvert needs the declarer's cards, as `hand {seat}`"
                    ));
                };
                script.announce(Event::Cards { seat, cards: cards - discards }, line)?;
            }
            _ => {}
        }
    }
    script.finish(table.turn())
}

pub(super) fn write(&Moment { view, open, .. }: &Moment<'_, Skat>) -> Option<String> {
    let (table, mut text) = (view.table(), String::new());
    let kind = table.contract().map_or(Kind::Grand, Contract::kind);
    write_hands(&mut text, view.seat(), SEATS, |seat| {
        kind.sorted(open.hand_of(seat).unwrap_or_default())
    });
    let key =
        if table.actions().contains(&(view.seat(), Action::PickUp)) { "discards" } else { "skat" };
    write_field(&mut text, key, open.skat().unwrap_or_default().iter());
    let actions = table.actions().iter().map(|&(_, action)| action);
    write_field(&mut text, "bids", actions.filter(|action| action.card().is_none()));
    write_tricks(&mut text, &table.plays().collect::<Vec<_>>(), SEATS);
    Some(text)
}
