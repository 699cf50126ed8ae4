//! What each bid and card is worth in points.

use ggzbot_ai::WideLayout;
use ggzbot_ai::search::{Candidate, Line};
use ggzbot_core::BotRng;
use ggzbot_core::analysis::{Appraisal, Appraiser, Query};
use ggzbot_core::cards::CardSet;

use super::belief::Hands;
use super::win_chance::PointScale;
use super::{Search, UNRATED_BID};
use crate::models::PolicyModel;
use crate::simulator::InfoSet;
use crate::{Action, Spades, Stage, View};

impl Appraiser<Spades> for Search {
    fn appraise(
        &mut self,
        view: &View,
        query: &Query<'_, Action>,
        rng: &mut BotRng,
    ) -> Option<Appraisal<Action>> {
        self.history.catch_up(view);
        let (table, hand) = (view.table(), view.hand());
        let info = InfoSet::new(table, hand, CardSet::DECK - table.played() - hand);
        let are_equal = |own: Action, other: &Action| match own.card().zip(other.card()) {
            Some((own, other)) => info.runs().any(|run| run.contains(own) && run.contains(other)),
            None => own == *other,
        };
        let mut plans = match table.stage() {
            Stage::Playing => self.cards_within(view, query.legal, f32::INFINITY),
            _ => self.bids(view, query.legal),
        };
        let worst = plans.iter().fold(-UNRATED_BID, |worst, plan| worst.min(plan.prior));
        for &action in query.legal.iter().filter(|action| query.wants(action)) {
            if !plans.iter().any(|plan| are_equal(plan.action, &action)) {
                plans.push(Candidate { action, prior: worst });
            }
        }
        let scale = PointScale::new(table, view.seat());
        let evaluate = |&hands: &Hands, action, line: &Line<'_>| {
            scale.lead(&self.play_out(view, hands, action, line))
        };
        let search = self.effort.appraisal(query, PolicyModel::UTILITY_A_LOGIT.into());
        let search = search.with_trust_times(self.trust(view));
        search.appraise(query, &plans, are_equal, || self.belief(view), || &evaluate, rng)
    }
}
