// Small parts that several views use.

import { element } from "../../drawing/table.js";
import { remember, setting } from "./storage.js";

const LONGEST_NAME = 16;
const TOAST_TIME = 5000;

/** @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} label @param {() => void} act */
export function button(label, act, classes = "") {
  const made = /** @type {HTMLButtonElement} */ (element("button", classes, label));
  Object.assign(made, { type: "button", onclick: act });
  made.dataset.key = label;
  return made;
}

/** @param {string} label @param {string} href */
export const link = (label, href, classes = "button") => Object.assign(element("a", classes, label), { href });

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => element("label", "field", element("span", "", label), control);

/** @param {[string, string][]} choices Each value with its text. @param {string} value */
export function select(choices, value) {
  const made = document.createElement("select");
  made.append(...choices.map(([own, text]) => new Option(text, own, false, own === value)));
  return made;
}

/** @param {object} properties */
export const input = (properties) => Object.assign(document.createElement("input"), properties);

/** The nearest name that GGZ allows, if there is one. @param {string} typed */
function ggzName(typed) {
  const plain = typed.trim().replaceAll(" ", "_").replaceAll("ß", "ss").normalize("NFD");
  return plain.replace(/[^!-~]|[%&\\]/g, "").slice(0, LONGEST_NAME) || typed;
}

export function nameField() {
  const name = input({ value: setting("name"), maxLength: LONGEST_NAME, spellcheck: false, autocapitalize: "off" });
  name.addEventListener("input", () => remember("name", ggzName(name.value)));
  name.addEventListener("change", () => (name.value = setting("name")));
  return field("Your name", name);
}

/** @param {string} group Tells the radio buttons from others on the page. */
export function levelField(group) {
  const choices = ["easy", "medium", "best"].map((level) => {
    const radio = input({ type: "radio", name: group, value: level, checked: level === setting("level") });
    radio.addEventListener("change", () => remember("level", level));
    return element("label", "", radio, element("span", "", level));
  });
  return element("fieldset", "field", element("legend", "", "Level of the bots"), element("div", "segments", ...choices));
}

/** Shows a line for a moment, in place of the last. @param {string} text */
export function toast(text) {
  const made = element("p", "", text);
  part("toasts").replaceChildren(made);
  setTimeout(() => made.remove(), TOAST_TIME);
}

/** Replaces what a part holds. The keyboard's focus stays on the control with the same key.
 * @param {HTMLElement} parent @param {(Node | string)[]} children */
export function refill(parent, ...children) {
  const active = /** @type {HTMLElement | null} */ (document.activeElement);
  const key = parent.contains(active) ? active?.dataset.key : undefined;
  parent.replaceChildren(...children);
  if (key === undefined) return;
  /** @type {HTMLElement | null} */ (parent.querySelector(`[data-key="${CSS.escape(key)}"]`))?.focus({ preventScroll: true });
}

/** Fills the page with one message. @param {string} text @param {HTMLElement[]} actions */
export function showNotice(text, ...actions) {
  const panel = element("section", "panel", element("h1", "", text), element("div", "actions", ...actions));
  part("view").className = "narrow";
  part("view").replaceChildren(panel);
}
