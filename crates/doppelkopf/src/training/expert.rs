//! Trains the wide net on cards, announcements and hidden hands.

use ggzbot_ai::determinization::Placement;
use ggzbot_ai::net::LOGIT;
use ggzbot_ai::training::{ExpertTrainer, Lesson, PLAY_TEMPERATURE, Trainer, job};
use ggzbot_ai::{Policy, Simulator, gumbel_noise};
use ggzbot_core::{BotRng, OptionInfo, Seat};

use crate::models::{AGENT, DoppelkopfAgent, PastMove, PolicyModel, SeenPlay};
use crate::order::CLUB_QUEEN;
use crate::play::{Declaration, InfoSet, Play};
use crate::public_state::later;
use crate::state::deal;
use crate::{Contract, Rules, SEATS};

/// One deal in so many has no nines, so that the net knows both decks.
const SHORT_DECKS: usize = 8;
/// One deal in so many is played as its best solo, since few have one that is worth playing.
const SOLOS: usize = 8;
/// It learns the hidden hands at one turn in so many.
const LOCATION_TURNS: usize = 16;

pub(super) const TRAINER: Trainer = Trainer {
    name: "expert",
    summary: "The model of `search`: a policy with a wide net for cards, announcements and hidden hands",
    options: &[
        OptionInfo::new("deals", "2000000", "deals of self-play"),
        OptionInfo::new(
            "from",
            "",
            "a `policy` or `expert` file to go on from, if not the shipped",
        ),
    ],
    configure: |options| {
        let (deals, start) =
            (options.within("deals", 1..=10_000_000_000)?, AGENT.agent_unless(options, "from")?);
        Ok(job(move |context| {
            ExpertTrainer::new("deals", deals, 256, start).train(context, play, duel)
        }))
    },
};

fn dealt(policy: &PolicyModel, rules: &Rules, is_solo: bool, rng: &mut BotRng) -> Play {
    let hands = deal(rules, |deck| rng.shuffle(deck));
    let married = Seat::all(SEATS).find(|&seat| hands[seat].copies(CLUB_QUEEN) == 2);
    let usual = married.map_or(Declaration::normal(rules.first), |seat| Declaration {
        seat,
        contract: Contract::Marriage,
    });
    let solos = Contract::ALL.iter().filter(|contract| is_solo && contract.is_solo());
    let solos = solos
        .flat_map(|&contract| Seat::all(SEATS).map(move |seat| Declaration { seat, contract }));
    let rated = solos.map(|game| (game, policy.expects(rules, game, hands[game.seat])));
    Play::start(
        rules,
        rated.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(usual, |(game, _)| game),
        &hands,
    )
}

fn info(play: &Play, seat: Seat) -> InfoSet<'_> {
    InfoSet::new(&play.public, seat, play.hands[seat])
}

fn raises(agent: &DoppelkopfAgent, info: &InfoSet<'_>, temperature: f32, rng: &mut BotRng) -> bool {
    let logits = agent.policy.raise_decision(info).logits(&agent.net).into_iter();
    let score = |(raises, logit): (bool, f32)| {
        ((logit * LOGIT + temperature * gumbel_noise(rng.bits()) as f32) as i32, raises)
    };
    logits.map(score).max().is_some_and(|(_, raises)| raises)
}

fn play(agent: &DoppelkopfAgent, lesson: &mut Lesson<'_>) {
    let rules = Rules { nines: lesson.rng.below(SHORT_DECKS) > 0, ..Rules::default() };
    let mut play = dealt(&agent.policy, &rules, lesson.rng.below(SOLOS) == 0, lesson.rng);
    let (seed, mut moves) = (lesson.rng.bits(), Vec::new());
    while let Some(seat) = play.next_to_move() {
        let waiting = later(seat, 1 + lesson.rng.below(SEATS - 1) as u8);
        for speaker in [waiting, seat] {
            while info(&play, speaker).may_raise() {
                learn_raise(agent, &play, speaker, lesson);
                if speaker != seat
                    || !raises(agent, &info(&play, seat), PLAY_TEMPERATURE, lesson.rng)
                {
                    break;
                }
                moves.push(PastMove { public: play.public, seat, card: None });
                play.raise();
            }
        }
        if lesson.rng.below(LOCATION_TURNS) == 0 {
            let place = |other: Seat| {
                play.hands[other]
                    .iter()
                    .map(move |id| Placement { card: id as u8, pile: other.index() as u8 })
            };
            let seen = SeenPlay { public: &play.public, moves: &moves, unseen: play.info().unseen };
            lesson.learn_locations(&seen, &seat.others(SEATS).flat_map(place).collect::<Vec<_>>());
        }
        lesson.learn_turn(agent, &play, seat);
        let Some(id) = agent.sample::<Play>(&play.info(), PLAY_TEMPERATURE, seed) else { return };
        moves.push(PastMove { public: play.public, seat, card: Some(id) });
        play.advance(id);
    }
}

fn learn_raise(agent: &DoppelkopfAgent, play: &Play, seat: Seat, lesson: &mut Lesson<'_>) {
    lesson.learn_choice(agent.policy.raise_decision(&info(play, seat)), |raises, seed| {
        agent.policy.rollout(agent.policy.answer_by(*play, seat, raises, seed), seed).utility(seat)
    });
}

/// The first agent takes two seats opposite each other, and then the other two.
fn duel(agents: [&DoppelkopfAgent; 2], rng: &mut BotRng) -> f32 {
    let (start, mut lead) = (dealt(&agents[0].policy, &Rules::default(), false, rng), 0);
    for own in Seat::all(2) {
        let mut play = start;
        while let Some(seat) = play.next_to_move() {
            let agent = agents[(seat.index() + own.index()) % 2];
            if play.may_raise() && raises(agent, &play.info(), 0.0, rng) {
                play.raise();
            } else if let Some(id) = agent.sample::<Play>(&play.info(), 0.0, 0) {
                play.advance(id);
            } else {
                break;
            }
        }
        lead += play.score().points(own) + play.score().points(later(own, 2));
    }
    lead as f32 / 2.0
}
