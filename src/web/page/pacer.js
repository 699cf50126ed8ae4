// Holds the messages of a game back, so that a person can follow moves that came all at once.

import { setting } from "./storage.js";

/** @import {GameMessage} from "./types.js" */

/** With more moves than these waiting, each is shown for less time. */
const CALM_QUEUE = 12;
/** Within this time of a seat, the past of its game has arrived. */
const PAST_TIME = 1500;

/** @param {GameMessage} message */
const pauseOf = (message) => (message.type === "frame" ? message.pause : null);

export class Pacer {
  /** @type {GameMessage[]} */
  #queue = [];
  #lastChange = 0;
  #timer = 0;
  #hurriesUntil = 0;

  /** @param {(due: GameMessage[]) => void} show */
  constructor(show) {
    this.show = show;
  }

  /** @param {GameMessage} message */
  add(message) {
    this.#queue.push(message);
    this.#release();
  }

  /** Who comes into a running game is first told its past, which need not be followed. */
  skipPast() {
    this.#hurriesUntil = performance.now() + PAST_TIME;
  }

  clear() {
    clearTimeout(this.#timer);
    this.#queue = [];
  }

  #release() {
    clearTimeout(this.#timer);
    const due = [];
    while (this.#queue.length > 0) {
      const pause = pauseOf(this.#queue[0]);
      const wait = pause === null ? 0 : this.#lastChange + pause * this.#pace() - performance.now();
      if (wait > 0) {
        this.#timer = setTimeout(() => this.#release(), wait);
        break;
      }
      if (pause !== null) this.#lastChange = performance.now();
      due.push(...this.#queue.splice(0, 1));
    }
    if (due.length > 0) this.show(due);
  }

  /** Nobody looks at a hidden page, and others may be waiting for its turn. */
  #pace() {
    const waiting = this.#queue.filter((message) => pauseOf(message)).length;
    return document.hidden || performance.now() < this.#hurriesUntil ? 0 : Number(setting("pace")) * Math.min(1, CALM_QUEUE / waiting);
  }
}
