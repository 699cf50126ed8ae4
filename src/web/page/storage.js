// What this browser remembers: the person's settings, and the token of each seat.

/** @import {TableName} from "./types.js" */

/** Longer than any seat is kept without its page. */
const SEAT_TIME = 45 * 60 * 1000;
const PREFIX = "ggzbot:";
const SEAT = `${PREFIX}seat:`;

/** A browser may forbid storage, and then only a reload loses the seat. @type {Record<string, string>} */
const store = (() => {
  try {
    return localStorage;
  } catch {
    return {};
  }
})();

const USUAL = { name: `Guest${1000 + Math.floor(Math.random() * 9000)}`, level: "medium", pace: "600" };

/** @param {keyof USUAL} key */
export const setting = (key) => (store[PREFIX + key] ??= USUAL[key]);

/** @param {keyof USUAL} key @param {string} value */
export function remember(key, value) {
  store[PREFIX + key] = value;
}

/** The part of a link that names a table. @param {TableName} table */
export const pathOf = ({ game, id, tag }) => `#/${game}/${id}${tag && `-${tag}`}`;

/** @param {string} path @returns {TableName | null} */
export function tableAt(path) {
  const [, game, id, tag = ""] = /^#\/([a-z]+)\/(\d{1,9})(?:-([0-9a-fA-F]+))?$/.exec(path) ?? [];
  return game ? { game, id: Number(id), tag } : null;
}

/** @param {string} path @param {string} token */
export function keepSeat(path, token) {
  store[SEAT + path] = `${Date.now()} ${token}`;
}

/** @param {string} path */
export function forgetSeat(path) {
  delete store[SEAT + path];
}

/** The tokens by the paths of their tables. */
export function keptSeats() {
  /** @type {Map<string, string>} */
  const seats = new Map();
  for (const key of Object.keys(store).filter((own) => own.startsWith(SEAT))) {
    const [time, token] = store[key].split(" ");
    if (Date.now() - Number(time) < SEAT_TIME) seats.set(key.slice(SEAT.length), token);
    else delete store[key];
  }
  return seats;
}
