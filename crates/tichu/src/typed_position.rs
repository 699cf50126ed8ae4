//! A position as a person types it.

use ggzbot_core::analysis::{
    Field, Moment, Move, PositionError, PositionText, Reading, Script, Vocabulary, write_field,
    write_hands,
};
use ggzbot_core::{Seat, SeatSet};

use crate::round::{Taken, later};
use crate::table::Step;
use crate::{
    Action, Call, Card, CardSet, Event, FIRST_CARDS, HAND, Rules, SEATS, Snapshot, Stage, Table,
    Tichu,
};

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    keys: &["score", "round", "calls", "given", "received", "leader", "stage"],
    seats: &["north", "east", "south", "west"],
};
/// The stages that the rest of a position does not always tell apart.
const STAGES: [(&str, Stage); 3] =
    [("calling", Stage::Calling), ("playing", Stage::Playing), ("closing", Stage::Closing)];

type Result<T> = std::result::Result<T, PositionError>;

/// The public course of the play.
#[derive(Clone)]
struct Course {
    table: Table,
    /// With their lines.
    events: Vec<(Event, Option<usize>)>,
}

impl Course {
    fn take(&mut self, step: Step, line: Option<usize>) {
        let event = if let Step::Acted(seat, action) = step {
            Event::Acted { seat, action }
        } else {
            Event::Closed
        };
        let trick =
            self.table.advance(step).map(|Taken { owner, points }| Event::Trick { owner, points });
        self.events.extend([event].into_iter().chain(trick).map(|event| (event, line)));
    }

    /// Lets everybody decline, until `is_reached` or no window is open.
    fn close_until(&mut self, is_reached: impl Fn(&Table) -> bool) {
        while self.table.window().is_some() && !is_reached(&self.table) {
            self.take(Step::Closed, None);
        }
    }

    /// A move with its seat is made out of turn if it can be.
    fn follow(&mut self, typed: &Move) -> Result<()> {
        let action: Action = typed.parse()?;
        if self.table.stage() == Stage::Wishing && !matches!(action, Action::Wish(_)) {
            self.take(Step::Acted(self.table.round().turn, Action::Wish(None)), Some(typed.line));
        }
        let allows = |table: &Table, seat| table.check_step(Step::Acted(seat, action));
        self.close_until(|table| typed.seat.is_some_and(|seat| allows(table, seat).is_ok()));
        if self.table.stage() == Stage::Over {
            return Err(typed.error(format!("the round is over before {:.40}", typed.text)));
        }
        let seat = typed.seat.unwrap_or(self.table.round().turn);
        allows(&self.table, seat).map_err(|illegal| typed.refusal(seat, illegal))?;
        self.take(Step::Acted(seat, action), Some(typed.line));
        Ok(())
    }

    /// Stops where the seat is on turn, or else at its chance to act out of turn.
    fn stop_for(&mut self, own: Option<Seat>, stage: Option<Stage>) {
        let mut closed = self.clone();
        closed
            .close_until(|table| stage == Some(Stage::Closing) && table.stage() == Stage::Closing);
        match own {
            Some(own) if closed.table.turn() != Some(own) => self.close_until(|table| {
                table.awaited().contains(own) && stage.is_none_or(|stage| table.stage() == stage)
            }),
            _ => *self = closed,
        }
    }
}

fn three_cards(field: Option<&Field>) -> Result<Option<[Card; 3]>> {
    let read = |field: &Field| {
        let cards = <[Card; 3]>::try_from(field.list()?).ok();
        let cards = cards.filter(|&cards| CardSet::from_iter(cards).len() == 3);
        cards.ok_or_else(|| field.error("it takes three cards: next seat, partner, seat before"))
    };
    field.map(read).transpose()
}

