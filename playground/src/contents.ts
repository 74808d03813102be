// Where a lesson stands in the course, and the way to the others.
import { lessons } from "generated";
import { button, byId, make } from "./dom";
import { progressOf } from "./progress";
import type { Lesson } from "./protocol";

export function showContents(current: Lesson, onPick: (lesson: Lesson) => void): void {
  const linkTo = (lesson: Lesson, isShort: boolean): HTMLElement => {
    const [number, { isDone }] = [lessons.indexOf(lesson) + 1, progressOf(lesson)];
    const label = `${number}. ${lesson.title}`;
    const link = button(isShort ? `${number}` : label, () => onPick(lesson), isDone ? "done" : "");
    const ariaCurrent = lesson === current ? "step" : null;
    return Object.assign(link, { title: lesson.title, ariaLabel: isDone ? `${label} Done.` : label, ariaCurrent });
  };
  const tracks = Map.groupBy(lessons, ({ track }) => track);
  const lists = Array.from(tracks, ([track, own]) =>
    make("div", {}, make("h3", {}, track), ...own.map((lesson) => linkTo(lesson, false))),
  );
  const done = lessons.filter((lesson) => progressOf(lesson).isDone).length;
  byId("track-name").textContent = current.track;
  byId("track").replaceChildren(...(tracks.get(current.track) ?? []).map((lesson) => linkTo(lesson, true)));
  byId("contents-summary").textContent = `All lessons (${done} of ${lessons.length} done)`;
  byId("tracks").replaceChildren(...lists);
}
