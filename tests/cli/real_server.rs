//! Plays against the bots of the ggzd that `GGZBOT_SERVER` names, after `module --install`.

use std::time::Duration;

use serde_json::Value;

use crate::support::{Folder, Output};

fn play(game: &str, seats: &str, games: usize) {
    let address = std::env::var("GGZBOT_SERVER").unwrap();
    let (name, folder) = (format!("{game:.6}{}", std::process::id()), Folder::new());
    let bot = format!("name = '{name}'\ngame = '{game}'\nhost = [{seats}]");
    folder.write("bots.toml", format!("server = '{address}'\n[[bot]]\n{bot}"));
    let command = folder.command(&format!("run --games {games} --json --record rec"));
    let output = Output::of(command, Duration::from_secs(1800));
    let played = output.events("game_over");
    assert_eq!(played.len(), games);
    let is_clean = |game: &Value| game["refused"] == 0 && game["fallbacks"] == 0;
    assert!(played.iter().all(is_clean), "{}", output.err);
    let replays = folder.run(&format!("replay --json {}", folder.list("rec").join(" "))).json();
    assert_eq!(replays[0]["games"].as_array().unwrap().len(), games);
}

#[test]
#[ignore = "needs a ggzd at the address in GGZBOT_SERVER"]
fn spades() {
    play("spades", "'bot', 'open', 'bot', 'bot'", 200);
}

#[test]
#[ignore = "needs a ggzd at the address in GGZBOT_SERVER"]
fn reversi() {
    play("reversi", "'open', 'bot'", 3);
}

#[test]
#[ignore = "needs a ggzd with our modules at the address in GGZBOT_SERVER"]
fn our_modules() {
    play("skat", "'bot:easy', 'open', 'bot'", 20);
    play("doppelkopf", "'bot:easy', 'bot:medium', 'open', 'bot'", 20);
    play("tichu", "'bot:easy', 'bot:medium', 'bot:easy', 'open'", 20);
}
