// The interpreter's memory as it is once it has started, which the browser keeps so that a return visit skips that work.
// Pyodide cannot keep compiled extensions in a snapshot, so it holds the standard library and none of our packages.

const STORE = "snapshot";
/** Safari has been known never to answer a request to open a database. */
const PATIENCE_MS = 2000;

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

/** The snapshot of this runtime, if the browser has one and gives it up in time. */
export function keptSnapshot(runtime: string): Promise<Uint8Array | undefined> {
  const reading = inStore("readonly", (store) => store.get(runtime)).catch(() => undefined);
  return Promise.race([reading, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
}

/** Replaces whatever was kept. A browser that refuses only starts more slowly. */
export async function keepSnapshot(runtime: string, memory: Uint8Array | undefined): Promise<void> {
  await inStore("readwrite", (store) => store.clear() && store.put(memory, runtime)).catch(() => undefined);
}
