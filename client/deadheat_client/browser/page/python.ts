// Starts the interpreter with the client imported: from the browser's snapshot of it, or else from the beginning.
import type { loadPyodide, PyodideAPI } from "pyodide";
import { bundleUrl, Downloads, failureOf, UnsupportedError } from "./downloads";
import { keepSnapshot, keptSnapshot } from "./snapshot";

type PyodideOptions = NonNullable<Parameters<typeof loadPyodide>[0]>;

interface Runtime {
  loadPyodide: typeof loadPyodide;
  createPyodideModule: NonNullable<PyodideOptions["createPyodideModule"]>;
  info: object;
}

const EMPTY_WASM_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
/** The names by which Pyodide asks for its own files. */
const [WASM, STDLIB] = ["pyodide.asm.wasm", "python_stdlib.zip"];
/** These are linked before Python starts. So they always get the same addresses, and a snapshot can hold them. */
const EXTENSIONS = ["msgpack.wasm", "msgspec.wasm"] as const;

export async function loadPython(onProgress: (share: number) => void): Promise<PyodideAPI> {
  try {
    new WebAssembly.Module(EMPTY_WASM_MODULE);
  } catch (error) {
    throw new UnsupportedError(String(error));
  }
  const downloads = new Downloads(onProgress);
  const fonts = ["1em", "bold 1em"].map((font) => document.fonts.load(`${font} "JetBrains Mono"`).catch(orFail));
  const [pyodide] = await Promise.race([Promise.all([start(downloads), ...fonts]), downloads.failure]);
  // Without a new seed, each visit would repeat the random numbers of the one that made the snapshot.
  pyodide.runPython("import random; random.seed()");
  downloads.noteStarted();
  return pyodide;
}

const orFail = (error: unknown) => Promise.reject(failureOf(error));

async function start(downloads: Downloads): Promise<PyodideAPI> {
  const { "pyodide.wasm": wasm } = downloads.next("pyodide.wasm");
  const importing = import(bundleUrl(DOWNLOADS["pyodide.js"].name)).catch(orFail) as Promise<Runtime>;
  const snapshot = await keptSnapshot();
  if (snapshot) {
    // A snapshot holds every module, so it needs no library to import from.
    const files = { ...downloads.next(...EXTENSIONS), [WASM]: wasm, [STDLIB]: Promise.resolve(new Response()) };
    return boot(await importing, files, { _loadSnapshot: snapshot });
  }
  const { "stdlib.zip": stdlib, ...extensions } = downloads.next("stdlib.zip", ...EXTENSIONS);
  const { "packages.bin": packages } = downloads.next("packages.bin");
  const files = { ...extensions, [WASM]: wasm, [STDLIB]: stdlib };
  const pyodide = await boot(await importing, files, { _makeSnapshot: true });
  const bytes = await packages.then((response) => response.arrayBuffer()).catch(orFail);
  pyodide.FS.writeFile("/packages.bin", new Uint8Array(bytes), { canOwn: true });
  pyodide.runPython("import sitecustomize; sitecustomize.start('/packages.bin')");
  keepSnapshot(pyodide.makeMemorySnapshot());
  return pyodide;
}

/**
 * Pyodide fetches its files by fixed names, and hangs if its WebAssembly does not compile. So while it starts, the two
 * functions that it uses are replaced: one hands it our downloads, and the other reports the failure.
 */
async function boot(runtime: Runtime, files: Record<string, Promise<Response>>, more: PyodideOptions) {
  const { fetch } = window;
  const { instantiateStreaming } = WebAssembly;
  const dynamicLibraries = EXTENSIONS.map((name) => `/${name}`);
  try {
    return await new Promise<PyodideAPI>((resolve, reject) => {
      window.fetch = (url, options) => files[String(url).split("/").pop() ?? ""] ?? fetch(url, options);
      WebAssembly.instantiateStreaming = (source, imports) => {
        const compiling = instantiateStreaming(source, imports);
        compiling.catch((error) => reject(failureOf(error)));
        return compiling;
      };
      const options: PyodideOptions = {
        indexURL: bundleUrl("."),
        lockFileContents: JSON.stringify({ info: runtime.info, packages: {} }),
        createPyodideModule: (settings) => runtime.createPyodideModule(Object.assign(settings, { dynamicLibraries })),
        ...more,
      };
      runtime.loadPyodide(options).then(resolve, reject);
    });
  } finally {
    window.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}