/// The table after the calls before the exchange, at the given stage.
fn before_play(text: &PositionText, rules: &Rules, stage: Stage) -> Result<Table> {
    let [round] = text.numbers("round", u16::MAX.into())?;
    let scores = text.numbers("score", 1_000_000)?;
    if rules.is_reached(scores) {
        return Err(PositionError::new("at this score the game is over"));
    }
    let mut table = Table::new(*rules, round.max(1) as u16, scores);
    let mut calls = Vec::new();
    for typed in text.field("calls").map_or(Ok(Vec::new()), |field| text.moves_of(field))? {
        let seat = typed.seat.ok_or_else(|| typed.error("a call needs its seat, as in 1:grand"))?;
        calls.push((typed.parse::<Action>()?, seat, typed));
    }
    calls.sort_by_key(|&(action, ..)| action != Action::Call(Call::Grand));
    for (action, seat, typed) in calls {
        if table.call(seat).is_some() {
            return Err(typed.refusal(seat, "it has called already"));
        }
        if action != Action::Call(Call::Grand)
            && table.stage() == Stage::Grand
            && stage != Stage::Grand
        {
            table.advance(Step::Closed);
        }
        table
            .check_step(Step::Acted(seat, action))
            .map_err(|illegal| typed.refusal(seat, illegal))?;
        table.advance(Step::Acted(seat, action));
    }
    while table.stage() != stage && table.window().is_some() {
        table.advance(Step::Closed);
    }
    Ok(table)
}

/// The seat with the Mah Jong.
fn leader(text: &PositionText, seat: Option<Seat>) -> Result<Seat> {
    let first = text.moves.first().filter(|first| matches!(first.parse(), Ok(Action::Play(_))));
    let holds = |key: &str| {
        text.field(key)
            .and_then(|field| field.list::<Card>().ok())
            .is_some_and(|cards| cards.contains(&Card::MAH_JONG))
    };
    let own = (holds("hand") || holds("received")).then(|| seat.unwrap_or_default());
    let known = text.seat("leader")?.or(first.and_then(|first| first.seat)).or(own);
    known.ok_or_else(|| PositionError::new("it needs the `leader`, who has the Mah Jong"))
}

pub(super) fn read(text: &PositionText, rules: &Rules) -> Reading<Tichu> {
    let stage = text.field("stage").map(|field| {
        let known = STAGES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&field.text));
        known
            .map(|&(_, stage)| stage)
            .ok_or_else(|| field.error("it is calling, playing or closing"))
    });
    let (stage, seat) = (stage.transpose()?, text.seat("seat")?);
    let (given, received) =
        (three_cards(text.field("given"))?, three_cards(text.field("received"))?);
    if given.is_some() != received.is_some() {
        return Err(PositionError::new("it needs both `given` and `received`, or neither"));
    }
    let has_play = given.is_some() || text.field("leader").is_some() || !text.moves.is_empty();
    let no_hand = || PositionError::new("it has no `hand`");
    let mut course = Course { table: Table::new(*rules, 1, [0; 2]), events: Vec::new() };
    let start = if has_play {
        course.table = before_play(text, rules, Stage::Exchange)?;
        course.table.advance(Step::Opens(leader(text, seat)?));
        let start = course.table.clone();
        text.moves.iter().try_for_each(|typed| course.follow(typed))?;
        course.stop_for(seat, stage);
        start
    } else {
        let own = seat.unwrap_or_default();
        let size = text.hand(own, own)?.ok_or_else(no_hand)?.list::<Card>()?.len();
        let calling = stage.filter(|&stage| stage == Stage::Calling).unwrap_or(Stage::Exchange);
        course.table =
            before_play(text, rules, if size == FIRST_CARDS { Stage::Grand } else { calling })?;
        course.table.clone()
    };
    let Course { table, events } = course;
    if table.stage() == Stage::Over {
        return Err(PositionError::new("the round is over"));
    }
    let own = seat.or(table.turn()).unwrap_or_default();
    let played = |seat| table.played_by(seat).iter().map(move |card| (seat, card));
    let plays: Vec<_> = Seat::all(SEATS).flat_map(played).collect();
    // A hand that still has its gifts is the one from before the exchange.
    let adjust = |seat, cards: &mut Vec<Card>| {
        if let Some((given, received)) = given.zip(received).filter(|_| seat == own)
            && given.iter().all(|gift| cards.contains(gift))
        {
            cards.retain(|card| !given.contains(card));
            cards.extend(received);
        }
        if table.stage() == Stage::Grand { FIRST_CARDS } else { HAND }
    };
    let hands = text.deal(own, &plays, |_| 1, adjust)?;
    let hand: CardSet = hands[own.index()].clone().ok_or_else(no_hand)?.into();
    check_exchange(own, hand, &start, given, received)?;

    let mut script = Script::<Tichu>::new(rules, own);
    let snapshot = Snapshot { hand: Some(hand), given, received, ..Snapshot::of(&start) };
    script.tell(SeatSet::only(own), Event::Snapshot(Box::new(snapshot)), None)?;
    for (seat, cards) in Seat::all(SEATS).zip(hands).filter(|&(seat, _)| seat != own) {
        let event = cards.map(|cards| Event::Cards { seat, cards: cards.into() });
        event.map_or(Ok(()), |event| script.tell(SeatSet::EMPTY, event, None))?;
    }
    events.into_iter().try_for_each(|(event, line)| script.announce(event, line))?;
    script.finish(table.round().turn)
}

