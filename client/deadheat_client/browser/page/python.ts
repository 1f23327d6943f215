// Downloads Pyodide and our packages, and starts the interpreter.
import type { loadPyodide, PyodideAPI } from "pyodide";
import { device } from "./device";
import { keepSnapshot, keptSnapshot } from "./snapshot";

type Download = keyof typeof DOWNLOADS;
type PyodideOptions = NonNullable<Parameters<typeof loadPyodide>[0]>;

interface Runtime {
  loadPyodide: typeof loadPyodide;
  createPyodideModule: PyodideOptions["createPyodideModule"];
  info: object;
}

export class DownloadError extends Error {}
export class UnsupportedError extends Error {}

const EMPTY_WASM_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
const SILENCE_MS = 30_000;
/** Under this name is kept the bundle that last started here, which the browser therefore has in its cache. */
const STARTED = "deadheat.started-bundle";
const RUNTIME = `${DOWNLOADS["pyodide.wasm"].name} ${DOWNLOADS["stdlib.zip"].name}`;

export function bundleUrl(name: string): string {
  return new URL(name, import.meta.url).href;
}

export async function loadPython(onProgress: (share: number) => void): Promise<PyodideAPI> {
  try {
    await WebAssembly.compile(EMPTY_WASM_MODULE);
  } catch (error) {
    throw new UnsupportedError(String(error));
  }
  const names = ["pyodide.wasm", "stdlib.zip", "packages.zip"] as const;
  const total = names.reduce((sum, name) => sum + DOWNLOADS[name].bytes, 0);
  let received = 0;
  const count = (bytes: number) => {
    received += bytes;
    onProgress(received / total);
  };
  // Counting a file's bytes means reading it twice, which only a real download is worth.
  const isCached = device.load(STARTED) === import.meta.url;
  const get = (file: Download) => (isCached ? request(file) : download(file, count));
  if (isCached) onProgress(1);
  const [runtime, wasm, stdlib, packages, snapshot] = await Promise.all([
    import(bundleUrl(DOWNLOADS["pyodide.js"].name)) as Promise<Runtime>,
    get("pyodide.wasm"),
    get("stdlib.zip"),
    get("packages.zip").then((response) => response.arrayBuffer()),
    keptSnapshot(RUNTIME),
    document.fonts.load('1em "JetBrains Mono"'),
    document.fonts.load('bold 1em "JetBrains Mono"'),
  ]).catch((error) => Promise.reject(failureOf(error)));
  const files = { "pyodide.asm.wasm": wasm, "python_stdlib.zip": stdlib };
  const pyodide = await boot(runtime, files, snapshot ? { _loadSnapshot: snapshot } : { _makeSnapshot: true }).catch(
    async (error) => {
      await keepSnapshot(RUNTIME, undefined);
      throw error;
    },
  );
  if (!snapshot) {
    pyodide.runPython("import _warm_up");
    keepSnapshot(RUNTIME, pyodide.makeMemorySnapshot());
  }
  pyodide.FS.writeFile("/packages.zip", new Uint8Array(packages));
  // Without a new seed, each visit would repeat the random numbers of the one that made the snapshot.
  pyodide.runPython("import random, _warm_up; random.seed(); _warm_up.install('/packages.zip')");
  device.store(STARTED, import.meta.url);
  return pyodide;
}

/** A browser that is too old cannot read Pyodide's JavaScript or compile its WebAssembly. The rest is the network's. */
function failureOf(error: unknown): Error {
  device.store(STARTED, "");
  const isTooOld = error instanceof SyntaxError || error instanceof WebAssembly.CompileError;
  return isTooOld ? new UnsupportedError(String(error)) : new DownloadError(String(error));
}

async function request(file: Download, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(bundleUrl(DOWNLOADS[file].name), { signal });
  if (!response.ok) throw new Error(`${file}: HTTP ${response.status}`);
  return response;
}

/** Resolves once the whole body has come. It is the browser's own response, so compiled code is cached with it. */
async function download(file: Download, count: (bytes: number) => void): Promise<Response> {
  const abort = new AbortController();
  let watchdog = setTimeout(() => abort.abort(), SILENCE_MS);
  const response = await request(file, abort.signal);
  const reader = response.clone().body?.getReader();
  if (!reader) throw new Error(`${file} is empty`);
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    count(chunk.value.length);
    clearTimeout(watchdog);
    watchdog = setTimeout(() => abort.abort(), SILENCE_MS);
  }
  clearTimeout(watchdog);
  return response;
}

/**
 * Pyodide fetches its files by fixed names, and hangs if its WebAssembly does not compile. So while it starts, the two
 * functions that it uses are replaced: one hands it our downloads, and the other reports the failure.
 */
async function boot(runtime: Runtime, downloaded: Record<string, Response>, more: PyodideOptions): Promise<PyodideAPI> {
  const { fetch } = window;
  const { instantiateStreaming } = WebAssembly;
  try {
    return await new Promise((resolve, reject) => {
      window.fetch = async (url, options) => downloaded[String(url).split("/").pop() ?? ""] ?? fetch(url, options);
      WebAssembly.instantiateStreaming = (source, imports) => {
        const compiling = instantiateStreaming(source, imports);
        compiling.catch((error) => reject(failureOf(error)));
        return compiling;
      };
      const lockFileContents = JSON.stringify({ info: runtime.info, packages: {} });
      const { createPyodideModule } = runtime;
      runtime
        .loadPyodide({ indexURL: bundleUrl("."), createPyodideModule, lockFileContents, ...more })
        .then(resolve, reject);
    });
  } finally {
    window.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}

/** Whether the server still serves the bundle that this page came from. */
export async function bundleState(): Promise<"current" | "updated" | "unreachable"> {
  try {
    const response = await fetch(bundleUrl("manifest.json"), { cache: "no-store", signal: AbortSignal.timeout(5000) });
    const { files } = await response.json();
    return bundleUrl(files["app.js"]) === import.meta.url ? "current" : "updated";
  } catch {
    return "unreachable";
  }
}
