// The rules, the form for a new table, the settings, and the question before leaving.

import { element } from "../../drawing/table.js";
import { remember, setting } from "./storage.js";
import { button, field, levelField, select } from "./widgets.js";

/** @import {Game, OfferedRule, Request} from "./types.js" */

/** The time of a move in milliseconds. @type {[string, string][]} */
const PACES = [["1000", "slow"], ["600", "normal"], ["300", "fast"], ["0", "no pauses"]];
/** @type {[string, string][]} */
const OCCUPANTS = [["you", "you"], ["open", "a friend"], ["bot", "a bot"]];
const KEYS = "The arrow keys go to a card or a choice, and Enter plays it. Space marks one of several cards. ? gives a hint, C goes to the chat, and R shows the rules.";

/** @param {string} title @param {HTMLElement[]} content @param {[string, () => void]} [action] */
export function showDialog(title, content, action) {
  const dialog = document.createElement("dialog");
  const buttons = [button(action ? "Cancel" : "Close", () => dialog.close())];
  if (action) {
    const [label, act] = action;
    buttons.push(button(label, () => (dialog.close(), act()), "primary"));
  }
  const body = Object.assign(element("div", "body", ...content), { tabIndex: -1, autofocus: true });
  dialog.append(element("h1", "", title), body, element("div", "actions", ...buttons));
  dialog.ariaLabel = title;
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
}

/** A switch that is off may be left out. @param {Record<string, string>} rules @param {OfferedRule} rule */
const valueOf = (rules, { key }) => rules[key] ?? "false";

/** @param {Game} game @param {Record<string, string> | null} [rules] Those of the person's table. */
export function showRules({ guide, offered_rules }, rules) {
  const content = guide.paragraphs.flatMap(([heading, text]) => [element("h2", "", heading), element("p", "", text)]);
  if (rules && offered_rules.length > 0) {
    const rows = offered_rules.map((rule) => {
      const value = valueOf(rules, rule);
      return element("tr", "", element("td", "", rule.label), element("td", "", new Map(rule.choices).get(value) ?? value));
    });
    content.push(element("h2", "", "At this table"), element("table", "", ...rows));
  }
  showDialog(`The rules of ${guide.title}`, content);
}

/** @param {Game} game @param {string[]} seats @param {Record<string, string>} rules @returns {Request} */
export function newTable(game, seats, rules = {}) {
  return { type: "open", game: game.name, name: setting("name"), level: setting("level"), seats, rules };
}

/** @param {Game} game @param {(opening: Request) => void} sit */
export function showNewTable(game, sit) {
  const friend = game.has_teams ? 2 : 1;
  const seats = Array.from({ length: game.seats }, (_, seat) => select(OCCUPANTS, seat === 0 ? "you" : seat === friend ? "open" : "bot"));
  // The person has just one seat, so a change to or from it is a swap.
  let own = 0;
  let before = seats.map(({ value }) => value);
  seats.forEach((seat, place) =>
    seat.addEventListener("change", () => {
      const other = place === own ? (place + 1) % seats.length : own;
      if (seat.value === "you") [seats[other].value, own] = [before[place], place];
      else if (place === own) [seats[other].value, own] = ["you", other];
      before = seats.map(({ value }) => value);
    }),
  );
  const rules = game.offered_rules.map((rule) => ({ rule, control: select(rule.choices, valueOf(game.usual_rules, rule)) }));
  const seatLabel = (/** @type {number} */ seat) => `Seat ${seat + 1}${game.has_teams ? `, team ${"AB"[seat % 2]}` : ""}`;
  const content = [
    element("div", "fields", ...seats.map((seat, place) => field(seatLabel(place), seat))),
    levelField("new-level"),
    element("div", "fields", ...rules.map(({ rule, control }) => field(rule.label, control))),
  ];
  const chosen = () => Object.fromEntries(rules.map(({ rule, control }) => [rule.key, control.value]));
  showDialog(`A table for ${game.guide.title}`, content, ["Open the table", () => sit(newTable(game, before, chosen()))]);
}

/** @param {HTMLElement[]} table What there is to say of the table. */
export function showSettings(table) {
  const pace = select(PACES, setting("pace"));
  pace.addEventListener("change", () => remember("pace", pace.value));
  showDialog("This table", [...table, field("The pace of the other players’ moves", pace), element("h2", "", "Keys"), element("p", "", KEYS)]);
}
