// What the tests of the playground share. They open it as a file. `playground/build` comes first.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";
import { isFirefox, visit } from "./browser.mjs";

export const FILE = "target/playground/index.html";
export const URL = pathToFileURL(FILE).href;
export const PHONE = { hasTouch: true, viewport: { width: 390, height: 760 } };

export async function open(context, url = URL, options = {}) {
  const page = await visit(context, url, options);
  await page.waitForSelector("body[data-tab]");
  return page;
}

// Another tab of the same browser.
export async function openBeside(page) {
  const other = await page.context().newPage();
  await other.goto(URL);
  await other.waitForSelector("body[data-tab]");
  return other;
}

export async function shows(page, selector, text) {
  await page.locator(selector, { hasText: text }).first().waitFor();
}

// Until the timeline, its panels, the findings and the story are all of the text as it is.
export async function settled(page) {
  await page.waitForSelector("#run #playhead");
  await page.waitForFunction(
    () => ![...document.querySelectorAll("[aria-busy]")].some((each) => each.parentElement.offsetParent),
  );
}

export const editorText = (page, id = "editor") =>
  page.$eval(`#${id} .cm-content`, (content) => content.cmTile.view.state.doc.toString());

export async function write(page, text, id = "editor") {
  await page.focus(`#${id} .cm-content`);
  await page.keyboard.press("Control+a");
  await page.$eval(
    `#${id} .cm-content`,
    (content, text) => {
      const event = new Event("paste", { bubbles: true, cancelable: true });
      content.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => text } }));
    },
    text,
  );
  assert.equal(await editorText(page, id), text);
}

export async function inSandbox(context, text, options) {
  const page = await open(context, URL, options);
  await page.click("#to-sandbox");
  if (text) await write(page, text);
  return page;
}

export async function run(page, ...lines) {
  for (const line of lines) {
    const count = await page.locator("#screen > div").count();
    await page.fill("#line", line);
    await page.press("#line", "Enter");
    await page.locator("#screen > div").nth(count).waitFor();
  }
  return (await page.locator("#screen > div").last().locator("pre:not(.command, .note)").allTextContents()).join("");
}

export function drop(page, files) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

// Firefox does not tell Playwright of a download, so there the file is read as it is offered.
async function offered(page, button) {
  await page.evaluate(() => {
    window.offered = new Promise((resolve) => {
      window.URL.createObjectURL = (blob) => resolve(blob.text());
      HTMLAnchorElement.prototype.click = () => {};
    });
  });
  await page.click(button);
  return page.evaluate(() => window.offered);
}

export async function saved(page, button) {
  if (isFirefox) return offered(page, button);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFileSync(await download.path(), "utf8");
}

// A headless browser has no clipboard of its own.
export async function copied(page, button) {
  await page.evaluate(() => {
    window.copied = new Promise((resolve) => {
      navigator.clipboard.writeText = async (text) => resolve(text);
    });
  });
  await page.click(button);
  await shows(page, "#toast", "Copied.");
  return page.evaluate(() => window.copied);
}

export async function linkOf(page) {
  const link = await copied(page, "#take-link");
  return [link, inflateSync(Buffer.from(link.split("#state=")[1], "base64")).toString()];
}

export function isInView(page, selector) {
  return page.$eval(selector, (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= -1 && bottom <= window.innerHeight + 1 && bottom > top;
  });
}
