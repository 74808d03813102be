// Work that is done again whenever its input changes. It shows its progress, and can be cancelled.
import { button, byId, make } from "./dom";
import { Cancelled, Engine } from "./engine";
import { withoutFlags } from "./report";

/** Work that has taken longer than this is shown, and is given up when its input changes. */
const NOTICEABLE_MS = 300;

type Job = (engine: Engine) => Promise<void>;

export class Task {
  readonly #engine = new Engine();
  readonly #status: HTMLElement;
  #next: Job | null = null;
  #began: number | null = null;

  constructor(
    statusId: string,
    readonly doing: string,
    readonly onFailure: (error: unknown) => void = () => {},
  ) {
    this.#status = byId(statusId);
  }

  /** Of the jobs that arrive while one is under way, only the last is done. */
  start(job: Job): void {
    this.#next = job;
    if (this.#began === null) void this.#work();
    else if (performance.now() - this.#began > NOTICEABLE_MS) this.#engine.stop();
  }

  /** Drops what is under way, and what it has said. */
  clear(): void {
    this.start(async () => {});
  }

  async #work(): Promise<void> {
    for (let job = this.#next; job; job = this.#next) {
      this.#next = null;
      this.#began = performance.now();
      const timer = setTimeout(() => this.#showProgress(), NOTICEABLE_MS);
      try {
        await job(this.#engine);
        this.#status.replaceChildren();
      } catch (error) {
        if (!this.#next) this.#showFailure(error, job);
      }
      clearTimeout(timer);
    }
    this.#began = null;
  }

  #showProgress(): void {
    if (this.#next) {
      this.#engine.stop();
      return;
    }
    const cancel = button("Cancel", () => this.#engine.stop());
    this.#status.replaceChildren(make("progress", { ariaLabel: this.doing }), ` ${this.doing}\u2026 `, cancel);
  }

  #showFailure(error: unknown, job: Job): void {
    if (error instanceof Cancelled) {
      const retry = button("Try again", () => this.start(job));
      this.#status.replaceChildren("It was cancelled. ", retry);
    } else {
      const message = withoutFlags(error instanceof Error ? error.message : `${error}`);
      this.#status.replaceChildren(make("pre", { className: "refusal" }, message));
    }
    this.onFailure(error);
  }
}
