// Texts that a link, a drop or another tab has replaced. They are kept, so that none is lost.
import { button, byId, download, make } from "./dom";
import { load, write } from "./stored";
import { copy } from "./toast";

const KEY = "shelf";
const MOST_KEPT = 30;

interface Shelved {
  name: string;
  text: string;
  when: number;
}

/** Those that the browser had no room for. */
let unsaved: Shelved[] = [];

function everything(): Shelved[] {
  return [...unsaved, ...(load<Shelved[]>(KEY) ?? [])];
}

export function isShelfSafe(): boolean {
  return unsaved.length === 0;
}

export function shelve(name: string, text: string): void {
  if (!text.trim()) return;
  const newest = { name, text, when: Date.now() };
  const kept = [newest, ...everything().filter((each) => each.text !== text)].slice(0, MOST_KEPT);
  unsaved = write(KEY, JSON.stringify(kept)) ? [] : [newest, ...unsaved];
  showShelf();
}

function itemOf({ name, text, when }: Shelved): HTMLElement {
  const heading = `${name}, replaced on ${new Date(when).toLocaleString()}`;
  const buttons = [button("Copy", () => copy(text)), button("Save", () => download(name, "text/plain", text))];
  const beginning = make("pre", {}, text.slice(0, 400).split("\n", 6).join("\n"));
  return make("li", {}, make("p", { className: "buttons" }, heading, ...buttons), beginning);
}

export function showShelf(): void {
  const items = everything().map(itemOf);
  byId("shelf").hidden = items.length === 0;
  byId("shelved").replaceChildren(...items);
}
