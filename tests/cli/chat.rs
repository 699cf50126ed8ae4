//! What bots say.

use crate::support::{Background, Folder, Peer, launch, serve};

fn say(text: &str) -> String {
    format!("<CHAT TYPE='normal'>{text}</CHAT>")
}

fn bots_in_the_reversi_room(address: &str, folder: &Folder) -> Background {
    let bots = ["name = 'ada'; game = 'othello'", "name = 'bea'; game = 'othello'; chat = false"];
    let mut daemon = folder.configure(address, &bots).daemon();
    bots.iter().for_each(|_| drop(daemon.line_with("connected")));
    daemon
}

#[test]
fn a_bot_answers_comes_when_asked_and_greets() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let _daemon = bots_in_the_reversi_room(&address, &folder);
    let (mut ann, _channel) = Peer::guest(&address, "ann", 3);
    assert!(ann.ask(&say("ada: help"), "[bot]").contains("ada: play"));
    let private = "<CHAT TYPE='private' TO='ada'>Who are you?</CHAT>";
    assert!(ann.ask(private, "[bot]").contains("private"));
    ann.ask(&say("Ada, come and play"), "Gladly");
    Peer::guest(&address, "bob", 3).0.ask(&say("ada: play"), "promised");
    ann.ask(&launch(2, &["open"; 2]), "Hello ann!");
    ann.ask(&say("ada: play"), "busy at table 1");
}

#[test]
fn a_bot_is_not_drawn_into_a_loop() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let mut daemon = bots_in_the_reversi_room(&address, &folder);
    let (mut echo, _) = Peer::guest(&address, "echo", 3);
    echo.send(say("bea: help") + "<CHAT TYPE='private' TO='ada'>[bot] help</CHAT>");
    echo.send(say("ada: who").repeat(20) + &say("the end"));
    // Each bot reports a line after it has answered it.
    (0..2).for_each(|_| drop(daemon.line_with("the end")));
    daemon.child.kill().unwrap();
    echo.read_until(|heard| heard.matches("ACTION='delete'").count() == 2);
    assert_eq!(["[bot]", "I am ada"].map(|text| echo.heard.matches(text).count()), [5, 5]);
}
