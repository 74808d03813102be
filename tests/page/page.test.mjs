// Drives the interactive page in headless Chromium. `.ci/run` shows how to run it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { BY_TOUCH, cellsOf, close, folder, misfits, moment, podsim, table, visit } from "./browser.mjs";

after(close);

function open(context, words, time, options) {
  const file = join(folder, "page.html");
  podsim("plot", ...words, "--out", file);
  return visit(context, `${pathToFileURL(file).href}#t=${time}`, options);
}

test("the tables are those of get and describe", async (context) => {
  const page = await open(context, ["lesson"], 660);
  for (const seconds of [660, 0, 31, 169, 773.9, 1799]) {
    await page.evaluate((to) => (location.hash = `#t=${to}`), seconds);
    await page.waitForFunction((to) => document.getElementById("scrubber").valueAsNumber === to * 1000, seconds);
    assert.deepEqual(await table(page, ".pods"), cellsOf(podsim("get", "lesson", "--at", `${seconds}s`)));
    const events = cellsOf(podsim("describe", "lesson", "--at", `${seconds}s`).split("Events:\n")[1]);
    assert.deepEqual(await table(page, ".events"), events.toSpliced(1, 1));
  }
});

test("it shows the counters, the explanation and the manifest", async (context) => {
  const page = await open(context, ["lesson"], 660);
  const text = await page.textContent(".side");
  for (const part of ["3 of 3 failures", "100s left of 5m", "RESTARTS stays at 7", "port: 8080"])
    assert.ok(text.includes(part), part);
});

test("a held drain is explained as the command explains it", async (context) => {
  const page = await open(context, ["budget-blocks-drain"], 60);
  const told = podsim("explain", "budget-blocks-drain", "--at", "60s").replaceAll("\n", " ");
  const wait = (await page.locator(".why p").allTextContents()).at(-1);
  assert.match(wait, /is being drained, and waits for/);
  assert.ok(told.includes(wait), wait);
});

test("the keys and the mouse move the playhead, and the address follows", async (context) => {
  const page = await open(context, ["lesson", "--timing", "ideal"], 15);
  await page.focus("#window");
  for (const [key, expected] of [
    ["ArrowRight", 20],
    ["ArrowRight", 30],
    ["ArrowLeft", 20],
    ["Shift+ArrowRight", 21],
    ["End", 1800],
    ["Home", 0],
  ]) {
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
  assert.deepEqual(await table(page, ".pods"), rows);
  await page.click(".pods tr:nth-child(4)");
  assert.equal(await page.textContent(".chosen :checked"), rows[3][0]);
});

test("at every stop, and between them, all tables are those of get at the clock's time", async (context) => {
  const page = await open(context, ["rollout-drops-requests"], 0);
  for (let stop = 0; stop < 30; stop++) {
    await page.keyboard.press(stop % 3 === 2 ? "Shift+ArrowRight" : "ArrowRight");
    const [, seconds] = (await page.textContent("#clock")).match(/([\d.]+) s$/);
    const printed = podsim("get", "rollout-drops-requests", "--of", "all", "--at", `${seconds}s`);
    assert.deepEqual(await table(page, ":is(.pods, .others)"), cellsOf(printed), seconds);
  }
});

test("a run that is over stays as it ended, and says so", async (context) => {
  const page = await open(context, ["liveness-dead-port", "--vs", "slow-start-killed"], "20m30s");
  assert.equal(await moment(page), 1230);
  assert.deepEqual((await table(page, ".pods")).slice(2), cellsOf(podsim("get", "slow-start-killed")));
  assert.match(await page.textContent(".side + .side .ended"), /ends at 360 s/);
});

test("a pick lasts while its pod is not there, and is in the address", async (context) => {
  const page = await open(context, ["rollout-drops-requests"], 5);
  await page.selectOption(".chosen", "7");
  assert.match(await page.textContent(".why"), /not there yet/);
  await page.selectOption(".chosen", "0");
  await page.locator("#lanes").click({ position: { x: 900, y: 120 } });
  await page.waitForURL((url) => /^#t=[5-9]\d.*&a=0$/.test(url.hash));
  await page.reload();
  assert.match(await page.textContent(".why"), /has been gone since/);
  assert.match(await page.textContent(".events"), /Stopping container/);
});

test("the keys work wherever the focus is", async (context) => {
  const page = await open(context, ["lesson"], 100);
  for (const [index, selector] of ["#speed", "#next", "summary", "#scrubber", ".chosen"].entries()) {
    await page.focus(selector);
    await page.keyboard.press("Shift+ArrowRight");
    assert.equal(await moment(page), 101 + index, selector);
  }
  await page.focus("#play");
  await page.keyboard.press("Space");
  assert.equal(await page.textContent("#play"), "Pause");
});

test("Space presses the button that has the focus, and scrolls where none has", async (context) => {
  const page = await open(context, ["lesson"], "2:30", { viewport: { width: 800, height: 400 } });
  await page.keyboard.press("Space");
  await page.waitForFunction(() => window.scrollY > 0);
  assert.equal(await moment(page), 150);
  await page.focus("#previous");
  await page.keyboard.press("Space");
  assert.ok((await moment(page)) < 150);
  assert.equal(await page.textContent("#play"), "Play");
});

test("a swipe pans the timeline, and only a tap moves the playhead", BY_TOUCH, async (context) => {
  const page = await open(context, ["lesson"], 100, {
    viewport: { width: 390, height: 800 },
    hasTouch: true,
    isMobile: true,
  });
  await page.tap("#zoom-in");
  const { x, y } = await page.locator("#window").boundingBox();
  const session = await page.context().newCDPSession(page);
  const touch = (type, left) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: left ? [{ x: x + left, y: y + 40 }] : [] });
  await touch("touchStart", 300);
  for (const left of [280, 240, 200, 160]) await touch("touchMove", left);
  await touch("touchEnd");
  await page.waitForFunction(() => document.getElementById("window").scrollLeft > 50);
  assert.equal(await moment(page), 100);
  // A tap that stops a fling is no click.
  await page.waitForTimeout(1500);
  await page.tap("#window");
  assert.ok((await moment(page)) > 400);
});

test("nothing is clipped at any width, and two timelines are in view together", async (context) => {
  const page = await open(context, ["rollout-drops-requests", "--vs", "node-upgrade"], 33);
  await page.keyboard.press("+");
  for (const width of [390, 683, 1280, 1920]) {
    await page.setViewportSize({ width, height: 720 });
    await page.waitForTimeout(100);
    assert.deepEqual(await misfits(page), [], `${width}`);
  }
  const pair = await open(context, ["rollout-drops-requests", "--vs", "rollout-with-prestop"], 33, {
    viewport: { width: 1280, height: 720 },
  });
  const { y, height } = await pair.locator("#timeline").boundingBox();
  assert.ok(y + height <= 720);
});
