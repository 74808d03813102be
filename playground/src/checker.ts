// What is wrong with the Sandbox's text: its mistakes, what `check` finds, and the fixes.
import { byId } from "./dom";
import type { Editor } from "./editor";
import { Refusal } from "./engine";
import { findingOf, showFindings, type Ways, whyNoFix } from "./findings";

import type { Finding, Requirements, Subject, Survey } from "./protocol";
import { reportOf, STORY_WIDTH } from "./report";
import { runOf } from "./scenarios";
import { Task } from "./task";
import { toast } from "./toast";

const REQUIREMENTS: (keyof Requirements)[] = ["startup", "stall", "restartWithin"];

export class Checker {
  readonly #checking = new Task("check-status", "Checking the probes", () => this.#show([], false));
  readonly #fixing = new Task("fix-status", "Verifying the fix");
  readonly #ways: Ways;
  #survey: Survey | null = null;

  constructor(
    readonly state: { requirements: Requirements },
    readonly kept: { text: string },
    readonly editor: Editor,
    toWorkload: (subject: Subject) => void,
  ) {
    this.#ways = { toLine: (line) => editor.goTo(line), toWorkload, fix: (choice, why) => this.#fix(choice, why) };
    for (const name of REQUIREMENTS) {
      const input = byId<HTMLInputElement>(`require-${name}`);
      input.addEventListener("input", () => {
        state.requirements = { ...state.requirements, [name]: input.valueAsNumber >= 0 ? input.valueAsNumber : null };
        if (this.#survey) this.check(this.#survey);
      });
    }
  }

  showRequirements(): void {
    for (const name of REQUIREMENTS) {
      byId<HTMLInputElement>(`require-${name}`).value = `${this.state.requirements[name] ?? ""}`;
    }
  }

  /** The text has changed, so what has been found may not hold. */
  outdate(): void {
    this.#survey = null;
    this.#checking.clear();
    byId("findings").ariaBusy = "true";
    byId("check-report").ariaBusy = "true";
  }

  /** The text cannot be run. The refusal itself is shown by whoever asked. */
  refuse(error: unknown): void {
    this.outdate();
    const mistakes = error instanceof Refusal ? error.diagnostics.map(findingOf) : [];
    this.#show(mistakes, false);
  }

  check(survey: Survey): void {
    const [manifest, required] = [this.kept.text, this.state.requirements];
    this.#survey = survey;
    this.#checking.start(async (engine) => {
      const { report, findings } = await engine.ask("check", { run: runOf(manifest), required });
      if (survey !== this.#survey) return;
      this.#show(findings, true);
      byId("check-report").replaceChildren(reportOf(report, STORY_WIDTH));
    });
  }

  #show(found: Finding[], isWhole: boolean): void {
    const findings = [...found, ...(this.#survey?.diagnostics.map(findingOf) ?? [])];
    showFindings(findings, this.#survey?.subjects ?? [], this.#ways, isWhole);
    this.editor.mark(findings);
    byId("check-report").replaceChildren();
    byId("check-report").ariaBusy = null;
  }

  #fix(choice: unknown, why: HTMLElement): void {
    const [manifest, required] = [this.kept.text, this.state.requirements];
    if (byId("findings").ariaBusy) return;
    this.#fixing.start(async (engine) => {
      const fixed = await engine.ask("fix", { run: runOf(manifest), required, choice });
      if (manifest !== this.kept.text) return toast("The text has changed meanwhile, so it is left as it is.");
      if ("why" in fixed) return why.replaceChildren(...whyNoFix(fixed.why, fixed.yaml));
      // The button is about to go, and the keyboard needs somewhere to be.
      byId("findings-summary").focus({ preventScroll: true });
      this.editor.replace(fixed.text);
      toast("Applied.", () => this.editor.undo());
    });
  }
}
