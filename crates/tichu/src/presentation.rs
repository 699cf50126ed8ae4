//! Tichu for outside programs and for a person.

use ggzbot_core::cards::team;
use ggzbot_core::presentation::{
    Colour, EventDisplay, InputBinding, Names, Presentation, Prompt, Scene, ScoreEntry, ScoreRow,
    Tile, counted, fields,
};
use ggzbot_core::{BySeat, Game, Seat, SeatSet};
use ggzbot_formats::text::{join, to_json};

use crate::card::rank_letter;
use crate::guide::GUIDE;
use crate::round::later;
use crate::{Action, Card, Combination, Event, Kind, Rules, SEATS, Stage, Tichu, View};

/// How the game is shown to a person and to an outside bot.
pub const PRESENTATION: Presentation<Tichu> = Presentation {
    place: |view| (view.seat(), view.rules()),
    exam_rules: || [6, 2].map(|max_rounds| Rules { max_rounds, ..Rules::default() }).into(),
    situations,
    outline,
    scene,
    event_display,
    prompt,
    binding,
    guide: GUIDE,
};

fn kind(play: Combination) -> &'static str {
    match play.kind() {
        Kind::Single => "single",
        Kind::Pair => "pair",
        Kind::Triple => "triple",
        Kind::FullHouse => "full_house",
        Kind::Stairs => "stairs",
        Kind::Straight => "straight",
        Kind::Bomb => "bomb",
    }
}

fn outline(view: &View) -> String {
    let (table, round) = (view.table(), view.table().round());
    let top = |(seat, play): (Seat, Combination)| {
        fields! { seat: seat, action: play, cards: play.cards(), kind: kind(play) }
    };
    to_json(&fields! {
        seat: view.seat(),
        stage: table.stage(),
        turn: table.turn(),
        hand: view.hand(),
        hand_sizes: BySeat::<_, SEATS>::from_fn(|seat| table.hand_size(seat)),
        given: view.given(),
        received: view.received(),
        calls: round.calls,
        top: table.top().map(top),
        wish: table.wish().map(|rank| rank_letter(rank.number())),
        trick: round.trick,
        played: table.played(),
        taken: round.taken,
        places: round.places,
        scores: table.scores(),
        round: table.round_number(),
    })
}

fn situations(view: &View) -> Vec<String> {
    let table = view.table();
    let stage = match (table.stage(), table.top()) {
        (Stage::Grand, _) => "grand Tichu is on offer".to_owned(),
        (Stage::Calling, _) => "Tichu is on offer before the exchange".to_owned(),
        (Stage::Exchange, _) => "exchanging".to_owned(),
        (Stage::Wishing, _) => "wishing".to_owned(),
        (Stage::Awarding, _) => "giving the dragon's trick away".to_owned(),
        (Stage::Closing, _) => "a trick is closing".to_owned(),
        _ if table.window().is_some() => "it may call or bomb out of turn".to_owned(),
        (_, Some((_, top))) => format!("following a play of the kind {}", kind(top)),
        (_, None) => "leading".to_owned(),
    };
    let may_bomb = Tichu::legal_actions(view).iter().any(Action::is_bomb);
    let is_out = |steps| table.hand_size(later(view.seat(), steps)) == 0;
    let further = [
        ("a wish is open", table.wish().is_some()),
        ("it has called", table.call(view.seat()).is_some()),
        ("it can bomb out of turn", table.window().is_some() && may_bomb),
        ("it can bomb in turn", table.window().is_none() && may_bomb),
        ("its partner is out", is_out(2)),
        ("an opponent is out", is_out(1) || is_out(3)),
    ];
    let further = further.into_iter().filter(|(_, holds)| *holds).map(|(text, _)| text.to_owned());
    [stage].into_iter().chain(further).collect()
}

fn rank_name(height: u8) -> String {
    rank_letter(height).to_string().replace('T', "10")
}

