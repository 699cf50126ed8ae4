//! Trains the solver's move-ordering net on its own searches.
//!
//! An episode solves an ending, and draws some of the choices at which a card achieved the mover's
//! aim. There each card is searched alone, and the weights move toward those that get there in the
//! fewest nodes.

use ggzbot_ai::training::{
    Episode, Metric, RatedMove, SelfPlayTrainer, TrainContext, Trainer, generate, job, mean,
};
use ggzbot_core::cards::random_id;
use ggzbot_core::{BotRng, OptionInfo, Seat, Seed};

use crate::play::{Declaration, Play};
use crate::solver::{Cutoff, Layout, NET_ORDERED_TRICKS, OrderingNet, Position, Search, Watch};
use crate::state::deal;
use crate::strategies::rule_based;
use crate::{Contract, Rules, SEATS};

/// What a logit is worth, in the logarithm of the nodes.
const TEMPERATURE: f32 = 0.08;
/// The lengths of the endings.
const TRICKS: [u8; 8] = [6, 7, 8, 8, 9, 9, 10, 11];
/// The search of an ending is cut short after so many nodes.
const MOST_NODES: u64 = 60_000;
/// The most choices that one ending teaches, and the least weight that each stands for.
const LESSONS: f64 = 100.0;
const LEAST_SPACING: f64 = 40.0;
/// Is added to the nodes of each search, so that tiny ones differ less.
const LEAST_COST: u64 = 3;
/// One game in so many is a solo.
const SOLOS: usize = 6;
const MEASUREMENTS: u64 = 10;
const HELD_OUT: u64 = 200;
const MEASURED_TRICKS: u8 = 7;

const NODES: Metric = Metric::new("nodes", "for an exact value", "mean nodes for seven tricks");

pub(super) const TRAINER: Trainer = Trainer {
    name: "guide",
    summary: "The order in which the solver tries cards",
    options: &[OptionInfo::new("endings", "36000", "endings to learn from")],
    configure: |options| {
        let episodes = options.within("endings", 1..=1_000_000_000)?;
        Ok(job(move |context| train(episodes, context)))
    },
};

fn train(due: u64, context: &mut TrainContext<'_>) -> OrderingNet {
    let mut trainer = SelfPlayTrainer::new("endings", due, 32, [TEMPERATURE; 2]);
    trainer.schedule.measurements = MEASUREMENTS;
    let held_out = HELD_OUT.min(due.div_ceil(MEASUREMENTS));
    trainer.train(context, play_episode, |net, seed| vec![(NODES, mean_nodes(net, seed, held_out))])
}

/// A game with so many tricks left. The other cards are taken out at random, or are
/// played with and without sense, since a search meets both.
fn ending(tricks: u8, rng: &mut BotRng) -> (Layout, Position) {
    let rules = Rules::default();
    let (dealt, seat) =
        (deal(&rules, |deck| rng.shuffle(deck)), Seat::FIRST.after(rng.below(SEATS), SEATS));
    let solo =
        rng.pick(Contract::ALL).copied().filter(|game| game.is_solo() && rng.below(SOLOS) == 0);
    let game = Declaration { seat, contract: solo.unwrap_or(Contract::Normal) };
    let mut play = Play::start(&rules, game, &dealt);
    if rng.below(2) == 0 {
        for hand in &mut play.hands.0 {
            let mut ids: Vec<_> = hand.iter().collect();
            rng.shuffle(&mut ids);
            *hand = ids.into_iter().take(tricks.into()).collect();
        }
    }
    while play.hands[play.public.turn].len() > tricks.into() {
        let sensible = (rng.below(2) == 0).then(|| rule_based::choose_card(&play.info()));
        play.advance(sensible.or_else(|| random_id(play.legal(), rng)).unwrap_or(0));
    }
    let layout = Layout::new(&play, play.re());
    let position = Position::new(&layout, &play);
    (layout, position)
}

fn play_episode(net: &OrderingNet, episode: &mut Episode<'_>) {
    let (layout, position) = ending(TRICKS[episode.rng.below(TRICKS.len())], episode.rng);
    let mut search = Search::new(&layout, net, Watch::limited(MOST_NODES));
    search.cutoffs = Some(Vec::new());
    search.value(&position);
    let mut cutoffs = search.cutoffs.take().unwrap_or_default();
    cutoffs.retain(|cutoff| cutoff.position.tricks() >= NET_ORDERED_TRICKS);
    // A long search has more to save, but its lesson also costs more.
    let weight = |cutoff: &Cutoff| (cutoff.nodes as f64).sqrt();
    let spacing = (cutoffs.iter().map(weight).sum::<f64>() / LESSONS).max(LEAST_SPACING);
    let mut due = spacing * episode.rng.fraction();
    for cutoff in cutoffs {
        due -= weight(&cutoff);
        if due < 0.0 {
            due = due.rem_euclid(spacing);
            let Cutoff { position, need, .. } = cutoff;
            let (cards, mut moves) = (position.choices(&layout, position.place()), Vec::new());
            net.rate(&layout, &position, position.place(), need, cards, |slot, rated| {
                moves.push(RatedMove::new(slot, rated));
            });
            learn(&mut search, cutoff, moves, episode);
        }
    }
}

fn learn(
    search: &mut Search<'_>,
    cutoff: Cutoff,
    moves: Vec<RatedMove<u32>>,
    episode: &mut Episode<'_>,
) {
    let mut cost = |slot, most_nodes| {
        search.clear();
        search.watch = Watch::limited(most_nodes);
        let achieves = search.achieves(&cutoff.position, cutoff.need, slot);
        (achieves && !search.watch.is_stopped(), search.watch.nodes + LEAST_COST)
    };
    let mut usual = None;
    episode.learn_choice(moves, |slot, _| {
        let usual = *usual.get_or_insert_with(|| cost(cutoff.slot, MOST_NODES).1);
        let nodes = match (slot != cutoff.slot).then(|| cost(slot, 4 * usual + 20)) {
            None => usual,
            Some((true, nodes)) => nodes,
            // Another card must be searched as well.
            Some((false, nodes)) => nodes + usual + usual / 2,
        };
        -libm::logf(nodes as f32)
    });
}

fn mean_nodes(net: &OrderingNet, seed: Seed, endings: u64) -> f64 {
    mean(generate(seed, endings, |rng, nodes| {
        let (layout, position) = ending(MEASURED_TRICKS, rng);
        let mut search = Search::new(&layout, net, Watch::limited(u64::MAX));
        search.value(&position);
        nodes.push(search.watch.nodes as f64);
    }))
}
