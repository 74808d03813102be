// The user's own manifests. The text is the only state: controls and fixes edit it, and all else is read from it.
import { Checker } from "./checker";
import { byId, onClick } from "./dom";
import { Editor } from "./editor";
import { type Linked, linkedOf } from "./link";
import { panelOf, removedKey } from "./panel";
import type { Edit, Run, Subject, Survey } from "./protocol";
import { REST_MS, type Results } from "./results";
import { builtIn, MANIFEST_FILE, runOf } from "./scenarios";
import { shelve } from "./shelf";
import { stored } from "./stored";
import { Task } from "./task";
import { toast } from "./toast";
import { Tuner } from "./tuner";

/** A pause in typing, after which the text is run. */
const PAUSE_MS = 250;
const EXAMPLE = `# Paste or drop your own manifests in place of this.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: web:v1
          ports: [{containerPort: 8080}]
          livenessProbe:
            httpGet: {path: /healthz, port: 8080}
---
# How the app behaves. The controls write this too.
apps:
  app: {startup: 45s}
`;

function shelveText(text: string): void {
  if (text !== EXAMPLE && !Array.from(builtIn.values()).includes(text)) shelve(MANIFEST_FILE, text);
}

/** The text has a key of its own, so that a tab that only looks at a run does not overwrite another's edits. */
const kept = stored("manifest", { text: EXAMPLE }, (theirs) => shelveText(theirs.text));
const { manifest: _, ...fresh } = linkedOf("");
const choices = stored("sandbox", { ...fresh, removed: {} as Record<string, unknown> });

export class Sandbox {
  readonly #editor = new Editor(byId("editor"), (text, isTyped) => this.#take(text, isTyped));
  readonly #checker = new Checker(choices, kept, this.#editor, (subject) => this.#choose(subject, true));
  readonly #reading = new Task("read-status", "Reading", (error) => this.#refuse(error));
  readonly #tuner = new Tuner(byId("controls"), "edit-status", {
    read: () => kept.text,
    write: (text, edit, earlier) => this.#tune(text, edit, earlier),
    controls: () => this.#survey && panelOf(this.#survey, choices, this.#tuner.edit, this.#choose),
  });
  /** Of the text as it is, or null until that has been read. */
  #survey: Survey | null = null;
  #isShown = false;
  #isTuning = false;
  #timer = 0;

  constructor(readonly results: Results) {
    this.#editor.open("Manifests", kept.text);
    onClick("undo", () => this.#editor.undo() || toast("There is nothing to undo since the page was loaded."));
    onClick("redo", () => this.#editor.redo());
    onClick("pin", () => {
      choices.pinned = choices.pinned ? null : { ...this.#run(), title: "pinned" };
      this.#draw();
    });
    const examples = byId<HTMLSelectElement>("examples");
    examples.append(...Array.from(builtIn.keys(), (name) => new Option(name)));
    examples.addEventListener("change", () => {
      this.open(linkedOf(builtIn.get(examples.value) ?? EXAMPLE));
      examples.selectedIndex = 0;
    });
  }

  show(): void {
    this.#isShown = true;
    this.#checker.showRequirements();
    this.#read();
  }

  hide(): void {
    this.#isShown = false;
    clearTimeout(this.#timer);
  }

  /** In place of what is there, which one undo brings back. */
  open({ manifest, ...rest }: Linked): void {
    const [text, before] = [kept.text, { ...choices }];
    const change = (text: string, to: typeof choices): void => {
      if (text !== kept.text) shelveText(kept.text);
      Object.assign(choices, to);
      this.results.clear();
      this.#editor.replace(text);
      if (this.#isShown) this.show();
    };
    change(manifest, { ...rest, removed: {} });
    if (text !== kept.text && text !== EXAMPLE) toast("This has replaced your text.", () => change(text, before));
  }

  #tune(text: string, { target, path, value }: Edit, earlier: unknown): void {
    if (value === null) choices.removed[removedKey(target, path[0])] = earlier;
    this.#isTuning = true;
    this.#editor.replace(text, path.length === 1 && path[0]?.endsWith("Probe") ? "apart" : "joined");
    this.#isTuning = false;
  }

  #take(text: string, isTyped: boolean): void {
    kept.text = text;
    if (!this.#isShown) return;
    if (!isTyped) {
      this.#read(!this.#isTuning);
      return;
    }
    this.#outdate();
    this.#timer = window.setTimeout(() => this.#read(), PAUSE_MS);
  }

  #outdate(): void {
    clearTimeout(this.#timer);
    this.#survey = null;
    this.results.outdate();
    this.#checker.outdate();
  }

  #read(hasPanels = true): void {
    this.#outdate();
    this.#reading.start(async (engine) => {
      const { text } = kept;
      if (!text.trim()) return this.#refuse(null);
      const survey = await engine.ask("survey", { run: runOf(text) });
      if (text !== kept.text || !this.#isShown) return;
      this.#survey = survey;
      if (!survey.subjects.some(({ workload }) => workload === choices.only)) choices.only = null;
      this.#draw(hasPanels);
      this.#timer = window.setTimeout(() => this.#checker.check(survey), hasPanels ? 0 : REST_MS);
    });
  }

  #refuse(error: unknown): void {
    if (!this.#isShown) return;
    this.results.clear();
    this.#checker.refuse(error);
    byId("tuning").hidden = true;
  }

  readonly #choose = ({ target, workload }: Subject, isAlone: boolean): void => {
    const hasOthers = this.#survey?.subjects.some((other) => other.workload !== workload);
    Object.assign(choices, { subject: target, only: isAlone && hasOthers ? workload : null });
    this.#draw();
  };

  #run(): Run {
    const run = runOf(kept.text);
    return { ...run, title: choices.only ?? (choices.pinned ? "as it is now" : run.title), only: choices.only };
  }

  #draw(hasPanels = true): void {
    if (!this.#survey) return;
    const own = this.#run();
    const link = (): Linked => {
      const { removed: _, ...rest } = choices;
      return { ...rest, manifest: kept.text };
    };
    const address = {
      read: (): string => choices.address,
      write(text: string): void {
        choices.address = text;
      },
    };
    byId("tuning").hidden = false;
    byId("pin").textContent = choices.pinned ? "Unpin" : "Pin this run, to compare";
    this.#tuner.draw();
    const runs = choices.pinned ? [choices.pinned, own] : [own];
    this.results.show({ runs, own, otherFile: "pinned.yaml", link }, address, hasPanels);
  }
}
