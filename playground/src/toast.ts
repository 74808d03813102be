// A passing word that something has been done, with a way to take it back.
import { button, byId } from "./dom";

const SHOWN_MS = 3000;
const SHOWN_WITH_UNDO_MS = 12_000;

let timer = 0;

export function hideToast(): void {
  byId("toast").replaceChildren();
}

export function toast(message: string, undo?: () => void): void {
  const takeBack = (): void => {
    hideToast();
    undo?.();
  };
  byId("toast").replaceChildren(message, ...(undo ? [button("Undo", takeBack)] : []));
  clearTimeout(timer);
  timer = window.setTimeout(hideToast, undo ? SHOWN_WITH_UNDO_MS : SHOWN_MS);
}

/** Where the browser refuses, the text is shown for the user to copy. */
export async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  } catch {
    const field = byId<HTMLTextAreaElement>("uncopied-text");
    field.value = text;
    byId<HTMLDialogElement>("uncopied").showModal();
    field.select();
  }
}
