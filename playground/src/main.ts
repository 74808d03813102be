// Ties the panels together: each change of the state leads to `redraw`.
import { setUpBroken } from "./broken";
import { Controls } from "./controls";
import { byId } from "./dom";
import { Engine } from "./engine";
import { setUpLearn, showLesson } from "./learn";
import { hasLink, openLink } from "./link";
import { ManifestPanel } from "./manifest";
import type { Run, Shown } from "./protocol";
import { STORY_WIDTH, showReport } from "./report";
import { builtIn, currentRuns, SCENARIO_FILE } from "./runs";
import { noChanges, save, state, TABS } from "./state";
import { setUpTakeaway } from "./takeaway";
import { Task } from "./task";
import { clearTimeline, drawTimeline } from "./timeline";

/** A pause in the moving of a control, after which the slower answers are sought. */
const PAUSE_MS = 200;

class Playground {
  readonly #controls: Controls;
  readonly #manifest = new ManifestPanel(
    () => this.refresh(),
    () => this.redraw(),
  );
  readonly #explaining = new Task("explain-status", "Explaining");
  readonly #running = new Task("run-status", "Simulating", ({ diagnostics }) => {
    this.#showNoRun();
    if (state.tab === "manifest") this.#manifest.mark(diagnostics);
  });
  #playsNext = false;
  #timer = 0;

  constructor(versions: string[]) {
    this.#controls = new Controls(versions, () => this.redraw(false));
    setUpLearn(
      () => this.refresh(),
      () => {
        this.#playsNext = true;
        this.refresh();
      },
    );
    setUpBroken(() => state.tab === "broken" && this.refresh());
    setUpTakeaway();
    const onClick = (id: string, change: () => void): void =>
      byId(id).addEventListener("click", () => {
        change();
        this.refresh();
      });
    for (const tab of TABS) onClick(`to-${tab}`, () => Object.assign(state, { tab, address: "", pinned: null }));
    onClick("pin", () => Object.assign(state, { pinned: state.pinned ? null : (currentRuns().at(-1) ?? null) }));
    onClick("reset", () => Object.assign(state.changes, { [state.tab]: noChanges() }));
  }

  /** Brings every panel up to date. */
  refresh(): void {
    const isCovered = state.tab === "learn" && !state.isRevealed;
    for (const tab of TABS) {
      byId(tab).hidden = tab !== state.tab;
      byId(`to-${tab}`).ariaPressed = `${tab === state.tab}`;
    }
    byId("tuning").hidden = state.tab === "broken" || isCovered;
    byId("check").hidden = state.tab !== "manifest";
    byId("diagnosis-panel").hidden = state.tab !== "broken";
    byId("pin").textContent = state.pinned ? "Unpin" : "Pin this run";
    showLesson();
    byId("answer").hidden ||= state.tab !== "learn";
    if (state.tab === "manifest") this.#manifest.show();
    this.#controls.isStale = true;
    this.redraw();
  }

  /** While a control moves, only the timeline follows it. The panels catch up when it rests. */
  redraw(hasPanels = true): void {
    byId("link").hidden = true;
    this.#simulate(hasPanels);
  }

  #simulate(hasPanels: boolean): void {
    clearTimeout(this.#timer);
    this.#running.start(async (engine) => {
      const runs = state.tab === "learn" && !state.isRevealed ? [] : currentRuns();
      const run = runs.at(-1);
      if (run) this.#showRun(run, await engine.ask("show", { runs, hasPanels }), hasPanels);
      else this.#showNoRun();
    });
  }

  #showNoRun(): void {
    clearTimeline();
    byId("results").hidden = true;
    this.#manifest.forget();
  }

  #showRun(run: Run, shown: Shown, hasPanels: boolean): void {
    byId("results").hidden = false;
    const player = drawTimeline(shown.page, hasPanels);
    if (this.#playsNext) player.setPlaying(true);
    this.#playsNext = false;
    this.#controls.show(JSON.parse(shown.header), shown.duration, state.changes[state.tab]);
    byId("command").textContent = state.tab === "learn" ? shown.command : `podsim run ${SCENARIO_FILE}`;
    byId("notes").textContent = shown.diagnostics.map(({ severity, message }) => `${severity}: ${message}`).join("\n");
    if (state.tab === "manifest") this.#manifest.mark(shown.diagnostics);
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => {
      if (!hasPanels) return this.#simulate(true);
      this.#explaining.start(async (engine) => {
        showReport("explanation", await engine.ask("explain", { run }), STORY_WIDTH);
      });
      if (state.tab === "manifest") this.#manifest.check(run, shown.diagnostics);
    }, PAUSE_MS);
  }
}

async function main(): Promise<void> {
  const engine = new Engine();
  const { scenarios, versions } = await engine.ask("builtIn", {});
  engine.release();
  for (const [name, text] of scenarios) builtIn.set(name, text);
  const playground = new Playground(versions);
  const opening = new Task("link-status", "Opening the link");
  const followLink = (): void => {
    if (hasLink()) opening.start(() => openLink().finally(() => playground.refresh()));
  };
  window.addEventListener("hashchange", followLink);
  // What does not fit in the browser's storage would be lost, so then the browser asks first.
  window.addEventListener("beforeunload", (event) => save() || event.preventDefault());
  document.addEventListener("visibilitychange", save);
  window.addEventListener("pagehide", save);
  if (hasLink()) followLink();
  else playground.refresh();
}

main().catch((error: Error) => {
  byId("link-status").textContent = `The simulator cannot start in this browser: ${error.message}`;
});
