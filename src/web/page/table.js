// The view of a person at a table. It keeps what the messages say, and sends what the person does.

import { element, spelledOut } from "../../drawing/table.js";
import { Connection } from "./connection.js";
import { questionPanel, resultPanel, reviewLinks, verdictOf, waitingPanel } from "./controls.js";
import { showDialog, showRules, showSettings } from "./dialogs.js";
import { Felt, trickInWords } from "./felt.js";
import { focusFirst, keyHandler } from "./keys.js";
import { Pacer } from "./pacer.js";
import { LogPanel, ScorePanel, chatForm } from "./panels.js";
import { Picker } from "./picker.js";
import { absences, emptySeats, inviteLink, seatList, waitingRoom } from "./seating.js";
import { forgetSeat, keepSeat, pathOf, setting } from "./storage.js";
import { button, part, refill, toast } from "./widgets.js";

/** @import {App, Closed, Frame, GameMessage, Line, Message, Request, Result, Seated, Seats} from "./types.js" */

/** How long a chance to speak out of turn stays open, in moves' time, and at the least. */
const CHANCE_MOVES = 5;
const SHORTEST_CHANCE = 2000;
/** After a chance has gone by, a click that was meant for it must not answer the next question. */
const REACTION = 400;

export class TableView {
  /** @type {Seated | null} */
  #seated = null;
  /** @type {Seats | null} */
  #seats = null;
  /** @type {Frame | null} */
  #frame = null;
  /** @type {Picker | null} */
  #picker = null;
  /** @type {Result | null} */
  #result = null;
  /** @type {Record<string, string> | null} */
  #rules = null;
  /** It runs down while a chance is open. @type {Animation | null} */
  #countdown = null;
  #ignoresUntil = 0;

  #pacer = new Pacer((due) => this.#show(due));
  #felt = new Felt((name) => this.#click(name));
  #scores = new ScorePanel();
  #news = new LogPanel("The game so far");
  #chat = new LogPanel("Chat", chatForm((text) => this.connection.send({ type: "say", text })));
  #waitingRoom = element("section", "panel waiting-room");
  #absences = Object.assign(element("div", "absences"), { role: "status" });
  #timeLeft = element("div", "time-left");
  #question = element("div");
  #controls = element("section", "panel controls", this.#timeLeft, this.#question);
  #announcer = Object.assign(element("p", "unseen"), { role: "status" });
  #onKey = keyHandler({ "?": () => this.#askHint(), c: () => part("chat")?.focus(), r: () => this.#showRules() });

