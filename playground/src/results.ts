// The timeline of a text, its panels and its story. The Sandbox and My broken pod share them.
import type { Address } from "generated";
import { byId } from "./dom";
import { reportOf, STORY_WIDTH } from "./report";
import { type Shown, Takeaway } from "./takeaway";
import { Task } from "./task";
import { clearTimeline, drawTimeline } from "./timeline";

/** A pause in the moving of a control, after which the slower answers are sought. */
export const REST_MS = 200;

export class Results {
  readonly #takeaway = new Takeaway();
  readonly #running = new Task("run-status", "Simulating", () => this.#hide());
  readonly #explaining = new Task("explain-status", "Explaining");
  /** It rises with each clearing, after which an answer that is under way is dropped. */
  #turn = 0;
  /** What the input stands for, or null while that is not known. */
  #wanted: Shown | null = null;
  #timer = 0;

  /** What is shown is of an earlier input. */
  outdate(): void {
    clearTimeout(this.#timer);
    this.#wanted = null;
    byId("results").ariaBusy = "true";
  }

  clear(): void {
    this.#turn++;
    this.#running.clear();
    this.#hide();
  }

  #hide(): void {
    clearTimeout(this.#timer);
    clearTimeline();
    this.#explaining.clear();
    byId("results").hidden = true;
    byId("explanation").replaceChildren();
  }

  /** While a control moves, only the timeline follows it. The panels catch up when it rests. */
  show(shown: Shown, address: Address, hasPanels = true): void {
    const turn = this.#turn;
    this.outdate();
    this.#wanted = shown;
    this.#takeaway.show(shown);
    this.#running.start(async (engine) => {
      const page = await engine.ask("show", { runs: shown.runs, hasPanels });
      if (turn !== this.#turn) return;
      byId("results").hidden = false;
      drawTimeline(byId("run"), page, address, hasPanels);
      byId("explanation").ariaBusy = "true";
      if (shown !== this.#wanted) return;
      byId("results").ariaBusy = null;
      this.#timer = window.setTimeout(() => (hasPanels ? this.#explain(shown) : this.show(shown, address)), REST_MS);
    });
  }

  #explain(shown: Shown): void {
    this.#explaining.start(async (engine) => {
      const story = await engine.ask("explain", { run: shown.own });
      if (shown !== this.#wanted) return;
      byId("explanation").replaceChildren(reportOf(story, STORY_WIDTH));
      byId("explanation").ariaBusy = null;
    });
  }
}
