// Steps through the games of a review. Other people's text only ever becomes a text node.

import { board, card, cardBack, cardTable, disc, element, seatBox } from "../drawing/table.js";

/**
 * @typedef {{action: string, value: number, loss: number, loss_ci: number[], exact?: number}} Candidate
 * @typedef {{unit: string, value: number, loss: number, best: string[]}} OpenVerdict
 * @typedef {{decision: number, seat: number, place?: string, kind: string, played: string,
 *   best: string, loss: number, loss_ci: number[], grade: string | null, open?: OpenVerdict,
 *   candidates: Candidate[], labels: [string, string[]][], position: string | null}} Decision
 * @typedef {{scenes: (number | null)[], laid: [number, number][], taker?: number,
 *   news?: [string, number[]][], decision?: number}} Frame
 * @typedef {{number: number, players: string[], names: string[], frames: Frame[], decisions: Decision[]}} Game
 * @typedef {import("../drawing/table.js").Tile} Tile
 * @typedef {{score: string, headline: string, captions: string[], rows: [string, number][],
 *   tiles: Tile[], width: number | null}} Scene
 */

const MOST_CANDIDATES = 8;
const PLOT = { width: 340, height: 150, left: 36, margin: 8 };

/** @param {string} id */
const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {{unit: string, sides: number, decimals: number, frames: {pool: any[], games: Game[]}}} */
const data = JSON.parse(part("data").textContent ?? "");
const { pool, games } = data.frames;
/** The game and frame that are shown, and the seat from which the table is seen. */
const now = { game: 0, frame: 0, seat: 0 };

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([key, value]) => made.setAttribute(key, String(value)));
  made.append(text);
  return made;
}

/** @param {number} place @returns {Tile[]} */
function tilesAt(place) {
  return pool[place].map((/** @type {number} */ tile) => {
    const [name, face, colour, is_trump] = pool[tile];
    return { name, face, colour, is_trump };
  });
}

/** @param {Frame} frame @param {number} seat @returns {Scene | null} */
function sceneOf(frame, seat) {
  const place = frame.scenes[seat];
  if (place === null) return null;
  const [score, headline, captions, rows, tiles, width] = pool[place];
  const words = { score: pool[score], headline: pool[headline], captions: pool[captions] };
  return { ...words, rows: pool[rows], tiles: tilesAt(tiles), width };
}

/** @param {Game} game @param {number} frame @returns {Decision | undefined} */
const decisionAt = (game, frame) => game.decisions[game.frames[frame].decision ?? -1];

/** @param {Decision} decision @param {string} action @returns {[string, string[]]} */
function labelOf(decision, action) {
  return decision.labels[decision.candidates.findIndex((own) => own.action === action)] ?? [action, []];
}

/** @param {number} value */
const number = (value) => value.toFixed(data.decimals).replace("-", "−");

/** @param {{loss: number, loss_ci: number[]}} own */
function withMargin({ loss, loss_ci: [, high] }) {
  return high > loss ? `${number(loss)} ± ${number(high - loss)}` : number(loss);
}

/** @param {Decision | undefined} decision @param {Tile} tile */
function marks(decision, tile) {
  if (!decision) return "";
  const has = (/** @type {string} */ action) => labelOf(decision, action)[1].includes(tile.name);
  return `${has(decision.played) ? "played" : ""} ${has(decision.best) ? "best" : ""}`;
}

/** @param {Game} game @param {Scene} scene @param {number} seat @param {Decision} [decision] */
function seatWords(game, scene, seat, decision) {
  return { name: game.names[seat], caption: scene.captions[seat] ?? "", acts: decision?.seat === seat };
}

/** @param {Game} game @param {Frame} frame @param {Scene} scene @param {Decision} [decision] */
function drawCards(game, frame, scene, decision) {
  const seats = game.names.map((_, steps) => {
    const seat = (now.seat + steps) % game.names.length;
    const own = decision?.seat === seat ? decision : undefined;
    const isOpen = steps === 0 || part("show").checked;
    const cards = (sceneOf(frame, seat)?.tiles ?? []).map((tile) => (isOpen ? card(tile, marks(own, tile)) : cardBack()));
    const laid = frame.laid.findLast(([player]) => player === seat);
    return { ...seatWords(game, scene, seat, decision), cards, laid: laid ? tilesAt(laid[1]) : null, takes: frame.taker === seat };
  });
  return [cardTable(seats, scene.rows.map(([title, tiles]) => [title, tilesAt(tiles)]))];
}

