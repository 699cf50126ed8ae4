// Chromium, and the program under test, which GGZBOT names.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

export const PROGRAM = resolve(process.env.GGZBOT ?? "target/release/ggzbot");
export const PHONE = { viewport: { width: 360, height: 720 }, isMobile: true, hasTouch: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

export function launchBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Starts `web` or `serve` on a free port. `log` gets what it writes to standard error. */
export async function start(command, ...options) {
  const child = spawn(PROGRAM, [command, "--listen", "127.0.0.1:0", ...options]);
  const [log, ended] = [[], once(child, "exit")];
  createInterface(child.stderr).on("line", (line) => log.push(line));
  const [line] = await once(createInterface(child.stdout), "line");
  const [address] = /127\.0\.0\.1:\d+/.exec(line);
  return { address, url: `http://${address}/`, log, pid: child.pid, stop: () => (child.kill(), ended) };
}
