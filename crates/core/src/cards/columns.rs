//! What the tables of positions in card games share.

use ggzbot_formats::columns::Synonyms;
use ggzbot_formats::sheet::Row;

use crate::Seat;

/// For each column that a game may have. The German ones are the words of Skat and Doppelkopf.
pub const SYNONYMS: Synonyms = &[
    (
        "leader",
        &[
            "first",
            "lead",
            "leads",
            "led_by",
            "leading",
            "first_lead",
            "first_leader",
            "trick_leader",
            "first_to_play",
            "first_to_act",
            "plays_first",
            "goes_first",
            "first_move",
            "anspiel",
            "starts",
            "starter",
            "starting",
            "opener",
            "ausspieler",
            "ausspiel",
            "aufspiel",
        ],
    ),
    (
        "turn",
        &[
            "move",
            "mover",
            "play_next",
            "next",
            "to_play",
            "to_act",
            "current_player",
            "active",
            "whose_turn",
            "am_zug",
        ],
    ),
    ("declarer", &["decl", "soloist", "solo_player", "alleinspieler", "solist"]),
    (
        "game",
        &[
            "contract",
            "trump",
            "trumps",
            "solo",
            "spiel",
            "spielart",
            "mode",
            "game_mode",
            "variant",
            "trumpf",
        ],
    ),
    ("trumps", &["trump", "strain", "denomination", "denom", "suit"]),
    ("contract", &["bid", "game"]),
    ("dealer", &["dlr", "geber"]),
    ("broken", &["spades_broken", "trumps_broken", "trump_broken"]),
    ("skat", &["discard", "discards", "discarded", "talon", "widow", "kitty"]),
    ("trick", &["on_table", "table_cards", "cards_on_table", "stich"]),
    (
        "taken",
        &[
            "points_taken",
            "taken_points",
            "points_so_far",
            "eyes_taken",
            "taken_eyes",
            "eyes_so_far",
            "declarer_taken",
            "re_taken",
            "augen",
        ],
    ),
    ("announced", &["announcement", "schneider_announced", "schwarz_announced", "ansage"]),
    ("re_seats", &["re_party", "re_team", "re_players"]),
    ("second_ten_wins", &["second_ten", "second_ten_beats_first", "second_dulle", "zweite_dulle"]),
];

/// Who leads or has led the open trick, by the column `leader` or by `turn`.
pub fn leader(
    row: &Row<'_>,
    seat: impl Fn(&str) -> Result<Seat, String>,
    seats: usize,
    cards_in_trick: usize,
) -> Result<Option<Seat>, String> {
    let named = row.read("leader", &seat)?;
    // Beside a leader, `turn` may well count something else.
    let turn = row.read("turn", &seat).or_else(|error| named.map(|_| None).ok_or(error))?;
    match (named, turn.map(|mover| mover.after(seats - cards_in_trick % seats, seats))) {
        (Some(one), Some(other)) if one != other => {
            Err("the leader and the seat to move do not fit the trick".to_owned())
        }
        (named, by_turn) => Ok(named.or(by_turn)),
    }
}
