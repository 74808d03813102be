// The playground's figures in docs/performance.md. `playground/build` comes first.
// With the path of a chart, it also times `check` of that in the page and in the command that PODSIM names.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { browser, close, podsim } from "./browser.mjs";
import { FILE, settled, URL } from "./playground.mjs";

const median = (times) => Math.round(times.toSorted((one, other) => one - other)[times.length >> 1]);

// Runs in the page. `next` resolves when the frame has been painted in which `pick` gives something new.
function watch() {
  window.next = (pick) =>
    new Promise((resolve) => {
      const before = pick();
      const observer = new MutationObserver(() => {
        if (!pick() || pick() === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      observer.observe(document, { childList: true, subtree: true });
    });
  window.nextPicture = () => window.next(() => document.getElementById("playhead"));
  window.firstPicture = window.nextPicture();
}

async function move(value) {
  const control = document.querySelector("[name='livenessProbe.periodSeconds']");
  const [drawn, began] = [window.nextPicture(), performance.now()];
  control.value = value;
  control.dispatchEvent(new Event("input"));
  return (await drawn) - began;
}

async function type(line) {
  const [answered, began] = [window.next(() => document.getElementById("screen").lastChild), performance.now()];
  document.getElementById("line").value = line;
  document.getElementById("prompt").requestSubmit();
  return (await answered) - began;
}

async function check(text) {
  const found = window.next(() => document.getElementById("check-report").firstChild);
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "chart.yaml"));
  const began = performance.now();
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  return (await found) - began;
}

// A round makes, changes and reads a Deployment, and lets time pass.
const round = (number) => [
  `kubectl create deployment web${number} --image=web:v1 --replicas=2`,
  "sleep 30",
  `kubectl set image deployment/web${number} web=web:v2`,
  `kubectl rollout status deployment/web${number}`,
  "kubectl get pods",
  `kubectl scale deployment web${number} --replicas=1`,
  `kubectl describe deployment web${number}`,
  `set web${number}/web.exit={after: 5s, code: 1}`,
  "sleep 1m",
  `why web${number}`,
];

async function inTab(tab, work) {
  const page = await browser.newPage();
  await page.addInitScript(watch);
  await page.goto(URL);
  const loaded = await page.evaluate(() => window.firstPicture);
  await page.click(`#to-${tab}`);
  await work(page);
  await page.close();
  return loaded;
}

const [loads, moves] = [[], []];
for (let visit = 0; visit < 7; visit++) {
  const loaded = await inTab("sandbox", async (page) => {
    await settled(page);
    for (let period = 6; period <= 20; period++) moves.push(await page.evaluate(move, period));
  });
  loads.push(loaded);
}
console.log(`compressed: ${(gzipSync(readFileSync(FILE)).length / 1e6).toFixed(2)} MB`);
console.log(`first timeline: ${median(loads)} ms`);
console.log(`from a control to its picture: ${median(moves)} ms`);

await inTab("terminal", async (page) => {
  for (const line of Array.from({ length: 20 }, (_, number) => round(number)).flat()) await page.evaluate(type, line);
  for (const line of [...round(20), "rewind 1m"]) {
    await page.waitForTimeout(1500);
    console.log(`after 200 commands, ${line}: ${Math.round(await page.evaluate(type, line))} ms`);
  }
});

for (const chart of process.argv.slice(2)) {
  const [inPage, inCommand] = [[], []];
  process.env.RAYON_NUM_THREADS = "1";
  for (let turn = 0; turn < 3; turn++) {
    await inTab("sandbox", async (page) => {
      await settled(page);
      await page.waitForSelector("#check-report div");
      inPage.push(await page.evaluate(check, readFileSync(chart, "utf8")));
    });
    const began = performance.now();
    podsim("check", chart);
    inCommand.push(performance.now() - began);
  }
  console.log(`check of ${chart}: ${median(inPage)} ms in the page, ${median(inCommand)} ms in the command`);
}
await close();
