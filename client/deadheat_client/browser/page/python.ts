// Starts the interpreter with the client imported: from the browser's snapshot of it, or else from the beginning.
import type { loadPyodide, PyodideAPI } from "pyodide";
import { prepareToSign } from "./device";
import { bundleUrl, type Download, Downloads, failureOf, SILENCE_MS, UnsupportedError } from "./downloads";
import { keepSnapshot, keptSnapshot, type Machine, putBackHeap, type Snapshot } from "./snapshot";

type PyodideOptions = NonNullable<Parameters<typeof loadPyodide>[0]>;
type Files = Record<string, Promise<Response>>;

interface Runtime {
  loadPyodide: typeof loadPyodide;
  createPyodideModule: NonNullable<PyodideOptions["createPyodideModule"]>;
  info: object;
}

interface Code {
  module: WebAssembly.Module;
  /** What the module's memory starts with, which `bundler/trimming.mjs` has taken out of it. */
  memory: Uint8Array | Promise<Uint8Array>;
}

const EMPTY_WASM_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
/** The names by which Pyodide asks for its own files. */
const [WASM, STDLIB] = ["pyodide.asm.wasm", "python_stdlib.zip"];
/** These are linked before Python starts. So they always get the same addresses, and a snapshot can hold them. */
const EXTENSIONS = ["msgpack.wasm", "msgspec.wasm"] as const;

const orFail = (error: unknown) => Promise.reject(failureOf(error));

export async function loadPython(onProgress: (share: number) => void): Promise<PyodideAPI> {
  try {
    new WebAssembly.Module(EMPTY_WASM_MODULE);
  } catch (error) {
    throw new UnsupportedError(String(error));
  }
  const downloads = new Downloads(onProgress);
  const interpreter = new Interpreter(downloads);
  const started = keptSnapshot().then((kept) => (kept ? interpreter.resume(kept) : interpreter.begin()));
  const fonts = ["1em", "bold 1em"].map((font) => document.fonts.load(`${font} "JetBrains Mono"`).catch(orFail));
  setTimeout(prepareToSign);
  const [pyodide] = await Promise.race([Promise.all([started, interpreter.code, ...fonts]), downloads.failure]);
  downloads.noteStarted();
  return pyodide;
}

async function fetchCode(downloads: Downloads): Promise<Code> {
  const compiling = WebAssembly.compileStreaming(downloads.next("pyodide.wasm")["pyodide.wasm"]).catch(orFail);
  const memory = downloads.bytes("memory.bin");
  return { module: await compiling, memory };
}

/** The WebAssembly from the cache, compiled by a worker while the page reads its snapshot. Nothing if that fails. */
function cachedCode(): Promise<Code | undefined> {
  const urlOf = (file: Download) => bundleUrl(DOWNLOADS[file].name);
  const worker = new Worker(urlOf("unpacker.js"));
  worker.postMessage([urlOf("pyodide.wasm"), urlOf("memory.bin")]);
  return new Promise<Code | undefined>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = worker.onmessageerror = () => resolve(undefined);
    setTimeout(resolve, SILENCE_MS);
  }).finally(() => worker.terminate());
}

class Interpreter {
  readonly code: Promise<Code>;
  private readonly runtime: Promise<Runtime> = import(bundleUrl(DOWNLOADS["pyodide.js"].name)).catch(orFail);
  private machine: Machine | undefined;

  constructor(private readonly downloads: Downloads) {
    this.code = downloads.areCached ? cachedCode().then((code) => code ?? fetchCode(downloads)) : fetchCode(downloads);
  }

  async begin(): Promise<PyodideAPI> {
    const { "stdlib.zip": first, ...extensions } = this.downloads.next("stdlib.zip", ...EXTENSIONS);
    const [stdlib, packages] = [this.downloads.bytes("stdlib.bin"), this.downloads.bytes("packages.bin")];
    const pyodide = await this.boot({ ...extensions, [STDLIB]: first }, { _makeSnapshot: true }, async (machine) => {
      machine.FS.writeFile("/stdlib.bin", await stdlib, { canOwn: true });
      machine.API.rawRun("import sitecustomize; sitecustomize.add('/stdlib.bin')");
    });
    pyodide.FS.writeFile("/packages.bin", await packages, { canOwn: true });
    pyodide.pyimport("sitecustomize").start("/packages.bin");
    keepSnapshot(pyodide, this.machine as Machine).catch(console.warn);
    return pyodide;
  }

  /** A snapshot holds every module, so it needs no library to import from. */
  async resume(kept: Snapshot): Promise<PyodideAPI> {
    const files = { ...this.downloads.next(...EXTENSIONS), [STDLIB]: Promise.resolve(new Response()) };
    const pyodide = await this.boot(files, { _loadSnapshot: kept.start }, (machine) => putBackHeap(machine, kept));
    // Without a new seed, each visit would repeat the random numbers of the one that made the snapshot.
    pyodide.pyimport("random").seed();
    return pyodide;
  }

  /** Pyodide fetches its files by fixed names. So while it starts, the two functions that it uses hand it ours. */
  private async boot(ours: Files, more: PyodideOptions, onLinked: (machine: Machine) => unknown) {
    const runtime = await this.runtime;
    const files: Files = { ...ours, [WASM]: Promise.resolve(new Response()) };
    const { fetch } = window;
    const { instantiateStreaming } = WebAssembly;
    window.fetch = (url, options) => files[String(url).split("/").pop() ?? ""] ?? fetch(url, options);
    WebAssembly.instantiateStreaming = async (_, imports) => {
      const { module, memory } = await this.code;
      const instance = await WebAssembly.instantiate(module, imports);
      new Uint8Array((instance.exports.memory as WebAssembly.Memory).buffer).set(await memory);
      return { module, instance };
    };
    const createPyodideModule: Runtime["createPyodideModule"] = async (settings) => {
      const dynamicLibraries = EXTENSIONS.map((name) => `/${name}`);
      const module = await runtime.createPyodideModule(Object.assign(settings, { dynamicLibraries }));
      this.machine = module as unknown as Machine;
      await onLinked(this.machine);
      return module;
    };
    const lockFileContents = JSON.stringify({ info: runtime.info, packages: {} });
    try {
      return await runtime.loadPyodide({ indexURL: bundleUrl("."), lockFileContents, createPyodideModule, ...more });
    } finally {
      window.fetch = fetch;
      WebAssembly.instantiateStreaming = instantiateStreaming;
    }
  }
}
