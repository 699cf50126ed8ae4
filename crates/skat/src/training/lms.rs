//! Fits the least-squares classifiers to random deals that are solved with open hands.

use ggzbot_ai::training::{Metric, TrainContext, Trainer, generate, job};
use ggzbot_core::{BotRng, OptionInfo, Seat};

use crate::models::Lms;
use crate::models::lms::{FEATURES, Features, features};
use crate::planning::Deal;
use crate::play::{DECLARER, Play};
use crate::solver::{ORDERING_NET, OrderingNet, Solver};
use crate::{Contract, Kind, SEATS};

const ROUNDS: u64 = 10;
/// Of ten examples, this many are learned from and the others held out, as in the paper.
const LEARNED: usize = 7;
/// Keeps the equations solvable where two features are the same, as jacks and trumps in a grand.
const RIDGE: f64 = 1e-3;

const FOUND: Metric = Metric::new("found", "won games that it calls won", "share");
const RIGHT: Metric = Metric::new("right", "games called won that are", "share");
const WRONG: Metric = Metric::new("wrong", "all games judged wrongly", "share");

pub(super) const TRAINER: Trainer = Trainer {
    name: "lms",
    summary: "The model of `mc`: the classifiers by which it bids and discards",
    options: &[OptionInfo::new("deals", "10000", "for each game and seat")],
    configure: |options| {
        let (deals, net) = (options.within("deals", 100..=1_000_000)?, ORDERING_NET.get()?);
        Ok(job(move |context| train(deals, &net, context)))
    },
};

type Example = (Features, bool);

fn train(due: u64, net: &OrderingNet, context: &mut TrainContext<'_>) -> Lms {
    let cases =
        || Kind::ALL.into_iter().flat_map(|kind| Seat::all(SEATS).map(move |seat| (kind, seat)));
    let (mut lms, mut examples) = (Lms(Default::default()), vec![Vec::new(); cases().count()]);
    for round in 1..=ROUNDS {
        // Held-out examples by whether they are called won, and by whether they are.
        let (done, mut verdicts) = (due * round / ROUNDS, [[0.0f64; 2]; 2]);
        for (number, ((kind, seat), examples)) in (0..).zip(cases().zip(&mut examples)) {
            let seed = context.seed.derive("round", round).derive("case", number);
            let missing = done - examples.len() as u64;
            examples.extend(generate(seed, missing, |rng, all| {
                all.push(example(net, kind, seat, rng))
            }));
            let (learned, held_out): (Vec<_>, Vec<_>) =
                (0..).zip(&*examples).partition(|(place, _)| place % 10 < LEARNED);
            let learned: Vec<_> = learned.into_iter().map(|(_, example)| example).collect();
            lms.0[kind.index()][seat.index()] = fit(&learned);
            for (_, (features, wins)) in held_out {
                let is_called_won = lms.score(kind, seat, features) > 0.0;
                verdicts[usize::from(is_called_won)][usize::from(*wins)] += 1.0;
            }
        }
        let [[rejected, missed], [misjudged, found]] = verdicts;
        let readings = vec![
            (FOUND, found / (found + missed).max(1.0)),
            (RIGHT, found / (found + misjudged).max(1.0)),
            (WRONG, (missed + misjudged) / (rejected + missed + misjudged + found)),
        ];
        context.progress("deals", done, due, readings);
    }
    lms
}

fn example(net: &OrderingNet, kind: Kind, seat: Seat, rng: &mut BotRng) -> Example {
    let deal = Deal::shuffled(rng);
    let play = Play::new(seat, Contract::plain(kind, false), deal.hands, deal.skat);
    let features = features(kind, seat, play.hands[DECLARER], rng);
    (features, Solver::new(net).outcome(&play, !0).value)
}

/// The weights on which the paper's update rule closes in. The constant is then moved so that as
/// many games are called won as are won, which is about what the paper's classifiers do.
fn fit(examples: &[&Example]) -> Features {
    let (mut products, mut of_wins) = ([[0.0; FEATURES]; FEATURES], [0.0; FEATURES]);
    (0..FEATURES).for_each(|row| products[row][row] = RIDGE);
    for (features, wins) in examples {
        for (row, feature) in features.iter().enumerate() {
            products[row].iter_mut().zip(features).for_each(|(sum, other)| *sum += feature * other);
            of_wins[row] += feature * f64::from(*wins);
        }
    }
    let mut weights = solve(products, of_wins);
    let dot = |(features, _): &&Example| weights.iter().zip(features).map(|(a, b)| a * b).sum();
    let mut sums: Vec<f64> = examples.iter().map(dot).collect();
    sums.sort_by(|a, b| b.total_cmp(a));
    let wins = examples.iter().filter(|(_, wins)| *wins).count();
    weights[FEATURES - 1] -= sums.get(wins).unwrap_or(&0.0);
    weights
}

fn solve(matrix: [Features; FEATURES], right: Features) -> Features {
    let solution = ggzbot_ai::linear::solve(matrix.map(Vec::from).into(), right.into());
    std::array::from_fn(|row| solution[row])
}
