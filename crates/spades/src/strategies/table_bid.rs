//! The experience-table bidder of Vonderheidt (2007), chapter 4.

use std::sync::{Arc, PoisonError, RwLock};

use ggzbot_ai::model::LearningFile;
use ggzbot_core::cards::CardSet;
use ggzbot_core::{LEARN, MODEL, Options, Seat, SeatSet, SpecError};

use super::bidder::{Bidder, Caution, Judgement};
use super::static_bid::StaticBidder;
use crate::models::{Class, Detail, Experience, Observation, Sightings, TABLE};
use crate::{Action, Event};

/// The fewest sightings that the paper trusts.
pub(crate) const PAPER_SIGHTINGS: u64 = 10;

#[derive(Clone)]
pub(super) struct TableBidder {
    shared: Arc<Shared>,
    least_sightings: u64,
    caution: Caution,
    /// The hand in progress, if it has been seen from its start.
    watched: Option<OwnHand>,
}

struct Shared {
    /// The levels that are asked in turn.
    levels: RwLock<Vec<(Detail, Experience)>>,
    learning_file: Option<LearningFile<Experience>>,
}

#[derive(Clone, Copy, Default)]
struct OwnHand {
    hand: Option<CardSet>,
    nils: SeatSet,
    tricks: u8,
}

impl TableBidder {
    pub(super) fn read(options: &Options) -> Result<Self, SpecError> {
        let detail = options.word("detail", &Detail::ALL)?;
        let coarsest = options.word("fallback", &[("static", detail), ("coarser", Detail::Ace)])?;
        let least_sightings = options.within("sightings", 1..=1_000_000_000)?;
        let caution = Caution::read(options)?;
        let base = TABLE.unless(options, MODEL)?;
        let open = |path| LearningFile::open(path, base.clone());
        let learning_file = options.path(LEARN).map(open).transpose()?;
        let known = learning_file.as_ref().map_or(&*base, LearningFile::start);
        let levels = Detail::ALL.into_iter().rev().map(|(_, level)| level);
        let levels = levels.filter(|level| (coarsest..=detail).contains(level));
        let levels = RwLock::new(levels.map(|level| (level, known.at(level))).collect());
        let shared = Arc::new(Shared { levels, learning_file });
        Ok(Self { shared, least_sightings, caution, watched: None })
    }

    /// A mean from the finest level with enough sightings. `counts` gives its sum and their number.
    fn mean(&self, hand: CardSet, counts: fn(Sightings) -> (u64, u64)) -> Option<f32> {
        let (class, levels) = (Class::of(hand), self.shared.levels.read().ok()?);
        let mut counts = levels.iter().map(|(level, known)| counts(known.of(class.at(*level))));
        let (sum, count) = counts.find(|&(_, count)| count >= self.least_sightings)?;
        Some((sum as f64 / count as f64) as f32)
    }

    /// Only the seat's own hand is learned from, since other players treat their cards otherwise.
    fn learn(&self, seat: Seat, OwnHand { hand, nils, tricks }: OwnHand) {
        let Some(learning_file) = &self.shared.learning_file else { return };
        let Some(class) = hand.map(Class::of) else { return };
        let observation = match nils {
            SeatSet::EMPTY => Observation::Tricks(tricks),
            _ if nils == SeatSet::only(seat) => Observation::Nil(tricks == 0),
            _ => return,
        };
        learning_file.update(|additions| additions.learn(class, observation));
        let mut levels = self.shared.levels.write().unwrap_or_else(PoisonError::into_inner);
        levels.iter_mut().for_each(|(level, known)| known.learn(class.at(*level), observation));
    }
}

impl Bidder for TableBidder {
    fn tricks(&self, hand: CardSet) -> Judgement<u8> {
        let learned = |mean| self.caution.tricks(mean, "the mean of tricks with such hands");
        self.mean(hand, |seen| (seen.tricks, seen.hands))
            .map_or_else(|| StaticBidder.tricks(hand), learned)
    }

    fn nil(&self, hand: CardSet) -> Judgement<bool> {
        let learned = |share| self.caution.nil(share, "the share of nils made with such hands");
        self.mean(hand, |seen| (seen.nils_made, seen.nils))
            .map_or_else(|| StaticBidder.nil(hand), learned)
    }