/** @param {Game} game @param {Frame} frame @param {Scene} scene @param {Decision} [decision] */
function drawBoard(game, frame, scene, decision) {
  const last = frame.laid.slice(-1).flatMap(([, tiles]) => tilesAt(tiles))[0];
  const grid = board(scene.tiles, scene.width ?? 1, (tile) => {
    const value = decision?.candidates.find((own) => own.action === tile.name)?.value;
    const hint = value === undefined ? "" : `${value > 0 ? "+" : ""}${value}`.replace("-", "−");
    const content = tile.colour === "none" ? hint : disc(tile, last?.name === tile.name ? "last" : "");
    return element("span", `square ${marks(decision, tile)}`, content);
  });
  const sides = game.names.map((_, seat) => seatBox(seatWords(game, scene, seat, decision)));
  return [element("div", "sides", ...sides), grid];
}

/** @param {Decision} decision @param {OpenVerdict} open */
function openVerdict(decision, open) {
  const isMistake = decision.grade !== null;
  if (open.loss === 0) return `With open hands it loses nothing${isMistake ? ", which was luck" : ""}.`;
  const loss = open.unit === "wins" ? "the game" : `${open.loss} ${open.loss === 1 ? open.unit.slice(0, -1) : open.unit}`;
  const best = open.best.map((action) => labelOf(decision, action)[0]).join(" or ");
  return `With open hands it loses ${loss} against ${best}${isMistake ? "" : ", which was bad luck"}.`;
}

/** @param {Decision} decision */
function candidateTable(decision) {
  const titles = ["action", "lead", "loss", ...(decision.open ? [`open ${decision.open.unit}`] : [])];
  const shown = decision.candidates.filter((own, place) => place < MOST_CANDIDATES || own.action === decision.played);
  const rows = shown.map((own) => {
    const cells = [labelOf(decision, own.action)[0], number(own.value), own.loss_ci[1] > 0 ? withMargin(own) : ""];
    const all = [...cells, ...(decision.open ? [String(own.exact ?? "")] : [])];
    return element("tr", own.action === decision.played ? "chosen" : "", ...all.map((cell) => element("td", "", cell)));
  });
  const head = element("thead", "", element("tr", "", ...titles.map((title) => element("th", "", title))));
  return element("table", "", head, element("tbody", "", ...rows));
}

/** @param {Game} game @param {Decision} [decision] */
function verdict(game, decision) {
  if (!decision) return [element("h2", "", "No real choice is due here.")];
  const [played, best] = [decision.played, decision.best].map((action) => labelOf(decision, action)[0]);
  const place = [`Choice ${decision.decision}`, decision.place].filter(Boolean).join(", ");
  const grade = decision.grade ?? (decision.loss > 0 ? "good" : "best");
  const loss = `It loses ${withMargin(decision)} ${data.unit} against ${best}.`;
  const parts = [
    element("p", "quiet", place),
    element("h2", "", `${game.names[decision.seat]} chooses ${played}`),
    element("p", `grade ${decision.grade ?? "fine"}`, `${grade}.`),
    element("p", "", decision.loss > 0 ? loss : ""),
    element("p", "", decision.open ? openVerdict(decision, decision.open) : ""),
    candidateTable(decision),
  ];
  const summary = element("summary", "quiet", "This position, for ggzbot analyse");
  return decision.position ? [...parts, element("details", "", summary, element("pre", "", decision.position))] : parts;
}

/** @param {Game} game @returns {[number, Decision][]} Each decision with its frame. */
function placedDecisions(game) {
  return game.frames.flatMap((frame, place) => (frame.decision === undefined ? [] : [[place, game.decisions[frame.decision]]]));
}

/** @param {Decision} [decision] */
function isChosen(decision, game = games[now.game]) {
  const name = part("player").value;
  return decision !== undefined && (name === "" || name === `=${game.players[decision.seat]}`);
}

/** @param {Game} game @param {number} frame */
const plotX = (game, frame) => PLOT.left + ((PLOT.width - PLOT.left - PLOT.margin) * frame) / Math.max(1, game.frames.length - 1);

