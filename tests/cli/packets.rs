//! `replay` over what tcpdump and Wireshark's tools wrote, with `--trace` and `--export`.

use crate::support::{Folder, fixture};

fn with_fixture(path: &str) -> Folder {
    let folder = Folder::new();
    folder.copy("in", path);
    folder
}

#[test]
fn real_captures_give_their_game_and_export_without_the_password() {
    for (name, game) in [("reversi-lo.pcap", "reversi"), ("skat-any-ipv6.pcapng", "skat")] {
        let folder = with_fixture(&format!("packets/{name}"));
        let has_password = |bytes: &[u8]| bytes.windows(7).any(|window| window == b"hunter2");
        assert!(has_password(&folder.bytes("in")));
        let output = folder.run("replay in --json --trace --export out");
        let (first, again) = (&output.object(), &folder.json("replay out --trace"));
        assert!(first["game"] == game && first["viewpoint"] == "ada/game", "{first}");
        assert_eq!(first["games"].as_array().unwrap().len(), 1);
        assert_eq!((&first["games"], &first["trace"]), (&again["games"], &again["trace"]));
        assert!(output.out.contains("<PASSWORD>redacted") && !has_password(output.out.as_bytes()));
        let exported = folder.read("out");
        assert!(!exported.contains(&hex::encode("hunter2")));
    }
}

#[test]
fn every_message_of_every_capture_is_decoded() {
    for entry in std::fs::read_dir(fixture("captures")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let Some(name) = name.strip_suffix(".expect.json") else { continue };
        let output = with_fixture(&format!("captures/{name}.jsonl")).run("replay in --trace");
        assert!(output.status == 0 && !output.out.contains("cannot be decoded"), "{name}");
        let is_move = |line: &&str| ["Play", "Move", "Act"].iter().any(|word| line.contains(word));
        let count =
            |way| output.out.lines().filter(is_move).filter(|line| line.contains(way)).count();
        assert!(count(" s2c ") >= 9 && count(" c2s ") >= 5, "{name}");
    }
}

#[test]
fn an_export_replaces_only_an_export() {
    let folder = with_fixture("packets/reversi-lo.pcap");
    folder.run("replay in --export in").failed(2, "the capture itself");
    folder.write("notes", "mine").run("replay in --export notes").failed(2, "notes exists");
    folder.run("replay in in --export out").failed(2, "one capture at a time");
    (0..2).for_each(|_| assert_eq!(folder.run("replay in --export out").status, 0));
    let folder = with_fixture("matches/othello-v1.jsonl");
    folder.run("replay in --export out").failed(2, "no capture");
    assert!(!folder.path("out").exists());
}
