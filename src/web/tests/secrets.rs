//! No page is sent a card that its seat may not see.

use std::collections::BTreeSet;

use super::*;

/// All texts in a message, wherever they stand.
fn texts_in(value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| texts_in(item, found)),
        Value::Object(fields) => fields.values().for_each(|field| texts_in(field, found)),
        Value::String(text) => _ = found.insert(text.clone()),
        _ => {}
    }
}

#[tokio::test(start_paused = true)]
async fn neither_a_player_nor_a_spectator_is_sent_the_hand_of_another() {
    let site = TestSite::new();
    for (game, count) in [("spades", 4), ("skat", 3), ("tichu", 4), ("doppelkopf", 4)] {
        let rules = match game {
            "spades" => json!({"max_hands": "1"}),
            "tichu" => json!({"max_rounds": "1"}),
            _ => json!({}),
        };
        let seats = &["you", "open", "bot", "bot"][..count];
        let mut ada = site.seat(new_table(game, "ada", seats, rules)).await;
        let mut eve = site.seat(join(&ada, "eve", true)).await;
        let mut bob = site.seat(join(&ada, "bob", false)).await;
        let (mut checks, mut answered) = (0, [Value::Null, Value::Null]);
        while !ada.seen.iter().any(|message| message["type"] == "over") {
            tokio::join!(ada.settle(), bob.settle(), eve.settle());
            for (holder, others) in [(&ada, [&bob, &eve]), (&bob, [&ada, &eve])] {
                // Doppelkopf has every card twice, and in Tichu a player knows what they gave.
                let mut public = BTreeSet::new();
                let frames = |page: &'_ Page| {
                    page.seen
                        .iter()
                        .filter(|own| own["type"] == "frame")
                        .cloned()
                        .collect::<Vec<_>>()
                };
                frames(holder).iter().for_each(|frame| texts_in(&frame["seats"], &mut public));
                for other in others {
                    let (mut known, mut sent) = (public.clone(), BTreeSet::new());
                    if !std::ptr::eq(other, &eve) && ["tichu", "doppelkopf"].contains(&game) {
                        frames(other)
                            .iter()
                            .for_each(|frame| texts_in(&frame["tiles"], &mut known));
                    }
                    other.seen.iter().for_each(|message| texts_in(message, &mut sent));
                    let is_open = holder.last("frame")["headline"].to_string().contains("ouvert");
                    let secret =
                        holder.hand().into_iter().filter(|card| !is_open && !known.contains(card));
                    secret.for_each(|card| {
                        assert!(!sent.contains(&card), "{game}: {card}");
                        checks += 1;
                    });
                }
            }
            for (page, answered) in [&ada, &bob].into_iter().zip(&mut answered) {
                let question = page.seen.iter().rfind(|message| message["type"] == "question");
                if let Some(question) = question.filter(|question| *question != answered) {
                    page.answer(question);
                    *answered = question.clone();
                }
            }
        }
        assert!(checks > 30, "{game}");
        assert!(eve.hand().is_empty() && eve.last("over")["review"].is_null());
    }
}

#[tokio::test(start_paused = true)]
async fn there_is_no_hint_against_a_person_and_no_token_in_the_lobby() {
    let site = TestSite::new();
    let mut ada = site.seat(new_table("othello", "ada", &["you", "open"], json!({}))).await;
    let mut bob = site.seat(join(&ada, "bob", false)).await;
    let question = ada.next("question").await;
    ada.send(json!({"type": "hint", "question": question["number"]}));
    assert_eq!(
        ada.next("refused").await["reason"],
        crate::web::refusal::Refusal::NoHints.to_string()
    );
    let lobby = site.page(json!({"type": "lobby"})).await.next("lobby").await.to_string();
    bob.settle().await;
    let token = ada.last("seated")["token"].as_str().unwrap();
    assert!(
        lobby.contains("ada")
            && !lobby.contains(token)
            && !json!(bob.seen).to_string().contains(token)
    );
}
