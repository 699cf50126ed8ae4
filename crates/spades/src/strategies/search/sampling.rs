//! Samples the hidden hands for another program's search.

use ggzbot_ai::determinization::unweighted_sample;
use ggzbot_core::BotRng;
use ggzbot_core::environment::Knowledge;

use super::belief::{Belief, Hands, Judges};
use super::history::History;
use crate::models::{AGENT, Bidding, NETS};
use crate::{Spades, View};

pub(crate) fn sample_hands(
    &Knowledge { view, events }: &Knowledge<'_, Spades>,
    count: usize,
    is_informed: bool,
    rng: &mut BotRng,
) -> Option<Vec<Hands>> {
    let mut history = History::starting_at(&View::new(*view.rules(), view.seat()));
    events.iter().filter(|_| is_informed).for_each(|event| history.observe(event));
    history.catch_up(view);
    let (nets, agent) = (NETS.get().ok()?, AGENT.get().ok()?);
    let bidding = Bidding { nets: &nets, net: &agent.net, nil: true };
    let judges = Judges { bidding, policy: &agent.policy, locating: &agent.net };
    Some(unweighted_sample(Belief::new(view, history.turns(), judges)?, count, is_informed, rng))
}
