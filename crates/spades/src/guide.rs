//! The rules in brief, for a person who is new to the game.

use ggzbot_core::presentation::{Colour, Guide};

pub(super) const GUIDE: Guide = Guide {
    title: "Spades",
    summary: "Two teams bid for tricks, and spades are always trumps.",
    emblem: &[("Q♠", Colour::Black), ("K♠", Colour::Black), ("A♠", Colour::Black)],
    paragraphs: &[
        (
            "The aim",
            "You play with the partner across the table. Each hand, you bid how many of the 13 \
             tricks you will take. The first team to reach the target, usually 500 points, wins. \
             A team that falls to -200 loses.",
        ),
        (
            "Tricks",
            "Follow the suit that was led if you can, and otherwise play any card. The highest \
             spade wins the trick, or else the highest card of the suit led. Aces are high. You \
             may lead a spade once one has been played, or if you hold nothing else.",
        ),
        (
            "Scoring",
            "A team that takes the sum of its bids gets 10 points for each trick bid. Each \
             further trick gives a point and a bag, and ten bags cost 100 points. A team that \
             falls short loses 10 points for each trick bid.",
        ),
        (
            "Nil",
            "A bid of nil is a promise to take no trick at all. It usually wins or loses 100 \
             points, apart from the bid of your partner. Where a table allows blind nil, you bid \
             it before you see your cards.",
        ),
    ],
};
