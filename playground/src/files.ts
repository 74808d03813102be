// Text that is dropped on the page, or chosen as a file.
import { byId } from "./dom";
import { checkSize } from "./runs";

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

/** Gives `take` the texts of the files that reach this panel or its chooser. */
export function acceptFiles(panelId: string, chooserId: string, take: (texts: () => Promise<string[]>) => void): void {
  const chooser = byId<HTMLInputElement>(chooserId);
  const offer = (list: FileList | null): void => {
    const files = Array.from(list ?? []);
    if (files.length) take(() => Promise.all(files.map(read)));
  };
  chooser.addEventListener("change", () => {
    offer(chooser.files);
    chooser.value = "";
  });
  // Anywhere else the browser would leave the page for the file.
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop" && !byId(panelId).hidden) offer(event.dataTransfer.files);
  };
  window.addEventListener("dragover", onDrag, { capture: true });
  window.addEventListener("drop", onDrag, { capture: true });
}
