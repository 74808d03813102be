// The playground's Sandbox: its text, its controls and its findings.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { BY_TOUCH, cellsOf, close, folder, moment, podsim } from "./browser.mjs";
import { drop, editorText, inSandbox, isInView, PHONE, saved, settled, shows, write } from "./playground.mjs";

after(close);

const sample = (name) => readFileSync(`tests/files/editor/${name}.yaml`, "utf8");
const pod = (name, namespace, probe = "{httpGet: {port: 80}}") => `apiVersion: v1
kind: Pod
metadata: {name: ${name}, namespace: ${namespace}}
spec:
  containers:
    - name: app # kept
      image: web
      livenessProbe: ${probe}
`;

async function move(page, name, value, written) {
  await page.fill(`[name='${name}']`, value);
  await page.waitForFunction(
    (written) => document.querySelector("#editor .cm-content").cmTile.view.state.doc.toString().includes(written),
    written,
  );
  await settled(page);
}

function inFile(text) {
  writeFileSync(join(folder, "manifest.yaml"), text);
  return join(folder, "manifest.yaml");
}

test("every built-in scenario runs as it does in the command", async (context) => {
  const page = await inSandbox(context);
  const names = await page.$$eval("#examples option", (options) => options.slice(1).map(({ value }) => value));
  assert.ok(names.length > 30);
  assert.ok(names.every((name) => cellsOf(podsim("list")).some(([listed]) => listed === name)));
  const records = (trace) => trace.slice(trace.indexOf("\n"));
  for (const name of names) {
    await page.selectOption("#examples", name);
    await page.waitForSelector("#results:not([aria-busy]) #playhead");
    // Chromium drops a download that follows ten others within a second.
    await page.waitForTimeout(110);
    assert.ok(records(await saved(page, "#take-trace")) === records(podsim("run", name, "-o", "jsonl")), name);
  }
});

