//! Trains the solver's guide on its own searches.
//!
//! A walk goes down a search tree as the search would. Where the player can achieve his aim, each
//! card is searched alone, and the weights move toward those that get there in the fewest nodes.

use arrayvec::ArrayVec;
use ggzbot_ai::training::{
    Episode, Metric, RatedMove, Schedule, SelfPlayTrainer, TrainContext, Trainer, generate, job,
};
use ggzbot_core::{BotRng, OptionInfo, Seat, Seed};

use crate::layout::card_ids;
use crate::planning::Deal;
use crate::play::Play;
use crate::scoring::TO_WIN;
use crate::solver::{Guide, Position, Solver};
use crate::strategies::club;
use crate::{Kind, SEATS, TRICKS};

/// What a logit is worth, in the logarithm of the nodes.
const TEMPERATURE: f32 = 0.08;
/// How many of 256 walks start with each number of tricks or more, from 10 down. Long ones cost
/// most.
const STARTS: [usize; 4] = [2, 10, 50, 150];
const SHORTEST: u32 = 4;
const MEASUREMENTS: u64 = 10;
const HELD_OUT: u64 = 200;

const NODES: Metric =
    Metric { key: "nodes", label: "to tell win from loss", axis: "mean nodes for a deal" };

pub(super) const TRAINER: Trainer = Trainer {
    name: "guide",
    summary: "The order in which the solver tries cards",
    options: &[OptionInfo { name: "walks", default: "120000", help: "walks down a search tree" }],
    configure: |options| {
        let walks = options.within("walks", 1..=1_000_000_000)?;
        Ok(job(move |context| train(walks, context)))
    },
};

fn train(due: u64, context: &mut TrainContext<'_>) -> Guide {
    let schedule = Schedule { counting: "walks", due, per_step: 256, measurements: MEASUREMENTS };
    let trainer = SelfPlayTrainer {
        schedule,
        stream: "walks",
        first_temperature: TEMPERATURE,
        last_temperature: TEMPERATURE,
    };
    trainer.train(context, walk, |guide, seed| vec![(NODES, mean_nodes(guide, seed))])
}

/// A suit game or a grand that a club player would choose, for the strongest seat or for any.
fn game(rng: &mut BotRng) -> Play {
    let deal = Deal::shuffled(rng);
    let kinds = if rng.below(3) == 0 { &[Kind::Grand] } else { &Kind::ALL[..4] };
    let any = (rng.below(5) == 0).then(|| rng.below(SEATS));
    let seats = Seat::all(SEATS).filter(|seat| any.is_none_or(|any| any == seat.index()));
    let games = seats.flat_map(|seat| kinds.iter().map(move |&kind| (seat, kind)));
    let twelve = |seat| deal.hands[seat] | deal.skat;
    let best = games.max_by_key(|&(seat, kind)| club::strength(kind, twelve(seat), seat));
    let (seat, kind) = best.unwrap_or((Seat::FIRST, Kind::Grand));
    deal.declare(seat, &club::discard(kind, twelve(seat)))
}

fn walk(guide: &Guide, episode: &mut Episode<'_>) {
    // An untrained guide would take very long over whole deals.
    let longest = (SHORTEST + 1 + (episode.done / 1000) as u32).min(TRICKS.into());
    let rng = &mut *episode.rng;
    let (mut play, lot) = (game(rng), rng.below(256));
    let tricks = u32::from(TRICKS) - STARTS.partition_point(|&walks| walks <= lot) as u32;
    let any_of =
        |cards: u32, rng: &mut BotRng| card_ids(cards).nth(rng.below(cards.count_ones() as usize));
    while play.hands[play.public.turn].count_ones() > tricks.min(longest) {
        let sensible = (rng.below(2) == 0).then(|| club::choose_card(&play.info()).0);
        play.advance(sensible.or_else(|| any_of(play.legal(), rng)).unwrap_or(0));
    }
    let mut solver = Solver::new(guide);
    // Questions near the true value are the hard ones.
    let miss = rng.below(8) as i32 * rng.below(4) as i32;
    let target = i32::from(solver.points(&play, !0, None).value) + [-miss, 1 + miss][rng.below(2)];
    while play.hands[play.public.turn].count_ones() >= SHORTEST {
        let need = target - i32::from(play.points());
        if !(1..=Position::new(&play).rest).contains(&need) {
            return;
        }
        let mut moves = Vec::new();
        let place = play.public.trick.count_ones() as usize;
        guide.rate((&Position::new(&play), place), need, play.choices(), |card_id, it| {
            moves.push(RatedMove::new(card_id, it));
        });
        moves.sort_by(|a, b| b.logit.total_cmp(&a.logit));
        let mut cost = |&RatedMove { action: card_id, .. }: &RatedMove<u32>| {
            solver.forget();
            let before = solver.nodes();
            let achieves = moves.len() > 1 && solver.bound(&play, target, 1 << card_id).1 != 0;
            (card_id, achieves, (solver.nodes() - before + 1) as f32)
        };
        let costs: ArrayVec<_, 10> = moves.iter().map(&mut cost).collect();
        let Some(&(first, _, usual)) = costs.iter().find(|(_, achieves, _)| *achieves) else {
            // Every card must be searched, and each gets its share of the work.
            let mut lot = episode.rng.fraction() as f32 * costs.iter().map(|it| it.2).sum::<f32>();
            let is_drawn = |it: &&(u32, bool, f32)| {
                lot -= it.2;
                lot <= 0.0
            };
            play.advance(costs.iter().find(is_drawn).unwrap_or(&costs[0]).0);
            continue;
        };
        episode.learn_choice(moves, |card_id, _| {
            let own = costs.iter().find(|it| it.0 == card_id);
            -libm::logf(own.map_or(
                1.0,
                |&(_, achieves, nodes)| if achieves { nodes } else { nodes + 1.5 * usual },
            ))
        });
        play.advance(if episode.rng.below(6) == 0 {
            any_of(play.choices(), episode.rng).unwrap_or(first)
        } else {
            first
        });
    }
}

fn mean_nodes(guide: &Guide, seed: Seed) -> f64 {
    let nodes = generate(seed, HELD_OUT, |rng, nodes| {
        let mut solver = Solver::new(guide);
        solver.bound(&game(rng), TO_WIN.into(), !0);
        nodes.push(solver.nodes());
    });
    nodes.iter().sum::<u64>() as f64 / nodes.len() as f64
}
