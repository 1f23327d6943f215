// Starts the client on a page that the server has already drawn, which stays usable while Python loads.
import "./app.css";
import { Host } from "./host";
import { Loading } from "./loading";
import { loadPython } from "./python";

async function start(mount: HTMLElement): Promise<void> {
  await appearanceOf(mount.dataset.when);
  const loading = new Loading(mount);
  try {
    const python = await loadPython((share) => loading.show(share));
    const host = new Host(mount, (error) => loading.fail(error));
    const app = python.pyimport("deadheat_client.browser.app").App(host);
    // For tests, and for a developer at the console.
    Object.assign(window, { deadheat: { python, app } });
    host.run(app);
    loading.finish();
  } catch (error) {
    await loading.fail(error);
  }
}

/** The home page has no use for the download until there is a match to show. */
function appearanceOf(selector: string | undefined): Promise<void> {
  return new Promise((resolve) => {
    const observer = new MutationObserver(check);
    function check() {
      if (selector && !document.querySelector(selector)) return;
      observer.disconnect();
      resolve();
    }
    observer.observe(document.body, { childList: true, subtree: true });
    check();
  });
}

const mount = document.getElementById("app");
if (mount) start(mount);
