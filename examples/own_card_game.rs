//! A small card game with a trained, searching player: whist for two, with ten cards each from a
//! deck of 24, and spades as trumps. It trains a policy, and then runs the `ggzbot` command line.
//!
//! ```sh
//! cargo run --release --example own_card_game -- match whist search search:playouts=0
//! ```

use std::sync::Arc;

use ggzbot::ai::determinization::{Pile, UniformDealer};
use ggzbot::ai::net::{Activation, FeatureIndexer, Parameters, SparseNet, Trainable, flag};
use ggzbot::ai::search::{Candidate, Line};
use ggzbot::ai::training::{Episode, SelfPlayTrainer, TrainContext};
use ggzbot::ai::{Determinizer, Effort, Policy, Simulator};
use ggzbot::cards::{Card, CardSet, Rank, Suit};
use ggzbot::game::{
    Ask, Audience, BotRng, BySeat, Contradiction, DealSource, Fault, Game, Hidden, Illegal, Next,
    Outcome, Seat, Seed, Strategies, Strategy, StrategyDef, Transcript, Verdict,
};
use serde::{Deserialize, Serialize};

const TRICKS: u8 = 10;

fn deck() -> CardSet {
    CardSet::DECK.iter().filter(|card| card.rank() >= Rank::NINE).collect()
}

/// The state holds both hands, and a view has the other one empty. Each event is a new view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Deal {
    hands: BySeat<CardSet, 2>,
    turn: Seat,
    lead: Option<Card>,
    tricks: BySeat<u8, 2>,
    played: CardSet,
    /// The cards of the suits that a seat has failed to follow.
    lacks: BySeat<CardSet, 2>,
}

impl Deal {
    fn shuffled(shuffle: impl FnOnce(&mut [Card])) -> Self {
        let mut cards: Vec<Card> = deck().iter().collect();
        shuffle(&mut cards);
        let hand = |seat: Seat| cards.iter().skip(seat.index()).step_by(2).take(TRICKS.into());
        Self { hands: BySeat::from_fn(|seat| hand(seat).copied().collect()), ..Self::default() }
    }

    fn legal(&self) -> CardSet {
        let hand = self.hands[self.turn];
        self.lead.map(|lead| hand.of(lead.suit())).filter(|suit| !suit.is_empty()).unwrap_or(hand)
    }

    fn beats_lead(&self, card: Card) -> bool {
        self.lead.is_some_and(|lead| match card.suit() == lead.suit() {
            true => card.rank() > lead.rank(),
            false => card.suit() == Suit::Spades,
        })
    }

    fn unseen(&self, seat: Seat) -> CardSet {
        deck() - self.played - self.hands[seat]
    }
}

impl Simulator for Deal {
    type Move = Card;
    type InfoSet<'a> = Self;

    fn next_to_move(&mut self) -> Option<Seat> {
        (!self.hands[self.turn].is_empty()).then_some(self.turn)
    }

    fn info_set(&self, seat: Seat) -> Self {
        let mut view = *self;
        view.hands[seat.after(1, 2)] = CardSet::EMPTY;
        view
    }

    fn apply(&mut self, seat: Seat, card: Card) {
        self.hands[seat] -= CardSet::only(card);
        self.played |= CardSet::only(card);
        self.turn = if self.beats_lead(card) { seat } else { seat.after(1, 2) };
        let Some(lead) = self.lead.take() else { return self.lead = Some(card) };
        self.tricks[self.turn] += 1;
        if card.suit() != lead.suit() {
            self.lacks[seat] |= CardSet::suit(lead.suit());
        }
    }

    fn utility(&self, seat: Seat) -> f32 {
        self.tricks[seat].into()
    }
}

struct Whist;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Rules {}

#[derive(Default, Serialize)]
struct Tricks(BySeat<u8, 2>);

impl std::fmt::Display for Tricks {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "The tricks went {:?}.", self.0.0)
    }
}

impl Transcript<Whist> for Tricks {
    fn note(&mut self, _: &Deal, view: &Deal) {
        self.0 = view.tricks;
    }
}

fn show(deal: &Deal, out: &mut impl Audience<Whist>) {
    Seat::all(2).for_each(|seat| out.tell([seat].into_iter().collect(), &deal.info_set(seat)));
}

impl Game for Whist {
    const NAME: &'static str = "whist";
    const SEATS: usize = 2;
    const SEATINGS: &'static [&'static [u8]] = &[&[0, 1], &[1, 0]];

    type Rules = Rules;
    type State = Deal;
    type View = Deal;
    type Event = Deal;
    type Action = Card;
    type Transcript = Tricks;

    fn start(_: &Rules, mut deals: DealSource, out: &mut impl Audience<Self>) -> Deal {
        let deal = Deal::shuffled(|cards| deals.shuffle(cards));
        show(&deal, out);
        deal
    }

    fn next(deal: &Deal) -> Next {
        let verdicts = [Verdict::Loss, Verdict::Draw, Verdict::Win];
        let verdict = |tricks: u8| verdicts[((2 * tricks).cmp(&TRICKS) as isize + 1) as usize];
        let result = |seat| (deal.tricks[seat].into(), verdict(deal.tricks[seat]));
        { *deal }.next_to_move().map_or_else(|| Next::Over(Outcome::new(2, result)), Next::Turn)
    }

    fn apply(
        deal: &mut Deal,
        seat: Seat,
        card: Card,
        out: &mut impl Audience<Self>,
    ) -> Result<(), Illegal> {
        if seat != deal.turn || !deal.legal().contains(card) {
            return Err(Illegal("that card cannot be played now"));
        }
        deal.apply(seat, card);
        show(deal, out);
        Ok(())
    }

    fn sit(_: &Rules, _: Seat) -> Deal {
        Deal::default()
    }

    fn observe(view: &mut Deal, event: &Deal) -> Result<(), Contradiction> {
        *view = *event;
        Ok(())
    }

    fn legal(view: &Deal, into: &mut Vec<Card>) {
        into.extend(view.legal().iter());
    }

    fn snapshot(deal: &Deal, seat: Seat) -> Deal {
        deal.info_set(seat)
    }

    fn hidden(deal: &Deal, seat: Seat) -> Option<Hidden> {
        Some(Hidden::among(0, deck().iter(), |card| deal.unseen(seat).contains(card)))
    }
}

