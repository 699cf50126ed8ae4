//! Chat in a room, at a table, and between two players.

use ggzbot_ggz::control::Reply;

use super::hall::{Client, ClientId, Hall, Refusal};

impl Hall {
    pub(super) fn chat(
        &mut self,
        id: ClientId,
        kind: String,
        to: Option<&str>,
        text: String,
    ) -> Result<(), Refusal> {
        let sender = self.client(id)?;
        let (from, room, table) = (sender.name.clone(), sender.room, sender.table());
        room.ok_or("not in room")?;
        let hears: Box<dyn Fn(&Client) -> bool> = match kind.as_str() {
            "normal" => Box::new(|client| client.room == room),
            "table" if table.is_none() => return Err("no table"),
            "table" => Box::new(|client| client.room == room && client.table() == table),
            "private" | "beep" => {
                let hearer = to.and_then(|name| self.find(name)).ok_or("usr lookup")?;
                let hearer = self.client(hearer)?;
                // Partners could tell each other their cards.
                if table.is_some() || hearer.place.is_some() {
                    return Err("at table");
                }
                let name = hearer.name.clone();
                Box::new(move |client| client.name == name)
            }
            "announce" => return Err("no permission"),
            _ => return Err("bad options"),
        };
        self.tell(id, &Reply::result("chat", "ok"));
        self.tell_all(&Reply::Chat { kind, from, text }, hears);
        Ok(())
    }
}
