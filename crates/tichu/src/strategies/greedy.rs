//! `greedy`: a few rules of thumb.

use ggzbot_core::cards::team;
use ggzbot_core::{Answer, Ask, BotRng, Explanation, Fault, Strategy};

use crate::finder::Enumeration;
use crate::plan::Plan;
use crate::simulator::{Choice, Choices, InfoSet, fuller_opponent};
use crate::{Action, Card, CardSet, Combination, Kind, Stage, Tichu, View};

/// It bombs a trick with this many points, or of an opponent with so few cards.
const RICH_TRICK: i32 = 25;
const FEW_CARDS: u8 = 3;

#[derive(Clone, Default)]
pub(super) struct Greedy {
    reason: &'static str,
}

pub(crate) fn choose(info: &InfoSet<'_>) -> (Choice, &'static str) {
    let (InfoSet { round, seat, hand }, mut buffer) = (*info, Choices::new());
    let choices = info.choices(Enumeration::SparingPhoenix, &mut buffer);
    let (plan, plays) = (Plan::of(hand), choices.iter().flatten().copied());
    let is_bomb = |play: &Combination| play.kind() == Kind::Bomb;
    let is_whole = |play: &Combination| {
        let rest = Plan::of(hand - play.cards);
        !is_bomb(play) && rest.bombs == plan.bombs && rest.turns() < plan.turns()
    };
    let lowest = |play: &Combination| {
        let bottom = play.cards.lowest().map(Card::height);
        let bottom = if round.top.is_some() { Some(play.shape.height) } else { bottom };
        (bottom, Plan::of(hand - play.cards).cost, play.cards.contains(Card::PHOENIX))
    };
    let whole = plays.clone().filter(is_whole).min_by_key(lowest);
    if let Some(last) = plays.clone().find(|play| play.cards == hand) {
        (Some(last), "it goes out")
    } else if !choices.contains(&None) {
        (whole.or(plays.min_by_key(|play| (is_bomb(play), lowest(play)))), "its lowest cards")
    } else if team(round.owner) == team(seat) {
        (None, "the trick is with its own side")
    } else if whole.is_some() {
        (whole, "the lowest play that breaks no combination")
    } else if round.trick.points() >= RICH_TRICK || round.sizes[round.owner] <= FEW_CARDS {
        (plays.clone().find(is_bomb), "the trick is worth a bomb, if it has one")
    } else {
        (None, "it has nothing to spare")
    }
}

/// The highest card for the partner, and the two that the hand misses least for the opponents.
fn give(mut hand: CardSet) -> Option<[Card; 3]> {
    let highest = (hand - Plan::of(hand).bombs).highest().or(hand.highest())?;
    hand -= CardSet::only(highest);
    let mut spare = || {
        let loss = |&card: &Card| {
            let rest = Plan::of(hand - CardSet::only(card));
            (rest.bombs != Plan::of(hand).bombs, rest.cost + u32::from(card.height()))
        };
        let card = (hand & CardSet::SUITED).iter().min_by_key(loss);
        card.inspect(|&card| hand -= CardSet::only(card))
    };
    Some([spare()?, highest, spare()?])
}

impl Strategy<Tichu> for Greedy {
    fn observes(&self) -> bool {
        false
    }

    fn decide(&mut self, view: &View, _: &Ask<Tichu>, _: &mut BotRng) -> Answer<Tichu> {
        let (info, table) = (view.info(), view.table());
        let action;
        (action, self.reason) = match table.stage() {
            Stage::Grand => (Action::Decline, "it never calls"),
            _ if table.window().is_some() => (Action::Decline, "it does nothing out of turn"),
            Stage::Exchange => {
                let gifts = Action::Give(give(info.hand).ok_or_else(Fault::nothing_legal)?);
                (gifts, "its best card for the partner, and spare ones for the others")
            }
            Stage::Wishing => {
                let rank = view.given().and_then(|gifts| gifts[0].rank());
                (Action::Wish(rank), "what it gave the next seat")
            }
            Stage::Awarding => {
                let opponent = fuller_opponent(info.round, info.seat);
                (Action::Award(opponent), "the opponent with more cards")
            }
            _ => {
                let (choice, reason) = choose(&info);
                (choice.map_or(Action::Pass, Action::Play), reason)
            }
        };
        Ok(action)
    }

    fn explain(&self) -> Option<Explanation> {
        Some(Explanation::new(self.reason, Vec::new()))
    }
}
