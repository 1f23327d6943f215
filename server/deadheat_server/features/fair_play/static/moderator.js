"use strict";

// The secret, or a session's token, stays in this tab's storage, which no other origin can read, and goes only in the body of a POST.
const SECRET = "deadheat-moderator-secret";
const [signIn, cases, trouble] = ["sign-in", "cases", "trouble"].map((id) => document.getElementById(id));
let searched = "";

function signOut() {
  sessionStorage.removeItem(SECRET);
  cases.replaceChildren();
  signIn.hidden = false;
}

async function pageOf(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function save(file, download) {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
}

async function send(fields = {}) {
  const body = new URLSearchParams({ ...fields, search: searched, secret: sessionStorage.getItem(SECRET) });
  cases.inert = true;
  try {
    const response = await fetch(location.pathname, { method: "POST", body });
    const session = response.headers.get("Moderator-Session");
    if (session) sessionStorage.setItem(SECRET, session);
    if (response.ok && fields.replay) {
      save(await response.blob(), `${fields.replay}.dhr`);
    } else if (response.ok) {
      cases.replaceChildren(...(await pageOf(response)).body.childNodes);
      signIn.hidden = true;
      trouble.textContent = "";
    } else {
      const page = await pageOf(response);
      trouble.textContent = page.querySelector("main p")?.textContent ?? `The server answered ${response.status}.`;
      if (response.status === 403 || !cases.hasChildNodes()) signOut();
    }
  } catch {
    trouble.textContent = "The server did not answer. Check that it is running, and try again.";
  }
  cases.inert = false;
}

// A link brings a one-use pass after its "#". The server's first answer exchanges it for a session.
function start() {
  if (location.hash) {
    sessionStorage.setItem(SECRET, new URLSearchParams(`secret=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("secret"));
    history.replaceState(null, "", location.pathname);
  }
  if (sessionStorage.getItem(SECRET)) send();
  else signOut();
}

signIn.addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem(SECRET, signIn.elements.secret.value);
  signIn.reset();
  send();
});

cases.addEventListener("submit", async (event) => {
  event.preventDefault();
  searched = document.getElementById("search").value;
  await send();
  document.getElementById("search")?.focus();
});

cases.addEventListener("click", async ({ target }) => {
  const { asks, ...fields } = target.closest("button")?.dataset ?? {};
  if ("signOut" in fields) signOut();
  else if ("refresh" in fields) send();
  else if (fields.replay) send(fields);
  else if (fields.action && (!asks || confirm(asks))) {
    await send(fields);
    document.getElementById("outcome")?.focus();
  }
});

addEventListener("hashchange", start);
start();
