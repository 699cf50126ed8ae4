//! A full server, and the daemon with strategies that misbehave.

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use ggzbot_core::runner::StrategyRunner;
use ggzbot_core::{Ask, BotRng, DealSource, Fault, Referee, SeatSet, Strategy, StrategyDef};
use ggzbot_spades as spades;
use ggzbot_spades::{Action, Bid, Spades, Stage, View};

use super::*;
use crate::daemon::config::Config;
use crate::daemon::event::EventKind;
use crate::daemon::{self, Roster, Settings};

/// Misbehaves in the named way when it bids.
#[derive(Clone)]
struct Faulty(String);

impl Strategy<Spades> for Faulty {
    fn decide(&mut self, view: &View, ask: &Ask<Spades>, _: &mut BotRng) -> Result<Action, Fault> {
        match self.0.as_str() {
            _ if view.table().stage() == Stage::Playing => Ok(ask.legal[0]),
            "fail" => Err(Fault::Failed("no idea".into())),
            "panic" => panic!("a planned panic"),
            "cheat" => Ok(Action::Bid(Bid::BlindNil)),
            _ => {
                std::thread::sleep(Duration::from_secs(2));
                Ok(ask.legal[0])
            }
        }
    }
}

/// The `fallbacks` of a one-hand game, and the reason for the first.
async fn fallbacks(way: &str, move_time: &str) -> (u32, String) {
    let mut catalog = Catalog::standard();
    let faulty = StrategyDef::new("faulty", "", |options| Ok(Faulty(options.get("way")?)));
    catalog.add_strategy(faulty.option("way", "", "")).unwrap();
    let text = format!(
        "server = 'embedded'\n[[bot]]\nname = 'ada'\ngame = 'spades'\nstrategy = 'faulty:way={way}'\n\
         host = ['ada', 'bot', 'bot', 'bot']\nrules = {{ max_hands = 1 }}\nmove_time = '{move_time}'"
    );
    let bots = Config::parse(&text, Path::new("bots.toml"), &catalog).unwrap().bots;
    let server = TcpServer::bind("127.0.0.1:0".parse().unwrap(), &catalog, Pool::new()).unwrap();
    let (address, seen) = (server.address.into(), Arc::new(Mutex::new((0, Vec::new()))));
    tokio::spawn(server.run());
    let notes = seen.clone();
    let report = Box::new(move |event: daemon::event::Event| match &event.kind {
        EventKind::GameOver { fallbacks, refused: 0, .. } => notes.lock().unwrap().0 = *fallbacks,
        EventKind::Fallback { reason } => notes.lock().unwrap().1.push(reason.clone()),
        _ => {}
    });
    let settings = Settings { games: Some(1), ..Settings::new(Pool::new(), report) };
    let roster = Roster { address, bots, shutdown_time: Duration::ZERO, room_tables: 40 };
    let run = daemon::run(settings, roster, tokio::sync::mpsc::channel(1).1);
    assert_eq!(tokio::time::timeout(Duration::from_secs(60), run).await, Ok(0));
    let (count, reasons) = seen.lock().unwrap().clone();
    assert_eq!(count as usize, reasons.len());
    (count, reasons[0].clone())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_faulty_strategy_costs_a_counted_fallback_and_the_game_goes_on() {
    for (way, reason) in [("fail", "no idea"), ("panic", "planned"), ("cheat", "not legal")] {
        let (count, given) = fallbacks(way, "30s").await;
        assert!(count == 1 && given.contains(reason), "{count}: {given}");
    }
    assert!(fallbacks("dawdle", "10ms").await.1.contains("late"));
}

#[tokio::test]
async fn a_client_that_is_turned_away_is_told_that_the_server_is_full() {
    let (listener, address) = listen("127.0.0.1:0".parse().unwrap()).unwrap();
    let mut client = tokio::net::TcpStream::connect(address).await.unwrap();
    connection::refuse_as_full(Link::new(listener.accept().await.unwrap().0).unwrap());
    let mut heard = String::new();
    tokio::io::AsyncReadExt::read_to_string(&mut client, &mut heard).await.unwrap();
    assert!(heard.contains("STATUS='full'"), "{heard:?}");
}

#[test]
fn the_move_of_a_strategy_that_fails_is_a_sound_players() {
    let strategies = spades::strategies();
    let [random, sound] = ["random", "static"].map(|name| strategies.recipe(name).unwrap());
    let (rules, mut rng) = (spades::Rules::default(), BotRng::seeded(0));
    let deals = DealSource::new(Seed::new(1));
    let mut referee =
        Referee::<Spades>::start(&rules, deals, SeatSet::EMPTY, &mut |_, _: &_| {}).unwrap();
    let mut runner = StrategyRunner::new(random, Seed::new(2)).backed_by(Some(sound.clone()));
    for _ in 0..56 {
        let seat = referee.next().seats().first().unwrap();
        let (view, legal) = (referee.view(seat).clone(), referee.legal(seat));
        let chosen = legal[(runner.ask(Some(view.clone()), legal.clone()).fallback)()];
        // It breaks ties at random.
        let mut choose = || sound.make().decide(&view, &Ask::new(&legal, None), &mut rng).unwrap();
        assert!((0..200).any(|_| choose() == chosen), "{chosen}");
        referee.apply(seat, chosen, &mut |_, _: &_| {}).unwrap();
    }
}
