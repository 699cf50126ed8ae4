//! Skat for outside programs and for a person.

use ggzbot_core::cards::{CardSet, outline_cards, outline_trick};
use ggzbot_core::presentation::{
    EventDisplay, InputBinding, Names, Presentation, Prompt, Scene, Tile, counted, fields,
};
use ggzbot_core::{BySeat, Game, Seat, SeatSet};
use ggzbot_formats::text::{join, to_json};

use crate::guide::GUIDE;
use crate::layout::matadors;
use crate::transcript::POSITIONS;
use crate::{
    Action, Announcement, Contract, Event, Kind, Rules, SEATS, Skat, Stage, TRICKS, View, points,
    words,
};

/// How the game is shown to a person and to an outside bot.
pub const PRESENTATION: Presentation<Skat> = Presentation {
    place: |view| (view.seat(), view.rules()),
    exam_rules: || vec![Skat::match_rules(), Skat::match_rules(), Rules::default()],
    situations,
    outline,
    scene,
    event_display,
    prompt,
    binding: |action, _| match *action {
        Action::Play(card) | Action::Discard(card) => InputBinding::tile(card.tile(false)),
        Action::Declare(contract) if contract.announcement() != Announcement::Nothing => {
            InputBinding::wager(action).in_menu(contract.kind())
        }
        Action::Declare(contract) => InputBinding::word(action).in_menu(contract.kind()),
        Action::Bid(_) => InputBinding::word(action).in_menu("bid"),
        _ => InputBinding::word(action),
    },
    guide: GUIDE,
};

fn outline(view: &View) -> String {
    let (table, auction) = (view.table(), view.table().auction());
    to_json(&fields! {
        seat: view.seat(),
        stage: table.stage(),
        hand: outline_cards(view.hand()),
        hands: BySeat::<_, SEATS>::from_fn(|seat| view.hand_of(seat).map(outline_cards)),
        skat: view.skat().map(outline_cards),
        bid: auction.bid(),
        bids: BySeat::<_, SEATS>::from_fn(|seat| auction.highest(seat)),
        passed: BySeat::<_, SEATS>::from_fn(|seat| auction.has_passed(seat)),
        declarer: auction.declarer(),
        game: table.contract().map(|contract| contract.to_string()),
        trick: outline_trick(table.trick(), table.turn(), SEATS),
        played: BySeat::<_, SEATS>::from_fn(|seat| outline_cards(table.played_by(seat))),
        points: table.won().map(points),
        tricks: table.tricks(),
    })
}

fn situations(view: &View) -> Vec<String> {
    let (table, seat) = (view.table(), view.seat());
    let position = POSITIONS[seat.index()];
    let Some((declarer, contract)) = table.game() else {
        return vec![match table.stage() {
            Stage::Bidding => format!("bidding in {position}"),
            Stage::Choosing => "choosing between the skat and a hand game".to_owned(),
            _ if view.hand().len() > TRICKS.into() => "discarding".to_owned(),
            _ => "declaring".to_owned(),
        }];
    };
    let role = if seat == declarer { "as declarer" } else { "as defender" };
    let text = ["leading", "playing second", "playing last"][table.trick().len() % SEATS];
    let kind = match (contract.is_ouvert(), contract.is_hand()) {
        (true, _) => "an ouvert",
        (_, true) => "a hand game",
        _ => "a game with the skat",
    };
    vec![
        format!("{text} {role}"),
        format!("playing {} {role} in {position}", contract.kind()),
        format!("playing {kind} {role}"),
    ]
}

/// Until the game is declared, only the jacks are trumps.
fn tiles(view: &View, cards: CardSet) -> Vec<Tile> {
    let kind = view.table().contract().map_or(Kind::Grand, Contract::kind);
    kind.sorted(cards).into_iter().map(|card| card.tile(kind.trumps().contains(card))).collect()
}

