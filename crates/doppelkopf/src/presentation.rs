//! Doppelkopf for outside programs and for a person.

use ggzbot_core::cards::{Card, outline_trick};
use ggzbot_core::presentation::{
    EventDisplay, InputBinding, Names, Presentation, Prompt, Scene, ScoreEntry, ScoreRow, Tile,
    fields,
};
use ggzbot_core::{BySeat, Seat, SeatSet};
use ggzbot_formats::text::{join, to_json};

use crate::guide::GUIDE;
use crate::{Action, Contract, Deed, Doppelkopf, Event, Party, Rules, SEATS, Stage, View, words};

/// How the game is shown to a person and to an outside bot.
pub const PRESENTATION: Presentation<Doppelkopf> = Presentation {
    place: |view| (view.seat(), view.rules()),
    exam_rules: || [true, true, false].map(|nines| Rules { nines, ..Rules::default() }).into(),
    situations,
    outline,
    scene,
    event_display,
    prompt: |view, _| match view.table().stage() {
        Stage::Reserving => Prompt::new("Are you healthy, or do you reserve for a game?"),
        _ if view.table().window() != SeatSet::EMPTY => Prompt::fleeting("You may announce now."),
        _ => Prompt::new("Play a card."),
    },
    binding: |action, _| match *action {
        Action::Play(card) => InputBinding::tile(card.tile(false)),
        Action::Reserve(contract) => InputBinding::wager(words::game(contract)),
        Action::Announce(announcement) => {
            InputBinding::wager(words::announcement(announcement).to_lowercase())
        }
        Action::Healthy | Action::Decline => InputBinding::word(action),
    },
    guide: GUIDE,
};

/// Until the game is settled, the cards rank as in a normal one.
fn contract(view: &View) -> Contract {
    view.table().contract().unwrap_or(Contract::Normal)
}

fn outline(view: &View) -> String {
    let table = view.table();
    let stage = match table.stage() {
        Stage::Reserving | Stage::Declaring => "reserving",
        Stage::Playing => "playing",
        Stage::Over => "over",
    };
    let played_by = |seat| table.plays().filter(|play| play.0 == seat).map(|play| play.1).collect();
    let announced = |party| table.announced(party).map(|announcement| announcement.to_string());
    to_json(&fields! {
        seat: view.seat(),
        stage: stage,
        turn: table.turn(),
        hand: view.hand().sorted(contract(view)),
        game: table.contract().map(|contract| contract.to_string()),
        declarer: table.declarer(),
        parties: BySeat::<_, SEATS>::from_fn(|seat| view.party_of(seat)),
        announced: fields! { re: announced(Party::Re), kontra: announced(Party::Kontra) },
        trick: outline_trick(&table.trick(), table.turn(), SEATS),
        played: BySeat::<Vec<Card>, SEATS>::from_fn(played_by),
        eyes: BySeat::<_, SEATS>::from_fn(|seat| table.eyes(seat)),
        round: table.rules().tournament.then(|| fields! {
            deals_to_come: table.deals_to_come(),
            owes_solo: table.rules().owes_solo.iter().collect::<Vec<_>>(),
            totals: table.totals(),
        }),
    })
}

fn situations(view: &View) -> Vec<String> {
    let (table, seat) = (view.table(), view.seat());
    let Some(contract) = table.contract() else {
        let holds = if view.hand().club_queens() == 2 { " with both queens of clubs" } else { "" };
        return vec![format!("reserving{holds}")];
    };
    if table.window() != SeatSet::EMPTY {
        return vec!["it may announce out of turn".to_owned()];
    }
    let role = match view.party_of(seat) {
        _ if table.declarer() == Some(seat) => "as declarer",
        Some(Party::Re) => "as Re",
        Some(Party::Kontra) => "as Kontra",
        None => "with no party yet",
    };
    let deed = if table.trick().is_empty() { "leading" } else { "following" };
    let is_announced = Party::BOTH.iter().any(|&party| table.announced(party).is_some());
    let deck = if view.rules().nines { "with" } else { "without" };
    vec![
        format!("{deed} {role}"),
        format!("playing {contract} {role}"),
        format!("playing {} announcement", if is_announced { "after an" } else { "with no" }),
        format!("playing {deck} nines"),
    ]
}

