//! A position as a person types it.

use ggzbot_ai::determinization::{Pile, UniformDealer};
use ggzbot_core::analysis::{
    Moment, PositionError, PositionText, Reading, Script, Vocabulary, write_field, write_hands,
    write_tricks,
};
use ggzbot_core::cards::{Card, CardSet};
use ggzbot_core::{BySeat, Seat, SeatSet};

use crate::scoring::BAGS_PER_PENALTY;
use crate::{Action, Bid, Event, Rules, SEATS, Score, Snapshot, Spades, Stage, TRICKS, Table};

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    keys: &["dealer", "score", "bags", "hands played"],
    seats: &["north", "east", "south", "west"],
};
const HIGHEST_NUMBER: i32 = 1_000_000;

fn before_deal(text: &PositionText, rules: &Rules) -> Result<Snapshot, PositionError> {
    let points: [i32; 2] = text.numbers("score", HIGHEST_NUMBER)?;
    let bags: [i32; 2] = text.numbers("bags", (BAGS_PER_PENALTY - 1).into())?;
    let [hands] = text.numbers("hands played", HIGHEST_NUMBER)?;
    if bags[0].min(bags[1]).min(hands) < 0 {
        return Err(PositionError::new("bags and hands cannot be negative"));
    }
    let scores = [0, 1].map(|team| Score { points: points[team], bags: bags[team] as u8 });
    let fresh = Table::new(*rules).snapshot(BySeat::default());
    Ok(Snapshot { scores, hands_played: hands as u32, ..fresh })
}

pub(super) fn read(text: &PositionText, rules: &Rules) -> Reading<Spades> {
    let (before, last) = (before_deal(text, rules)?, Seat::FIRST.after(SEATS - 1, SEATS));
    let named = text.moves.first().and_then(|first| Some(first.seat?.after(SEATS - 1, SEATS)));
    let dealer = text.seat("dealer")?.or(named).unwrap_or(last);
    let mut table = Table::resume(*rules, &before);
    if table.stage() == Stage::Over {
        return Err(PositionError::new("at this score the game is over"));
    }
    table.begin_hand(dealer);
    let (mut events, mut plays) = (Vec::new(), Vec::new());
    let mut act = |table: &mut Table, action: Action, line| {
        let seat = table.turn();
        events.push((Event::Acted { seat, action }, line));
        events.extend(table.advance(action).map(|winner| (Event::Trick { winner }, line)));
    };
    for typed in &text.moves {
        let (seat, action) = (typed.seat.unwrap_or(table.turn()), typed.parse()?);
        let has_looked = matches!(action, Action::Bid(bid) if bid != Bid::BlindNil);
        if has_looked && table.check(seat, Action::Look, None).is_ok() {
            act(&mut table, Action::Look, Some(typed.line));
        }
        table.check(seat, action, None).map_err(|illegal| typed.refusal(seat, illegal))?;
        act(&mut table, action, Some(typed.line));
        plays.extend(action.card().map(|card| (seat, card)));
    }
    if !matches!(table.stage(), Stage::Bidding | Stage::Playing) {
        return Err(PositionError::new("the hand is over"));
    }
    let own = text.seat("seat")?.unwrap_or(table.turn());
    let hands = text.deal(own, &plays, |_| 1, |_, _| TRICKS.into())?;
    match hands[own.index()] {
        Some(_) if table.check(own, Action::Look, None).is_ok() => {
            act(&mut table, Action::Look, None)
        }
        None if !table.is_blind(own) => return Err(PositionError::new("it has no `hand`")),
        _ => {}
    }

    let mut script = Script::<Spades>::new(rules, own);
    let number = before.hands_played;
    if number > 0 || before.scores != [Score::default(); 2] {
        script.announce(Event::Snapshot(Box::new(before)), None)?;
    }
    script.announce(Event::NewHand { number, dealer }, None)?;
    for (seat, cards) in
        Seat::all(SEATS).zip(hands.clone()).filter_map(|(seat, hand)| Some((seat, hand?)))
    {
        let told = match (rules.open_hands, table.is_blind(seat)) {
            (true, _) => SeatSet::all(SEATS),
            (false, true) => SeatSet::EMPTY,
            (false, false) => SeatSet::only(seat),
        };
        script.tell(told, Event::Cards { seat, cards: cards.into_iter().collect() }, None)?;
    }
    events.into_iter().try_for_each(|(event, line)| script.announce(event, line))?;
    check_voids(&table, &hands)?;
    script.finish(table.turn())
}

/// The search would put an impossible void down to a revoke that a server has allowed.
fn check_voids(table: &Table, hands: &[Option<Vec<Card>>]) -> Result<(), PositionError> {
    let known: CardSet = hands.iter().flatten().flatten().copied().collect();
    let piles = BySeat::<_, SEATS>::from_fn(|seat| match hands[seat.index()] {
        Some(_) => Pile::default(),
        None => {
            Pile { size: table.hand_size(seat) as u8, allowed: CardSet::DECK - table.lacks(seat) }
        }
    });
    let dealer = UniformDealer::new(CardSet::DECK - known - table.played(), piles.0);
    let cause = "no deal fits the suits that the seats lack: those that they did not follow, \
        and all but spades if they led one before spades were broken";
    dealer.map(drop).ok_or_else(|| PositionError::new(cause))
}

pub(super) fn write(&Moment { view, open, events }: &Moment<'_, Spades>) -> Option<String> {
    let begins = |event: &&Event| matches!(event, Event::NewHand { .. } | Event::Snapshot(_));
    let [Event::NewHand { dealer, .. }, rest @ ..] = &events[events.iter().rposition(begins)?..]
    else {
        return None;
    };
    let (table, mut text) = (view.table(), String::new());
    if table.hands_played() > 0 || table.scores() != [Score::default(); 2] {
        write_field(&mut text, "score", table.scores().map(|score| score.points));
        write_field(&mut text, "bags", table.scores().map(|score| score.bags));
        write_field(&mut text, "hands played", [table.hands_played()]);
    }
    write_field(&mut text, "dealer", [dealer]);
    let shown = if table.is_blind(view.seat()) { view } else { open };
    let hand = |seat| shown.hand_of(seat).unwrap_or_default().iter().rev().collect();
    write_hands(&mut text, view.seat(), SEATS, hand);
    let actions = rest.iter().filter_map(|event| match event {
        Event::Acted { action, .. } => Some(*action),
        _ => None,
    });
    let bids: Vec<_> = actions.clone().filter(|action| matches!(action, Action::Bid(_))).collect();
    // With no hand either, the key is what marks the text as a position.
    text += if bids.is_empty() { "bids:\n" } else { "" };
    write_field(&mut text, "bids", bids);
    write_tricks(&mut text, &actions.filter_map(Action::card).collect::<Vec<_>>(), SEATS);
    Some(text)
}
