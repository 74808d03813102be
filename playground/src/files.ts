// Text that is dropped on the page, or chosen as a file.
import { byId } from "./dom";
import { checkSize } from "./scenarios";
import { toast } from "./toast";

function read(file: File): Promise<string> {
  checkSize(file.size);
  // Unlike `file.text()`, this goes by a byte-order mark.
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

/** Each file's name, and its text. */
export type Opened = [string, string][];

/** As the documents of one file. */
export function joined(files: Opened): string {
  return files.map(([, text]) => text).join("\n---\n");
}

/** Gives `take` the files that are dropped anywhere on the page, or chosen. */
export function acceptFiles(take: (files: Opened) => void): void {
  const offer = async (list: FileList | null): Promise<void> => {
    const files = Array.from(list ?? []);
    try {
      const opened = files.map(async (file): Promise<Opened[number]> => [file.name, await read(file)]);
      if (files.length) take(await Promise.all(opened));
    } catch (error) {
      toast(error instanceof Error ? error.message : "That file cannot be read.");
    }
  };
  const chooser = byId<HTMLInputElement>("chooser");
  chooser.addEventListener("change", () => {
    void offer(chooser.files);
    chooser.value = "";
  });
  for (const each of document.querySelectorAll(".choose")) each.addEventListener("click", () => chooser.click());
  // Otherwise the browser would leave the page for the file.
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") void offer(event.dataTransfer.files);
  };
  window.addEventListener("dragover", onDrag, { capture: true });
  window.addEventListener("drop", onDrag, { capture: true });
}
