// Puts the engine, the scripts and the styles into one file. `playground/build` runs it.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipAsync } from "@gfx/zopfli";
import { build } from "esbuild";
import { lessonsOf } from "./course.mjs";

const WASM = "target/wasm/wasm32-unknown-unknown/playground/podsim_playground.wasm";
const OUT = "target/playground/index.html";

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8");
/** @param {string} name */
const ofPage = (name) => read(`src/view/page/${name}`);

/**
 * @param {string} entry
 * @param {string} [generated] The module that src/generated.d.ts describes.
 */
async function bundle(entry, generated = "") {
  /** @type {import("esbuild").Plugin} */
  const plugin = {
    name: "generated",
    setup(builder) {
      builder.onResolve({ filter: /^generated$/ }, ({ path }) => ({ path, namespace: "generated" }));
      builder.onLoad({ filter: /./, namespace: "generated" }, () => ({ contents: generated }));
    },
  };
  const options = { entryPoints: [`playground/src/${entry}`], bundle: true, minify: true, plugins: [plugin] };
  const { outputFiles } = await build({ ...options, write: false });
  return outputFiles.map((file) => file.text).join("");
}

/** The editor's licence asks that its notice go with it. */
function notices() {
  const scopes = ["@codemirror", "@lezer"].map((scope) => `playground/node_modules/${scope}`);
  const texts = scopes.flatMap((scope) => readdirSync(scope).map((name) => read(`${scope}/${name}/LICENSE`)));
  const holders = new Set(texts.flatMap((text) => text.match(/^Copyright.*/gm) ?? []));
  return `CodeMirror and Lezer:\n${[...holders].join("\n")}\n\n${texts[0]?.replace(/^Copyright.*\n\n/m, "")}`;
}

const scripts = ["lookup.js", "timeline.js", "panels.js", "player.js"].map(ofPage).join("");
const generated = `
  export function showRun(data, address, signal) {\n${scripts}\n}
  export const playerHtml = ${JSON.stringify(ofPage("player.html"))};
  export const workerScript = ${JSON.stringify(await bundle("worker.ts"))};
  export const lessons = ${JSON.stringify(lessonsOf(read("docs/course.md")))};`;
/** @type {Record<string, string>} */
const parts = {
  STYLE: ofPage("page.css") + read("playground/src/playground.css"),
  SCRIPT: await bundle("main.ts", generated),
  // Zopfli's gzip is a twentieth smaller than zlib's.
  ENGINE: Buffer.from(await gzipAsync(readFileSync(WASM), { numiterations: 3 })).toString("base64"),
  NOTICES: notices(),
};
mkdirSync("target/playground", { recursive: true });
writeFileSync(
  OUT,
  read("playground/src/index.html").replaceAll(/\/\*([A-Z]+)\*\//g, (_, name) => parts[name] ?? ""),
);
console.log(`Wrote ${OUT}`);
