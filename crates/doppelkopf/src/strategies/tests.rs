use ggzbot_ai::Determinizer;
use ggzbot_ai::determinization::expectation;
use ggzbot_core::{Ask, BotRng, Explanation, Game, Seat, SeatSet};

use super::possible_deals::PossibleDeals;
use super::search::belief::Belief;
use super::*;
use crate::models::AGENT;
use crate::play::Hands;
use crate::tests::*;
use crate::{Action, Contract, Event, Hand, Rules, SEATS, View};

fn decide(strategy: &str, view: &View) -> (String, Explanation) {
    let mut player = strategies().recipe(strategy).unwrap().make();
    let legal = Doppelkopf::legal_actions(view);
    let action = player.decide(view, &Ask::new(&legal, None), &mut BotRng::seeded(1));
    assert!(legal.contains(action.as_ref().unwrap()), "{strategy}: {action:?}");
    (action.unwrap().to_string(), player.explain().unwrap_or_default())
}

fn choice(strategy: &str, mut game: TestTable) -> String {
    decide(strategy, game.view()).0
}

const SOLO_HANDS: [&str; SEATS] = [
    "HT HT CQ CQ SQ SQ HQ CJ SA ST SK CA",
    "HQ DQ SJ HJ S9 DA DT D9 CT CK HA H9",
    "DQ CJ HJ DJ SA DA DK D9 CA C9 HK H9",
    "SJ DJ ST SK S9 DT DK CT CK C9 HA HK",
];

#[test]
fn good_players_play_a_sure_solo_announce_it_and_leave_a_weak_hand_alone() {
    for strategy in ["rules", "search:playouts=300", "uct"] {
        assert_eq!(choice(strategy, TestTable::new(SOLO_HANDS, "")), "solo-spades", "{strategy}");
        let last = TestTable::new(SOLO_HANDS, "0:healthy 1:healthy 2:healthy");
        assert_eq!(choice(strategy, last), "healthy");
        let solo = TestTable::new(SOLO_HANDS, "0:solo-spades 1:healthy 2:healthy 3:healthy");
        assert_eq!(choice(strategy, solo.then("HT S9 DJ S9")), "re", "{strategy}");
    }
}

#[test]
fn every_strategy_plays_a_forced_solo() {
    let rules = Rules { owes_solo: SeatSet::only(seat(0)), forced_solo: true, ..Rules::default() };
    let solo = |strategy| choice(strategy, TestTable::under(rules, SOLO_HANDS));
    for strategy in ["tricks", "forest", "rules", "uct:solos=false", "search:playouts=100"] {
        assert_eq!(solo(strategy), "solo-spades", "{strategy}");
    }
    assert!(solo("random:solos=false").starts_with("solo"));
}

#[test]
fn rules_gives_its_fox_to_a_partner_and_keeps_it_from_an_opponent() {
    let hands = [NORMAL[1], NORMAL[2], NORMAL[3], NORMAL[0]];
    assert_eq!(choice("rules", TestTable::new(hands, HEALTHY).then("0:re HT DJ D9")), "AD");
    let hands = [NORMAL[1], NORMAL[0], NORMAL[3], NORMAL[2]];
    assert_eq!(choice("rules", TestTable::new(hands, HEALTHY).then("0:re HT D9 D9")), "JD");
}

#[test]
fn the_database_counts_the_tricks_that_a_card_wins() {
    let mut game = TestTable::new(NORMAL, HEALTHY).then("S9 SK");
    // The last seat could play any unseen card, and only the trumps beat the ace.
    let unseen = game.view().unseen().0;
    let plain = (unseen.kinds() & !Rules::default().order(Contract::Normal).trumps).count_ones();
    let (card, explanation) = decide("tricks:by=tricks", game.view());
    assert_eq!(card, "AS");
    assert_eq!(explanation.candidates, [("AS".into(), plain.into()), ("KS".into(), 0.0)]);
    // With open hands it must follow with the ten or the nine, which makes 25 or 15 eyes.
    for seat in [0, 1, 3].map(seat) {
        let cards = game.state.hand(seat);
        game.views[2].observe(&Event::Cards { seat, cards }).unwrap();
    }
    assert_eq!(decide("open-tricks", game.view()).1.candidates[0], ("AS".into(), 40.0));
}

#[test]
fn the_forests_look_as_far_as_they_are_told_and_can_afford() {
    let mut rng = BotRng::seeded(1);
    let mut depth = |strategy: &str, cards| loop {
        let referee = random_position(&Rules::default(), Contract::Normal, cards, &mut rng);
        let is_own_turn = referee.state().table().turn() == seat(0);
        let reason = is_own_turn.then(|| decide(strategy, referee.view(seat(0))).1.reason);
        if let Some((_, depth)) = reason.unwrap_or_default().split_once("depth of ") {
            break depth.parse::<u8>().unwrap();
        }
    };
    let wished: Vec<u8> = (0..11).map(|trick| depth("open-forest", 4 * trick)).collect();
    assert_eq!(wished, [1, 2, 3, 4, 5, 6, 6, 5, 4, 3, 2]);
    assert_eq!(depth("open-forest:depth=2", 24), 2);
    assert_eq!([depth("forest", 0), depth("forest", 40)], [1, 2]);
    assert_eq!([depth("forest:leaves=1", 36), depth("forest:depth=2,leaves=0", 31)], [1, 2]);
}

