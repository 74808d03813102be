// The files of a session of the shell, one of which is open in an editor.
import { button, byId, download, onClick } from "./dom";
import { Editor } from "./editor";
import type { Texts } from "./protocol";
import { shelve } from "./shelf";

export class Folder {
  #files: Texts = {};
  #name = "";
  #editor: Editor | null = null;

  constructor() {
    onClick("new-file", () => {
      const name = prompt("What is the new file's name?", "pod.yaml")?.trim();
      if (name && Object.hasOwn(this.#files, name)) this.#open(name);
      else if (name) this.put(name, "");
    });
    onClick("save-file", () => download(this.#name, "application/yaml", this.#files[this.#name] ?? ""));
  }

  /** From now on, what is typed or written goes into `files`. */
  show(files: Texts): void {
    this.#files = files;
    this.#open(Object.keys(files).at(-1) ?? "");
  }

  /** Those that a command may read: any that it names, or all if it names the folder. */
  namedIn(line: string): Texts {
    const namesFolder = /[ =]\.\/?(\s|$)/.test(line);
    return Object.fromEntries(Object.entries(this.#files).filter(([name]) => namesFolder || line.includes(name)));
  }

  put(name: string, text: string): void {
    const old = this.namedIn(name)[name];
    if (typeof old === "string" && old !== text) shelve(name, old);
    if (name === this.#name) this.#editor?.replace(text);
    // A file may be called `__proto__`.
    Object.defineProperty(this.#files, name, { value: text, enumerable: true, writable: true, configurable: true });
    if (name !== this.#name) this.#open(name);
  }

  #open(name: string): void {
    this.#name = name;
    const tabs = Object.keys(this.#files).map((each) => {
      const tab = button(each, () => {
        this.#open(each);
        byId("file-tabs").querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
      });
      return Object.assign(tab, { ariaPressed: `${each === name}` });
    });
    byId("file-tabs").replaceChildren(...tabs);
    for (const id of ["file-tabs", "file-editor", "save-file"]) byId(id).hidden = !name;
    if (!name) return;
    // It is made when it is first needed, so that it does not hold up the first timeline.
    this.#editor ??= new Editor(byId("file-editor"), (text) => {
      this.#files[this.#name] = text;
    });
    this.#editor.open(name, this.#files[name] ?? "");
  }
}