fn scene(view: &View, names: &Names) -> Scene {
    let table = view.table();
    let ([own, others], [tricks, theirs]) = (table.won().map(points), table.tricks());
    let (tricks, theirs) = (counted(tricks, "trick"), counted(theirs, "trick"));
    let open = Seat::all(SEATS).filter(|&seat| seat != view.seat());
    let open = open.filter_map(|seat| Some((names.of(seat), view.hand_of(seat)?)));
    let shown = open.chain(view.skat().map(|skat| ("Skat".to_owned(), skat)));
    let shown = shown.filter(|(_, cards)| !cards.is_empty());
    let caption = |seat| join(words::caption(table, seat), ", ").to_lowercase();
    Scene {
        score: match (table.game(), view.settlement()) {
            (None, _) => String::new(),
            (_, Some(end)) => {
                let bonus = if end.value > 0 { "A win earns" } else { "A loss costs" };
                format!("Declarer {} points with the skat. {bonus} 50 more.", end.points)
            }
            _ => format!("Declarer {own} points in {tricks}, defenders {others} in {theirs}"),
        },
        headline: words::brief_headline(view, &|seat| names.of(seat)),
        captions: Seat::all(SEATS).map(caption).collect(),
        turn: match table.stage() {
            Stage::Over => SeatSet::EMPTY,
            _ => SeatSet::only(table.turn()),
        },
        hand_sizes: Seat::all(SEATS).map(|seat| table.hand_size(seat)).collect(),
        pieces: Vec::new(),
        rows: shown.map(|(title, cards)| (title, tiles(view, cards))).collect(),
        tiles: tiles(view, view.hand()),
        board_width: None,
    }
}

fn event_display(event: &Event, view: &View, names: &Names) -> EventDisplay {
    let (seat, text) = match *event {
        Event::Acted { seat, action } => match action {
            Action::Play(card) => {
                return EventDisplay::lays(seat, tiles(view, CardSet::only(card)));
            }
            Action::Bid(bid) => (seat, format!("bids {bid}")),
            Action::Hold => (seat, "holds".to_owned()),
            Action::Pass => (seat, "passes".to_owned()),
            Action::PickUp => (seat, "picks up the skat".to_owned()),
            Action::Discard(card) => (seat, format!("discards {}", card.face(""))),
            Action::Declare(contract) => (seat, format!("declares {}", words::game(contract))),
        },
        Event::PickedUp { cards } => {
            let cards = join(cards.iter().map(|card| card.face("")), " and ");
            (view.seat(), format!("finds {cards}"))
        }
        Event::Trick { winner } => return EventDisplay::takes(winner),
        Event::Scored { .. } => {
            return EventDisplay::news(words::headline(view, &|seat| names.of(seat)));
        }
        Event::Cards { .. } | Event::Skat { .. } | Event::Snapshot(_) => {
            return EventDisplay::default();
        }
    };
    EventDisplay::news(format!("{} {text}.", names.of(seat)))
}

fn prompt(view: &View, _: &Names) -> Prompt {
    let table = view.table();
    let spare = view.hand().len().saturating_sub(TRICKS.into());
    let prompt = match (table.stage(), table.auction().stay()) {
        (Stage::Bidding, Some((Action::Hold, bid))) => Prompt::new(format!("Do you hold {bid}?")),
        (Stage::Bidding, _) => Prompt::new("Bid or pass."),
        (Stage::Choosing, _) => Prompt::new("Pick up the skat, or declare a hand game."),
        (Stage::Declaring, _) if spare == 0 => Prompt::new("Declare your game."),
        (Stage::Declaring, _) if spare == 1 => Prompt::new("Discard one more card."),
        (Stage::Declaring, _) => Prompt::new("Choose two cards to discard."),
        _ => Prompt::new("Play a card."),
    };
    let is_declaring = matches!(table.stage(), Stage::Choosing | Stage::Declaring);
    let detail = if is_declaring { worth(view) } else { String::new() };
    Prompt { detail, slots: vec!["Discard".to_owned(); spare], ..prompt }
}

/// What each game counts by the cards that the declarer knows, so that nobody overbids unawares.
fn worth(view: &View) -> String {
    let (table, cards) = (view.table(), view.hand() | view.skat().unwrap_or_default());
    let is_hand = table.stage() == Stage::Choosing;
    let value =
        |kind| format!("{kind} {}", Contract::plain(kind, is_hand).value(matadors(kind, cards)));
    let (bid, how) = (table.auction().bid(), if is_hand { "As hand games" } else { "Now" });
    let values = join(Kind::ALL.map(value), ", ");
    format!("The bid is {bid}, and a game that ends worth less is lost. {how}: {values}.")
}
