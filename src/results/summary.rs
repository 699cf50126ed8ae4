//! The results of a period, by bot and by opponent.

use ggzbot_formats::text::Escaped;
use serde::Serialize;

/// From our bots' side.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Record {
    pub wins: i64,
    pub losses: i64,
    pub draws: i64,
    pub abandoned: i64,
    /// Their sum over the finished games.
    pub points: i64,
}

#[derive(Serialize)]
pub(crate) struct BotRecord {
    pub game: String,
    pub bot: String,
    pub strategy: String,
    #[serde(flatten)]
    pub record: Record,
}

#[derive(Serialize)]
pub(crate) struct OpponentRecord {
    pub game: String,
    pub opponent: String,
    #[serde(flatten)]
    pub record: Record,
}

/// What `results --json` prints.
#[derive(Serialize)]
pub(crate) struct Summary {
    pub since: String,
    pub bots: Vec<BotRecord>,
    /// Within a game, those who were met most come first.
    pub opponents: Vec<OpponentRecord>,
}

/// A table of text that is safe to print.
pub(crate) struct Grid {
    pub header: Vec<&'static str>,
    /// How many columns hold names. Figures follow them.
    pub names: usize,
    pub rows: Vec<Vec<String>>,
}

const FIGURES: [&str; 6] = ["Won", "Lost", "Drawn", "Abandoned", "Won %", "Points a game"];

impl Grid {
    fn new<'a, const N: usize>(
        names: [&'static str; N],
        rows: impl Iterator<Item = ([&'a String; N], Record)>,
    ) -> Self {
        let row = |(names, record): ([&String; N], Record)| {
            let Record { wins, losses, draws, abandoned, points } = record;
            let mean = |sum: f64| match wins as f64 + losses as f64 + draws as f64 {
                0.0 => "-".to_owned(),
                games => format!("{:.1}", sum / games),
            };
            let counts = [wins, losses, draws, abandoned].map(|count| count.to_string());
            let names = names.map(|name| Escaped(name).to_string()).into_iter();
            names.chain(counts).chain([mean(100.0 * wins as f64), mean(points as f64)]).collect()
        };
        Self { header: [&names[..], &FIGURES].concat(), names: N, rows: rows.map(row).collect() }
    }
}

impl Summary {
    pub(crate) fn by_bot(&self) -> Grid {
        let rows = self.bots.iter().map(|row| ([&row.game, &row.bot, &row.strategy], row.record));
        Grid::new(["Game", "Bot", "Strategy"], rows)
    }

    /// With the `most` opponents of each game who were met most.
    pub(crate) fn by_opponent(&self, most: usize) -> Grid {
        let games = self.opponents.chunk_by(|one, other| one.game == other.game);
        let rows = games.flat_map(|game| game.iter().take(most));
        Grid::new(["Game", "Against"], rows.map(|row| ([&row.game, &row.opponent], row.record)))
    }
}
