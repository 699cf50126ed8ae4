//! A choice among a few moves, as a wide net sees it.

use arrayvec::ArrayVec;
use ggzbot_core::cpu;

use crate::net::{Inputs, WideNet};

/// The logits that an output of 1 stands for, in the rating of a move and in the value.
pub(crate) const MOVE_LOGITS: f32 = 8.0;
pub(crate) const VALUE_LOGITS: f32 = 100.0;
const MOST_MOVES: usize = Inputs::MOST_ITEMS - 1;

/// Moves with their logits.
pub type Logits<M> = ArrayVec<(M, f32), MOST_MOVES>;

/// The twelve best moves by a first guess, which a wide net then corrects.
pub struct Decision<M> {
    /// The best comes first.
    pub(crate) guesses: Logits<M>,
    pub(crate) inputs: Option<Inputs>,
}

impl<M> Default for Decision<M> {
    fn default() -> Self {
        Self { guesses: ArrayVec::new(), inputs: None }
    }
}

impl<M: Copy> Decision<M> {
    /// Adds a move with the first guess at its logit.
    #[inline(always)]
    pub fn offer(&mut self, action: M, logit: f32) {
        let place = self.guesses.iter().take_while(|&&(_, other)| other >= logit).count();
        if place < MOST_MOVES {
            self.guesses.truncate(MOST_MOVES - 1);
            self.guesses.insert(place, (action, logit));
        }
    }

    /// Drops the moves that are more than `margin` logits behind, and gives the number left.
    #[inline(always)]
    pub fn prune(&mut self, margin: f32) -> usize {
        let least = self.guesses.first().map_or(0.0, |&(_, top)| top - margin);
        let kept = self.guesses.iter().take_while(|&&(_, logit)| logit >= least).count();
        self.guesses.truncate(kept);
        kept
    }

    /// Says what the net is shown, and which of the game's heads rates the moves.
    #[inline(always)]
    pub fn describe(
        &mut self,
        head: usize,
        of_situation: impl FnOnce(&mut Inputs),
        mut of_move: impl FnMut(&mut Inputs, M),
    ) {
        let inputs = self.inputs.insert(Inputs::new());
        of_situation(inputs);
        for &(action, logit) in &self.guesses {
            let deficit = self.guesses[0].1 - logit;
            inputs.begin_item(Inputs::OWN_HEADS + head);
            inputs.add_own((2.5 * deficit.sqrt()) as usize);
            of_move(inputs, action);
        }
    }

    /// The first guesses, corrected by the net. They keep their order.
    #[inline(always)]
    pub(crate) fn corrected(&self, net: &WideNet) -> Logits<M> {
        let mut logits = self.guesses.clone();
        if let Some(inputs) = &self.inputs {
            let mut place = 0;
            net.rate(
                inputs,
                #[inline(always)]
                |output| {
                    logits[place].1 += MOVE_LOGITS * output;
                    place += 1;
                },
            );
        }
        logits
    }

    /// Each move with its logit, by the first guess and the net together.
    pub fn logits(&self, net: &WideNet) -> Logits<M> {
        cpu::tuned(
            #[inline(always)]
            || self.corrected(net),
        )
    }

    /// What the net expects the deal to bring, in logits. `None` if it was shown nothing.
    pub fn value(&self, net: &WideNet) -> Option<f32> {
        let (mut inputs, mut value) = (self.inputs.clone().filter(|_| !net.is_empty())?, 0.0);
        inputs.begin_item(Inputs::VALUE_HEAD);
        net.rate(&inputs, |output| value = VALUE_LOGITS * output);
        Some(value)
    }
}
