//! Othello's records, endings, models and strategies, end to end.

use serde_json::{Value, json};

use crate::support::{Folder, fixture, sample};

fn wthor() -> Vec<u8> {
    std::fs::read(fixture("records/othello.wtb")).unwrap()
}

/// The moves and last board of each game.
#[track_caller]
fn games(content: impl AsRef<[u8]>) -> Vec<Value> {
    let replayed = Folder::new().write("f", content).json("replay f");
    assert_eq!(replayed["game"], "othello");
    let games = replayed["games"].as_array().unwrap();
    games.iter().map(|game| json!([game["moves"], game["final_board"], game["winner"]])).collect()
}

/// With a variation after the main line, and the start set up as Quarry does it.
fn sgf(moves: &Value) -> String {
    let node = |(name, side): (&Value, char)| match name.as_str().unwrap().as_bytes() {
        &[column, row] => format!(";{side}[{}{}]\n", column as char, (row - b'1' + b'a') as char),
        _ => format!(";{side}[]"),
    };
    let nodes: String =
        moves.as_array().unwrap().iter().zip("BW".chars().cycle()).map(node).collect();
    format!("(;FF[4]\nGM[2]SZ[8]AB[de][ed]AW[dd][ee]C[a\\] :)]\n({nodes})\n(;B[dc];W[cc]))\n")
}

#[test]
fn pgn_gives_its_games_with_their_players_and_checks_their_results() {
    let (folder, pgn) = (Folder::new(), sample("records/othello.pgn"));
    let games = folder.write("f", &pgn).json("replay f")["games"].take();
    let facts = |game: &Value| {
        json!([game["black_player"], game["tournament"], game["black"], game["white"]])
    };
    let expected = [json!(["ada", "Club night", 27, 37]), json!(["ada", "Club night", 26, 38])];
    assert_eq!(games.as_array().unwrap().iter().map(facts).collect::<Vec<_>>(), expected);
    for (from, to, problem) in [
        ("26-38", "38-26", "game 2: the record says that black has 38 discs"),
        ("26-38", "1/2-1/2", "game 2: the record says that black's lead is 0"),
        ("26-38", "B+12", "game 2: the record says that black's lead is 12"),
        ("2. B3 E3", "2. B3 {E3", "game 2: a comment or a variation is not closed"),
        ("2. B3 E3", "2. B3 A8", "game 2, ply 4: white plays a8"),
    ] {
        folder.write("f", pgn.replace(from, to)).run("replay f").failed(1, problem);
    }
}

#[test]
fn every_format_gives_the_same_games_however_it_is_saved() {
    let (lists, ggf) = (sample("records/othello.txt"), sample("records/othello.ggf"));
    let each = |form: &dyn Fn(&str) -> String| lists.lines().map(form).collect::<String>();
    let in_pieces = |list: &str, size: usize, separator: &str| {
        let pieces: Vec<_> = list.as_bytes().chunks(size).map(String::from_utf8_lossy).collect();
        pieces.join(separator) + "\n"
    };
    let expected = games(&lists);
    assert!(expected.len() == 3 && expected.iter().all(|game| game[2].is_string()));
    assert_eq!(games(wthor()), expected);
    for text in [
        format!("My games\n\n# three of them\n{}", lists.to_uppercase().replace('\n', "\r\n")),
        each(&|list| format!("1. {}", in_pieces(list, 2, ", "))),
        each(&|list| in_pieces(list, 20, "\n")),
        format!("\tid\tMoves\n{}", each(&|list| format!("0\t\t{list}\n"))),
        format!("A title\nmoves;black\n{}", each(&|list| format!("\"{list}\";Ada\n"))),
        each(&|list| format!("[Event \"x\"]\n[Black \"a\"]\n\n{}", in_pieces(list, 4, "\n"))),
        each(&|list| {
            let moves = in_pieces(list, 10, "!? {a1 (or\n[not]} (2... h8 {a2}) $4 ; h1\n");
            format!("[Event \"x\"][White \"b\"] [Result \"1-0\"] {moves} *\n")
        }),
        each(&|list| format!("{0}OX------XO{0} X {list}\n", "-".repeat(27))),
        each(&|list| {
            let number = |square: &[u8]| format!("{}{} ", square[1] - b'0', square[0] - b'a' + 1);
            list.as_bytes().chunks(2).map(number).collect::<String>() + "\n"
        }),
        expected.iter().map(|game| format!("{}\n", game[0])).collect(),
        expected.iter().map(|game| sgf(&game[0])).collect(),
        ggf.replace('\n', ""),
        ggf.replace("]", "]\n").replace("- -", "-\n-"),
        ggf.replace("B[PA]", "").replace("W[PA]", "").replace("(;", "1 (;"),
        ggf,
    ] {
        assert_eq!(games(&text), expected, "{text}");
    }
}

