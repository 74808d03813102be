// Drives the playground in headless Chromium, as a file with no network. `playground/build` comes first.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";
import { cellsOf, close, folder, misfits, podsim, table, visit } from "./browser.mjs";

after(close);

const FILE = "target/playground/index.html";
const INCIDENT = "tests/incidents/slow-start/dump.json";
const PRIVATE = `# comment-SECRET
apiVersion: v1
kind: Pod
metadata: {name: web, annotations: {note: annotation-SECRET}}
spec:
  containers:
    - name: app # kept
      image: "<img src=x onerror=alert(1)>"
      env: [{name: TOKEN, value: variable-SECRET}]
      livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: Key, value: header-SECRET}]}}
`;

async function open(context, url = pathToFileURL(FILE).href, options = { offline: true }) {
  const page = await visit(context, url, options);
  await page.waitForSelector("#playhead, .refusal");
  return page;
}

async function shows(page, selector, text) {
  await page.locator(selector, { hasText: text }).first().waitFor();
  await page.waitForSelector("#sides[aria-busy]", { state: "detached" });
}

const editorText = (page) => page.locator(".cm-content").innerText();

async function type(page, text) {
  await page.click("#to-manifest");
  await page.fill(".cm-content", text);
}

async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFileSync(await download.path(), "utf8");
}

async function linkOf(page) {
  await page.click("#take-link");
  await page.waitForSelector("#link");
  const link = await page.inputValue("#link");
  return [link, inflateSync(Buffer.from(link.split("#state=")[1], "base64")).toString()];
}

test("every built-in scenario's trace is the command's, byte for byte", async (context) => {
  const page = await open(context);
  const names = cellsOf(podsim("list"))
    .slice(1)
    .map(([name]) => name)
    .filter((name) => /^[a-z-]+$/.test(name));
  assert.ok(names.length > 30);
  for (const name of names) {
    await page.selectOption("#lesson", name);
    await shows(page, "#title", name);
    // Chromium drops a download that follows ten others within a second.
    await page.waitForTimeout(110);
    assert.ok((await saved(page, "#take-trace")) === podsim("run", name, "-o", "jsonl"), name);
  }
});

test("a lesson is predicted, played, changed and compared, with the keyboard alone", async (context) => {
  const page = await open(context);
  const tabTo = async (selector) => {
    for (let presses = 0; !(await page.$(`${selector}:focus`)); presses++) {
      assert.ok(presses < 80, selector);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("#lesson");
  await page.keyboard.type("A start takes");
  await page.waitForSelector("#results", { state: "hidden" });
  assert.ok(await page.isHidden("#answer"));
  await tabTo("#reveal");
  await page.keyboard.press("Enter");
  await shows(page, "#answer", "the third failure comes at 30 s");
  await shows(page, "#play", "Pause");
  await tabTo("#pin");
  await page.keyboard.press("Enter");
  await shows(page, "#subtitle", "the same inputs");
  await tabTo("[name='livenessProbe.failureThreshold']");
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press("ArrowRight");
  await shows(page, "#subtitle", "failureThreshold is 3 in A and 6 in B");
  await tabTo("#scrubber");
  await page.keyboard.press("End");
  const [, , ...words] = (await page.textContent("#command")).split(" ");
  assert.deepEqual((await table(page, ".pods")).slice(2), cellsOf(podsim("get", ...words)));
});

test("each control gives the run of the command that is shown", async (context) => {
  const page = await open(context, undefined, { hasTouch: true, viewport: { width: 390, height: 800 } });
  await page.tap("[name=readinessProbe]");
  await page.fill("[name='readinessProbe.port']", "80");
  await page.fill("[name='livenessProbe.port']", "80");
  await page.fill("[name=startup]", "12");
  await page.selectOption("[name=fault]", "hang");
  await page.fill("[name=lasts]", "25");
  await page.selectOption("[name=kubernetes]", "1.30");
  await shows(page, "#command", "--kubernetes 1.30");
  const command = await page.textContent("#command");
  for (const part of ["startup=12s", "effect: hang, after: 60s, for: 25s", "readinessProbe.httpGet.port=80"])
    assert.ok(command.includes(part), command);
  const [, ...words] = command.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ""));
  const trace = podsim(...words, "-o", "jsonl");
  assert.ok((await saved(page, "#take-trace")) === trace);
  writeFileSync(join(folder, "scenario.yaml"), await saved(page, "#take-scenario"));
  assert.ok(podsim("run", join(folder, "scenario.yaml"), "-o", "jsonl") === trace);
  podsim("plot", ...words.slice(1), "--out", join(folder, "picture.svg"));
  assert.ok((await saved(page, "#take-picture")) === readFileSync(join(folder, "picture.svg"), "utf8"));
});

