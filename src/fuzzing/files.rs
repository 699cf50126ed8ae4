//! The parsers of files and of lines.

use std::io::{self, Cursor};
use std::path::Path;

use ggzbot_core::solving::Settings;
use ggzbot_core::{Game, Seed};
use ggzbot_doppelkopf::Doppelkopf;
use ggzbot_othello::Othello;
use ggzbot_skat::Skat;
use ggzbot_spades::Spades;
use ggzbot_tichu::Tichu;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;
use sha2::{Digest, Sha256};

use super::{CATALOG, Target, fixtures, in_project};
use crate::daemon::config::Config;
use crate::external::engine::{Gtp, LineProtocol, NBoard, PositionStrategy};
use crate::external::exec;
use crate::matchup::conditions::{Conditions, OnFault};
use crate::matchup::fault::Activity;
use crate::matchup::play::ScheduledGame;
use crate::replay::{Printer, Replay, Selection};
use crate::{daemon, replay};

const LONGEST_RECORDING: usize = 32 << 10;
const LONGEST_MODEL: usize = 1 << 20;

pub(super) const TARGETS: &[Target] = &[
    Target { name: "recordings", run: replay, seeds: recordings },
    Target { name: "packets", run: trace, seeds: || fixtures("packets", "") },
    Target { name: "iss", run: replay, seeds: || fixtures("records", "iss") },
    Target { name: "bsw", run: replay, seeds: || fixtures("records", "bsw") },
    Target { name: "othello-records", run: replay, seeds: || fixtures("records", "othello") },
    Target { name: "positions", run: positions, seeds: || fixtures("positions", "") },
    Target { name: "typed-positions", run: typed_position, seeds: || fixtures("analysis", "") },
    Target { name: "configuration", run: configuration, seeds: configurations },
    Target { name: "models", run: |input| _ = model(input), seeds: inflated_models },
    Target { name: "lines", run: lines, seeds: || DIALOGUES.map(Vec::from).into() },
];

fn recordings() -> Vec<Vec<u8>> {
    let mut seeds =
        [fixtures("matches", ""), fixtures("saved", ""), fixtures("captures", ".jsonl")].concat();
    seeds.iter_mut().for_each(|seed| seed.truncate(LONGEST_RECORDING));
    seeds
}

fn replay(input: &[u8]) {
    let mut out = io::sink();
    let mut printer = Printer::new(&mut out, "input", input.len().is_multiple_of(2), None);
    let replay =
        Replay { catalog: &CATALOG, selection: Selection::default(), receiver: &mut printer };
    _ = replay::follow_source(Cursor::new(input.to_vec()), replay);
}

fn trace(input: &[u8]) {
    let (mut out, mut exported) = (io::sink(), io::sink());
    let mut printer = Printer::new(&mut out, "input", false, None);
    printer.export = Some(&mut exported);
    let selection = Selection { trace: true, ..Selection::default() };
    let replay = Replay { catalog: &CATALOG, selection, receiver: &mut printer };
    _ = replay::follow_source(Cursor::new(input.to_vec()), replay);
}

fn positions(input: &[u8]) {
    for solver in CATALOG.games().filter_map(|game| game.tools().solver.as_ref()) {
        _ = (solver.read)(&String::from_utf8_lossy(input), &Settings::default());
    }
}

fn typed_position(input: &[u8]) {
    for game in CATALOG.games().flat_map(|game| CATALOG.review_game(game.name())) {
        let Ok(judge) = game.judge("search:level=1", 0.01) else { continue };
        if let Some(Ok(position)) = judge.read_position(&String::from_utf8_lossy(input)) {
            _ = judge.try_player(&position, 1);
        }
    }
}

fn configurations() -> Vec<Vec<u8>> {
    let manual = std::fs::read_to_string(in_project("docs/configuration.md")).unwrap_or_default();
    let examples = manual.split("```toml").skip(1).filter_map(|rest| rest.split("```").next());
    examples.chain([daemon::config::SHIPPED]).map(Vec::from).chain(fixtures("state", "")).collect()
}

fn configuration(input: &[u8]) {
    daemon::is_state(input);
    // A configuration names files, and with no slash they all lie in the working directory.
    let text = String::from_utf8_lossy(input).replace('/', "_").replace("\\u", "\\\\u");
    let text = text.replace("\\U", "\\\\U").replace("\\x", "\\\\x");
    _ = Config::parse(&text, Path::new("f"), &CATALOG).map_err(|error| error.to_string());
}