#[test]
fn the_fair_forest_values_a_sure_trick_by_its_eyes() {
    let mut game = TestTable::new(NORMAL, HEALTHY).then("0:re 1:no90 D9 DK DA");
    let (_, explanation) = decide("forest:depth=1", game.view());
    // The fox is its partner's, so every card stays with its side.
    assert_eq!(explanation.candidates[0], ("TD".into(), 25.0));
}

fn share(deals: &[Hands], holds: impl Fn(&Hands) -> bool) -> f64 {
    deals.iter().filter(|hands| holds(hands)).count() as f64 / deals.len() as f64
}

fn has_queen(hands: &Hands, index: usize) -> bool {
    Hand(hands[seat(index)]).club_queens() > 0
}

#[test]
fn sampled_deals_fit_the_voids_the_reservations_and_the_announcements() {
    let (agent, mut rng) = (AGENT.get().unwrap(), BotRng::seeded(1));
    let mut draw = |view: &View| {
        let mut deals = PossibleDeals::new(view).unwrap();
        let mut all: Vec<Hands> = (0..200).map(|_| deals.draw(&mut rng)).collect();
        all.extend(
            Belief::new(view, &agent.policy, &agent.net)
                .unwrap()
                .sample(200, &mut rng)
                .iter()
                .map(|sampled| sampled.deal),
        );
        for hands in &all {
            let fits = |seat| hands[seat].len() as usize == view.table().hand_size(seat);
            assert!(Seat::all(SEATS).all(fits));
            assert_eq!(Hand(hands[seat(0)] + hands[seat(1)] + hands[seat(3)]), view.unseen());
        }
        all
    };
    let game = TestTable::new(NORMAL, HEALTHY).then("1:re 3:kontra CA C9 CK CK CT CA CT D9");
    let deals = draw(&game.views[2]);
    let club: Hand = "C9 CK CT CA".parse().unwrap();
    assert_eq!(share(&deals, |hands| has_queen(hands, 1) && !has_queen(hands, 3)), 1.0);
    assert_eq!(share(&deals, |hands| hands[seat(3)].count(club.0.kinds()) == 0), 1.0);
    for reservations in [MARRIAGE, "0:marriage 1:healthy 2:healthy 3:solo-diamonds"] {
        let deals = draw(&TestTable::new(MARRIED, reservations).views[2]);
        assert_eq!(share(&deals, |hands| Hand(hands[seat(0)]).club_queens() == 2), 1.0);
    }
}

#[test]
fn who_gives_a_fox_to_re_is_taken_for_re() {
    let (hands, agent) = ([NORMAL[1], NORMAL[2], NORMAL[3], NORMAL[0]], AGENT.get().unwrap());
    let chance = |last: &str| {
        let view = &TestTable::new(hands, HEALTHY).then("0:re HT DJ DK").then(last).views[2];
        let mut belief = Belief::new(view, &agent.policy, &agent.net).unwrap();
        let deals = belief.sample(2000, &mut BotRng::seeded(1));
        expectation(&deals, |hands| has_queen(hands, 3).into())
    };
    assert!(chance("DA") > 0.75 && chance("D9") < 0.45, "{} and {}", chance("DA"), chance("D9"));
}

#[test]
fn a_random_player_can_be_kept_quiet() {
    let mut start = TestTable::new(MARRIED, "");
    assert_eq!(decide("random:solos=false", start.view()).0, "marriage");
    let asked = &start.then(HEALTHY).views[1];
    assert_eq!(decide("random:announce=false", asked).0, Action::Decline.to_string());
}

#[test]
fn a_defender_expects_more_of_a_voluntary_solo_than_of_a_forced_one() {
    let agent = AGENT.get().unwrap();
    let trumps = |rules| {
        let mut game = TestTable::under(rules, SOLO_HANDS)
            .then("0:solo-spades 1:healthy 2:healthy 3:healthy HT");
        let order = rules.order(Contract::SpadesSolo);
        let mut belief = Belief::new(game.view(), &agent.policy, &agent.net).unwrap();
        expectation(&belief.sample(300, &mut BotRng::seeded(1)), |hands: &Hands| {
            hands[seat(0)].iter().filter(|&id| order.is_trump(id)).count() as f64
        })
    };
    let forced = Rules { owes_solo: SeatSet::only(seat(0)), forced_solo: true, ..Rules::default() };
    let (voluntary, forced) = (trumps(Rules::default()), trumps(forced));
    assert!(voluntary > 8.0 && voluntary > forced + 0.5, "{voluntary} {forced}");
}
