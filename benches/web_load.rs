//! Many people at the tables of `ggzbot web`, on loopback.
//!
//! `cargo bench --bench web_load -- [PEOPLE] [SECONDS] [LEVEL]` seats each person with bots, the
//! five games in turn. A person answers after one to three seconds. It prints the time from a move
//! to the frame that shows it, the time until the bots have answered, and the peak of the memory.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout_at};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

const GAMES: [(&str, usize); 5] =
    [("spades", 4), ("skat", 3), ("tichu", 4), ("doppelkopf", 4), ("othello", 2)];

#[derive(Default)]
struct Times {
    shown: Vec<Duration>,
    asked_again: Vec<Duration>,
}

/// With whether the move shows at once. A declined call, or an exchange, waits for the others.
fn answer(question: &Value, hand: &Value) -> (Value, bool) {
    let list = |key: &str| question[key].as_array().cloned().unwrap_or_default();
    let (choices, slots, number) = (list("choices"), list("slots").len(), &question["number"]);
    if slots > 0 {
        let tiles: Vec<_> = (0..slots).map(|place| &hand[place]["name"]).collect();
        return (json!({"type": "fill", "question": number, "tiles": tiles}), !choices.is_empty());
    }
    let calm: Vec<usize> =
        (0..choices.len()).filter(|&at| choices[at]["is_wager"] == false).collect();
    let choice = calm.get(rand::random_range(0..calm.len().clamp(1, 5))).copied().unwrap_or(0);
    (
        json!({"type": "choose", "question": number, "choice": choice}),
        question["declining"] != choice,
    )
}

async fn person(address: String, number: usize, level: String, end: Instant) -> Result<Times> {
    let mut request = format!("ws://{address}/socket").into_client_request()?;
    request.headers_mut().insert("origin", format!("http://{address}").parse()?);
    let stream = TcpStream::connect(&address).await?;
    stream.set_nodelay(true)?;
    let (mut socket, _) = tokio_tungstenite::client_async(request, stream).await?;
    let (game, count) = GAMES[number % GAMES.len()];
    let (name, seats) = (format!("p{number}"), &["you", "bot", "bot", "bot"][..count]);
    let mut request = Some(
        json!({"type": "open", "game": game, "name": name, "level": level, "seats": seats, "rules": {}}),
    );
    let (mut times, mut hand) = (Times::default(), Value::Null);
    let (mut unshown, mut answered) = (None::<Instant>, None::<Instant>);
    loop {
        if let Some(request) = request.take() {
            socket.send(Message::text(request.to_string())).await?;
        }
        let Ok(message) = timeout_at(end.into(), socket.next()).await else {
            // A move that has not shown by now counts with the time that it has taken so far.
            times.shown.extend(unshown.map(|since| since.elapsed()));
            return Ok(times);
        };
        let mut message: Value =
            serde_json::from_str(message.context("it was closed")??.to_text()?)?;
        match message["type"].as_str().unwrap_or_default() {
            "ping" => request = Some(json!({"type": "pong"})),
            "frame" => {
                times.shown.extend(unshown.take().map(|since| since.elapsed()));
                hand = message["tiles"].take();
            }
            "over" if message["asks_again"] == true => request = Some(json!({"type": "again"})),
            "question" => {
                times.asked_again.extend(answered.take().map(|since| since.elapsed()));
                sleep(Duration::from_millis(rand::random_range(1000..3000))).await;
                let (choice, shows_at_once) = answer(&message, &hand);
                request = Some(choice);
                answered = Some(Instant::now());
                unshown = answered.filter(|_| shows_at_once);
            }
            "closed" | "refused" => bail!("{name} at {game}: {message}"),
            _ => {}
        }
    }
}

fn print_percentiles(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |share: usize| {
        times.get((times.len().max(1) - 1) * share / 100).copied().unwrap_or_default()
    };
    let (count, [median, high, most]) = (times.len(), [50, 99, 100].map(at));
    println!(
        "{what}: {count} times, median {median:.1?}, 99th percentile {high:.1?}, at most {most:.1?}"
    );
}

async fn measure(address: &str, people: usize, seconds: u64, level: &str) -> Result<()> {
    let (end, mut tasks) = (Instant::now() + Duration::from_secs(seconds), JoinSet::new());
    for number in 0..people {
        tasks.spawn(person(address.to_owned(), number, level.to_owned(), end));
        sleep(Duration::from_millis(10)).await;
    }
    let mut all = Times::default();
    for times in tasks.join_all().await {
        let Times { shown, asked_again } = times?;
        all.shown.extend(shown);
        all.asked_again.extend(asked_again);
    }
    print_percentiles("a move shows", all.shown);
    print_percentiles("the bots have answered", all.asked_again);
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1).filter(|word| word != "--bench");
    let people = arguments.next().map_or(Ok(200), |word| word.parse())?;
    let seconds = arguments.next().map_or(Ok(120), |word| word.parse())?;
    let level = arguments.next().unwrap_or_else(|| "best".to_owned());
    let mut web = Command::new(env!("CARGO_BIN_EXE_ggzbot"));
    let mut web = web.args(["web", "--listen", "127.0.0.1:0"]).stdout(Stdio::piped()).spawn()?;
    let mut line = String::new();
    BufReader::new(web.stdout.take().context("it has no output")?).read_line(&mut line)?;
    let measured =
        measure(line.split('/').nth(2).unwrap_or_default(), people, seconds, &level).await;
    let status = std::fs::read_to_string(format!("/proc/{}/status", web.id())).unwrap_or_default();
    status.lines().filter(|line| line.starts_with("VmHWM")).for_each(|line| println!("{line}"));
    web.kill()?;
    web.wait()?;
    measured
}
