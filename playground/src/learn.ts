// The course: a question, a prediction, and then the run with its answer.
import { lessons } from "generated";
import { byId, make } from "./dom";
import { builtIn, currentLesson, lessonScenario } from "./runs";
import { noChanges, state } from "./state";

/** These two would give the answer away. */
const SPOILERS = /^(description|expect):.*\n(?:[ #].*\n)*/gm;

export function showLesson(): void {
  const lesson = currentLesson();
  byId<HTMLSelectElement>("lesson").value = state.lesson;
  byId("question").textContent =
    lesson?.question ?? "Pick a question of the course, or move a control and see what changes.";
  byId("lesson-text").textContent = builtIn.get(lessonScenario())?.replace(SPOILERS, "") ?? "";
  byId<HTMLTextAreaElement>("prediction").value = state.prediction;
  byId("predict").hidden = !lesson;
  byId("answer").hidden = !lesson || !state.isRevealed;
  byId("answer-output").textContent = lesson?.output ?? "";
  // It comes from the manual, and never from a link.
  byId("answer-text").innerHTML = lesson?.answer ?? "";
}

export function setUpLearn(onPick: () => void, onPlay: () => void): void {
  const select = byId<HTMLSelectElement>("lesson");
  select.append(
    make("optgroup", { label: "The course" }, ...lessons.map(({ question }) => new Option(question))),
    make("optgroup", { label: "Every built-in scenario" }, ...Array.from(builtIn.keys(), (name) => new Option(name))),
  );
  select.addEventListener("change", () => {
    Object.assign(state, { lesson: select.value, prediction: "", address: "" });
    state.changes.learn = noChanges();
    state.isRevealed = !currentLesson();
    onPick();
  });
  const prediction = byId<HTMLTextAreaElement>("prediction");
  prediction.addEventListener("input", () => {
    state.prediction = prediction.value;
  });
  byId("reveal").addEventListener("click", () => {
    Object.assign(state, { isRevealed: true, address: "" });
    onPlay();
  });
}
