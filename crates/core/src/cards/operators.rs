//! The operators of a set of cards, for every deck that fits in a word.

/// Gives `$set`, a `u64` with a bit for each `$card`, its operators and its text form. It needs the
/// set's `EMPTY`, `only` and `iter`.
#[macro_export]
macro_rules! card_set_operators {
    ($set:ident, $card:ident) => {
        impl $set {
            /// The cards that are in any of the sets.
            #[inline]
            pub fn union(sets: impl IntoIterator<Item = Self>) -> Self {
                sets.into_iter().fold(Self::EMPTY, |all, set| all | set)
            }
        }

        impl FromIterator<$card> for $set {
            #[inline]
            fn from_iter<I: IntoIterator<Item = $card>>(cards: I) -> Self {
                cards.into_iter().fold(Self::EMPTY, |set, card| set | Self::only(card))
            }
        }

        impl std::ops::BitAnd for $set {
            type Output = Self;

            #[inline(always)]
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl std::ops::BitOr for $set {
            type Output = Self;

            #[inline(always)]
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::Sub for $set {
            type Output = Self;

            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }
        }

        impl std::ops::BitOrAssign for $set {
            #[inline(always)]
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }

        impl std::ops::SubAssign for $set {
            #[inline(always)]
            fn sub_assign(&mut self, other: Self) {
                self.0 &= !other.0;
            }
        }

        impl std::fmt::Display for $set {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&ggzbot_formats::text::join(self.iter(), " "))
            }
        }

        impl std::fmt::Debug for $set {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "[{self}]")
            }
        }
    };
}
