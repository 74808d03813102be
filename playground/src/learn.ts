// The course: a scene, a prediction, a few commands, and the answer.
import { lessons } from "generated";
import { showContents } from "./contents";
import { fieldSlider } from "./controls";
import type { Desk, Work } from "./desk";
import { button, byId, make, onClick } from "./dom";
import { answer, nextStep, predicted, question } from "./guide";
import { lessonLink } from "./link";
import { freshWork, type Progress, progressOf, restart, startOf } from "./progress";
import type { Lesson, Reply, Subject } from "./protocol";
import { runOf } from "./scenarios";
import { type Followed, follow } from "./steps";
import { stored } from "./stored";
import { Task } from "./task";
import { copy } from "./toast";
import { Tuner } from "./tuner";

const place = stored("learn", { slug: "" });

export class Learn {
  #lesson = lessons.find(({ slug }) => slug === place.slug) ?? (lessons[0] as Lesson);
  #followed: Followed | null = null;
  /** The container that the controls are of, in the text that it was read from. */
  #surveyed: { text: string; subject: Subject | undefined } | null = null;
  readonly #surveying = new Task("tuning-status", "Reading");
  readonly #tuner = new Tuner(byId("lesson-controls"), "tuning-status", {
    read: () => this.#work.start,
    write: (text) => this.#beginWith(text),
    controls: () => this.#controls(),
  });

  constructor(readonly desk: Desk) {
    onClick("restart-lesson", () => this.#restart());
    onClick("send-question", () => copy(lessonLink(this.#lesson.slug)));
  }

  get #progress(): Progress {
    return progressOf(this.#lesson);
  }

  get #work(): Work {
    this.#progress.work ??= freshWork(this.#lesson);
    return this.#progress.work;
  }

  /** Returns whether the course has such a lesson. If that has been answered before, it is asked anew. */
  ask(slug: string): boolean {
    const lesson = lessons.find((each) => each.slug === slug);
    if (!lesson) return false;
    if (progressOf(lesson).isAnswered) restart(lesson);
    this.#lesson = lesson;
    return true;
  }

  show(): void {
    const lesson = this.#lesson;
    [place.slug, this.#followed] = [lesson.slug, null];
    byId("lesson-title").textContent = `${lessons.indexOf(lesson) + 1}. ${lesson.title}`;
    // It comes from the manual, and never from a link.
    byId("scene").innerHTML = lesson.scene;

    byId("lesson-controls").replaceChildren();
    this.#showGuide();
    const scripted = [...lesson.given, ...lesson.steps].map(({ line }) => line);
    this.desk.open(this.#work, scripted, (replies) => this.#follow(replies));
  }

  #pick(lesson: Lesson): void {
    this.#lesson = lesson;
    byId<HTMLDetailsElement>("contents").open = false;
    this.show();
    window.scrollTo(0, 0);
    byId("lesson-title").focus({ preventScroll: true });
  }

  #restart(): void {
    restart(this.#lesson);
    this.#pick(this.#lesson);
  }

  #beginWith(text: string): void {
    this.#work.start = text;
    this.desk.replay();
  }

  #follow(replies: Reply[]): void {
    const [before, progress] = [this.#followed, this.#progress];
    this.#followed = follow(this.#lesson, this.#work.log, replies);
    if (this.#followed.taken === this.#lesson.steps.length) Object.assign(progress, { isAnswered: true, isDone: true });
    // A button that is made anew would lose a press that is under way.
    if (progress.prediction !== null || progress.isAnswered) this.#showGuide();
    if (before && before.taken !== this.#followed.taken) this.#bringIntoView();
    if (progress.isAnswered && this.#lesson.controls.length) this.#survey();
  }

  /** Where the terminal lies above the guide, the two are read together. */
  #bringIntoView(): void {
    const [terminal, guide] = [byId("terminal"), byId("guide")];
    const isStacked = terminal.getBoundingClientRect().bottom <= guide.getBoundingClientRect().top;
    if (isStacked) terminal.scrollIntoView({ block: "start" });
    guide.scrollIntoView({ block: "nearest" });
  }

  #predict(prediction: number | null): void {
    this.#progress.prediction = prediction;
    this.#showGuide();
    this.#bringIntoView();
  }

  #showGuide(): void {
    const guide = byId("guide");
    const hadFocus = guide.contains(document.activeElement);
    const { prediction, isAnswered } = this.#progress;
    const taken = this.#followed?.taken ?? 0;
    if (isAnswered) {
      guide.replaceChildren(...this.#answer());
    } else if (prediction === null) {
      guide.replaceChildren(...question(this.#lesson, (choice) => this.#predict(choice)));
    } else {
      const step = nextStep(this.#lesson, taken, (line) => this.#runStep(line, taken));
      guide.replaceChildren(
        ...step,
        ...this.#caveat(),
        predicted(this.#lesson, prediction, () => this.#predict(null)),
      );
    }
    byId("desk").dataset.stage = isAnswered ? "answer" : prediction === null ? "question" : "steps";

    showContents(this.#lesson, (lesson) => this.#pick(lesson));
    if (hadFocus) (document.getElementById("run-step") ?? guide).focus({ preventScroll: true });
  }

  /** A second press, before the first has been answered, does nothing. */
  #runStep(line: string, taken: number): void {
    const run = byId("run-step");
    if (run.ariaDisabled || taken !== (this.#followed?.taken ?? 0)) return;
    run.ariaDisabled = "true";
    this.desk.runAtEnd(line);
  }

  #answer(): HTMLElement[] {
    const lesson = this.#lesson;
    const next = lessons[lessons.indexOf(lesson) + 1];
    const onward = next
      ? button(`Next: ${next.title}`, () => this.#pick(next), "primary next")
      : make("p", {}, "That was the last lesson. The Terminal and the Sandbox take manifests of your own.");
    if (this.#work.start !== startOf(lesson)) {
      const notice = "You have changed the scenario. The terminal and the timeline show what happens now. ";
      const back = button("Put it back, and read the answer", () => this.#beginWith(startOf(lesson)), "link");
      return [make("p", {}, notice, back), onward];
    }
    return [...this.#caveat(), ...answer(lesson, this.#progress), onward];
  }

  #caveat(): HTMLElement[] {
    if (this.#followed?.isAsTold !== false) return [];
    const notice = "Your session has gone another way than the lesson's, so its figures differ. ";
    const again = button("Start again", () => this.#restart(), "link");
    return [make("p", { className: "caveat" }, notice, again)];
  }

  #survey(): void {
    const text = this.#work.start;
    this.#surveying.start(async (engine) => {
      const { subjects } = await engine.ask("survey", { run: runOf(text) });
      this.#surveyed = { text, subject: subjects[0] };
      this.#tuner.draw();
    });
  }

  #controls(): HTMLElement[] | null {
    const subject = this.#surveyed?.text === this.#work.start ? this.#surveyed.subject : undefined;
    if (!subject || !this.#progress.isAnswered) return null;
    const sliders = this.#lesson.controls.map((field) => fieldSlider(subject, field, this.#tuner.edit));
    return [make("fieldset", {}, make("legend", {}, "Try other values"), ...sliders)];
  }
}
