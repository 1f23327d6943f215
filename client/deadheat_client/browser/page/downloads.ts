// Fetches the bundle's large files, and tells why one did not come.
import { device } from "./device";

export type Download = keyof typeof DOWNLOADS;

export class DownloadError extends Error {}
export class UnsupportedError extends Error {}

const SILENCE_MS = 30_000;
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
  private total = 0;
  private received = 0;
  private readonly areCached = device.load(STARTED) === import.meta.url;

  constructor(private readonly onProgress: (share: number) => void) {
    this.failure = new Promise((_, reject) => {
      this.fail = (error) => reject(failureOf(error));
    });
    if (this.areCached) onProgress(1);
  }

  /** Asks for these files together, once those of the turn before have come. */
  next<Name extends Download>(...files: Name[]): Record<Name, Promise<Response>> {
    const { turn } = this;
    const bodies: Promise<unknown>[] = [];
    const responses = files.map((file) => {
      const abort = new AbortController();
      const response = turn.then(() => request(file, abort));
      this.total += DOWNLOADS[file].bytes;
      // Counting a file's bytes means reading it twice, which only a real download is worth.
      bodies.push(this.areCached ? response : response.then((whole) => this.count(whole.clone(), abort)));
      return [file, response];
    });
    const done = Promise.all(bodies).catch(this.fail);
    if (!this.areCached) this.turn = done;
    return Object.fromEntries(responses);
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
