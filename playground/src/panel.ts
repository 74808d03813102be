// Every control of the Sandbox, in groups. A narrow screen shows one group at a time, just above the timeline.
import { appControls, menu, PROBES, probeControls, slider } from "./controls";
import { button, make } from "./dom";
import type { Edit, Subject, Survey } from "./protocol";
import { versions } from "./scenarios";

const GROUPS = ["App", "Startup", "Liveness", "Readiness", "Run"];

export interface Choices {
  subject: string;
  only: string | null;
  /** Unticked probes as they were written, by `removedKey`. */
  removed: Record<string, unknown>;
}

let chosenGroup = 0;

export function removedKey(target: string | null, probe: string | undefined): string {
  return `${target} ${probe}`;
}

function runControls({ version, duration }: Survey, onEdit: (edit: Edit) => void): HTMLElement {
  const set = (path: string[], value: string): void => onEdit({ target: null, path, value });
  return make(
    "fieldset",
    {},
    make("legend", {}, "The run"),
    menu("Kubernetes", "kubernetes", versions, version, (value) => set(["kubelet", "version"], value)),
    slider("minutes", "duration", [1, 60], duration / 60, (minutes) => set(["duration"], `${minutes}m`)),
  );
}

function withTabs(groups: HTMLElement[]): HTMLElement[] {
  const choose = (chosen: number): void => {
    chosenGroup = chosen;
    for (const [index, group] of groups.entries()) group.classList.toggle("unchosen", index !== chosenGroup);
    for (const [index, tab] of tabs.entries()) tab.ariaPressed = `${index === chosenGroup}`;
  };
  const tabs = GROUPS.map((name, index) =>
    Object.assign(
      button(name, () => choose(index)),
      { name },
    ),
  );
  choose(chosenGroup);
  return [make("div", { className: "groups" }, ...tabs), ...groups];
}

export function panelOf(
  survey: Survey,
  choices: Choices,
  onEdit: (edit: Edit) => void,
  onChoose: (subject: Subject, isAlone: boolean) => void,
): HTMLElement[] {
  const { subjects } = survey;
  const subject = subjects.find(({ target }) => target === choices.subject) ?? subjects[0];
  if (!subject) return [runControls(survey, onEdit)];
  const options = subjects.map(({ label, target }) => new Option(label, target));
  const containers = menu("Container", "container", options, subject.target, (chosen) =>
    onChoose(subjects.find(({ target }) => target === chosen) ?? subject, choices.only !== null),
  );
  const alone = make("input", { type: "checkbox", name: "alone", checked: choices.only !== null });
  alone.addEventListener("change", () => onChoose(subject, alone.checked));
  const hasOtherWorkloads = subjects.some(({ workload }) => workload !== subject.workload);
  const probes = PROBES.map((key) =>
    probeControls(subject, key, choices.removed[removedKey(subject.target, key)], onEdit),
  );
  return [
    ...(subjects.length > 1 ? [containers] : []),
    ...(hasOtherWorkloads ? [make("label", {}, alone, " Run its workload alone")] : []),
    ...withTabs([appControls(subject, onEdit), ...probes, runControls(survey, onEdit)]),
  ];
}
