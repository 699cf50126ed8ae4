// A person at the page of `web`, who does only what the page offers.

import assert from "node:assert/strict";

export class Person {
  /** Every error of the page, and every request to another site. */
  problems = [];
  #sockets = [];
  #isCutOff = false;

  static async arrive(browser, url, device, name, pace = "0") {
    const context = await browser.newContext(device);
    await context.addInitScript((own) => (localStorage["ggzbot:pace"] ??= own), pace);
    const person = new Person(await context.newPage(), device, url);
    await person.page.routeWebSocket(/socket$/, (socket) => person.#route(socket));
    await person.page.goto(url);
    await person.page.getByLabel("Your name").fill(name);
    return person;
  }

  constructor(page, device, url) {
    Object.assign(this, { page, device });
    page.on("pageerror", (error) => this.problems.push(error.stack));
    page.on("console", (message) => this.problems.push(message.text()));
    page.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && this.problems.push(request.url()));
  }

  #route(socket) {
    if (this.#isCutOff) socket.close();
    else this.#sockets.push(socket, socket.connectToServer());
  }

  async cutNetwork() {
    this.#isCutOff = true;
    await Promise.all(this.#sockets.splice(0).map((socket) => socket.close()));
  }

  restoreNetwork() {
    this.#isCutOff = false;
  }

  /** A finger on a phone, and else the mouse. Cards overlap, so it goes for the left edge. */
  press(target) {
    const place = typeof target === "string" ? this.page.getByRole("button", { name: target, exact: true }) : target;
    return place[this.device.hasTouch ? "tap" : "click"]({ position: { x: 8, y: 16 } });
  }

  /** `fields` are the labels of the form's lists, with the text to choose in each. */
  async openTable(game, level, fields) {
    await this.press(this.page.locator(`[data-game=${game}]`).getByText("New table…"));
    const form = this.page.locator("dialog");
    await form.getByLabel(level).check();
    for (const [field, label] of Object.entries(fields)) await form.getByLabel(field).selectOption({ label });
    await this.press("Open the table");
    await this.page.waitForURL(new RegExp(`#/${game}/`));
  }

  /** Waits for a question, and gives its text. Null once the game is over. */
  async question() {
    const heading = this.page.locator(".controls h2");
    return heading.evaluate((own) => (own.matches(".verdict") ? null : own.textContent), null, { timeout: 120_000 });
  }

  /** Answers the open question. `prefers` picks among the words, where any is to its liking. */
  async answer(prefers = /^(pass|decline|healthy|3)$/) {
    const { page } = this;
    const [cards, words] = [page.locator("[data-tile]:enabled"), page.locator(".choice")];
    const [slots, liked] = [await page.locator(".slot").count(), words.filter({ hasText: prefers })];
    const [play, suggestion] = [page.locator(".controls .primary"), page.locator(".suggestions .chip")];
    if (slots > 0) {
      for (let place = 0; place < slots; place += 1) await this.press(cards.nth(place));
      return this.press(play);
    }
    if ((await cards.count()) === 0 || (await page.locator(".declines").count()) > 0) {
      return this.press(((await liked.count()) > 0 ? liked : words).first());
    }
    if ((await play.count()) === 0) return this.press(cards.first());
    await this.press(((await suggestion.count()) > 0 ? suggestion : cards).first());
    return this.press(play.first());
  }

  /** Plays to the end of the game. `atQuestion` may answer a question itself, and then gives true. */
  async playOn(atQuestion = async () => false, prefers = undefined) {
    const asked = [];
    for (let text; (text = await this.question()) !== null; asked.push(text)) {
      // A key keeps a chance to speak out of turn open.
      await this.page.keyboard.press("Shift");
      assert.ok(await this.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), text);
      if (!(await atQuestion(text, asked.length))) await this.answer(prefers);
    }
    return asked;
  }

  hand() {
    return this.page.locator(".hand .card").evaluateAll((cards) => cards.map((card) => card.dataset.tile));
  }

  async leave() {
    await this.press("Leave");
    const confirmation = this.page.locator("dialog .primary");
    if ((await confirmation.count()) > 0) await this.press(confirmation);
    await this.page.waitForSelector(".games");
    assert.deepEqual(this.problems, []);
    await this.page.context().close();
  }
}
