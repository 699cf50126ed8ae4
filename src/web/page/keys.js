// The keyboard at a table. Cards, squares and choices are buttons, so Tab, Enter and Space work too.

const STOPS = ":is(.hand, .board, .controls) :is(button:enabled, a)";
/** Where the focus starts. A hasty Enter must not make a wager. */
const STARTS = [".declines", ".hand :enabled", ".board :enabled", ".controls .primary:enabled", ".choice:not(.wager)", ".choice"];

let usesKeys = false;
addEventListener("keydown", () => (usesKeys = true), true);
addEventListener("pointerdown", () => (usesKeys = false), true);

const isTyping = () => document.activeElement?.matches("input, select") || document.querySelector("dialog[open]") !== null;

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector));

/** Puts the focus on a first choice, for one who plays by keys. */
export function focusFirst(selectors = STARTS) {
  if (usesKeys && !isTyping()) selectors.map(find).find(Boolean)?.focus({ preventScroll: true });
}

/** @param {Element} node */
function centre(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2, height };
}

/** @param {number} way @param {boolean} isVertical */
function move(way, isVertical) {
  const stops = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(STOPS)]);
  const place = stops.findIndex((stop) => stop === document.activeElement);
  if (place < 0) return focusFirst();
  if (!isVertical) return stops.at((place + way) % stops.length)?.focus();
  const from = centre(stops[place]);
  const distance = (/** @type {Element} */ stop) => Math.abs(centre(stop).y - from.y) + Math.abs(centre(stop).x - from.x);
  const beyond = stops.filter((stop) => (centre(stop).y - from.y) * way > from.height / 2);
  beyond.sort((a, b) => distance(a) - distance(b))[0]?.focus();
}

/** Enter on a marked card plays what the marks make. False if it is to be a click. */
function confirm() {
  const primary = document.activeElement?.ariaPressed === "true" ? find(".controls .primary:enabled") : null;
  primary?.click();
  return primary !== null;
}

/** @param {Record<string, () => void>} shortcuts @returns {(event: KeyboardEvent) => void} */
export function keyHandler(shortcuts) {
  /** @type {Record<string, () => boolean | void>} */
  const keys = {
    ArrowLeft: () => move(-1, false),
    ArrowRight: () => move(1, false),
    ArrowUp: () => move(-1, true),
    ArrowDown: () => move(1, true),
    Enter: confirm,
    ...shortcuts,
  };
  return (event) => {
    if (event.key === "Escape" && event.target instanceof HTMLInputElement) {
      event.target.blur();
      focusFirst();
    } else if (!isTyping() && !event.ctrlKey && !event.altKey && !event.metaKey && Object.hasOwn(keys, event.key)) {
      if (keys[event.key]() !== false) event.preventDefault();
    }
  };
}
