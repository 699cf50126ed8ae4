//! A strategy made of a way to bid and declare, and a way to play cards.

use ggzbot_core::analysis::Appraiser;
use ggzbot_core::{Answer, Ask, BotRng, Explanation, Fault, Strategy};

use super::rule_based;
use crate::layout::{card_at, cards_at};
use crate::models::{BidContext, Holding};
use crate::planning::PickedUp;
use crate::play::{InfoSet, PublicState, public_state_of};
use crate::{Action, Contract, Skat, Stage, TRICKS, View};

/// What a decision is made from, and its reasons.
pub(super) struct Turn<'a> {
    pub view: &'a View,
    pub ask: &'a Ask<'a, Skat>,
    pub rng: &'a mut BotRng,
    pub explanation: Explanation,
}

impl Turn<'_> {
    pub(super) fn bid_context(&self) -> BidContext {
        BidContext::new(self.view.table().auction(), self.view.seat())
    }

    pub(super) fn picked_up(&self) -> PickedUp {
        let discarded = self.view.skat().unwrap_or_default();
        PickedUp { twelve: self.view.hand() | discarded, discarded }
    }

    pub(super) fn explain(
        &mut self,
        reason: impl Into<String>,
        candidates: impl IntoIterator<Item = (String, f64)>,
    ) {
        self.explanation = Explanation::rounded(reason, candidates, 2);
    }
}

impl Holding {
    /// As a candidate in an explanation.
    pub(super) fn name(&self) -> String {
        let discards = self.discarded().iter().map(|card| format!("-{card}"));
        discards.fold(self.contract.to_string(), |name, card| name + &card)
    }

    /// Whether it can still be declared.
    pub(super) fn fits(&self, PickedUp { twelve, discarded }: PickedUp) -> bool {
        cards_at(self.contract.kind(), self.hand | self.discards) == twelve
            && (discarded - self.discarded()).is_empty()
    }
}

pub(super) trait Bidding: Send {
    /// Whether to stay in the auction at `bid`.
    fn stays(&mut self, turn: &mut Turn<'_>, bid: u16) -> bool;

    /// `None` picks up the skat.
    fn hand_game(&mut self, turn: &mut Turn<'_>) -> Option<Contract>;

    /// The game and both discards, after picking up.
    fn plan(&mut self, turn: &mut Turn<'_>) -> Option<Holding>;
}

pub(super) trait CardPlay: Send {
    /// A card id. `public` is the view's.
    fn choose(&mut self, turn: &mut Turn<'_>, public: &PublicState) -> Option<u32>;

    fn appraiser(&mut self) -> Option<&mut dyn Appraiser<Skat>> {
        None
    }
}

/// The rule-based player, in the auction and with the cards.
#[derive(Clone)]
pub(super) struct RuleBased;

impl Bidding for RuleBased {
    fn stays(&mut self, turn: &mut Turn<'_>, bid: u16) -> bool {
        let limit = rule_based::limit(turn.view.hand(), turn.view.seat());
        match limit {
            0 => turn.explain("counts no game", []),
            _ => turn.explain(format!("counts a game worth {limit}"), []),
        }
        limit >= bid
    }

    fn hand_game(&mut self, turn: &mut Turn<'_>) -> Option<Contract> {
        turn.explain("picks up, unless a hand game is needed or sure", []);
        rule_based::hand_game(turn.view.hand(), &turn.bid_context())
    }

    fn plan(&mut self, turn: &mut Turn<'_>) -> Option<Holding> {
        turn.explain("the game and discards with the best count", []);
        rule_based::plan(turn.picked_up(), &turn.bid_context())
    }
}

impl CardPlay for RuleBased {
    fn choose(&mut self, turn: &mut Turn<'_>, public: &PublicState) -> Option<u32> {
        let (id, reason) = rule_based::choose_card(&InfoSet::of(turn.view, public));
        turn.explain(reason, []);
        Some(id)
    }
}

#[derive(Clone)]
pub(super) struct Player<B, C> {
    bidding: B,
    cards: C,
    /// Holds from the first discard to the declaration.
    plan: Option<Holding>,
    explanation: Explanation,
}

impl<B: Bidding, C: CardPlay> Player<B, C> {
    pub(super) fn new(bidding: B, cards: C) -> Self {
        Self { bidding, cards, plan: None, explanation: Explanation::default() }
    }

    fn act(&mut self, turn: &mut Turn<'_>) -> Option<Action> {
        let (view, table) = (turn.view, turn.view.table());
        Some(match table.stage() {
            Stage::Bidding => {
                let stay = table.auction().stay().filter(|&(_, bid)| self.bidding.stays(turn, bid));
                stay.map_or(Action::Pass, |(action, _)| action)
            }
            Stage::Choosing => self.bidding.hand_game(turn).map_or(Action::PickUp, Action::Declare),
            Stage::Declaring => {
                let kept = self.plan.filter(|plan| plan.fits(turn.picked_up()));
                kept.inspect(|_| turn.explanation = std::mem::take(&mut self.explanation));
                let plan = *self.plan.insert(kept.or_else(|| self.bidding.plan(turn))?);
                match view.hand().len() > TRICKS.into() {
                    true => Action::Discard((plan.discarded() & view.hand()).lowest()?),
                    false => Action::Declare(plan.contract),
                }
            }
            Stage::Playing | Stage::Over => {
                let public = public_state_of(table)?;
                Action::Play(card_at(public.contract.kind(), self.cards.choose(turn, &public)?))
            }
        })
    }
}

impl<B: Bidding, C: CardPlay> Strategy<Skat> for Player<B, C> {
    fn decide(&mut self, view: &View, ask: &Ask<Skat>, rng: &mut BotRng) -> Answer<Skat> {
        let mut turn = Turn { view, ask, rng, explanation: Explanation::default() };
        let action = self.act(&mut turn);
        self.explanation = turn.explanation;
        action.ok_or_else(|| Fault::Failed("the view lacks cards that it needs".to_owned()))
    }

    fn observes(&self) -> bool {
        false
    }

    fn explain(&self) -> Option<Explanation> {
        Some(self.explanation.clone())
    }

    fn appraiser(&mut self) -> Option<&mut dyn Appraiser<Skat>> {
        self.cards.appraiser()
    }
}
