//! The solver's techniques, each of which can be turned off to see what it is worth.

use std::str::FromStr;

use ggzbot_formats::text::suggest;

#[derive(Clone, Copy)]
pub(crate) enum Technique {
    /// Kupferschmid's chapters 5 to 11.
    Table,
    EarlyEnd,
    Windows,
    Equivalence,
    SureTricks,
    Ordering,
    SafeHands,
    /// Beyond the paper.
    Guess,
    Shapes,
    Neighbours,
    OrderingNet,
    Endings,
    Dominance,
}

const NAMES: [&str; 13] = [
    "table",
    "early_end",
    "windows",
    "equivalence",
    "sure_tricks",
    "ordering",
    "safe_hands",
    "guess",
    "shapes",
    "neighbours",
    "guide",
    "endings",
    "dominance",
];

/// The techniques that are off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Disabled(pub u16);

impl Disabled {
    pub(crate) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn allows(self, technique: Technique) -> bool {
        self.0 >> technique as u16 & 1 == 0
    }
}

impl FromStr for Disabled {
    type Err = String;

    /// From names with commas between them.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut names = text.split(',').map(str::trim).filter(|name| !name.is_empty());
        names.try_fold(Self::NONE, |all, name| {
            match NAMES.iter().position(|&known| known == name) {
                Some(place) => Ok(Self(all.0 | 1 << place)),
                None => Err(format!("there is no technique `{name}`; {}", suggest(name, NAMES))),
            }
        })
    }
}
