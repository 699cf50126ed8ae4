//! Doppelkopf in `review` and `analyse`.

use ggzbot_core::SeatSet;
use ggzbot_core::analysis::{Analysis, OpenValues, Patience};

use crate::solver::OpenDeal;
use crate::{ALL_EYES, Action, Doppelkopf, Event, MOST_TRICKS, Party, SEATS, View, typed_position};

/// The game's terms for judging choices, and its notation for positions.
pub const ANALYSIS: Analysis<Doppelkopf> = Analysis {
    unit: "game points",
    blunder: 1.25,
    sides: SEATS,
    kinds: &["declaration", "call", "lead", "follow"],
    kind: |view, action| match action {
        Action::Healthy | Action::Reserve(_) => "declaration",
        Action::Announce(_) | Action::Decline => "call",
        Action::Play(_) if view.table().trick().is_empty() => "lead",
        Action::Play(_) => "follow",
    },
    solve,
    public_choice: None,
    closing: |view| (view.table().window() != SeatSet::EMPTY).then_some(Event::Closed),
    series_rules: &["tournament"],
    vocabulary: typed_position::VOCABULARY,
    read: typed_position::read,
    read_plain: |_| None,
    write: typed_position::write,
};

fn solve(view: &View, patience: Patience) -> Option<OpenValues<Action>> {
    // Each further trick takes about five times as long.
    let most_tricks = match patience {
        Patience::Brief => 7,
        Patience::Usual => 9,
        Patience::Unlimited => MOST_TRICKS,
    };
    let is_due =
        |tricks| (1..=most_tricks).contains(&tricks) && view.table().window() == SeatSet::EMPTY;
    let play = view.open_play().filter(|play| is_due(play.public.tricks_left()))?;
    let is_re = play.party(play.public.turn) == Party::Re;
    let own =
        |(card, eyes)| (Action::Play(card), if is_re { eyes } else { i32::from(ALL_EYES) - eyes });
    let values = OpenDeal::of_play(play).ok()?.card_values().into_iter().map(own).collect();
    Some(OpenValues { unit: "eyes", values })
}
