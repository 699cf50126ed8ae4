//! Spades for outside programs and for a person.

use ggzbot_core::cards::{Card, CardSet, Suit, outline_cards, outline_trick, team};
use ggzbot_core::presentation::{
    EventDisplay, InputBinding, Names, Presentation, Prompt, Scene, ScoreEntry, ScoreRow, Tile,
    counted, fields,
};
use ggzbot_core::{BySeat, Seat, SeatSet};
use ggzbot_formats::text::{join, to_json};

use crate::guide::GUIDE;
use crate::{Action, Event, Rules, SEATS, Spades, Stage, View};

/// How the game shows itself to people and outside bots.
pub const PRESENTATION: Presentation<Spades> = Presentation {
    place: |view| (view.seat(), view.rules()),
    exam_rules: || {
        let usual = Rules { max_hands: 2, ..Rules::default() };
        vec![
            Rules { max_hands: 16, low_score_loses: false, ..usual },
            usual,
            Rules { double_nil: 200, ..usual },
            Rules { open_hands: true, ..usual },
        ]
    },
    situations,
    outline,
    scene,
    event_display,
    prompt: |view, _| match view.table().stage() {
        Stage::Playing => Prompt::new("Play a card."),
        _ if view.hand().is_empty() => Prompt::new("Bid blind nil, or look at your cards."),
        _ => {
            Prompt { detail: nil_terms(view.rules()), ..Prompt::new("How many tricks do you bid?") }
        }
    },
    binding: |action, _| match *action {
        Action::Play(card) => InputBinding::tile(tile(card)),
        Action::Bid(bid) if bid.is_nil() => InputBinding::wager(bid),
        _ => InputBinding::word(action),
    },
    guide: GUIDE,
};

fn nil_terms(rules: &Rules) -> String {
    let terms = format!("Unlike 0, nil bets {} points on taking none.", rules.nil_value);
    if rules.zero_bids && rules.nil_value > 0 { terms } else { String::new() }
}

fn outline(view: &View) -> String {
    let table = view.table();
    let cards: Vec<Card> = table.trick_plays().map(|(_, card)| card).collect();
    to_json(&fields! {
        seat: view.seat(),
        stage: table.stage(),
        hand: outline_cards(view.hand()),
        hands: BySeat::<_, SEATS>::from_fn(|seat| view.hands[seat].map(outline_cards)),
        bids: BySeat::<_, SEATS>::from_fn(|seat| table.bid(seat)),
        tricks: BySeat::<_, SEATS>::from_fn(|seat| table.tricks(seat)),
        trick: outline_trick(&cards, table.turn(), SEATS),
        played: BySeat::<_, SEATS>::from_fn(|seat| outline_cards(table.played_by(seat))),
        spades_broken: table.spades_broken(),
        scores: table.scores(),
        hands_played: table.hands_played(),
    })
}

fn situations(view: &View) -> Vec<String> {
    let (table, seat) = (view.table(), view.seat());
    if table.stage() != Stage::Playing {
        let earlier = Seat::all(SEATS).filter(|&other| table.bid(other).is_some()).count();
        return vec![match view.hand().is_empty() {
            true => "blind nil is on offer".to_owned(),
            false => format!("bidding after {}", counted(earlier, "other bid")),
        }];
    }
    let is_nil = |steps| table.bid(seat.after(steps, SEATS)).is_some_and(|bid| bid.is_nil());
    let role = match () {
        () if is_nil(0) => "with a nil",
        () if is_nil(2) => "for a partner's nil",
        () if is_nil(1) || is_nil(3) => "against a nil",
        () => "for a contract",
    };
    let verb = if table.trick().suit().is_none() { "leading" } else { "following" };
    let hands = view.rules().open_hands.then(|| "all hands are open".to_owned());
    [format!("{verb} {role}")].into_iter().chain(hands).collect()
}

fn tile(card: Card) -> Tile {
    card.tile(card.suit() == Suit::Spades)
}

fn tiles(cards: CardSet) -> Vec<Tile> {
    cards.iter().rev().map(tile).collect()
}