test("a mistake is marked at its line, outlasts a reload, and a fix is one click", async (context) => {
  const page = await open(context);
  await type(page, PRIVATE.replace("livenessProbe", "livenesProbe"));
  await shows(page, ".refusal", "did you mean `livenessProbe`?");
  await shows(page, ".cm-line:has(.cm-lintRange-error)", "livenesProbe");
  await page.reload();
  await shows(page, ".refusal", "manifest.yaml:10");
  await type(page, PRIVATE);
  await shows(page, "#check-report", "unmet --startup");
  await page.click("#fixes button");
  await shows(page, "#check-report", "0 unmet requirements");
  assert.match(await editorText(page), /# kept.*startupProbe/s);
  await shows(page, "#explanation", "app starts");
});

test("a link restores the state, with values masked unless they are asked for", async (context) => {
  const page = await open(context);
  await type(page, PRIVATE);
  await shows(page, "#command", "scenario.yaml");
  await shows(page, ".manifest >> xpath=..", "livenessProbe");
  await page.click("#pin");
  await shows(page, "#subtitle", "the same inputs");
  await page.fill("[name=startup]", "45");
  await shows(page, "#subtitle", "45s in B");
  const [link, content] = await linkOf(page);
  for (const text of [content, await saved(page, "#take-scenario"), await saved(page, "#take-picture")])
    assert.ok(!text.includes("SECRET"));
  const other = await open(context, link);
  assert.equal(await other.textContent("#subtitle"), await page.textContent("#subtitle"));
  assert.match(await editorText(other), /<img src=x/);
  assert.equal(await other.locator("img[src=x]").count(), 0);
  await page.check("#show-values");
  await page.fill("[name=startup]", "46");
  assert.ok((await linkOf(page))[1].includes("variable-SECRET"));
  // The link outlasts the panels' catching up, but not a change of what it should hold.
  await shows(page, "#explanation", "46s");
  assert.ok(await page.isVisible("#link"));
  await page.uncheck("#show-values");
  assert.ok(await page.isHidden("#link"));
  await shows(await open(context, link.slice(0, -30)), ".refusal", "this link is cut short");
});

test("a paste gets the answer of diagnose, before and after its fix, and stays out of the link", async (context) => {
  const page = await open(context);
  await page.click("#to-broken");
  await page.fill("#paste", "<img src=x onerror=alert(1)>");
  await shows(page, ".refusal", "says nothing about the state of any pod");
  await page.setInputFiles("#paste-file", INCIDENT);
  await shows(page, "#title", "as it is vs. with the fix");
  assert.equal(await page.textContent("#diagnosis"), podsim("diagnose", INCIDENT));
  await page.focus("#scrubber");
  await page.keyboard.press("End");
  const [, before, , , fixed] = await table(page, ".pods");
  assert.deepEqual([before[3] === "0", fixed[1], fixed[3]], [false, "1/1", "0"]);
  const [link, content] = await linkOf(page);
  assert.ok(!content.includes("containerStatuses"));
  await shows(await open(context, link), "#title", "as it is vs. with the fix");
  await page.reload();
  await shows(page, "#diagnosis", "liveness-kill");
});

test("a pasted watch is drawn", async (context) => {
  const page = await open(context);
  await page.click("#to-broken");
  await page.fill("#paste", "web 1/1 Running 0 60s\nweb 0/1 Error 0 90s\nweb 1/1 Running 1 (2s ago) 92s\n");
  await page.waitForFunction(() => document.getElementById("observed").naturalWidth > 0);
  assert.ok(await page.isVisible("#observed"));
  assert.match(decodeURIComponent(await page.getAttribute("#observed", "src")), /RESTARTS has risen/);
});

test("long work can be cancelled, and too much text is refused and kept", async (context) => {
  const page = await open(context);
  await type(page, `${PRIVATE}---\nduration: 300d\napps: {app: {listen: [81]}}\n`);
  await page.click("#run-status button:text('Cancel')");
  await shows(page, "#run-status", "It was cancelled");
  await page.click("#to-broken");
  await page.$eval("#paste", (paste) => {
    paste.value = "a long line\n".padStart(1000).repeat(1100);
    paste.dispatchEvent(new Event("input"));
  });
  await shows(page, ".refusal", "limit of 1 MiB");
  await page.reload();
  await shows(page, ".refusal", "limit of 1 MiB");
  assert.equal((await page.inputValue("#paste")).length, 1_100_000);
});

test("it works from a web host, which it asks for nothing but itself, and fits every width", async (context) => {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.setHeader("Content-Type", "text/html").end(readFileSync(FILE));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  context.after(() => server.close().closeAllConnections());
  const page = await open(context, `http://127.0.0.1:${server.address().port}/some/folder/`, {});
  await page.click("#to-broken");
  await page.setInputFiles("#paste-file", INCIDENT);
  for (const [tab, title] of [
    ["broken", "with the fix"],
    ["manifest", "manifest.yaml"],
    ["learn", "lesson"],
  ]) {
    await page.click(`#to-${tab}`);
    await shows(page, "#title", title);
    for (const width of [390, 683, 1280, 1920]) {
      await page.setViewportSize({ width, height: 800 });
      await page.waitForTimeout(100);
      assert.deepEqual(await misfits(page), [], `${tab} at ${width}`);
    }
  }
  assert.deepEqual(asked, ["/some/folder/"]);
});
