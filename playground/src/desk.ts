// A session of the shell: its terminal, its files, and a timeline that grows with it. Learn and Terminal share it.
import { byId, painted } from "./dom";
import type { Engine } from "./engine";
import { Folder } from "./folder";
import type { Entry, Reply, Session, Texts } from "./protocol";
import { checkSize } from "./scenarios";
import { Task } from "./task";
import { Terminal } from "./terminal";
import { clearTimeline, drawTimeline } from "./timeline";

/** All that is kept of a session. The replies follow from it. */
export interface Work extends Session {
  files: Texts;
}

/** A line to run, or a moment to wind to. */
type Order = { line: string; isAtEnd: boolean } | { wind: number };

function sessionOf({ start, kubernetes }: Session, log: Entry[]): Session {
  return { start, kubernetes, log };
}

/** Winding leaves no mark until a command follows it. */
function withoutLastWind(log: Entry[]): Entry[] {
  return "wind" in (log.at(-1) ?? {}) ? log.slice(0, -1) : log;
}

export class Desk {
  readonly folder = new Folder();
  readonly #terminal = new Terminal(
    (line) => this.#order({ line, isAtEnd: this.#isAtEnd }),
    (line) => this.#complete(line),
  );
  readonly #shell = new Task("shell-status", "Running", () => this.#orders.splice(0));
  readonly #charting = new Task("chart-status", "Drawing", clearTimeline);
  #work: Work | null = null;
  #onChange: (replies: Reply[]) => void = () => {};
  /** One for each entry of the log, or null until the log has been played. */
  #replies: Reply[] | null = null;
  #scripted: string[] = [];
  #orders: Order[] = [];
  #clock = 0;
  #isAtEnd = false;

  /** What podsim adds to the replies of the `scripted` lines is left out, since a lesson tells that itself. */
  open(work: Work, scripted: string[] = [], onChange: (replies: Reply[]) => void = () => {}): void {
    this.close();
    [this.#work, this.#scripted, this.#onChange] = [work, scripted, onChange];
    this.#terminal.keep(0);
    this.folder.show(work.files);
    this.replay();
  }

  close(): void {
    [this.#work, this.#orders] = [null, []];
    clearTimeline();
  }

  /** Plays the log anew, as when the scenario that it begins with has changed. */
  replay(): void {
    const start = this.#work?.start ?? "";
    byId("source-text").textContent = start;
    byId("source").hidden = !start.includes("manifests:");
    byId("warm").hidden = !/^warm: true/m.test(start);
    this.#replies = null;
    this.#shell.start((engine) => this.#catchUp(engine));
  }

  /** Runs a line at the end of the session, wherever the playhead is. */
  runAtEnd(line: string): void {
    this.#isAtEnd = true;
    this.#terminal.enter(line);
    this.#isAtEnd = false;
  }

  #order(order: Order): void {
    if ("wind" in order && "wind" in (this.#orders.slice(1).at(-1) ?? {})) this.#orders.pop();
    this.#orders.push(order);
    this.#shell.start((engine) => this.#catchUp(engine));
  }

  #complete(line: string): void {
    const work = this.#work;
    if (!work) return;
    this.#shell.start(async (engine) => {
      await this.#catchUp(engine);
      const session = sessionOf(work, work.log);
      const { kept, words } = await engine.ask("complete", { session, line, files: Object.keys(work.files) });
      this.#terminal.complete(line, kept, words);
    });
  }

  /** An entry joins the log only once it has been answered, so one that is cancelled leaves none. */
  async #catchUp(engine: Engine): Promise<void> {
    for (let work = this.#work; work && (!this.#replies || this.#orders.length); work = this.#work) {
      const order = this.#replies ? this.#orders[0] : undefined;
      const log = order ? this.#logWith(work.log, order) : work.log;
      const [session, from] = [sessionOf(work, log), order ? log.length - 1 : 0];
      const { replies, clock } = await engine.ask("replies", { session, from });
      if (work !== this.#work || session.start !== work.start) continue;
      if (order) this.#orders.shift();
      [work.log, this.#clock] = [log, clock];
      this.#replies = [...(this.#replies ?? []).slice(0, from), ...replies];
      if (order) for (const file of Object.entries(replies[0]?.written ?? {})) this.folder.put(...file);
      this.#print(log.slice(from), replies, from);
      if (!order || "line" in order) this.#chart(work);
      this.#onChange(this.#replies);
    }
  }

  #logWith(log: Entry[], order: Order): Entry[] {
    if ("wind" in order) return [...withoutLastWind(log), order];
    const files = this.folder.namedIn(order.line);
    checkSize(Object.values(files).join("").length);
    return [...(order.isAtEnd ? withoutLastWind(log) : log), { line: order.line, files }];
  }

  #print(entries: Entry[], replies: Reply[], from: number): void {
    this.#terminal.keep(from);
    for (const [index, reply] of replies.entries()) {
      const entry = entries[index] as Entry;
      const isScripted = "line" in entry && this.#scripted.includes(entry.line);
      const pieces = reply.pieces.filter(([stream]) => !isScripted || stream !== "note");
      this.#terminal.add(entry, { ...reply, pieces });
    }
    this.#terminal.showClock(this.#clock);
    this.#terminal.scroll();
  }

  #chart(work: Work): void {
    this.#charting.start(async (engine) => {
      // The reply is read first, so the timeline does not compete with its painting.
      await painted();
      const page = await engine.ask("sessionChart", { session: sessionOf(work, work.log) });
      if (work !== this.#work) return;
      if (!page) return clearTimeline();
      let isDrawn = false;
      const write = (address: string): void => {
        const wind = Number(new URLSearchParams(address).get("t"));
        if (isDrawn && (wind !== this.#clock || this.#orders.length)) this.#order({ wind });
      };
      drawTimeline(byId("chart"), page, { read: () => `t=${this.#clock}`, write });
      isDrawn = true;
      // The rest of the caption is what the terminal has said already.
      for (const line of byId("caption").querySelectorAll("p")) line.hidden = !line.textContent?.endsWith(" failed.");
    });
  }
}
