// The playground's tab My broken pod.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { close, folder, podsim, table } from "./browser.mjs";
import { copied, drop, linkOf, open, saved, settled, shows } from "./playground.mjs";

after(close);

const INCIDENT = "tests/incidents/slow-start/dump.json";

async function inBroken(context) {
  const page = await open(context);
  await page.click("#to-broken");
  return page;
}

test("a paste gets the answer of diagnose, and what is told and saved is the run that it shows", async (context) => {
  const page = await inBroken(context);
  await page.fill("#paste", "<img src=x onerror=alert(1)>");
  await shows(page, ".refusal", "says nothing about the state of any pod");
  await page.setInputFiles("#chooser", INCIDENT);
  await shows(page, "#title", "as it is vs. with the fix");
  await settled(page);
  const printed = podsim("diagnose", INCIDENT);
  assert.equal(await copied(page, "text=Copy the diagnosis"), printed);
  assert.equal(await copied(page, "text=Copy the patch"), printed.match(/kubectl patch .*/)[0]);
  await page.focus("#scrubber");
  await page.keyboard.press("End");
  const [, before, , , fixed] = await table(page, ".pods");
  assert.deepEqual([before[3] === "0", fixed[1], fixed[3]], [false, "1/1", "0"]);
  await shows(page, "#explanation", "liveness probe kills");
  assert.doesNotMatch(await saved(page, "#take-scenario"), /startupProbe/);
  assert.doesNotMatch(await saved(page, "#take-other"), /kubectl showed/);
  await page.reload();
  await shows(page, "#diagnosis", "liveness-kill");
});

test("its link has no paste, and opens in the Sandbox", async (context) => {
  const page = await inBroken(context);
  await page.setInputFiles("#chooser", INCIDENT);
  await settled(page);
  const [link, content] = await linkOf(page);
  assert.ok(!content.includes("containerStatuses"));
  await page.evaluate((link) => location.assign(link), link);
  await shows(page, "#editor", "audit");
  assert.ok(await page.isHidden("#diagnosis"));
});

test("two dropped files are both read, and the paste that they replace is kept", async (context) => {
  const page = await inBroken(context);
  await page.fill("#paste", "what I had");
  const { items } = JSON.parse(readFileSync(INCIDENT, "utf8"));
  const listOf = (isEvent) =>
    `kind: List\napiVersion: v1\nitems: ${JSON.stringify(items.filter(({ kind }) => (kind === "Event") === isEvent))}\n`;
  const files = { "pods.yaml": listOf(false), "events.yaml": listOf(true) };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  await drop(page, files);
  await shows(page, "#diagnosis", "liveness-kill");

  const printed = podsim("diagnose", ...Object.keys(files).map((name) => join(folder, name)));
  assert.equal(await copied(page, "text=Copy the diagnosis"), printed);
  await page.click("#to-shelf");
  assert.match(await page.textContent("#shelved"), /what I had/);
});

test("a pasted watch is drawn", async (context) => {
  const page = await inBroken(context);
  await page.fill("#paste", "web 1/1 Running 0 60s\nweb 0/1 Error 0 90s\nweb 1/1 Running 1 (2s ago) 92s\n");
  await page.waitForFunction(() => document.getElementById("observed").naturalWidth > 0);
  assert.ok(await page.isVisible("#observed"));
  assert.match(decodeURIComponent(await page.getAttribute("#observed", "src")), /RESTARTS has risen/);
});

test("too much text is refused, and kept", async (context) => {
  const page = await inBroken(context);
  await page.$eval("#paste", (paste) => {
    paste.value = "a long line\n".padStart(1000).repeat(1100);
    paste.dispatchEvent(new Event("input"));
  });
  await shows(page, ".refusal", "limit of 1 MiB");
  await page.reload();
  await shows(page, ".refusal", "limit of 1 MiB");
  assert.equal((await page.inputValue("#paste")).length, 1_100_000);
});
