//! Requests from elsewhere, bad messages, and the limits.

use super::*;
use crate::web::limits::{LONGEST_CHAT, LONGEST_MESSAGE, MOST_REVIEWS, MOST_SOCKETS, MOST_TABLES};
use crate::web::refusal::Refusal;

fn othello(name: &str) -> Value {
    new_table("othello", name, &["you", "bot"], json!({}))
}

#[tokio::test(start_paused = true)]
async fn other_hosts_and_origins_are_refused() {
    let site = TestSite::new();
    let page = site.get("/", "localhost:8688").await;
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("default-src 'none'"));
    for path in ["/", "/games.json", "/socket", "/review/0"] {
        assert!(site.get(path, "example.org").await.starts_with("HTTP/1.1 403"), "{path}");
    }
    assert!(site.get("/web/page/../mod.rs", "localhost").await.starts_with("HTTP/1.1 404"));
    assert!(site.get(&"/long".repeat(4000), "localhost").await.starts_with("HTTP/1.1 431"));
    for origin in ["http://example.org", "http://localhost:1", "null"] {
        let refused = site.socket_from(origin).await.err();
        assert!(matches!(refused, Some(Error::Http(response)) if response.status() == 403));
    }
}

#[tokio::test(start_paused = true)]
async fn a_bad_opening_is_told_why() {
    let site = TestSite::new();
    let spades = |seats: &[&str], rules| new_table("spades", "ada", seats, rules);
    let alone = ["you", "bot", "bot", "bot"];
    let openings = [
        (json!({"type": "choose"}), Refusal::BadMessage),
        (othello(&"a".repeat(LONGEST_MESSAGE)), Refusal::BadMessage),
        (othello("Jürgen"), Refusal::BadName),
        (new_table("chess", "ada", &alone, json!({})), Refusal::NoGame),
        (spades(&alone[..3], json!({})), Refusal::BadTable),
        (spades(&["bot"; 4], json!({})), Refusal::BadTable),
        (spades(&alone, json!({"blind_spectators": "false"})), Refusal::BadTable),
        (spades(&alone, json!({"target_score": "0"})), Refusal::BadTable),
        (json!({"type": "resume", "token": ""}), Refusal::SeatGone),
    ];
    for (opening, refusal) in openings {
        assert_eq!(site.refusal(opening).await, refusal.to_string());
    }
}

#[tokio::test(start_paused = true)]
async fn a_bad_command_costs_no_seat() {
    let site = TestSite::new();
    let mut page = site.seat(othello("ada")).await;
    let number = page.next("question").await["number"].clone();
    let commands = [
        (json!({"type": "choose", "question": number, "choice": 4}), 1, Refusal::NoSuchMove),
        (
            json!({"type": "fill", "question": number, "tiles": ["f5", "e6"]}),
            1,
            Refusal::NoSuchMove,
        ),
        (json!({"type": "say", "text": "é".repeat(LONGEST_CHAT + 1)}), 1, Refusal::LongChat),
        (json!({"type": "say", "text": "hello"}), 6, Refusal::FastChat),
        (json!({"type": "pong"}), 300, Refusal::TooFast),
    ];
    for (command, count, refusal) in commands {
        (0..count).for_each(|_| page.send(command.clone()));
        let answer = page.next_that(|message| message["reason"].is_string()).await;
        assert_eq!(answer["reason"], refusal.to_string());
    }
    let mut page = site.seat(page.resumption()).await;
    assert_eq!(page.last("question")["number"], number);
    page.play_on().await;
}

#[tokio::test(start_paused = true)]
async fn sockets_and_tables_past_their_limits_are_refused() {
    let site = TestSite::new();
    let held = site.site.sockets.clone().try_acquire_many_owned(MOST_SOCKETS as u32);
    assert_eq!(site.refusal(othello("ada")).await, Refusal::TooManySockets.to_string());
    drop(held);
    let (mut pages, opening) =
        (Vec::new(), new_table("skat", "ada", &["you", "open", "open"], json!({})));
    let held = site.site.opening_tables.clone().try_acquire_many_owned(MOST_TABLES as u32 - 3);
    for _ in 0..3 {
        pages.push(site.seat(opening.clone()).await);
    }
    assert_eq!(site.refusal(opening).await, Refusal::TooManyTables.to_string());
    site.seat(join(&pages[0], "bob", false)).await;
    drop(held);
}

#[tokio::test(start_paused = true)]
async fn reviews_wait_in_a_short_queue() {
    let site = TestSite::new();
    let mut page = site.seat(new_table("skat", "ada", &["you", "bot", "bot"], json!({}))).await;
    let mut paths = Vec::new();
    for _ in 0..=MOST_REVIEWS {
        paths.push(format!("/review/{}", page.play_on().await["review"].as_str().unwrap()));
        page.send(json!({"type": "again"}));
        page.next("began").await;
    }
    let responses = paths.iter().map(|path| site.site.reviews.respond(&path["/review/".len()..]));
    let statuses: Vec<u16> = responses.map(|response| response.status().as_u16()).collect();
    assert_eq!(statuses, [vec![202; MOST_REVIEWS], vec![503]].concat());
    // The clock stands still until they are done.
    tokio::time::sleep(Duration::from_secs(1)).await;
    assert!(site.get(&paths[0], "localhost").await.contains("Review of your game"));
    assert!(site.get(&paths[0], "localhost").await.starts_with("HTTP/1.1 200"));
    assert!(site.get("/review/0", "localhost").await.starts_with("HTTP/1.1 404"));
}
