// Shows the view that the address asks for: the lobby, an invitation, or the person's table.

import { showInvitation, showLobby } from "./lobby.js";
import { forgetSeat, keptSeats, tableAt } from "./storage.js";
import { TableView } from "./table.js";
import { button, link, part, showNotice, toast } from "./widgets.js";

/** @import {App, Closed, Request} from "./types.js" */

/** @type {App} */
const app = { games: await (await fetch("games.json")).json(), sit };
/** @type {{close: () => void} | null} */
let view = null;

function clear() {
  view?.close();
  view = null;
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  document.title = "ggzbot";
  part("title").replaceChildren();
  part("tools").replaceChildren();
}

/** @param {Request} opening */
function sit(opening) {
  clear();
  showNotice("Taking a seat…");
  view = new TableView(app, opening, (...ending) => afterTable(opening, ...ending));
}

/** @param {Request} opening @param {Closed} closed @param {boolean} wasSeated @param {HTMLElement[]} links */
function afterTable(opening, { reason, may_return }, wasSeated, links) {
  clear();
  if (may_return) return showNotice(reason, button("Play here", route, "primary"), link("All tables", "#/"));
  if (wasSeated && reason) return showNotice(reason, link("All tables", "#/"), ...links);
  if (opening.type === "resume") forgetSeat(location.hash);
  if (reason) toast(reason);
  else history.replaceState(null, "", "#/");
  route();
}

function route() {
  const [table, token] = [tableAt(location.hash), keptSeats().get(location.hash)];
  if (table && token) return sit({ type: "resume", token });
  clear();
  view = table ? showInvitation(app, table) : showLobby(app);
}

addEventListener("hashchange", route);
route();
