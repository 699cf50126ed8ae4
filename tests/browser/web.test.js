// The page of `web`, in Chromium. With GGZBOT_SERVER it is the front door of that GGZ server.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { Person } from "./person.js";
import { DESKTOP, PHONE, launchBrowser, start } from "./support.js";

const SERVER = process.env.GGZBOT_SERVER;
let browser, site;

before(async () => {
  [browser, site] = await Promise.all([launchBrowser(), start("web", ...(SERVER ? ["--server", SERVER] : []))]);
});

after(async () => {
  await browser?.close();
  assert.deepEqual(await site?.stop(), [0, null]);
  assert.deepEqual(site.log, []);
});

const arrive = (device, name, url = site.url) => Person.arrive(browser, url, device, name);
const isAmong = (texts, pattern) => texts.some((text) => pattern.test(text));

async function playAlone(person, title) {
  await person.page.getByLabel("easy").check();
  await person.press(`Play ${title} with bots`);
}

test("two clicks lead to a game of Skat, with its auction, its discards and its review", async () => {
  const ada = await arrive(PHONE, "ada");
  await playAlone(ada, "Skat");
  const asked = await ada.playOn(async (text) => {
    if (text === "Declare your game.") assert.equal((await ada.hand()).length, 10);
    // The highest bid is in a menu, and no bot outbids it.
    const more = ada.page.getByLabel(/^More like \d+$/);
    if ((await more.count()) === 0) return false;
    await ada.press(more);
    await ada.press("264");
    return true;
  }, /^(hold|\d+|pick up|clubs)$/);
  assert.deepEqual(asked.filter((text) => /skat|discard|declare/i.test(text)), [
    "Pick up the skat, or declare a hand game.",
    "Choose two cards to discard.",
    "Declare your game.",
  ]);
  assert.equal(await ada.page.locator(".sheets tbody tr").count(), 1);
  const [review] = await Promise.all([ada.page.context().waitForEvent("page"), ada.page.getByText("Review").tap()]);
  await review.waitForSelector("#players tbody tr", { timeout: 120_000 });
  assert.match(await review.textContent("#players tbody"), /^ada/);
  assert.equal(await review.locator(".seat.bottom .card").count(), 10);
  await ada.press("Play again");
  await ada.page.waitForFunction(() => document.querySelectorAll(".hand .card").length === 10 || document.querySelectorAll(".sheets tbody tr").length === 2);
  await ada.leave();
});

test("Tichu has its exchange and its combinations, and a hint marks the cards", async () => {
  const bea = await arrive(PHONE, "bea");
  await bea.openTable("tichu", "easy", { "Seat 3": "a bot", "Rounds at most": "1" });
  const asked = await bea.playOn(async (text) => {
    if (!text.startsWith("Choose a card each")) return false;
    await bea.press("Hint");
    await bea.page.waitForSelector(".hinted");
    const given = await bea.page.locator(".slot .card").evaluateAll((cards) => cards.map((card) => card.ariaLabel));
    assert.equal(new Set(given.filter(Boolean)).size, 3);
    await bea.press("Confirm");
    return true;
  });
  assert.ok(isAmong(asked, /grand Tichu/) && isAmong(asked, /^Choose a card each/));
  assert.match(await bea.page.getByLabel("The game so far").textContent(), /bea gives .*bea gets .*The round is over/);
  await bea.leave();
});

test("Doppelkopf has its reservations and announcements, and sorts the hand for the solo", async () => {
  const cyd = await arrive(DESKTOP, "cyd");
  await playAlone(cyd, "Doppelkopf");
  await cyd.question();
  await cyd.press("jacks solo");
  await cyd.press("re");
  await cyd.page.getByText("cyd announces Re.").waitFor();
  const [hand, trumps] = [await cyd.hand(), await cyd.page.locator(".hand .trump").count()];
  assert.deepEqual(hand.slice(0, trumps), hand.filter((card) => card.startsWith("J")));
  assert.equal((await cyd.playOn()).length, 12);
  await cyd.leave();
});

