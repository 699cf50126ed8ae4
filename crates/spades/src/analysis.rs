//! Spades in `review` and `analyse`.

use ggzbot_core::analysis::{Analysis, OpenValues, Patience};
use ggzbot_core::cards::{CardSet, partner, team};
use ggzbot_core::{BySeat, Seat};

use crate::solver::OpenDeal;
use crate::{Action, SEATS, Spades, Stage, View, typed_position};

/// The game's terms for judging choices, and its notation for positions.
pub const ANALYSIS: Analysis<Spades> = Analysis {
    unit: "points",
    blunder: 25.0,
    sides: 2,
    kinds: &["bid", "lead", "follow"],
    kind: |view, action| match (action, view.table().trick().suit()) {
        (Action::Play(_), None) => "lead",
        (Action::Play(_), Some(_)) => "follow",
        _ => "bid",
    },
    solve,
    public_choice: None,
    closing: |_| None,
    series_rules: &[],
    vocabulary: typed_position::VOCABULARY,
    read: typed_position::read,
    read_plain: |_| None,
    write: typed_position::write,
};

fn solve(view: &View, patience: Patience) -> Option<OpenValues<Action>> {
    let (table, seat) = (view.table(), view.table().turn());
    // While a nil stands nobody plays for the most tricks, so those are no verdict on a card.
    let has_nil = Seat::all(SEATS).any(|seat| table.has_live_nil(seat));
    if table.stage() != Stage::Playing || has_nil && patience == Patience::Brief {
        return None;
    }
    let on_table = |seat| CardSet::from_iter(table.trick().card(seat));
    let hands = BySeat::<_, SEATS>::from_fn(|seat| Some(view.hand_of(seat)? | on_table(seat)));
    let [Some(a), Some(b), Some(c), Some(d)] = hands.0 else { return None };
    let leader = table.trick_plays().next().map_or(seat, |(leader, _)| leader);
    let trick: Vec<_> = table.trick_plays().map(|(_, card)| card).collect();
    let deal = OpenDeal::new([a, b, c, d], leader, false).ok()?;
    let taken = table.tricks(seat) + table.tricks(partner(seat));
    let value = |(card, tricks): (_, u8)| {
        let own = if team(seat) == 0 { tricks } else { table.tricks_left() - tricks };
        (Action::Play(card), i32::from(taken + own))
    };
    let values = deal.card_values(&trick, table.playable(view.hand_of(seat)?));
    Some(OpenValues { unit: "tricks", values: values.into_iter().map(value).collect() })
}
