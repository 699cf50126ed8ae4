//! The answer to "is A stronger than B?", in the measure of the game.

use super::{Pair, Report, percent, points_with_interval};
use crate::arena::statistics::{Interval, SprtResult, SprtState};
use crate::match_file::{Measure, Sprt};

/// The place of the strategy that an interval shows ahead, if it leaves out the `level` value.
fn ahead(interval: Option<Interval>, level: f64) -> Option<usize> {
    let [low, high] = interval?;
    (low > level || high < level).then_some(usize::from(high < level))
}

impl Report {
    pub(super) fn conclusions(&self) -> Vec<String> {
        if self.games == 0 {
            return vec!["No round has been played.".to_owned()];
        }
        let mut lines = Vec::new();
        if self.players.len() > 2 {
            let best = self.ranking()[0];
            let has_rating = self.players[best].rating.is_some();
            lines
                .extend(has_rating.then(|| format!("{} has the highest rating.", self.name(best))));
        }
        // In a larger field the ratings compare the first two.
        if self.lead.is_some() && (self.players.len() == 2 || !self.has_rivals) {
            let (first, rival) = (self.name(0), self.rival());
            let lead = points_with_interval(self.lead, self.lead_ci, true);
            lines.push(format!("Lead of {first} over {rival}: {lead} points for a seat and game."));
        }
        if let ([first, _], Measure::WinRate) = (&self.players[..], self.measure) {
            lines.push(format!("Elo difference: {}.", self.rating(first, 2.0)));
        }
        match (self.sprt, &self.pairs[..]) {
            (Some(state), _) => lines.extend(self.sequential_test(state)),
            // Where a match stops may depend on how it goes.
            (None, [pair]) if self.complete && self.players.len() == 2 => {
                lines.push(self.verdict(pair))
            }
            _ => {}
        }
        lines.into_iter().map(|line| line + self.mark()).collect()
    }

    /// Whom the first player's lead is over.
    pub(super) fn rival(&self) -> String {
        if self.has_rivals { self.name(1) } else { "its opponents".to_owned() }
    }

    fn verdict(&self, pair: &Pair) -> String {
        let names = [0, 1].map(|place| self.name(place));
        let (by_wins, by_points) = (ahead(pair.win_rate_ci, 0.5), ahead(pair.lead_ci, 0.0));
        match (self.measure, by_wins, by_points) {
            (Measure::Points, _, Some(first)) => {
                format!("{} scores more, so it is stronger.", names[first])
            }
            (Measure::Points, _, None) => "These games do not show that either scores more.".into(),
            (_, Some(first), _) => {
                format!("{} wins more often than {}.", names[first], names[1 - first])
            }
            (_, None, Some(first)) => format!(
                "{} scores more, but these games do not show that either wins more often.",
                names[first]
            ),
            (_, None, None) => "These games do not show that either wins more often.".into(),
        }
    }

    fn sequential_test(&self, state: SprtState) -> [String; 2] {
        let Sprt { low, high, alpha, beta, measure } = state.test;
        let (what, [low, high]) = match measure {
            Measure::WinRate => ("win rate", [low, high].map(|bound| percent(bound) + " %")),
            Measure::Points => ("lead", [low, high].map(|bound| format!("{bound} points"))),
        };
        let first = self.name(0);
        let result = match state.result {
            SprtResult::Stronger => {
                format!("{first} is stronger: a {what} of {low} or less is rejected")
            }
            SprtResult::NotStronger => {
                format!("{first} is not shown stronger: a {what} of {high} or more is rejected")
            }
            SprtResult::Undecided => format!("undecided between {what}s of {low} and {high}"),
        };
        let (llr, [lower, upper], [alpha, beta]) =
            (state.llr, state.llr_bounds, [alpha, beta].map(percent));
        let bounds = format!("bounds {lower:.2} and {upper:.2}");
        [
            format!("SPRT: {result}."),
            format!("LLR {llr:.2}, {bounds}; error rates {alpha} % and {beta} %."),
        ]
    }
}
