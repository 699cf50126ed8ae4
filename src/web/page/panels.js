// The panels beside the table: the score sheet, and the log with the chat.

import { element } from "../../drawing/table.js";
import { input } from "./widgets.js";

/** @import {Line, Sheet, Sheets} from "./types.js" */

const LONGEST_LOG = 200;
const LONGEST_CHAT = 300;

/** @param {Sheet} sheet @param {string} unit */
function sheetTable(sheet, unit) {
  const titles = [unit, ...(sheet.at(-1)?.entries ?? []).map(({ side }) => side)].map((title) => element("th", "", title));
  const body = sheet.map(({ count, entries }) => {
    const cells = entries.map(({ total, note }) => element("td", "", element("b", "", String(total)), element("small", "", note)));
    return element("tr", "", element("th", "", String(count)), ...cells);
  });
  return element("table", "", element("thead", "", element("tr", "", ...titles)), element("tbody", "", ...body));
}

export class ScorePanel {
  #sheets = element("div", "sheets");
  root = element("section", "panel", element("h2", "", "Score sheet"), this.#sheets);

  /** @param {Sheets} [sheets] */
  draw(sheets) {
    const kinds = /** @type {[Sheet | undefined, string][]} */ ([[sheets?.games, "Game"], [sheets?.deals, "Deal"]]);
    const tables = kinds.flatMap(([sheet, unit]) => (sheet?.length ? [sheetTable(sheet, unit)] : []));
    this.#sheets.replaceChildren(...(tables.length > 0 ? tables : [element("p", "quiet", "Nothing is scored yet.")]));
    this.#sheets.scrollTop = this.#sheets.scrollHeight;
  }
}

export class LogPanel {
  #lines = Object.assign(element("div"), { role: "log" });
  #window = element("div", "lines", this.#lines);

  /** @param {string} title @param {HTMLElement[]} more */
  constructor(title, ...more) {
    this.root = element("section", "panel log", element("h2", "", title), this.#window, ...more);
    this.#lines.ariaLabel = title;
  }

  clear() {
    this.#lines.replaceChildren();
  }

  /** @param {Omit<Line, "type">} line */
  add({ kind, from, text }) {
    const lines = this.#lines;
    // A name or a line in another direction of writing must not turn the other round.
    lines.append(element("p", kind, ...(from ? [element("bdi", "from", from), " "] : []), element("bdi", "", text)));
    if (lines.children.length > LONGEST_LOG) lines.firstElementChild?.remove();
  }

  isInSight() {
    const { top, bottom } = this.#window.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  }
}

/** @param {(text: string) => boolean} say Gives false if the line has not gone out. */
export function chatForm(say) {
  const line = input({ id: "chat", maxLength: LONGEST_CHAT, placeholder: "Say something", ariaLabel: "Chat", autocomplete: "off" });
  const form = element("form", "", line, element("button", "", "Send"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (say(line.value)) line.value = "";
  });
  return form;
}
