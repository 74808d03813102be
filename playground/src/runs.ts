// The runs that the state stands for.
import { lessons } from "generated";
import { Refusal } from "./engine";
import type { Lesson, Run } from "./protocol";
import { state } from "./state";

/** The most text that the playground takes. The command takes far more. */
export const MOST_CHARACTERS = 1 << 20;
export const MANIFEST_FILE = "manifest.yaml";
export const SCENARIO_FILE = "scenario.yaml";

/** The YAML of each built-in scenario, by its name. */
export const builtIn = new Map<string, string>();

export function checkSize(size: number): void {
  if (size > MOST_CHARACTERS) {
    throw new Refusal("error: this is past the playground's limit of 1 MiB of text. The podsim command takes more.");
  }
}

export function currentLesson(): Lesson | undefined {
  return lessons.find((lesson) => lesson.question === state.lesson);
}

export function lessonScenario(): string {
  return currentLesson()?.scenario ?? state.lesson;
}

function changed(file: string, text: string): Run {
  const { set, kubernetes } = state.changes[state.tab];
  const settings = Object.entries(set).map(([field, value]) => `${field}=${value}`);
  return { title: file, file, text, set: settings, kubernetes, duration: null };
}

/** One run, or two to compare. The last is the one that the controls change, and that is taken away. */
export function currentRuns(): Run[] {
  if (state.tab === "broken") {
    if (!state.fitted) return [];
    const { text, fixes, duration } = state.fitted;
    const before = { ...changed(SCENARIO_FILE, text), title: "as it is", duration };
    return fixes.length ? [before, { ...before, title: "with the fix", set: fixes }] : [before];
  }
  const name = lessonScenario();
  const run = state.tab === "learn" ? changed(name, builtIn.get(name) ?? "") : changed(MANIFEST_FILE, state.manifest);
  checkSize(run.text.length);
  if (!run.text.trim()) return [];
  return state.pinned ? [{ ...state.pinned, title: `${state.pinned.title} (pinned)` }, run] : [run];
}
