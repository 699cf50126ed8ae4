mod announcements;
mod play;
mod round;
mod scoring;

use ggzbot_core::{
    BotRng, DealSource, Game, Illegal, Next, Referee, SeatSet, Seed, Strategies, conformance,
};

use crate::*;

pub(super) fn seat(index: usize) -> Seat {
    Seat::new(index, SEATS).unwrap()
}

/// Seats 0 and 1 are Re.
pub(super) const NORMAL: [&str; SEATS] = [
    "HT CQ SQ CJ DA D9 CA CT SA S9 HA H9",
    "HT CQ HQ SJ DT DK CA C9 ST SK HK H9",
    "SQ DQ CJ HJ DJ DA CT CK SA SK HA C9",
    "HQ DQ SJ HJ DJ DT DK D9 CK ST S9 HK",
];
/// Seat 0 has both queens of clubs.
pub(super) const MARRIED: [&str; SEATS] = [
    "HT CQ CQ CJ DA D9 CA CT SA S9 HA H9",
    "HT SQ HQ SJ DT DK CA C9 ST SK HK H9",
    NORMAL[2],
    NORMAL[3],
];
pub(super) const HEALTHY: &str = "0:healthy 1:healthy 2:healthy 3:healthy";
pub(super) const MARRIAGE: &str = "0:marriage 1:healthy 2:healthy 3:healthy";

/// A deal with each seat's view.
#[derive(Clone)]
pub(super) struct TestTable {
    pub state: State,
    pub views: [View; SEATS],
}

fn tell(views: &mut [View; SEATS]) -> impl FnMut(SeatSet, &Event) {
    |seats, event| seats.iter().for_each(|seat| views[seat.index()].observe(event).unwrap())
}

impl TestTable {
    pub(super) fn under(rules: Rules, hands: [&str; SEATS]) -> Self {
        let mut views = [0, 1, 2, 3].map(|index| View::new(rules, seat(index)));
        let hands = hands.map(|hand| hand.parse().unwrap());
        let state = State::with_deal(&rules, hands, &mut tell(&mut views));
        Self { state: state.unwrap(), views }
    }

    pub(super) fn new(hands: [&str; SEATS], actions: &str) -> Self {
        Self::under(Rules::default(), hands).then(actions)
    }

    pub(super) fn then(mut self, actions: &str) -> Self {
        for action in actions.split_whitespace() {
            self.act(action).unwrap_or_else(|illegal| panic!("{action}: {illegal}"));
        }
        self
    }

    /// `SEAT:ACTION`, or a card for the seat whose turn it is. Whoever is in the way declines.
    pub(super) fn act(&mut self, text: &str) -> Result<(), Illegal> {
        let (actor, action) = match text.split_once(':') {
            Some((index, action)) => (seat(index.parse().unwrap()), action),
            None => (self.state.table().turn(), text),
        };
        while let Next::Window(asked) = self.state.next()
            && !asked.contains(actor)
        {
            self.apply(asked.first().unwrap(), Action::Decline)?;
        }
        self.apply(actor, action.parse().unwrap())
    }

    fn apply(&mut self, seat: Seat, action: Action) -> Result<(), Illegal> {
        Doppelkopf::apply(&mut self.state, seat, action, &mut tell(&mut self.views))
    }

    pub(super) fn refusal(&self, action: &str) -> &'static str {
        self.clone().act(action).unwrap_err().0
    }

    pub(super) fn allows(&self, action: &str) -> bool {
        self.clone().act(action).is_ok()
    }

    pub(super) fn table(&self) -> &Table {
        self.state.table()
    }

    /// That of the seat whose turn it is, once the others have declined.
    pub(super) fn view(&mut self) -> &View {
        while let Next::Window(asked) = self.state.next() {
            self.act(&format!("{}:decline", asked.first().unwrap())).unwrap();
        }
        &self.views[self.state.table().turn().index()]
    }
}

