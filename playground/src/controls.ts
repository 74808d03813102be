// Controls for one container's probes and app, and for the version. Each stands for a flag of the command.
import { byId, make } from "./dom";
import type { Container, Header, Probe, ProbeKey } from "./protocol";
import type { Changes } from "./state";

const PROBES: ProbeKey[] = ["startupProbe", "livenessProbe", "readinessProbe"];
/** Each field with the ends of its slider. */
const FIELDS: [string, number, number][] = [
  ["initialDelaySeconds", 0, 120],
  ["periodSeconds", 1, 60],
  ["timeoutSeconds", 1, 30],
  ["failureThreshold", 1, 60],
  ["successThreshold", 1, 10],
];
const EFFECTS = ["hang", "fail", "pause", "refuse"];
const LONGEST_START = 180;
const LONGEST_FAULT = 300;

interface Subject {
  label: string;
  /** What comes before a field in `--set`. */
  target: string;
  container: Container;
  app: Header["specs"][number]["apps"][number];
}

function subjectsOf(header: Header): Subject[] {
  const byName = new Map<string, Subject>();
  for (const { kind, namespace, name, pod, apps } of header.specs) {
    for (const [index, container] of pod.containers.entries()) {
      const target = `${kind}/${namespace}/${name}/${container.name}.`;
      const subject = { label: `${name}/${container.name}`, target, container, app: apps[index] ?? {} };
      if (!byName.has(target)) byName.set(target, subject);
    }
  }
  const all = [...byName.values()];
  if (all.length === 1 && all[0]) all[0].target = "";
  const regular = all.filter(({ container }) => container.role === "regular");
  return [...regular, ...all.filter(({ container }) => container.role === "sidecar")];
}

function row(label: string, ...controls: (Node | string)[]): HTMLElement {
  return make("label", { className: "control" }, make("span", {}, label), ...controls);
}

function slider(
  label: string,
  name: string,
  ends: [number, number],
  value: number,
  onInput: (value: number) => void,
): HTMLElement {
  const input = make("input", { type: "range", name, min: `${ends[0]}`, max: `${Math.max(ends[1], value)}` });
  const output = make("output", {}, `${value}`);
  input.value = `${value}`;
  input.addEventListener("input", () => {
    output.value = input.value;
    onInput(input.valueAsNumber);
  });
  return row(label, input, output);
}

function menu(
  label: string,
  name: string,
  choices: string[],
  value: string,
  onChange: (value: string) => void,
): HTMLElement {
  const select = make("select", { name, onchange: () => onChange(select.value) });
  select.append(...choices.map((choice) => new Option(choice)));
  select.value = value;
  return row(label, select);
}

/** Of a duration as a trace has it, such as `1m30s`. Of a range it is the least. */
function secondsOf(text = ""): number {
  const units: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };
  const parts = Array.from(`${text}`.split("..")[0]?.matchAll(/([\d.]+)(ms|[smhd])/g) ?? []);
  return Math.round(parts.reduce((sum, [, number, unit]) => sum + Number(number) * (units[unit ?? "s"] ?? 1), 0));
}

export class Controls {
  #chosen = "";
  #shown: { header: Header; duration: number; changes: Changes } | null = null;
  /** They are made anew from the next run. While one is being moved, they must stay. */
  isStale = true;

  constructor(
    readonly versions: string[],
    readonly onChange: () => void,
  ) {}

  show(header: Header, duration: number, changes: Changes): void {
    this.#shown = { header, duration, changes };
    if (this.isStale) this.#draw();
    this.isStale = false;
  }

