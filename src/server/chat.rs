//! Chat in a room, at a table, and between two players.

use ggzbot_ggz::control::Reply;

use super::lobby::{Answer, Client, ClientId, LobbyState};

impl LobbyState {
    pub(super) fn chat(
        &mut self,
        id: ClientId,
        kind: String,
        to: Option<&str>,
        text: String,
    ) -> Answer {
        let sender = self.client(id)?;
        let (from, room, table) = (sender.name.clone(), sender.room, sender.table());
        room.ok_or("not in room")?;
        let is_recipient: Box<dyn Fn(&Client) -> bool> = match kind.as_str() {
            "normal" => Box::new(|client| client.room == room),
            "table" if table.is_none() => return Err("no table"),
            "table" => Box::new(|client| client.room == room && client.table() == table),
            "private" | "beep" => {
                let recipient = to.and_then(|name| self.find(name)).ok_or("usr lookup")?;
                let recipient = self.client(recipient)?;
                // Partners could tell each other their cards.
                if table.is_some() || recipient.place.is_some() {
                    return Err("at table");
                }
                let name = recipient.name.clone();
                Box::new(move |client| client.name == name)
            }
            "announce" => return Err("no permission"),
            _ => return Err("bad options"),
        };
        self.send(id, &Reply::result("chat", "ok"));
        self.broadcast(&Reply::Chat { kind, from, text }, is_recipient);
        Ok(())
    }
}
