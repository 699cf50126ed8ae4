use super::*;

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
        let auction = *TestTable::after(calls).state.table().auction();
        assert_eq!((auction.turn(), auction.bid()), (None, bid));
        assert_eq!(auction.declarer(), winner.map(seat));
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
        let refusal = TestTable::after(actions).act(last).unwrap_err().0;
        assert!(refusal.contains(reason), "{last}: {refusal}");
    }
    assert!("clubs_ouvert".parse::<Action>().is_err());
    assert!("null_hand_schwarz".parse::<Action>().is_err());
}

#[test]
fn defenders_see_an_ouvert_but_no_skat_and_no_discard() {
    let game = TestTable::after("pass pass 18 pick_up discard:AC discard:AS null_ouvert");
    assert_eq!(game.views[0].skat(), Some(cards("AC AS")));
    assert_eq!(game.views[1].hand_of(seat(0)), Some(game.state.hand(seat(0))));
    assert_eq!(game.views[1].unseen(), game.state.hand(seat(2)) | cards("AC AS"));
    assert_eq!(TestTable::after("pass pass 18 grand_hand").views[0].skat(), None);
}

#[test]
fn a_view_refuses_what_cannot_be() {
    let view = TestTable::after("pass pass 18 grand_hand").views[1].clone();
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
        Event::Cards { seat: seat(2), cards: cards(TestTable::HANDS[1]) },
        snapshot("AH TH"),
    ] {
        assert!(view.clone().observe(&event).is_err(), "{event:?}");
    }
}
