// Draws a frame: the seats, the trick and the hand, or the board.

import { PLACES, board, card, cardBack, cardTable, disc, element, seatBox } from "../../drawing/table.js";
import { refill } from "./widgets.js";

/** @import {Frame, SeatFrame, Tile} from "./types.js" */
/** @import {Picker} from "./picker.js" */

const MOVE_TIME = 220;
/** The way from the centre to each seat. @type {Record<string, string>} */
const WAYS = { bottom: "0 7rem", left: "-7rem 0", top: "0 -7rem", right: "7rem 0" };
const prefersCalm = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {Frame} frame */
const latestPlay = (frame) => JSON.stringify([frame.latest, frame.seats[frame.latest ?? -1]?.laid]);

export class Felt {
  root = element("section", "felt");
  #content = element("div", "content");
  /** @type {Frame | null} */
  #frame = null;
  /** The last move, so that its animation goes on when the table is drawn again. */
  #move = { time: -Infinity, tilesBefore: /** @type {Tile[]} */ ([]) };

  /** @param {(name: string) => void} click Is given the name of a tile. */
  constructor(click) {
    this.click = click;
    this.root.append(this.#content);
    this.root.ariaLabel = "The table";
  }

  /** @param {Frame} frame @param {Picker | null} picker @param {boolean} isWatching
   * @param {string | null} verdict */
  draw(frame, picker, isWatching, verdict) {
    const before = this.#frame ?? frame;
    if (latestPlay(frame) !== latestPlay(before)) this.#move = { time: performance.now(), tilesBefore: before.tiles };
    if (frame.latest === null && before.latest !== null && frame.last_trick) this.#sweep(frame);
    this.#frame = frame;
    this.root.classList.toggle("seated", !isWatching);
    const seats = frame.seats.map(({ name, caption, is_turn }) => ({ name, caption, acts: is_turn }));
    const table =
      frame.board_width === null
        ? [this.#cards(frame, seats, picker)]
        : [element("div", "sides", ...seats.map(seatBox)), this.#board(frame, picker)];
    table[0].querySelectorAll(".seat .caption").forEach((caption, steps) => caption.prepend(...badges(frame.seats[steps])));
    if (verdict && frame.board_width === null) table[0].append(element("p", "banner", verdict));
    refill(this.#content, element("p", "headline", frame.headline), element("p", "score", frame.score), ...table);
  }

  /** @param {Element | null} node @param {Keyframe} from */
  #animate(node, from) {
    const elapsed = performance.now() - this.#move.time;
    if (!node || elapsed > MOVE_TIME || prefersCalm.matches) return;
    node.animate([from, {}], { duration: MOVE_TIME, easing: "ease-out" }).currentTime = elapsed;
  }

  /** The trick that is still drawn slides to its taker. @param {Frame} frame */
  #sweep({ seats, last_trick }) {
    const trick = /** @type {HTMLElement | null} */ (this.#content.querySelector(".centre"));
    if (!trick || !last_trick || prefersCalm.matches || document.hidden) return;
    const [left, top, width, height] = [trick.offsetLeft, trick.offsetTop, trick.offsetWidth, trick.offsetHeight].map((size) => `${size}px`);
    Object.assign(trick.style, { position: "absolute", left, top, width, height, pointerEvents: "none" });
    this.root.append(trick);
    const gone = { translate: WAYS[PLACES[seats.length][last_trick[0]]], opacity: 0 };
    trick.animate([{}, gone], { duration: 1.5 * MOVE_TIME, easing: "ease-in" }).onfinish = () => trick.remove();
  }

  /** @param {HTMLElement} made @param {string} name @param {string} key @param {Picker | null} picker */
  #control(made, name, key, picker) {
    Object.assign(made, { disabled: !picker?.offers(name), onclick: () => this.click(name) });
    Object.assign(made.dataset, { key, tile: name });
    made.classList.toggle("hinted", picker?.isHinted(name) ?? false);
    return made;
  }

  /** @param {Frame} frame @param {{name: string, caption: string, acts: boolean}[]} words @param {Picker | null} picker */
  #cards(frame, words, picker) {
    // There is room for one combination, and only the latest is to be beaten.
    const hasCombination = frame.seats.some(({ laid }) => laid && laid.length > 1);
    const seats = frame.seats.map(({ hand_size, laid }, steps) => {
      const isInSight = laid?.length && (!hasCombination || steps === frame.latest);
      const cards = Array.from({ length: steps === 0 && frame.tiles.length > 0 ? 0 : hand_size }, cardBack);
      return { ...words[steps], laid: isInSight ? laid : null, takes: false, cards };
    });
    const table = cardTable(seats, frame.rows);
    table.querySelector(".centre")?.classList.toggle("combination", hasCombination);
    table.querySelector(".rows")?.classList.add("small");
    table.append(lastTrick(frame), this.#hand(frame, picker));
    if (frame.latest !== null) {
      const place = PLACES[seats.length][frame.latest];
      const latest = table.querySelector(`.centre .${place}`);
      latest?.classList.add("latest");
      this.#animate(latest, { translate: WAYS[place], opacity: 0.3 });
    }
    return table;
  }

  /** @param {Frame} frame @param {Picker | null} picker */
  #hand({ tiles }, picker) {
    // While only words are asked for, the hand is there to be read.
    const asksForCards = picker !== null && tiles.some(({ name }) => picker.offers(name));
    const cards = tiles.map((tile, place) => {
      const made = this.#control(card(tile, "", "button"), tile.name, `${place} ${tile.name}`, picker);
      if (picker?.takesMarks) made.ariaPressed = String(picker.marks.includes(tile.name));
      return made;
    });
    const hand = element("div", `hand ${asksForCards ? "asked" : ""}`, ...cards);
    hand.style.setProperty("--half", String(tiles.length > 7 ? Math.ceil(tiles.length / 2) : 7));
    return Object.assign(hand, { role: "group", ariaLabel: "Your hand" });
  }

  /** @param {Frame} frame @param {Picker | null} picker */
  #board(frame, picker) {
    const last = frame.seats[frame.latest ?? -1]?.laid?.[0];
    const colours = new Map(this.#move.tilesBefore.map(({ name, colour }) => [name, colour]));
    return board(frame.tiles, frame.board_width ?? 1, (tile) => {
      const square = this.#control(element("button", "square"), tile.name, tile.name, picker);
      square.ariaLabel = `${tile.name}, ${tile.colour === "none" ? "empty" : tile.colour}`;
      if (tile.colour === "none") return square;
      const own = square.appendChild(disc(tile, last?.name === tile.name ? "last" : ""));
      if (colours.get(tile.name) !== tile.colour) this.#animate(own, { scale: last?.name === tile.name ? "0.3" : "0 1" });
      return square;
    });
  }
}

/** What stands before a seat's caption. @param {SeatFrame} seat */
function badges({ piece, tricks, laid }) {
  const pile = Object.assign(element("span", "tricks", String(tricks)), { title: "Tricks taken", role: "img", ariaLabel: `tricks taken: ${tricks}` });
  return [...(piece ? [disc(piece)] : []), ...(tricks > 0 ? [pile] : []), ...(laid?.length === 0 ? [element("span", "passes", "pass")] : [])];
}

/** For a screen reader. @param {Frame} frame */
export function trickInWords({ seats, board_width }) {
  const told = (/** @type {Tile[]} */ tiles) => tiles.map((tile) => (board_width ? tile.name : card(tile).ariaLabel)).join(", ");
  return seats.slice(1).flatMap(({ name, laid }) => (laid ? [`${name}: ${told(laid) || "pass"}.`] : []));
}

/** @param {Frame} frame */
function lastTrick({ last_trick, seats }) {
  if (!last_trick) return element("div", "last-trick");
  const [taker, plays] = last_trick;
  const cards = plays.flatMap(([seat, tiles]) => tiles.map((tile) => Object.assign(card(tile), { title: seats[seat].name })));
  const caption = element("div", "caption", "Last trick: ", element("span", "", seats[taker].name));
  return element("div", `last-trick ${cards.length > 4 ? "" : "small"}`, caption, element("div", cards.length > 4 ? "fan" : "cards", ...cards));
}
