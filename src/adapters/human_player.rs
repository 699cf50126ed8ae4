//! A client side joined to a person's terminal or browser.

use std::collections::VecDeque;
use std::sync::Arc;

use ggzbot_core::presentation::Names;
use ggzbot_core::records::{GameLog, LoggedGame};
use ggzbot_core::{Game, Seat};
use ggzbot_formats::text::Escaped;
use ggzbot_ggz::control::{Lobby, Occupant};
use tokio::sync::mpsc;

use super::client::{ClientSide, GameStream, Notice};
use super::player::{Player, PlayerEvent};
use crate::human::seat::{Finish, HumanSeat, Reply, Update};

/// What an answer would mean.
enum Awaited<G: Game> {
    Action(Option<G::View>, Vec<G::Action>),
    AnotherGame,
}

pub(crate) struct HumanPlayer<G: Game> {
    client: Box<dyn ClientSide<G>>,
    human: HumanSeat<G>,
    /// By the table's seats.
    names: Vec<String>,
    /// The table's seat that is the game's seat 0.
    first: Seat,
    /// With the means to take the question back.
    awaited: Option<(Awaited<G>, Reply)>,
    /// An invitation waits until the person has agreed to another game.
    is_invited: bool,
    events: VecDeque<PlayerEvent>,
    /// Of the running game, unless the person only watches.
    log: Option<GameLog<G>>,
}

impl<G: Game> HumanPlayer<G> {
    pub(crate) fn new(client: Box<dyn ClientSide<G>>, human: HumanSeat<G>) -> Self {
        let (names, first, awaited, is_invited, events, log) = Default::default();
        Self { client, human, names, first, awaited, is_invited, events, log }
    }

    fn is_between_games(&self) -> bool {
        matches!(self.awaited, Some((Awaited::AnotherGame, _)))
    }

    fn withdraw(&mut self) {
        if let Some((_, reply)) = self.awaited.take() {
            _ = reply.send(None);
            self.human.send(Update::Withdrawn);
            self.events.push_back(PlayerEvent::Withdrawn);
        }
    }

    /// Returns where the person's answer goes.
    fn ask(&mut self, awaited: Awaited<G>) -> Reply {
        self.withdraw();
        let (reply, replies) = mpsc::unbounded_channel();
        self.events.push_back(PlayerEvent::AskedPerson(replies));
        self.awaited = Some((awaited, reply.clone()));
        reply
    }

    fn turn(&mut self, view: Option<G::View>, legal: Vec<G::Action>) {
        // A sync repeats the turn, and the person may be in the middle of choosing.
        if matches!(&self.awaited, Some((Awaited::Action(a, b), _)) if (a, b) == (&view, &legal)) {
            return;
        }
        let reply = self.ask(Awaited::Action(view.clone(), legal.clone()));
        match HumanSeat::<G>::is_idle(&legal) {
            true => _ = reply.send(Some(0)),
            false => self.human.ask(view.as_ref(), &legal, reply),
        }
    }

    fn take(&mut self, notice: Notice<G>) {
        let name =
            |position: Seat| self.names.get(self.first.after(position.index(), G::SEATS).index());
        self.human.names = Names(Seat::all(G::SEATS).map_while(name).cloned().collect());
        self.log.iter_mut().for_each(|log| notice.add_to(log));
        let event = match notice {
            Notice::Answered(_) => return,
            Notice::CountedFrom(first) => return self.first = first,
            Notice::Invited => return self.is_invited = true,
            Notice::Turn { view, legal } => return self.turn(view, legal),
            Notice::Withdrawn if self.is_between_games() => return,
            Notice::Withdrawn => return self.withdraw(),
            Notice::Began(view) => {
                self.withdraw();
                self.log = (!self.human.is_watching).then(|| GameLog::of_seat(view.clone()));
                self.human.begin(view);
                PlayerEvent::Began
            }
            Notice::Observed(event, view) => {
                self.human.observe(event, &view);
                PlayerEvent::Progress
            }
            Notice::Over(own, outcome) => {
                let (verdict, points) = (outcome.verdict(own), outcome.points(own));
                let seat = self.first.after(own.index(), G::SEATS);
                let end_job = Box::new(|_| Ok(()));
                self.events.push_back(PlayerEvent::Over { seat, verdict, points, end_job });
                let finish = self.human.finish(own, &outcome);
                if self.human.is_watching {
                    return self.human.send(Update::Watched(finish));
                }
                let names = self.human.names.0.clone();
                let game =
                    self.log.take().map(|log| LoggedGame { number: 1, names, log: Arc::new(log) });
                let reply = self.ask(Awaited::AnotherGame);
                return self.human.send(Update::Over(Finish { game, ..finish }, reply));
            }
            Notice::Restarted => PlayerEvent::Restarted,
            Notice::Stuck => PlayerEvent::Stuck,
            Notice::Refused(reason) => PlayerEvent::Refused(reason),
            Notice::Disagreement(problem) => PlayerEvent::Disagreement(problem),
        };
        self.events.push_back(event);
    }
}

impl<G: Game> Player for HumanPlayer<G> {
    fn update_seats(&mut self, lobby: &Lobby) {
        let name = |(seat, occupant): (usize, &Occupant)| match occupant {
            // One who has left may come back.
            Occupant::Open => {
                self.names.get(seat).cloned().unwrap_or_else(|| format!("Seat {seat}"))
            }
            Occupant::Bot(_) => format!("Bot {seat}"),
            Occupant::Player(name) | Occupant::Reserved(name) | Occupant::Abandoned(name) => {
                Escaped(format_args!("{name:.16}")).to_string()
            }
        };
        self.human.is_watching = lobby.is_spectator;
        self.names = lobby.seats().take(G::SEATS).enumerate().map(name).collect();
    }

    fn stream(&mut self) -> &mut dyn GameStream {
        &mut *self.client
    }

    fn next(&mut self) -> Option<PlayerEvent> {
        while self.events.is_empty() {
            if self.is_invited && !self.is_between_games() {
                self.is_invited = false;
                return Some(PlayerEvent::Invited);
            }
            let notice = self.client.state().notices.pop_front()?;
            self.take(notice);
        }
        self.events.pop_front()
    }

    fn answer(&mut self, choice: usize) {
        if let Some((Awaited::Action(_, legal), _)) = self.awaited.take()
            && let Some(action) = legal.into_iter().nth(choice)
        {
            self.client.act(&action);
            self.log.iter_mut().for_each(|log| Notice::Answered(action.clone()).add_to(log));
        }
    }

    fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.client.state().output)
    }
}

impl<G: Game> Drop for HumanPlayer<G> {
    fn drop(&mut self) {
        self.withdraw();
    }
}