/// The last temperature of its training.
const TRICKS_A_LOGIT: f32 = 0.02;

/// One net to lead and one to follow, each with 116 rows for three features.
#[derive(Default)]
struct Model(SparseNet<2, 116, 3>);

impl Trainable for Model {
    fn parameters(&mut self) -> Vec<Parameters<'_>> {
        vec![self.0.trained_at(0.02)]
    }
}

impl Policy<Deal> for Model {
    fn rate(&self, view: &Deal, mut visit: impl FnMut(Card, Activation<'_>)) -> Option<Card> {
        if view.legal().len() == 1 {
            return view.legal().lowest();
        }
        let (hand, unseen) = (view.hands[view.turn], view.unseen(view.turn));
        let size = |cards: CardSet, values| (cards.len() as u32, values);
        for card in view.legal().iter() {
            let (suit, mut indexer) = (card.suit(), FeatureIndexer(0));
            let (is_trump, wins) = (flag(suit == Suit::Spades), flag(view.beats_lead(card)));
            let is_void = flag(view.lacks[view.turn.after(1, 2)].contains(card));
            let rows = [
                indexer.row([
                    is_trump,
                    wins,
                    size(unseen.above(card), 4),
                    size(hand.below(card), 3),
                ]),
                indexer.row([is_trump, size(hand.of(suit), 4), size(unseen.of(suit), 6)]),
                indexer.row([is_trump, is_void, size(unseen.of(Suit::Spades), 5)]),
            ];
            visit(card, self.0.activate(view.lead.is_some().into(), &rows));
        }
        None
    }

    fn noise_key(view: &Deal, card: Card, rollout_seed: u64) -> u64 {
        let place = CardSet::only(card).bits().trailing_zeros();
        rollout_seed ^ (view.played.len() as u64) << 8 ^ u64::from(place)
    }
}

/// Takes every deal that fits the voids as equally likely.
struct Belief(Deal, UniformDealer<2>);

impl Determinizer for Belief {
    type Deal = Deal;

    fn draw(&mut self, rng: &mut BotRng) -> Deal {
        let mut deal = self.0;
        [deal.hands[deal.turn.after(1, 2)], _] = self.1.draw(rng);
        deal
    }

    fn reset(&mut self) {
        self.1.reset();
    }
}

#[derive(Clone)]
struct Search {
    model: Arc<Model>,
    effort: Effort,
}

impl Strategy<Whist> for Search {
    fn decide(&mut self, view: &Deal, ask: &Ask<Whist>, rng: &mut BotRng) -> Result<Card, Fault> {
        let seat = view.turn;
        let size = view.hands[seat].len() as u8 - u8::from(view.lead.is_some());
        let hand = Pile { size, allowed: deck() - view.lacks[seat.after(1, 2)] };
        let piles = [hand, Pile { size: 4, allowed: deck() }];
        let belief = || Some(Belief(*view, UniformDealer::new(view.unseen(seat), piles)?));
        let evaluate = |&(mut deal): &Deal, card, line: &Line<'_>| {
            deal.apply(seat, card);
            self.model.rollout(deal, line.seed).utility(seat).into()
        };
        let cards = Candidate::from_logits(self.model.logits(view));
        let search = self.effort.search(ask, TRICKS_A_LOGIT.into());
        search.rank(&cards, belief, evaluate, rng).best().ok_or_else(Fault::nothing_legal)
    }
}

fn train() -> Model {
    let trainer = SelfPlayTrainer::new("deals", 20_000, 128, [0.1, TRICKS_A_LOGIT]);
    let play = |model: &Model, episode: &mut Episode<'_>| {
        let deal = Deal::shuffled(|cards| episode.rng.shuffle(cards));
        episode.play(model, deal, 2);
    };
    let (report, diagrams, seed) = (&mut |_| {}, &mut Vec::new(), Seed::new(1));
    let context = &mut TrainContext { seed, command: "", report, diagrams, checkpoints: None };
    trainer.train(context, play, |_, _| Vec::new())
}

fn strategies() -> Strategies<Whist> {
    let (model, mut strategies) = (Arc::new(train()), Strategies::new("search"));
    let search = StrategyDef::new("search", "PIMC with a learned policy", move |options| {
        Ok(Search { model: model.clone(), effort: Effort::read(options, 500)? })
    });
    strategies.add(Effort::declare(search));
    strategies
}

fn main() -> std::process::ExitCode {
    let mut catalog = ggzbot::catalog::Catalog::standard();
    catalog.add_game(strategies());
    ggzbot::cli::main(&catalog)
}

#[test]
fn whist_keeps_the_promises_of_a_game() {
    assert_eq!(ggzbot::game::conformance::check(&Rules {}, &strategies(), Seed::new(1)), Ok(()));
}
