// The interpreter's memory once it has imported the client, which the browser keeps so that a return visit skips that work.

// Pyodide cannot keep compiled extensions in a snapshot, so it holds the standard library and none of our packages.

const STORE = "snapshot";
const BUNDLE = Object.values(DOWNLOADS).map(({ name }) => name);
/** Safari has been known never to answer a request to open a database. */
const PATIENCE_MS = 2000;
/** Handing a snapshot over holds the page up for a moment, so it waits until the lobby is likely to be on screen. */
const AFTER_THE_LOG_IN_MS = 1500;

async function inStore<T>(mode: IDBTransactionMode, work: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const opening = indexedDB.open("deadheat");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await new Promise<IDBDatabase>((resolve, reject) => {
    outcome(opening).then(resolve, reject);
    setTimeout(reject, PATIENCE_MS);
  });
  return outcome(work(database.transaction(STORE, mode).objectStore(STORE))).finally(() => database.close());
}

function outcome<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** The snapshot of this bundle, if the browser has one. */
export function keptSnapshot(): Promise<ArrayBuffer | undefined> {
  return inStore<Blob | undefined>("readonly", (store) => store.get(BUNDLE))
    .then((blob) => blob?.arrayBuffer())
    .catch(() => undefined);
}

/** Replaces whatever was kept. A browser that refuses only starts more slowly. */
export async function keepSnapshot(memory: Uint8Array): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, AFTER_THE_LOG_IN_MS));
  const blob = new Blob([memory as Uint8Array<ArrayBuffer>]);
  await inStore("readwrite", (store) => store.clear() && store.put(blob, BUNDLE)).catch(() => undefined);
}

export async function forgetSnapshot(): Promise<void> {
  await inStore("readwrite", (store) => store.clear()).catch(() => undefined);
}