test("each control edits the text, which gives the same run in the command", async (context) => {
  const page = await inSandbox(context, pod("web", "default"));
  await settled(page);
  await page.click("[name=readinessProbe]");
  await move(page, "readinessProbe.periodSeconds", "4", "periodSeconds: 4");
  await move(page, "startup", "12", "startup: 12s");
  await page.selectOption("[name=fault]", "hang");
  await move(page, "lasts", "25", "for: 25s");
  await page.selectOption("[name=kubernetes]", "1.30");
  await shows(page, "#explanation", "Kubernetes 1.30");
  await page.focus("[name='livenessProbe.port']");
  await page.keyboard.press("Control+a");
  await page.keyboard.type("81");
  await page.keyboard.press("Enter");
  await shows(page, "#editor", "port: 81");
  await move(page, "duration", "5", "duration: 5m");
  const text = await editorText(page);
  assert.match(text, /# kept/);
  const trace = podsim("run", inFile(text), "-o", "jsonl");
  assert.ok((await saved(page, "#take-trace")) === trace);
  assert.ok(podsim("run", inFile(await saved(page, "#take-scenario")), "-o", "jsonl") === trace);
});

test("the controls follow the text, and one undo covers both", async (context) => {
  const text = pod("web", "default");
  const page = await inSandbox(context, text);
  await settled(page);
  await move(page, "livenessProbe.periodSeconds", "20", "periodSeconds: 20");
  await write(page, pod("other", "default", "{tcpSocket: {port: 80}, periodSeconds: 7}"));
  await shows(page, "#labels", "other");
  assert.equal(await page.inputValue("[name='livenessProbe.periodSeconds']"), "7");
  await page.click("[name=livenessProbe]");
  await page.waitForSelector("[name='livenessProbe.periodSeconds']", { state: "detached" });
  await page.click("[name=livenessProbe]");
  assert.equal(await page.inputValue("[name='livenessProbe.periodSeconds']"), "7");
  for (let presses = 0; presses < 4; presses++) await page.click("#undo");
  assert.equal(await editorText(page), text);
});

test("a cured run no longer says that it fails, and the view stays as it was", async (context) => {
  const page = await inSandbox(context);
  await page.selectOption("#examples", "slow-start-killed");
  await shows(page, "#explanation", "kills app");
  await page.click("#pin");
  await shows(page, "#subtitle", "the same inputs");
  await page.click("#zoom-in");
  await page.selectOption("#speed", "1");
  await page.click("#play");
  await move(page, "startup", "10", "startup: 10s");
  await shows(page, "#subtitle", "45s in A and 10s in B");
  assert.equal(await page.inputValue("#speed"), "1");
  assert.equal(await page.$eval("#lanes", (lanes) => lanes.style.width), "200%");
  await page.click("#play:text('Pause')");
  const paused = await moment(page);
  await page.click("#to-sandbox");
  assert.equal(await moment(page), paused);
  await shows(page, "#command", "podsim plot pinned.yaml --vs scenario.yaml");
  assert.match(await saved(page, "#take-other"), /startup: 45s/);
  for (const text of [await saved(page, "#take-scenario"), await saved(page, "#take-picture")])
    assert.doesNotMatch(text, /never finishes|expect/);
});

test("on a phone a slider is in view together with its timeline", BY_TOUCH, async (context) => {
  const page = await inSandbox(context, "", PHONE);
  await page.tap(".groups [name=Liveness]");
  await settled(page);
  await page.$eval("[name='livenessProbe.initialDelaySeconds']", (slider) => slider.scrollIntoView());
  assert.ok(await isInView(page, "#timeline"));
});

test("a mistake is marked at its line, and outlasts a reload", async (context) => {
  const page = await inSandbox(context, pod("web", "default").replace("livenessProbe", "livenesProbe"));
  await shows(page, "#findings", "did you mean `livenessProbe`?");
  await shows(page, ".cm-line:has(.cm-lintRange-error)", "livenesProbe");
  await page.reload();
  await shows(page, "#findings", "line 8");
  assert.ok(await page.isHidden("#results"));
});

test("a fix follows the app's start, and keeps comments and anchors", async (context) => {
  const page = await inSandbox(context);
  for (const name of ["hasstartup", "anchorprobe", "aliasprobe", "blockscalar"]) {
    await write(page, sample(name));
    await settled(page);
    await move(page, "startup", "90", "startup: 90s");
    await page.click(".fix:text('Mend its probes')");
    await shows(page, "#toast", "Applied.");
    await shows(page, "#check-report", "0 unmet requirements");
    const text = await editorText(page);
    for (const kept of sample(name).match(/#.*|[&*]\w+/g)) assert.ok(text.includes(kept), `${name}: ${kept}`);
    await page.click("#toast button");
    await shows(page, "#findings", "A start of 1m30s must survive");
  }
});

test("a fix that cannot be made says why, and a printed one is copied with its lines", async (context) => {
  const text = `${pod("web", "default")}      startupProbe: &shared {httpGet: {port: 80}}\n      readinessProbe: *shared\n`;
  const page = await inSandbox(context, text);
  await settled(page);
  await page.fill("#require-startup", "90");
  await shows(page, "#check-report", "Fix, verified");
  const selected = await page.$eval("#check-report", (report) => {
    getSelection().selectAllChildren(report);
    return `${getSelection()}`;
  });
  assert.match(selected, /^pod\/web app .*\n {2}It survives/);
  assert.match(selected, /\n {4}startupProbe:\n( {6}.*\n)+/);
  assert.doesNotMatch(await page.innerText("#workshop"), /--(set|with|startup)|-o table/);
  await page.click(".fix:text('Mend its probes')");
  await shows(page, "#findings", "*shared on line 10 would change too");
  await shows(page, "#findings pre", "startupProbe:");
});

test("a finding leads to its line and its workload, among namesakes too", async (context) => {
  const closed = "{httpGet: {port: 80}, failureThreshold: 1}";
  const text = `${pod("web", "one")}---\n${pod("web", "two", closed)}---\napps: {two/web/app: {startup: 40s}}\n`;
  const page = await inSandbox(context, text);
  await shows(page, "#findings", /pod\/two\/web\/app.*must survive/);
  assert.ok(await isInView(page, "#findings"));
  assert.equal(await page.locator("[name=container] option").count(), 2);
  await page.click("#findings .error button:text('line 15')");
  await shows(page, ".cm-activeLine", "- name: app");
  await page.click("#findings .error button:text('pod/two/web/app')");
  await shows(page, "#title", "pod/two/web");
  assert.equal(await page.inputValue("[name=startup]"), "40");
  await page.reload();
  assert.equal(await page.inputValue("[name=container]"), "pod/two/web/app");
});

test("long work can be cancelled, which leaves no result of another text", async (context) => {
  const page = await inSandbox(context);
  await settled(page);
  await drop(page, { "long.yaml": `${pod("web", "default")}---\nduration: 300d\napps: {app: {listen: [81]}}\n` });
  await page.waitForSelector("#run-status button");
  assert.ok(await isInView(page, "#run-status"));
  await page.click("#run-status button:text('Cancel')");
  await shows(page, "#run-status", "It was cancelled");
  assert.ok(await page.isHidden("#results"));
});
