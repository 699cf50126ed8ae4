//! Trains the two trick nets and the nil net.

use ggzbot_ai::training::{Metric, TrainContext, Trainer, job};
use ggzbot_core::{BotRng, OptionInfo};
use rayon::prelude::*;

use super::examples::Examples;
use super::{NIL_ERROR, TRICK_ERROR};
use crate::models::perceptron::{MOST_HIDDEN, Output, PerceptronTrainer};
use crate::models::{Encoding, Nets};

/// The step size of the first epoch. It falls evenly to none.
const RATE: f32 = 0.01;

const MEASURES: [Metric; 3] = [
    Metric::new("rmse_akqj", "akqj net", TRICK_ERROR),
    Metric::new("rmse_sorted", "sorted net", TRICK_ERROR),
    Metric::new("nil_error", "nil net", NIL_ERROR),
];

pub(super) const TRAINER: Trainer = Trainer {
    name: "net",
    summary: "The model of `net`: a net for each encoding, and the nil net",
    options: &[
        OptionInfo::new(
            "hands",
            "250000",
            "hands without nil; four times as many are played with a forced nil",
        ),
        OptionInfo::new("epochs", "30", "passes over them"),
        OptionInfo::new("hidden", "10", "hidden units of a trick net"),
        OptionInfo::new("nil_hidden", "5", "hidden units of the nil net"),
    ],
    configure: |options| {
        let plan = Plan {
            hands: options.within("hands", 1..=10_000_000)?,
            epochs: options.within("epochs", 1..=10_000)?,
            hidden: options.within("hidden", 1..=MOST_HIDDEN)?,
            nil_hidden: options.within("nil_hidden", 1..=MOST_HIDDEN)?,
        };
        Ok(job(move |context| train(plan, context)))
    },
};

#[derive(Clone, Copy)]
struct Plan {
    hands: u64,
    epochs: u64,
    hidden: usize,
    nil_hidden: usize,
}

fn train(Plan { hands, epochs, hidden, nil_hidden }: Plan, context: &mut TrainContext<'_>) -> Nets {
    let seed = context.seed;
    let (examples, held_out) = (Examples::play(seed, hands, 4 * hands), Examples::held_out(seed));
    let trainer = |number, encoding: Encoding, hidden, output| {
        let rng = BotRng::new(seed.derive("net", number));
        (PerceptronTrainer::new(encoding.inputs(), hidden, output, rng), encoding, output)
    };
    let mut trainers = [
        trainer(0, Encoding::Honours, hidden, Output::Number),
        trainer(1, Encoding::Cards, hidden, Output::Number),
        trainer(2, Encoding::Cards, nil_hidden, Output::Chance),
    ];
    for epoch in 0..epochs {
        let rate = RATE * (epochs - epoch) as f32 / epochs as f32;
        let errors = trainers.par_iter_mut().map(|(trainer, encoding, output)| {
            let is_nil = *output == Output::Chance;
            let examples = if is_nil { &examples.nils } else { &examples.tricks };
            trainer.train_epoch(examples, |hand| encoding.encode(hand), rate);
            let answer = |hand| trainer.network.evaluate(&encoding.encode(hand));
            if is_nil {
                held_out.nil_error(|hand| answer(hand) >= 0.5)
            } else {
                held_out.trick_error(answer)
            }
        });
        let readings = MEASURES.into_iter().zip(errors.collect::<Vec<_>>()).collect();
        context.progress("epochs", epoch + 1, epochs, readings);
    }
    let [honours, cards, nil] = trainers.map(|(trainer, ..)| trainer.network);
    Nets { tricks: [honours, cards], nil }
}
