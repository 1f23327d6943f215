// The page as Python sees it, `browser/page_api.py`, and the loop that carries events to Python.
import type { App } from "./app";
import { Camera } from "./camera";
import { device } from "./device";
import { timeOf } from "./event_time";
import { Network } from "./network";
import { textWidth } from "./paint";
import { forgetPictures, paintPictures, reportPointer } from "./pictures";
import { Sound } from "./sound";
import { listenForPresses, renderTree } from "./tree";
import { Wakefulness } from "./wakefulness";

const IDLE_UPDATE_MS = 100;

export class PageApi {
  readonly camera = new Camera();
  readonly device = device;
  readonly sound = new Sound();
  readonly network = new Network((news) => this.tell(news));
  readonly textWidth = textWidth;
  readonly rootUrl: string;
  readonly link: string;
  /** What `setBookmark` left in this entry of the tab's history. A link that has just been opened has none. */
  readonly bookmark: string = history.state?.bookmark ?? "";
  inset: boolean;

  private readonly element = document.createElement("div");
  private readonly wakefulness = new Wakefulness();
  private app: App | undefined;
  private frameRequested = false;
  /** The code of the last key that went down, if the game kept it from the browser. */
  private keptKey = "";

  constructor(
    private readonly mount: HTMLElement,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.rootUrl = location.origin + (mount.dataset.root ?? "");
    this.inset = "inset" in mount.dataset;
    // The copy of the page that is kept for offline play stands in for any link, so only the address bar knows which.
    const opened = (location.origin + location.pathname + location.search).slice(this.rootUrl.length);
    this.link = this.inset ? (mount.dataset.link ?? "/") : opened + location.hash;
    // The fragment of a link that adds a device is its code, which must not stay in the browser's history.
    if (opened.startsWith("/link")) history.replaceState(history.state, "", this.rootUrl + opened);
    this.place();
  }

  run(app: App): void {
    this.app = app;
    this.listen();
    setInterval(() => this.wake(), IDLE_UPDATE_MS);
    this.tell((app) => app.set_hidden(document.hidden));
  }

  now(): number {
    return performance.now();
  }

  render(tree: string): void {
    renderTree(tree, this.element);
  }

  setTitle(title: string): void {
    document.title = title;
  }

  /** Shows a link in the address bar. While there is a screen to go back to, the browser's Back goes there. */
  setLink(link: string, hasBack: boolean): void {
    if (hasBack && !history.state?.hasBack) history.pushState({ ...history.state, hasBack }, "", this.rootUrl + link);
    else if (location.href !== this.rootUrl + link) history.replaceState(history.state, "", this.rootUrl + link);
  }

  setBookmark(bookmark: string): void {
    if (history.state?.bookmark !== bookmark) history.replaceState({ ...history.state, bookmark }, "");
  }

  keepAwake(wanted: boolean): void {
    this.wakefulness.want(wanted);
  }

  /** Leaves the client for one of the server's own pages. */
  leave(link: string): void {
    location.assign(this.rootUrl + link);
  }

  reload(): void {
    location.reload();
  }

  private place(): void {
    this.element.className = this.inset ? "app app-inset" : "app app-full";
    (this.inset ? this.mount : document.body).append(this.element);
    document.body.classList.toggle("app-open", !this.inset);
  }

  private listen(): void {
    const byTouch = (isTouch: boolean) => this.guarded((app) => app.points_by_touch(isTouch));
    byTouch(matchMedia("(pointer: coarse)").matches);
    addEventListener("pointerdown", ({ pointerType }) => byTouch(pointerType === "touch"), true);
    const { element } = this;
    for (const type of ["pointerdown", "pointermove"] as const) {
      element.addEventListener(type, (event) =>
        this.tell((app) => {
          reportPointer(event, app);
          app.touch(type === "pointerdown" ? event.clientY / innerHeight : undefined, timeOf(event));
        }),
      );
    }
    listenForPresses(element, (...press) => this.act((app) => app.press(...press)));
    // Android's Back closes a dialog without asking the page.
    element.addEventListener("close", () => this.act((app) => app.back()), true);
    // Safari zooms, selects and shows a magnifier under fingers whatever the style sheet says.
    for (const type of ["touchstart", "contextmenu"]) {
      element.addEventListener(type, (event) => isInPlay(event) && event.preventDefault(), { passive: false });
    }
    for (const type of ["pointerup", "touchend", "keydown"]) addEventListener(type, () => this.sound.unlock(), true);
    if (navigator.userActivation?.hasBeenActive) this.sound.unlock();
    addEventListener("keydown", (event) => this.onKey(event));
    // Firefox presses the focused button when Space comes up, even if its going down was prevented.
    addEventListener("keyup", (event) => event.code === this.keptKey && event.preventDefault());
    addEventListener("popstate", () => !this.inset && this.act((app) => app.back()));
    for (const type of ["resize", "scroll"]) addEventListener(type, () => this.wake(), true);
    addEventListener("pagehide", () => this.guarded((app) => app.unloading()));
    // A page that Back brings out of the browser's cache has lost its connections.
    addEventListener("pageshow", ({ persisted }) => persisted && !this.inset && location.reload());
    document.addEventListener("click", (event) => this.onLink(event));
    element.addEventListener("contextrestored", forgetPictures, true);
    document.addEventListener("visibilitychange", () => {
      forgetPictures();
      this.tell((app) => app.set_hidden(document.hidden));
    });
  }

  private onKey(event: KeyboardEvent): void {
    const target = event.target as Element;
    if (event.ctrlKey || event.metaKey || event.altKey || (this.inset && !this.element.contains(target))) return;
    const focus = target.closest("input, select, button, a, summary")?.localName ?? "";
    this.act((app) => app.key(event.code, event.key, focus, event.repeat, timeOf(event)) && event.preventDefault());
    this.keptKey = event.defaultPrevented ? event.code : "";
  }

  /** A link from the server's page into the client needs no reload once Python is up. */
  private onLink(event: MouseEvent): void {
    const href = (event.target as Element).closest<HTMLAnchorElement>("a[data-app]")?.href;
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!href?.startsWith(this.rootUrl) || opensElsewhere || !this.app) return;
    event.preventDefault();
    history.pushState(null, "", href);
    this.inset = false;
    this.place();
    this.act((app) => app.follow(href.slice(this.rootUrl.length)));
  }

  /** Passes on something that the player did, and shows its effect before the next event can come. */
  private act(news: (app: App) => void): void {
    this.tell((app) => {
      news(app);
      app.update();
    });
  }

  private tell(news: (app: App) => void): void {
    this.guarded(news);
    this.wake();
  }

  private wake(): void {
    // A hidden page gets no frames, and must still hear that a match has been found.
    if (document.hidden) this.guarded((app) => app.update());
    else if (!this.frameRequested) {
      this.frameRequested = true;
      requestAnimationFrame(() => this.guarded((app) => this.frame(app)));
    }
  }

  private frame(app: App): void {
    this.frameRequested = false;
    if (app.update()) this.wake();
    paintPictures(this.element, app);
  }

  private guarded(call: (app: App) => void): void {
    try {
      if (this.app) call(this.app);
    } catch (error) {
      this.app = undefined;
      this.keepAwake(false);
      this.element.remove();
      document.body.classList.remove("app-open");
      this.onFailure(error);
    }
  }
}

function isInPlay({ target }: Event): boolean {
  return target instanceof HTMLElement && "pointed" in target.dataset;
}
