use super::layout::{card_at, cards_at, matadors};
use super::play::{Play, trail_of};
use super::scoring::Takings;
use super::*;
use crate::game::{BotRng, BySeat, Referee, SeatSet, Seed, Verdict, conformance};

pub(super) fn cards(text: &str) -> CardSet {
    text.parse().unwrap()
}

pub(super) fn seat(index: usize) -> Seat {
    Seat::new(index, SEATS).unwrap()
}

/// A deal with each seat's view.
pub(super) struct Sitting {
    pub state: State,
    pub views: [View; SEATS],
}

impl Sitting {
    /// The skat is QD and KD.
    pub(super) const HANDS: [&str; SEATS] = [
        "JC JS AC TC KC QC 9C AS TS 7H",
        "JH 8C 7C KS QS 9S AH TH 7D 8D",
        "JD 8S 7S KH QH 9H 8H AD TD 9D",
    ];

    pub(super) fn new(hands: [&str; SEATS], actions: &str) -> Self {
        let mut views = [0, 1, 2].map(|it| Skat::sit(&Rules::default(), seat(it)));
        let state = State::with_deal(&Rules::default(), hands.map(cards), &mut tell(&mut views));
        let mut sitting = Self { state: state.unwrap(), views };
        actions.split_whitespace().for_each(|action| sitting.act(action).unwrap());
        sitting
    }

    pub(super) fn act(&mut self, action: &str) -> Result<(), Illegal> {
        let turn = self.state.table().turn();
        self.state.apply(turn, action.parse().unwrap(), &mut tell(&mut self.views))
    }

    pub(super) fn view(&self) -> &View {
        &self.views[self.state.table().turn().index()]
    }
}

fn tell(views: &mut [View; SEATS]) -> impl FnMut(SeatSet, &Event) {
    |seats, event| seats.iter().for_each(|it| views[it.index()].observe(event).unwrap())
}

fn refusal(actions: &str, last: &str) -> &'static str {
    Sitting::new(Sitting::HANDS, actions).act(last).unwrap_err().0
}

#[test]
fn the_ladder_holds_every_value_that_a_game_can_have() {
    let multiples = |kind: Kind, most: u16| (2..=most).map(move |level| level * kind.base());
    let suits = Kind::ALL[..4].iter().flat_map(|&kind| multiples(kind, 18));
    let values: std::collections::BTreeSet<u16> =
        suits.chain(multiples(Kind::Grand, 11)).chain([23, 35, 46, 59]).collect();
    assert!(values.into_iter().eq(LADDER));
}

#[test]
fn the_auction_goes_to_the_last_who_stays() {
    for (calls, winner, bid) in [
        ("pass pass pass", None, 0),
        ("pass pass 18", Some(0), 18),
        ("pass 18 pass", Some(2), 18),
        ("18 pass pass", Some(1), 18),
        ("18 hold pass pass", Some(0), 18),
        ("18 hold 30 pass 33 hold pass", Some(1), 33),
        ("264 hold pass pass", Some(0), 264),
    ] {
        let auction = *Sitting::new(Sitting::HANDS, calls).state.table().auction();
        assert_eq!(
            (auction.turn(), auction.declarer(), auction.bid()),
            (None, winner.map(seat), bid)
        );
    }
}

#[test]
fn a_refusal_names_the_rule() {
    for (actions, last, reason) in [
        ("", "hold", "no bid to hold"),
        ("", "19", "no game has that value"),
        ("20 hold", "20", "higher than the last"),
        ("18", "20", "hold or pass"),
        ("pass pass 18", "clubs", "pick up the skat or declare a hand game"),
        ("pass pass 36", "null_hand", "worth less than the bid"),
        ("pass pass 18 pick_up discard:KD", "clubs", "must discard two"),
        ("pass pass 18 pick_up", "discard:AD", "does not hold"),
        ("pass pass 18 pick_up discard:KD discard:QD", "discard:7H", "must declare"),
        ("pass pass 18 pick_up discard:KD discard:QD", "clubs_hand", "has picked up"),
        ("pass pass 24 pick_up discard:KD discard:QD", "null", "worth less than the bid"),
        ("pass pass 18 clubs_hand JS", "KS", "follow suit"),
        ("pass pass 18 null_hand JS", "JH", "follow suit"),
    ] {
        assert!(refusal(actions, last).contains(reason), "{last}: {}", refusal(actions, last));
    }
    assert!(
        "clubs_ouvert".parse::<Action>().is_err() && "null_hand_schwarz".parse::<Action>().is_err()
    );
}

#[test]
fn matadors_run_from_the_top() {
    for (kind, hand, expected) in [
        ("clubs", "JC JS JD", 2),
        ("clubs", "JH AC", -2),
        ("hearts", "JC JS JH JD AH TH KH QH 9H 8H 7H", 11),
        ("hearts", "AC", -11),
        ("hearts", "TH", -5),
        ("grand", "JC JS JH JD AC", 4),
        ("grand", "AC", -4),
        ("null", "JC", 0),
    ] {
        assert_eq!(matadors(kind.parse().unwrap(), cards(hand)), expected, "{kind} {hand}");
    }
}

