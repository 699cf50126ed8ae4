//! The rules in brief, for a person who is new to the game.

use ggzbot_core::presentation::{Colour, Guide};

pub(super) const GUIDE: Guide = Guide {
    title: "Skat",
    summary: "One declarer plays against two, for 61 of 120 card points.",
    emblem: &[("J♥", Colour::Red), ("J♠", Colour::Black), ("J♣", Colour::Green)],
    paragraphs: &[
        (
            "The aim",
            "Each player gets ten cards, and two lie face down in the skat. The winner of the \
             auction plays alone and needs 61 card points. An ace counts 11, a ten 10, a king 4, \
             a queen 3 and a jack 2.",
        ),
        (
            "The auction",
            "Middlehand bids to forehand, who holds or passes. Rearhand then bids to whoever is \
             left. The winner picks up the skat and discards two cards, or plays from the hand, \
             and declares a game that must be worth the bid.",
        ),
        (
            "The games",
            "In a suit game the trumps are the jacks of clubs, spades, hearts and diamonds, and \
             then that suit. In grand only the jacks are trumps. Suits rank A, 10, K, Q, 9, 8, 7. \
             In null there are no trumps, suits rank A, K, Q, J, 10, 9, 8, 7, and the declarer \
             must take no trick.",
        ),
        (
            "Tricks",
            "Forehand leads. Follow suit if you can. All trumps form one suit, so a jack does not \
             belong to the suit that it shows. The highest trump wins, or else the highest card \
             of the suit led.",
        ),
        (
            "The value of a game",
            "Count the top trumps that you hold, or lack, in an unbroken row from the jack of \
             clubs. Add one for the game, and one each for hand, schneider (90 points), schwarz \
             (all tricks), announcing either, and ouvert. Multiply by 9 for diamonds, 10 for \
             hearts, 11 for spades, 12 for clubs or 24 for grand. Null is worth 23, from the hand \
             35, ouvert 46 and both 59.",
        ),
        (
            "Scoring",
            "The declarer wins the value and 50 points, or loses twice the value and 50. A lost \
             game gives each defender 40.",
        ),
    ],
};
