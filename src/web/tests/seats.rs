//! Who has a seat, and for how long.

use tokio::time::sleep;

use super::*;
use crate::web::limits::{HOLD_TIME, HOLD_TIME_IN_COMPANY, IDLE_TIME, RETURN_TIME};
use crate::web::refusal::Refusal;

const SECOND: Duration = Duration::from_secs(1);

async fn two_at_spades(site: &TestSite) -> [Page; 2] {
    let seats = ["you", "bot", "open", "bot"];
    let mut ada = site.seat(new_table("spades", "ada", &seats, json!({"max_hands": "1"}))).await;
    let mut bob = site.seat(join(&ada, "bob", false)).await;
    tokio::join!(ada.settle(), bob.settle());
    [ada, bob]
}

fn has_seat(message: &Value, kind: &str) -> bool {
    message["type"] == "seats" && message["table"]["seats"][2]["kind"] == kind
}

#[tokio::test(start_paused = true)]
async fn a_minute_without_the_network_changes_nothing() {
    let site = TestSite::new();
    let [mut ada, bob] = two_at_spades(&site).await;
    let (hand, resumption) = (bob.hand(), bob.resumption());
    drop(bob);
    assert_eq!(ada.next("seats").await["offline"], json!(["bob"]));
    sleep(60 * SECOND).await;
    let mut bob = site.seat(resumption).await;
    let seats = ada.next("seats").await;
    assert!(has_seat(&seats, "player") && seats["offline"] == json!([]));
    assert_eq!((hand.len(), &hand), (13, &bob.hand()));
    let (first, second) = tokio::join!(ada.play_on(), bob.play_on());
    assert_eq!(first["verdict"], second["verdict"]);
}

#[tokio::test(start_paused = true)]
async fn a_bot_stands_in_for_one_who_stays_away_and_only_the_token_leads_back() {
    let site = TestSite::new();
    let [mut ada, bob] = two_at_spades(&site).await;
    let (hand, resumption, left) = (bob.hand(), bob.resumption(), tokio::time::Instant::now());
    drop(bob);
    ada.next_that(|message| has_seat(message, "away")).await;
    assert_eq!(left.elapsed().as_secs(), HOLD_TIME_IN_COMPANY.as_secs());
    for wait in [1, 300] {
        sleep(wait * SECOND).await;
        assert_eq!(site.refusal(join(&ada, "bob", false)).await, Refusal::NoSeat.to_string());
    }
    ada.send(json!({"type": "stand_in"}));
    assert_eq!(ada.next_that(|message| has_seat(message, "stand_in")).await["gives_hints"], true);
    let mut bob = site.seat(resumption).await;
    assert_eq!(ada.next_that(|message| has_seat(message, "player")).await["gives_hints"], false);
    bob.settle().await;
    assert!(bob.hand().len() >= 12 && bob.hand().iter().all(|card| hand.contains(card)));
    tokio::join!(ada.play_on(), bob.play_on());
}

#[tokio::test(start_paused = true)]
async fn a_guest_can_give_the_seat_of_the_host_to_a_bot() {
    let site = TestSite::new();
    let [mut ada, mut bob] = two_at_spades(&site).await;
    ada.send(json!({"type": "leave"}));
    assert_eq!(ada.next("closed").await["reason"], "");
    assert_eq!(site.refusal(ada.resumption()).await, Refusal::SeatGone.to_string());
    bob.send(json!({"type": "stand_in"}));
    assert!(bob.play_on().await["review"].is_string());
}