/** @param {Game} game */
function plot(game) {
  const points = placedDecisions(game).map(([frame, own]) => ({ frame, own, value: own.candidates[0].value - own.loss }));
  const reach = points.reduce((most, { value }) => Math.max(most, Math.abs(value)), 1);
  const step = 10 ** Math.floor(Math.log10(reach));
  const top = Math.ceil(reach / step) * step;
  const y = (/** @type {number} */ value) => PLOT.height / 2 - ((PLOT.height / 2 - PLOT.margin) * value) / top;
  const svg = shape("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": "Each side's expected lead" });
  for (const value of [-top, 0, top]) {
    svg.append(shape("line", { x1: PLOT.left, x2: PLOT.width, y1: y(value), y2: y(value) }));
    svg.append(shape("text", { x: PLOT.left - 4, y: y(value) + 4, "text-anchor": "end" }, `${value}`.replace("-", "−")));
  }
  const legend = [];
  for (let side = 0; side < data.sides; side += 1) {
    const own = points.filter((point) => point.own.seat % data.sides === side);
    const line = own.map(({ frame, value }) => `${plotX(game, frame)},${y(value)}`).join(" ");
    svg.append(shape("polyline", { class: `side-${side}`, points: line }));
    const names = new Set(game.names.filter((_, seat) => seat % data.sides === side));
    if (own.length > 0) legend.push(element("span", `side-${side}`, [...names].join(" and ")), " ");
  }
  for (const { frame, own, value } of points.filter((point) => point.own.grade && point.own.grade !== "inaccuracy")) {
    svg.append(shape("circle", { class: own.grade ?? "", cx: plotX(game, frame), cy: y(value), r: 3.5 }));
  }
  svg.append(shape("line", { class: "now", y1: 0, y2: PLOT.height }));
  svg.addEventListener("click", ({ clientX }) => {
    const box = svg.getBoundingClientRect();
    const distance = (/** @type {number} */ frame) => Math.abs(plotX(game, frame) - ((clientX - box.left) / box.width) * PLOT.width);
    const [nearest] = points.map(({ frame }) => frame).sort((a, b) => distance(a) - distance(b));
    jump(now.game, nearest ?? 0);
  });
  part("plot").replaceChildren(svg);
  part("legend").replaceChildren(...legend);
}

function listMistakes() {
  const game = games[now.game];
  const graded = placedDecisions(game).filter(([, own]) => own.grade && isChosen(own));
  const items = graded.sort((a, b) => b[1].loss - a[1].loss).map(([frame, own]) => {
    const [played, best] = [own.played, own.best].map((action) => labelOf(own, action)[0]);
    const words = element("span", "", `${game.names[own.seat]}: ${played}, not ${best}`);
    const button = element("button", "", words, element("b", own.grade ?? "", `−${number(own.loss)}`));
    button.dataset.frame = String(frame);
    button.addEventListener("click", () => {
      jump(now.game, frame);
      part("stage").scrollIntoView({ block: "nearest" });
    });
    return element("li", "", button);
  });
  part("mistakes").replaceChildren(...(items.length > 0 ? items : [element("li", "quiet", "There is none.")]));
}

/** The game and frame of the next choice that fits, in the direction of `way`.
 * @param {number} way @param {(decision: Decision) => boolean} fits @returns {[number, number] | null} */
function search(way, fits) {
  for (let place = now.game; place >= 0 && place < games.length; place += way) {
    const game = games[place];
    const end = way > 0 ? 0 : game.frames.length - 1;
    for (let frame = place === now.game ? now.frame + way : end; game.frames[frame]; frame += way) {
      const decision = decisionAt(game, frame);
      if (decision && isChosen(decision, game) && fits(decision)) return [place, frame];
    }
  }
  return null;
}

/** @param {Decision} decision */
const isGraded = (decision) => decision.grade !== null;

/** @param {Game} game @param {Frame} frame */
function news(game, frame) {
  const told = (frame.news ?? []).filter(([, seats]) => part("show").checked || seats.includes(now.seat));
  const taken = frame.taker === undefined ? [] : [`${game.names[frame.taker]} takes the trick.`];
  return [...taken, ...told.map(([line]) => line)].join(" ");
}

