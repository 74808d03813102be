// The run as a link, a scenario, a picture and a trace.
import { byId, download } from "./dom";
import type { Engine } from "./engine";
import { makeLink } from "./link";
import type { Run } from "./protocol";
import { currentRuns, SCENARIO_FILE } from "./runs";
import { Task } from "./task";

export function setUpTakeaway(): void {
  const task = new Task("takeaway-status", "Writing");
  const showValues = (): boolean => byId<HTMLInputElement>("show-values").checked;
  const onClick = (id: string, job: (engine: Engine, run: Run, runs: Run[]) => Promise<void>): void =>
    byId(id).addEventListener("click", () =>
      task.start(async (engine) => {
        const runs = currentRuns();
        const run = runs.at(-1);
        if (run) await job(engine, run, runs);
      }),
    );
  byId("show-values").addEventListener("change", () => {
    byId("link").hidden = true;
  });
  onClick("take-link", async (engine) => {
    const field = byId<HTMLInputElement>("link");
    field.value = await makeLink(showValues(), engine);
    field.hidden = false;
    field.select();
    // Where the browser refuses, the link is selected for the user to copy.
    await navigator.clipboard?.writeText(field.value).catch(() => {});
  });
  onClick("take-scenario", async (engine, run) =>
    download(SCENARIO_FILE, "application/yaml", await engine.ask("scenario", { run, showValues: showValues() })),
  );
  onClick("take-picture", async (engine, _, runs) =>
    download("podsim.svg", "image/svg+xml", await engine.ask("picture", { runs, showValues: showValues() })),
  );
  onClick("take-trace", async (engine, run) =>
    download("trace.jsonl", "application/jsonl", await engine.ask("trace", { run })),
  );
}
