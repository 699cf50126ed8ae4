//! `module --install`.

use crate::support::{Folder, sample};

const INSTALL: &str = "module --install etc --program /usr/local/bin/ggzbot";

#[cfg(unix)]
#[test]
fn three_games_are_installed_as_the_samples_show() {
    let folder = Folder::new();
    let output = folder.run(INSTALL);
    output.said("Restart ggzd");
    assert_eq!((folder.list("etc/games").len(), folder.list("etc/rooms").len()), (3, 3));
    for path in ["games/ggzbot-skat.dsc", "rooms/ggzbot-skat.room"] {
        assert_eq!(folder.read(&format!("etc/{path}")), sample(&format!("ggzd/{path}")));
    }
    assert_eq!(folder.run(INSTALL).out.matches("kept ").count(), 6);
}

#[test]
fn nothing_is_overwritten_unasked() {
    let (folder, room) = (Folder::new(), "etc/rooms/ggzbot-tichu.room");
    std::fs::create_dir_all(folder.path("etc/rooms")).unwrap();
    folder.write(room, "mine").run(INSTALL).failed(1, "ggzbot-tichu.room; nothing was written");
    assert!(folder.read(room) == "mine" && !folder.path("etc/games").exists());
    assert!(folder.run(&format!("{INSTALL} --force")).out.contains("replaced"));
    assert!(folder.read(room).contains("GameType = Tichu"));
}

#[test]
fn what_ggzd_could_not_run_is_refused() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("etc/games")).unwrap();
    folder.write("etc/games/stock.dsc", "\u{feff}[GameInfo]\r\nname=Reversi\r\n");
    folder.run(&format!("{INSTALL} reversi")).failed(2, "stock.dsc offers Reversi already");
    folder.run(&format!("{INSTALL} skat --strategy open")).failed(2, "sees all hands");
    folder.run(&format!("{INSTALL} scat")).failed(2, "did you mean `skat`?");
    let mut spaced = folder.command("module --install etc --program");
    assert_eq!(spaced.arg("/my programs/ggzbot").output().unwrap().status.code(), Some(2));
    assert_eq!(folder.list("etc"), ["etc/games"]);
    folder.run("module skat").failed(2, "ggzd starts this command");
}
