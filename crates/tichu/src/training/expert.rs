//! Trains the wide net on plays and hidden hands.

use ggzbot_ai::training::{ExpertTrainer, Lesson, PLAY_TEMPERATURE, Trainer, job, play_duel};
use ggzbot_ai::{Policy, Simulator};
use ggzbot_core::cards::team;
use ggzbot_core::{BotRng, BySeat, OptionInfo, Seat, SeatSet};

use crate::dealing::deal;
use crate::models::{AGENT, PastTurn, SeenPlay, TichuAgent, placement};
use crate::round::{Round, later};
use crate::simulator::Deal;
use crate::{Card, CardSet, SEATS};

/// It learns the hidden hands at one turn in so many.
const LOCATION_TURNS: usize = 16;

pub(super) const TRAINER: Trainer = Trainer {
    name: "expert",
    summary: "The model of `search`: a policy with a wide net for plays and hidden hands",
    options: &[
        OptionInfo::new("rounds", "1000000", "rounds of self-play"),
        OptionInfo::new(
            "from",
            "",
            "a `policy` or `expert` file to go on from, if not the shipped",
        ),
    ],
    configure: |options| {
        let (rounds, start) =
            (options.within("rounds", 1..=10_000_000_000)?, AGENT.agent_unless(options, "from")?);
        Ok(job(move |context| {
            ExpertTrainer::new("rounds", rounds, 256, start).train(context, play, duel)
        }))
    },
};

fn dealt(agent: &TichuAgent, rng: &mut BotRng) -> Deal {
    agent.policy.begin(
        &deal(|deck| rng.shuffle(deck)),
        Round::START,
        SeatSet::all(SEATS),
        rng.bits(),
    )
}

fn play(agent: &TichuAgent, lesson: &mut Lesson<'_>) {
    let (mut deal, seed, mut turns) = (dealt(agent, lesson.rng), lesson.rng.bits(), Vec::new());
    let start = deal;
    while let Some(seat) = deal.next_to_move() {
        if agent.policy.side_step(&mut deal, seat, seed) {
            continue;
        }
        if lesson.rng.below(LOCATION_TURNS) == 0 {
            learn_locations(&start, &deal, seat, &turns, lesson);
        }
        lesson.learn_turn(agent, &deal, seat);
        let info = deal.info_set(seat);
        let Some(choice) = agent.sample::<Deal>(&info, PLAY_TEMPERATURE, seed) else { return };
        turns.extend(info.is_at_turn().then_some(PastTurn { round: deal.round, choice }));
        agent.policy.play(&mut deal, seat, choice, seed);
    }
}

fn learn_locations(
    start: &Deal,
    deal: &Deal,
    own: Seat,
    turns: &[PastTurn],
    lesson: &mut Lesson<'_>,
) {
    let (mut truth, mut received) = (Vec::new(), BySeat::default());
    for steps in 1..SEATS {
        let seat = later(own, steps);
        received[seat] = deal.gifts[seat][3 - steps];
        // The observer knows where its own gift is. Any card of that height stands for it.
        let is_gift = |card: &Card| card.height() == deal.gifts[own][steps - 1];
        let gift = CardSet::from_iter(start.hands[seat].iter().find(is_gift));
        truth.extend((deal.hands[seat] - gift).iter().map(|card| placement(card, seat)));
    }
    let played = BySeat::from_fn(|seat| start.hands[seat] - deal.hands[seat]);
    lesson.learn_locations(&SeenPlay { info: deal.info_set(own), turns, played, received }, &truth);
}

fn duel(agents: [&TichuAgent; 2], rng: &mut BotRng) -> f32 {
    let (deal, seed) = (dealt(agents[0], rng), rng.bits());
    let lead = |own| play_duel(agents, |seat| team(seat) == team(own), deal, seed).utility(own);
    Seat::all(2).map(lead).sum::<f32>() / 2.0
}
