// Draws cards, seats and boards. Other people's text only ever becomes a text node.

/**
 * @typedef {{name: string, face: string, colour: string, is_trump: boolean}} Tile
 * @typedef {{name: string, caption: string, acts: boolean, cards: HTMLElement[],
 *   laid: Tile[] | null, takes: boolean}} DrawnSeat
 */

/** Where the seats are drawn, from the one at the bottom on. @type {Record<number, string[]>} */
export const PLACES = { 2: ["bottom", "top"], 3: ["bottom", "left", "right"], 4: ["bottom", "left", "top", "right"] };

/** The sign and the name of each suit. Tichu's have letters, and get a shape beside their colour.
 * @type {Record<string, [string, string]>} */
const SUITS = {
  "♣": ["♣", "clubs"], "♠": ["♠", "spades"], "♥": ["♥", "hearts"], "♦": ["♦", "diamonds"],
  R: ["★", "red"], G: ["●", "green"], B: ["▲", "blue"], S: ["✚", "black"],
};
/** @type {Record<string, string>} */
const WORDS = { A: "ace", K: "king", Q: "queen", J: "jack", Dog: "Dog", Mah: "Mah Jong", Phx: "Phoenix", Drg: "Dragon" };
/** @type {Record<string, string>} */
const SPECIAL_SIGNS = { Dog: "↑", Mah: "1", Phx: "✷", Drg: "♛" };
/** Without this a phone may show a suit as an emoji, in colours of its own. */
const AS_TEXT = "\uFE0E";

/** @param {string} tag @param {string} classes @param {(Node | string)[]} children */
export function element(tag, classes = "", ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children);
  return made;
}

/** @param {Tile} tile */
export function card(tile, classes = "", tag = "span") {
  const [, rank, suit] = /^(10|.)(.)$/u.exec(tile.face) ?? [];
  const [sign, suitName] = SUITS[suit] ?? [suit, suit];
  const word = WORDS[tile.face] ?? tile.face;
  const faces = rank
    ? [element("span", "index", element("b", "", rank), element("i", "", suit + AS_TEXT)), element("span", "pip", sign + AS_TEXT)]
    : [element("span", "word", word), element("span", "pip", (SPECIAL_SIGNS[tile.face] ?? "") + AS_TEXT)];
  const made = element(tag, `card ${tile.colour} ${tile.is_trump ? "trump" : ""} ${classes}`, ...faces);
  if (tag === "span") made.role = "img";
  made.ariaLabel = (rank ? `${WORDS[rank] ?? rank} of ${suitName}` : word) + (tile.is_trump ? ", trump" : "");
  return made;
}

/** A text with Tichu's special cards named in full. @param {string} text */
export const spelledOut = (text) => text.replace(/\b(Phx|Drg|Mah(?! Jong))\b/g, (short) => WORDS[short]);

export const cardBack = () => element("span", "card back");

/** @param {Tile} tile */
export const disc = (tile, classes = "") => element("span", `disc ${tile.colour} ${classes}`);

/** @param {{name: string, caption: string, acts: boolean}} seat */
export function seatBox({ name, caption, acts }) {
  return element("div", `seat ${acts ? "acts" : ""}`, element("span", "name", name), element("div", "caption", caption));
}

/** @param {DrawnSeat[]} seats From the one at the bottom on. @param {[string, Tile[]][]} rows */
export function cardTable(seats, rows) {
  const [table, centre] = [element("div", "seats"), element("div", "centre")];
  seats.forEach((seat, steps) => {
    const [place, box] = [PLACES[seats.length][steps], seatBox(seat)];
    box.classList.add(place);
    box.append(element("div", "cards", ...seat.cards));
    table.append(box);
    const laid = seat.laid?.length === 0 ? [element("span", "pass", "pass")] : (seat.laid ?? []).map((tile) => card(tile));
    centre.append(element("div", `fan ${place} ${seat.takes ? "takes" : ""}`, ...laid));
  });
  const shown = rows.map(([title, tiles]) =>
    element("div", "", element("div", "caption", title), element("div", "cards", ...tiles.map((tile) => card(tile)))),
  );
  table.append(centre, element("div", "rows", ...shown));
  return table;
}

/** @param {Tile[]} tiles @param {number} width @param {(tile: Tile) => HTMLElement} square */
export function board(tiles, width, square) {
  const files = tiles.slice(0, width).map((tile) => element("span", "", tile.name[0]));
  const grid = element("div", "board", element("span"), ...files);
  tiles.forEach((tile, place) => {
    if (place % width === 0) grid.append(element("span", "", tile.name.slice(1)));
    grid.append(square(tile));
  });
  return grid;
}