  /** @param {App} app @param {Request} opening
   * @param {(closed: Closed, wasSeated: boolean, links: HTMLElement[]) => void} end Is called when the seat
   *   is no longer this page's. */
  constructor(app, opening, end) {
    this.app = app;
    this.end = end;
    const first = () => (this.#seated ? { type: "resume", token: this.#seated.token } : opening);
    this.connection = new Connection(first, (message) => this.#receive(message));
    // One who reaches for a chance gets all the time that they need.
    for (const place of [this.#controls, this.#felt.root]) place.addEventListener("pointerdown", () => this.#stopCountdown());
  }

  close() {
    this.connection.close();
    this.#pacer.clear();
    this.#stopCountdown();
    removeEventListener("keydown", this.#keyDown);
  }

  #keyDown = (/** @type {KeyboardEvent} */ event) => {
    if (!(event.target instanceof HTMLInputElement)) this.#stopCountdown();
    this.#onKey(event);
  };

  get #game() {
    return this.app.games.find(({ name }) => name === this.#seated?.table.game) ?? this.app.games[0];
  }

  /** @param {Message} message */
  #receive(message) {
    switch (message.type) {
      case "seated":
        return this.#sitDown(message);
      case "ping":
        return this.#seated && keepSeat(pathOf(this.#seated.table), this.#seated.token);
      case "closed":
        if (this.#seated && !message.may_return) forgetSeat(pathOf(this.#seated.table));
        return this.end(message, this.#seated !== null, reviewLinks(this.#result));
      case "seats":
        if (!this.#seats && message.table.state === "playing") this.#pacer.skipPast();
        this.#seats = message;
        return this.#draw();
      case "hint":
        if (this.#picker?.question.number !== message.question) return;
        this.#picker.takeHint(message);
        this.#draw();
        return focusFirst([".hinted:enabled"]);
      case "line":
        return this.#addLine(message);
      case "refused":
        return toast(message.reason);
      case "lobby":
        return;
      default:
        return this.#pacer.add(message);
    }
  }

  /** All that is known follows, so what was shown before is dropped. @param {Seated} seated */
  #sitDown(seated) {
    const [path, isNew] = [pathOf(seated.table), this.#seated === null];
    [this.#seated, this.#seats, this.#frame, this.#result] = [seated, null, null, null];
    this.#setPicker(null);
    [this.#pacer, this.#news, this.#chat].forEach((own) => own.clear());
    keepSeat(path, seated.token);
    if (!isNew) return;
    if (location.hash !== path) history.pushState(null, "", path);
    const stage = element("div", "stage", this.#absences, this.#waitingRoom, this.#felt.root, this.#controls, this.#announcer);
    part("view").className = "at-table";
    part("view").replaceChildren(stage, element("aside", "", this.#scores.root, this.#news.root, this.#chat.root));
    part("title").textContent = this.#game.guide.title;
    const settings = () => showSettings(this.#seats ? [seatList(this.#seats.table), element("h2", "", "The link to it"), inviteLink()] : []);
    part("tools").replaceChildren(button("Rules", () => this.#showRules()), button("Table", settings), button("Leave", () => this.#leave()));
    this.#scores.draw();
    addEventListener("keydown", this.#keyDown);
    scrollTo(0, 0);
  }

  /** @param {Line} line */
  #addLine(line) {
    if (line.kind === "news") return this.#news.add({ ...line, text: spelledOut(line.text) });
    this.#chat.add(line);
    // The lines from before this socket come ahead of the seats.
    const isFresh = this.#seats !== null && line.from !== this.#seated?.name;
    if (isFresh && (line.kind === "notice" || !this.#chat.isInSight())) toast(line.from ? `${line.from}: ${line.text}` : line.text);
  }

  /** @param {GameMessage[]} due */
  #show(due) {
    for (const message of due) {
      if (message.type === "began") [this.#rules, this.#result] = [message.rules, null];
      if (message.type === "sheets") this.#scores.draw(message);
      if (message.type === "over") this.#result = message;
      if (message.type === "withdrawn") this.#setPicker(null);
      if (message.type === "question") this.#setPicker(new Picker(message));
      if (message.type === "frame") this.#takeFrame(message);
    }
    this.#draw();
    if (due.some(({ type }) => type === "question" || type === "over")) focusFirst();
  }

  /** @param {Frame} frame */
  #takeFrame(frame) {
    this.#frame = frame;
    if (frame.news) this.#news.add({ kind: "news", text: spelledOut(frame.news) });
  }

  /** @param {Picker | null} picker */
  #setPicker(picker) {
    this.#stopCountdown();
    this.#picker = picker;
    if (picker) this.#announcer.textContent = [...(this.#frame ? trickInWords(this.#frame) : []), picker.question.text].join(" ");
    const declining = picker?.question.is_fleeting ? picker.question.declining : null;
    if (!picker || declining === null) return;
    const duration = Math.max(CHANCE_MOVES * Number(setting("pace")), SHORTEST_CHANCE);
    const countdown = (this.#countdown = this.#timeLeft.animate({ scale: ["1 1", "0 1"] }, duration));
    // A hidden page has timers, but runs no animation.
    setTimeout(() => {
      if (this.#countdown !== countdown) return;
      this.#answer(picker.choose(declining));
      this.#ignoresUntil = performance.now() + REACTION;
    }, duration);
  }

  #stopCountdown() {
    this.#countdown?.cancel();
    this.#countdown = null;
  }

  /** @param {Request} request */
  #answer(request) {
    if (performance.now() < this.#ignoresUntil || !this.connection.send(request)) return;
    this.#setPicker(null);
    this.#draw();
  }

  /** @param {string} name */
  #click(name) {
    const request = this.#picker?.click(name);
    if (request) this.#answer(request);
    else this.#draw();
  }

  #askHint() {
    const picker = this.#picker;
    if (!picker || !this.#seats?.gives_hints || !this.connection.send({ type: "hint", question: picker.question.number })) return;
    picker.hint = "awaited";
    this.#draw();
  }

  #showRules() {
    showRules(this.#game, this.#rules);
  }

  #leave() {
    const leave = () => this.connection.send({ type: "leave" }) || (location.hash = "#/");
    if (!this.#frame || this.#result || this.#seated?.is_watching) return leave();
    showDialog("Leave this game?", [element("p", "", "You give up your seat, and cannot come back to it.")], ["Leave", leave]);
  }

  #draw() {
    const [frame, picker, seats, isWatching] = [this.#frame, this.#picker, this.#seats, this.#seated?.is_watching ?? false];
    const standIn = isWatching ? null : () => this.connection.send({ type: "stand_in" });
    [this.#waitingRoom.hidden, this.#felt.root.hidden, this.#controls.hidden] = [frame !== null, !frame, !frame];
    refill(this.#absences, ...(frame && seats ? absences(seats, standIn) : []));
    document.title = `${picker && !picker.question.is_fleeting ? "● Your turn · " : ""}${this.#game.guide.title} · ggzbot`;
    if (!frame) return refill(this.#waitingRoom, ...(seats ? waitingRoom(seats, standIn) : []));
    this.#felt.draw(frame, picker, isWatching, this.#result && verdictOf(this.#result));
    this.#controls.classList.toggle("asks", picker !== null);
    const actions = {
      answer: (/** @type {Request} */ request) => this.#answer(request),
      redraw: () => this.#draw(),
      askHint: seats?.gives_hints ? () => this.#askHint() : null,
    };
    if (picker) refill(this.#question, ...questionPanel(picker, actions, frame));
    else if (this.#result) refill(this.#question, ...resultPanel(this.#result, this.#game.has_teams, () => this.connection.send({ type: "again" })));
    else refill(this.#question, ...waitingPanel(frame, isWatching, seats !== null && emptySeats(seats.table).length > 0));
  }
}
