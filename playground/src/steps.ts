// How far a session has followed a lesson's commands.
import type { Entry, Lesson, Reply } from "./protocol";
import { secondsOf } from "./scenarios";

export interface Followed {
  /** How many of the student's steps have been taken. */
  taken: number;
  /** Whether each of them printed what the lesson's answer speaks of. */
  isAsTold: boolean;
}

/** One spelling for the usual ways to type a command. */
function plainly(line: string): string {
  const words = line.replace(/\s#.*/, "").replaceAll(/['"]/g, "").trim().split(/\s+/);

  const spellings: Record<string, string> = { k: "kubectl", po: "pods", pod: "pods", "-w": "--watch" };
  return words.map((word) => (Object.hasOwn(spellings, word) ? spellings[word] : word)).join(" ");
}

/** Any sleep that is long enough will do. */
function isStep(typed: string, step: string): boolean {
  const [slept, asked] = [typed, step].map((line) => /^sleep ([\d.smh ]+)$/.exec(plainly(line))?.[1]);
  return slept && asked ? secondsOf(slept) >= secondsOf(asked) : plainly(typed) === plainly(step);
}

function printed({ pieces }: Reply): string {
  const texts = pieces.filter(([stream]) => stream !== "note").map(([, text]) => text);
  return texts.join("").replaceAll(/ +$/gm, "").trim();
}

export function follow(lesson: Lesson, log: Entry[], replies: Reply[]): Followed {
  const followed = { taken: 0, isAsTold: true };
  for (const [index, reply] of replies.entries()) {
    const [entry, step] = [log[index], lesson.steps[followed.taken]];
    if (index < lesson.given.length || !step || !entry || !("line" in entry)) continue;
    if (!isStep(entry.line, step.line)) continue;
    followed.taken++;
    followed.isAsTold &&= printed(reply) === step.output;
  }
  return followed;
}
