// The state of one tab as a link. It lies after the `#`, which a browser sends to no server.
import { fromBase64 } from "./dom";
import { type Engine, Refusal } from "./engine";
import type { Run } from "./protocol";
import { checkSize, MANIFEST_FILE } from "./runs";
import { type Changes, freshState, type State, state, TABS } from "./state";

const PREFIX = "#state=";

/** It never has the paste, nor a prediction. */
type Linked = Partial<Pick<State, "lesson" | "manifest" | "requirements" | "fitted" | "pinned">> &
  Pick<State, "tab" | "address"> & { changes: Changes };

async function textOf(run: Pick<Run, "file" | "text">, showValues: boolean, engine: Engine): Promise<string> {
  const plain = { ...run, title: "", set: [], kubernetes: null, duration: null };
  return showValues ? run.text : engine.ask("scenario", { run: plain, showValues });
}

export async function makeLink(showValues: boolean, engine: Engine): Promise<string> {
  const { tab, address, pinned } = state;
  const linked: Linked = { tab, address, changes: state.changes[tab] };
  if (tab === "learn") linked.lesson = state.lesson;
  if (tab === "broken") linked.fitted = state.fitted;
  else linked.pinned = pinned && { ...pinned, text: await textOf(pinned, showValues, engine) };
  if (tab === "manifest") {
    linked.manifest = await textOf({ file: MANIFEST_FILE, text: state.manifest }, showValues, engine);
    linked.requirements = state.requirements;
  }
  const packed = new Blob([JSON.stringify(linked)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  return location.href.split("#")[0] + PREFIX + btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

async function unpack(base64: string): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      // It may have a pinned run's text too.
      checkSize(size / 2);
      output.enqueue(chunk);
    },
  });
  const stream = fromBase64(decodeURIComponent(base64)).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream.pipeThrough(limit)).text();
}

/** Only the fields that have the type of those in `model`. The engine checks the rest. */
function like<T extends object>(model: T, given: unknown): Partial<T> {
  const fields = Object.entries(given ?? {});
  const fits = ([key, value]: [string, unknown]): boolean => {
    const usual = model[key as keyof T];
    return Object.hasOwn(model, key) && (usual === null || (value !== null && typeof value === typeof usual));
  };
  return Object.fromEntries(fields.filter(fits)) as Partial<T>;
}

export function hasLink(): boolean {
  return location.hash.startsWith(PREFIX);
}

/** Takes the address's link into the state, and out of the address, so that a reload keeps later edits. */
export async function openLink(): Promise<void> {
  const base64 = location.hash.slice(PREFIX.length);
  history.replaceState(null, "", location.href.split("#")[0]);
  const linked = await unpack(base64)
    .then(JSON.parse)
    .catch(() => null);
  const tab = TABS.find((each) => each === linked?.tab);
  if (!tab) throw new Refusal("error: this link is cut short, too large, or not the playground's.");
  const { lesson, manifest, requirements, fitted, pinned, address } = state;
  const fresh = freshState();
  Object.assign(state, like({ lesson, manifest, requirements, address }, linked), { tab, isRevealed: true });
  state.changes[tab] = { ...fresh.changes[tab], ...like(fresh.changes[tab], linked.changes) };
  state.pinned = tab === "broken" ? pinned : (linked.pinned ?? null);
  state.fitted = tab === "broken" && Array.isArray(linked.fitted?.fixes) ? linked.fitted : fitted;
}
