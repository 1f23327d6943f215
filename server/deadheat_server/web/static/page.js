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

// The server draws each part afresh, so names are escaped in one place only.
async function keepFresh({ id, dataset: { source, everyMs } }) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, Number(everyMs)));
    if (document.hidden || document.body.classList.contains("app-open")) continue;
    try {
      const response = await fetch(source || location.href, { signal: AbortSignal.timeout?.(10000) });
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(id);
      if (!fresh) throw new Error(`the answer was ${response.status}`);
      patch(document.getElementById(id), fresh);
    } catch {
      document.getElementById(id).classList.add("out-of-date");
    }
  }
}

// A LAN server is plain HTTP, where browsers have no navigator.clipboard.
async function copy(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
  button.textContent = copied || document.execCommand("copy") ? "Copied" : "Selected";
  button.dataset.busy = "yes";
  setTimeout(() => {
    button.textContent = "Copy";
    delete button.dataset.busy;
  }, 1500);
}

document.querySelectorAll("[data-source]").forEach(keepFresh);
document.addEventListener("click", ({ target }) => target.matches("[data-copy]") && copy(target));
