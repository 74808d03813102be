// podsim in a worker, which can be stopped at any moment.
import { workerScript } from "generated";
import { byId, fromBase64 } from "./dom";
import type { Diagnostic, Requests } from "./protocol";

const unpacked = fromBase64(byId("engine").textContent ?? "")
  .stream()
  .pipeThrough(new DecompressionStream("gzip"));
const compiled = WebAssembly.compileStreaming(
  new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }),
);
const workerUrl = URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" }));

const idleWorkers: Worker[] = [];

/** The input has a mistake, or is past a limit. */
export class Refusal extends Error {
  constructor(
    report: string,
    readonly diagnostics: Diagnostic[] = [],
  ) {
    super(report);
  }
}

export class Cancelled extends Error {}

/** It takes one request at a time. */
export class Engine {
  #worker: Worker | null = null;
  #fail: ((error: Error) => void) | null = null;

  async ask<Kind extends keyof Requests>(ask: Kind, fields: Requests[Kind][0]): Promise<Requests[Kind][1]> {
    const module = await compiled;
    this.#worker ??= idleWorkers.pop() ?? null;
    if (!this.#worker) {
      this.#worker = new Worker(workerUrl);
      this.#worker.postMessage(module);
    }
    const worker = this.#worker;
    const text = await new Promise<string>((resolve, reject) => {
      this.#fail = reject;
      worker.onmessage = (event) => resolve(event.data);
      worker.onerror = (event) => {
        event.preventDefault();
        this.stop(new Refusal(`error: the engine has stopped, perhaps for lack of memory (${event.message})`));
      };
      worker.postMessage(JSON.stringify({ ask, ...fields }));
    });
    const { answer, refusal } = JSON.parse(text);
    if (refusal) throw new Refusal(refusal.report, refusal.diagnostics);
    return answer;
  }

  /** Leaves its worker to the next engine that needs one. */
  release(): void {
    if (this.#worker) idleWorkers.push(this.#worker);
    this.#worker = null;
  }

  stop(why: Error = new Cancelled()): void {
    this.#worker?.terminate();
    this.#worker = null;
    this.#fail?.(why);
  }
}
