// What a lesson asks of the student next: a prediction, a command, or to read the answer.
import { button, byId, make } from "./dom";
import { NOT_SURE, type Progress } from "./progress";
import type { Lesson, Step } from "./protocol";

/** The HTML comes from the manual, and never from a user or a link. */
function fromManual(tag: "div" | "h3", innerHTML: string): HTMLElement {
  return make(tag, { innerHTML });
}

function choiceOf(lesson: Lesson, index: number): string {
  return `\u201C${lesson.choices[index]}\u201D`;
}

export function question(lesson: Lesson, onPredict: (choice: number) => void): HTMLElement[] {
  const choices = lesson.choices.map((choice, index) => button(choice, () => onPredict(index)));
  const unsure = button("I am not sure", () => onPredict(NOT_SURE), "quiet");
  const heading = make("p", { className: "stage" }, "Predict");
  return [heading, fromManual("h3", lesson.question), make("div", { className: "choices" }, ...choices, unsure)];
}

function hintOf({ line, hint }: Step): string {
  if (hint) return hint;
  if (line.startsWith("sleep")) return "Move the clock on.";
  return line.startsWith("set") ? "Change how the app behaves." : "Ask the cluster.";
}

export function nextStep(lesson: Lesson, taken: number, onRun: (line: string) => void): HTMLElement[] {
  const step = lesson.steps[taken];
  if (!step) return [];
  const run = make(
    "button",
    { id: "run-step", className: "primary", onclick: () => onRun(step.line) },
    make("code", {}, step.line),
    make("span", {}, "Run"),
  );
  return [
    make("p", { className: "stage" }, `Find out: step ${taken + 1} of ${lesson.steps.length}`),
    make("p", {}, hintOf(step)),
    run,
    make(
      "p",
      { className: "aside" },
      "Press it, or ",
      button("type it into the terminal", () => byId("line").focus(), "link"),
      ".",
    ),
  ];
}

export function predicted(lesson: Lesson, prediction: number, onChange: () => void): HTMLElement {
  const told = prediction === NOT_SURE ? "You were not sure. " : `You predict ${choiceOf(lesson, prediction)}. `;
  return make("p", { className: "aside" }, told, button("Change", onChange, "link"));
}

export function answer(lesson: Lesson, { prediction, earlier }: Progress): HTMLElement[] {
  const verdictOn = (choice: number | null, lead: string): HTMLElement[] => {
    if (choice === null || choice === NOT_SURE) return [];
    const verdict = choice === lesson.right ? `${lead} it right.` : `${lead} ${choiceOf(lesson, choice)}.`;
    return [make("p", { className: "aside" }, verdict)];
  };
  return [
    make("p", { className: "stage" }, "The answer"),
    make("h3", {}, `${lesson.choices[lesson.right]}.`),
    ...verdictOn(prediction, "You predicted"),
    ...verdictOn(earlier, "The time before, you predicted"),
    fromManual("div", lesson.answer),
  ];
}
