// What a shell has printed, and the line that is being typed, with history and completion.
import { byId, make } from "./dom";
import type { Entry, Reply } from "./protocol";
import { reportOf, STORY_WIDTH } from "./report";
import { durationOf } from "./scenarios";
import { stored } from "./stored";

const MOST_REMEMBERED = 1000;
const TABLE = /^[A-Z][A-Z() -]* {2}[A-Z]/;

const typed = stored("history", { lines: [] as string[], draft: "" });

function promptAt(clock: number): string {
  return `[${durationOf(clock)}] $ `;
}

function pieceOf(line: string, [stream, text]: Reply["pieces"][number]): HTMLElement {
  const isStory = stream === "output" && /^\s*why\b/.test(line);
  const className = TABLE.test(text) ? "table" : stream;
  return make("pre", { className }, isStory ? reportOf(text, STORY_WIDTH) : text);
}

function sharedStart(words: string[]): string {
  const first = words[0] ?? "";
  const length = Array.from(first).findIndex((letter, index) => words.some((word) => word[index] !== letter));
  return length < 0 ? first : first.slice(0, length);
}

export class Terminal {
  readonly #screen = byId("screen");
  readonly #input = byId<HTMLInputElement>("line");
  /** How many lines back the arrows have gone. */
  #back = 0;

  constructor(
    readonly onLine: (line: string) => void,
    readonly onTab: (line: string) => void,
  ) {
    const input = this.#input;
    input.value = typed.draft;
    input.addEventListener("input", () => this.#setDraft(input.value));
    input.addEventListener("keydown", (event) => this.#press(event));
    input.addEventListener("paste", (event) => this.#paste(event));
    byId("prompt").addEventListener("submit", (event) => {
      event.preventDefault();
      const line = input.value;
      this.#setDraft("");
      this.enter(line);
    });
    // On a phone that would bring up the keyboard, which covers what the user means to read.
    this.#screen.addEventListener("pointerup", ({ pointerType }) => {
      if (pointerType === "mouse" && getSelection()?.isCollapsed) input.focus({ preventScroll: true });
    });
  }

  /** As if it had been typed. */
  enter(line: string): void {
    if (!line.trim()) return;
    if (line !== typed.lines.at(-1)) typed.lines = [...typed.lines, line].slice(-MOST_REMEMBERED);
    if (line.trim() === "clear") for (const entry of this.#screen.children) entry.toggleAttribute("hidden", true);
    else this.onLine(line);
  }

  #setDraft(text: string): void {
    typed.draft = text;
    this.#back = 0;
    if (this.#input.value !== text) this.#input.value = text;
    byId("completions").textContent = "";
  }

  #press(event: KeyboardEvent): void {
    const input = this.#input;
    if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      this.#back = Math.min(typed.lines.length, Math.max(0, this.#back + (event.key === "ArrowUp" ? 1 : -1)));
      input.value = this.#back ? (typed.lines.at(-this.#back) ?? "") : typed.draft;
    } else if (event.key === "Escape") {
      this.#setDraft("");
    } else if (event.key === "Tab" && !event.shiftKey && input.value) {
      this.onTab(input.value);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** Each whole line is run, and the rest stays to be typed on. */
  #paste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData("text") ?? "";
    if (!text.includes("\n")) return;
    event.preventDefault();
    const lines = (this.#input.value + text).replaceAll(/\\\r?\n/g, "").split(/\r?\n/);
    this.#setDraft(lines.pop() ?? "");
    for (const line of lines) this.enter(line);
  }

  /** Puts in as much as the words share, and lists them if there are several. */
  complete(line: string, kept: string, words: string[]): void {
    if (line !== this.#input.value || words.length === 0) return;
    this.#setDraft(kept + sharedStart(words));
    if (words.length > 1) byId("completions").textContent = words.join("  ");
  }

  showClock(clock: number): void {
    byId("prompt-clock").textContent = promptAt(clock);
  }

  /** Takes all but the first entries off the screen. */
  keep(count: number): void {
    while (this.#screen.children.length > count) this.#screen.lastChild?.remove();
  }

  add(entry: Entry, { began, pieces }: Reply): void {
    const line = "line" in entry ? entry.line : "kubectl get pods";
    const prompt = make("span", { className: "prompt" }, promptAt("wind" in entry ? entry.wind : began));
    const aside = "wind" in entry ? [make("span", { className: "note" }, "  # at the playhead")] : [];
    const command = make("pre", { className: "command" }, prompt, line, ...aside);
    this.#screen.append(make("div", {}, command, ...pieces.map((piece) => pieceOf(line, piece))));
  }

  /** To the end or, if the last reply is too long for the screen, to its beginning. */
  scroll(): void {
    const last = this.#screen.lastElementChild;
    if (last instanceof HTMLElement) this.#screen.scrollTop = last.offsetTop;
  }
}
