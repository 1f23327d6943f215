"use strict";

// Changes only what differs, so that focus and selected text outlast an update.
function patch(shown, fresh) {
  if (shown.isEqualNode(fresh) || shown.dataset?.busy) return;
  if (shown.nodeName !== fresh.nodeName || shown.childNodes.length !== fresh.childNodes.length) {
    shown.replaceWith(fresh.cloneNode(true));
  } else if (shown.nodeType === Node.ELEMENT_NODE) {
    for (const name of shown.getAttributeNames()) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
    for (const { name, value } of fresh.attributes) shown.setAttribute(name, value);
    for (const [index, child] of [...shown.childNodes].entries()) patch(child, fresh.childNodes[index]);
  } else {
    shown.nodeValue = fresh.nodeValue;
  }
}

function showLocalTimes(page) {
  const style = { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };
  for (const time of page.querySelectorAll("time[data-local]")) {
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
  }
}

showLocalTimes(document);

const WORDS = document.body.dataset;
// A match's result reaches the store a moment after the match has ended.
const MISSES_BEFORE_RELOAD = 3;

function setAway(away) {
  document.body.classList.toggle("out-of-date", away);
  const notice = document.getElementById("away");
  if (away !== Boolean(notice.textContent)) notice.textContent = away ? WORDS.away : "";
}

function inLanguage(link) {
  const url = new URL(link, location.href);
  url.searchParams.set("lang", document.documentElement.lang);
  return url;
}

// The server draws each part afresh, so names are escaped in one place only. Parts with one source share a request.
async function keepFresh(parts) {
  const { source, everyMs, thenReload } = parts[0].dataset;
  let misses = 0;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, Number(everyMs)));
    if (document.hidden || document.body.classList.contains("app-open")) continue;
    try {
      const response = await fetch(inLanguage(source || location.href), { signal: AbortSignal.timeout?.(10000) });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      showLocalTimes(page);
      const fresh = parts.map(({ id }) => page.getElementById(id)).filter(Boolean);
      for (const part of fresh) patch(document.getElementById(part.id), part);
      setAway(!fresh.length && response.status >= 500);
      misses = response.status === 404 ? misses + 1 : 0;
      const moved = (response.ok && !fresh.length) || misses >= MISSES_BEFORE_RELOAD;
      if (moved && thenReload !== undefined) location.reload();
    } catch {
      setAway(true);
    }
  }
}

// A LAN server is plain HTTP, where browsers have no navigator.clipboard.
async function copy(button) {
  const label = button.textContent;
  if (button.dataset.busy) return;
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
  button.textContent = copied || document.execCommand("copy") ? WORDS.copied : WORDS.selected;
  button.dataset.busy = "yes";
  setTimeout(() => {
    button.textContent = label;
    delete button.dataset.busy;
  }, 1500);
}

const refreshed = [...document.querySelectorAll("[data-source]")];
for (const source of new Set(refreshed.map((part) => part.dataset.source))) {
  keepFresh(refreshed.filter((part) => part.dataset.source === source));
}
// Choosing a language keeps the rest of the page's link.
for (const link of document.querySelectorAll(".languages a")) {
  link.search = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(location.search)), lang: link.lang, keep: 1 });
}
document.addEventListener("click", ({ target }) => target.matches("[data-copy]") && copy(target));
