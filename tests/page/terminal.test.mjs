// The shell in the playground.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { close, folder, podsim } from "./browser.mjs";
import { drop, editorText, open, run, saved, settled, shows, write } from "./playground.mjs";

after(close);

async function inTerminal(context) {
  const page = await open(context);
  await page.click("#to-terminal");
  return page;
}

test("the lesson is typed as the class typed it, and saved as a scenario that gives the same", async (context) => {
  const page = await inTerminal(context);
  await run(page, "kubectl run live-test --image=nginx:alpine --port=80 --dry-run=client -o yaml > live.yaml");
  const probe = "    livenessProbe: {httpGet: {path: /, port: 8080}}\n    name: live-test";
  await write(page, (await editorText(page, "file-editor")).replace("    name: live-test", probe), "file-editor");
  const row = await run(page, "kubectl apply -f live.yaml", "sleep 11m", "kubectl get pod live-test");
  assert.match(row, /0\/1 +CrashLoopBackOff +7 /);
  await shows(page, "#legend", "backing off");
  writeFileSync(join(folder, "session.yaml"), await saved(page, "#save-session"));
  assert.equal(podsim("get", join(folder, "session.yaml"), "--at", "11m"), row);
  await page.click("#session-to-sandbox");
  await settled(page);
  await shows(page, "#explanation", "nothing listens on port 8080");
});

test("the playhead winds the cluster back, and a change there forgets what came later", async (context) => {
  const page = await inTerminal(context);
  await run(page, "set startup=45s; kubectl apply -f web.yaml; sleep 10m");
  const lanes = await page.waitForSelector("#lanes");
  const { x, y, width } = await lanes.boundingBox();
  await page.mouse.move(x + width - 5, y + 40);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.075, y + 40, { steps: 10 });
  await page.mouse.up();
  await shows(page, "#screen > div:last-child", /Running +1 \(1\ds ago\) +4\ds/);
  assert.equal(await page.locator("#screen > div").count(), 2);
  assert.match(await run(page, "kubectl delete pod web; sleep 5; kubectl get pods"), /No resources found/);
  await page.waitForFunction(() => document.getElementById("scrubber")?.max < 100_000);
});

test("it has history and completion, and a mistake or a reload loses nothing", async (context) => {
  const page = await inTerminal(context);
  await run(page, "kubectl apply -f web.yaml");
  assert.match(await run(page, "kubectl get pdos"), /the server doesn't have a resource type "pdos"/);
  assert.match(await run(page, "<img src=x>"), /podsim: /);
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press("ArrowUp");
  assert.equal(await page.inputValue("#line"), "kubectl apply -f web.yaml");
  await page.fill("#line", "kubectl describe pod w");
  await page.keyboard.press("Tab");
  await page.waitForFunction(() => document.getElementById("line").value === "kubectl describe pod web ");
  const screen = await page.innerText("#screen");
  await page.reload();
  await shows(page, "#screen", "<img src=x>");
  assert.equal(await page.innerText("#screen"), screen);
  assert.equal(await page.inputValue("#line"), "kubectl describe pod web ");
  await page.click("#restart-session");
  await page.click("#toast button");
  await shows(page, "#screen", "pod/web created");
});

test("a later edit of a file does not change what was applied, and a dropped file keeps the one it replaces", async (context) => {
  const page = await inTerminal(context);
  await run(page, "kubectl apply -f web.yaml");
  await write(page, "# typed by hand\n", "file-editor");
  await drop(page, { "web.yaml": "kind: [" });
  await shows(page, "#file-editor", "kind: [");
  await page.reload();
  await shows(page, "#screen", "pod/web created");
  assert.match(await run(page, "kubectl apply -f web.yaml"), /error parsing web.yaml/);
  await page.click("#to-shelf");
  assert.match(await page.textContent("#shelved"), /typed by hand/);
});