fn check_exchange(
    own: Seat,
    hand: CardSet,
    table: &Table,
    given: Option<[Card; 3]>,
    received: Option<[Card; 3]>,
) -> Result<()> {
    let steps = given.and_then(|gifts| gifts.iter().position(|&gift| gift == Card::MAH_JONG));
    let holder =
        hand.contains(Card::MAH_JONG).then_some(own).or(steps.map(|steps| later(own, steps + 1)));
    let lost = received.into_iter().flatten().find(|&card| !hand.contains(card));
    if let Some(kept) = given.into_iter().flatten().find(|&card| hand.contains(card)) {
        return Err(PositionError::new(format!(
            "seat {own} has given {kept} away, but still has it"
        )));
    }
    Err(PositionError::new(match (lost, table.opener(), holder) {
        (Some(card), ..) => format!("seat {own} has received {card}, but lacks it"),
        (_, Some(leader), Some(holder)) if leader != holder => {
            format!("seat {leader} leads, but seat {holder} has the Mah Jong")
        }
        (_, Some(leader), None) if leader == own => {
            format!("seat {own} leads without the Mah Jong")
        }
        _ => return Ok(()),
    }))
}

pub(super) fn write(&Moment { view, .. }: &Moment<'_, Tichu>) -> Option<String> {
    let (history, own, mut text) = (view.table().history(), view.seat(), String::new());
    write_field(&mut text, "round", Some(history.round).filter(|&round| round > 1));
    write_field(
        &mut text,
        "score",
        history.scores.into_iter().filter(|_| history.scores != [0; 2]),
    );
    // A seat that has gone out may still have to wish, or to give the dragon's trick away.
    let cards = if view.hand().is_empty() { view.table().played_by(own) } else { view.hand() };
    let hand = |seat| if seat == own { cards.into() } else { Vec::<Card>::new() };
    write_hands(&mut text, own, SEATS, hand);
    let exchange = view.given().zip(view.received());
    write_field(&mut text, "given", exchange.into_iter().flat_map(|(given, _)| given));
    write_field(&mut text, "received", exchange.into_iter().flat_map(|(_, received)| received));
    let (mut table, mut words) =
        (Table::new(*view.rules(), history.round, history.scores), Vec::new());
    for &step in &history.steps {
        match step {
            Step::Acted(seat, action) if table.window().is_some() => {
                words.push(format!("{seat}:{action}"))
            }
            Step::Acted(_, action) => words.push(action.to_string()),
            Step::Opens(leader) => {
                write_field(&mut text, "calls", words.drain(..));
                write_field(&mut text, "leader", [leader]);
            }
            Step::Closed => {}
        }
        if table.advance(step).is_some() {
            write_field(&mut text, "play", words.drain(..));
        }
    }
    write_field(&mut text, if table.opener().is_some() { "play" } else { "calls" }, words);
    let stage =
        STAGES.iter().find(|&&(_, stage)| table.window().is_some() && table.stage() == stage);
    write_field(&mut text, "stage", stage.map(|(name, _)| name));
    Some(text)
}
