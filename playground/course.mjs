// Reads the lessons out of docs/course.md, so that the playground and the manual have one course.
import { marked } from "marked";

/**
 * A lesson is a heading with a command under it. What follows the command is its answer.
 * @param {string} course
 * @returns {import("./src/protocol").Lesson[]}
 */
export function lessonsOf(course) {
  const sections = course.split(/^### /m).slice(1);
  return sections.map((section) => {
    const parts = section.match(/^(?:\d+\. )?([^\n]*)\n.*?```console\n(\$ podsim \w+ (\S+).*?)```(.*?)(?:\n## |$)/s);
    const [, question, output, scenario, answer] = parts ?? [];
    if (!question || !output || !scenario) throw new Error(`This lesson has no command: ${section.slice(0, 80)}`);
    const withoutPictures = (answer ?? "").replaceAll(/!\[.*\]\(.*\)/g, "");
    return {
      question: question.replaceAll("`", ""),
      scenario,
      output: output.replace(/^\? \d\n/m, "").trim(),
      answer: marked.parse(withoutPictures, { async: false }),
    };
  });
}
