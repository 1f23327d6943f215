// Fetches the bundle's large files, and tells why one did not come.
import { device } from "./device";

export type Download = keyof typeof DOWNLOADS;

export class DownloadError extends Error {}
export class UnsupportedError extends Error {}

export const SILENCE_MS = 30_000;
/** A turn begins when the one before has this much left to come, unpacked, so that the link never rests. */
const OVERLAP_BYTES = 600_000;
/** Under this name is kept the bundle that last started here, which the browser therefore has in its cache. */
const STARTED = "deadheat.started-bundle";

export function bundleUrl(name: string): string {
  return new URL(name, import.meta.url).href;
}

/** Files come in turns, in the order in which they are needed, so that Python starts while the later ones arrive. */
export class Downloads {
  /** Rejects when any file fails. */
  readonly failure: Promise<never>;
  private fail: (error: unknown) => void = () => {};
  private turn: Promise<unknown> = Promise.resolve();
  private readonly turns: { afterBytes: number; begin: (_: unknown) => void }[] = [];
  private total = 0;
  private received = 0;
  readonly areCached = device.load(STARTED) === import.meta.url;

  constructor(private readonly onProgress: (share: number) => void) {
    this.failure = new Promise((_, reject) => {
      this.fail = (error) => reject(failureOf(error));
    });
    if (this.areCached) onProgress(1);
  }

  /** Asks for these files together, once those of the turn before have nearly come. */
  next<Name extends Download>(...files: Name[]): Record<Name, Promise<Response>> {
    const { turn } = this;
    this.total += files.reduce((sum, file) => sum + DOWNLOADS[file].bytes, 0);
    if (!this.areCached) {
      this.turn = new Promise((begin) => this.turns.push({ afterBytes: this.total - OVERLAP_BYTES, begin }));
    }
    const responses = files.map((file) => {
      const abort = new AbortController();
      const response = turn.then(() => request(file, abort));
      // Counting a file's bytes means reading it twice, which only a real download is worth.
      response.then((whole) => (this.areCached ? undefined : this.count(whole.clone(), abort))).catch(this.fail);
      return [file, response];
    });
    return Object.fromEntries(responses);
  }

  /** The content of a file that has a turn to itself. If it fails, only `failure` tells. */
  bytes(file: Download): Promise<Uint8Array> {
    const content = this.next(file)[file].then((response) => response.arrayBuffer());
    return new Promise((resolve) => content.then((buffer) => resolve(new Uint8Array(buffer)), this.fail));
  }

  noteStarted(): void {
    device.store(STARTED, import.meta.url);
  }

  private async count(response: Response, abort: AbortController): Promise<void> {
    const reader = response.body?.getReader();
    while (reader) {
      const { value } = await withinSilence(reader.read(), abort);
      if (!value) return;
      this.received += value.length;
      for (const { afterBytes, begin } of this.turns) if (this.received >= afterBytes) begin(undefined);
      this.onProgress(this.received / this.total);
    }
  }
}

async function request(file: Download, abort: AbortController): Promise<Response> {
  const response = await withinSilence(fetch(bundleUrl(DOWNLOADS[file].name), { signal: abort.signal }), abort);
  if (!response.ok) throw new Error(`${file}: HTTP ${response.status}`);
  return response;
}

function withinSilence<T>(coming: Promise<T>, abort: AbortController): Promise<T> {
  const watchdog = setTimeout(() => abort.abort(), SILENCE_MS);
  return coming.finally(() => clearTimeout(watchdog));
}

/** A browser that is too old cannot read Pyodide's JavaScript or compile its WebAssembly. The rest is the network's. */
export function failureOf(error: unknown): Error {
  device.store(STARTED, "");
  const isTooOld = error instanceof SyntaxError || error instanceof WebAssembly.CompileError;
  return isTooOld ? new UnsupportedError(String(error)) : new DownloadError(String(error));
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