  #set(field: string, value: string | number | null): void {
    const set = this.#shown?.changes.set ?? {};
    if (value === null) delete set[field];
    else set[field] = `${value}`;
    this.onChange();
  }

  #draw(): void {
    if (!this.#shown) return;
    const { header, duration, changes } = this.#shown;
    const subjects = subjectsOf(header);
    const subject = subjects.find(({ label }) => label === this.#chosen) ?? subjects[0];
    const version = menu("Kubernetes", "kubernetes", this.versions, header.settings.version, (value) => {
      changes.kubernetes = value;
      this.onChange();
    });
    const parts: HTMLElement[] = [version];
    if (subject && subjects.length > 1) {
      const choose = (label: string): void => {
        this.#chosen = label;
        this.#draw();
      };
      parts.push(
        menu(
          "Container",
          "container",
          subjects.map(({ label }) => label),
          subject.label,
          choose,
        ),
      );
    }
    if (subject)
      parts.push(this.#app(subject, duration, changes), ...PROBES.map((key) => this.#probe(subject, key, changes)));
    const holder = byId("controls");
    const focused = holder.contains(document.activeElement) ? document.activeElement?.getAttribute("name") : null;
    holder.replaceChildren(...parts);
    if (focused) holder.querySelector<HTMLElement>(`[name="${focused}"]`)?.focus();
  }

  #app({ target, app }: Subject, duration: number, changes: Changes): HTMLElement {
    const [, effect, after, lasts] =
      changes.set[`${target}faults`]?.match(/effect: (\w+), after: (\d+)s(?:, for: (\d+)s)?/) ?? [];
    const own = app.faults?.length && !effect ? "as written" : "none";
    const fault = { effect: effect ?? own, after: Number(after ?? 60), lasts: Number(lasts ?? 0) };
    const change = (fields: Partial<typeof fault>): void => {
      Object.assign(fault, fields);
      timing.hidden = !EFFECTS.includes(fault.effect);
      const written = `[{effect: ${fault.effect}, after: ${fault.after}s${fault.lasts ? `, for: ${fault.lasts}s` : ""}}]`;
      this.#set(`${target}faults`, timing.hidden ? (fault.effect === "none" ? "[]" : null) : written);
    };
    const timing = make(
      "div",
      { hidden: !effect },
      slider("seconds after each start", "after", [0, Math.min(duration, LONGEST_FAULT)], fault.after, (after) =>
        change({ after }),
      ),
      slider("lasts (0: for good)", "lasts", [0, LONGEST_FAULT], fault.lasts, (lasts) => change({ lasts })),
    );
    return make(
      "fieldset",
      {},
      make("legend", {}, "The app"),
      slider("seconds to start", "startup", [0, LONGEST_START], secondsOf(app.startup), (value) =>
        this.#set(`${target}startup`, `${value}s`),
      ),
      menu("fault", "fault", [...new Set([own, "none", ...EFFECTS])], fault.effect, (effect) => change({ effect })),
      timing,
    );
  }

  #probe({ target, container }: Subject, key: ProbeKey, changes: Changes): HTMLElement {
    const probe = container[key];
    const toggle = make("input", { type: "checkbox", name: key, checked: Boolean(probe) });
    toggle.addEventListener("change", () => {
      const wasToggled = `${target}${key}` in changes.set;
      for (const field of Object.keys(changes.set)) if (field.startsWith(`${target}${key}`)) delete changes.set[field];
      const asked = PROBES.map((other) => container[other]?.httpGet?.port).find((port) => typeof port === "number");
      const added = `{httpGet: {port: ${asked ?? container.ports?.[0]?.containerPort ?? 8080}}}`;
      this.isStale = true;
      this.#set(`${target}${key}`, wasToggled ? null : toggle.checked ? added : "null");
    });
    const fields = probe ? this.#fields(`${target}${key}`, key, probe) : [];
    return make("fieldset", {}, make("legend", {}, make("label", {}, toggle, ` ${key}`)), ...fields);
  }

  #fields(path: string, key: ProbeKey, probe: Probe): HTMLElement[] {
    const own = FIELDS.filter(([field]) => field !== "successThreshold" || key === "readinessProbe");
    const rows = own.map(([field, ...ends]) =>
      slider(field, `${key}.${field}`, ends, probe[field] ?? 0, (value) => this.#set(`${path}.${field}`, value)),
    );
    for (const handler of ["httpGet", "tcpSocket", "grpc"] as const) {
      const value = probe[handler]?.port;
      if (value === undefined) continue;
      const input = make("input", { name: `${key}.port`, value: `${value}`, size: 6, autocomplete: "off" });
      input.addEventListener("input", () => this.#set(`${path}.${handler}.port`, input.value.trim() || null));
      rows.push(row("port", input));
    }
    return rows;
  }
}
