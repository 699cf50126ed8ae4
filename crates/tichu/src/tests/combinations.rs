use std::collections::{BTreeMap, BTreeSet};

use ggzbot_core::BotRng;

use super::{cards, draw_hand};
use crate::counts::Counts;
use crate::finder::{Enumeration, combinations};
use crate::partition::{Partitions, Rest};
use crate::{CardSet, Combination, HAND, Kind};

fn play(text: &str) -> Combination {
    text.parse().unwrap()
}

fn found(hand: CardSet, top: Option<Combination>, enumeration: Enumeration) -> Vec<Combination> {
    let mut all = Vec::new();
    combinations(hand, top.map(|top| top.shape.upon(None)), enumeration, |play| all.push(play));
    all
}

/// Reads every subset of the hand.
fn brute_force(hand: CardSet) -> Vec<Combination> {
    let subsets =
        std::iter::successors(Some(hand.0), |&subset| Some(subset.checked_sub(1)? & hand.0));
    subsets.flat_map(|subset| Combination::readings(CardSet(subset))).collect()
}

fn sorted(plays: &[Combination]) -> Vec<String> {
    let mut names: Vec<_> = plays.iter().map(|play| format!("{play} {:?}", play.shape)).collect();
    names.sort();
    names
}

#[test]
fn the_finder_agrees_with_brute_force() {
    let (mut rng, mut kinds) = (BotRng::seeded(1), BTreeSet::new());
    for size in (0..300).map(|number| HAND - number % 5) {
        let hand = draw_hand(size, &mut rng);
        let all = brute_force(hand);
        let others = found(draw_hand(HAND, &mut rng), None, Enumeration::Distinct);
        kinds.extend(all.iter().map(|play| (play.kind(), play.shape.length)));
        let tops = (0..6).map(|_| rng.pick(&others).copied().filter(|play| !play.shape.is_dog()));
        for top in tops.chain([None]) {
            let beats =
                |play: &Combination| top.is_none_or(|top| play.shape.beats(top.shape.upon(None)));
            let expected: Vec<_> = all.iter().copied().filter(beats).collect();
            let all_found = found(hand, top, Enumeration::All);
            assert_eq!(sorted(&all_found), sorted(&expected), "{hand} on {top:?}");
            let distinct = found(hand, top, Enumeration::Distinct);
            let sparing = found(hand, top, Enumeration::SparingPhoenix);
            assert!(distinct.iter().chain(&sparing).all(|play| expected.contains(play)), "{hand}");
            for play in expected {
                assert!(distinct.iter().any(|other| other.is_alike(play)), "{play} of {hand}");
            }
        }
    }
    assert!(kinds.len() >= 20, "{kinds:?}");
}

#[test]
fn combinations_have_their_kinds_and_text_forms() {
    for (text, kind) in [
        ("dog", Kind::Single),
        ("AR.phoenix=A", Kind::Pair),
        ("2R.2G.phoenix=2.KR.KG", Kind::FullHouse),
        ("2R.2G.3R.phoenix=3", Kind::Stairs),
        ("mahjong.2R.3R.4R.5R", Kind::Straight),
        ("2R.3R.phoenix=4.5R.6R", Kind::Straight),
        ("TR.JR.QR.KR.AR", Kind::Bomb),
    ] {
        assert_eq!((play(text).kind(), play(text).to_string().as_str()), (kind, text));
    }
    for text in [
        "5R 5G 5B phoenix",
        "5R 5G 5B 5S phoenix",
        "mahjong phoenix",
        "dragon phoenix",
        "dog mahjong 2R 3G 4R",
        "JR QG KR AR dragon",
        "AR 2G 3R 4R 5R",
        "2R 2G 4R 4G",
        "2R 2G 2B 3R 3G 3B",
        "2R 3G 4R 5R",
    ] {
        assert_eq!(Combination::readings(cards(text)).count(), 0, "{text}");
    }
    for text in ["", "5R.5R", "5R.phoenix=6", "phoenix=5", "5R=5.5G", "phoenix=1.2R.3G.4R.5R", "5X"]
    {
        assert!(text.parse::<Combination>().is_err(), "{text}");
    }
}

#[test]
fn length_ranks_bombs_and_a_lone_phoenix_is_half_a_step_up() {
    let rising = [
        "dragon",
        "2R.2G.2B.2S",
        "AR.AG.AB.AS",
        "2R.3R.4R.5R.6R",
        "9R.TR.JR.QR.KR",
        "2R.3R.4R.5R.6R.7R",
    ];
    for (place, low) in rising.into_iter().map(play).enumerate() {
        for high in rising[place + 1..].iter().map(|text| play(text)) {
            assert!(high.shape.beats(low.shape) && !low.shape.beats(high.shape), "{high} {low}");
        }
    }
    let [phoenix, two, king, ace, dragon] =
        ["phoenix", "2R", "KR", "AR", "dragon"].map(|text| play(text).shape);
    assert!(phoenix.beats(ace) && !phoenix.beats(dragon));
    assert!(two.beats(phoenix.upon(None)) && !play("mahjong").shape.beats(phoenix.upon(None)));
    assert!(ace.beats(phoenix.upon(Some(king))) && !king.beats(phoenix.upon(Some(king))));
    assert!(play("3R.3G.3B.2R.2G").shape.beats(play("2R.2G.2B.AR.AG").shape));
    assert!(!play("3R.4G.5R.6R.7R.8R").shape.beats(play("2R.3G.4R.5R.6R").shape));
}

/// The greatest sum for each number of parts, from real cards.
fn best_sums(
    hand: CardSet,
    plays: &[Combination],
    worth: fn(Combination) -> f32,
) -> BTreeMap<usize, f32> {
    let Some(lowest) = hand.lowest() else { return [(0, 0.0)].into() };
    let mut sums = BTreeMap::new();
    let fits = |play: &&Combination| play.cards.contains(lowest) && (play.cards - hand).is_empty();
    for &play in plays.iter().filter(fits) {
        for (parts, sum) in best_sums(hand - play.cards, plays, worth) {
            let best = sums.entry(parts + 1).or_insert(f32::MIN);
            *best = best.max(sum + worth(play));
        }
    }
    sums
}

#[test]
fn the_best_partitions_are_those_of_brute_force() {
    let worth: fn(Combination) -> f32 = |play| {
        f32::from((7 * play.shape.height + 3 * play.shape.length) % 11 + 4 * play.kind() as u8)
            - 8.0
    };
    let mut rng = BotRng::seeded(2);
    for _ in 0..200 {
        let hand = draw_hand(9, &mut rng);
        let (mut partitions, rest) = (Partitions::new(hand, worth), Rest::of(hand));
        let expected = best_sums(hand, &brute_force(hand), worth);
        assert_eq!(partitions.sums(rest).iter().collect::<BTreeMap<_, _>>(), expected, "{hand}");

        let mut listed = BTreeMap::new();
        partitions.each(rest, &mut |parts, sum| {
            let best = listed.entry(parts).or_insert(sum);
            *best = best.max(sum);
        });
        assert_eq!(listed, expected, "{hand}");
        for (parts, sum) in expected {
            let best = partitions.best(rest, parts);
            let counts: u64 = best.iter().map(|play| Counts::of(play.cards).0).sum();
            let total: f32 = best.iter().copied().map(worth).sum();
            assert_eq!((best.len(), counts, total), (parts, Counts::of(hand).0, sum), "{hand}");
        }
    }
}
