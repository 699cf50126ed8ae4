//! `random`. Left to itself it plays a solo in nearly every deal, so it can be told to keep quiet.

use ggzbot_core::{Answer, Ask, BotRng, Fault, Strategy};

use crate::{Action, Contract, Doppelkopf, View};

#[derive(Clone)]
pub(super) struct Random {
    pub announces: bool,
    pub solos: bool,
}

impl Strategy<Doppelkopf> for Random {
    fn observes(&self) -> bool {
        false
    }

    fn decide(&mut self, _: &View, ask: &Ask<Doppelkopf>, rng: &mut BotRng) -> Answer<Doppelkopf> {
        let may_marry = ask.legal.contains(&Action::Reserve(Contract::Marriage));
        let is_wanted = |action: &Action| match action {
            Action::Announce(_) => self.announces,
            Action::Reserve(contract) => self.solos || !contract.is_solo(),
            Action::Healthy => self.solos || !may_marry,
            _ => true,
        };
        let wanted: Vec<Action> = ask.legal.iter().copied().filter(is_wanted).collect();
        let choices = if wanted.is_empty() { ask.legal } else { &wanted };
        rng.pick(choices).copied().ok_or_else(Fault::nothing_legal)
    }
}