/// A referee after so many random cards of a game that seat 0 asks for, with no announcement.
pub(super) fn random_position(
    rules: &Rules,
    contract: Contract,
    cards: usize,
    rng: &mut BotRng,
) -> Referee<Doppelkopf> {
    let (deals, quiet) = (DealSource::new(Seed::new(rng.bits())), &mut |_: SeatSet, _: &Event| {});
    let mut referee =
        Referee::<Doppelkopf>::start(rules, deals, SeatSet::only(seat(0)), quiet).unwrap();
    while let Some(seat) = referee.next().seats().first() {
        let mut legal = referee.legal(seat);
        legal.retain(|action| match action {
            Action::Healthy => seat != Seat::FIRST || contract == Contract::Normal,
            Action::Reserve(asked) => seat == Seat::FIRST && *asked == contract,
            Action::Announce(_) => false,
            _ => true,
        });
        let action = *rng.pick(&legal).unwrap();
        if matches!(action, Action::Play(_)) && referee.state().table().plays().count() == cards {
            break;
        }
        referee.apply(seat, action, quiet).unwrap();
    }
    referee
}

#[test]
fn the_game_conforms_under_each_option() {
    let owes_solo: SeatSet = [seat(1), seat(3)].into_iter().collect();
    let quick = Strategies::<Doppelkopf>::new("random");
    for rules in [
        Rules { nines: false, second_ten_wins: true, ..Rules::default() },
        Rules { out_of_turn: false, first: seat(2), owes_solo, ..Rules::default() },
        Rules { first: seat(3), owes_solo, forced_solo: true, ..Rules::default() },
    ] {
        assert_eq!(conformance::check::<Doppelkopf>(&rules, &quick, Seed::new(2)), Ok(()));
    }
}

/// Random players reserve a solo in nearly every deal, so the suite sees few hidden parties.
#[test]
fn a_view_knows_no_wrong_party_and_resumes_whole() {
    let mut rng = BotRng::seeded(1);
    for cards in (0..48).cycle().take(300) {
        let referee = random_position(&Rules::default(), Contract::Normal, cards, &mut rng);
        let (all_seeing, view) = (referee.view(seat(0)), referee.view(seat(1)));
        for other in Seat::all(SEATS) {
            let truth = all_seeing.party_of(other);
            assert!(view.party_of(other).is_none_or(|party| Some(party) == truth));
        }
        let mut resumed = View::new(Rules::default(), seat(1));
        resumed.observe(&Doppelkopf::snapshot(referee.state(), seat(1))).unwrap();
        assert_eq!(&resumed, view);
    }
}

#[test]
fn a_view_refuses_what_cannot_be() {
    let game = TestTable::new(NORMAL, HEALTHY).then("CA CA CK CK 0:HT 1:HT");
    let played = |card: &str| Deed::Played(card.parse().unwrap());
    for (event, cause) in [
        (Event::Acted { seat: seat(2), deed: played("HT") }, "no hand holds that card"),
        (Event::Acted { seat: seat(2), deed: played("7S") }, "the deck has no such card"),
        (Event::Acted { seat: seat(1), deed: played("DA") }, "not that seat's turn"),
        (Event::Acted { seat: Seat::new(5, 8).unwrap(), deed: Deed::Reserved }, "no such seat"),
        (Event::Trick { winner: seat(2) }, "has not won"),
        (Event::Scored { points: [0; 4] }, "not over"),
        (Event::Cards { seat: seat(2), cards: NORMAL[2].parse().unwrap() }, "cannot hold"),
    ] {
        let refusal = game.views[3].clone().observe(&event).unwrap_err().0;
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn text_forms_read_as_people_write_them() {
    let forms = [("No 90", "no90"), ("60", "no60"), ("Hearts Solo", "solo-hearts"), ("h10", "TH")];
    for (text, form) in forms {
        assert_eq!(text.parse::<Action>().unwrap().to_string(), form);
    }
    assert_eq!("c9, HT.ht DA".parse::<Hand>().unwrap().to_string(), "TH TH AD 9C");
    assert!(["CQ CQ QC", "C8"].iter().all(|text| text.parse::<Hand>().is_err()));
    assert!(["solo", "solo-normal", "no", ""].iter().all(|text| text.parse::<Action>().is_err()));
}
