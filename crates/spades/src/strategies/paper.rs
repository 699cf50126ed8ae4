//! A player of Vonderheidt (2007): one of its bidders, and the card play of section 3.4.

use ggzbot_core::{Answer, Ask, BotRng, Explanation, Fault, Options, Seat, SpecError, Strategy};

use super::bidder::{Bidder, Judgement};
use super::card_play;
use crate::{Action, Event, Spades, Stage, View};

#[derive(Clone)]
pub(super) struct Paper<B> {
    bidder: B,
    nil: bool,
    duck: bool,
    seat: Seat,
    /// The role in which the last decision was made.
    reason: Judgement<&'static str>,
}

impl<B> Paper<B> {
    pub(super) fn new(options: &Options, bidder: B) -> Result<Self, SpecError> {
        let (nil, duck) = (options.flag("nil")?, options.flag("duck")?);
        Ok(Self { bidder, nil, duck, seat: Seat::FIRST, reason: Judgement::default() })
    }
}

impl<B: Bidder + Send> Strategy<Spades> for Paper<B> {
    fn decide(&mut self, view: &View, ask: &Ask<Spades>, rng: &mut BotRng) -> Answer<Spades> {
        let (table, hand) = (view.table(), view.hand());
        if table.stage() != Stage::Playing {
            let bid = self.bidder.bid(table, hand, ask.legal, self.nil);
            let bid = bid.ok_or_else(Fault::nothing_legal)?;
            self.reason = bid.of("bidding");
            return Ok(bid.choice);
        }
        // Reading the list is slow. It differs only after a snapshot, or a server's refusal.
        let mut legal = table.playable(hand);
        if !table.seen_whole() || legal.len() != ask.legal.len() {
            legal = ask.legal.iter().copied().filter_map(Action::card).collect();
        }
        let choice = card_play::choose(table, hand, legal, self.duck, rng);
        let (role, (card, basis)) = choice.ok_or_else(Fault::nothing_legal)?;
        self.reason = Judgement { choice: role, basis, figure: None };
        Ok(Action::Play(card))
    }

    fn begin(&mut self, view: &View) {
        self.seat = view.seat();
    }

    fn observe(&mut self, event: &Event) {
        self.bidder.observe(self.seat, event);
    }

    fn observes(&self) -> bool {
        self.bidder.learns()
    }

    fn explain(&self) -> Option<Explanation> {
        let Judgement { choice: role, basis, figure } = self.reason;
        let figure = figure.map(|figure| format!(" is {figure:.2}")).unwrap_or_default();
        Some(Explanation::new(format!("{role}: {basis}{figure}"), Vec::new()))
    }
}
