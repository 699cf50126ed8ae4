//! The report's tables.

use ggzbot_formats::text::Escaped;

use super::{
    NO_FIGURE, Pair, Player, Report, duration, percent, points_with_interval, rate_with_interval,
};
use crate::match_file::{FigureInfo, Measure};

/// A table whose first column holds names.
pub(super) struct Grid {
    pub title: &'static str,
    pub is_cross_table: bool,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

fn row(name: impl ToString, cells: impl IntoIterator<Item = String>) -> Vec<String> {
    [name.to_string()].into_iter().chain(cells).collect()
}

impl Report {
    pub(super) fn grids(&self) -> Vec<Grid> {
        if self.games == 0 {
            return Vec::new();
        }
        let mut grids = vec![self.standings()];
        // With two players a cross table would only repeat the standings.
        if self.players.len() > 2 {
            grids.push(
                self.cross_table("Cross table: the row's win rate against the column", |pair| {
                    rate_with_interval(pair.win_rate, pair.win_rate_ci)
                }),
            );
            grids.push(self.cross_table("Cross table: the row's lead in points", |pair| {
                points_with_interval(pair.lead, pair.lead_ci, true)
            }));
        }
        grids.extend(Some(self.figures_table()).filter(|grid| !grid.rows.is_empty()));
        grids
    }

    /// The places of the players, from the highest rating. Two players keep their order.
    pub(super) fn ranking(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.players.len()).collect();
        places.sort_by_key(|&place| self.players[place].rank.filter(|_| self.players.len() > 2));
        places
    }

    /// `times` is 2 for the gap between two players, whose ratings are opposite.
    pub(super) fn rating(&self, player: &Player, times: f64) -> String {
        let interval = player.rating_ci.map(|ends| ends.map(|end| times * end));
        let whole = |elo: f64| format!("{:+}", elo.round() as i64);
        match (self.measure, player.rating.map(|rating| times * rating), interval) {
            (Measure::WinRate, Some(elo), Some([low, high])) if high - low >= 4.0 => {
                format!("{} ({} to {})", whole(elo), whole(low), whole(high))
            }
            (_, rating, _) => points_with_interval(rating, interval, true),
        }
    }

    fn standings(&self) -> Grid {
        let is_ranked = self.players.len() > 2 && self.players[0].rank.is_some();
        let has_uneven_games = self.players.iter().any(|own| own.games != self.players[0].games);
        let digits = self.players.len().to_string().len();
        let standing = |place: usize| {
            let player = &self.players[place];
            let rank = player.rank.filter(|_| is_ranked).map(|rank| format!("{rank:digits$}. "));
            let cells = [
                is_ranked.then(|| self.rating(player, 1.0) + self.mark()),
                has_uneven_games.then(|| player.games.to_string()),
                Some(rate_with_interval(player.win_rate, player.win_rate_ci) + self.mark()),
                Some(points_with_interval(player.points, player.points_ci, false) + self.mark()),
                Some(duration(player.ms_per_decision.unwrap_or(0.0) * 1e6)),
                Some(player.faults.to_string()),
            ];
            row(rank.unwrap_or_default() + &self.name(place), cells.into_iter().flatten())
        };
        let optional = [is_ranked.then_some("rating"), has_uneven_games.then_some("games")];
        let columns =
            optional.into_iter().flatten().chain(["win rate", "points", "a choice", "faults"]);
        Grid {
            title: "Standings",
            is_cross_table: false,
            header: row("strategy", columns.map(Into::into)),
            rows: self.ranking().into_iter().map(standing).collect(),
        }
    }

    /// In a gauntlet the larger group makes the rows, and the other the columns.
    fn cross_axes(&self) -> [Vec<usize>; 2] {
        let meets_first = |&place: &usize| self.between(0, place).is_some();
        let (opponents, own): (Vec<_>, Vec<_>) = self.ranking().into_iter().partition(meets_first);
        let crosses = |pair: &Pair| meets_first(&pair.players[0]) != meets_first(&pair.players[1]);
        match self.pairs.iter().all(crosses) {
            false => [self.ranking(), self.ranking()],
            true if own.len() >= opponents.len() => [own, opponents],
            true => [opponents, own],
        }
    }

    fn cross_table(&self, title: &'static str, text: fn(Pair) -> String) -> Grid {
        let [rows, columns] = self.cross_axes();
        let cell = |own, other| {
            self.between(own, other).map_or(NO_FIGURE.into(), |pair| text(pair) + self.mark())
        };
        let line = |own| row(self.name(own), columns.iter().map(|&other| cell(own, other)));
        let header = row("", columns.iter().map(|&place| self.name(place)));
        Grid { title, is_cross_table: true, header, rows: rows.into_iter().map(line).collect() }
    }

    fn figures_table(&self) -> Grid {
        let players = || self.ranking().into_iter().map(|place| &self.players[place]);
        let figure = |info: &FigureInfo| {
            let values = players().map(|player| match player.figures.get(&info.key) {
                Some(&Some(share)) if info.is_share => format!("{} %", percent(share)),
                Some(Some(value)) => format!("{value:.2}"),
                _ => NO_FIGURE.to_owned(),
            });
            row(Escaped(&info.label), values)
        };
        let alone = |player: &Player| {
            let points = Some(player.points_alone?);
            Some(points_with_interval(points, player.points_alone_ci, false) + self.mark())
        };
        let alone: Option<Vec<_>> = players().map(alone).collect();
        let alone = alone.map(|cells| row("points when seated alone", cells));
        Grid {
            title: "Figures",
            is_cross_table: false,
            header: row("", self.ranking().into_iter().map(|place| self.name(place))),
            rows: alone.into_iter().chain(self.figures.iter().map(figure)).collect(),
        }
    }
}