#[test]
fn games_are_worth_what_the_rules_say() {
    for (contract, bid, matadors, points, tricks, value) in [
        ("clubs", 18, 1, 61, 5, 24),
        ("clubs", 18, -1, 60, 5, -48),
        ("clubs", 18, 1, 89, 8, 24),
        ("clubs", 18, 1, 90, 8, 36),
        ("clubs", 18, 1, 31, 2, -48),
        ("clubs", 18, 1, 30, 2, -72),
        ("clubs", 18, 1, 120, 9, 36),
        ("clubs", 18, 1, 120, 10, 48),
        ("clubs", 18, 1, 21, 0, -96),
        ("hearts_hand", 18, 2, 60, 5, -80),
        ("hearts_hand_schneider", 18, 2, 89, 8, -120),
        ("hearts_hand_schneider", 18, 2, 0, 0, -120),
        ("hearts_hand_schneider", 18, 2, 120, 10, 70),
        ("hearts_hand_schwarz", 18, 2, 120, 9, -160),
        ("grand_hand_ouvert", 18, 4, 120, 10, 264),
        ("spades", 30, 1, 75, 7, -66),
        ("spades", 30, 1, 90, 7, 33),
        ("spades", 50, 1, 10, 1, -110),
        ("null", 23, 0, 0, 0, 23),
        ("null_ouvert", 23, 0, 0, 1, -92),
        ("null_hand_ouvert", 59, 0, 21, 0, 59),
    ] {
        let takings = Takings { points, tricks, is_counted_out: true };
        let settlement = Settlement::new(contract.parse().unwrap(), bid, matadors, takings);
        assert_eq!(settlement.value, value, "{contract} at {bid} with {points}");
    }
}

#[test]
fn a_broken_promise_ends_the_game_and_pays_the_defenders() {
    for (actions, value) in [("null_hand AC 7C JD", -70), ("clubs_hand_schwarz 7H AH 8H", -192)] {
        let outcome =
            Sitting::new(Sitting::HANDS, &format!("pass pass 18 {actions}")).state.outcome();
        assert_eq!([0, 1, 2].map(|it| outcome.points(seat(it))), [value - 50, 40, 40]);
        assert_eq!([0, 1].map(|it| outcome.verdict(seat(it))), [Verdict::Loss, Verdict::Win]);
    }
    assert_eq!(
        scoring::list_points(&Rules { table_of_four: true, ..Rules::default() }, -46),
        (-96, 30)
    );
}

#[test]
fn defenders_see_an_ouvert_but_no_skat_and_no_discard() {
    let sitting =
        Sitting::new(Sitting::HANDS, "pass pass 18 pick_up discard:AC discard:AS null_ouvert");
    assert_eq!(sitting.views[0].skat(), Some(cards("AC AS")));
    assert_eq!(sitting.views[1].hand_of(seat(0)), Some(sitting.state.hand(seat(0))));
    assert_eq!(sitting.views[1].unseen(), sitting.state.hand(seat(2)) | cards("AC AS"));
    assert_eq!(Sitting::new(Sitting::HANDS, "pass pass 18 grand_hand").views[0].skat(), None);
}

#[test]
fn a_view_refuses_what_cannot_be() {
    let view = Sitting::new(Sitting::HANDS, "pass pass 18 grand_hand").views[1].clone();
    let acted = |by, action: &str| Event::Acted { seat: seat(by), action: action.parse().unwrap() };
    let snapshot = |hand| {
        let hands = BySeat([None, Some(cards(hand)), None]);
        Event::Snapshot(Box::new(Snapshot { actions: Vec::new(), hands, skat: None }))
    };
    for event in [
        acted(0, "AH"),
        acted(0, "2H"),
        acted(2, "AD"),
        Event::Trick { winner: seat(0) },
        Event::Scored { value: 0 },
        Event::PickedUp { cards: cards("KD QD") },
        Event::Skat { cards: cards("KD AH") },
        Event::Cards { seat: seat(2), cards: cards(Sitting::HANDS[1]) },
        snapshot("AH TH"),
    ] {
        assert!(view.clone().observe(&event).is_err(), "{event:?}");
    }
}

#[test]
fn it_conforms_with_jump_bids_too() {
    assert_eq!(conformance::check(&Rules::default(), &strategies(), Seed::new(2)), Ok(()));
}

/// The referee works on cards and the searches on spots, so each checks the other.
#[test]
fn snapshots_and_playouts_agree_with_the_referee_at_every_step() {
    let mut rng = BotRng::new(Seed::new(1));
    for number in 0..300 {
        let (rules, deals) = (Skat::match_rules(), DealSource::new(Seed::new(number)));
        let mut unheard = |_: SeatSet, _: &Event| {};
        let mut referee =
            Referee::<Skat>::start(&rules, deals, SeatSet::EMPTY, &mut unheard).unwrap();
        while let Next::Turn(turn) = referee.next() {
            let legal = referee.legal(turn);
            let action = if legal[0] == Action::PickUp && number % 2 == 0 {
                legal[0]
            } else {
                *rng.pick(&legal).unwrap()
            };
            referee.apply(turn, action, &mut unheard).unwrap();
            let state = referee.state();
            for seat in Seat::all(SEATS) {
                let mut view = Skat::sit(&rules, seat);
                view.observe(&Skat::snapshot(state, seat)).unwrap();
                assert_eq!(&view, referee.view(seat));
            }
            let (Some(game), Some(trail)) = (state.table().game(), trail_of(referee.view(turn)))
            else {
                continue;
            };
            let play = Play {
                trail,
                ..Play::new(game, BySeat::from_fn(|it| state.hand(it)), state.skat())
            };
            let (table, kind) = (state.table(), game.1.kind());
            assert_eq!(trail.is_over(), table.stage() == Stage::Over);
            if let Some(settlement) = state.settlement() {
                assert_eq!(play.settle(table.auction().bid()).value, settlement.value);
            } else {
                assert_eq!(cards_at(kind, play.legal()), table.playable(state.hand(table.turn())));
                assert!(state.hand(table.turn()).contains(card_at(kind, play.choices().ilog2())));
            }
        }
    }
}
