// Controls for a container's probes and app. They have no state: each shows a field of the text, and asks to edit it.
import { make } from "./dom";
import type { Edit, Probe, ProbeKey, Subject } from "./protocol";
import { secondsOf } from "./scenarios";

export const PROBES: ProbeKey[] = ["startupProbe", "livenessProbe", "readinessProbe"];
/** Each field with the ends of its slider. */
const FIELDS: Record<string, [number, number]> = {
  initialDelaySeconds: [0, 120],
  periodSeconds: [1, 60],
  timeoutSeconds: [1, 30],
  failureThreshold: [1, 60],
  successThreshold: [1, 10],
};
const EFFECTS = ["hang", "fail", "pause", "refuse"];
const LONGEST_START = 180;
const LONGEST_FAULT = 300;

type OnEdit = (edit: Edit) => void;

function row(label: string, ...controls: (Node | string)[]): HTMLElement {
  return make("label", { className: "control" }, make("span", {}, label), ...controls);
}

export function slider(
  label: string,
  name: string,
  [least, most]: [number, number],
  value: number,
  onInput: (value: number) => void,
): HTMLElement {
  const input = make("input", { type: "range", name, min: `${least}`, max: `${Math.max(most, Math.ceil(value))}` });
  const output = make("output", {}, `${Math.round(value * 10) / 10}`);
  input.value = `${value}`;
  input.addEventListener("input", () => {
    output.value = input.value;
    onInput(input.valueAsNumber);
  });
  return row(label, input, output);
}

export function menu(
  label: string,
  name: string,
  choices: (string | HTMLOptionElement)[],
  value: string,
  onChange: (value: string) => void,
): HTMLElement {
  const select = make("select", { name, onchange: () => onChange(select.value) });
  select.append(...choices.map((choice) => (typeof choice === "string" ? new Option(choice) : choice)));
  select.value = value;
  return row(label, select);
}

/** `field` is `startup`, or one of a probe, such as `livenessProbe.periodSeconds`. */
export function fieldSlider({ target, container, app }: Subject, field: string, onEdit: OnEdit): HTMLElement {
  const path = field.split(".");
  const [probe, key] = path;
  if (!key) {
    const onInput = (seconds: number): void => onEdit({ target, path, value: `${seconds}s` });
    return slider("seconds to start", field, [0, LONGEST_START], secondsOf(app.startup), onInput);
  }
  const value = container[probe as ProbeKey]?.[key] ?? 0;
  return slider(key, field, FIELDS[key] ?? [0, 1], value, (value) => onEdit({ target, path, value }));
}

/** Faults that these controls could not have written are left as they are, until another is chosen. */
export function appControls(subject: Subject, onEdit: OnEdit): HTMLElement {
  const faults = subject.app.faults ?? [];
  const { effect = "none", after, for: lasts, ...rest } = faults[0] ?? {};
  const isSimple = faults.length === 1 && EFFECTS.includes(effect) && after && Object.keys(rest).length === 0;
  const fault = isSimple
    ? { effect, after: secondsOf(after), lasts: secondsOf(lasts) }
    : { effect: faults.length ? "as written" : "none", after: 60, lasts: 0 };
  const change = (fields: Partial<typeof fault>): void => {
    const { effect, after, lasts } = Object.assign(fault, fields);
    const written = { effect, after: `${after}s`, ...(lasts ? { for: `${lasts}s` } : {}) };
    onEdit({ target: subject.target, path: ["faults"], value: effect === "none" ? [] : [written] });
  };
  const timing = [
    slider("seconds after each start", "after", [0, LONGEST_FAULT], fault.after, (after) => change({ after })),
    slider("lasts (0: for good)", "lasts", [0, LONGEST_FAULT], fault.lasts, (lasts) => change({ lasts })),
  ];
  const hasNarrowerFaults = subject.app.overrides?.some((override) => override.faults?.length);
  const none = new Option(hasNarrowerFaults ? "only in its overrides" : "none", "none");
  const effects = [none, ...EFFECTS, ...(fault.effect === "as written" ? [fault.effect] : [])];
  return make(
    "fieldset",
    {},
    make("legend", {}, "The app"),
    fieldSlider(subject, "startup", onEdit),
    menu("fault", "fault", effects, fault.effect, (effect) => change({ effect })),
    ...(isSimple ? timing : []),
  );
}

function portControls(target: string, key: ProbeKey, probe: Probe, onEdit: OnEdit): HTMLElement[] {
  return (["httpGet", "tcpSocket", "grpc"] as const).flatMap((handler) => {
    const port = probe[handler]?.port;
    const input = make("input", { name: `${key}.port`, value: `${port}`, size: 6, autocomplete: "off" });
    input.addEventListener("change", () => {
      const typed = input.value.trim();
      onEdit({ target, path: [key, handler, "port"], value: /^\d+$/.test(typed) ? Number(typed) : typed });
    });
    return port === undefined ? [] : [row("port", input)];
  });
}

/** `removed` is the probe as it was written, if it has been unticked. */
export function probeControls(subject: Subject, key: ProbeKey, removed: unknown, onEdit: OnEdit): HTMLElement {
  const { target, container } = subject;
  const probe = container[key];
  const toggle = make("input", { type: "checkbox", name: key, checked: Boolean(probe) });
  toggle.addEventListener("change", () => {
    const asked = PROBES.map((other) => container[other]?.httpGet?.port).find((port) => port !== undefined);
    const added = { httpGet: { port: asked ?? container.ports?.[0]?.containerPort ?? 8080 } };
    onEdit({ target, path: [key], value: toggle.checked ? (removed ?? added) : null });
  });
  const fields = Object.keys(FIELDS).filter((field) => field !== "successThreshold" || key === "readinessProbe");
  const sliders = fields.map((field) => fieldSlider(subject, `${key}.${field}`, onEdit));
  const rows = probe ? [...sliders, ...portControls(target, key, probe, onEdit)] : [];
  return make("fieldset", {}, make("legend", {}, make("label", {}, toggle, ` ${key}`)), ...rows);
}