function draw() {
  const game = games[now.game];
  const [frame, decision] = [game.frames[now.frame], decisionAt(game, now.frame)];
  const scene = sceneOf(frame, now.seat);
  if (!scene) return;
  // Another seat's candidates would show its cards.
  const isSeen = scene.width !== null || part("show").checked || decision?.seat === now.seat;
  part("table").replaceChildren(...(scene.width === null ? drawCards : drawBoard)(game, frame, scene, decision));
  part("verdict").replaceChildren(
    ...(decision && !isSeen
      ? [element("h2", "", `${game.names[decision.seat]} is to choose.`), element("p", "quiet", "Show all hands to see the verdict.")]
      : verdict(game, decision)),
  );
  part("secrets").hidden = scene.width !== null || frame.scenes.includes(null);
  part("headline").textContent = scene.headline;
  part("score").textContent = scene.score;
  part("news").textContent = news(game, frame);
  part("step").textContent = `${now.frame + 1} / ${game.frames.length}`;
  part("previous").disabled = now.frame === 0;
  part("next").disabled = now.frame === game.frames.length - 1;
  part("previous-mistake").disabled = !search(-1, isGraded);
  part("next-mistake").disabled = !search(1, isGraded);
  ["x1", "x2"].forEach((key) => document.querySelector("#plot .now")?.setAttribute(key, String(plotX(game, now.frame))));
  for (const button of part("mistakes").querySelectorAll("button")) {
    button.ariaCurrent = button.dataset.frame === String(now.frame) ? "true" : null;
  }
}

/** @param {number} place */
function openGame(place) {
  const game = games[place];
  const chosen = game.players.findIndex((name) => part("player").value === `=${name}`);
  const seats = [chosen, game.players.indexOf("person"), ...game.names.keys()];
  now.seat = seats.find((seat) => typeof game.frames[0].scenes[seat] === "number") ?? 0;
  now.frame = place === now.game ? now.frame : 0;
  now.game = place;
  part("game").value = String(place);
  plot(game);
  listMistakes();
}

/** Goes to a choice, and looks at it from its seat. @param {number} place @param {number} frame */
function jump(place, frame) {
  if (place !== now.game) openGame(place);
  now.frame = frame;
  now.seat = decisionAt(games[place], frame)?.seat ?? now.seat;
  draw();
}

/** @param {number} frames */
function step(frames) {
  now.frame = Math.min(Math.max(now.frame + frames, 0), games[now.game].frames.length - 1);
  draw();
}

/** @param {number} way @param {(decision: Decision) => boolean} fits */
function seek(way, fits) {
  const found = search(way, fits);
  if (found) jump(...found);
}

/** @type {Record<string, () => void>} */
const KEYS = {
  arrowleft: () => step(-1),
  arrowright: () => step(1),
  arrowup: () => seek(-1, () => true),
  arrowdown: () => seek(1, () => true),
  home: () => step(-Infinity),
  end: () => step(Infinity),
  p: () => seek(-1, isGraded),
  n: () => seek(1, isGraded),
  h: () => part("show").click(),
};

function start() {
  games.forEach((game, place) => part("game").append(new Option(`Game ${game.number}: ${[...new Set(game.players)].join(", ")}`, String(place))));
  const names = new Set(games.flatMap((game) => game.decisions.map((own) => game.players[own.seat])));
  part("player").append(new Option("All players", ""), ...[...names].sort().map((name) => new Option(name, `=${name}`)));
  for (const id of ["game", "player"]) {
    part(id).addEventListener("change", () => {
      openGame(Number(part("game").value));
      draw();
    });
  }
  part("show").addEventListener("change", draw);
  const buttons = { previous: "arrowleft", next: "arrowright", "previous-mistake": "p", "next-mistake": "n" };
  Object.entries(buttons).forEach(([id, key]) => part(id).addEventListener("click", KEYS[key]));
  document.addEventListener("keydown", (event) => {
    const act = KEYS[event.key.toLowerCase()];
    const isListKey = event.target instanceof HTMLSelectElement && /^Arrow(Up|Down)$/.test(event.key);
    if (!act || isListKey || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    act();
  });
  openGame(0);
  draw();
}

if (games.length > 0) start();
