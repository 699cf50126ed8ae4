//! The rules in brief, for a person who is new to the game.

use ggzbot_core::presentation::{Colour, Guide};

pub(super) const GUIDE: Guide = Guide {
    title: "Doppelkopf",
    summary: "The queens of clubs are partners, and nobody knows who holds them.",
    emblem: &[("10♥", Colour::Red), ("Q♣", Colour::Green), ("Q♣", Colour::Green)],
    paragraphs: &[
        (
            "The aim",
            "The deck has every card twice. The holders of the two queens of clubs are Re, and \
             need 121 of the 240 card points, or eyes. The others are Kontra. An ace counts 11, a \
             ten 10, a king 4, a queen 3 and a jack 2.",
        ),
        (
            "Tricks",
            "The trumps are the tens of hearts, then the queens and the jacks, each in the order \
             clubs, spades, hearts, diamonds, and then the diamonds. Suits rank A, 10, K, 9. \
             Follow suit if you can; all trumps form one suit. Of two equal cards the first wins.",
        ),
        (
            "Reservations",
            "Say healthy to play a normal game. With both queens of clubs you may declare a \
             marriage, and join the first other player to win one of the first three tricks. In a \
             solo you play alone and choose the trumps: a suit in place of diamonds, only the \
             queens, only the jacks, or none in an aces solo.",
        ),
        (
            "Announcements",
            "While you hold 11 cards you may say Re or Kontra, which shows your party and raises \
             the stakes by two points. No 90, no 60, no 30 and schwarz each come up to a card \
             later, and promise to keep the others under that many eyes.",
        ),
        (
            "Scoring",
            "The winners get a point, and one more for each of 90, 60 and 30 eyes that the losers \
             miss, and for all tricks. Announcements add to that. In a normal game there is a \
             point for beating Re, for a trick of 40 eyes, for catching an ace of diamonds, and \
             for taking the last trick with a jack of clubs. A soloist wins or loses threefold.",
        ),
    ],
};
