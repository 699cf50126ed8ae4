// The panel under the table: the question with its buttons, who is awaited, or the result.

import { card, element, spelledOut } from "../../drawing/table.js";
import { button, link } from "./widgets.js";

/** @import {Choice, Frame, Hint, Request, Result} from "./types.js" */
/** @import {Picker} from "./picker.js" */
/** @typedef {{answer: (request: Request) => void, redraw: () => void, askHint: (() => void) | null}} Actions */

/** A wager that has just appeared must not take the second half of a double click. */
const WAGER_DELAY = 450;

/** @param {Result} result */
export const verdictOf = ({ verdict }) => (verdict ? { win: "You win", loss: "You lose", draw: "A draw" }[verdict] : "The game is over");

/** @param {Picker} picker @param {Actions} actions @param {Choice & {place: number}} choice */
function wordButton(picker, actions, { label, place, is_wager }) {
  const isHinted = picker.hint !== "awaited" && picker.hint?.choice === place;
  const classes = `choice ${is_wager ? "wager" : ""} ${isHinted ? "hinted" : ""}`;
  const made = button(label, () => actions.answer(picker.choose(place)), classes);
  made.classList.toggle("declines", place === picker.question.declining);
  const wait = picker.shownAt + WAGER_DELAY - performance.now();
  if (is_wager && wait > 0) {
    made.disabled = true;
    setTimeout(() => (made.disabled = false), wait);
  }
  return made;
}

/** @param {Picker} picker @param {Actions} actions */
function words(picker, actions) {
  const show = (/** @type {string | null} */ menu) => () => {
    picker.menu = menu;
    actions.redraw();
  };
  const open = picker.words().find(([first]) => first.menu !== null && first.menu === picker.menu);
  if (open) {
    const back = button("‹ back", show(null));
    back.dataset.key = `menu ${picker.menu}`;
    return [back, ...open.map((choice) => wordButton(picker, actions, choice))];
  }
  return picker.words().map(([first, ...others]) => {
    if (others.length === 0) return wordButton(picker, actions, first);
    const more = Object.assign(button("…", show(first.menu)), { ariaLabel: `More like ${first.label}` });
    more.dataset.key = `menu ${first.menu}`;
    return element("span", "split", wordButton(picker, actions, first), more);
  });
}

/** @param {Picker} picker @param {Actions} actions @param {Frame} frame */
function slots(picker, actions, frame) {
  const boxes = picker.question.slots.map((purpose, place) => {
    const tile = frame.tiles.find(({ name }) => name === picker.marks[place]);
    return element("span", "slot small", tile ? card(tile) : element("span", "card empty"), element("span", "", purpose));
  });
  const filling = picker.filling();
  const confirm = button("Confirm", () => filling && actions.answer(filling), "primary");
  return [...boxes, Object.assign(confirm, { disabled: !filling })];
}

/** @param {Picker} picker @param {Actions} actions */
function combinations(picker, actions) {
  const plays = picker.meant().map(({ label, place }) => button(`Play ${spelledOut(label)}`, () => actions.answer(picker.choose(place)), "primary"));
  return plays.length > 0 ? plays : [Object.assign(button("Play", () => {}, "primary"), { disabled: true })];
}

/** @param {Picker} picker @param {Actions} actions */
function suggestions(picker, actions) {
  const mark = (/** @type {string[]} */ tiles) => () => {
    picker.mark(tiles);
    actions.redraw();
  };
  const chips = picker.suggestions().map(({ label, tiles, is_wager }) => button(spelledOut(label), mark(tiles), is_wager ? "chip wager" : "chip"));
  return picker.marks.length > 0 ? [...chips, button("Clear", mark([]), "chip")] : chips;
}

/** @param {Hint | "awaited"} hint */
function hintLine(hint) {
  if (hint === "awaited" || hint.why === null) return element("p", "quiet", hint === "awaited" ? "Thinking…" : spelledOut(hint.advice));
  return element("details", "quiet", element("summary", "", `${spelledOut(hint.advice)} Why?`), spelledOut(hint.why));
}

/** @param {Picker} picker @param {Actions} actions @param {Frame} frame */
export function questionPanel(picker, actions, frame) {
  const { hint, question, hasSlots } = picker;
  const hasCombinations = picker.takesMarks && !hasSlots;
  const heading = element("div", "prompt", element("h2", "", spelledOut(question.text)));
  if (actions.askHint) heading.append(Object.assign(button("Hint", actions.askHint, "chip"), { title: "Hint (?)" }));
  const own = hasSlots ? slots(picker, actions, frame) : hasCombinations ? combinations(picker, actions) : [];
  return [
    heading,
    element("div", "actions choices", ...own, ...words(picker, actions)),
    element("div", "actions suggestions", ...(hasCombinations ? suggestions(picker, actions) : [])),
    ...(hint ? [hintLine(hint)] : []),
    element("p", "quiet", question.detail),
  ];
}

/** @param {Frame} frame @param {boolean} isWatching @param {boolean} hasEmptySeat */
export function waitingPanel({ seats }, isWatching, hasEmptySeat) {
  if (hasEmptySeat) return [element("p", "awaited quiet", "Play goes on when every seat is taken.")];
  const awaited = seats.filter((seat, steps) => seat.is_turn && (steps > 0 || isWatching)).map(({ name }) => name);
  return [element("p", "awaited quiet", awaited.length > 0 ? `Waiting for ${awaited.join(" and ")}…` : "")];
}

/** @param {Result | null} result */
export const reviewLinks = (result) => (result?.review ? [Object.assign(link("Review", `review/${result.review}`), { target: "_blank" })] : []);

/** @param {Result} result @param {boolean} hasTeams @param {() => void} again */
export function resultPanel(result, hasTeams, again) {
  const { verdict, points, asks_again } = result;
  const sides = hasTeams ? points.slice(0, 2).map(([name, own], side) => [`${name} and ${points[side + 2][0]}`, own]) : points;
  const scores = sides.map(([name, own]) => element("span", "", `${name} `, element("b", "", String(own).replace("-", "−"))));
  const next = asks_again ? button("Play again", again, "primary") : element("span", "quiet", verdict ? "Waiting for the others…" : "");
    return [
    element("h2", "verdict", verdictOf(result)),
    element("p", "points", ...scores),
    element("div", "actions", next, ...reviewLinks(result)),
  ];
}
