// What the tests of the page and of the playground share.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, firefox } from "playwright-core";

export const podsim = (...words) =>
  execFileSync(process.env.PODSIM ?? "target/debug/podsim", words, {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: "pipe",
  });
export const folder = mkdtempSync(join(tmpdir(), "podsim-"));
const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();
export const isFirefox = process.env.BROWSER === "firefox";
// The channel makes Playwright speak WebDriver BiDi, which an ordinary Firefox understands.
export const browser = isFirefox
  ? await firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? which("firefox-esr") })
  : await chromium.launch({ executablePath: process.env.CHROMIUM ?? which("chromium") });

export const BY_TOUCH = { skip: isFirefox && "Playwright cannot touch in this Firefox" };

export async function close() {
  await browser.close();
  rmSync(folder, { recursive: true });
}

// The test also fails on a console error, or on a request for anything but the page itself.
export async function visit(test, url, options = {}) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
  const page = await context.newPage();
  const problems = [];
  const isOwn = (request) => request.url().split("#")[0] === url.split("#")[0] || request.url().startsWith("blob:");
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  context.on("request", (request) => isOwn(request) || problems.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}

export const cellsOf = (text) =>
  text
    .trim()
    .split(/\n+/)
    .map((line) => line.trim().split(/ {2,}/));
export const table = (page, selector) =>
  page.$$eval(`.side ${selector} tr`, (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
export const moment = (page) => page.$eval("#scrubber", (input) => input.valueAsNumber / 1000);

// What sticks out of the window or of its own box, and the axis's labels that overprint.
export function misfits(page) {
  return page.evaluate(() => {
    const boxes = [
      document.documentElement,
      ...document.querySelectorAll("article, #timeline, #guide, fieldset, pre:not(.table)"),
    ];
    const overflows = (box) =>
      box.scrollWidth > box.clientWidth + 1 || (box !== boxes[0] && box.scrollHeight > box.clientHeight + 8);
    const found = boxes.filter(overflows).map((box) => `${box.tagName} ${box.id} ${box.className}`);
    const ticks = [...document.querySelectorAll(".tick")].map((tick) => tick.getBoundingClientRect());
    if (ticks.some((tick, index) => index > 0 && tick.left < ticks[index - 1].right)) found.push("ticks");
    return found;
  });
}
