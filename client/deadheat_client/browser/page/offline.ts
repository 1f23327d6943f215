// Keeps a copy of the page and its files, from which the server's `service-worker.js` opens the game with no network.
import { bundleUrl } from "./downloads";

/** Plain HTTP has no service worker, and so no offline play. */
export async function keepForOffline(rootUrl: string): Promise<void> {
  if (!("serviceWorker" in navigator)) return;
  const folders = [bundleUrl("."), `${rootUrl}/static/`];
  const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
  const files = new Set(loaded.filter((url) => folders.some((folder) => url.startsWith(folder))));
  for (const { name } of Object.values(DOWNLOADS)) files.add(bundleUrl(name));
  files.delete(bundleUrl("manifest.json"));
  const { scope } = await navigator.serviceWorker.register(`${rootUrl}/service-worker.js`);
  const pageUrl = `${rootUrl}/play`;
  const page = await fetch(pageUrl);
  // After an update the server's page names other files, so the copy is left for the next visit to replace.
  if (!page.ok || !(await page.clone().text()).includes(new URL(import.meta.url).pathname)) return;
  const cache = await caches.open(scope);
  const kept = (await cache.keys()).map(({ url }) => url);
  // In this order, the kept page has all its files wherever the copying is cut short.
  await cache.addAll([...files].filter((url) => !kept.includes(url)));
  await cache.put(pageUrl, page);
  const stale = kept.filter((url) => url !== pageUrl && !files.has(url));
  await Promise.all(stale.map((url) => cache.delete(url, { ignoreVary: true })));
}
