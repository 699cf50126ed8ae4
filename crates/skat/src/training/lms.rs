//! Fits the least-squares classifiers to random deals that are solved with open hands.

use ggzbot_ai::training::{Metric, TrainContext, Trainer, TrainingProgress, generate, job};
use ggzbot_core::{BotRng, OptionInfo, Seat};
use nalgebra::{SMatrix, SVector};

use crate::models::lms::{FEATURES, Features, features};
use crate::models::{GUIDE, Guide, Lms};
use crate::play::{DECLARER, Play};
use crate::playout::Deal;
use crate::solver::Solver;
use crate::{Contract, Kind, SEATS};

const ROUNDS: u64 = 10;
/// Of ten examples, this many are learned from and the others held out, as in the paper.
const LEARNED: usize = 7;
/// Keeps the equations solvable where two features are the same, as jacks and trumps in a grand.
const RIDGE: f64 = 1e-3;

const FOUND: Metric = Metric { key: "found", label: "won games that it calls won", axis: "share" };
const RIGHT: Metric = Metric { key: "right", label: "games called won that are", axis: "share" };
const WRONG: Metric = Metric { key: "wrong", label: "all games judged wrongly", axis: "share" };

pub(super) const TRAINER: Trainer = Trainer {
    name: "lms",
    summary: "The model of `mc`: the classifiers by which it bids and discards",
    options: &[OptionInfo { name: "deals", default: "10000", help: "for each game and seat" }],
    configure: |options| {
        let (deals, guide) = (options.within("deals", 100..=1_000_000)?, GUIDE.get()?);
        Ok(job(move |context| train(deals, &guide, context)))
    },
};

type Example = (Features, bool);

fn train(due: u64, guide: &Guide, context: &mut TrainContext<'_>) -> Lms {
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
                all.push(example(guide, kind, seat, rng))
            }));
            let part = |is_learned| {
                let numbered = examples.iter().enumerate();
                numbered
                    .filter(move |(place, _)| (place % 10 < LEARNED) == is_learned)
                    .map(|(_, it)| it)
            };
            lms.0[kind.index()][seat.index()] = fit(&part(true).collect::<Vec<_>>());
            for (features, wins) in part(false) {
                verdicts[usize::from(lms.judge(kind, seat, features) > 0.0)][usize::from(*wins)] +=
                    1.0;
            }
        }
        let [[rejected, missed], [misjudged, found]] = verdicts;
        let readings = vec![
            (FOUND, found / (found + missed).max(1.0)),
            (RIGHT, found / (found + misjudged).max(1.0)),
            (WRONG, (missed + misjudged) / (rejected + missed + misjudged + found)),
        ];
        (context.report)(TrainingProgress { counting: "deals", done, due, readings });
    }
    lms
}

fn example(guide: &Guide, kind: Kind, seat: Seat, rng: &mut BotRng) -> Example {
    let deal = Deal::shuffled(rng);
    let play = Play::new((seat, Contract::plain(kind, false)), deal.hands, deal.skat);
    (features(kind, seat, play.hands[DECLARER], rng), Solver::new(guide).outcome(&play, !0).value)
}

/// The weights on which the paper's update rule closes in. The constant is then moved so that as
/// many games are called won as are won, which is about what the paper's classifiers do.
fn fit(examples: &[&Example]) -> Features {
    let mut products = SMatrix::<f64, FEATURES, FEATURES>::identity() * RIDGE;
    let mut of_wins = SVector::<f64, FEATURES>::zeros();
    for &&(features, wins) in examples {
        let features = SVector::from(features);
        products += features * features.transpose();
        of_wins += features * f64::from(wins);
    }
    let mut weights = products.cholesky().map(|it| it.solve(&of_wins)).unwrap_or_default();
    let mut sums: Vec<f64> = examples.iter().map(|it| weights.dot(&SVector::from(it.0))).collect();
    sums.sort_by(|a, b| b.total_cmp(a));
    let wins = examples.iter().filter(|(_, wins)| *wins).count();
    weights[FEATURES - 1] -= sums.get(wins).unwrap_or(&0.0);
    weights.into()
}
