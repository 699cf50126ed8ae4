//! The search: can the leader's side take so many tricks?

use ggzbot_core::cpu;

use super::ordering::Moves;
use super::position::{Position, Trick, down_to, suit_cards, suit_of};
use super::transposition::TranspositionTable;
use super::{Proof, sure_tricks};

/// `TUNED` chooses instructions for this processor. Without `HAS_TRUMPS`, spades are a plain suit.
pub(super) struct Search<'a, const TUNED: bool, const HAS_TRUMPS: bool> {
    table: &'a mut TranspositionTable,
    /// The last lead that succeeded, by the number of tricks left.
    killers: [u64; 16],
    pub nodes: u64,
}

impl<'a, const TUNED: bool, const HAS_TRUMPS: bool> Search<'a, TUNED, HAS_TRUMPS> {
    pub(super) fn new(table: &'a mut TranspositionTable) -> Self {
        table.clear();
        Self { table, killers: [0; 16], nodes: 0 }
    }

    /// The tricks of the leader's side, and a lead that takes them.
    pub(super) fn solve(&mut self, position: &Position) -> (i32, u64) {
        let (mut least, mut most) = (0, position.tricks);
        let playable = position.playable(0, &Trick::default());
        let (mut best, mut need) = (playable & playable.wrapping_neg(), (position.tricks + 1) / 2);
        while least < most {
            let (proof, lead) = self.try_leads(position, need, best * u64::from(least > 0));
            if proof.holds {
                (least, best, need) = (need, lead, need + 1);
            } else {
                (most, need) = (need - 1, need - 1);
            }
        }
        (least, best)
    }

    /// The tricks of the leader's side once `trick` has so many cards, looked for from `guess`.
    pub(super) fn solve_from(
        &mut self,
        position: &Position,
        trick: &Trick,
        cards: usize,
        guess: i32,
    ) -> i32 {
        let (mut least, mut most) = (0, position.tricks);
        while least < most {
            let need = guess.clamp(least + 1, most);
            match self.can_take_from(position, trick, cards, need) {
                true => least = need,
                false => most = need - 1,
            }
        }
        least
    }

    fn can_take_from(
        &mut self,
        position: &Position,
        trick: &Trick,
        hand: usize,
        need: i32,
    ) -> bool {
        if hand == 4 {
            return self.finish_trick(position, trick, need).holds;
        }
        let (wanted, playable) = (hand.is_multiple_of(2), position.playable(hand, trick));
        let mut distinct = playable & !(playable >> 1);
        while distinct != 0 {
            let card = distinct & distinct.wrapping_neg();
            distinct ^= card;
            let after = trick.with::<HAS_TRUMPS>(hand, card);
            if self.can_take_from(position, &after, hand + 1, need) == wanted {
                return wanted;
            }
        }
        !wanted
    }

    #[inline(always)]
    fn can_take(&mut self, position: &Position, need: i32) -> Proof {
        if let Some(proof) = sure_tricks::settle::<HAS_TRUMPS>(position, need) {
            return proof;
        }
        if position.tricks <= 2 {
            return self.try_leads(position, need, 0).0;
        }
        self.table.probe(position, need).unwrap_or_else(
            #[inline(always)]
            |hint| {
                let (proof, lead) = self.try_leads(position, need, hint);
                self.table.store(position, need, proof, lead);
                proof
            },
        )
    }

    /// Also gives the lead that succeeded, or 0.
    fn try_leads(&mut self, position: &Position, need: i32, hint: u64) -> (Proof, u64) {
        if TUNED {
            cpu::tuned(
                #[inline(always)]
                || self.play_trick(position, need, hint),
            )
        } else {
            self.play_trick(position, need, hint)
        }
    }

    #[inline(always)]
    fn play_trick(&mut self, position: &Position, need: i32, hint: u64) -> (Proof, u64) {
        macro_rules! turn {
            ($hand:literal, $search:ident, $trick:ident, $next:expr) => {
                $search
                    .turn::<$hand>(
                        position,
                        $trick,
                        [0; 2],
                        #[inline(always)]
                        |$search, $trick| $next,
                    )
                    .0
            };
        }
        let depth = position.tricks as usize % 16;
        let (proof, lead) = self.turn::<0>(
            position,
            &Trick::default(),
            [hint, self.killers[depth]],
            #[inline(always)]
            |search, trick| {
                turn!(
                    1,
                    search,
                    trick,
                    turn!(
                        2,
                        search,
                        trick,
                        turn!(3, search, trick, search.finish_trick(position, trick, need))
                    )
                )
            },
        );
        if proof.holds {
            self.killers[depth] = lead;
        }
        (proof, lead)
    }

    /// Tries a hand's cards until one serves its side, and also gives that card, or 0.
    #[inline(always)]
    fn turn<const HAND: usize>(
        &mut self,
        position: &Position,
        trick: &Trick,
        hints: [u64; 2],
        mut next: impl FnMut(&mut Self, &Trick) -> Proof,
    ) -> (Proof, u64) {
        let wanted = HAND.is_multiple_of(2);
        let mut moves = Moves::of::<HAND, HAS_TRUMPS>(position, trick, hints);
        let (mut cards, mut refuted) = (0, 0);
        while let Some((card, lowest_equal)) = moves.next() {
            if card & refuted != 0 {
                continue;
            }
            self.nodes += 1;
            let proof = next(self, &trick.with::<HAS_TRUMPS>(HAND, card));
            if proof.holds == wanted {
                return (proof, card);
            }
            cards |= proof.cards;
            if proof.cards & card == 0 {
                // Its rank played no part, so the suit's other small cards fail in the same way.
                refuted |= suit_cards(suit_of(card)) & !proof.cards;
            } else {
                // Its equals were not tried, so the proof holds only where they are its equals.
                cards |= down_to(lowest_equal);
            }
        }
        (Proof { holds: !wanted, cards }, 0)
    }

    #[inline(always)]
    fn finish_trick(&mut self, position: &Position, trick: &Trick, need: i32) -> Proof {
        let keeps_lead = trick.winner.is_multiple_of(2);
        let winners_need = if keeps_lead { need - 1 } else { position.tricks - need };
        let cards = trick.deciding_cards();
        if winners_need <= 0 {
            return Proof { holds: keeps_lead, cards };
        }
        let proof = self.can_take(&position.after(trick), winners_need);
        Proof { holds: proof.holds == keeps_lead, cards: cards | trick.widen(proof.cards) }
    }
}
