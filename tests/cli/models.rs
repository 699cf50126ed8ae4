//! `train`, and strategies that load or grow a model.

use crate::support::{Background, Folder, fixture, wait_until};

fn win_rate(folder: &Folder, strategies: &str, games: u32) -> f64 {
    let report = folder.report(&format!("spades {strategies} --games {games}"));
    report["players"][0]["win_rate"].as_f64().unwrap()
}

#[test]
fn training_repeats_from_its_seed_on_any_number_of_threads() {
    let folder = Folder::new();
    for model in ["table:hands=300", "net:hands=300,epochs=2", "policy:hands=300"] {
        for (file, flags) in [("a", "--seed 5 --jobs 1"), ("b", "--seed 5 --jobs 3")] {
            folder.json(&format!("train spades {model} --out {file} {flags} --force"));
        }
        assert!(folder.bytes("a") == folder.bytes("b"), "{model}");
        assert!(folder.bytes("a").starts_with(br#"{"model":1,"kind":"spades/"#));
        assert!(String::from_utf8(folder.bytes("a.svg")).unwrap().contains("<circle"));
    }
}

#[test]
fn fresh_models_learn_and_play() {
    let folder = Folder::new();
    let table = folder.run("train spades table:hands=30000 --out table --json");
    let errors = &table.object()["held_out"];
    let error = |key: &str| errors[key].as_f64().unwrap();
    assert!(error("rmse_ak") < error("rmse_static") - 0.1, "{errors}");
    assert!(table.err.contains("30000 of 30000 hands"), "{}", table.err);
    let pair = "table:model=table,detail=ak,nil=false static:nil=false";
    assert!(win_rate(&folder, pair, 1000) > 0.55);

    let errors = &folder.json("train spades net:hands=5000,epochs=8 --out net")["held_out"];
    for (key, most) in [("rmse_akqj", 1.0), ("rmse_sorted", 1.0), ("nil_error", 0.17)] {
        assert!(errors[key].as_f64().unwrap() < most, "{errors}");
    }
    assert!(win_rate(&folder, "net:model=net,encoding=sorted static", 1000) > 0.55);
}

#[test]
fn the_shipped_models_beat_static() {
    for strategy in ["table", "net", "search:playouts=0"] {
        assert!(win_rate(&Folder::new(), &format!("{strategy} static"), 1000) > 0.55, "{strategy}");
    }
}

#[test]
fn the_samples_of_format_1_play_as_they_did() {
    let folder = Folder::with_models("spades", &["table", "net", "policy"]);
    let strategies = [
        "table:model=table,detail=a",
        "net:model=net",
        "search:model=policy,bid_model=net,playouts=0",
    ];
    let rates = strategies.map(|strategy| win_rate(&folder, &format!("{strategy} static"), 200));
    assert_eq!(rates, [0.435, 0.445, 0.28]);
}

#[test]
fn a_wrong_model_or_call_is_explained() {
    let folder = Folder::new();
    let net = std::fs::read(fixture("models/spades-net-v1.model")).unwrap();
    folder.write("net", &net).write("cut", &net[..net.len() - 9]).write("text", "hello");
    for (call, message) in [
        ("match spades table:model=net static", "`spades/net`, where `spades/table` is needed"),
        ("match spades net:model=cut static", "cannot use cut: it is damaged or cut short"),
        ("match spades search:model=text static", "not a ggzbot model"),
        ("match spades net:model=none static", "cannot read none"),
        ("match spades table:learn=text static", "not a ggzbot model"),
        ("match spades table:learn=no/folder static", "cannot write no/folder"),
        ("match spades table:detail=q static", "one of a, ak, akq, akq+sj, akqj"),
        ("train spades tabel --out m", "did you mean `table`?"),
        ("train spades net:epochs=0 --out m", "from 1 to 10000"),
        ("train spades net --out no/folder", "cannot write no/folder"),
        ("train spades net --out m --plot ./m", "the same file"),
    ] {
        folder.run(call).failed(2, message);
    }
    assert_eq!((folder.bytes("text"), folder.list("").len()), (b"hello".to_vec(), 3));
}

fn learner(folder: &Folder) -> &Folder {
    let bot = "name = 'ada'\ngame = 'spades'\nstrategy = 'table:model=start,learn=learned'\n\
        host = ['ada', 'bot', 'bot', 'bot']\nrules = { max_hands = 1, nil_value = 0 }";
    folder.copy("start", "models/spades-table-v1.model");
    folder.write("bots.toml", format!("server = 'embedded'\n[[bot]]\n{bot}"))
}

#[test]
fn a_table_learns_in_a_match_and_on_a_server() {
    let folder = Folder::new();
    learner(&folder).run("check");
    assert!(!folder.path("learned").exists());
    folder.json("run --games 1");
    let first = folder.bytes("learned");
    folder.json("run --games 1");
    let second = folder.bytes("learned");
    let output = folder.run("match spades table:learn=learned static --games 100");
    output.said("LEARNING");
    assert!(first != second && second.len() < folder.bytes("learned").len());
}

#[test]
fn a_learner_that_is_killed_leaves_a_whole_file() {
    let folder = Folder::new();
    let daemon = Background::start(learner(&folder).command("run"));
    wait_until(|| folder.path("learned").exists());
    drop(daemon);
    assert!(win_rate(&folder, "table:model=learned random", 10) > 0.5);
}

#[test]
fn no_output_and_no_replay_changes_a_model() {
    let folder = Folder::new();
    let start = learner(&folder).bytes("start");
    for call in ["table:model=start static --html start", "table:learn=new static --csv ./new"] {
        folder.run(&format!("match spades {call}")).failed(2, "would overwrite");
    }
    folder.run("match spades table:learn=new static --out new").failed(2, "a file each");
    folder.json("match spades static static --games 2 --out games");
    folder.write("letter", "Dear Ada,");
    folder.run("train spades net --out letter").failed(2, "letter exists, and is left as it is");
    folder.run("train spades net --out new --plot letter").failed(2, "letter exists");
    folder.run("train spades net --out games").failed(2, "would overwrite a match file");
    folder.run("train spades net --out new --plot start").failed(2, "would overwrite a model file");
    let advice = |strategy| {
        folder.json(&format!("replay games --decisions --strategy {strategy}"))["games"].take()
    };
    assert_eq!(advice("table:learn=start"), advice("table:model=start"));
    assert_ne!(advice("table:learn=start"), advice("table:learn=new"));
    assert!(folder.bytes("start") == start && !folder.path("new").exists());
}

#[test]
fn a_match_is_not_resumed_with_another_model() {
    let folder = Folder::new();
    let call = "match spades table:model=start static --games 2 --out games --json";
    learner(&folder).run(call).json();
    folder.run(call).json();
    folder.json("match spades table:learn=start static --games 2");
    folder.run(call).failed(2, "model files");
}

#[test]
fn an_option_that_does_nothing_gets_a_warning_that_names_its_switch() {
    let folder = Folder::with_models("othello", &["stored", "book"]);
    for (call, switch) in [
        ("othello random mc:keep=2", "preprocessor=fixed"),
        ("othello random mc:preprocessor=fixed,share=2", "preprocessor=variable"),
        ("othello random mc:playouts=50,weighted_moves=9", "weighted=true"),
        ("othello random mc:playouts=50,stored=stored", "weighted=true"),
        ("othello random alphabeta:stored=stored", "heuristic=stored"),
        ("othello random alphabeta:depth=1,playouts=5,heuristic=nijssen", "playouts=0"),
        ("othello random search:level=3,variety=4", "book=true"),
        ("othello random search:level=3,book=false,openings=book", "book=true"),
        ("skat rules search:playouts=0,bidding=rules,caution=3", "bidding=policy"),
    ] {
        let [off, on] = [call.to_owned(), format!("{call},{switch}")]
            .map(|call| folder.run(&format!("match {call} --games 1")));
        let is_warned = off.err.contains("no effect") && off.err.contains(switch);
        assert!(off.status == 0 && is_warned, "{off:?}");
        assert!(on.status == 0 && !on.err.contains("no effect"), "{on:?}");
    }
}

#[test]
fn a_wide_net_is_trained_alike_on_any_number_of_threads_and_plays() {
    for (game, size) in
        [("spades", "hands"), ("skat", "deals"), ("tichu", "rounds"), ("doppelkopf", "deals")]
    {
        let folder = Folder::with_models(game, &["policy"]);
        folder.train_twice(game, &format!("expert:{size}=100,from=policy"));
        folder.report(&format!("{game} search:model=expert,playouts=4 random --games 2"));
    }
}

#[test]
fn a_training_that_was_killed_goes_on_to_the_same_model() {
    for model in ["policy:hands=6000", "expert:hands=3000,from=policy"] {
        let folder = Folder::with_models("spades", &["policy"]);
        let train = |out: &str| format!("train spades {model} --out {out} --jobs 1");
        folder.json(&train("whole"));
        let mut first =
            Background::start(folder.command(&(train("cut") + " --checkpoint-every 0s")));
        wait_until(|| folder.path("cut.checkpoint").exists());
        first.signal("KILL");
        first.end();

        folder.run(&(train("cut") + " --seed 2")).failed(2, "it belongs to `ggzbot train spades");
        let saved = folder.bytes("cut.checkpoint");
        folder.write("cut.checkpoint", &saved[..saved.len() - 1]);
        folder.run(&train("cut")).failed(2, "damaged or cut short");
        folder.write("cut.checkpoint", saved);
        let resumed = folder.run(&train("cut"));
        assert!(resumed.err.contains("going on from"), "{}", resumed.err);
        assert!(folder.bytes("cut") == folder.bytes("whole"), "{model}");
        assert!(folder.bytes("cut.svg") == folder.bytes("whole.svg"), "{model}");
        assert!(!folder.path("cut.checkpoint").exists());
    }
}

#[test]
fn a_net_that_does_not_beat_its_start_is_not_kept() {
    let folder = Folder::new();
    let is_kept = |seed: &u32| {
        let run = folder.run(&format!("train spades expert:hands=60 --out {seed} --seed {seed}"));
        !run.err.contains("keeps its old net")
    };
    let seed = (1..20).find(|seed| !is_kept(seed)).unwrap();
    let report =
        folder.report(&format!("spades search:level=8,model={seed} search:level=8 --games 20"));
    assert_eq!(report["lead"], 0.0);
}

#[test]
fn the_expert_samples_of_format_1_open_and_differ_from_their_policies() {
    for game in ["spades", "skat", "tichu", "doppelkopf"] {
        let folder = Folder::with_models(game, &["policy", "expert"]);
        let pair = "search:level=8,model=expert search:level=8,model=policy";
        let report = folder.report(&format!("{game} {pair} --games 24"));
        assert_ne!(report["lead"], 0.0, "{report}");
    }
}
