//! Skat in `review` and `analyse`.

use ggzbot_core::BySeat;
use ggzbot_core::analysis::{Analysis, OpenValues, Patience};

use crate::play::Play;
use crate::scoring::ALL_POINTS;
use crate::solver::OpenDeal;
use crate::{Action, Kind, SEATS, Skat, Stage, View, typed_position};

/// The game's terms for judging choices, and its notation for positions.
pub const ANALYSIS: Analysis<Skat> = Analysis {
    unit: "points",
    blunder: 25.0,
    sides: SEATS,
    kinds: &["bid", "declaration", "exchange", "lead", "follow"],
    kind: |view, action| match action {
        Action::Bid(_) | Action::Hold | Action::Pass => "bid",
        Action::PickUp | Action::Declare(_) => "declaration",
        Action::Discard(_) => "exchange",
        Action::Play(_) if view.table().trick().is_empty() => "lead",
        Action::Play(_) => "follow",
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

fn solve(view: &View, _: Patience) -> Option<OpenValues<Action>> {
    let table = view.table();
    let (declarer, contract) = table.game().filter(|_| table.stage() == Stage::Playing)?;
    let [Some(a), Some(b), Some(c)] = BySeat::from_fn(|seat| view.hand_of(seat)).0 else {
        return None;
    };
    let deal = OpenDeal::of_play(Play::at(table, BySeat([a, b, c]), view.skat()?)?).ok()?;
    let (unit, all) = match contract.kind() {
        Kind::Null => ("wins", 1),
        _ => ("card points", i32::from(ALL_POINTS)),
    };
    let own = |value| if table.turn() == declarer { value } else { all - value };
    let values =
        deal.card_values().into_iter().map(|(card, value)| (Action::Play(card), own(value)));
    Some(OpenValues { unit, values: values.collect() })
}
