//! The server's request for our bid or card, which is answered once.

use ggzbot_ggz::cards::ToHost;
use ggzbot_spades::Action;

use super::Client;
use crate::adapters::client::{Notice, Refusals};

pub(super) struct Request {
    /// In the server's order, since a bid is answered by its place. `None` is one that we cannot
    /// read.
    offers: Vec<Option<Action>>,
    refused: Refusals<Action>,
    stage: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    /// Waiting for a sync to mend the view.
    Held,
    Asked,
    Answered(Option<Action>),
}

impl Request {
    pub(super) fn bid_at(&self, place: i32) -> Option<Action> {
        let place = usize::try_from(place).ok()?.checked_rem(self.offers.len())?;
        self.offers[place]
    }

    pub(super) fn message(&self, action: Action) -> Option<ToHost> {
        let place = self.offers.iter().position(|&offer| offer == Some(action))?;
        (self.stage == Progress::Asked).then_some(match action {
            Action::Play(card) => ToHost::Play(card.into()),
            Action::Bid(_) | Action::Look => ToHost::Bid(place as i32),
        })
    }
}

impl Client {
    pub(super) fn asked(&mut self, offers: Vec<Option<Action>>) {
        self.awaited(self.seat);
        if let Some(partial) = &mut self.link.sync {
            partial.offers = Some(offers);
            return;
        }
        self.confirm_offers(&offers);
        self.link.request =
            Some(Request { offers, refused: Refusals(Vec::new()), stage: Progress::Held });
        if !(self.is_lost && self.link.awaits_sync) {
            self.pass_on_request();
        }
    }

    /// A sync repeats the open request. One that we did not ask for says that our card was not
    /// in our hand.
    pub(super) fn asked_again(&mut self, offers: Option<Vec<Option<Action>>>, was_asked_for: bool) {
        match (offers, self.link.request.as_ref().map(|request| request.stage)) {
            (None, _) => self.close_request(),
            (Some(offers), None | Some(Progress::Held)) => self.asked(offers),
            (Some(_), Some(Progress::Answered(None | Some(Action::Play(_))))) if !was_asked_for => {
                self.refused("the card is not in the hand".to_owned());
            }
            (Some(_), Some(_)) => {}
        }
    }

    /// No new request follows a refusal.
    pub(super) fn refused(&mut self, reason: String) {
        self.state.notify(Notice::Refused(reason));
        let request = self.link.request.as_mut();
        if let Some(Request { refused, stage: Progress::Answered(answer), .. }) = request {
            refused.0.extend(*answer);
            self.pass_on_request();
        }
    }

    pub(super) fn note_answer(&mut self, answer: impl FnOnce(&Request) -> Option<Action>) {
        if let Some(request) = &mut self.link.request {
            let answer = answer(request);
            request.stage = Progress::Answered(answer);
            self.state.notices.extend(answer.map(Notice::Answered));
        }
    }

    pub(super) fn close_request(&mut self) {
        if self.link.request.take().is_some_and(|request| request.stage == Progress::Asked) {
            self.state.notify(Notice::Withdrawn);
        }
    }

    fn pass_on_request(&mut self) {
        let view = self.state.view().filter(|_| !self.is_lost).cloned();
        let Some(request) = &mut self.link.request else { return };
        request.stage = Progress::Asked;
        self.state
            .notify(request.refused.turn(view, request.offers.iter().flatten().copied().collect()));
    }

    fn confirm_offers(&mut self, offers: &[Option<Action>]) {
        let Some(table) = self.table() else { return };
        let ours = self.state.legal();
        // After a snapshot the server may know that spades are broken when we cannot.
        let may_offer_more = !table.seen_whole() && table.trick().suit().is_none();
        let has_ours =
            !ours.is_empty() && ours.iter().all(|&action| offers.contains(&Some(action)));
        if !has_ours || (offers.len() != ours.len() && !may_offer_more) {
            self.state.disagree_on_offers(&offers.iter().flatten().copied().collect::<Vec<_>>());
        }
    }
}