#[test]
fn a_bad_game_is_named_by_game_and_ply_and_spoils_no_other() {
    let (lists, ggf) = (sample("records/othello.txt"), sample("records/othello.ggf"));
    let (list, record) = (lists.lines().next().unwrap(), ggf.lines().next().unwrap());
    let between = |good: &str, bad: &str| format!("{good}\n{bad}\n{good}\n").into_bytes();
    let damaged = |at: usize, byte: u8| {
        let mut bytes = wthor();
        bytes[16 + 68 + at] = byte;
        bytes
    };
    for (content, message) in [
        (between(list, "f5d6a1"), "line 2: game 2, ply 3: black plays a1, which turns no disc"),
        (between(list, "f5 f5"), "game 2, ply 2: white plays f5, which is taken"),
        (between(list, "f5 pass"), "game 2, ply 2: white passes, but could play f4"),
        (between(list, "f5d6\u{1b}[2J"), "game 2, ply 3: "),
        (between(list, "[note"), "game 2: the record is cut short"),
        (between(list, "f5d9"), "game 2, ply 2: `d9` is not a square"),
        (between(list, &format!("{list}a1")), "game 2, ply 61: a1 comes after the end"),
        (between(record, "(;GM[Othello]B[f5]B[d6];)"), "ply 2: black plays d6, but it is white's"),
        (between(record, "(;GM[Othello]B[f5]W[d"), "line 2: game 2: the record is cut short"),
        (between(record, "(;GM[Othello]TY[10]B[f5];)"), "not a board of 8 by 8"),
        (between(record, &record.replace("]BO[", "]RE[+1]BO[")), "says that black's lead is 1"),
        (damaged(8 + 4, 11), "f: game 2, ply 5: black plays a1"),
        (damaged(8 + 4, 0), "game 2, ply 5: 0 is not the number of a square"),
        (damaged(6, 65), "game 2: the record says that black has 65 discs"),
    ] {
        let output = Folder::new().write("f", content).run("replay f --json");
        output.failed(1, message);
        let games = output.printed()["games"].take();
        let errors: Vec<_> =
            games.as_array().unwrap().iter().map(|game| game["error"].is_string()).collect();
        assert_eq!(errors, [false, true, false], "{message}");
        assert!(!output.err.contains('\u{1b}'));
    }
    let bytes = wthor();
    let output = Folder::new().write("f", &bytes[..200]).run("replay f");
    output.failed(1, "game 3: the file is cut short");
    let longer = [&bytes[..], &bytes[16..84]].concat();
    Folder::new().write("f", longer).run("replay f").failed(1, "header counts 3 games");
}

#[test]
fn wrapped_and_mistyped_lists_stay_the_games_that_they_are() {
    let opening = "1. f5 f6 # diagonal\n2. e6 f4\n3. g5 e7\n";
    assert_eq!(games(opening), games("f5f6e6f4g5e7"));

    let lists = sample("records/othello.txt");
    let wrap = |list: &str| {
        let lines = list.as_bytes().chunks(20).map(|chunk| String::from_utf8_lossy(chunk) + "\n");
        lines.collect::<String>()
    };
    let wrapped: String = lists.replacen("d3f2e3", "a1f2e3", 1).lines().map(wrap).collect();
    for (text, message) in
        [(wrapped, "game 1, ply 26: "), (lists.replacen("e6d6", "e6d9", 1), "game 1, ply 2: `d9`")]
    {
        let output = Folder::new().write("games", text).run("replay games --json");
        output.failed(1, message);
        let report = output.printed();
        let moves = report["games"].as_array().unwrap().iter().map(|game| &game["moves"]);
        assert!(moves.skip(1).eq(games(&lists)[1..].iter().map(|game| &game[0])), "{message}");
    }
}

#[test]
fn a_damaged_first_position_is_no_title() {
    let obf = sample("positions/othello-endings.obf");
    let line = obf.lines().next().unwrap();
    for (text, message) in [
        (line[24..].to_owned(), "is not a board of 64 squares"),
        (line.replacen('-', "?", 1), "is not a board of X, O and -"),
        (line[..64].to_owned(), "...` is not 64 squares and then the side to move"),
    ] {
        Folder::new().write("obf", text).run("solve othello obf").failed(1, message);
    }
    Folder::new().run("train othello patterns:exact=0 --out model").failed(2, "exact");
}

