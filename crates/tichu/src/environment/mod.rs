//! Tichu as an environment.

mod encoding;
mod states;

use ggzbot_core::environment::Environment;

use crate::Tichu;

/// The game's observations, action ids and sampled states.
pub const ENVIRONMENT: Environment<Tichu> =
    Environment { encoding: encoding::ENCODING, states: states::STATES };

#[cfg(test)]
mod tests {
    use ggzbot_core::Seed;

    use super::*;

    #[test]
    fn it_keeps_its_promises_in_random_games() {
        let all = [<Tichu as ggzbot_core::Game>::trial_rules()];
        for (seed, rules) in (0..8).zip(all.iter().cycle()) {
            assert_eq!(
                ggzbot_core::environment::check(&ENVIRONMENT, rules, Seed::new(seed)),
                Ok(())
            );
        }
    }
}
