// What a student has predicted and typed, lesson by lesson.
import type { Work } from "./desk";
import type { Lesson } from "./protocol";
import { builtIn } from "./scenarios";
import { shelve } from "./shelf";
import { stored } from "./stored";

export const NOT_SURE = -1;

export interface Progress {
  prediction: number | null;
  /** The prediction of the time before. */
  earlier: number | null;
  isAnswered: boolean;
  /** Whether it has ever been answered. */
  isDone: boolean;
  work: Work | null;
}

const bySlug = new Map<string, Progress>();

export function startOf(lesson: Lesson): string {
  return builtIn.get(lesson.scenario ?? "") ?? `seed: ${lesson.seed}\n`;
}

export function freshWork(lesson: Lesson): Work {
  const log = lesson.given.map(({ line }) => ({ line, files: lesson.files }));
  return { start: startOf(lesson), kubernetes: null, log, files: { ...lesson.files } };
}

function shelveFiles(lesson: Lesson, { work }: Progress): void {
  for (const [name, text] of Object.entries(work?.files ?? {})) if (text !== lesson.files[name]) shelve(name, text);
}

export function progressOf(lesson: Lesson): Progress {
  const fresh: Progress = { prediction: null, earlier: null, isAnswered: false, isDone: false, work: null };
  const progress =
    bySlug.get(lesson.slug) ?? stored(`lesson.${lesson.slug}`, fresh, (theirs) => shelveFiles(lesson, theirs));
  bySlug.set(lesson.slug, progress);
  return progress;
}

export function restart(lesson: Lesson): void {
  const progress = progressOf(lesson);
  shelveFiles(lesson, progress);
  if (progress.isAnswered) progress.earlier = progress.prediction;
  Object.assign(progress, { prediction: null, isAnswered: false, work: null });
}
