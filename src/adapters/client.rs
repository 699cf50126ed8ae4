//! The client side of a game protocol: it turns a server's bytes into a view.

use std::collections::VecDeque;

use ggzbot_core::records::{GameLog, LogEntry};
use ggzbot_core::{Contradiction, Game, Outcome, Seat, SeatSet};
use ggzbot_formats::text::join;
use ggzbot_ggz::WireError;

/// Whether a client side speaks for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Player,
    /// Follows a recording. It sends nothing, and overhears what the recorded client sent.
    Listener,
}

/// What a client side has to tell.
#[derive(Debug)]
pub(crate) enum Notice<G: Game> {
    /// The server asks whether we will play a game.
    Invited,
    /// A game begins, or we have come into one.
    Began(G::View),
    /// The server has dropped the running game, and starts it again.
    Restarted,
    /// The game that has begun counts its seats from this seat of the table.
    CountedFrom(Seat),
    /// An event, and the view after it.
    Observed(G::Event, G::View),
    /// An action is wanted, in place of any that was wanted before. There is no view when the
    /// server's report of the game cannot be followed.
    Turn { view: Option<G::View>, legal: Vec<G::Action> },
    /// No action is wanted any more.
    Withdrawn,
    /// The client answered the turn.
    Answered(G::Action),
    /// The server rejected the answer, for this reason.
    Refused(String),
    /// The server accepts nothing that we can do.
    Stuck,
    /// The server's report conflicts with our rules.
    Disagreement(String),
    /// The server ended the game. The verdicts are its own.
    Over(Seat, Outcome),
}

impl<G: Game> Notice<G> {
    /// Adds what it tells to the log of the running game.
    pub(super) fn add_to(&self, GameLog { entries, outcome, .. }: &mut GameLog<G>) {
        // An answer counts only if the game goes on after it.
        if matches!(self, Self::Answered(_) | Self::Refused(_)) {
            entries.pop_if(|last| matches!(last, LogEntry::Choice(..)));
        }
        match self {
            Self::Observed(event, _) => {
                entries.push(LogEntry::Event(SeatSet::all(G::SEATS), event.clone()))
            }
            Self::Answered(action) => entries.push(LogEntry::Choice(None, action.clone())),
            Self::Over(_, end) => *outcome = Some(*end),
            _ => {}
        }
    }
}

/// One protocol's client, apart from the game's types.
pub(crate) trait GameStream: Send {
    /// Takes the server's bytes, split anywhere.
    fn receive(&mut self, bytes: &[u8]) -> Result<(), WireError>;

    /// Takes the bytes that a recorded client sent.
    fn receive_recorded(&mut self, bytes: &[u8]) -> Result<(), WireError>;

    /// Answers [`Notice::Invited`].
    fn accept(&mut self);

    /// Asks for a sync, to learn whether the connection lives. False if that is not safe now.
    fn probe(&mut self) -> bool;

    /// Starts over on a new connection, keeping the view in case it is the same game.
    fn reconnect(&mut self);

    /// Whether the server's stream stops in the middle of a message.
    fn is_inside_message(&self) -> bool;

    /// The fields of `replay --json` that describe the seat and the table.
    fn facts(&self) -> serde_json::Map<String, serde_json::Value>;
}

/// One protocol's client.
pub(crate) trait ClientSide<G: Game>: GameStream {
    /// Answers [`Notice::Turn`].
    fn act(&mut self, action: &G::Action);

    fn state(&mut self) -> &mut ClientState<G>;
}

/// What every client side keeps: the view, and what waits to be collected.
pub(crate) struct ClientState<G: Game> {
    role: Role,
    view: Option<G::View>,
    pub notices: VecDeque<Notice<G>>,
    pub output: Vec<u8>,
}

impl<G: Game> ClientState<G> {
    pub(super) fn new(role: Role) -> Self {
        Self { role, view: None, notices: VecDeque::new(), output: Vec::new() }
    }

    pub(super) fn can_send(&self) -> bool {
        self.role == Role::Player
    }

    /// The view of the running game.
    pub(super) fn view(&self) -> Option<&G::View> {
        self.view.as_ref()
    }

    pub(super) fn notify(&mut self, notice: Notice<G>) {
        self.notices.push_back(notice);
    }

    pub(super) fn disagree(&mut self, problem: impl ToString) {
        self.notify(Notice::Disagreement(problem.to_string()));
    }

    /// The server offers other actions than our rules do.
    pub(super) fn disagree_on_offers(&mut self, theirs: &[G::Action]) {
        let (theirs, ours) = (join(theirs, " "), join(self.legal(), " "));
        self.disagree(format!("the server offers [{theirs}], but our rules [{ours}]"));
    }

    pub(super) fn begin(&mut self, rules: &G::Rules, seat: Seat) {
        let view = G::sit(rules, seat);
        self.notify(Notice::Began(view.clone()));
        self.view = Some(view);
    }

    pub(super) fn observe(&mut self, event: G::Event) -> Result<(), Contradiction> {
        let outside = || Contradiction("there is play outside a game".to_owned());
        let view = self.view.as_mut().ok_or_else(outside)?;
        G::observe(view, &event)?;
        self.notices.push_back(Notice::Observed(event, view.clone()));
        Ok(())
    }

    pub(super) fn end(&mut self, seat: Seat, outcome: Outcome) {
        self.view = None;
        self.notify(Notice::Over(seat, outcome));
    }

    /// The actions that our rules allow now.
    pub(super) fn legal(&self) -> Vec<G::Action> {
        self.view.as_ref().map(G::legal_actions).unwrap_or_default()
    }
}

/// The actions that the server has refused at one turn.
pub(super) struct Refusals<A>(pub Vec<A>);

impl<A> Default for Refusals<A> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<A: PartialEq> Refusals<A> {
    /// How often each action is tried before a table is given up.
    const TRIES: usize = 3;

    /// Asks for one of the actions that were refused least often.
    pub(super) fn turn<G: Game<Action = A>>(
        &self,
        view: Option<G::View>,
        mut legal: Vec<A>,
    ) -> Notice<G> {
        let count = |action: &A| self.0.iter().filter(|&refused| refused == action).count();
        let Some(least) = legal.iter().map(count).min().filter(|&least| least < Self::TRIES) else {
            return Notice::Stuck;
        };
        legal.retain(|action| count(action) == least);
        Notice::Turn { view, legal }
    }
}

#[cfg(test)]
mod tests {
    use ggzbot_othello::{Othello, Square};

    use super::*;

    #[test]
    fn other_actions_are_tried_first_and_none_for_ever() {
        let (legal, mut refusals) = ([1, 2].map(|n| Square::new(n).unwrap()), Refusals::default());
        while let Notice::Turn { legal, .. } = refusals.turn::<Othello>(None, legal.into()) {
            refusals.0.push(legal[0]);
        }
        assert_eq!(refusals.0, legal.repeat(3));
    }
}
