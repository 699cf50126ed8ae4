//! Single rounds between evaluators.

use ggzbot_core::cards::team;
use ggzbot_core::{BotRng, DealSource, Referee, Seat, SeatSet, Seed};

use crate::round::Round;
use crate::strategies::Evaluator;
use crate::{Action, Event, Rules, Tichu, View};

/// `observe` is shown each choice before it takes effect. `None` if an action is refused.
pub(super) fn play_round(
    deal: u64,
    teams: [&Evaluator; 2],
    mut observe: impl FnMut(&View, Action),
) -> Option<Round> {
    let (seed, rules) = (Seed::new(deal), Rules { max_rounds: 1, ..Rules::default() });
    let (mut rng, mut ignore) = (BotRng::new(seed), |_: SeatSet, _: &Event| {});
    let mut referee =
        Referee::<Tichu>::start(&rules, DealSource::new(seed), SeatSet::EMPTY, &mut ignore).ok()?;
    while let Some(seat) = referee.next().seats().first() {
        let action = teams[team(seat)].choose(referee.view(seat), &mut rng)?.0;
        observe(referee.view(seat), action);
        referee.apply(seat, action, &mut ignore).ok()?;
    }
    Some(*referee.state().table().round())
}

/// The lead of one evaluator over another in a round, when each has had either side's cards.
pub(super) fn paired_lead(deal: u64, [own, other]: [&Evaluator; 2]) -> Option<f64> {
    let lead = |teams| Some(play_round(deal, teams, |_, _| {})?.lead(Seat::FIRST));
    Some(f64::from(lead([own, other])? - lead([other, own])?) / 2.0)
}
