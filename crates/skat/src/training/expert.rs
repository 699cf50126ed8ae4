//! Trains the wide net on the auction, cards and hidden hands.

use ggzbot_ai::Simulator;
use ggzbot_ai::determinization::Placement;
use ggzbot_ai::training::{ExpertTrainer, Lesson, PLAY_TEMPERATURE, Trainer, job, play_duel};
use ggzbot_core::{BotRng, OptionInfo, Seat};

use crate::evaluation::{Evaluator, SOLVED_TRICKS};
use crate::layout::card_ids;
use crate::models::{AGENT, BidContext, PolicyModel, SeenPlay, SkatAgent};
use crate::planning::Deal;
use crate::play::{DECLARER, Play};
use crate::solver::{ORDERING_NET, OrderingNet, Solver};
use crate::{Auction, Rules};

/// It learns the hidden hands at one turn in so many.
const LOCATION_TURNS: usize = 12;
/// It learns the auction in one deal of so many.
const AUCTION_DEALS: usize = 2;
/// Calls differ by far more logits than cards do.
const AUCTION_SPREAD: f32 = 30.0;

pub(super) const TRAINER: Trainer = Trainer {
    name: "expert",
    summary: "The model of `search`: a policy with a wide net for the auction, cards and hidden hands",
    options: &[
        OptionInfo::new("deals", "5000000", "deals of self-play"),
        OptionInfo::new(
            "from",
            "",
            "a `policy` or `expert` file to go on from, if not the shipped",
        ),
    ],
    configure: |options| {
        let (deals, start) =
            (options.within("deals", 1..=10_000_000_000)?, AGENT.agent_unless(options, "from")?);
        let ordering_net = ORDERING_NET.get()?;
        Ok(job(move |context| {
            let play = |agent: &SkatAgent, lesson: &mut Lesson<'_>| {
                let deal = Deal::shuffled(lesson.rng);
                if lesson.rng.below(AUCTION_DEALS) == 0 {
                    learn_auction(&agent.policy, &ordering_net, &deal, lesson);
                }
                learn_play(agent, &deal, lesson);
            };
            ExpertTrainer::new("deals", deals, 768, start).train(context, play, duel)
        }))
    },
};

/// `None` if all pass.
fn declared(policy: &PolicyModel, deal: &Deal) -> Option<(Auction, Seat, Play)> {
    let auction = policy.bid_out(deal, Auction::default());
    let declarer = auction.declarer()?;
    let holding = policy.choose_game(deal, &BidContext::new(&auction, declarer))?;
    Some((auction, declarer, deal.declare(declarer, &holding)))
}

fn learn_auction(
    policy: &PolicyModel,
    ordering_net: &OrderingNet,
    deal: &Deal,
    lesson: &mut Lesson<'_>,
) {
    let (solver, mut auction) = (Solver::new(ordering_net), Auction::default());
    let mut evaluator =
        Evaluator { policy, solver, solved_tricks: SOLVED_TRICKS, rules: Rules::default() };
    while let Some(seat) = auction.turn() {
        lesson.learn_choice_within(
            policy.auction_decision(deal.hands[seat], &auction),
            AUCTION_SPREAD,
            |call, seed| {
                let mut line = auction;
                line.advance(call);
                evaluator.of_auction(deal, line, seat, seed)
            },
        );
        auction.advance(policy.call(deal.hands[seat], &auction, 0.0));
    }
}

fn learn_play(agent: &SkatAgent, deal: &Deal, lesson: &mut Lesson<'_>) {
    let Some((auction, declarer, mut play)) = declared(&agent.policy, deal) else { return };
    let mut seen =
        SeenPlay { auction: &auction, declarer, public: play.public, plays: Vec::new(), hidden: 0 };
    let seed = lesson.rng.bits();
    while let Some(player) = play.next_to_move() {
        let info = play.info();
        if lesson.rng.below(LOCATION_TURNS) == 0 {
            (seen.public, seen.hidden) = (play.public, info.others & !info.shown);
            let piles = (0..).zip(play.hands.into_iter().chain([play.skat]));
            let place = |(pile, cards): (u8, u32)| {
                card_ids(cards & seen.hidden).map(move |id| Placement { card: id as u8, pile })
            };
            lesson.learn_locations(&seen, &piles.flat_map(place).collect::<Vec<_>>());
        }
        lesson.learn_turn(agent, &play, player);
        let Some(id) = agent.sample::<Play>(&info, PLAY_TEMPERATURE, seed) else { return };
        seen.plays.push((play.public, id));
        play.advance(id);
    }
}

/// The first agent declares, and then defends. A seat is the declarer in a third of its games.
fn duel(agents: [&SkatAgent; 2], rng: &mut BotRng) -> f32 {
    let Some((auction, _, play)) = declared(&agents[0].policy, &Deal::shuffled(rng)) else {
        return 0.0;
    };
    let seed = rng.bits();
    let lead = |declares| {
        play_duel(agents, |player| (player.index() == DECLARER) == declares, play, seed)
            .lead(auction.bid())
    };
    (lead(true) - lead(false)) / 3.0
}
