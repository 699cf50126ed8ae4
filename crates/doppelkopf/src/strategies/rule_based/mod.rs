//! `rules`: a rule-based player. It counts its losers for a solo, its strength for an announcement,
//! and weighs what a card gains in this trick against what it would gain later.
//!
//! Its weights began as guesses, and were tuned by playing slightly varied sets against each other.

mod cards;
mod count;

pub(crate) use cards::choose_card;
use count::best_solo;
pub(crate) use count::raises;

use super::player::{Method, Turn};
use crate::pile::CardId;
use crate::play::InfoSet;
use crate::{Action, Contract, View};

/// The losers more that it risks to be rid of a compulsory solo.
const COMPULSORY_SOLO_BONUS: f32 = 0.7;

#[derive(Clone)]
pub(super) struct RuleBased;

impl Method for RuleBased {
    fn reserve(&self, turn: &mut Turn<'_>, games: &[Contract]) -> Option<Contract> {
        let owes = turn.view.rules().owes_solo.contains(turn.view.seat());
        let solo = best_solo(turn.view.rules(), turn.view.seat(), turn.view.hand(), games);
        let reason = "the losers that its best solo has to spare";
        turn.explain(
            reason,
            solo.map(|(contract, spare)| (Action::Reserve(contract), spare.into())),
        );
        let solo = solo
            .filter(|&(_, spare)| spare + if owes { COMPULSORY_SOLO_BONUS } else { 0.0 } >= 0.0);
        solo.map(|(contract, _)| contract).or_else(|| game_without_solo(turn.view, games))
    }

    fn raises(&self, turn: &mut Turn<'_>, info: &InfoSet<'_>) -> bool {
        let raises = raises(info);
        if raises {
            turn.explain("its hand and its party's tricks are strong enough", []);
        }
        raises
    }

    fn play(&self, turn: &mut Turn<'_>, info: &InfoSet<'_>, cards: u32) -> Option<CardId> {
        let reason = "the eyes that the card gains now, less those that it would gain later";
        turn.rank(reason, info, cards, |card_id| cards::gain(info, card_id).into())
    }
}

/// The choice of a player who has no idea of solos.
pub(super) fn game_without_solo(view: &View, games: &[Contract]) -> Option<Contract> {
    let without_solo = [Contract::Marriage, Contract::Normal]
        .into_iter()
        .find(|contract| games.contains(contract));
    let solo = || best_solo(view.rules(), view.seat(), view.hand(), games);
    without_solo.or_else(|| solo().map(|(contract, _)| contract))
}

/// The reservation of a strategy that only plays cards.
pub(super) fn reserve_without_solo(turn: &mut Turn<'_>, games: &[Contract]) -> Option<Contract> {
    turn.explain("it plays no solo unless it must", []);
    game_without_solo(turn.view, games)
}