fn tile(card: Card) -> Tile {
    let name = card.to_string();
    let (face, colour) = match card {
        Card::DOG => ("Dog".to_owned(), Colour::Purple),
        Card::MAH_JONG => ("Mah".to_owned(), Colour::Purple),
        Card::PHOENIX => ("Phx".to_owned(), Colour::Purple),
        Card::DRAGON => ("Drg".to_owned(), Colour::Purple),
        _ => {
            let colours = [Colour::Red, Colour::Green, Colour::Blue, Colour::Black];
            (name.replace('T', "10"), colours[usize::from(card.number()) % colours.len()])
        }
    };
    Tile { name, face, colour, is_trump: false }
}

fn laid(play: Combination) -> Vec<Tile> {
    let named = |card| match play.phoenix().filter(|_| card == Card::PHOENIX) {
        Some(rank) => Tile { name: format!("{card}={}", rank_letter(rank.number())), ..tile(card) },
        None => tile(card),
    };
    play.in_order().into_iter().map(named).collect()
}

/// Without the suits.
fn label(play: Combination) -> String {
    let name = |card: Card| match (card.rank(), play.phoenix()) {
        (Some(rank), _) => rank_name(rank.number()),
        (None, Some(rank)) if card == Card::PHOENIX => format!("Phx={}", rank_name(rank.number())),
        (None, _) => tile(card).face,
    };
    let bomb = if play.kind() == Kind::Bomb { "bomb " } else { "" };
    format!("{bomb}{}", join(play.in_order().into_iter().map(name), " "))
}

fn binding(action: &Action, names: &Names) -> InputBinding {
    let names_of = |cards: &[Card]| cards.iter().map(Card::to_string).collect();
    match *action {
        Action::Play(play) => InputBinding {
            is_wager: action.is_bomb(),
            ..InputBinding::of(label(play), names_of(&play.in_order()))
        },
        Action::Give(cards) => {
            let label = format!("give {}", join(cards.map(|card| tile(card).face), " "));
            InputBinding { is_ordered: true, ..InputBinding::of(label, names_of(&cards)) }
        }
        Action::Wish(rank) => {
            InputBinding::word(rank.map_or("none".into(), |rank| rank_name(rank.number())))
        }
        Action::Award(seat) => InputBinding::of(names.of(seat), Vec::new()),
        Action::Call(_) => InputBinding::wager(action),
        Action::Decline | Action::Pass => InputBinding::word(action),
    }
}

fn by_team(view: &View, names: &Names, points: [i32; 2]) -> String {
    let seats = [0, 1].map(|steps| later(view.seat(), steps));
    join(seats.map(|seat| format!("{}: {}", names.team(seat), points[team(seat)])), ", ")
}

/// `points` are those of the round that has just ended.
fn score_row(view: &View, names: &Names, points: Option<[i32; 2]>) -> ScoreRow {
    let table = view.table();
    let entry = |seat| ScoreEntry {
        side: names.team(seat),
        total: table.scores()[team(seat)].into(),
        note: points.map(|points| format!("{:+}", points[team(seat)])).unwrap_or_default(),
    };
    let count = table.round_number().saturating_sub((table.stage() != Stage::Over).into()).into();
    ScoreRow { count, entries: [0, 1].map(|steps| entry(later(view.seat(), steps))).into() }
}

fn scene(view: &View, names: &Names) -> Scene {
    let (table, round) = (view.table(), view.table().round());
    let caption = |seat| {
        let standing = match round.places[seat] {
            0 => counted(table.hand_size(seat), "card"),
            place => format!("out {}", ["first", "second", "third"][usize::from(place - 1).min(2)]),
        };
        let call = table.call(seat).map(|call| call.to_string());
        join([standing].into_iter().chain(call), ", ")
    };
    let wish = table.wish().map(|rank| format!("The wish is {}.", rank_name(rank.number())));
    let trick = table.top().map(|_| format!("The trick has {} points.", round.trick.points()));
    let sentences =
        [format!("Round {}.", table.round_number())].into_iter().chain(trick).chain(wish);
    Scene {
        score: by_team(view, names, table.scores()),
        headline: join(sentences, " "),
        captions: Seat::all(SEATS).map(caption).collect(),
        turn: table.turn().map_or(SeatSet::EMPTY, SeatSet::only),
        hand_sizes: Seat::all(SEATS).map(|seat| table.hand_size(seat)).collect(),
        pieces: Vec::new(),
        rows: Vec::new(),
        tiles: view.hand().iter().map(tile).collect(),
        board_width: None,
    }
}

