// The playground's figures in docs/performance.md. `playground/build` comes first.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { browser, close } from "./browser.mjs";

const FILE = "target/playground/index.html";
const median = (times) => Math.round(times.toSorted((one, other) => one - other)[times.length >> 1]);

// Runs in the page. Resolves when the frame with the next timeline has been laid out and painted.
function watch() {
  window.nextPicture = () =>
    new Promise((resolve) => {
      const before = document.getElementById("playhead");
      const observer = new MutationObserver(() => {
        if (document.getElementById("playhead") === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      observer.observe(document, { childList: true, subtree: true });
    });
  window.firstPicture = window.nextPicture();
}

async function move(value) {
  const control = document.querySelector("[name='livenessProbe.periodSeconds']");
  const drawn = window.nextPicture();
  const began = performance.now();
  control.value = value;
  control.dispatchEvent(new Event("input"));
  return (await drawn) - began;
}

const [loads, moves] = [[], []];
for (let visit = 0; visit < 7; visit++) {
  const page = await browser.newPage();
  await page.addInitScript(watch);
  await page.goto(pathToFileURL(FILE).href);
  loads.push(await page.evaluate(() => window.firstPicture));
  await page.waitForTimeout(1000);
  for (let period = 6; period <= 20; period++) moves.push(await page.evaluate(move, period));
  await page.close();
}
console.log(`compressed: ${(gzipSync(readFileSync(FILE)).length / 1e6).toFixed(2)} MB`);
console.log(`first timeline: ${median(loads)} ms`);
console.log(`from a control to its picture: ${median(moves)} ms`);
await close();
