//! The rules in brief, for a person who is new to the game.

use ggzbot_core::presentation::{Colour, Guide};

pub(super) const GUIDE: Guide = Guide {
    title: "Tichu",
    summary: "Two teams race to shed their cards, with bombs and bets.",
    emblem: &[("Phx", Colour::Purple), ("AR", Colour::Red), ("Drg", Colour::Purple)],
    paragraphs: &[
        (
            "The aim",
            "You play with the partner across the table. Get rid of your cards early, and take \
             tricks with points in them. The first team to reach the target, usually 1000 points, \
             wins.",
        ),
        (
            "Calls and the exchange",
            "Tichu is a bet of 100 points that you go out first, and may be called until your \
             first play. Grand Tichu is worth 200, and is called on your first eight cards. With \
             all fourteen, you give one card to each other player.",
        ),
        (
            "Playing",
            "The Mah Jong leads. Play a single card, a pair, a triple, a full house, adjacent \
             pairs, or a straight of five or more. The next player passes, or beats it with a \
             higher play of the same kind and length. When all others have passed, the last to \
             play takes the trick and leads.",
        ),
        (
            "Bombs",
            "Four of a kind or a straight flush beats everything else, even out of turn. A longer \
             bomb beats a shorter one.",
        ),
        (
            "The special cards",
            "The Mah Jong is a 1, and wishes for a rank that must be played as soon as anyone \
             can. The dog can only be led, and passes the lead to your partner. The phoenix is \
             wild, or alone beats the last single card by half a rank. The dragon is the highest \
             single card, and its trick goes to an opponent.",
        ),
        (
            "Scoring",
            "Fives count 5, tens and kings 10, the dragon 25 and the phoenix -25. The last player \
             gives their cards to the opponents, and their tricks to whoever went out first. \
             Partners who go out first and second get 200 instead.",
        ),
    ],
};
