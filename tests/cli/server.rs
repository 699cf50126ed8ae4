//! `serve` against the captures: their clients' requests must get the real ggzd's results.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Peer, launch, sample, serve};

/// The recorded servers' room and game ids, with ours. Rooms 3 and 4 have no match here.
const IDS: [(&str, &str); 3] = [
    ("<ENTER ROOM='2'", "<ENTER ROOM='1'"),
    ("<ENTER ROOM='5'", "<ENTER ROOM='3'"),
    ("TYPE='table' ACTION='seat' ROOM='2'", "TYPE='table' ACTION='seat' ROOM='1'"),
];

/// Each result, seating and leaving in some XML.
fn answers(xml: &str) -> Vec<&str> {
    let is_answer =
        |tag: &&str| ["RESULT ", "JOIN ", "LEAVE "].iter().any(|start| tag.starts_with(start));
    let tags = xml.split('<').filter(is_answer).filter_map(|tag| tag.split_once('>'));
    tags.map(|(tag, _)| tag.trim_end_matches('/')).collect()
}

/// Sends a capture's requests, each once the results before it have come.
fn compare(capture: &str, skipped: &[&str]) {
    let (_server, address) = serve();
    let text = sample(&format!("captures/{capture}.jsonl"));
    let mut peers: BTreeMap<String, (Peer, String)> = BTreeMap::new();
    let mut compared = 0;
    for line in text.lines().skip(1).map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let label = line["conn"].as_str().unwrap().to_owned();
        if line["event"] == "open" {
            peers.insert(label, (Peer::connect(&address), String::new()));
            continue;
        }
        let Some(digits) = line["hex"].as_str() else { continue };
        let xml = String::from_utf8_lossy(&hex::decode(digits).unwrap()).into_owned();
        let (peer, real) = peers.get_mut(&label).unwrap();
        if line["dir"] == "c2s" {
            let is_game_data = label.ends_with("game") && !xml.contains("SESSION");
            if !is_game_data && !skipped.contains(&xml.trim()) {
                peer.send(IDS.iter().fold(xml, |xml, (theirs, ours)| xml.replace(theirs, ours)));
            }
        } else if label.ends_with("game") {
            peer.read_until(|heard| !xml.starts_with("</SESSION>") || heard.contains("</SESSION>"));
        } else if !skipped.iter().any(|answer| xml.contains(answer)) {
            *real += &xml;
            let expected = answers(real);
            peer.read_until(|heard| answers(heard).len() >= expected.len());
            assert_eq!(answers(&peer.heard)[..expected.len()], expected, "{capture}: {label}");
            compared += answers(&xml).len();
        }
    }
    assert!(compared > 15, "{capture}: {compared}");
}

#[test]
fn tables_answer_as_on_ggzd() {
    compare("table-errors", &[]);
    compare("v14-table-errors", &[]);
    compare("table-seats", &[]);
}

#[test]
fn chat_answers_as_on_ggzd() {
    compare("chat", &[]);
}

#[test]
fn logins_answer_as_on_ggzd() {
    let special_rooms = ["<ENTER ROOM='3'/>", "<ENTER ROOM='4'/>", "ACTION='enter' CODE='ok'"];
    compare("login-errors", &[&special_rooms[..], &["room full", "no permission"]].concat());
}

#[test]
fn an_occupied_seat_is_not_given_away() {
    let (_server, address) = serve();
    let (mut ann, _channel) = Peer::guest(&address, "ann", 3);
    ann.ask(&launch(2, &["open"; 2]), "<JOIN");
    let (mut bob, _channel) = Peer::guest(&address, "bob", 3);
    bob.ask("<JOIN TABLE='1' SEAT='0'/>", "CODE='table full'");
}

#[test]
fn a_table_cannot_be_left_to_bots_alone() {
    let (_server, address) = serve();
    let (mut ann, _channel) = Peer::guest(&address, "ann", 1);
    ann.ask(&launch(0, &["open", "bot", "bot", "bot"]), "<JOIN");
    ann.ask("<RESEAT ACTION='stand'/>", "'reseat' CODE='ok'");
    let seat = "<SEAT NUM='0' TYPE='bot'/>";
    let update =
        format!("<UPDATE TYPE='table' ACTION='seat'><TABLE ID='1'>{seat}</TABLE></UPDATE>");
    ann.ask(&update, "'update' CODE='bad options'");
}

#[test]
fn a_client_that_breaks_its_game_loses_only_its_own_seat() {
    let (_server, address) = serve();
    let (mut ann, mut channel) = Peer::guest(&address, "ann", 1);
    ann.ask(&launch(0, &["open"; 4]), "<JOIN");
    channel.send([0, 0, 0]);
    ann.read_until(|heard| heard.contains("<LEAVE REASON='gameerror'"));
    ann.ask("<PING ID='7'/>", "<PONG ID='7'/>");
}

#[test]
fn floods_and_document_types_are_refused() {
    let (_server, address) = serve();
    let (mut ann, _) = Peer::guest(&address, "ann", 1);
    ann.ask(&"<CHAT TYPE='normal'>hi</CHAT>".repeat(200), "'chat' CODE='no permission'");
    ann.ask(&"<PING/>".repeat(1000), "'protocol' CODE='bad options'");
    let laughs = "<!DOCTYPE SESSION [<!ENTITY a 'ha'>]><SESSION>&a;";
    Peer::connect(&address).ask(laughs, "CODE='bad xml'");
}

#[test]
fn nobody_gets_another_players_channel() {
    let (_server, address) = serve();
    let launch = launch(2, &["open", "bot"]);
    let claim = |attributes: &str| {
        let mut channel = Peer::connect(&address);
        channel.ask(&format!("<SESSION><CHANNEL {attributes}/></SESSION>"), "</SESSION>\n");
        channel
    };
    let (mut ann, _own) = Peer::guest(&address, "ann", 3);
    let _thieves = [claim("ID='ann'"), claim("ID='ANN'")];
    ann.ask(&launch, "no channel");
    let mut own = claim("ID='ann'");
    ann.ask(&launch, "<JOIN");
    own.read_until(|heard| heard.ends_with('\u{5}'));

    let mut bob = Peer::connect(&address);
    let login = "<SESSION><LOGIN TYPE='guest' KEY='k'><NAME>bob</NAME></LOGIN><ENTER ROOM='3'/>";
    bob.ask(login, "'enter' CODE='ok'");
    let [_before, mut own, _after] =
        ["ID='bob'", "ID='bob' KEY='k'", "ID='bob' KEY='x'"].map(claim);
    bob.ask(&launch, "<JOIN");
    own.read_until(|heard| heard.ends_with('\u{5}'));
}