#[test]
fn a_record_may_start_anywhere_and_is_advised_on() {
    let ending = sample("positions/othello-endings.obf");
    let (position, scored) = ending.split_once("; ").unwrap();
    let record = format!("(;GM[Othello]BO[8 {}]B[{}];)", position.replace('X', "*"), &scored[..2]);
    let folder = Folder::new();
    let game = &folder.write("f", record).json("replay f --decisions")["games"][0];
    let explanation = &game["decisions"][0]["explanation"];
    assert_eq!((&game["start"], &game["winner"]), (&json!(position), &Value::Null));
    let score: f64 = scored[3..].split(';').next().unwrap().parse().unwrap();
    assert_eq!(explanation["candidates"][0][1], score);
}

fn solved(text: &str) -> Vec<Value> {
    let answers = Folder::new().write("f", text).run("solve othello f --json").json();
    answers.iter().map(|answer| json!([answer["value"], answer["best"]])).collect()
}

/// The scores are those of Edax.
#[test]
fn obf_and_tables_give_the_known_scores() {
    let obf = sample("positions/othello-endings.obf");
    let answers = solved(&obf);
    let score =
        |line: &str| line.rsplit(':').next().unwrap().trim_end_matches(';').parse().unwrap();
    let scores: Vec<i64> = obf.lines().map(score).collect();
    assert!(answers.iter().map(|answer| answer[0].as_i64().unwrap()).eq(scores), "{answers:?}");
    let rows = obf.lines().map(|line| format!("black,{}\n", line[..64].to_lowercase()));
    assert_eq!(solved(&format!("Side,Board\n{}", rows.collect::<String>())), answers);
    let folder = Folder::new();
    let shared = folder.write("f", &obf).run("solve othello f --json --threads 3").json();
    assert!(shared.iter().map(|answer| &answer["value"]).eq(answers.iter().map(|own| &own[0])));
    folder.run("solve skat f --threads 2").failed(2, "--threads does not apply to skat");
    assert_eq!(solved(&format!("Six endings\n\n% by Edax\n{obf}")), answers);
}

#[test]
fn every_spelling_of_a_position_gives_its_score() {
    let obf = sample("positions/othello-endings.obf");
    let boards: Vec<_> = obf.lines().take(2).map(|line| &line[..64]).collect();
    let each = |form: &dyn Fn(&str) -> String| {
        boards.iter().map(|board| form(board) + "\n").collect::<String>()
    };
    let rows = |board: &str| (0..8).map(|row| board[8 * row..][..8].to_owned()).collect::<Vec<_>>();
    let fen = |board: &str| {
        let rows: Vec<_> = rows(board).into_iter().rev().collect();
        let text = rows.join("/").replace('X', "p").replace('O', "P");
        (1..=8).rev().fold(text, |text, run| text.replace(&"-".repeat(run), &run.to_string()))
    };
    let diagram = |board: &str| {
        let spaced =
            |row: &String| row.chars().map(|letter| format!(" {letter}")).collect::<String>();
        let line = |(number, row)| format!("{number}{} {number}\n", spaced(&row));
        let lines = (1..).zip(rows(board)).map(line);
        format!("  A B C D E F G H\n{}", lines.collect::<String>().replace('-', "."))
    };
    let expected = solved(&each(&|board| format!("{board} X")));
    for text in [
        each(&|board| format!("{} b", board.replace('X', "B").replace('O', "W").replace('-', "_"))),
        each(&|board| format!("{} Black to move", board.replace('X', "●").replace('O', "○"))),
        each(&|board| format!("black {board}")),
        each(&|board| format!("{board}\nBlack\nFFO position")),
        each(&|board| format!("{} X", rows(board).join("/"))),
        each(&|board| format!("{} b - - 0 1", fen(board))),
        each(&|board| format!("X to move\n{}", rows(board).join("\n"))),
        each(&|board| format!("{}\nBlack to move.\n", diagram(board))),
        each(&|board| {
            format!("Turn: black\n{}", diagram(board).lines().rev().collect::<Vec<_>>().join("\n"))
        }),
        each(&|board| format!("setboard {board} X")),
        each(&|board| diagram(board).replace(" 2\n", " 2   X to move\n")),
        each(&|board| format!("[FEN \"{} b - - 0 1\"]\n*", fen(board))),
        each(&|board| format!("(;GM[Othello]BO[8 {} *];)", board.replace('X', "*"))),
        "position,to move\n".to_owned() + &each(&|board| format!("{board},black")),
    ] {
        assert_eq!(solved(&text), expected, "{text}");
    }
    let list = &sample("records/othello.txt")[..100];
    let rows = &games(list)[0][1];
    let board: String = rows.as_array().unwrap().iter().map(|row| row.as_str().unwrap()).collect();
    assert_eq!(solved(list), solved(&format!("{board} X")));
    let folder = Folder::new();
    folder.write("f", diagram(boards[0])).run("solve othello f").failed(1, "the side to move");
}