/// A quick strategy that uses each kind of model, up to the file's name.
const MODEL_USERS: [(&str, &str); 16] = [
    ("doppelkopf/policy", "search:playouts=0,model="),
    ("othello/book", "mc:playouts=1,openings="),
    ("othello/net", "search:level=1,model="),
    ("othello/patterns", "search:level=1,model="),
    ("othello/probcut", "search:level=6,cuts="),
    ("othello/stored", "alphabeta:depth=1,heuristic=stored,stored="),
    ("skat/guide", "mc:deals=1,guide="),
    ("skat/lms", "mc:deals=1,model="),
    ("skat/policy", "search:playouts=1,solved=0,model="),
    ("spades/expert", "search:playouts=1,model="),
    ("spades/net", "net:model="),
    ("spades/policy", "search:playouts=1,model="),
    ("spades/table", "table:model="),
    ("tichu/policy", "search:playouts=1,model="),
    ("tichu/statistics", "evaluator:statistics="),
    ("tichu/weights", "evaluator:model="),
];

fn header_and_contents(model: &[u8]) -> Option<(&[u8], &[u8])> {
    Some(model.split_at(model.iter().position(|&byte| byte == b'\n')? + 1))
}

/// No change would get past the checksum, so an input is a header with the bare contents.
fn inflated_models() -> Vec<Vec<u8>> {
    let inflate = |model: &Vec<u8>| {
        let (header, contents) = header_and_contents(model)?;
        Some([header, &decompress_to_vec(contents).ok()?].concat())
    };
    let mut seeds: Vec<_> = fixtures("models", "").iter().filter_map(inflate).collect();
    seeds.retain(|seed| seed.len() <= LONGEST_MODEL);
    seeds.sort_by_key(Vec::len);
    seeds
}

/// Plays a deal with the model, if it is accepted.
fn model(input: &[u8]) -> Option<()> {
    let (header, contents) = header_and_contents(input)?;
    let mut bytes = [header, &compress_to_vec(contents, 0)].concat();
    bytes.extend(Sha256::digest(&bytes));
    let file = tempfile::NamedTempFile::new().ok()?;
    std::fs::write(&file, bytes).ok()?;
    let header = String::from_utf8_lossy(header);
    let (kind, user) = MODEL_USERS.iter().find(|(kind, _)| header.contains(kind))?;
    let game = CATALOG.match_game(kind.split('/').next()?).ok()?;
    let limit = [("spades", "max_hands"), ("tichu", "max_rounds")];
    let limit = limit.iter().filter(|(name, _)| *name == game.name());
    let rules = limit.map(|&(_, key)| (key.to_owned(), 1.into())).collect();
    let strategies = [format!("{user}{}", file.path().display()), "random".to_owned()];
    let lineup = game.lineup(&strategies, &rules).ok()?;
    let seating = lineup.seatings.first()?;
    let scheduled = ScheduledGame { seed: Seed::new(0), game: 1, round: 1, pair: [0, 1], seating };
    let activity = Activity::default();
    let conditions = Conditions::new(OnFault::Random, &activity);
    let faults = lineup.matchup.play(&scheduled, &conditions).ok()?.faults;
    assert!(faults.iter().all(|fault| fault.kind != "panicked"), "{faults:?}");
    Some(())
}

const DIALOGUES: [&str; 4] = [
    r#"{"protocol":1,"games":["skat"]}
{"id":1,"action":"JC","reason":"high","candidates":[["JC",1.5]]}"#,
    "1 boardsize 8\nclear_board\nplay b d3\ngenmove w\nundo\ntime_settings 60 1 1\n\
     time_left b 30 0\nshowboard\nfinal_score\nknown_command komi\nlist_commands\nquit\n",
    "nboard 2\nset depth 3\nset game (;GM[Othello]TY[8]BO[8 ---------------------------O*------\
     *O--------------------------- *]B[F5]W[D6//0.1];)\nmove c3/1.0/2\nhint 2\ngo\nping 1\nlearn\n",
    "pass\nd3\nTD\n10h\nnil\nbid 18\n3\ngrand\nnull ouvert hand\nre\nsolo\nPh Dr 2G 2R\nwish 7\n",
];

/// The engine and bot protocols, and the text form of every game's actions.
fn lines(input: &[u8]) {
    fn action<G: Game>(line: &str) {
        if let Ok(action) = line.parse::<G::Action>() {
            assert_eq!(action.to_string().parse().as_ref(), Ok(&action));
        }
    }
    let strategy = || {
        let recipe = CATALOG.strategies::<Othello>().ok()?.recipe("random").ok()?;
        Some(PositionStrategy::new(recipe.series(), Seed::new(0), None))
    };
    let mut gtp = strategy().map(Gtp::new);
    let mut nboard =
        strategy().map(|strategy| NBoard::new(strategy, Box::new(|_| Err(String::new()))));
    for line in String::from_utf8_lossy(input).lines() {
        gtp.take_if(|engine| !engine.answer(line, &|| false, &mut |_| {}));
        nboard.take_if(|engine| !engine.answer(line, &|| false, &mut |_| {}));
        action::<Spades>(line);
        action::<Skat>(line);
        action::<Tichu>(line);
        action::<Othello>(line);
        action::<Doppelkopf>(line);
        exec::is_message(line);
    }
}
