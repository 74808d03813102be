// Reads the lessons out of docs/course.md, so that the playground and the manual have one course.
import { marked } from "marked";

/** @param {string} text */
const keepingUnits = (text) => text.replaceAll(/(?<=\d)\s(?=s\b)/g, "\u00A0");
/** @param {string} markdown */
const html = (markdown) =>
  marked.parse(
    keepingUnits(markdown)
      .replaceAll(/!\[.*\]\(.*\)/g, "")
      .trim(),
    { async: false },
  );
/** @param {string} markdown */
const inline = (markdown) => marked.parseInline(keepingUnits(markdown).trim(), { async: false });

/**
 * @param {string} block
 * @returns {import("./src/protocol").Step[]}
 */
function stepsOf(block = "") {
  const commands = block.split(/^\$ /m).slice(1);
  return commands.map((command) => {
    const [typed = "", ...output] = command.split("\n");
    const [line = "", hint = ""] = typed.split("  # ");
    return { line, hint, output: output.join("\n").trim() };
  });
}

const SESSION = "```shell-session\\n(.*?)```\\n+";
/** A title, a scene, files, a session that is given, choices, the student's session, and the answer. */
const LESSON = new RegExp(
  `^([^\\n]*)\\n(.*?)(?:\`\`\`yaml.*?\`\`\`\\n+)*(?:${SESSION})?((?:- [A-Z]\\. [^\\n]*\\n)+)\\n${SESSION}\\*\\*([A-Z])\\.\\*\\*(.*)`,
  "s",
);

/**
 * @param {string} section
 * @param {string} track
 * @param {[string, string][]} files All that the course has.
 * @returns {import("./src/protocol").Lesson}
 */
function lessonOf(section, track, files) {
  const [, title, story = "", given, choices = "", steps, right = "", rest = ""] = LESSON.exec(section) ?? [];
  const [, scene = "", question] = /^(.*[.?]\s)?(.*\?)$/s.exec(story.trim()) ?? [];
  const [opening, ...all] = [...stepsOf(given), ...stepsOf(steps)];
  const [, seed, scenario = null] = /^podsim shell (?:--seed (\d+)|(\S+))$/.exec(opening?.line ?? "") ?? [];
  if (!title || !question || !(seed || scenario)) throw new Error(`This lesson lacks a part: ${section.slice(0, 80)}`);
  const [answer = "", controls = ""] = rest.split("Try other values of");
  const givenCount = Math.max(0, stepsOf(given).length - 1);
  return {
    slug: title
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
    track,
    title,
    scene: html(scene),
    question: inline(question),
    scenario,
    seed: Number(seed ?? 0),
    files: Object.fromEntries(files.filter(([name]) => all.some(({ line }) => line.includes(name)))),
    given: all.slice(0, givenCount),
    choices: Array.from(choices.matchAll(/^- [A-Z]\. (.*)/gm), ([, choice = ""]) => choice),
    right: right.charCodeAt(0) - "A".charCodeAt(0),
    steps: all.slice(givenCount),
    answer: html(answer),
    controls: Array.from(controls.matchAll(/`(.*?)`/g), ([, field = ""]) => field),
  };
}

/**
 * @param {string} course
 * @returns {import("./src/protocol").Lesson[]}
 */
export function lessonsOf(course) {
  /** @type {[string, string][]} */
  const files = Array.from(course.matchAll(/```yaml\n# (\S+)\n(.*?)```/gs), ([, name = "", text = ""]) => [name, text]);
  return course.split(/^## /m).flatMap((track) => {
    const [heading = "", ...sections] = track.split(/^### /m);
    return sections.map((section) => lessonOf(section, heading.split("\n")[0] ?? "", files));
  });
}