#[tokio::test(start_paused = true)]
async fn the_last_person_keeps_the_table_between_games() {
    let site = TestSite::new();
    for is_host_staying in [true, false] {
        let mut ada =
            site.seat(new_table("skat", "ada", &["you", "open", "open"], json!({}))).await;
        let mut bob = site.seat(join(&ada, "bob", false)).await;
        let mut cyd = site.seat(join(&ada, "cyd", false)).await;
        cyd.next("frame").await;
        cyd.send(json!({"type": "leave"}));
        cyd.next("closed").await;
        sleep(SECOND).await;
        ada.send(json!({"type": "stand_in"}));
        tokio::join!(ada.play_on(), bob.play_on());
        let (mut stayer, leaver) = if is_host_staying { (ada, bob) } else { (bob, ada) };
        stayer.send(json!({"type": "again"}));
        leaver.send(json!({"type": "leave"}));
        sleep(60 * SECOND).await;
        stayer.send(json!({"type": "stand_in"}));
        stayer.next("began").await;
        stayer.play_on().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_table_without_its_host_is_not_listed_but_its_link_holds() {
    let site = TestSite::new();
    let ada = site.seat(new_table("othello", "ada", &["you", "open"], json!({}))).await;
    let (mut lobby, joining) =
        (site.page(json!({"type": "lobby"})).await, join(&ada, "bob", false));
    assert!(lobby.next("lobby").await.to_string().contains("ada"));
    drop(ada);
    assert!(!lobby.next("lobby").await.to_string().contains("ada"));
    assert_eq!(site.seat(joining).await.last("seats")["offline"], json!(["ada"]));
}

#[tokio::test(start_paused = true)]
async fn a_late_spectator_gets_the_score() {
    let site = TestSite::new();
    let tables = [
        ("spades", json!({})),
        ("tichu", json!({})),
        ("doppelkopf", json!({"tournament": "true"})),
    ];
    for (game, rules) in tables {
        let mut ada = site.seat(new_table(game, "ada", &["you", "bot", "bot", "bot"], rules)).await;
        let is_scored = |message: &Value| message["deals"][0].is_object();
        ada.settle().await;
        while !ada.seen.iter().any(is_scored) {
            ada.answer(ada.last("question"));
            ada.settle().await;
        }
        let mut eve = site.seat(join(&ada, "eve", true)).await;
        eve.settle().await;
        let [own, seen] = [&ada, &eve].map(|page| &page.last("sheets")["deals"][0]);
        assert_eq!(
            (&seen["count"], &seen["entries"][0]["total"]),
            (&json!(1), &own["entries"][0]["total"]),
            "{game}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_second_window_takes_the_seat_over_and_a_forgotten_one_lets_it_go() {
    let site = TestSite::new();
    let opening = new_table("othello", "ada", &["you", "bot"], json!({}));
    let mut first = site.seat(opening.clone()).await;
    let mut second = site.seat(first.resumption()).await;
    assert_eq!(first.next("closed").await["may_return"], true);
    let start = tokio::time::Instant::now();
    assert_eq!(second.next("closed").await["may_return"], true);
    assert!(start.elapsed() > IDLE_TIME - SECOND);
    assert_eq!(site.seat(opening.clone()).await.last("seated")["name"], "ada2");
    sleep(HOLD_TIME + RETURN_TIME + SECOND).await;
    assert_eq!(site.refusal(first.resumption()).await, Refusal::SeatGone.to_string());
    assert_eq!(site.seat(opening).await.last("seated")["name"], "ada");
}

#[tokio::test(start_paused = true)]
async fn one_who_comes_back_to_a_table_that_has_ended_gets_no_other() {
    let site = TestSite::new();
    let resumption =
        site.seat(new_table("skat", "ada", &["you", "bot", "bot"], json!({}))).await.resumption();
    sleep(2 * HOLD_TIME).await;
    assert_eq!(site.refusal(resumption).await, Refusal::SeatGone.to_string());
}

#[tokio::test(start_paused = true)]
async fn a_link_does_not_lead_to_a_later_table_with_the_same_number() {
    let site = TestSite::new();
    let opening = new_table("othello", "ada", &["you", "open"], json!({}));
    let mut first = site.seat(opening.clone()).await;
    first.send(json!({"type": "leave"}));
    first.next("closed").await;
    let second = site.seat(opening).await;
    assert_eq!(first.last("seated")["table"]["id"], second.last("seated")["table"]["id"]);
    assert_eq!(site.refusal(join(&first, "bob", false)).await, Refusal::NoTable.to_string());
}
