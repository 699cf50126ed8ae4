//! Trains the solver's move-ordering net on its own searches.
//!
//! An episode goes down a search tree as the search would. Where the player can achieve his aim,
//! each card is searched alone, and the weights move toward those that get there in the fewest
//! nodes.

use arrayvec::ArrayVec;
use ggzbot_ai::training::{
    Episode, Metric, RatedMove, SelfPlayTrainer, TrainContext, Trainer, generate, job, mean,
};
use ggzbot_core::cards::random_id;
use ggzbot_core::{BotRng, OptionInfo, Seat, Seed};

use crate::planning::Deal;
use crate::play::Play;
use crate::scoring::TO_WIN;
use crate::solver::{OrderingNet, Position, Solver};
use crate::strategies::rule_based;
use crate::{Kind, SEATS, TRICKS};

/// What a logit is worth, in the logarithm of the nodes.
const TEMPERATURE: f32 = 0.08;
/// How many of 256 episodes start with each number of tricks or more, from 10 down. Long ones cost
/// most.
const STARTS: [usize; 4] = [2, 10, 50, 150];
const SHORTEST: u32 = 4;
const MEASUREMENTS: u64 = 10;
const HELD_OUT: u64 = 200;

const NODES: Metric = Metric::new("nodes", "to tell win from loss", "mean nodes for a deal");

pub(super) const TRAINER: Trainer = Trainer {
    name: "guide",
    summary: "The order in which the solver tries cards",
    options: &[OptionInfo::new("walks", "120000", "walks down a search tree")],
    configure: |options| {
        let episodes = options.within("walks", 1..=1_000_000_000)?;
        Ok(job(move |context| train(episodes, context)))
    },
};

fn train(due: u64, context: &mut TrainContext<'_>) -> OrderingNet {
    let mut trainer = SelfPlayTrainer::new("walks", due, 256, [TEMPERATURE; 2]);
    trainer.schedule.measurements = MEASUREMENTS;
    trainer.train(context, play_episode, |net, seed| vec![(NODES, mean_nodes(net, seed))])
}

/// A suit game or a grand that a rule-based player would choose, for the strongest seat or for any.
fn game(rng: &mut BotRng) -> Play {
    let deal = Deal::shuffled(rng);
    let kinds = if rng.below(3) == 0 { &[Kind::Grand] } else { &Kind::ALL[..4] };
    let any = (rng.below(5) == 0).then(|| rng.below(SEATS));
    let seats = Seat::all(SEATS).filter(|seat| any.is_none_or(|any| any == seat.index()));
    let games = seats.flat_map(|seat| kinds.iter().map(move |&kind| (seat, kind)));
    let twelve = |seat| deal.hands[seat] | deal.skat;
    let best = games.max_by_key(|&(seat, kind)| rule_based::strength(kind, twelve(seat), seat));
    let (seat, kind) = best.unwrap_or((Seat::FIRST, Kind::Grand));
    deal.declare(seat, &rule_based::discard(kind, twelve(seat)))
}

/// The search of one card alone.
struct Cost {
    id: u32,
    /// Whether the card achieves the player's aim.
    achieves: bool,
    nodes: f32,
}

fn play_episode(net: &OrderingNet, episode: &mut Episode<'_>) {
    // An untrained net would take very long over whole deals.
    let longest = (SHORTEST + 1 + (episode.done / 1000) as u32).min(TRICKS.into());
    let rng = &mut *episode.rng;
    let (mut play, draw) = (game(rng), rng.below(256));
    let tricks = u32::from(TRICKS) - STARTS.partition_point(|&episodes| episodes <= draw) as u32;
    while play.hands[play.public.turn].count_ones() > tricks.min(longest) {
        let sensible = (rng.below(2) == 0).then(|| rule_based::choose_card(&play.info()).0);
        play.advance(sensible.or_else(|| random_id(play.legal(), rng)).unwrap_or(0));
    }
    let mut solver = Solver::new(net);
    // Questions near the true value are the hard ones.
    let miss = rng.below(8) as i32 * rng.below(4) as i32;
    let target = i32::from(solver.points(&play, !0, None).value) + [-miss, 1 + miss][rng.below(2)];
    while play.hands[play.public.turn].count_ones() >= SHORTEST {
        let need = target - i32::from(play.points());
        if !(1..=Position::new(&play).points_left).contains(&need) {
            return;
        }
        let mut moves = Vec::new();
        let place = play.public.trick.count_ones() as usize;
        net.rate(&Position::new(&play), place, need, play.choices(), |id, rated| {
            moves.push(RatedMove::new(id, rated));
        });
        moves.sort_by(|a, b| b.logit.total_cmp(&a.logit));
        let mut cost = |&RatedMove { action: id, .. }: &RatedMove<u32>| {
            solver.clear();
            let before = solver.nodes();
            let achieves = moves.len() > 1 && solver.bound(&play, target, 1 << id).1 != 0;
            Cost { id, achieves, nodes: (solver.nodes() - before + 1) as f32 }
        };
        let costs: ArrayVec<_, 10> = moves.iter().map(&mut cost).collect();
        let Some(&Cost { id: first, nodes: usual, .. }) = costs.iter().find(|cost| cost.achieves)
        else {
            // Every card must be searched, and each gets its share of the work.
            let all_nodes: f32 = costs.iter().map(|cost| cost.nodes).sum();
            let mut draw = episode.rng.fraction() as f32 * all_nodes;
            let is_drawn = |cost: &&Cost| {
                draw -= cost.nodes;
                draw <= 0.0
            };
            play.advance(costs.iter().find(is_drawn).unwrap_or(&costs[0]).id);
            continue;
        };
        let nodes = |cost: &Cost| if cost.achieves { cost.nodes } else { cost.nodes + 1.5 * usual };
        episode.learn_choice(moves, |id, _| {
            -libm::logf(costs.iter().find(|cost| cost.id == id).map_or(1.0, nodes))
        });
        let other = (episode.rng.below(6) == 0).then(|| random_id(play.choices(), episode.rng));
        play.advance(other.flatten().unwrap_or(first));
    }
}

fn mean_nodes(net: &OrderingNet, seed: Seed) -> f64 {
    mean(generate(seed, HELD_OUT, |rng, nodes| {
        let mut solver = Solver::new(net);
        solver.bound(&game(rng), TO_WIN.into(), !0);
        nodes.push(solver.nodes() as f64);
    }))
}
