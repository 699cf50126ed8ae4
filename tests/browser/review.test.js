// The page of `review --html`, in Chromium. GGZBOT names the program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { PHONE, PROGRAM, launchBrowser } from "./support.js";

const MATCHES = {
  spades: "--rules max_hands=1",
  skat: "",
  tichu: "--rules max_rounds=1",
  doppelkopf: "",
  othello: "",
};
const folder = mkdtempSync(join(tmpdir(), "review-"));
const run = (words) => execFileSync(PROGRAM, words.trim().split(/ +/), { cwd: folder, stdio: "pipe" });
let browser;

before(async () => {
  browser = await launchBrowser();
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Reviews a file, and opens its page. `problems` gets every error and every further request. */
async function open(file, device = {}) {
  const review = JSON.parse(run(`review ${file} --work 0.03 --html ${file}.html --json`));
  const [page, problems] = [await browser.newPage(device), []];
  const address = pathToFileURL(join(folder, `${file}.html`)).href;
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.url() !== address && problems.push(request.url()));
  await page.goto(address);
  return { page, review, problems };
}

for (const [game, rules] of Object.entries(MATCHES)) {
  test(`a game of ${game} can be followed on a phone, from mistake to mistake`, async () => {
    run(`match ${game} search:level=8 random --games 2 --seed 1 --out ${game} ${rules}`);
    const { page, review, problems } = await open(game, PHONE);
    const mistakes = review.mistakes.toSorted((a, b) => a.game - b.game || a.decision - b.decision);
    const seen = [];
    while (await page.isEnabled("#next-mistake")) {
      await page.tap("#next-mistake");
      seen.push(Number(/^Choice (\d+)/.exec(await page.textContent("#verdict"))[1]));
      assert.equal(await page.locator("#verdict tr.chosen").count(), 1);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
    }
    assert.ok(seen.length > 1 && seen.length >= mistakes.length - 1);
    assert.deepEqual(seen, mistakes.slice(-seen.length).map((mistake) => mistake.decision));
    assert.ok((await page.locator("#plot polyline[points*=',']").count()) >= 2);

    // Every frame of the game can be drawn.
    await page.keyboard.press("Home");
    await page.evaluate(() => {
      while (!document.getElementById("next").disabled) document.getElementById("next").click();
    });
    assert.match(await page.textContent("#step"), /^(\d+) \/ \1$/);
    assert.deepEqual(problems, []);
  });
}

test("keys step through a game, and the other hands stay hidden until they are asked for", async () => {
  writeFileSync(join(folder, "iss"), readFileSync("fixtures/records/skat-iss.txt"));
  const { page } = await open("iss");
  const counts = () => Promise.all([".seat .card:not(.back)", ".card.back"].map((cards) => page.locator(cards).count()));
  assert.deepEqual(await counts(), [10, 20]);
  assert.equal(await page.locator("#verdict table").count(), 0);
  await page.keyboard.press("h");
  assert.deepEqual(await counts(), [30, 0]);
  assert.equal(await page.locator("#verdict table").count(), 1);
  for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  assert.match(await page.textContent("#step"), /^2 \//);
  await page.click("#plot svg", { position: { x: 250, y: 50 } });
  assert.match(await page.textContent("#verdict"), /trick \d/);
});

test("names and chat stay text", async () => {
  const markup = "<img src=x onerror=alert(1)></script>";
  writeFileSync(join(folder, "pgn"), `[Black "${markup}"]\n[White "&amp;"]\n1. e6 f4 2. e3 f6\n`);
  const capture = readFileSync("fixtures/captures/ggzbot-skat.jsonl", "utf8");
  writeFileSync(join(folder, "capture"), capture.replace(/"scenario": ?"/, `$&${markup}`));
  for (const [file, place] of [["pgn", ".seat .name"], ["capture", ".note"]]) {
    const { page, problems } = await open(file);
    assert.ok((await page.locator(place).allTextContents()).some((text) => text.includes(markup)));
    assert.equal(await page.locator("img").count(), 0);
    assert.deepEqual(problems, []);
  }
});
