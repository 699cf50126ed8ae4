//! The rules in brief, for a person who is new to the game.

use ggzbot_core::presentation::{Colour, Guide};

pub(super) const GUIDE: Guide = Guide {
    title: "Othello",
    summary: "Enclose the discs of your opponent to turn them over.",
    emblem: &[("X", Colour::Black), ("O", Colour::White), ("X", Colour::Black)],
    paragraphs: &[
        ("The aim", "Whoever has more discs at the end wins. Black moves first."),
        (
            "A move",
            "Place a disc so that it and another of yours enclose a straight line of opposing \
             discs, across, down or diagonally. Every enclosed disc is turned over to your \
             colour. The dots on the board show where you can move.",
        ),
        (
            "Passing",
            "A player who has no move passes, and the game ends when neither has one. At a GGZ \
             table, a player whose only move is a1 has to pass as well.",
        ),
        (
            "Advice",
            "A corner can never be turned over, so avoid the squares beside an empty one. Early \
             on, having many moves counts for more than having many discs.",
        ),
    ],
};
