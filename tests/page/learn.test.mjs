// The course in the playground.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { lessonsOf } from "../../playground/course.mjs";
import { BY_TOUCH, close, misfits } from "./browser.mjs";
import { copied, FILE, isInView, open, openBeside, PHONE, run, settled, shows, URL } from "./playground.mjs";

after(close);

const lessons = lessonsOf(readFileSync("docs/course.md", "utf8"));

async function takeSteps(page, lesson, press = (selector) => page.click(selector)) {
  for (const [index] of lesson.steps.entries()) {
    await shows(page, "#guide", `step ${index + 1} of`);
    await press("#run-step");
  }
  await shows(page, "#guide", "The answer");
}

test("every lesson prints in the page what the manual shows, and leads to the next", async (context) => {
  const page = await open(context);
  for (const [index, lesson] of lessons.entries()) {
    await shows(page, "#lesson-title", `${index + 1}. ${lesson.title}`);
    await page.click(`.choices button >> nth=${lesson.right}`);
    await takeSteps(page, lesson);
    await shows(page, "#guide", "You predicted it right.");
    assert.equal(await page.locator(".caveat").count(), 0, lesson.title);
    assert.doesNotMatch(await page.innerText("#desk"), /\[\.\.\]|^\.\.\.$/m);
    await page.waitForSelector("#chart #playhead");
    if (lesson !== lessons.at(-1)) await page.click(".next");
  }
  await shows(page, "#contents", `${lessons.length} of ${lessons.length} done`);
});

test("on a phone each step and each answer comes into view, beside what was printed", BY_TOUCH, async (context) => {
  const page = await open(context, URL, PHONE);
  for (const lesson of lessons.slice(0, 5)) {
    await page.waitForTimeout(300);
    assert.ok(await isInView(page, "#guide .stage"), lesson.title);
    await page.tap(".choices button");
    await takeSteps(page, lesson, async (selector) => {
      assert.ok((await isInView(page, selector)) && (await isInView(page, "#screen")), lesson.title);
      await page.tap(selector);
    });
    assert.ok(await isInView(page, "#guide"), lesson.title);
    assert.deepEqual(await misfits(page), []);
    await page.tap(".next");
  }
});

test("the first five lessons can be finished with the keyboard alone", async (context) => {
  const page = await open(context);
  const press = async (selector) => {
    for (let presses = 0; !(await page.$(`${selector}:focus`)); presses++) {
      assert.ok(presses < 15, selector);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Space");
  };
  for (const lesson of lessons.slice(0, 5)) {
    await shows(page, "#lesson-title", lesson.title);
    await press(".choices button");
    await takeSteps(page, lesson, press);
    assert.ok(await isInView(page, "#guide"), lesson.title);
    await press(".next");
  }
});

test("a step may be typed in other words, and a session that strays is told so", async (context) => {
  const page = await open(context);
  await page.click(".choices button");
  await run(page, "sleep 2m");
  await shows(page, "#guide", "step 2 of 2");
  await run(page, "kubectl delete pod liveness", "k get po");
  await shows(page, ".caveat", "has gone another way");
});

test("a prediction stays with its question, and outlasts the tab", async (context) => {
  const page = await open(context);
  await page.click(".choices button:text('All three')");
  await page.click("#run-step");
  await shows(page, "#guide", "step 2 of 2");
  await page.click("#track button:text('2')");
  assert.doesNotMatch(await page.innerText("#guide"), /All three/);
  await page.click("#track button:text('1')");
  await page.goto("about:blank");
  const later = await openBeside(page);
  await shows(later, "#guide", /step 2 of 2.*You predict .All three/);
});

test("a teacher's link opens its question unanswered, for the teacher too", async (context) => {
  const page = await open(context, `${URL}#lesson=why-does-the-counter-freeze`);
  await page.click(".choices button");
  await takeSteps(page, lessons[2]);
  const link = await copied(page, "#send-question");
  assert.equal(link, `${URL}#lesson=why-does-the-counter-freeze`);
  await page.evaluate((link) => location.assign(link), link);
  await page.waitForSelector(".choices");
  assert.doesNotMatch(await page.innerText("#desk"), /back-off|12m/);
  await shows(await open(context, `${URL}#lesson=none`), ".refusal", "no lesson of that name");
});

test("a control that cures the run takes the answer away", async (context) => {
  const lesson = lessons.find(({ scenario }) => scenario === "slow-start-killed");
  const page = await open(context, `${URL}#lesson=${lesson.slug}`);
  await page.click(".choices button");
  assert.equal(await page.locator("#lesson-controls input").count(), 0);
  await takeSteps(page, lesson);
  await page.fill("[name=startup]", "10");
  await shows(page, "#screen", /1\/1 +Running +0 /);
  assert.doesNotMatch(await page.innerText("#guide"), /Never|third failure/);
  await page.click("text=Put it back");
  await shows(page, "#guide", "The third failure");
  await page.waitForFunction(() => document.querySelector("[name=startup]").value === "45");
});

test("it works from a web host, which it asks for nothing but itself, and fits every width", async (context) => {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.setHeader("Content-Type", "text/html").end(readFileSync(FILE));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  context.after(() => server.close().closeAllConnections());
  const page = await open(context, `http://127.0.0.1:${server.address().port}/some/folder/`);
  for (const tab of ["broken", "sandbox", "terminal", "learn"]) {
    await page.click(`#to-${tab}`);
    if (tab === "broken") await page.setInputFiles("#chooser", "tests/incidents/slow-start/dump.json");
    if (tab === "terminal") await run(page, "kubectl apply -f web.yaml; sleep 60; kubectl get pods -o wide");
    await (["broken", "sandbox"].includes(tab) ? settled(page) : page.waitForSelector("#chart #playhead"));
    for (const width of [390, 683, 1280, 1920]) {
      await page.setViewportSize({ width, height: 800 });
      await page.waitForTimeout(100);
      assert.deepEqual(await misfits(page), [], `${tab} at ${width}`);
    }
  }
  assert.deepEqual(asked, ["/some/folder/"]);
});

test("the file is under 2 MB when compressed", () => {
  assert.ok(gzipSync(readFileSync(FILE)).length < 2e6);
});
