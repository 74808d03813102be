// Runs the engine off the page's thread. The first message is the compiled module, and each later one a request.

interface Exports {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
  answer(): number;
}

function answer(engine: Exports, request: string): string {
  const bytes = new TextEncoder().encode(request);
  // The memory may grow in any call, which detaches the views of it.
  const start = engine.buffer(bytes.length) >>> 0;
  new Uint8Array(engine.memory.buffer, start, bytes.length).set(bytes);
  const length = engine.answer() >>> 0;
  const answerStart = engine.buffer(length) >>> 0;
  return new TextDecoder().decode(new Uint8Array(engine.memory.buffer, answerStart, length));
}

self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>): void => {
  const engine = new WebAssembly.Instance(module).exports as unknown as Exports;
  self.onmessage = ({ data: request }: MessageEvent<string>): void => self.postMessage(answer(engine, request));
};
