//! `run --status`.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use crate::support::{
    Background, Folder, Output, Peer, TIMEOUT, free_address, serve_on, wait_until,
};

const NASTY: &str = "<img src=x onerror=\"document.title='owned'\">";

fn get(address: &str, path: &str) -> String {
    let mut answer = String::new();
    if let Ok(mut stream) = TcpStream::connect(address) {
        stream.write_all(format!("GET {path} HTTP/1.1\r\nHost: test\r\n\r\n").as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
    }
    answer
}

/// A daemon that was up before its server, has played, and has heard a nasty line.
fn watched(folder: &Folder) -> (String, [Background; 2]) {
    let (address, status) = (free_address(), free_address());
    let bot = "name = '<b>\"a'; game = 'skat'; strategy = 'rules'; host = ['open', 'bot:easy', 'bot:easy']; pace = '20ms'";
    folder.configure(&address, &[bot]);
    let mut daemon = Background::start(folder.command(&format!("run --json --status {status}")));
    daemon.line_with("retrying");
    assert!(get(&status, "/healthz").starts_with("HTTP/1.1 503"));
    let (server, _) = serve_on(&address);
    daemon.line_with("game_over");
    let (mut person, _) = Peer::guest(&address, "&lt;i>x", 4);
    person.send("<CHAT TYPE='normal'>&lt;</CHAT>");
    person.ask(&format!("<CHAT TYPE='normal'><![CDATA[{NASTY}]]></CHAT>"), "FROM");
    wait_until(|| get(&status, "/").contains("onerror"));
    (status, [daemon, server])
}

#[test]
fn health_metrics_and_the_page_tell_the_truth_as_text() {
    let folder = Folder::new();
    let (status, _processes) = watched(&folder);
    let health = get(&status, "/healthz");
    assert!(health.starts_with("HTTP/1.1 200") && health.ends_with("1 of 1 bots online\n"));
    let metrics = get(&status, "/metrics");
    let name = r#"ggzbot_games_total{bot="<b>\"a",game="skat""#;
    let count = |line: &str| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap();
    assert!(metrics.lines().filter(|line| line.starts_with(name)).map(count).sum::<u64>() > 0);
    assert!(metrics.contains("ggzbot_decision_seconds_count") && metrics.ends_with("# EOF\n"));
    let page = get(&status, "/");
    assert!(["<img", "<b>", "<i>"].iter().all(|tag| !page.contains(tag)), "{page}");
    for shown in
        ["&lt;b&gt;", "&lt;i&gt;x", "<td>Skat</td>", "at skat, with", "the connection was refused"]
    {
        assert!(page.contains(shown), "{shown}: {page}");
    }
    assert!(get(&status, "/bots.toml").starts_with("HTTP/1.1 404"));
}

#[cfg(unix)]
#[test]
#[ignore = "needs chromium on the PATH"]
fn a_browser_shows_other_peoples_text_as_text() {
    let (folder, mut browser) = (Folder::new(), Command::new("chromium"));
    let (status, _processes) = watched(&folder);
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --virtual-time-budget=5000 --dump-dom";
    browser
        .args(flags.split_whitespace())
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", folder.path("browser").display()));
    browser.arg(format!("http://{status}/"));
    let page = Output::of(browser, TIMEOUT).out;
    assert!(page.contains("<title>ggzbot</title>") && page.contains("&lt;img src=x"), "{page}");
    assert!(!page.contains("<img"), "{page}");
}
