// What is shown before Python is up, or in its place if it fails.
import { h, render } from "preact";
import { bundleState, DownloadError, UnsupportedError } from "./downloads";
import { words } from "./words";

export class Loading {
  private readonly box = document.createElement("div");
  private readonly name = document.querySelector<HTMLInputElement>("input#name");
  private readonly button = document.querySelector<HTMLElement>("[data-press]");
  private label = "";
  /** Resolves when the button of the server's page is pressed, which may be before Python can act on it. */
  private readonly press: Promise<unknown>;

  constructor(private readonly mount: HTMLElement) {
    this.box.className = "app-loading";
    mount.append(this.box);
    this.press = new Promise((resolve) => this.button?.addEventListener("click", resolve));
    this.press.then(() => this.button?.setAttribute("aria-busy", "true"));
    this.name?.addEventListener("keydown", ({ key }) => key === "Enter" && this.button?.click());
    this.show(0);
  }

  show(share: number): void {
    if (this.box.role === "alert") return;
    const label = share < 1 ? `${words("Loading the game…")} ${Math.floor(100 * share)}%` : words("Starting…");
    if (label === this.label) return;
    this.label = label;
    render(h("label", null, label, h("progress", { value: share })), this.box);
  }

  /** What the player has typed and pressed. Someone who is still typing keeps the page until they press its button. */
  async finish(): Promise<[name: string, wantsMatch: boolean]> {
    this.box.remove();
    if (this.name && this.name === document.activeElement) await this.press;
    return [this.name?.value ?? "", this.button?.hasAttribute("aria-busy") ?? false];
  }

  async fail(error: unknown): Promise<void> {
    console.error(error);
    this.box.role = "alert";
    const [cause, remedy] = await explain(error);
    const again = h("button", { type: "button", onClick: () => location.reload() }, words("Try again"));
    render([h("strong", null, cause), h("p", null, remedy), again], this.box);
    this.mount.append(this.box);
  }
}

async function explain(error: unknown): Promise<[string, string]> {
  if (error instanceof UnsupportedError) {
    return [
      words("This browser is too old for the game, or has WebAssembly switched off."),
      words("It needs Safari or iOS 16.4, or Chrome, Edge or Firefox 112, or later. The desktop client also works."),
    ];
  }
  if (!(error instanceof DownloadError)) {
    const lastLine = String(error).trim().split("\n").pop();
    return [
      `${words("The game stopped on an error.")} (${lastLine})`,
      words("Try again. A match in progress keeps your seat for a while."),
    ];
  }
  switch (await bundleState()) {
    case "updated":
      return [
        words("The server has been updated since this page was opened."),
        words("Try again to load the new version."),
      ];
    case "unreachable":
      return [
        words("The server is not answering."),
        words("Check your connection, and that the server is still running."),
      ];
    case "current":
      return [
        words("The game could not be downloaded."),
        words("Check your connection. What has already come is kept."),
      ];
  }
}
