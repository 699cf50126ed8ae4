//! One of the parts into which a match is split.

use std::fmt;
use std::str::FromStr;

use ggzbot_formats::text::serde_as_text;

const MOST_SHARDS: u64 = 100_000;

/// Shard I of N plays the rounds I, I + N, I + 2N and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shard {
    /// From 1 to `count`.
    pub number: u64,
    pub count: u64,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadShard {
    #[error("expected I/N, such as 2/8, with I up to N and N from 1 to {MOST_SHARDS}")]
    Form,
    #[error("{0} is not set to a number; `slurm` works only inside a job array (sbatch --array)")]
    NoArray(&'static str),
    #[error("the job array has gaps; use a plain range such as --array=1-8")]
    Gaps,
    #[error("a task alone would play the whole match; submit the whole array, or give I/N")]
    Alone,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { number: 1, count: 1 };

    /// Schedulers count from 0 or from 1, so 0/N is another name for N/N.
    fn new(number: u64, count: u64) -> Result<Self, BadShard> {
        let is_sound = (1..=MOST_SHARDS).contains(&count) && number <= count;
        let number = if number == 0 { count } else { number };
        is_sound.then_some(Self { number, count }).ok_or(BadShard::Form)
    }

    /// This task's place in a Slurm job array, whose environment `variable` reads.
    pub(crate) fn of_slurm(variable: impl Fn(&str) -> Option<String>) -> Result<Self, BadShard> {
        let number = |name| variable(name).and_then(|text| text.parse::<u64>().ok());
        let required = |name| number(name).ok_or(BadShard::NoArray(name));
        let (id, count) = (required("SLURM_ARRAY_TASK_ID")?, required("SLURM_ARRAY_TASK_COUNT")?);
        let first = number("SLURM_ARRAY_TASK_MIN").unwrap_or(1);
        let step = number("SLURM_ARRAY_TASK_STEP").unwrap_or(1).max(1);
        let place = |id: u64| (id.saturating_add(step).saturating_sub(first)) / step;
        if number("SLURM_ARRAY_TASK_MAX").is_some_and(|last| place(last) != count) {
            return Err(BadShard::Gaps);
        }
        if count == 1 && id > 1 {
            return Err(BadShard::Alone);
        }
        Self::new(place(id), count)
    }
}

impl FromStr for Shard {
    type Err = BadShard;

    fn from_str(text: &str) -> Result<Self, BadShard> {
        let (number, count) = text.split_once('/').ok_or(BadShard::Form)?;
        let [number, count] =
            [number, count].map(|part| part.trim().parse().map_err(|_| BadShard::Form));
        Self::new(number?, count?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

serde_as_text!(Shard);

#[cfg(test)]
mod tests {
    use super::*;

    fn slurm([id, count, min, max, step]: [u64; 5]) -> Result<String, BadShard> {
        let values = [("ID", id), ("COUNT", count), ("MIN", min), ("MAX", max), ("STEP", step)];
        let variable = |name: &str| {
            values.iter().find(|(end, _)| name.ends_with(end)).map(|(_, n)| n.to_string())
        };
        Shard::of_slurm(variable).map(|shard| shard.to_string())
    }

    #[test]
    fn any_plain_job_array_gives_each_shard_once() {
        assert_eq!(slurm([0, 4, 0, 3, 1]).unwrap(), "1/4");
        assert_eq!(slurm([4, 4, 1, 4, 1]).unwrap(), "4/4");
        assert_eq!(slurm([15, 3, 10, 20, 5]).unwrap(), "2/3");
        assert_eq!(slurm([7, 3, 1, 7, 1]), Err(BadShard::Gaps));
        assert_eq!(slurm([3, 1, 3, 3, 1]), Err(BadShard::Alone));
        assert!(matches!(Shard::of_slurm(|_| None), Err(BadShard::NoArray(_))));
    }

    #[test]
    fn shards_count_from_0_or_1() {
        assert_eq!("0/3".parse::<Shard>(), "3/3".parse());
        for text in ["4/3", "1/0", "0/0", "-1/3", "3", "1/100001"] {
            assert_eq!(text.parse::<Shard>(), Err(BadShard::Form), "{text}");
        }
    }
}
