// What kubectl has printed of a broken pod, and what `diagnose` makes of it.
import { button, byId } from "./dom";
import { linkedOf } from "./link";
import type { Diagnosis, Fitted } from "./protocol";
import { DIAGNOSIS_WIDTH, reportOf } from "./report";
import type { Results } from "./results";
import { checkSize, runOf, withoutClaims } from "./scenarios";
import { shelve } from "./shelf";
import { stored } from "./stored";
import { Task } from "./task";
import { copy, toast } from "./toast";

/** A pause in typing, after which the text is diagnosed. */
const PAUSE_MS = 250;
export const PASTE_FILE = "paste.txt";

const kept = stored("paste", { text: "" }, (theirs) => shelve(PASTE_FILE, theirs.text));

export class Broken {
  readonly #paste = byId<HTMLTextAreaElement>("paste");
  readonly #task = new Task("diagnose-status", "Simulating the explanations");
  #address = "";
  #isShown = false;
  #timer = 0;

  constructor(
    readonly results: Results,
    readonly toSandbox: (scenario: string) => void,
  ) {
    this.#paste.value = kept.text;
    this.#paste.addEventListener("input", () => {
      [kept.text, this.#address] = [this.#paste.value, ""];
      this.#clear();
      this.#timer = window.setTimeout(() => this.show(), PAUSE_MS);
    });
  }

  show(): void {
    this.#isShown = true;
    this.#clear();
    this.#task.start(async (engine) => {
      const { text } = kept;
      checkSize(text.length);
      if (!text.trim()) return;
      const diagnosis = await engine.ask("diagnose", { paste: text });
      if (text === kept.text && this.#isShown) this.#tell(diagnosis);
    });
  }

  hide(): void {
    this.#isShown = false;
    clearTimeout(this.#timer);
  }

  /** In place of the paste, which one undo brings back. */
  open(text: string): void {
    const before = kept.text;
    shelve(PASTE_FILE, before);
    [kept.text, this.#paste.value, this.#address] = [text, text, ""];
    if (this.#isShown) this.show();
    if (before.trim()) toast("This has replaced your paste.", () => this.open(before));
  }

  #clear(): void {
    clearTimeout(this.#timer);
    this.results.clear();
    byId("observed").hidden = true;
    for (const id of ["diagnosis", "diagnosis-buttons"]) byId(id).replaceChildren();
  }

  #tell({ report, fitted, observed }: Diagnosis): void {
    byId("diagnosis").replaceChildren(reportOf(report, DIAGNOSIS_WIDTH));
    const patches = report.match(/(?<=^ +)kubectl .*\bpatch .*/gm) ?? [];
    const buttons = patches.map((patch, index) =>
      button(patches.length > 1 ? `Copy patch ${index + 1}` : "Copy the patch", () => copy(patch), "primary"),
    );
    buttons.push(button("Copy the diagnosis", () => copy(report)));
    if (fitted) buttons.push(button("Open it in the Sandbox", () => this.toSandbox(withoutClaims(fitted.text))));
    byId("diagnosis-buttons").replaceChildren(...buttons);
    const picture = byId<HTMLImageElement>("observed");
    picture.hidden = !observed;
    if (observed) picture.src = `data:image/svg+xml,${encodeURIComponent(observed)}`;
    if (fitted) this.#draw(fitted);
  }

  /** The run that is told, saved and linked to is the one that kubectl showed. */
  #draw({ text, fixes, duration }: Fitted): void {
    const own = { ...runOf(text, "scenario.yaml"), title: "as it is", duration };
    const fixed = { ...own, text: withoutClaims(text), title: "with the fix", set: fixes };
    const address = {
      read: (): string => this.#address,
      write: (text: string): void => {
        this.#address = text;
      },
    };
    const link = (): ReturnType<typeof linkedOf> => linkedOf(withoutClaims(text));
    this.results.show({ runs: fixes.length ? [own, fixed] : [own], own, otherFile: "fixed.yaml", link }, address);
  }
}