fn score(view: &View, names: &Names) -> String {
    let side = |seat: Seat| {
        let score = view.table().scores()[team(seat)];
        format!("{}: {} ({})", names.team(seat), score.points, counted(score.bags, "bag"))
    };
    join([0, 1].map(|steps| side(view.seat().after(steps, SEATS))), ", ")
}

/// `is_fresh` says whether the bids and tricks are still those of the hand that was scored.
fn score_row(view: &View, names: &Names, is_fresh: bool) -> ScoreRow {
    let table = view.table();
    let entry = |steps| {
        let seat = view.seat().after(steps, SEATS);
        let partners = [seat, seat.after(2, SEATS)];
        let bids = partners.iter().filter_map(|&seat| table.bid(seat));
        let bids = join(bids.map(|bid| InputBinding::word(bid).label), " + ");
        let tricks = join(partners.map(|seat| table.tricks(seat)), " + ");
        let score = table.scores()[team(seat)];
        let bags = counted(score.bags, "bag");
        let note = if is_fresh { format!("bid {bids}, took {tricks}, {bags}") } else { bags };
        ScoreEntry { side: names.team(seat), total: score.points.into(), note }
    };
    ScoreRow { count: table.hands_played().into(), entries: [0, 1].map(entry).into() }
}

fn scene(view: &View, names: &Names) -> Scene {
    let table = view.table();
    let caption = |seat| match table.bid(seat).map(InputBinding::word) {
        Some(bid) if table.stage() == Stage::Bidding => format!("bids {}", bid.label),
        Some(bid) => format!("bid {}, took {}", bid.label, table.tricks(seat)),
        None => String::new(),
    };
    let (hand, target) = (table.hands_played().saturating_add(1), table.rules().target_score);
    let goal = if target > 0 { format!(" of a game to {target}") } else { String::new() };
    let open = Seat::all(SEATS).filter(|&seat| seat != view.seat());
    Scene {
        score: score(view, names),
        headline: match table.stage() {
            Stage::Dealing | Stage::Over => String::new(),
            _ if table.spades_broken() => format!("Hand {hand}{goal}. Spades are broken."),
            _ => format!("Hand {hand}{goal}."),
        },
        captions: Seat::all(SEATS).map(caption).collect(),
        turn: match table.stage() {
            Stage::Dealing | Stage::Over => SeatSet::EMPTY,
            _ => SeatSet::only(table.turn()),
        },
        hand_sizes: Seat::all(SEATS).map(|seat| table.hand_size(seat)).collect(),
        pieces: Vec::new(),
        rows: open.filter_map(|seat| Some((names.of(seat), tiles(view.hand_of(seat)?)))).collect(),
        tiles: tiles(view.hand()),
        board_width: None,
    }
}

fn event_display(event: &Event, view: &View, names: &Names) -> EventDisplay {
    match *event {
        Event::NewHand { dealer, .. } => {
            EventDisplay::new_deal(format!("{} deals.", names.of(dealer)))
        }
        Event::Acted { seat, action: Action::Play(card) } => {
            EventDisplay::lays(seat, vec![tile(card)])
        }
        Event::Acted { seat, action: Action::Bid(bid) } => {
            let bid = InputBinding::word(bid).label;
            EventDisplay::news(format!("{} bids {bid}.", names.of(seat)))
        }
        Event::Trick { winner } => EventDisplay::takes(winner),
        Event::Scored { .. } => EventDisplay {
            scores: Some(score_row(view, names, true)),
            ..EventDisplay::news(format!("The hand is over: {}.", score(view, names)))
        },
        Event::Snapshot(_) => {
            let laid =
                view.table().trick_plays().map(|(seat, card)| (seat, vec![tile(card)])).collect();
            let tricks = Seat::all(SEATS).map(|seat| view.table().tricks(seat).into()).collect();
            let scores = Some(score_row(view, names, false));
            EventDisplay { clears: true, tricks, laid, scores, ..EventDisplay::default() }
        }
        Event::Cards { .. } | Event::Acted { action: Action::Look, .. } => EventDisplay::default(),
    }
}
