//! Table options on the wire. Keys are never sent, so an option is known by its texts: the host of
//! a table by those of its choices, and everyone else by the lines of the `Options` text.

use ggzbot_core::RuleError;
use ggzbot_core::rules::{RuleMap, amend, to_map};
use ggzbot_formats::text::{Escaped, join};
use ggzbot_ggz::cards::Question;
use ggzbot_spades::{BidVariant, Rules, Spades};
use serde_json::Value;

pub(super) struct TableOption {
    pub key: &'static str,
    group: &'static str,
    /// By choice index. An option that is on or off has the prompt of "on" alone.
    choices: &'static [Choice],
}

/// The rule's value, the text that offers it, and the line that announces it.
type Choice = (&'static str, &'static str, &'static str);

const GENERAL: &str = "General Options";
const NIL: &str = "Nil";
const BIDDING: &str = "Bidding";
const END: &str = "Gameover";

const fn option(key: &'static str, group: &'static str, choices: &'static [Choice]) -> TableOption {
    TableOption { key, group, choices }
}

#[rustfmt::skip]
pub(super) const OPTIONS: [TableOption; 14] = [
    option("rated_game", GENERAL, &[
        ("false", "", ""),
        ("true", "Play a rated game", "This is a rated game."),
    ]),
    option("blind_spectators", GENERAL, &[
        ("false", "", ""),
        ("true", "Hide hands from spectators", "Spectators can't see cards."),
    ]),
    option("open_hands", GENERAL, &[
        ("false", "", ""),
        ("true", "Play with open hands", "Playing with open hands."),
    ]),
    option("nil_tricks_count", NIL, &[
        ("contract", "Nil tricks count toward the partner's bid",
            "A nil player's tricks count toward the partner's bid."),
        ("overtricks", "Nil tricks count as overtricks and bags.",
            "A nil player's tricks do not count toward the partner's bid."),
        ("bags", "Nil tricks count only as bags",
            "A nil player's tricks do not count toward the partner's bid and give no points."),
    ]),
    option("zero_bids", BIDDING, &[
        ("false", "", "The lowest bid allowed is one."),
        ("true", "Allow zero bids?", "A bid of zero is allowed."),
    ]),
    option("unmakeable_bids", BIDDING, &[
        ("false", "", "Thirteen is the highest bid allowed."),
        ("true", "Allow team bids of over thirteen?", "Bids of over thirteen are allowed."),
    ]),
    option("minimum_bid", BIDDING, &[
        ("0", "Minimum bid 0", "The minimum team bid is 0."),
        ("1", "Minimum bid 1", "The minimum team bid is 1."),
        ("2", "Minimum bid 2", "The minimum team bid is 2."),
        ("3", "Minimum bid 3", "The minimum team bid is 3."),
        ("4", "Minimum bid 4", "The minimum team bid is 4."),
    ]),
    option("bid_variant", BIDDING, &[
        ("regular", "Regular bidding rules.", "Regular bidding rules."),
        // The announcement has two spaces after the name.
        ("whiz", "'Whiz' bidding - bid the number of spades you hold.",
            "'Whiz'  bidding - bid the number of spades you hold."),
        ("blind_nil", "'DN' bidding - you must bid double nil.",
            "'DN' bidding - everyone must bid dnil."),
    ]),
    option("variant301", END, &[
        ("false", "", ""),
        ("true", "'301' variant", "'301' variant - highest score below 301 wins."),
    ]),
    option("low_score_loses", END, &[
        ("false", "", "Game is not forfeit at -200 points."),
        ("true", "Forfeit at -200 points", "Game is forfeit at -200 points."),
    ]),
    option("target_score", END, &[
        ("100", "Game to 100", "The game is being played to 100."),
        ("250", "Game to 250", "The game is being played to 250."),
        ("500", "Game to 500", "The game is being played to 500."),
        ("1000", "Game to 1000", "The game is being played to 1000."),
        ("0", "Unending game", "There is no points limit."),
    ]),
    option("max_hands", END, &[
        ("0", "No maximum hand limit", "There is no limit on the number of hands to be played."),
        ("1", "Just play one hand", "Only one hand will be played."),
        ("3", "Max of 3 hands", "A maximum of 3 hands will be played."),
        ("6", "Max of 6 hands", "A maximum of 6 hands will be played."),
        ("8", "Max of 8 hands", "A maximum of 8 hands will be played."),
        ("10", "Max of 10 hands", "A maximum of 10 hands will be played."),
    ]),
    option("double_nil", NIL, &[
        ("0", "No blind (double) nil", "There is no blind (double) nil."),
        ("100", "Blind (double) nil worth 100", "Blind (double) nil is worth 100."),
        ("200", "Blind (double) nil worth 200", "Blind (double) nil is worth 200."),
    ]),
    option("nil_value", NIL, &[
        ("0", "No nil bids", "There are no nil bids."),
        ("50", "Nil is worth 50", "Nil is worth 50 points."),
        ("100", "Nil is worth 100", "Nil is worth 100 points."),
    ]),
];

impl TableOption {
    fn prompts(&self) -> impl Iterator<Item = &'static str> {
        self.choices.iter().map(|&(_, prompt, _)| prompt).filter(|prompt| !prompt.is_empty())
    }

    /// The option that a question is about.
    pub(super) fn asked_by(question: &Question) -> Option<&'static Self> {
        let is_asked =
            |option: &&Self| option.prompts().any(|p| question.choices.contains(&p.into()));
        OPTIONS.iter().find(is_asked)
    }

    /// The index of the choice that gives these rules.
    pub(super) fn index_in(&self, rules: &Rules) -> Option<usize> {
        let value = to_map::<Spades>(rules).remove(self.key)?;
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.choices.iter().position(|&(choice, ..)| choice == value)
    }

    /// The answer to `question` that asks for these rules, wherever the server lists the choice.
    pub(super) fn answer(&self, question: &Question, rules: &Rules) -> Option<i32> {
        let index = self.index_in(rules)?;
        let place = match question.choices.len() {
            1 => index,
            _ => question.choices.iter().position(|text| text == self.choices[index].1)?,
        };
        place.try_into().ok()
    }

    pub(super) fn question(&self) -> Question {
        Question {
            group: self.group.to_owned(),
            description: self.key.replace('_', " "),
            default: self.index_in(&Rules::default()).unwrap_or(0) as i32,
            choices: self.prompts().map(str::to_owned).collect(),
        }
    }

    /// `rules` with one choice made. An index out of range changes nothing.
    pub(super) fn choose(&self, rules: Rules, index: usize) -> Rules {
        let change = |&(value, ..): &Choice| (self.key.to_owned(), Value::from(value));
        let changes: RuleMap = self.choices.get(index).map(change).into_iter().collect();
        amend::<Spades>(rules, &changes).unwrap_or(rules)
    }
}

