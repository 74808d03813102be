// The editor of manifests, with mistakes at their lines.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Diagnostic } from "./protocol";
import { MANIFEST_FILE } from "./runs";

export class Editor {
  readonly #view: EditorView;

  constructor(parent: HTMLElement, doc: string, onChange: (text: string) => void) {
    const extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      yaml(),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Manifests" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
    ];
    this.#view = new EditorView({ parent, doc, extensions });
  }

  /** As one step that can be undone. */
  replace(text: string): void {
    const { doc } = this.#view.state;
    if (text !== doc.toString()) this.#view.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }

  mark(diagnostics: Diagnostic[]): void {
    const { state } = this.#view;
    const marks = diagnostics.flatMap(({ severity, message, help, file, line }) => {
      if (file !== MANIFEST_FILE || !line) return [];
      const { from, to, text } = state.doc.line(Math.min(line, state.doc.lines));
      const margin = text.length - text.trimStart().length;
      const level = severity === "note" ? ("info" as const) : severity;
      return [{ from: from + margin, to, severity: level, message: help ? `${message}: ${help}` : message }];
    });
    this.#view.dispatch(setDiagnostics(state, marks));
  }
}
