// Starts the client on a page that the server has already drawn, which stays usable while Python loads.
import "./app.css";
import { DownloadError } from "./downloads";
import { Loading } from "./loading";
import { keepForOffline } from "./offline";
import { PageApi } from "./page_api";
import { loadPython } from "./python";
import { forgetSnapshot } from "./snapshot";
import { fetchCatalogue } from "./words";

async function start(mount: HTMLElement): Promise<void> {
  await appearanceOf(mount.dataset.when);
  const loading = new Loading(mount);
  try {
    const [python, catalogue] = await Promise.all([loadPython((share) => loading.show(share)), fetchCatalogue()]);
    if (catalogue) python.pyimport("deadheat_client.browser.speech").speak(document.documentElement.lang, catalogue);
    const { App } = python.pyimport("deadheat_client.browser.app");
    const meanwhile = await loading.finish();
    const page = new PageApi(mount, (error) => loading.fail(error));
    const app = App(page, ...meanwhile);
    // For tests, and for a developer at the console.
    Object.assign(window, { deadheat: { python, app } });
    page.run(app);
    if (!page.inset) keepForOffline(page.rootUrl).catch(console.warn);
  } catch (error) {
    // If the snapshot is at fault, the next try must not meet it again.
    if (!(error instanceof DownloadError)) forgetSnapshot();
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
