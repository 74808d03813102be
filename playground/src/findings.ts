// The list of what is wrong with a text. Each entry leads to its line and its workload, and may have a fix.
import { button, byId, make } from "./dom";
import type { Diagnostic, Finding, Severity, Subject } from "./protocol";
import { withoutFlags } from "./report";
import { copy } from "./toast";

const SEVERITIES: Severity[] = ["error", "warning", "note"];

export interface Ways {
  toLine(line: number): void;
  toWorkload(subject: Subject): void;
  /** `why` takes the reason, if the fix cannot be made. */
  fix(choice: unknown, why: HTMLElement): void;
}

export function findingOf({ severity, message, help, line }: Diagnostic): Finding {
  return { severity, line, message: withoutFlags(help ? `${message}: ${help}` : message) };
}

export function whyNoFix(why: string, yaml: string | undefined): HTMLElement[] {
  const reason = make("p", {}, `The text cannot be edited for you: ${why}.`);
  return yaml ? [reason, make("pre", {}, yaml), button("Copy the fix", () => copy(yaml))] : [reason];
}

function itemOf({ severity, message, line, target, fix }: Finding, subjects: Subject[], ways: Ways): HTMLElement {
  const subject =
    subjects.find((each) => each.target === target) ??
    subjects.find(({ workload }) => target?.startsWith(`${workload}/`));
  const why = make("div", { role: "status" });
  const item = make("li", { className: severity }, make("b", {}, severity), " ");
  if (line)
    item.append(
      button(`line ${line}`, () => ways.toLine(line), "link"),
      " ",
    );
  if (subject)
    item.append(
      button(subject.label, () => ways.toWorkload(subject), "link"),
      " ",
    );
  // The name of a figure is for the command's tables.
  item.append(
    message.replaceAll(/ \([a-z]+[A-Z]\w+\)/g, ""),
    " ",
    ...(fix ? [button(fix.title, () => ways.fix(fix.choice, why), "fix")] : []),
    why,
  );
  return item;
}

/** `isWhole` is false until the probes have been checked. */
export function showFindings(findings: Finding[], subjects: Subject[], ways: Ways, isWhole: boolean): void {
  const groups = SEVERITIES.map((severity) => findings.filter((each) => each.severity === severity));
  const counts = groups.flatMap(({ length, 0: first }) =>
    first ? [`${length} ${first.severity}${length > 1 ? "s" : ""}`] : [],
  );
  byId("findings").hidden = !isWhole && findings.length === 0;
  byId("findings").ariaBusy = null;
  byId("findings-summary").textContent = `Findings: ${counts.join(", ") || "none"}`;
  byId("findings-list").replaceChildren(...groups.flat().map((finding) => itemOf(finding, subjects, ways)));
}
