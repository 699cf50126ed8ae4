// A socket that connects again when it breaks or falls silent.

import { part } from "./widgets.js";

/** @import {Message, Request} from "./types.js" */

/** The other end pings every eight seconds. */
const SILENCE = 20_000;
const PAUSES = [200, 1000, 2000, 4000];

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #timer = 0;
  #listening = new AbortController();

  /** @param {() => Request} opening The first message on each socket. @param {(message: Message) => void} receive */
  constructor(opening, receive) {
    this.opening = opening;
    this.receive = receive;
    addEventListener("online", () => this.#connect(), { signal: this.#listening.signal });
    addEventListener("offline", () => this.#retry(), { signal: this.#listening.signal });
    this.#connect();
  }

  /** False if there is no connection. @param {Request} request */
  send(request) {
    const isOpen = this.#socket?.readyState === WebSocket.OPEN;
    if (isOpen) this.#socket?.send(JSON.stringify(request));
    return isOpen;
  }

  close() {
    this.#listening.abort();
    this.#drop();
    part("connection").hidden = true;
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  #connect() {
    this.#drop();
    const address = new URL("socket", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.#socket = new WebSocket(address);
    this.#socket.onopen = () => this.send(this.opening());
    this.#socket.onclose = () => this.#retry();
    this.#socket.onmessage = ({ data }) => this.#take(JSON.parse(data));
    this.#awaitNews();
  }

  #awaitNews() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retry(), SILENCE);
  }

  #retry() {
    this.#drop();
    part("connection").hidden = false;
    this.#timer = setTimeout(() => this.#connect(), PAUSES[Math.min(this.#failures++, PAUSES.length - 1)]);
  }

  /** @param {Message} message */
  #take(message) {
    [this.#failures, part("connection").hidden] = [0, true];
    this.#awaitNews();
    if (message.type === "ping") this.send({ type: "pong" });
    if (message.type === "closed") this.close();
    this.receive(message);
  }
}
