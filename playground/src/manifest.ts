// The user's own manifests: the editor, and what `check` finds in them.
import { byId, make } from "./dom";
import { Editor } from "./editor";
import { acceptFiles } from "./files";
import type { Diagnostic, Requirements, Run } from "./protocol";
import { STORY_WIDTH, showReport } from "./report";
import { noChanges, state } from "./state";
import { Task } from "./task";

/** A pause in typing, after which the text is run. */
const PAUSE_MS = 250;
const REQUIREMENTS: (keyof Requirements)[] = ["startup", "stall", "restartWithin"];

export class ManifestPanel {
  readonly #makeEditor: () => Editor;
  #made: Editor | null = null;
  readonly #checking = new Task("check-status", "Checking the probes");
  #timer = 0;

  /** `onEdit` is called when the text has changed, and `onRequire` when a requirement has. */
  constructor(onEdit: () => void, onRequire: () => void) {
    const onChange = (text: string): void => {
      if (text === state.manifest) return;
      state.manifest = text;
      this.forget();
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(onEdit, PAUSE_MS);
    };
    this.#makeEditor = () => new Editor(byId("editor"), state.manifest, onChange);
    const opening = new Task("manifest-status", "Reading");
    acceptFiles("manifest", "manifest-file", (texts) =>
      opening.start(async () => {
        this.#editor.replace((await texts()).join("\n---\n"));
        state.changes.manifest = noChanges();
      }),
    );
    for (const name of REQUIREMENTS) {
      const input = byId<HTMLInputElement>(`require-${name}`);
      input.addEventListener("input", () => {
        state.requirements[name] = input.valueAsNumber >= 0 ? input.valueAsNumber : null;
        onRequire();
      });
    }
  }

  /** It is made when it is first needed, so that it does not hold up the first timeline. */
  get #editor(): Editor {
    this.#made ??= this.#makeEditor();
    return this.#made;
  }

  show(): void {
    this.#editor.replace(state.manifest);
    for (const name of REQUIREMENTS)
      byId<HTMLInputElement>(`require-${name}`).value = `${state.requirements[name] ?? ""}`;
  }

  mark(diagnostics: Diagnostic[]): void {
    this.#editor.mark(diagnostics);
  }

  /** A fix is of one text, and would undo whatever has been typed since. */
  forget(): void {
    this.#checking.clear();
    byId("fixes").replaceChildren();
    byId("check-report").textContent = "";
  }

  /** `check` tries apps of its own, so it takes only the settings of probes. */
  check(run: Run, warnings: Diagnostic[]): void {
    const set = run.set.filter((setting) => /^[^=]*Probe[.=]/.test(setting));
    this.#checking.start(async (engine) => {
      const { report, diagnostics, fixes } = await engine.ask("check", { ...state.requirements, run: { ...run, set } });
      if (run.text !== state.manifest) return;
      showReport("check-report", report, STORY_WIDTH);
      this.mark([...warnings, ...diagnostics]);
      const button = ({ title, text }: (typeof fixes)[number]): HTMLElement =>
        make("button", { className: "primary", onclick: () => this.#apply(text) }, title);
      byId("fixes").replaceChildren(...fixes.map(button));
    });
  }

  #apply(text: string): void {
    this.#editor.replace(text);
    // The button is about to go, and the keyboard needs somewhere to be.
    byId("check").focus();
  }
}
