//! Trains the wide net on bids, cards and hidden hands.

use ggzbot_ai::training::{ExpertTrainer, Lesson, PLAY_TEMPERATURE, Trainer, job, play_duel};
use ggzbot_ai::{Policy, Simulator};
use ggzbot_core::cards::team;
use ggzbot_core::{BotRng, BySeat, OptionInfo, Seat};

use crate::models::{AGENT, Bidding, NETS, Nets, SeenPlay, SpadesAgent, Turn, placement};
use crate::simulator::Deal;
use crate::{Action, NilTricks, Rules, SEATS, Stage};

/// It learns the hidden hands at one turn in so many.
const LOCATION_TURNS: usize = 24;
/// The temperature of most bids, in logits, and of one in so many. Without odd bids in training, a
/// search would find that they confuse the bidders of its rollouts.
const BID_TEMPERATURES: [f32; 2] = [5.0, 80.0];
const ODD_BIDS: usize = 10;
/// Bids differ by far more logits than cards do.
const BID_SPREAD: f32 = 20.0;

pub(super) const TRAINER: Trainer = Trainer {
    name: "expert",
    summary: "The model of `search`: a policy with a wide net for bids, cards and hidden hands",
    options: &[
        OptionInfo::new("hands", "3000000", "hands of self-play"),
        OptionInfo::new(
            "from",
            "",
            "a `policy` or `expert` file to go on from, if not the shipped",
        ),
    ],
    configure: |options| {
        let (hands, nets) = (options.within("hands", 1..=10_000_000_000)?, NETS.get()?);
        let trainer = ExpertTrainer::new("hands", hands, 256, AGENT.agent_unless(options, "from")?);
        Ok(job(move |context| {
            let play = |agent: &SpadesAgent, lesson: &mut Lesson<'_>| play(agent, &nets, lesson);
            trainer.train(context, play, |agents, rng| duel(agents, &nets, rng))
        }))
    },
};

fn play(agent: &SpadesAgent, nets: &Nets, lesson: &mut Lesson<'_>) {
    let nil_tricks_count =
        if lesson.rng.below(8) == 0 { NilTricks::Contract } else { NilTricks::Bags };
    let mut deal = Deal::shuffled(Rules { nil_tricks_count, ..Rules::default() }, lesson.rng);
    let (bidding, seed) = (Bidding { nets, net: &agent.net, nil: true }, lesson.rng.bits());
    let mut history = Vec::new();
    while matches!(deal.table.stage(), Stage::Bidding | Stage::Playing) {
        let (seat, table) = (deal.table.turn(), deal.table.clone());
        if lesson.rng.below(LOCATION_TURNS) == 0 {
            learn_locations(&deal, &history, lesson);
        }
        if table.stage() == Stage::Bidding {
            lesson.learn_choice_within(
                bidding.decision(&table, deal.hand()),
                BID_SPREAD,
                |bid, seed| {
                    let mut deal = deal.clone();
                    deal.act(Action::Bid(bid));
                    bidding.finish(&mut deal, seed);
                    agent.policy.rollout(deal, seed).utility(seat)
                },
            );
            let temperature = BID_TEMPERATURES[usize::from(lesson.rng.below(ODD_BIDS) == 0)];
            let Some(bid) = bidding.sample(&table, deal.hand(), temperature, seed) else {
                return;
            };
            deal.act(bid);
        } else {
            lesson.learn_turn(agent, &deal, seat);
            let Some(card) = agent.sample::<Deal>(&deal.info_set(seat), PLAY_TEMPERATURE, seed)
            else {
                return;
            };
            history.push(Turn { table, card });
            deal.apply(seat, card);
        }
    }
}

fn learn_locations(deal: &Deal, history: &[Turn], lesson: &mut Lesson<'_>) {
    let (table, lacks) = (&deal.table, BySeat::from_fn(|seat| deal.table.lacks(seat)));
    let cards = |seat: Seat| deal.hands[seat].iter().map(move |card| placement(card, seat.index()));
    let truth: Vec<_> = table.turn().others(SEATS).flat_map(cards).collect();
    lesson.learn_locations(&SeenPlay { table, history, hand: deal.hand(), lacks }, &truth);
}

fn duel(agents: [&SpadesAgent; 2], nets: &Nets, rng: &mut BotRng) -> f32 {
    let (dealt, seed) = (Deal::shuffled(Rules::default(), rng), rng.bits());
    let lead = |own: Seat| {
        let (mut deal, is_first) = (dealt.clone(), |seat| team(seat) == team(own));
        while deal.table.stage() == Stage::Bidding {
            let net = &agents[usize::from(!is_first(deal.table.turn()))].net;
            let bid = Bidding { nets, net, nil: true }.sample(&deal.table, deal.hand(), 0.0, seed);
            let Some(bid) = bid else { break };
            deal.act(bid);
        }
        play_duel(agents, is_first, deal, seed).utility(own)
    };
    Seat::all(2).map(lead).sum::<f32>() / 2.0
}