#[test]
fn passes_finished_games_and_bad_lines_are_told_apart() {
    let nearly = format!("-O{}", "X".repeat(62));
    let text = format!("{nearly} O;\n{nearly} X\n{}{} O\n", "-".repeat(60), "XXXX");
    assert_eq!(solved(&text), [json!([-64, ["pass"]]), json!([64, ["a1"]]), json!([-64, []])]);
    let start = format!("{0}OX------XO{0} X", "-".repeat(27));
    let text = format!("{} X\n{start}\n{text}", &nearly[1..]);
    let output = Folder::new().write("f", text).run("solve othello f");
    output.failed(1, "row 1 (line 1): `OXXX");
    output.failed(1, "row 2 (line 2): it has 60 empty squares");
    assert_eq!(output.out.lines().count(), 4);
    Folder::new().write("f", "a,b\n1,2\n").run("solve othello f").failed(1, "columns board, side");
}

fn win_rate(folder: &Folder, strategies: &str, games: u32) -> f64 {
    let report = folder.report(&format!("othello {strategies} --games {games}"));
    report["players"][0]["win_rate"].as_f64().unwrap()
}

#[test]
fn the_agents_beat_random_and_the_levels_rise() {
    for (strategies, least) in [
        ("mc:playouts=100 random", 0.85),
        ("mc:playouts=60,weighted=true,preprocessor=variable random", 0.8),
        ("alphabeta:depth=3,heuristic=nijssen random", 0.75),
        ("alphabeta:depth=2,heuristic=stored random", 0.6),
        ("alphabeta:depth=1,playouts=20 random", 0.6),
        ("search:level=1 random", 0.55),
        ("search:level=3 search:level=1", 0.8),
        ("search:level=5 search:level=3", 0.8),
        ("search:level=5 alphabeta:depth=4", 0.85),
    ] {
        assert!(win_rate(&Folder::new(), strategies, 60) > least, "{strategies}");
    }
}

#[test]
fn fresh_models_repeat_on_any_number_of_threads_and_play() {
    let folder = Folder::new();
    for model in [
        "stored:games=3000",
        "patterns:games=400,depth=1,exact=6",
        "net:games=600,depth=1,exact=6",
        "probcut:positions=100,depth=5,exact=14,model=net",
        "book:positions=20,depth=3",
    ] {
        folder.train_twice("othello", model);
    }
    let charts = folder.read("stored.svg");
    assert_eq!((charts.matches(">Class ").count(), charts.matches(">Move ").count()), (9, 13));
    assert!(win_rate(&folder, "search:level=4,model=patterns,openings=book random", 40) > 0.8);
    assert!(win_rate(&folder, "search:level=6,model=net,cuts=probcut random", 40) > 0.8);
    folder.json("train othello net:games=100,depth=1,exact=6,from=net,rate=0.1 --out next");
    assert!(win_rate(&folder, "search:level=6,model=next random", 40) > 0.8);
    let wrong = folder.run("match othello search:model=book random");
    wrong.failed(2, "`othello/book`, where `othello/net` is needed");
}

#[test]
fn the_samples_of_format_1_play_as_they_did() {
    let folder = Folder::with_models("othello", &["stored", "patterns", "book", "net", "probcut"]);
    let strategies = [
        "alphabeta:depth=1,heuristic=stored,stored=stored",
        "search:depth=1,exact=0,book=false,model=patterns",
        "alphabeta:depth=1,openings=book",
        "search:depth=1,exact=0,book=false,model=net",
    ];
    let call = |strategy| format!("{strategy} alphabeta:depth=1 --rules opening_moves=1");
    let rates = strategies.map(|strategy| win_rate(&folder, &call(strategy), 100));
    assert_eq!(rates, [0.47, 0.33, 0.53, 0.29]);
    let fitted = "search:depth=5,exact=0,book=false,cuts=probcut search:level=3";
    assert!(win_rate(&folder, fitted, 20) > 0.8);
}
