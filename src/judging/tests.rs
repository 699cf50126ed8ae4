use ggzbot_core::analysis::{Analysis, Patience, PositionText};
use ggzbot_core::presentation::Presentation;
use ggzbot_core::records::{GameLog, LogEntry};
use ggzbot_core::{Ask, BotRng, DealSource, Game, Referee, Seat, SeatSet, Seed, Strategies};
use {
    ggzbot_doppelkopf as doppelkopf, ggzbot_othello as othello, ggzbot_skat as skat,
    ggzbot_spades as spades, ggzbot_tichu as tichu,
};

use ggzbot_core::analysis::Walk;

struct Subject<G: Game> {
    analysis: Analysis<G>,
    presentation: Presentation<G>,
    strategies: Strategies<G>,
}

macro_rules! subject {
    ($game:ident) => {
        Subject {
            analysis: $game::ANALYSIS,
            presentation: $game::PRESENTATION,
            strategies: $game::strategies(),
        }
    };
}

impl<G: Game> Subject<G> {
    /// Weak players, who now and then act at random. From `perfect_from` actions on they play as the
    /// solver says.
    fn play(&self, rules: &G::Rules, seed: u64, perfect_from: usize) -> GameLog<G> {
        let (mut entries, rng) = (Vec::new(), &mut BotRng::seeded(seed));
        let (deals, mut open) = (DealSource::new(Seed::new(seed)), G::sit(rules, Seat::FIRST));
        let mut out = |seats, event: &G::Event| entries.push(LogEntry::Event(seats, event.clone()));
        let mut referee = Referee::<G>::start(rules, deals, SeatSet::EMPTY, &mut out).unwrap();
        let (mut player, mut seen) = (self.strategies.recipe("search:level=3").unwrap().make(), 0);
        for number in 0.. {
            for entry in &entries[seen..] {
                if let LogEntry::Event(_, event) = entry {
                    G::observe(&mut open, event).unwrap();
                }
            }
            let Some(seat) = referee.next().seats().first() else { break };
            let legal = referee.legal(seat);
            let solved =
                (number >= perfect_from).then(|| (self.analysis.solve)(&open, Patience::Brief));
            let action = match solved.flatten() {
                Some(solved) => {
                    solved.values.into_iter().max_by_key(|&(_, value)| value).unwrap().0
                }
                None if legal.len() == 1 || rng.below(12) == 0 => rng.pick(&legal).unwrap().clone(),
                None => player.decide(referee.view(seat), &Ask::new(&legal, None), rng).unwrap(),
            };
            entries.push(LogEntry::Choice(Some(seat), action.clone()));
            seen = entries.len();
            let mut out =
                |seats, event: &G::Event| entries.push(LogEntry::Event(seats, event.clone()));
            referee.apply(seat, action, &mut out).unwrap();
        }
        GameLog { is_whole: true, entries, ..GameLog::of_seat(G::sit(rules, Seat::FIRST)) }
    }

    fn read(&self, text: &str, rules: &G::Rules) -> Result<GameLog<G>, String> {
        let typed = PositionText::parse(text, self.analysis.vocabulary).ok_or("no position")?;
        typed
            .and_then(|typed| (self.analysis.read)(&typed, rules))
            .map_err(|error| error.to_string())
    }

    /// Gives the number of positions, and of their garbled copies that were refused.
    fn check_positions(&self, games: u64) -> [usize; 2] {
        let (mut counts, rng) = ([0; 2], &mut BotRng::seeded(1));
        let exams = (self.presentation.exam_rules)();
        for (seed, rules) in (0..games).zip(exams.iter().rev().take(3).cycle()) {
            let log = self.play(rules, seed, usize::MAX);
            let mut walk = Walk::new(&log, &self.analysis, &self.presentation);
            while let Some(choice) = walk.next_choice() {
                let text = walk.write(choice.seat).unwrap();
                let read =
                    self.read(&text, rules).unwrap_or_else(|error| panic!("{error}\n{text}"));
                let mut again = Walk::new(&read, &self.analysis, &self.presentation);
                while again.step().is_some() {}
                let (view, outline) = (again.view(again.own), self.presentation.outline);
                assert_eq!(outline(view), outline(walk.view(choice.seat)), "{text}");
                assert_eq!(G::legal_actions(view), choice.legal, "{text}");

                let mut words: Vec<&str> = text.split(' ').collect();
                let [a, b] = [(); 2].map(|()| rng.below(words.len()));
                words[a] = if a % 2 == 0 { words[b] } else { "" };
                counts = [
                    counts[0] + 1,
                    counts[1] + usize::from(self.read(&words.join(" "), rules).is_err()),
                ];
            }
        }
        counts
    }

    /// Gives the number of values that were compared.
    fn check_solver(&self, rules: &G::Rules, perfect_from: usize) -> usize {
        let mut compared = 0;
        for seed in 0..12 {
            let (log, mut values) = (self.play(rules, seed, perfect_from), vec![None; G::SEATS]);
            let mut walk = Walk::new(&log, &self.analysis, &self.presentation);
            while let Some(choice) = walk.next_choice() {
                let is_due = choice.number > perfect_from;
                let solved =
                    is_due.then(|| (self.analysis.solve)(&walk.open, Patience::Brief)).flatten();
                let Some(solved) = solved else {
                    values.fill(None);
                    continue;
                };
                let top = solved.values.iter().map(|&(_, value)| value).max();
                let earlier =
                    std::mem::replace(&mut values[choice.seat.index() % self.analysis.sides], top);
                assert_eq!(earlier.or(top), top, "seed {seed}, choice {}", choice.number);
                compared += usize::from(earlier.is_some());
            }
        }
        compared
    }
}

#[test]
fn every_decision_can_be_written_and_read_back_and_no_garbled_one_panics() {
    let counts = [
        subject!(spades).check_positions(12),
        subject!(skat).check_positions(60),
        subject!(tichu).check_positions(4),
        subject!(doppelkopf).check_positions(20),
        subject!(othello).check_positions(6),
    ];
    assert!(counts.iter().all(|&[all, refused]| all > 200 && refused > all / 4), "{counts:?}");
}

#[test]
fn the_exact_value_of_a_side_stays_the_same_while_all_play_the_solvers_cards() {
    let mut one_hand = spades::Rules::default();
    one_hand.max_hands = 1;
    let counts = [
        subject!(spades).check_solver(&one_hand, 4),
        subject!(skat).check_solver(&skat::Skat::match_rules(), 4),
        subject!(doppelkopf).check_solver(&doppelkopf::Rules::default(), 4),
    ];
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}
