// Drives the interactive page in headless Chromium. `.ci/run` shows how to run it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const podsim = (...words) => execFileSync(process.env.PODSIM ?? "target/debug/podsim", words, { encoding: "utf8" });
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const folder = mkdtempSync(join(tmpdir(), "podsim-"));
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

// Each test also fails on a console error, or on a request for anything but the page itself.
async function open(context, words, seconds) {
  const file = join(folder, "page.html");
  podsim("plot", ...words, "--out", file);
  const [page, url, problems] = [await browser.newPage(), pathToFileURL(file).href, []];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
  context.after(() => assert.deepEqual(problems, []));
  await page.goto(`${url}#t=${seconds}`);
  return page;
}

const cellsOf = (text) => text.trim().split("\n").map((line) => line.trim().split(/ {2,}/));
const table = (page, name) => page.$$eval(`.side .${name} tr`, (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
const moment = (page) => page.$eval("#scrubber", (input) => input.valueAsNumber / 1000);

test("the tables are those of get and describe", async (context) => {
  const page = await open(context, ["lesson"], 660);
  for (const seconds of [660, 0, 31, 169, 773.9, 1799]) {
    await page.evaluate((to) => (location.hash = `#t=${to}`), seconds);
    await page.waitForFunction((to) => document.getElementById("scrubber").valueAsNumber === to * 1000, seconds);
    assert.deepEqual(await table(page, "pods"), cellsOf(podsim("get", "lesson", "--at", `${seconds}s`)));
    const events = cellsOf(podsim("describe", "lesson", "--at", `${seconds}s`).split("Events:\n")[1]);
    assert.deepEqual(await table(page, "events"), events.toSpliced(1, 1));
  }
});

test("it shows the counters, the explanation and the manifest", async (context) => {
  const page = await open(context, ["lesson"], 660);
  const text = await page.textContent(".side");
  for (const part of ["3 of 3 failures", "100s left of 5m", "RESTARTS stays at 7", "port: 8080"]) assert.ok(text.includes(part), part);
});

test("the keys and the mouse move the playhead, and the address follows", async (context) => {
  const page = await open(context, ["lesson", "--timing", "ideal"], 15);
  for (const [key, expected] of [["ArrowRight", 20], ["ArrowRight", 30], ["ArrowLeft", 20], ["Shift+ArrowRight", 21], ["End", 1800], ["Home", 0]]) {
    await page.keyboard.press(key);
    assert.equal(await moment(page), expected, key);
  }
  await page.keyboard.press("ArrowUp");
  assert.equal(await page.inputValue("#speed"), "60");
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.getElementById("scrubber").valueAsNumber > 5000);
  await page.keyboard.press("Space");
  const paused = await moment(page);
  await page.waitForURL((url) => url.hash === `#t=${paused}`);

  const box = await page.locator("#lanes").boundingBox();
  await page.mouse.move(box.x + 10, box.y + 20);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2, box.y + 20);
  assert.ok(Math.abs((await moment(page)) - 900) < 3);
  await page.keyboard.press("+");
  assert.ok(Math.abs((await page.locator("#lanes").boundingBox()).width - 2 * box.width) < 1);
});

test("a hostile description shows as text", async (context) => {
  const hostile = "</script><img src=x onerror=alert(1)>";
  const page = await open(context, ["crash-loop", "--with", `description="${hostile}"`], 0);
  assert.equal(await page.textContent("#subtitle"), hostile);
  assert.equal(await page.locator("img").count(), 0);
});

test("thirty replicas over an hour, and a click picks one", async (context) => {
  const words = ["liveness-on-dependency", "--set", "replicas=30", "--duration", "1h"];
  const page = await open(context, words, 3000);
  const rows = cellsOf(podsim("get", ...words, "--at", "50m"));
  assert.deepEqual(await table(page, "pods"), rows);
  await page.click(".pods tr:nth-child(4)");
  assert.ok((await page.textContent(".chosen")).includes(rows[3][0]));
});
