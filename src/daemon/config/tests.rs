use ggzbot_ggz::control::Occupant;

use super::*;

const ADA: &str = "server = \"embedded\"\n[[bot]]\nname = \"ada\"\ngame = \"spades\"\n";
const HOST: &str = "host = [\"ada\", \"bot\", \"bea\", \"bot\"]\n";

fn parse(text: &str) -> Result<Config, String> {
    Config::parse(text, Path::new("bots.toml"), &Catalog::standard()).map_err(|e| e.to_string())
}

#[test]
fn the_shipped_file_plays_every_game_on_the_embedded_server() {
    let config = parse(SHIPPED).unwrap();
    assert_eq!(config.server, None);
    for game in Catalog::standard().ggz_games().map(|(game, _)| game) {
        assert!(config.bots.iter().any(|bot| bot.game == game.name()), "{}", game.name());
    }
}

#[test]
fn each_mistake_is_shown_with_its_line_and_a_way_out() {
    let bea = format!("{HOST}[[bot]]\nname = 'bea'\ngame = 'spades'\n");
    let cyd = format!("[[bot]]\nname = 'cyd'\ngame = 'spades'\n{}", HOST.replace("ada", "cyd"));
    let cases = [
        ("stratgy = \"static\"", 5, "did you mean `strategy`?"),
        ("strategy = \"statik\"", 5, "did you mean `static`?"),
        ("strategy = static", 5, "quoted"),
        ("join = \"wating\"", 5, "did you mean `waiting`?"),
        ("pace = 3", 5, "such as \"500ms\""),
        ("server = \"x\"", 5, "above the first"),
        ("host = [\"ada\", \"bot\"]", 5, "4 seats, not 2"),
        ("host = [\"bea\", \"bot\", \"bot\", \"bot\"]", 5, "put \"ada\" in one"),
        ("host = [\"ada\", \"ADA\", \"bot\", \"bot\"]", 5, "one seat only"),
        ("host = ['ada', 'bot:eazy', 'bot', 'bot']", 5, "did you mean `easy`?"),
        (&format!("{HOST}tables = 2"), 6, "an \"open\" seat"),
        ("rules = { max_hands = 1 }", 5, "only a table's host"),
        ("room = \"Spdes\"", 5, "did you mean `Spades`?"),
        (&format!("{bea}room = 'GGZ Cards'"), 5, "is in the room"),
        (&format!("{bea}{cyd}"), 12, "guest already"),
        ("Name = \"bea\"", 3, "keep to one spelling"),
        ("chat = 'perhaps'", 5, "true or false"),
        ("room = “Spades”", 5, "straight quotes"),
        ("room =\u{a0}'Spades'", 5, "plain spaces"),
        ("```", 5, "Markdown fences"),
        ("host = 'ada'", 5, "a list such as"),
        ("tables = 33", 5, "from 1 to 32"),
        ("register = true", 5, "needs `password_env`"),
        ("password_env = \"GGZBOT_NEVER_SET\"", 5, "not set"),
        ("[[bot]]\nname = \"ADA\"\ngame = \"reversi\"", 6, "two bots"),
        ("[[bot]]\nname = \"a b\"\ngame = \"reversi\"", 6, "without spaces"),
        ("[[bot]]\nname = \"bea\"\ngame = \"spaeds\"", 7, "did you mean `spades`?"),
        ("[[bot]]\nname = \"bea\"", 5, "`game` is missing"),
        (&format!("{HOST}[bot.rules]\ntarget_score = 300"), 7, "100, 250, 500, 1000"),
        (&format!("{HOST}rules = {{ target = 250 }}"), 6, "did you mean `target_score`?"),
        (&format!("{HOST}[[bot]]\nname = \"bea\"\ngame = \"othello\""), 5, "plays othello"),
    ];
    for (lines, number, advice) in cases {
        let error = parse(&format!("{ADA}{lines}\n")).err().unwrap();
        assert!(error.contains(&format!("bots.toml:{number}:")), "{error}");
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn keywords_ignore_letter_case() {
    let text = format!("{ADA}host = ['Open', 'BOT', 'Bea', 'bot']").replace("embedded", "Embedded");
    let config = parse(&text).unwrap();
    let bot = || Occupant::Bot(String::new());
    let seats = [Occupant::Open, bot(), Occupant::Reserved("Bea".into()), bot()];
    assert_eq!((config.server, &config.bots[0].plan), (None, &Plan::Host(seats.into())));
}

#[test]
fn sound_text_keeps_its_curly_quotes_and_a_bare_title_is_named() {
    let config = parse(&format!("{ADA}room = \"Ada’s\"").replace("embedded", "GGZ://a")).unwrap();
    assert_eq!(config.bots[0].room_name(), "Ada’s");
    let error = parse(&format!("# My bots\nClub night\n{ADA}")).err().unwrap();
    assert!(error.contains("bots.toml:2:") && error.contains("needs `#`"), "{error}");
    assert!(parse("name: ada").err().unwrap().contains("expected `=`"));
}

#[test]
fn a_password_file_gives_its_one_line_however_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let read = |bytes: &[u8]| {
        std::fs::write(folder.path().join("secret"), bytes).unwrap();
        let text = format!("{ADA}password_file = 'secret'");
        let config = Config::parse(&text, &folder.path().join("bots.toml"), &Catalog::standard());
        config.ok().and_then(|config| config.bots[0].account.clone())
    };
    let utf16: Vec<u8> = "\u{feff}süß 1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        ["süß 1".as_bytes(), "\u{feff}\nsüß 1\r\n \r\n".as_bytes(), b"s\xfc\xdf 1\r", &utf16]
    {
        assert_eq!(read(bytes), Some(Account::new("süß 1", false).unwrap()), "{bytes:?}");
    }
    assert_eq!([read(b"one\ntwo\n"), read(b"\n"), read(&[b'a'; 4097])], [None, None, None]);
}

#[test]
fn a_password_written_in_the_file_is_not_repeated() {
    for line in [
        "password = \"hunter2é\"",
        "password = hunter2",
        "passwd=\"hunter2",
        "password: hunter2",
        "pasword = 'hunter2'",
        "server = 'ada:hunter2@host'",
    ] {
        let error = parse(&format!("{ADA}{line}\n")).err().unwrap();
        assert!(error.contains("bots.toml:5:") && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn addresses_read_in_their_usual_forms() {
    let read = |text: &str| text.parse::<Address>().map(|address| address.to_string()).ok();
    assert_eq!(read("ggz.example.org").unwrap(), "ggz.example.org:5688");
    assert_eq!(read("ggz://127.0.0.1:99/").unwrap(), "127.0.0.1:99");
    assert_eq!(read("::1").unwrap(), "[::1]:5688");
    assert_eq!(read("[::1]:99").unwrap(), "[::1]:99");
    for text in ["", "a:0", "a:70000", "a b", "http://a", "me:pw@a"] {
        assert_eq!(read(text), None, "{text}");
    }
}

#[test]
fn options_that_hang_ggzd_are_only_for_the_embedded_server() {
    let no_zero = "zero_bids = false, nil_value = 0";
    for (rules, hangs) in [
        ("bid_variant = 'whiz', minimum_bid = 1", true),
        (&format!("bid_variant = 'whiz', unmakeable_bids = true, {no_zero}"), true),
        (no_zero, true),
        (&format!("unmakeable_bids = true, {no_zero}"), false),
        ("bid_variant = 'whiz', nil_value = 0", false),
        ("minimum_bid = 4, zero_bids = false", false),
    ] {
        let text = format!("{ADA}{HOST}rules = {{ {rules} }}");
        assert!(parse(&text).is_ok());
        let error = parse(&text.replace("embedded", "localhost")).err();
        assert_eq!(error.is_some_and(|error| error.contains("hangs")), hangs, "{rules}");
    }
}

#[test]
fn a_further_table_has_a_name_that_fits_and_keeps_no_seat_for_others() {
    let text = ADA.replace("ada", "a-name-of-16-ch.")
        + "host = ['bea', 'open', 'a-name-of-16-ch.', 'bot:easy']";
    let further = parse(&text).unwrap().bots[0].for_further_table(12);
    let [unnamed, easy] = ["", "ggzbot-easy"].map(|name| Occupant::Bot(name.into()));
    let own = Occupant::Reserved("a-name-of-16--12".into());
    assert_eq!(further.plan.seats(), [unnamed, Occupant::Open, own, easy]);
}
