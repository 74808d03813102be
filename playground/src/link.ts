// Links to a lesson, and to a run. All that they hold lies after the `#`, which a browser sends to no server.
import { fromBase64 } from "./dom";
import { type Engine, Refusal } from "./engine";
import type { Requirements, Run } from "./protocol";
import { builtIn, checkSize, runOf, withoutClaims } from "./scenarios";

const RUN = "#state=";
const LESSON = "#lesson=";

/** What the Sandbox shows. It never has a paste, nor a prediction. */
export interface Linked {
  manifest: string;
  /** The container that the controls are of. */
  subject: string;
  /** The one workload that is run, if not all are. */
  only: string | null;
  requirements: Requirements;
  pinned: Run | null;
  /** The player's moment and picks. */
  address: string;
}

export function linkedOf(manifest: string): Linked {
  const requirements = { startup: null, stall: null, restartWithin: null };
  return { manifest, subject: "", only: null, requirements, pinned: null, address: "" };
}

function pageAddress(): string {
  return location.href.split("#")[0] ?? "";
}

export function lessonLink(slug: string): string {
  return pageAddress() + LESSON + slug;
}

export async function runLink(linked: Linked, showValues: boolean, engine: Engine): Promise<string> {
  const textOf = async (text: string): Promise<string> =>
    showValues ? text : engine.ask("scenario", { run: runOf(text), showValues });
  const pinned = linked.pinned && { ...linked.pinned, text: await textOf(linked.pinned.text) };
  const json = JSON.stringify({ ...linked, manifest: await textOf(linked.manifest), pinned });
  const packed = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  return pageAddress() + RUN + btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

async function unpack(base64: string): Promise<string> {
  let text = "";
  const write = (chunk: string): void => {
    text += chunk;
    // It may have a pinned run's text too.
    checkSize(text.length / 2);
  };
  const stream = fromBase64(decodeURIComponent(base64)).stream().pipeThrough(new DecompressionStream("deflate"));
  await stream.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  return text;
}

/** Only the fields that have the type of those in `model`. The engine checks the rest. */
function like<T extends object>(model: T, given: unknown): T {
  const fits = ([key, value]: [string, unknown]): boolean => {
    const usual = model[key as keyof T];
    return Object.hasOwn(model, key) && (usual === null || (value !== null && typeof value === typeof usual));
  };
  return { ...model, ...Object.fromEntries(Object.entries(given ?? {}).filter(fits)) };
}

/** A link may also name a built-in or a fitted scenario, and have settings beside its text, which go into that. */
async function readRun(base64: string, engine: Engine): Promise<Linked> {
  const given = await unpack(base64)
    .then(JSON.parse)
    .catch(() => null);
  const text = given?.manifest ?? builtIn.get(given?.lesson) ?? withoutClaims(`${given?.fitted?.text ?? ""}`);
  if (!text || typeof text !== "string") {
    throw new Refusal("error: this link is cut short, too large, or of something that the playground does not have.");
  }
  const set = Object.entries(given.changes?.set ?? {}).map(([field, value]) => `${field}=${value}`);
  const run = { ...runOf(text), set, kubernetes: given.changes?.kubernetes };
  const manifest = set.length || run.kubernetes ? await engine.ask("scenario", { run, showValues: true }) : text;
  return like(linkedOf(""), { ...given, manifest });
}

export function hasLink(): boolean {
  return location.hash.startsWith(RUN) || location.hash.startsWith(LESSON);
}

/** Takes the link out of the address, so that a reload keeps later edits. */
export async function takeLink(engine: Engine): Promise<Linked | { slug: string }> {
  const { hash } = location;
  history.replaceState(null, "", pageAddress());
  return hash.startsWith(LESSON) ? { slug: hash.slice(LESSON.length) } : readRun(hash.slice(RUN.length), engine);
}
