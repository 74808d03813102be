// Holds controls, and carries their edits out on a text, one at a time.
import type { Engine } from "./engine";
import type { Edit } from "./protocol";
import { runOf } from "./scenarios";
import { Task } from "./task";

export interface Tuned {
  read(): string;
  /** `earlier` is what the edited field held. */
  write(text: string, edit: Edit, earlier: unknown): void;
  /** The controls for the text as it is, or null until they are known. */
  controls(): HTMLElement[] | null;
}

export class Tuner {
  /** The last edit of each field that has not been carried out. */
  readonly #pending = new Map<string, Edit>();
  readonly #task: Task;
  #isHeld = false;

  constructor(
    readonly holder: HTMLElement,
    statusId: string,
    readonly tuned: Tuned,
  ) {
    this.#task = new Task(statusId, "Editing", () => {
      this.#pending.clear();
      this.draw();
    });
    holder.addEventListener("pointerdown", ({ target }) => {
      this.#isHeld = target instanceof HTMLInputElement && target.type === "range";
    });
    holder.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement) target.dataset.shown = target.value;
    });
    const release = (): void => {
      if (!this.#isHeld) return;
      this.#isHeld = false;
      // A tap moves a slider only after the finger has left.
      setTimeout(() => this.draw(), 100);
    };
    window.addEventListener("pointerup", release);
    window.addEventListener("touchend", release);
  }

  readonly edit = (edit: Edit): void => {
    this.#pending.set(`${edit.target} ${edit.path}`, edit);
    this.#task.start((engine) => this.#carryOut(engine));
  };

  async #carryOut(engine: Engine): Promise<void> {
    for (const [field, edit] of this.#pending) {
      const old = this.tuned.read();
      const { text, earlier } = await engine.ask("edit", { run: runOf(old), ...edit });
      if (old !== this.tuned.read()) return this.#carryOut(engine);
      if (this.#pending.get(field) === edit) this.#pending.delete(field);
      this.tuned.write(text, edit, earlier);
    }
  }

  /** A control that is being moved must stay, so then this waits. */
  draw(): void {
    const controls = this.#isHeld || this.#pending.size ? null : this.tuned.controls();
    if (!controls) return;
    const focused = this.holder.contains(document.activeElement) ? document.activeElement : null;
    // What is half typed into a field is not in the text yet.
    const typed = focused instanceof HTMLInputElement && focused.type === "text" ? focused.value : null;
    const name = focused?.getAttribute("name");
    if (typed !== null && typed !== focused?.getAttribute("data-shown")) return;
    this.holder.replaceChildren(...controls);
    for (const field of this.holder.querySelectorAll("input")) field.dataset.shown = field.value;
    this.holder.querySelector<HTMLElement>(`[name="${name}"]`)?.focus({ preventScroll: true });
  }
}
