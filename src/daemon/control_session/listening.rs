//! What a session does unasked: it answers chat, tracks its table, and obeys a person who types.

use ggzbot_ggz::control::{KnownTable, List, Reply, Request, TableInfo};
use tokio::time::{Instant, timeout};

use super::{ControlSession, GREETING_TIME};
use crate::daemon::chat::Chat;
use crate::daemon::connection::{Connection, Purpose};
use crate::daemon::description::Description;
use crate::daemon::error::BotError;
use crate::daemon::event::EventKind;
use crate::daemon::kicks::PrivateLine;
use crate::daemon::listing::{self, ListedTable};
use crate::daemon::user;
use crate::human::seat::{Audience, LobbyCommand};

impl ControlSession {
    pub(super) fn handle_command(&mut self, command: LobbyCommand) {
        match (command, self.lobby.own_table().filter(|_| !self.lobby.is_spectator)) {
            (LobbyCommand::Say(audience, text), _) => {
                self.send_all(user::chat(&self.lobby, &audience, &text));
                // All other chat comes back from the server.
                if let Audience::Player(name) = audience {
                    self.agent.notify(format!("<to {name}> {text}"));
                }
            }
            (LobbyCommand::Tables, _) => {
                self.wants_tables = true;
                self.send(&Request::List { kind: "table".to_owned() });
            }
            (LobbyCommand::StandIn, Some(table)) => {
                let description = Description::read(&table.description);
                let host = description.filter(|read| read.is_of_bot).map(|read| read.host);
                if let Some(host) = host.filter(|host| table.has_player(host)) {
                    let line = format!("{host}: stand in");
                    self.handle_command(LobbyCommand::Say(Audience::Nearest, line));
                } else {
                    self.agent.notify(self.hosting.fill(&self.agent.bot, &self.lobby, table));
                }
            }
            (LobbyCommand::StandIn, None) => self.agent.notify("You sit at no table."),
        }
    }

    pub(super) fn note(&mut self, reply: &Reply) {
        match reply {
            Reply::Chat { kind, from, text } => self.handle_incoming(Chat { kind, from, text }),
            Reply::RoomClosed(room) if self.lobby.room == Some(*room) => {
                self.announce("The server is closing this room, so this game is my last.");
                self.agent.notify("The server is closing this room.");
                self.agent.note_room_closed();
            }
            Reply::TableUpdate { action, table, .. } if action == "delete" => {
                let (room, shared) = (self.room_name(), &self.agent.shared);
                table.id.into_iter().for_each(|id| shared.kicks().forget_table(room, id));
            }
            Reply::Result { action, code } => {
                user::refusal(action, code).into_iter().for_each(|why| self.agent.notify(why));
            }
            Reply::List(List::Tables { tables, .. }) if std::mem::take(&mut self.wants_tables) => {
                // In a large room the lobby has forgotten the others' tables already.
                let now = Instant::now().into_std();
                let known = |info: &TableInfo| Some((info.id?, KnownTable::new(info, now)));
                let lines = listing::table_list(&tables.iter().filter_map(known).collect());
                lines.into_iter().for_each(|line| self.agent.notify(line));
            }
            _ => {}
        }
    }

    fn handle_incoming(&mut self, chat @ Chat { kind, from, text }: Chat<'_>) {
        if kind == "private" && self.people.may_be_staff(from) {
            self.private_line = Some(PrivateLine { from: from.to_owned(), time: Instant::now() });
        }
        if !self.incoming_chat.try_take(1) {
            return;
        }
        let answer = self.chat_policy.answer(&self.agent, &self.lobby, &mut self.hosting, chat);
        self.send_all(answer);
        if !["private", "beep"].contains(&kind) || self.agent.bot.logs_private_chat {
            let [kind, from, text] = [kind, from, text].map(str::to_owned);
            self.agent.report(EventKind::Chat { kind, from, text });
        }
    }

    /// Who has kicked us, if that is how the connection has ended. A server that has gone down
    /// ends it in the same way, so this one must still greet.
    pub(in crate::daemon) async fn kicker(&mut self, error: &BotError) -> Option<String> {
        let line =
            self.private_line.take().filter(|line| line.may_explain(error, self.last_heard))?;
        let greeting = async {
            Connection::open(&self.agent, Purpose::Control, None).await.ok()?.receive().await.ok()
        };
        timeout(GREETING_TIME, greeting).await.ok().flatten().map(|_| line.from)
    }

    /// Keeps the seat claim up, tells who has left, and greets newcomers.
    pub(super) fn track_own_table(&mut self, reply: &Reply) {
        let Some((id, table)) = self.lobby.table.zip(self.lobby.own_table()) else { return };
        let is_about_it = match reply {
            Reply::TableUpdate { table, .. } => table.id == Some(id),
            _ => matches!(reply, Reply::Seated { .. }),
        };
        if let Some(report) =
            self.agent.shared.settings.table_report.as_ref().filter(|_| is_about_it)
        {
            report(ListedTable::new(id, table, &|name| self.lobby.is_bot(name)));
        }
        if let Reply::TableUpdate { action, table: update, .. } = reply
            && is_about_it
            && action == "leave"
        {
            let is_other = |name: &String| !name.eq_ignore_ascii_case(&self.agent.bot.name);
            for (seat, occupant) in &update.seats {
                if let Some(player) = occupant.player().map(str::to_owned).filter(is_other) {
                    self.agent.report(EventKind::Vacated { seat: *seat, player });
                }
            }
        }
        if let Some(mut claim) = is_about_it.then(|| self.agent.seat_claim()).flatten() {
            if let Reply::TableUpdate { action, table: update, .. } = reply {
                for (seat, occupant) in update.seats.iter().filter(|_| action != "leave") {
                    user::arrival(&claim, *seat, occupant).inspect(|note| self.agent.notify(note));
                }
            }
            claim.update(id, table, &self.agent.bot.name);
            self.agent.hold_seat_claim(claim);
            let greetings = self.chat_policy.greet(&self.agent, &self.lobby);
            self.send_all(greetings);
        }
    }
}