fn event_display(event: &Event, view: &View, names: &Names) -> EventDisplay {
    let exchanged = |cards: [Card; 3], way: &str| {
        let each = |(steps, card)| {
            format!("{} {way} {}", tile(card).face, names.of(later(view.seat(), steps)))
        };
        join((1..).zip(cards).map(each), ", ")
    };
    let (seat, text) = match *event {
        Event::Acted { seat, action } => match action {
            Action::Play(play) => return EventDisplay::lays(seat, laid(play)),
            Action::Pass => return EventDisplay::lays(seat, Vec::new()),
            Action::Decline => return EventDisplay::default(),
            Action::Call(call) => (seat, format!("calls {call}")),
            Action::Give(cards) => (seat, format!("gives {}", exchanged(cards, "to"))),
            Action::Wish(None) => (seat, "makes no wish".to_owned()),
            Action::Wish(Some(rank)) => (seat, format!("wishes for {}", rank_name(rank.number()))),
            Action::Award(to) => (seat, format!("gives the dragon's trick to {}", names.of(to))),
        },
        Event::Received { seat, cards } => (seat, format!("gets {}", exchanged(cards, "from"))),
        Event::Opens { leader } => (leader, "has the Mah Jong".to_owned()),
        Event::Trick { owner, .. } => return EventDisplay::takes(owner),
        Event::Scored { points } => {
            let scores = Some(score_row(view, names, Some(points)));
            let news = format!("The round is over. {}.", by_team(view, names, points));
            return EventDisplay { scores, ..EventDisplay::news(news) };
        }
        Event::Round { number } => {
            return EventDisplay::new_deal(format!("Round {number} is dealt."));
        }
        Event::Snapshot(_) => {
            let scores = Some(score_row(view, names, None));
            return EventDisplay { clears: true, scores, ..EventDisplay::default() };
        }
        Event::Cards { .. } | Event::Closed => return EventDisplay::default(),
    };
    EventDisplay::news(format!("{} {text}.", names.of(seat)))
}

fn chance(view: &View) -> &'static str {
    let legal = Tichu::legal_actions(view);
    let may_bomb = legal.iter().any(|action| matches!(action, Action::Play(_)));
    match (legal.iter().any(|action| matches!(action, Action::Call(_))), may_bomb) {
        (true, true) => "Call Tichu, or bomb?",
        (true, false) => "Call Tichu now?",
        (false, _) => "Bomb now?",
    }
}

fn prompt(view: &View, names: &Names) -> Prompt {
    let table = view.table();
    let [next, partner, last] = [1, 2, 3].map(|steps| names.of(later(view.seat(), steps)));
    let prompt = match (table.stage(), table.top()) {
        (Stage::Grand, _) => Prompt::new("Do you call grand Tichu on these eight cards?"),
        (Stage::Calling, _) => Prompt::new("Do you call Tichu before the exchange?"),
        (Stage::Exchange, _) => {
            let text =
                format!("Choose a card each for {next}, your partner {partner}, and {last}.");
            Prompt { slots: vec![next, partner, last], ..Prompt::new(text) }
        }
        _ if table.window().is_some() => Prompt::fleeting(chance(view)),
        (Stage::Wishing, _) => Prompt::new("Which rank do you wish for?"),
        (Stage::Awarding, _) => Prompt::new("Who gets the dragon's trick?"),
        (_, Some((seat, play))) => {
            let kind = kind(play).replace('_', " ");
            let cards = label(play).replace("bomb ", "");
            Prompt::new(format!("To beat: the {kind} of {}, {cards}.", names.of(seat)))
        }
        (_, None) => Prompt::new("You lead."),
    };
    Prompt { combines_tiles: true, ..prompt }
}
