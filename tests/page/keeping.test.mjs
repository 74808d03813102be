// What a link of the playground holds, and that no text is lost.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import { close } from "./browser.mjs";
import {
  drop,
  editorText,
  inSandbox,
  linkOf,
  open,
  openBeside,
  saved,
  settled,
  shows,
  URL,
  write,
} from "./playground.mjs";

after(close);

const PRIVATE = `# comment-SECRET
apiVersion: v1
kind: Pod
metadata: {name: web, annotations: {note: annotation-SECRET}}
spec:
  containers:
    - name: app
      image: "<img src=x onerror=alert(1)>"
      env: [{name: TOKEN, value: variable-SECRET}]
      livenessProbe: {httpGet: {path: "/healthz?token=query-SECRET", port: 80, httpHeaders: [{name: Key, value: header-SECRET}]}}
      lifecycle: {preStop: {httpGet: {path: "/drain?key=hook-SECRET", port: 80}}}
  volumes:
    - {name: a, flexVolume: {driver: d, options: {password: flex-SECRET}}}
    - {name: b, csi: {driver: d, volumeAttributes: {password: csi-SECRET}}}
    - {name: c, gitRepo: {repository: "https://me:git-SECRET@example.com/r"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: secret-SECRET}}
`;
const linkTo = (state) => `${URL}#state=${deflateSync(JSON.stringify(state)).toString("base64")}`;

test("a link restores the Sandbox, with values masked unless they are asked for", async (context) => {
  const page = await inSandbox(context, PRIVATE);
  await settled(page);
  await page.click("#pin");
  await shows(page, "#subtitle", "the same inputs");
  await page.fill("[name=startup]", "45");
  await shows(page, "#subtitle", "45s in B");
  await settled(page);
  const [link, content] = await linkOf(page);
  const taken = [content, await page.textContent("#results")];
  for (const button of ["scenario", "other", "picture", "trace"]) taken.push(await saved(page, `#take-${button}`));
  for (const text of taken) assert.doesNotMatch(text, /SECRET/);
  const other = await open(context, link);
  await shows(other, "#subtitle", await page.textContent("#subtitle"));
  assert.match(await editorText(other), /<img src=x/);
  assert.equal(await other.locator("img[src=x]").count(), 0);
  await page.check("#show-values");
  assert.match((await linkOf(page))[1], /comment-SECRET.*variable-SECRET.*secret-SECRET/);
  await shows(await open(context, link.slice(0, -30)), ".refusal", "this link is cut short");
});

test("a masked link has the findings that its sender has", async (context) => {
  const page = await inSandbox(context, readFileSync("tests/files/editor/argsport.yaml", "utf8"));
  await settled(page);
  const other = await open(context, (await linkOf(page))[0]);
  await shows(other, "#check-report", "deployment/ctl");
  assert.equal(await other.textContent("#findings-summary"), await page.textContent("#findings-summary"));
});

test("a link with settings beside a built-in scenario opens as one text", async (context) => {
  const changes = { set: { startup: "12s" }, kubernetes: "1.30" };
  const page = await open(context, linkTo({ tab: "learn", lesson: "slow-start-killed", address: "t=5", changes }));
  await shows(page, "#explanation", "Kubernetes 1.30");
  assert.equal(await page.inputValue("[name=startup]"), "12");
});

test("a text outlasts its tab, a link, a drop and another tab", async (context) => {
  const page = await inSandbox(context, "# first\n");
  await page.evaluate((link) => location.assign(link), linkTo({ manifest: "# linked\n" }));
  await shows(page, "#editor", "# linked");
  await page.click("#toast button");
  assert.equal(await editorText(page), "# first\n");
  await drop(page, { "a.yaml": "# a", "b.yaml": "# b" });
  await shows(page, "#editor", "# a---# b");
  await page.reload();
  const other = await openBeside(page);
  await write(other, "# in the other tab\n");
  await other.goto("about:blank");
  await page.bringToFront();
  await page.reload();
  await shows(page, "#editor", "# a---# b");
  await write(page, "# last\n");
  await page.goto("about:blank");
  const later = await openBeside(page);
  assert.equal(await editorText(later), "# last\n");
  await later.click("#to-shelf");
  assert.match(await later.textContent("#shelved"), /# in the other tab.*# first/s);
  await later.click("#shelved li:has-text('# first') >> text=Put it back");
  assert.equal(await editorText(later), "# first\n");
  later.on("dialog", (dialog) => dialog.accept());
  await later.click("#forget");
  await later.waitForSelector("body[data-tab=learn]");
  assert.doesNotMatch(await later.evaluate(() => JSON.stringify(localStorage)), /# (last|first)/);
});
