// The interpreter's memory with the client imported, which the browser keeps so that a return visit skips that work.
import type { PyodideAPI } from "pyodide";

const STORE = "snapshot";
const BUNDLE = Object.values(DOWNLOADS).map(({ name }) => name);
/** Safari has been known never to answer a request to a database. */
const PATIENCE_MS = 3000;
/** Handing a snapshot over holds the page up for a moment, so it waits until the lobby is likely to be on screen. */
const AFTER_THE_LOG_IN_MS = 1500;

/** What the page needs of Emscripten's module, before Pyodide is ready. */
export interface Machine {
  FS: PyodideAPI["FS"];
  API: { rawRun(python: string): unknown };
  HEAP8: Int8Array;
  HEAPU8: Uint8Array;
  growMemory(bytes: number): void;
  _emscripten_stack_get_base(): number;
  _emscripten_stack_get_end(): number;
  _sbrk(more: 0): number;
}

/**
 * The memory without the stack that lies in its middle, which is a third of it and holds nothing between calls.
 * The parts are not blobs, with which WebKit's database can hang.
 */
export interface Snapshot {
  /** Pyodide's own header and the memory before the stack, which Pyodide puts back. */
  start: Uint8Array;
  heap: Uint8Array;
  memoryBytes: number;
}

async function inStore<T>(mode: IDBTransactionMode, work: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const opening = indexedDB.open("deadheat");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await outcome(opening);
  return outcome(work(database.transaction(STORE, mode).objectStore(STORE))).finally(() => database.close());
}

function outcome<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** The snapshot of this bundle, if the browser has one and gives it up in time. */
export function keptSnapshot(): Promise<Snapshot | undefined> {
  const reading = inStore("readonly", (store) => store.get(BUNDLE)).catch(() => undefined);
  return Promise.race([reading, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
}

/** Replaces whatever was kept. A browser that refuses only starts more slowly. */
export async function keepSnapshot(pyodide: PyodideAPI, machine: Machine): Promise<void> {
  // Pyodide copies all the memory that it sees, so it is shown only the part before the stack.
  const { HEAP8 } = machine;
  let start: Uint8Array;
  try {
    machine.HEAP8 = HEAP8.subarray(0, machine._emscripten_stack_get_end());
    start = pyodide.makeMemorySnapshot();
  } finally {
    machine.HEAP8 = HEAP8;
  }
  const heap = machine.HEAPU8.slice(machine._emscripten_stack_get_base(), machine._sbrk(0));
  const snapshot: Snapshot = { start, heap, memoryBytes: HEAP8.length };
  await new Promise((resolve) => setTimeout(resolve, AFTER_THE_LOG_IN_MS));
  await inStore("readwrite", (store) => store.clear() && store.put(snapshot, BUNDLE)).catch(() => undefined);
}

export function putBackHeap(machine: Machine, { heap, memoryBytes }: Snapshot): void {
  if (memoryBytes > machine.HEAPU8.length) machine.growMemory(memoryBytes);
  machine.HEAPU8.set(heap, machine._emscripten_stack_get_base());
}

export async function forgetSnapshot(): Promise<void> {
  await inStore("readwrite", (store) => store.clear()).catch(() => undefined);
}
