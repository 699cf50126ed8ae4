//! The experience table: what became of the hands of each class.

use foldhash::HashMap;
use ggzbot_ai::model::{Additive, Model};
use serde::{Deserialize, Serialize};

use super::{Class, Detail};

/// What one seat made of its hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Observation {
    /// Its tricks, when nobody bid nil.
    Tricks(u8),
    /// Whether it made its nil, which was the only one.
    Nil(bool),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sightings {
    pub hands: u64,
    pub tricks: u64,
    pub nils: u64,
    pub nils_made: u64,
}

impl Sightings {
    fn add(&mut self, other: Self) {
        self.hands = self.hands.saturating_add(other.hands);
        self.tricks = self.tricks.saturating_add(other.tricks);
        self.nils = self.nils.saturating_add(other.nils);
        self.nils_made = self.nils_made.saturating_add(other.nils_made);
    }
}

/// A file holds the finest level, from which the others follow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Columns", try_from = "Columns")]
pub(crate) struct Experience(HashMap<Class, Sightings>);

impl Experience {
    pub(crate) fn learn(&mut self, class: Class, observation: Observation) {
        let none = Sightings::default();
        self.0.entry(class).or_default().add(match observation {
            Observation::Tricks(tricks) => Sightings { hands: 1, tricks: tricks.into(), ..none },
            Observation::Nil(made) => Sightings { nils: 1, nils_made: made.into(), ..none },
        });
    }

    pub(crate) fn of(&self, class: Class) -> Sightings {
        self.0.get(&class).copied().unwrap_or_default()
    }

    /// Of all classes.
    pub(crate) fn total(&self) -> Sightings {
        let mut total = Sightings::default();
        self.0.values().for_each(|&sightings| total.add(sightings));
        total
    }

    /// The same experience in the classes of a coarser level.
    pub(crate) fn at(&self, detail: Detail) -> Self {
        let mut coarse = Self::default();
        for (class, &sightings) in &self.0 {
            coarse.0.entry(class.at(detail)).or_default().add(sightings);
        }
        coarse
    }
}

impl Model for Experience {
    const KIND: &'static str = "spades/table";

    fn is_sound(&self) -> bool {
        let is_possible = |seen: &Sightings| {
            seen.tricks <= seen.hands.saturating_mul(13) && seen.nils_made <= seen.nils
        };
        self.0.values().all(is_possible)
    }
}

impl Additive for Experience {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn merge(&mut self, additions: &Self) {
        for (&class, &sightings) in &additions.0 {
            self.0.entry(class).or_default().add(sightings);
        }
    }
}

/// The stored form. Columns in the order of the classes deflate far better than rows.
#[derive(Serialize, Deserialize)]
struct Columns {
    /// Each class less the one before.
    steps: Vec<u32>,
    /// The fields of [`Sightings`].
    counts: [Vec<u64>; 4],
}

impl From<Experience> for Columns {
    fn from(experience: Experience) -> Self {
        let mut rows: Vec<_> = experience.0.into_iter().collect();
        rows.sort_unstable_by_key(|&(class, _)| class);
        let mut last = 0;
        let steps = rows.iter().map(|(class, _)| class.0 - std::mem::replace(&mut last, class.0));
        let fields: [fn(&Sightings) -> u64; 4] =
            [|seen| seen.hands, |seen| seen.tricks, |seen| seen.nils, |seen| seen.nils_made];
        let counts = fields.map(|field| rows.iter().map(|(_, seen)| field(seen)).collect());
        Self { steps: steps.collect(), counts }
    }
}

impl TryFrom<Columns> for Experience {
    type Error = &'static str;

    fn try_from(Columns { steps, counts }: Columns) -> Result<Self, Self::Error> {
        if counts.iter().any(|column| column.len() != steps.len()) {
            return Err("the columns differ in length");
        }
        let mut class = 0u32;
        let row = |(index, &step): (usize, &u32)| {
            class = class.wrapping_add(step);
            let [hands, tricks, nils, nils_made] = counts.each_ref().map(|column| column[index]);
            (Class(class), Sightings { hands, tricks, nils, nils_made })
        };
        Ok(Self(steps.iter().enumerate().map(row).collect()))
    }
}