test("Othello is played by the keys alone", async () => {
  const dan = await arrive({ ...DESKTOP, colorScheme: "dark" }, "dan");
  await dan.page.getByLabel("easy").check();
  await dan.page.getByLabel("Play Othello with bots").press("Enter");
  await dan.playOn(async (_, count) => {
    if (count === 3) await dan.page.keyboard.press("?").then(() => dan.page.waitForSelector(".hinted:focus"));
    else await dan.page.keyboard.press(count % 2 ? "ArrowRight" : "ArrowDown");
    // The arrow may have gone on to the hint's button.
    while ((await dan.page.locator(".square:focus").count()) === 0) await dan.page.keyboard.press("ArrowLeft");
    await dan.page.keyboard.press("Enter");
    return true;
  });
  const [own, other] = (await dan.page.locator(".points b").allTextContents()).map(Number);
  assert.deepEqual([own, other], await Promise.all(["black", "white"].map((side) => dan.page.locator(`.board .${side}`).count())));
  await dan.leave();
});

test("two people play Spades by a link, with a reload, a lost network, chat and a spectator", async () => {
  const [name, line] = ["<i>eva</i>", "<img src=x onerror=alert(1)> &amp; é"];
  const eva = await arrive(DESKTOP, name);
  await eva.openTable("spades", "easy", { "Hands at most": "1" });
  const gus = await arrive(PHONE, "gus", await eva.page.getByLabel("The link to this table").inputValue());
  await gus.press("Sit down");
  await gus.page.getByLabel("Chat").last().fill(line);
  await gus.press("Send");
  await eva.page.getByText(line).waitFor();
  const hal = await arrive(DESKTOP, "hal");
  await hal.press(hal.page.locator(".tables > li", { hasText: name }).getByText("Watch"));

  const interrupt = (person, turn, act) => async (text, count) => {
    if (count !== turn) return false;
    const hand = await person.hand();
    await act();
    assert.deepEqual([await person.question(), await person.hand()], [text, hand]);
    assert.equal(await person.page.getByText("Hint").count(), 0);
    assert.equal(await person.page.getByRole("log").getByText(line).count(), 1);
    return false;
  };
  const loseNetwork = async () => {
    await eva.cutNetwork();
    await Promise.all([eva.page.getByText("The connection is lost").waitFor(), gus.page.getByText(`${name} has lost the connection`).waitFor()]);
    eva.restoreNetwork();
    await gus.page.locator(".absences").waitFor({ state: "hidden" });
    await eva.page.locator("#connection").waitFor({ state: "hidden" });
  };
  const asked = await Promise.all([eva.playOn(interrupt(eva, 8, loseNetwork)), gus.playOn(interrupt(gus, 4, () => gus.page.reload()))]);
  assert.deepEqual(asked.map((own) => own.length), [14, 14]);
  const verdicts = await Promise.all([eva, gus, hal].map(({ page }) => page.textContent(".verdict")));
  assert.deepEqual(verdicts.slice(1), [verdicts[0], "The game is over"]);
  assert.equal(await hal.page.locator(".seat .name").first().textContent(), name);
  for (const person of [eva, gus, hal]) {
    assert.equal(await person.page.locator("main img, .name i").count(), 0);
    await person.leave();
  }
});

test("it is the front door of another server, and says so when that has gone", async () => {
  const server = await start("serve");
  const door = await start("web", "--server", server.address);
  try {
    const ivy = await arrive(PHONE, "ivy", door.url);
    await ivy.openTable("doppelkopf", "easy", { "Play with nines": "no" });
    await ivy.press("Give the empty seats to bots");
    await ivy.question();
    assert.equal((await ivy.hand()).length, 10);
    await server.stop();
    await ivy.page.getByRole("log").getByText("The game server cannot be reached").first().waitFor();
    await ivy.page.getByText("ggzbot").first().dispatchEvent("click");
    await ivy.page.locator("[data-game=skat]").getByText("The game server cannot be reached").waitFor();
    assert.deepEqual(ivy.problems, []);
  } finally {
    await Promise.all([server.stop(), door.stop()]);
  }
});
