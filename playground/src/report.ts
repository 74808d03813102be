// The commands' text is broken into lines for a terminal. Here its paragraphs flow to the window's width.
import { byId, make } from "./dom";

/** The widths at which the commands break their prose. */
export const STORY_WIDTH = 110;
export const DIAGNOSIS_WIDTH = 100;

/** What a paragraph hangs from: its indentation, and a time or a heading if it has one. */
const LEAD = /^(?: *\S[^ ]{0,11}(?: out)? {2,}| *)/;

function continues(lead: string, previous: string, line: string, width: number): boolean {
  const [, margin = "", word = ""] = /^( *)(\S*)/.exec(line) ?? [];
  const hadNoRoom = previous.length <= width && previous.length + 1 + word.length > width;
  return hadNoRoom && lead !== "" && margin.length === lead.length;
}

/** The element's text stays that of the command, for whoever copies it. */
export function showReport(id: string, text: string, width: number): void {
  const paragraphs = document.createDocumentFragment();
  let [lead, previous, body] = ["", "", make("span")];
  for (const line of text.split(/(?<=\n)/)) {
    if (continues(lead, previous, line, width)) {
      body.append(line);
    } else {
      lead = LEAD.exec(line)?.[0] ?? "";
      body = make("span", {}, line.slice(lead.length));
      paragraphs.append(make("span", { className: "paragraph" }, make("span", {}, lead), body));
    }
    previous = line.trimEnd();
  }
  byId(id).replaceChildren(paragraphs);
}
