// The first page, with the games and their tables, and the page that a link to a table leads to.

import { card, disc, element } from "../../drawing/table.js";
import { Connection } from "./connection.js";
import { newTable, showNewTable, showRules } from "./dialogs.js";
import { hasSeatFor, seatList } from "./seating.js";
import { forgetSeat, keptSeats, pathOf, setting, tableAt } from "./storage.js";
import { button, levelField, link, nameField, part, refill, showNotice } from "./widgets.js";

/** @import {App, Game, ListedTable, Room, TableName} from "./types.js" */

/** @param {TableName | null} only @param {(rooms: Room[]) => void} show */
function followRooms(only, show) {
  return new Connection(
    () => ({ type: "lobby", only }),
    (message) => {
      if (message.type === "lobby") show(message.rooms);
      if (message.type === "closed") showNotice(message.reason, button("Try again", () => location.reload()));
    },
  );
}

/** @param {Game} game */
function emblem({ guide }) {
  const tiles = guide.emblem.map(([face, colour]) => ({ name: face, face, colour, is_trump: false }));
  const made = element("div", "felt emblem", ...tiles.map((tile) => (tile.face.length === 1 ? disc(tile) : card(tile))));
  return Object.assign(made, { ariaHidden: "true" });
}

/** @param {App} app @param {Game} game */
function gamePanel(app, game) {
  const alone = Array.from({ length: game.seats }, (_, seat) => (seat === 0 ? "you" : "bot"));
  const starts = [
    Object.assign(button("Play", () => app.sit(newTable(game, alone)), "primary"), { ariaLabel: `Play ${game.guide.title} with bots` }),
    button("New table…", () => showNewTable(game, app.sit)),
  ];
  const [title, remark] = [element("h2", "", game.guide.title), element("p", "quiet")];
  const words = element("div", "words", element("div", "prompt", title, button("Rules", () => showRules(game), "chip")));
  words.append(element("p", "", game.guide.summary), remark, element("div", "actions", ...starts));
  const root = element("section", "panel game", emblem(game), words);
  root.dataset.game = game.name;
  const update = (/** @type {Room} */ { problem, has_levels }) => {
    remark.textContent = problem ?? (has_levels ? "" : "This server plays with its own bots, at one level.");
    starts.forEach((start) => (start.disabled = problem !== null));
  };
  return { root, update };
}

/** @param {App} app @param {Room} room @param {ListedTable} listed */
function tableActions(app, room, listed) {
  const table = { game: room.game, id: listed.id, tag: listed.tag };
  const action = (/** @type {string} */ label, /** @type {boolean} */ is_watching) => {
    const made = button(label, () => app.sit({ type: "join", table, name: setting("name"), is_watching }), is_watching ? "" : "primary");
    made.dataset.key = `${label} ${pathOf(table)}`;
    return [made];
  };
  return [...(hasSeatFor(listed, setting("name")) ? action("Sit down", false) : []), ...(room.allows_spectators ? action("Watch", true) : [])];
}

/** @param {App} app @param {string} name */
const titleOf = (app, name) => app.games.find((game) => game.name === name)?.guide.title ?? name;

/** @param {App} app @param {TableName} table @param {string} state @param {HTMLElement[]} rest */
function row(app, { game, id }, state, ...rest) {
  const what = element("span", "what", element("b", "", `${titleOf(app, game)}, table ${id}`), element("span", "quiet", state));
  return element("li", "", what, ...rest);
}

/** @param {string} path @param {string} token @param {() => void} done */
function giveUp(path, token, done) {
  const connection = new Connection(
    () => ({ type: "resume", token }),
    ({ type }) => {
      if (type === "seated") connection.send({ type: "leave" });
      if (type !== "closed") return;
      forgetSeat(path);
      done();
    },
  );
}

/** @param {App} app */
function ownTables(app) {
  const rows = [...keptSeats()].flatMap(([path, token]) => {
    const table = tableAt(path);
    if (!table) return [];
    const actions = element("div", "actions", link("Return", path, "button primary"));
    const own = row(app, table, "Your place is kept.", actions);
    actions.append(button("Leave", () => giveUp(path, token, () => own.remove())));
    return [own];
  });
  return rows.length > 0 ? [element("ul", "panel tables own", ...rows)] : [];
}

/** @param {App} app @param {Room[]} rooms */
function tableRows(app, rooms) {
  const kept = keptSeats();
  const tables = rooms.flatMap((room) => room.tables.map((table) => ({ room, table, name: { ...table, game: room.game } })));
  const others = tables
    .filter(({ name }) => !kept.has(pathOf(name)))
    .sort((a, b) => Number(b.table.state === "waiting") - Number(a.table.state === "waiting"))
    .map(({ room, table, name }) =>
      row(app, name, [table.state, table.remark].filter(Boolean).join(": "), seatList(table), element("div", "actions", ...tableActions(app, room, table))),
    );
  const unlisted = rooms.reduce((sum, room) => sum + room.unlisted, 0);
  const last = unlisted > 0 ? `There are ${unlisted} more.` : others.length === 0 ? "Nobody else is playing." : "";
  return [...others, ...(last ? [element("li", "quiet", last)] : [])];
}

/** @param {App} app */
export function showLobby(app) {
  const [panels, tables] = [new Map(app.games.map((game) => [game.name, gamePanel(app, game)])), element("ul", "tables")];
  const intro = element("div", "intro", element("h1", "", "Take a seat"), element("p", "quiet", "Play with strong bots, alone or with friends."));
  part("view").className = "lobby";
  part("view").replaceChildren(
    element("section", "welcome", intro, nameField(), levelField("level")),
    ...ownTables(app),
    element("div", "games", ...[...panels.values()].map(({ root }) => root)),
    element("section", "panel", element("h2", "", "Tables"), tables),
  );
  return followRooms(null, (rooms) => {
    rooms.forEach((room) => panels.get(room.game)?.update(room));
    refill(tables, ...tableRows(app, rooms));
  });
}

/** @param {App} app @param {TableName} only */
export function showInvitation(app, only) {
  const [seats, actions, name] = [element("div"), element("div", "actions"), nameField()];
  const panel = element("section", "panel", element("h1", "", `A table for ${titleOf(app, only.game)}`), seats, name, actions);
  name.addEventListener("keydown", ({ key }) => key === "Enter" && actions.querySelector("button")?.click());
  part("view").replaceChildren();
  return followRooms(only, ([room]) => {
    const [table, lobby] = [room?.tables[0], link("All tables", "#/")];
    if (!table) return showNotice(room?.problem ?? "That table has ended.", lobby);
    const isFull = !hasSeatFor(table, setting("name"));
    seats.replaceChildren(seatList(table), element("p", "quiet", isFull ? "It has no free seat." : ""));
    refill(actions, ...tableActions(app, room, table), lobby);
    part("view").className = "narrow";
    if (!panel.isConnected) part("view").replaceChildren(panel);
  });
}