pub(super) fn check(rules: &Rules) -> Result<(), RuleError> {
    let Some(option) = OPTIONS.iter().find(|option| option.index_in(rules).is_none()) else {
        return Ok(());
    };
    let values = join(option.choices.iter().map(|(value, ..)| value), ", ");
    Err(RuleError::new(option.key, format!("a GGZ table offers only {values}")))
}

/// ggzd waits for ever on a player to whom the options leave no bid.
pub(super) fn check_for_ggzd(rules: &Rules) -> Result<(), RuleError> {
    let must_bid_a_trick = !rules.zero_bids && rules.nil_value == 0;
    let (key, case) = match rules.bid_variant {
        BidVariant::Whiz if rules.minimum_bid > 0 => {
            ("minimum_bid", "with whiz, a team may hold too few spades for it")
        }
        BidVariant::Whiz if must_bid_a_trick => {
            ("zero_bids", "with whiz and no nil, a player without spades needs them")
        }
        BidVariant::Regular if must_bid_a_trick && !rules.unmakeable_bids => {
            ("zero_bids", "with no nil, a player whose partner has bid 13 needs them")
        }
        _ => return Ok(()),
    };
    let advice = "only `server = \"embedded\"` takes these options";
    Err(RuleError::new(key, format!("{case}, and a table of ggzd then hangs; {advice}")))
}

/// The `Options` text.
pub(super) fn announce(rules: &Rules) -> String {
    let line = |option: &TableOption| Some(option.choices[option.index_in(rules)?].2);
    let lines = OPTIONS.iter().rev().filter_map(line).filter(|line| !line.is_empty());
    format!("Options:\n  {}\n", join(lines, "\n  "))
}

/// The rules that an `Options` text announces.
pub(super) fn read_announcement(text: &str) -> Rules {
    let lines: Vec<&str> = text.lines().skip(1).map(str::trim).collect();
    let is_known = |line| OPTIONS.iter().flat_map(|o| o.choices).any(|choice| choice.2 == line);
    for line in lines.iter().filter(|&&line| !is_known(line)) {
        tracing::warn!("the table has an option that we do not know: {}", Escaped(line));
    }
    OPTIONS.iter().fold(Rules::default(), |rules, option| {
        let said = option.choices.iter().position(|c| !c.2.is_empty() && lines.contains(&c.2));
        let unsaid = option.choices.iter().position(|(.., line)| line.is_empty());
        said.or(unsaid).map_or(rules, |index| option.choose(rules, index))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_choice_is_asked_for_announced_and_read_back() {
        for option in &OPTIONS {
            let question = option.question();
            assert_eq!(TableOption::asked_by(&question).unwrap().key, option.key);
            for index in 0..option.choices.len() {
                let rules = option.choose(Rules::default(), index);
                assert_eq!(option.answer(&question, &rules), Some(index as i32), "{}", option.key);
                assert_eq!(read_announcement(&announce(&rules)), rules);
            }
        }
    }

    #[test]
    fn a_choice_is_found_by_its_text_not_its_place() {
        let mut question = OPTIONS[10].question();
        question.choices.insert(0, "Game to 50".to_owned());
        let option = TableOption::asked_by(&question).unwrap();
        assert_eq!(option.answer(&question, &Rules::default()), Some(3));
    }
}
