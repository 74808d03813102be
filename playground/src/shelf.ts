// Texts that a link, a drop or another tab has replaced. They are kept, so that none is lost.
import { button, byId, download, make, onClick } from "./dom";
import { load, write } from "./stored";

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
  showCount();
}

function showCount(): void {
  const { length } = everything();
  Object.assign(byId("to-shelf"), { hidden: length === 0, textContent: `Earlier texts (${length})` });
}

export function setUpShelf(putBack: (name: string, text: string) => void): void {
  const dialog = byId<HTMLDialogElement>("shelf");
  const itemOf = ({ name, text, when }: Shelved): HTMLElement => {
    const restore = button("Put it back", () => {
      dialog.close();
      putBack(name, text);
    });
    const save = button("Save", () => download(name, "text/plain", text));
    const heading = make("p", { className: "buttons" }, `${name}, ${new Date(when).toLocaleString()}`, restore, save);
    return make("li", {}, heading, make("pre", {}, text.slice(0, 400).split("\n", 6).join("\n")));
  };
  onClick("to-shelf", () => {
    byId("shelved").replaceChildren(...everything().map(itemOf));
    dialog.showModal();
  });
  window.addEventListener("storage", showCount);
  showCount();
}
