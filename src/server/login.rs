//! The three logins. Accounts last as long as the process.

use ggzbot_ggz::control::{BadName, LoginKind, Password, Reply, check_name};

use super::lobby::{Answer, ClientId, LobbyState, motd};

const MOST_ACCOUNTS: usize = 10_000;

impl LobbyState {
    pub(super) fn log_in(
        &mut self,
        id: ClientId,
        kind: Option<LoginKind>,
        name: String,
        password: Option<Password>,
        channel_key: Option<Password>,
    ) -> Answer {
        let client = self.clients.get_mut(&id).ok_or("not logged in")?;
        // As on ggzd, a connection has one try.
        if std::mem::replace(&mut client.has_tried_login, true) {
            return Err("already logged in");
        }
        check_name(&name).map_err(|bad| match bad {
            BadName::TooLong => "too long",
            BadName::Characters => "bad username",
        })?;
        let key = name.to_ascii_lowercase();
        let new_password = match (kind.ok_or("bad options")?, password, self.accounts.get(&key)) {
            (LoginKind::Guest, _, None) => None,
            (LoginKind::Guest, ..) => return Err("wrong login type"),
            (LoginKind::Normal, None, _) => return Err("bad options"),
            (LoginKind::Normal, _, None) => return Err("user not found"),
            (LoginKind::Normal, Some(given), Some(kept)) if given == *kept => None,
            (LoginKind::Normal, ..) => return Err("usr lookup"),
            (LoginKind::First, _, Some(_)) => return Err("username already taken"),
            (LoginKind::First, None, _) => return Err("bad password"),
            (LoginKind::First, ..) if self.accounts.len() == MOST_ACCOUNTS => {
                return Err("wrong login type");
            }
            (LoginKind::First, password, None) => password,
        };
        if self.present.contains_key(&key) {
            return Err("already logged in");
        }
        (client.name, client.is_registered) = (name, kind != Some(LoginKind::Guest));
        client.credentials.key = channel_key;
        self.accounts.extend(new_password.clone().map(|password| (key.clone(), password)));
        self.present.insert(key, id);
        let welcome = new_password.map_or_else(|| Reply::result("login", "ok"), Reply::Registered);
        self.send(id, &welcome);
        self.send(id, &motd());
        Ok(())
    }
}
