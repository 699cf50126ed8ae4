//! `rules`: a rule-based player. It counts its losers for a solo, its strength for an announcement,
//! and weighs what a card gains in this trick against what it would gain later.
//!
//! Its weights began as guesses, and were tuned by playing slightly varied sets against each other.

mod cards;

pub(crate) use cards::choose_card;

use super::count::{best_solo, raises};
use super::player::{Method, Turn, game_without_solo};
use crate::pile::CardId;
use crate::play::InfoSet;
use crate::{Action, Contract};

/// The losers more that it risks to be rid of a compulsory solo.
const COMPULSORY_SOLO_BONUS: f32 = 0.7;

#[derive(Clone)]
pub(super) struct RuleBased;

impl Method for RuleBased {
    fn reserve(&self, turn: &mut Turn<'_>, games: &[Contract]) -> Option<Contract> {
        let owes = turn.view.rules().owes_solo.contains(turn.view.seat());
        let solo = best_solo(turn.view.rules(), turn.view.seat(), turn.view.hand(), games);
        let spare = solo.map(|(contract, spare)| (Action::Reserve(contract), spare.into()));
        turn.explain("the losers that its best solo has to spare", spare);
        let bonus = if owes { COMPULSORY_SOLO_BONUS } else { 0.0 };
        let solo = solo.filter(|&(_, spare)| spare + bonus >= 0.0);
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
        turn.rank(reason, info, cards, |id| cards::gain(info, id).into())
    }
}
