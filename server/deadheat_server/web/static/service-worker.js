"use strict";

// Opens the game from the copy that the page keeps, when the server cannot be reached. A page always comes from the
// server if it can, and files are named by their content, so an update never meets old files.

const ROOT = registration.scope;
const GAME_PAGE = /^(|play|daily|tv|(rooms|tournaments)\/[^/.]+)$/;
const FILE = /^(bundle|static)\//;
const PROXY_HAS_NO_SERVER = [502, 504];
const PATIENCE_MS = 8000;

const kept = (url) => caches.match(url, { cacheName: ROOT, ignoreVary: true });

async function openPage(request) {
  const asked = fetch(request);
  const copy = await kept(`${ROOT}play`);
  if (!copy) return asked;
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([asked.catch(() => undefined), silence]);
  return answer && !PROXY_HAS_NO_SERVER.includes(answer.status) ? answer : copy;
}

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(ROOT)) return;
  const [path] = request.url.slice(ROOT.length).split(/[?#]/);
  if (request.mode === "navigate" && GAME_PAGE.test(path)) event.respondWith(openPage(request));
  else if (FILE.test(path)) event.respondWith(kept(request.url).then((copy) => copy ?? fetch(request)));
});
