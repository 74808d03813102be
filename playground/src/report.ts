// The commands' text is for a terminal. Here its paragraphs flow to the window's width, and name no flag.
import { make } from "./dom";

/** The widths at which the commands break their prose. */
export const STORY_WIDTH = 110;
export const DIAGNOSIS_WIDTH = 100;

/** What a paragraph hangs from: its indentation, and a time or a heading if it has one. */
const LEAD = /^(?: *\S[^ ]{0,11}(?: out)? {2,}| *)/;
const YAML_LINE = /^ *(- |[a-z]+[A-Z]\w*:|(port|path|name|exec|command):)/;

const ADVICE_ON_FLAGS: [RegExp, string][] = [
  [/ \(--(set|with) .*\)$/gm, ""],
  [/[;:] --(kubernetes|of|show-values) [^\n]*?(?=\.?$|\. |\))/gm, ""],
  [/ -o table has the ranges\.| or --set(?= says)| \| podsim (diagnose|check) -$/gm, ""],
  [/shorten --duration.*/g, "give the scenario a shorter `duration`"],
  [/try --set replicas=3, or --only/g, "try fewer replicas"],
  [/(?<=^unmet .*)--/gm, ""],
];
const REPLAY = /^ *replay: podsim .*\n/gm;

export function withoutFlags(text: string): string {
  return ADVICE_ON_FLAGS.reduce((rest, [advice, instead]) => rest.replaceAll(advice, instead), text);
}

function continues(lead: string, previous: string, line: string, width: number): boolean {
  const [, margin = "", word = ""] = /^( *)(\S*)/.exec(line) ?? [];
  const hadNoRoom = previous.length <= width && previous.length + 1 + word.length > width;
  const mayGoOn = lead !== "" || !previous.endsWith(".");
  return hadNoRoom && mayGoOn && margin.length === lead.length && !YAML_LINE.test(line);
}

/** Each paragraph is one line of text, with its indentation, so that it is copied as one. */
export function reportOf(text: string, width: number): DocumentFragment {
  const paragraphs: { lead: string; text: string }[] = [];
  let previous = "";
  for (const line of text.replaceAll(REPLAY, "").trimEnd().split("\n")) {
    const last = paragraphs.at(-1);
    if (last && continues(last.lead, previous, line, width)) last.text += ` ${line.trimStart()}`;
    else paragraphs.push({ lead: LEAD.exec(line)?.[0] ?? "", text: line });
    previous = line;
  }
  const report = document.createDocumentFragment();
  for (const { lead, text } of paragraphs) {
    const paragraph = make("div", { className: "paragraph" }, withoutFlags(text) || make("br"));
    paragraph.style.setProperty("--lead", `${lead.length}ch`);
    report.append(paragraph);
  }
  return report;
}