fn tile(view: &View, card: Card) -> Tile {
    card.tile(view.rules().order(contract(view)).has_trump(card))
}

/// How the points of a finished deal come about.
fn breakdown(view: &View) -> Option<String> {
    let settlement = view.table().settlement()?;
    let share = |party: Party| {
        let [game, extra] =
            [settlement.game_points, settlement.extra_points].map(|points| points[party as usize]);
        format!("{party} {game} + {extra}")
    };
    Some(format!("Points for the game + extras: {}.", join(Party::BOTH.map(share), ", ")))
}

fn score_row(view: &View, names: &Names) -> Option<ScoreRow> {
    let (table, settlement) = (view.table(), view.table().settlement());
    let entry = |seat: Seat| ScoreEntry {
        side: names.of(seat),
        total: table.totals()[seat].into(),
        note: settlement.map(|own| format!("{:+}", own.points[seat.index()])).unwrap_or_default(),
    };
    let entries = (0..SEATS).map(|steps| entry(view.seat().after(steps, SEATS))).collect();
    let count = u64::from(table.standing().deals) + u64::from(settlement.is_some());
    view.rules().tournament.then_some(ScoreRow { count, entries })
}

fn scene(view: &View, names: &Names) -> Scene {
    let (table, hand) = (view.table(), view.hand().sorted(contract(view)));
    let caption = |seat| {
        let eyes =
            Some(table.eyes(seat)).filter(|&eyes| eyes > 0).map(|eyes| format!("{eyes} eyes"));
        join(eyes.into_iter().chain(words::caption(view, seat)), ", ")
    };
    Scene {
        score: breakdown(view).unwrap_or_default(),
        headline: words::headline(table, &|seat| names.of(seat)),
        captions: Seat::all(SEATS).map(caption).collect(),
        turn: match table.stage() {
            Stage::Declaring | Stage::Over => SeatSet::EMPTY,
            _ => SeatSet::only(table.turn()),
        },
        hand_sizes: Seat::all(SEATS).map(|seat| table.hand_size(seat)).collect(),
        pieces: Vec::new(),
        rows: Vec::new(),
        tiles: hand.into_iter().map(|card| tile(view, card)).collect(),
        board_width: None,
    }
}

fn event_display(event: &Event, view: &View, names: &Names) -> EventDisplay {
    let headline = || words::headline(view.table(), &|seat| names.of(seat));
    let (seat, deed) = match *event {
        Event::Acted { seat, deed } => match deed {
            Deed::Played(card) => return EventDisplay::lays(seat, vec![tile(view, card)]),
            Deed::Healthy => (seat, "is healthy".to_owned()),
            Deed::Reserved => (seat, "reserves".to_owned()),
            Deed::Declared(contract) => (seat, format!("declares: {}", words::game(contract))),
            Deed::Announced(_, announcement) => {
                (seat, format!("announces {}", words::announcement(announcement)))
            }
        },
        Event::Trick { winner } => return EventDisplay::takes(winner),
        Event::Scored { .. } => {
            let news = join([headline()].into_iter().chain(breakdown(view)), " ");
            return EventDisplay { scores: score_row(view, names), ..EventDisplay::news(news) };
        }
        Event::NewDeal { .. } => {
            return EventDisplay {
                scores: score_row(view, names),
                ..EventDisplay::new_deal(headline())
            };
        }
        Event::Snapshot(_) => {
            return EventDisplay { scores: score_row(view, names), ..EventDisplay::default() };
        }
        _ => return EventDisplay::default(),
    };
    EventDisplay::news(format!("{} {deed}.", names.of(seat)))
}
