// A run as a link, a scenario, a picture and a trace.
import { byId, download, onClick } from "./dom";
import type { Engine } from "./engine";
import { type Linked, runLink } from "./link";
import type { Run } from "./protocol";
import { Task } from "./task";
import { copy } from "./toast";

export interface Shown {
  /** One run, or two to compare. */
  runs: Run[];
  /** The one that is told and saved. */
  own: Run;
  /** The name under which the other can be saved. */
  otherFile: string;
  link(): Linked;
}

const SCENARIO_FILE = "scenario.yaml";

export class Takeaway {
  #shown: Shown | null = null;

  constructor() {
    const task = new Task("takeaway-status", "Writing");
    const offer = (id: string, job: (engine: Engine, shown: Shown, showValues: boolean) => Promise<void>): void =>
      onClick(id, () => {
        const [shown, showValues] = [this.#shown, byId<HTMLInputElement>("show-values").checked];
        if (shown) task.start((engine) => job(engine, shown, showValues));
      });
    offer("take-link", async (engine, { link }, showValues) => copy(await runLink(link(), showValues, engine)));
    offer("take-scenario", async (engine, { own }, showValues) => {
      download(SCENARIO_FILE, "application/yaml", await engine.ask("scenario", { run: own, showValues }));
    });
    offer("take-other", async (engine, { runs, own, otherFile }, showValues) => {
      const run = runs.find((each) => each !== own) ?? own;
      download(otherFile, "application/yaml", await engine.ask("scenario", { run, showValues }));
    });
    offer("take-picture", async (engine, { runs }, showValues) => {
      download("podsim.svg", "image/svg+xml", await engine.ask("picture", { runs, showValues }));
    });
    offer("take-trace", async (engine, { own }) => {
      download("trace.jsonl", "application/jsonl", await engine.ask("trace", { run: own }));
    });
  }

  show(shown: Shown): void {
    this.#shown = shown;
    const [first, second] = shown.runs.map((run) => (run === shown.own ? SCENARIO_FILE : shown.otherFile));
    Object.assign(byId("take-other"), { hidden: !second, textContent: `Save ${shown.otherFile}` });
    byId("command").textContent = second
      ? `podsim plot ${first} --vs ${second} --out podsim.html`
      : `podsim run ${first}`;
  }
}
