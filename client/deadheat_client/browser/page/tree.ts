// Patches the DOM to match a tree from Python's `browser/html.py`, and reports presses on its controls.
import { type ComponentChild, h, render } from "preact";
import { timeOf } from "./event_time";

type Tree = string | [tag: string, attributes: Record<string, unknown>, children: Tree[]];
type Press = (key: string, value: string | Uint8Array, beganMs: number) => void;

const LARGEST_FILE_BYTES = 2 ** 16;

export function renderTree(json: string, root: HTMLElement): void {
  render(nodeOf(JSON.parse(json), 0), root);
  for (const dialog of root.querySelectorAll<HTMLDialogElement>("dialog:not([open])")) {
    dialog.showModal();
    (dialog.querySelector<HTMLElement>("[data-primary]:enabled") ?? dialog).focus();
  }
  const focused = document.activeElement;
  if (root.matches(".app-full") && (!root.contains(focused) || focused?.matches("main, dialog, :disabled"))) {
    const top = [...root.querySelectorAll<HTMLElement>("main, dialog")].pop();
    (top?.querySelector<HTMLElement>("[data-primary]:enabled") ?? top)?.focus({ preventScroll: true });
  }
}

function nodeOf(tree: Tree, place: number): ComponentChild {
  // A browser that translates the page replaces text nodes, so changed text must come in a new element.
  if (typeof tree === "string") return tree && h("x-text", { key: `${place} ${tree}` }, tree);
  const [tag, attributes, children] = tree;
  // An element is known by its place and its control. Preact would guess, and might make one button into another.
  return h(tag, { key: `#${place} ${attributes["data-key"]}`, ...attributes }, ...children.map(nodeOf));
}

/** Reports each press with the time at which it began: when the finger or the button went down. */
export function listenForPresses(root: HTMLElement, press: Press): void {
  let down = { control: null as Element | null, atMs: 0 };
  const controlOf = (target: EventTarget | null) => (target as Element).closest<HTMLInputElement>("[data-key]");
  root.addEventListener("pointerdown", (event) => {
    down = { control: controlOf(event.target), atMs: timeOf(event) };
  });
  root.addEventListener("click", (event) => {
    const [control, { detail }] = [controlOf(event.target), event];
    if (control?.type !== "button" || (detail && control !== down.control)) return;
    press(control.dataset.key ?? "", control.value, detail ? down.atMs : timeOf(event));
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    press(form.querySelector("button")?.dataset.key ?? "", form.querySelector("input")?.value ?? "", timeOf(event));
  });
  root.addEventListener("input", async (event) => {
    const [control, atMs] = [controlOf(event.target), timeOf(event)];
    if (control?.type === "range") press(control.dataset.key ?? "", control.value, atMs);
    const content = await control?.files?.[0]?.slice(0, LARGEST_FILE_BYTES).arrayBuffer();
    if (!control || !content) return;
    control.value = "";
    press(control.dataset.key ?? "", new Uint8Array(content), atMs);
  });
}
