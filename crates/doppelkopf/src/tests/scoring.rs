use super::*;
use crate::public_state::PublicState;
use crate::scoring::{PlayResult, Score};

/// The game points of Re and Kontra. A level is 1 for Re or Kontra, up to 5 for schwarz.
fn points(re_eyes: u8, levels: [u8; 2]) -> [i32; 2] {
    let eyes = [re_eyes, ALL_EYES - re_eyes];
    let result = PlayResult { eyes, has_trick: eyes.map(|eyes| eyes > 0), levels };
    result.game_points(result.winner())
}

#[test]
fn game_points_follow_the_tournament_rules() {
    for (re_eyes, levels, expected) in [
        (121, [0, 0], [1, 0]),
        (120, [0, 0], [0, 1]),
        (120, [1, 1], [0, 5]),
        (120, [0, 1], [3, 0]),
        (150, [1, 0], [3, 0]),
        (151, [2, 0], [5, 0]),
        (150, [2, 0], [0, 4]),
        (120, [2, 1], [0, 7]),
        (180, [3, 0], [0, 5]),
        (149, [3, 0], [0, 6]),
        (210, [5, 0], [0, 8]),
        (240, [5, 1], [13, 0]),
        (29, [0, 0], [0, 4]),
        // Both deny and both fail.
        (130, [2, 2], [1, 0]),
        (160, [3, 4], [4, 0]),
    ] {
        assert_eq!(points(re_eyes, levels), expected, "{re_eyes} eyes at {levels:?}");
    }
}

#[test]
fn a_trick_of_four_nines_defeats_schwarz() {
    let result = |levels| PlayResult { eyes: [240, 0], has_trick: [true; 2], levels };
    assert_eq!(result([5, 0]).winner(), Some(Party::Kontra));
    assert_eq!(result([0, 0]).game_points(Some(Party::Re)), [4, 0]);
}

/// The extra points if a deal that Re wins ends with these tricks, led by seat 0.
fn extras(contract: Contract, re: u8, cards: &str) -> [i32; 2] {
    let mut public = PublicState::new(&Rules::default(), contract, seat(0));
    (public.done, public.eyes[seat(0)]) = (public.size - cards.split(' ').count() as u8 / 4, 130);
    for card in cards.split(' ') {
        public.advance(public.order.card_id(card.parse().unwrap()).unwrap());
    }
    Score::new(&public, re).settlement().extra_points
}

#[test]
fn each_fox_of_an_opponent_counts_and_none_of_a_partner() {
    assert_eq!(extras(Contract::Normal, 0b0011, "HT D9 DA DA"), [2, 0]);
    assert_eq!(extras(Contract::Normal, 0b0011, "HT DA DA D9"), [1, 0]);
    assert_eq!(extras(Contract::Normal, 0b0101, "DA DK DA SQ"), [0, 2]);
    assert_eq!(extras(Contract::Normal, 0b0011, "HT DT DA DT"), [2, 0]);
}

#[test]
fn karlchen_must_win_the_last_trick() {
    assert_eq!(extras(Contract::Normal, 0b0011, "D9 SJ CJ CJ"), [0, 1]);
    assert_eq!(extras(Contract::Normal, 0b0011, "DQ D9 CJ DK"), [0, 0]);
    assert_eq!(extras(Contract::Normal, 0b0011, "CJ D9 D9 DK C9 C9 CK CK"), [0, 0]);
}

#[test]
fn a_lone_player_gets_three_times_the_points_and_nobody_an_extra() {
    assert_eq!(extras(Contract::Normal, 0b0001, "CJ DA DA DT"), [0, 0]);
    assert_eq!(extras(Contract::DiamondsSolo, 0b0001, "HT DA DA DT"), [0, 0]);
    let mut game = TestTable::new(MARRIED, HEALTHY);
    while game.table().stage() == Stage::Playing {
        let legal = Doppelkopf::legal_actions(game.view());
        game.act(&legal[0].to_string()).unwrap();
    }
    let Settlement { re_seats, points: [own, others @ ..], .. } =
        game.table().settlement().unwrap();
    assert!(own != 0 && others == [-own / 3; 3] && re_seats == SeatSet::only(seat(0)));
}