    fn learns(&self) -> bool {
        self.shared.learning_file.is_some()
    }

    fn observe(&mut self, me: Seat, event: &Event) {
        match (event, &mut self.watched) {
            (Event::NewHand { .. }, watched) => *watched = Some(OwnHand::default()),
            (Event::Snapshot(_), watched) => *watched = None,
            (&Event::Cards { seat, cards }, Some(watched)) if seat == me => {
                watched.hand = Some(cards)
            }
            (&Event::Acted { seat, action: Action::Bid(bid) }, Some(watched)) if bid.is_nil() => {
                watched.nils = watched.nils | SeatSet::only(seat);
            }
            (&Event::Trick { winner }, Some(watched)) if winner == me => {
                watched.tricks = (watched.tricks + 1).min(13)
            }
            (Event::Scored { .. }, &mut Some(watched)) => {
                self.watched = None;
                self.learn(me, watched);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use ggzbot_ai::model::load;

    use super::*;
    use crate::Bid;

    const HAND: &str = "AS KS 2S 3S QH 4H 5H 2D 3D 4D 2C 3C 4C";

    fn bidder(
        levels: &[Detail],
        known: &Experience,
        learning_file: Option<LearningFile<Experience>>,
    ) -> TableBidder {
        let levels = RwLock::new(levels.iter().map(|&level| (level, known.at(level))).collect());
        let shared = Arc::new(Shared { levels, learning_file });
        TableBidder {
            shared,
            least_sightings: 2,
            caution: Caution { correction: -0.5, nil_chance: 0.5 },
            watched: None,
        }
    }

    #[test]
    fn a_class_is_trusted_after_enough_sightings_and_else_the_fallback_bids() {
        let (hand, like) = (HAND.parse().unwrap(), HAND.replace("QH", "9H").parse().unwrap());
        let mut known = Experience::default();
        known.learn(Class::of(hand), Observation::Tricks(6));
        known.learn(Class::of(like), Observation::Tricks(9));
        let bid =
            |levels: &[Detail], known: &Experience| bidder(levels, known, None).tricks(hand).choice;
        assert_eq!(bid(&[Detail::Queen], &known), 2, "as static counts");
        assert_eq!(bid(&[Detail::Queen, Detail::King], &known), 7, "7.5 less the correction");
        known.learn(Class::of(hand), Observation::Tricks(4));
        assert_eq!(bid(&[Detail::Queen, Detail::King], &known), 5);
    }

    #[test]
    fn it_learns_from_whole_hands_that_no_other_nil_disturbed() {
        let folder = tempfile::tempdir().unwrap();
        let (path, cards, me) = (folder.path().join("learned"), HAND.parse().unwrap(), Seat::FIRST);
        let learning_file = LearningFile::open(&path, Arc::default()).unwrap();
        let mut bidder = bidder(&[Detail::Ace], &Experience::default(), Some(learning_file));
        let dealt = [Event::NewHand { number: 0, dealer: me }, Event::Cards { seat: me, cards }];
        let nil = |steps| Event::Acted { seat: me.after(steps, 4), action: Action::Bid(Bid::Nil) };
        let mut hand = |start: &[Event], nils: &[usize], tricks| {
            let mut events = start.to_vec();
            events.extend(nils.iter().copied().map(nil));
            let winners = (0..13).map(|number| me.after(usize::from(number >= tricks), 4));
            events.extend(winners.map(|winner| Event::Trick { winner }));
            events.push(Event::Scored { scores: Default::default() });
            events.iter().for_each(|event| bidder.observe(me, event));
        };
        let hands =
            [(&[][..], 5), (&[], 7), (&[0], 0), (&[0], 0), (&[0], 1), (&[2], 9), (&[0, 1], 0)];
        hands.into_iter().for_each(|(nils, tricks)| hand(&dealt, nils, tricks));
        hand(&dealt[1..], &[], 13);
        assert_eq!((bidder.tricks(cards).choice, bidder.nil(cards).choice), (6, true));
        drop(bidder);
        let stored = load::<Experience>(&path).unwrap().0.of(Class::of(cards));
        assert_eq!(stored, Sightings { hands: 2, tricks: 12, nils: 3, nils_made: 2 });
    }
}
