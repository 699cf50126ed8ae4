//! Othello in `review` and `analyse`.

use ggzbot_core::analysis::Analysis;

use crate::{Event, Othello, SEATS, typed_position};

/// The game's terms for judging choices, and its notation for positions.
pub const ANALYSIS: Analysis<Othello> = Analysis {
    unit: "discs",
    blunder: 10.0,
    sides: SEATS,
    kinds: &["opening", "midgame", "endgame"],
    kind: |view, _| match view.position().board().empties().count_ones() {
        41.. => "opening",
        21.. => "midgame",
        _ => "endgame",
    },
    // Nothing is hidden, so the search itself is exact near the end.
    solve: |_, _| None,
    public_choice: Some(|event, view| match *event {
        Event::Moved { square } => Some((view.position().turn(), square)),
        _ => None,
    }),
    closing: |_| None,
    series_rules: &[],
    vocabulary: typed_position::VOCABULARY,
    read: typed_position::read,
    read_plain: typed_position::read_plain,
    write: typed_position::write,
};
