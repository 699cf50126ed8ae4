//! Puts the packets of a sync together into a snapshot.

use ggzbot_core::cards::Card;
use ggzbot_core::{BySeat, Seat, SeatSet};
use ggzbot_ggz::cards::WireCard;
use ggzbot_spades::{Action, Bid, Rules, SEATS, Snapshot, Stage, TRICKS, View};

use super::encoding::{ScoreState, read_cards};

/// A sync has no mark of its own: TABLE shows that one is under way, and SPECIFIC ends it.
#[derive(Default)]
pub(super) struct PartialSync {
    pub table: BySeat<Option<Card>, SEATS>,
    pub calls: BySeat<Option<Action>, SEATS>,
    pub hands_played: u32,
    /// Nobody is awaited while play is halted.
    pub awaited: Option<Seat>,
    /// Our pending request, repeated.
    pub offers: Option<Vec<Option<Action>>>,
}

impl PartialSync {
    /// The position, but for whose turn it is.
    pub(super) fn snapshot(
        &self,
        rules: &Rules,
        hands: &BySeat<Vec<WireCard>, SEATS>,
        ScoreState { scores, tricks }: ScoreState,
    ) -> Snapshot {
        let bids = BySeat::from_fn(|seat| match self.calls[seat] {
            Some(Action::Bid(bid)) => Some(bid),
            _ => None,
        });
        let stage = if hands.0.iter().all(Vec::is_empty) {
            Stage::Dealing
        } else if bids.0.contains(&None) {
            Stage::Bidding
        } else {
            Stage::Playing
        };
        let has_looked = |seat: &Seat| {
            rules.deals_face_down()
                && self.calls[*seat].is_some_and(|c| c != Action::Bid(Bid::BlindNil))
        };
        // TABLE keeps the cards of a finished trick, so the sizes of the hands say who has played.
        let taken: usize = tricks.0.iter().map(|&tricks| usize::from(tricks)).sum();
        let has_played = |seat| hands[seat].len() + taken < usize::from(TRICKS);
        Snapshot {
            scores,
            hands_played: self.hands_played,
            stage,
            turn: Seat::FIRST,
            looked: Seat::all(SEATS).filter(has_looked).collect::<SeatSet>(),
            bids,
            tricks,
            trick: BySeat::from_fn(|seat| self.table[seat].filter(|_| has_played(seat))),
            hands: BySeat::from_fn(|s| read_cards(&hands[s]).filter(|hand| !hand.is_empty())),
        }
    }
}

/// Whether a view already holds all that the snapshot says.
pub(super) fn agrees(view: &View, theirs: &Snapshot) -> bool {
    let ours = view.snapshot();
    if theirs.stage == Stage::Dealing {
        let is_between_hands = matches!(ours.stage, Stage::Dealing | Stage::Over);
        return is_between_hands
            && (ours.scores, ours.hands_played) == (theirs.scores, theirs.hands_played);
    }
    // A player may open a hand during play, which the view need not know.
    let same_hand = |seat| match (ours.hands[seat], theirs.hands[seat]) {
        (Some(ours), Some(theirs)) => ours == theirs,
        (None, Some(_)) => seat != view.seat(),
        (_, None) => true,
    };
    Seat::all(SEATS).all(same_hand) && Snapshot { hands: theirs.hands, ..ours } == *theirs
}
