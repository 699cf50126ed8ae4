//! `open-forest`: the note's unfair game forest, searched by alpha-beta.

use super::player::{Method, Turn};
use crate::pile::CardId;
use crate::play::InfoSet;
use crate::public_state::{EVERYONE, bit};
use crate::solver::EyesSolver;
use crate::{Action, Party};

/// How many tricks the note would like to look ahead, by the tricks that are left.
const WISH_LIST: [u8; 12] = [1, 2, 3, 4, 5, 6, 6, 5, 4, 3, 2, 1];

#[derive(Clone)]
pub(super) struct OpenForest {
    /// 0 for the wish list.
    pub depth: u8,
}

impl Method for OpenForest {
    fn play(&self, turn: &mut Turn<'_>, info: &InfoSet<'_>, _: u32) -> Option<CardId> {
        let (play, left) = (turn.view.open_play()?, info.public.tricks_left());
        let wished = WISH_LIST.get(usize::from(left).checked_sub(1)?).copied();
        let depth = Some(self.depth.min(left)).filter(|&depth| depth > 0).or(wished)?;
        // Until a marriage is decided, each plays for its own tricks.
        let side = match info.party {
            _ if info.public.is_marriage_open => bit(info.seat),
            Party::Re => play.re(),
            Party::Kontra => EVERYONE ^ play.re(),
        };
        let mut choice = None;
        for tricks in if turn.ask.deadline.is_some() { 1 } else { depth }..=depth {
            let deadline = turn.ask.deadline.filter(|_| choice.is_some());
            let Some((lead, id)) = EyesSolver::new(&play, side, tricks, deadline).solve() else {
                break;
            };
            let card = Action::Play(info.public.order.card(id));
            let reason = format!("the sure lead in eyes, at a depth of {tricks}");
            turn.explain(reason, [(card, lead.into())]);
            choice = Some(id);
        }
        choice
    }
}
