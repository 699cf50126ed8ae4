//! A game as the site offers it.

use std::collections::BTreeMap;
use std::sync::Arc;

use ggzbot_core::rules::RuleMap;
use ggzbot_ggz::control::Occupant;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::messages::{NewTable, PlannedSeat};
use super::refusal::Refusal;
use crate::adapters::Wire;
use crate::catalog::{Catalog, CatalogError, HumanSeating};
use crate::daemon::config::{Bot, Plan};
use crate::daemon::room_watch::RoomListing;
use crate::human::seat::UpdateSink;
use crate::judging::AnyJudge;

/// It gives the hints and judges the reviews.
const ADVISER: &str = "best";

pub(super) struct Offer {
    pub name: &'static str,
    seats: usize,
    wire: Wire,
    seating: HumanSeating,
    pub judge: Arc<dyn AnyJudge>,
    pub listing: watch::Sender<RoomListing>,
}

/// Each rule's value in the form that the offered rules have.
pub(super) fn rule_texts(rules: &RuleMap) -> BTreeMap<String, String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    rules.iter().map(|(key, value)| (key.clone(), text(value))).collect()
}

impl Offer {
    /// Every game that can be played over GGZ.
    pub(super) fn all(catalog: &Catalog) -> Result<Vec<Arc<Self>>, CatalogError> {
        let mut offers = Vec::new();
        for (game, wire) in catalog.ggz_games() {
            let (name, seats, listing) = (game.name(), game.seats(), watch::Sender::default());
            let seating = catalog.human_game(name)?.human_seating(ADVISER)?;
            let judge = catalog.review_game(name)?.judge(ADVISER, 1.0)?;
            offers.push(Arc::new(Self { name, seats, wire, seating, judge, listing }));
        }
        Ok(offers)
    }

    /// What a page needs to know of it.
    pub(super) fn describe(&self) -> Value {
        let HumanSeating { guide, offered_rules, usual_rules, .. } = &self.seating;
        json!({
            "name": self.name,
            "seats": self.seats,
            "has_teams": self.wire.has_fixed_teams,
            "guide": guide,
            "offered_rules": offered_rules,
            "usual_rules": rule_texts(usual_rules),
        })
    }

    /// The changes to the rules, if all are on offer.
    pub(super) fn rules_of(&self, table: &NewTable) -> Result<RuleMap, Refusal> {
        let change = |(key, value): (&String, &String)| {
            let rule = self.seating.offered_rules.iter().find(|rule| rule.key == key)?;
            let is_offered = rule.choices.iter().any(|(offered, _)| offered == value);
            is_offered.then(|| (key.clone(), value.clone().into()))
        };
        table.rules.iter().map(change).collect::<Option<_>>().ok_or(Refusal::BadTable)
    }

    /// `host` is the name under which the person logs in.
    pub(super) fn seats_of(&self, table: &NewTable, host: &str) -> Result<Vec<Occupant>, Refusal> {
        let own = table.seats.iter().filter(|&&seat| seat == PlannedSeat::You).count();
        let occupant = |seat: &PlannedSeat| match seat {
            PlannedSeat::You => Occupant::Reserved(host.to_owned()),
            PlannedSeat::Bot => Occupant::Bot(table.level.bot_name().to_owned()),
            PlannedSeat::Open => Occupant::Open,
        };
        let is_sound = table.seats.len() == self.seats && own == 1;
        is_sound.then(|| table.seats.iter().map(occupant).collect()).ok_or(Refusal::BadTable)
    }

    /// A name proves nothing here, so it takes nobody back to a seat.
    pub(super) fn person(
        &self,
        name: String,
        plan: Plan,
        rules: &RuleMap,
        updates: UpdateSink,
    ) -> Result<Bot, CatalogError> {
        let player_factory = (self.seating.seat)(rules, updates)?;
        let person = Bot::person(name, self.name, self.wire, plan, player_factory);
        Ok(Bot { resumes: false, keeps_to_one_table: true, ..person })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mix_of_offered_rules_suits_a_ggzd_and_the_usual_ones_are_on_offer() {
        let catalog = Catalog::standard();
        for offer in Offer::all(&catalog).unwrap() {
            let (usual, mut mixes) = (rule_texts(&offer.seating.usual_rules), vec![RuleMap::new()]);
            for rule in &offer.seating.offered_rules {
                let usual = usual.get(rule.key).map_or("false", String::as_str);
                assert!(rule.choices.iter().any(|&(value, _)| value == usual), "{}", rule.key);
                let with = |mix: &RuleMap, value: &str| {
                    mix.clone().into_iter().chain([(rule.key.to_owned(), value.into())]).collect()
                };
                let each = |mix| rule.choices.iter().map(move |(value, _)| with(mix, value));
                mixes = mixes.iter().flat_map(each).collect();
            }
            let game = catalog.ggz_game(offer.name).unwrap();
            mixes.iter().for_each(|mix| game.check_for_ggzd(mix).unwrap());
        }
    }
}
