// The tab Terminal: a session of the shell with no lesson.
import type { Desk, Work } from "./desk";
import { byId, download, onClick } from "./dom";
import type { Engine } from "./engine";
import type { Session } from "./protocol";
import { builtIn, versions } from "./scenarios";
import { shelve } from "./shelf";
import { stored } from "./stored";
import { Task } from "./task";
import { toast } from "./toast";

const EMPTY = "seed: 0\n";
const EXAMPLE = `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: web:v1
      ports:
        - containerPort: 8080
      livenessProbe:
        httpGet: {path: /healthz, port: 8080}
`;

function shelveCommands({ log }: Work): void {
  shelve("commands.txt", log.map((entry) => ("line" in entry ? entry.line : `rewind to ${entry.wind}`)).join("\n"));
}

const fresh: Work = { start: EMPTY, kubernetes: null, log: [], files: { "web.yaml": EXAMPLE } };
const work = stored("terminal", fresh, (theirs) => {
  shelveCommands(theirs);
  for (const [name, text] of Object.entries(theirs.files)) if (text !== work.files[name]) shelve(name, text);
});

export class Cluster {
  readonly #start = byId<HTMLSelectElement>("start");
  readonly #version = byId<HTMLSelectElement>("shell-version");

  constructor(
    readonly desk: Desk,
    toSandbox: (scenario: string) => void,
  ) {
    this.#start.append(new Option("an empty cluster", EMPTY));
    this.#start.append(...Array.from(builtIn, ([name, text]) => new Option(name, text)));
    this.#version.append(new Option("default", ""), ...versions.map((version) => new Option(version)));
    this.#start.addEventListener("change", () => this.#restart(this.#start.value));
    this.#version.addEventListener("change", () => {
      work.kubernetes = this.#version.value || null;
      this.show();
    });
    onClick("restart-session", () => this.#restart(work.start));

    const task = new Task("session-status", "Writing");
    const offer = (id: string, job: (engine: Engine, session: Session) => Promise<void>): void =>
      onClick(id, () => task.start((engine) => job(engine, work)));
    offer("save-session", async (engine, session) => {
      download("session.yaml", "application/yaml", await engine.ask("sessionScenario", { session, showValues: false }));
    });
    offer("session-to-sandbox", async (engine, session) => {
      toSandbox(await engine.ask("sessionScenario", { session, showValues: true }));
    });
    offer("save-session-picture", async (engine, session) => {
      const picture = await engine.ask("sessionPicture", { session });
      if (picture) download("session.svg", "image/svg+xml", picture);
      else toast("There is nothing to draw until a pod has been made and time has passed.");
    });
  }

  show(): void {
    this.#start.value = work.start;
    this.#version.value = work.kubernetes ?? "";
    this.desk.open(work);
  }

  #restart(start: string): void {
    const before = { start: work.start, log: work.log };
    const change = (session: typeof before): void => {
      shelveCommands(work);
      Object.assign(work, session);
      this.show();
    };
    change({ start, log: [] });
    if (start !== EMPTY) this.desk.runAtEnd("kubectl get all");
    if (before.log.length) toast("The session has begun anew.", () => change(before));
  }
}
