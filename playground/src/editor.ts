// The editor of YAML, with mistakes at their lines. Its history is the page's one undo.
import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { type ChangeSpec, EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Diagnostic } from "./protocol";

/** Only what differs, so that the cursor and the marks stay where they are. */
function changeBetween(old: string, text: string): ChangeSpec {
  const shortest = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === text[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}

export class Editor {
  readonly #view: EditorView;

  /** `onChange` is also told whether the user typed the change. */
  constructor(
    parent: HTMLElement,
    readonly onChange: (text: string, isTyped: boolean) => void,
  ) {
    this.#view = new EditorView({ parent });
  }

  /** Begins on another file, with a history of its own. */
  open(name: string, doc: string): void {
    const extensions = [
      lineNumbers(),
      lintGutter(),
      highlightActiveLine(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      yaml(),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        const isTyped = transactions.some((each) => each.isUserEvent("input") || each.isUserEvent("delete"));
        if (docChanged) this.onChange(state.doc.toString(), isTyped);
      }),
    ];
    this.#view.setState(EditorState.create({ doc, extensions }));
  }

  /** As one step that can be undone. The moves of one slider make a single step, if they are `joined`. */
  replace(text: string, step: "apart" | "joined" = "apart"): void {
    const { state } = this.#view;
    const [old, next] = [state.doc.toString(), state.toText(text).toString()];
    const annotations = step === "apart" ? isolateHistory.of("full") : [];
    if (next !== old) this.#view.dispatch({ changes: changeBetween(old, next), annotations });
  }

  /** Returns whether there was anything to undo. */
  undo(): boolean {
    return undo(this.#view);
  }

  redo(): void {
    redo(this.#view);
  }

  goTo(line: number): void {
    const { doc } = this.#view.state;
    const anchor = doc.line(Math.min(line, doc.lines)).from;
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.#view.focus();
  }

  mark(diagnostics: Diagnostic[]): void {
    const { state } = this.#view;
    const marks = diagnostics.flatMap(({ severity, message, line }) => {
      if (!line) return [];
      const { from, to, text } = state.doc.line(Math.min(line, state.doc.lines));
      const margin = text.length - text.trimStart().length;
      return [{ from: from + margin, to, severity: severity === "note" ? ("info" as const) : severity, message }];
    });
    this.#view.dispatch(setDiagnostics(state, marks));
  }
}
