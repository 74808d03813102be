// The four tabs, and what comes from outside them: links, files, and the closing of the page.
import { Broken, PASTE_FILE } from "./broken";
import { Cluster } from "./cluster";
import { Desk } from "./desk";
import { byId, onClick } from "./dom";
import { Engine, Refusal } from "./engine";
import { acceptFiles, joined, type Opened } from "./files";
import { Learn } from "./learn";
import { hasLink, type Linked, linkedOf, takeLink } from "./link";
import { Results } from "./results";
import { Sandbox } from "./sandbox";
import { builtIn, MANIFEST_FILE, versions, withoutClaims } from "./scenarios";
import { isShelfSafe, setUpShelf } from "./shelf";
import { forgetAll, saveAll, stored } from "./stored";
import { Task } from "./task";
import { hideToast } from "./toast";

const TABS = ["learn", "terminal", "sandbox", "broken"] as const;
type Tab = (typeof TABS)[number];

/** So that a browser that crashes loses at most this much. */
const SAVE_EVERY_MS = 1000;

const place = stored<{ tab: Tab }>("tab", { tab: "learn" });

class Playground {
  readonly #desk = new Desk();
  readonly #results = new Results();
  readonly #learn = new Learn(this.#desk);
  readonly #cluster = new Cluster(this.#desk, (text) => this.#toSandbox(linkedOf(text)));
  readonly #broken = new Broken(this.#results, (text) => this.#toSandbox(linkedOf(text)));
  readonly #opening = new Task("link-status", "Opening the link", () => this.show(place.tab));
  #madeSandbox: Sandbox | null = null;

  constructor() {
    for (const tab of TABS) onClick(`to-${tab}`, () => tab === place.tab || this.show(tab));
    acceptFiles((files) => this.#open(files));
    setUpShelf((name, text) => {
      this.show(name === PASTE_FILE ? "broken" : name === MANIFEST_FILE ? "sandbox" : "terminal");
      this.#open([[name, text]]);
    });
  }

  /** It is made when it is first needed, so that its editor does not hold up the first timeline. */
  get #sandbox(): Sandbox {
    this.#madeSandbox ??= new Sandbox(this.#results);
    return this.#madeSandbox;
  }

  show(tab: Tab): void {
    place.tab = tab;
    hideToast();
    for (const each of TABS) byId(`to-${each}`).ariaPressed = `${each === tab}`;
    for (const part of document.querySelectorAll<HTMLElement>("[data-tabs]")) {
      part.classList.toggle("elsewhere", !part.dataset.tabs?.includes(tab));
    }
    document.body.dataset.tab = tab;
    this.#desk.close();
    this.#madeSandbox?.hide();
    this.#broken.hide();
    this.#results.clear();
    if (tab === "sandbox") this.#sandbox.show();
    else if (tab === "broken") this.#broken.show();
    else if (tab === "terminal") this.#cluster.show();
    else this.#learn.show();
  }

  followLink(): void {
    this.#opening.start(async (engine) => {
      const link = await takeLink(engine);
      if ("manifest" in link) return this.#toSandbox(link);
      if (!this.#learn.ask(link.slug)) throw new Refusal("error: the course has no lesson of that name.");
      this.show("learn");
    });
  }

  #toSandbox(linked: Linked): void {
    this.show("sandbox");
    this.#sandbox.open(linked);
    window.scrollTo(0, 0);
  }

  #open(files: Opened): void {
    if (place.tab === "broken") this.#broken.open(joined(files));
    else if (place.tab === "terminal") for (const file of files) this.#desk.folder.put(...file);
    else this.#toSandbox(linkedOf(joined(files)));
  }
}

function keepWork(): void {
  // What does not fit in the browser's storage would be lost, so then the browser asks first.
  window.addEventListener("beforeunload", (event) => (saveAll() && isShelfSafe()) || event.preventDefault());
  window.addEventListener("pagehide", saveAll);
  document.addEventListener("visibilitychange", saveAll);
  setInterval(saveAll, SAVE_EVERY_MS);

  onClick("forget", () => {
    if (!confirm("Forget your progress, and every text that you have typed or pasted here?")) return;
    forgetAll();
    location.reload();
  });
}

async function main(): Promise<void> {
  const engine = new Engine();
  const known = await engine.ask("builtIn", {});
  engine.release();
  for (const [name, text] of known.scenarios) builtIn.set(name, withoutClaims(text));
  versions.push(...known.versions);
  keepWork();
  const playground = new Playground();
  window.addEventListener("hashchange", () => hasLink() && playground.followLink());
  if (hasLink()) playground.followLink();
  else playground.show(place.tab);
}

main().catch((error: Error) => {
  byId("link-status").textContent = `The simulator cannot start in this browser: ${error.message}`;
});
