//! Tichu in `review` and `analyse`.

use ggzbot_core::analysis::Analysis;

use crate::{Action, Event, Stage, Tichu, typed_position};

/// The game's terms for judging choices, and its notation for positions.
pub const ANALYSIS: Analysis<Tichu> = Analysis {
    unit: "points",
    blunder: 50.0,
    sides: 2,
    kinds: &["call", "exchange", "lead", "follow", "other"],
    kind: |view, action| match (action, view.table().stage()) {
        (Action::Call(_), _) | (_, Stage::Grand | Stage::Calling) => "call",
        (Action::Give(_), _) => "exchange",
        (Action::Wish(_) | Action::Award(_), _) => "other",
        _ if view.table().top().is_none() => "lead",
        _ => "follow",
    },
    solve: |_, _| None,
    public_choice: None,
    closing: |view| {
        let is_in_play = matches!(view.table().stage(), Stage::Playing | Stage::Closing);
        view.table().window().filter(|_| is_in_play).map(|_| Event::Closed)
    },
    series_rules: &[],
    vocabulary: typed_position::VOCABULARY,
    read: typed_position::read,
    read_plain: |_| None,
    write: typed_position::write,
};
