// Who sits at a table, and what can be done about its empty seats.

import { element } from "../../drawing/table.js";
import { button, input, toast } from "./widgets.js";

/** @import {ListedSeat, ListedTable, Seats} from "./types.js" */

/** @param {ListedSeat} seat */
function describe({ kind, name, level, is_bot }) {
  return {
    player: is_bot ? `${name} (bot)` : `${name}`,
    kept: `kept for ${name}`,
    bot: level ? `${level} bot` : "bot",
    stand_in: `bot for ${name}`,
    away: name ? `${name} is away` : "away",
    open: "open seat",
  }[kind];
}

/** @param {ListedTable} table */
export const seatList = ({ seats }) => element("ul", "seat-list", ...seats.map((seat) => element("li", seat.kind, describe(seat))));

/** @param {ListedTable} table @param {string} name */
export const hasSeatFor = ({ state, seats }, name) =>
  state === "waiting" && seats.some((seat) => seat.kind === "open" || (seat.kind === "kept" && seat.name?.toLowerCase() === name.toLowerCase()));

/** The link names the table, and never holds a token. */
export function inviteLink() {
  const address = input({ value: location.href, readOnly: true, ariaLabel: "The link to this table", onfocus: () => address.select() });
  address.dataset.key = "link";
  const copy = async () => {
    address.select();
    // Only a secure page has the clipboard.
    await (navigator.clipboard?.writeText(address.value) ?? document.execCommand("copy"));
    toast("The link is copied.");
  };
  return element("div", "invite", address, button("Copy", copy));
}

/** Before the first game. @param {Seats} seats @param {(() => void) | null} standIn */
export function waitingRoom({ table }, standIn) {
  if (!table.seats.some(({ kind }) => kind === "open" || kind === "kept")) return [element("p", "quiet", "The game is about to begin…")];
  return [
    element("h1", "", "Waiting for players"),
    seatList(table),
    element("p", "", "Send this link to your friends. The game begins when every seat is taken."),
    inviteLink(),
    element("div", "actions", ...(standIn ? [button("Give the empty seats to bots", standIn)] : [])),
  ];
}

/** @param {ListedTable} table */
export const emptySeats = ({ seats }) => seats.filter(({ kind }) => kind === "open" || kind === "away");

/** Why play may have stopped. @param {Seats} seats @param {(() => void) | null} standIn */
export function absences({ table, offline }, standIn) {
  const empty = emptySeats(table);
  const lines = [
    ...offline.map((name) => `${name} has lost the connection, and may be back soon.`),
    ...empty.map(({ name }) => (name ? `${name} has left.` : "A seat is empty.")),
  ];
  const offer = standIn && empty.length > 0 ? [button("Give the seat to a bot", standIn)] : [];
  return lines.length > 0 ? [element("span", "", [...new Set(lines)].join(" ")), ...offer] : [];
}
