//! What it is worth to have played the compulsory solo.

use ggzbot_core::BotRng;

use crate::models::PolicyModel;
use crate::play::Declaration;
use crate::state::deal;
use crate::{Contract, View};

/// In a single deal nothing says how long the solo could wait.
const USUAL_CHANCES: u8 = 4;
/// The hands from which the cost of a solo is estimated.
const HANDS: usize = 200;

/// The points that a seat expects to lose on its compulsory solo, if it leaves that to a later deal.
///
/// It is a problem of optimal stopping: in each deal the seat pays what a solo loses against a normal
/// game, or else what waiting costs. The last deal leaves no choice.
pub(super) fn cost_of_waiting(policy: &PolicyModel, view: &View) -> f32 {
    let (rules, seat, mut rng) = (view.rules(), view.seat(), BotRng::quick(0));
    let mut loss = || {
        let hand = deal(rules, |deck| rng.shuffle(deck))[seat];
        let expects = |contract| policy.expects(rules, Declaration { seat, contract }, hand);
        let solos = Contract::ALL.iter().copied().filter(|contract| contract.is_solo());
        (expects(Contract::Normal) - solos.map(expects).fold(f32::MIN, f32::max)).max(0.0)
    };
    let losses: Vec<f32> = (0..HANDS).map(|_| loss()).collect();
    let rivals = rules.owes_solo.iter().filter(|&other| other != seat).count() as u8;
    let chances = if rules.tournament {
        view.table().deals_to_come().saturating_sub(rivals).max(1)
    } else {
        USUAL_CHANCES
    };
    (0..chances).fold(f32::MAX, |later, _| {
        losses.iter().map(|loss| loss.min(later)).sum::<f32>() / HANDS as f32
    })
}
