//! Random games to the end, several side by side.

use ggzbot_core::BotRng;

use crate::kernel::{Kernel, LANES, with_kernel};
use crate::models::WinRates;
use crate::{Board, Position, Rules};

/// How the games from one position ended for its side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Totals {
    pub games: i64,
    pub wins: i64,
    pub losses: i64,
    /// The sum of the leads in discs.
    pub lead: i64,
}

impl Totals {
    #[inline(always)]
    fn record(&mut self, lead: i32) {
        let (wins, losses) = (i64::from(lead > 0), i64::from(lead < 0));
        self.add(Self { games: 1, wins, losses, lead: lead.into() });
    }

    #[inline(always)]
    pub(super) fn add(&mut self, other: Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.losses += other.losses;
        self.lead += other.lead;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Playouts<'a> {
    pub rules: Rules,
    /// A table whose win rates weigh the first moves of each game, and the number of those moves.
    pub weighted: Option<(&'a WinRates, u32)>,
}

impl Playouts<'_> {
    /// Plays `count` games, from each of the `starts` in turn, and adds them to its `totals`.
    pub(super) fn play(
        &self,
        starts: &[Position],
        count: usize,
        rng: &mut BotRng,
        totals: &mut [Totals],
    ) {
        with_kernel!(|kernel| self.play_with(kernel, starts, count, rng, totals));
    }

    fn play_with(
        &self,
        kernel: impl Kernel,
        starts: &[Position],
        count: usize,
        rng: &mut BotRng,
        totals: &mut [Totals],
    ) {
        let count = if starts.is_empty() { 0 } else { count };
        kernel.run(
            #[inline(always)]
            || {
                for first in (0..count).step_by(LANES) {
                    let mut positions = [Position::START; LANES];
                    for (lane, position) in positions.iter_mut().enumerate() {
                        *position =
                            self.weighted_moves(kernel, starts[(first + lane) % starts.len()], rng);
                    }
                    let leads = self.leads(kernel, positions.map(|position| position.board()), rng);
                    for lane in 0..LANES.min(count - first) {
                        let place = (first + lane) % starts.len();
                        let is_same_side = positions[lane].turn() == starts[place].turn();
                        totals[place].record(if is_same_side { leads[lane] } else { -leads[lane] });
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn weighted_moves(
        &self,
        kernel: impl Kernel,
        mut position: Position,
        rng: &mut BotRng,
    ) -> Position {
        let Some((win_rates, count)) = self.weighted else { return position };
        for _ in 0..count {
            let mut moves = self.rules.allowed(kernel.moves(position.board()));
            if moves == 0 {
                position = position.passed();
                moves = self.rules.allowed(kernel.moves(position.board()));
            }
            let Some(square) = win_rates.draw(&position, moves, rng) else { break };
            position = position.followed_by(kernel.after(position.board(), square));
        }
        position
    }

    /// The final leads of the sides to move, after equally likely moves.
    #[inline(always)]
    fn leads(&self, kernel: impl Kernel, boards: [Board; LANES], rng: &mut BotRng) -> [i32; LANES] {
        let (mut own, mut other) = (boards.map(|board| board.own), boards.map(|board| board.other));
        // A game that is over goes on passing, so all lanes always have the same side to move.
        let (mut sign, mut earlier) = (1, !0);
        loop {
            let (moves, mut placed, mut any) = (kernel.lane_moves(own, other), [0; LANES], 0);
            // Sixteen bits make the chances of two moves differ by at most 1 in 65,536.
            let chance = rng.bits();
            for lane in 0..LANES {
                let moves = self.rules.allowed(moves[lane]);
                let draw = u32::from((chance >> (16 * lane)) as u16);
                placed[lane] = kernel.nth(moves, (draw * moves.count_ones()) >> 16);
                any |= moves;
            }
            if any | earlier == 0 {
                let lead = |lane: usize| Board { own: own[lane], other: other[lane] }.lead(!0);
                return std::array::from_fn(|lane| sign * lead(lane));
            }
            (own, other) = kernel.lane_play(own, other, placed);
            (sign, earlier) = (-sign, any);
        }
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::kernel::Portable;
    use crate::models::WIN_RATES;

    const PLAIN: Playouts<'_> =
        Playouts { rules: Rules { opening_moves: 0, overlooks_a1: false }, weighted: None };

    fn totals(playouts: Playouts<'_>, start: Position, count: usize) -> Totals {
        let mut totals = [Totals::default()];
        playouts.play(&[start], count, &mut BotRng::seeded(1), &mut totals);
        totals[0]
    }

    #[test]
    fn random_games_end_as_often_for_each_side_as_is_known() {
        let Totals { games, wins, losses, .. } = totals(PLAIN, Position::START, 40_001);
        assert_eq!(games, 40_001);
        // 45.5 % and 50.3 % of a million games; the margin is four standard errors.
        assert!((wins - 18_200).abs() < 400 && (losses - 20_120).abs() < 400, "{wins} {losses}");
    }

    #[test]
    fn every_processor_plays_the_same_games() {
        let win_rates = WIN_RATES.get().unwrap();
        for weighted in [None, Some((&*win_rates, 7))] {
            let (playouts, mut portable) = (Playouts { weighted, ..PLAIN }, [Totals::default()]);
            let rng = &mut BotRng::seeded(1);
            playouts.play_with(Portable, &[Position::START], 500, rng, &mut portable);
            assert_eq!([totals(playouts, Position::START, 500)], portable);
        }
    }

    #[test]
    fn a_forced_ending_keeps_its_sides_through_passes() {
        let win_rates = WIN_RATES.get().unwrap();
        // White must pass, and black then takes a1 and b1, unless the table overlooks that.
        let start: Position = format!("-O{} O", "X".repeat(62)).parse().unwrap();
        for weighted in [None, Some((&*win_rates, 1)), Some((&*win_rates, 60))] {
            for (overlooks_a1, lead) in [(false, -64), (true, -61)] {
                let rules = Rules { overlooks_a1, ..Rules::default() };
                let expected = Totals { games: 3, wins: 0, losses: 3, lead: 3 * lead };
                assert_eq!(totals(Playouts { rules, weighted }, start, 3), expected);
            }
        }
    }
}
