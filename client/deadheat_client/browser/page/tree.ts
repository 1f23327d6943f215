// Patches the DOM to match a tree from Python's `browser/elements.py`.
import { type ComponentChild, h, render } from "preact";

type Tree = string | [tag: string, attributes: Record<string, unknown>, children: Tree[]];
type Handle = (handler: number, value: string | Uint8Array, atMs: number) => void;

const LARGEST_FILE_BYTES = 2 ** 16;

export function renderTree(json: string, root: HTMLElement, handle: Handle): void {
  render(nodeOf(JSON.parse(json), 0, handle), root);
  for (const dialog of root.querySelectorAll<HTMLDialogElement>("dialog:not([open])")) dialog.showModal();
  if (!root.contains(document.activeElement) && root.matches(".app-full")) {
    const first = root.querySelector<HTMLElement>("[autofocus]:enabled") ?? root.querySelector<HTMLElement>("main");
    first?.focus({ preventScroll: true });
  }
}

/** An element with no key is known by its place. Preact would guess, and might make one row of buttons into another. */
function nodeOf(tree: Tree, place: number, handle: Handle): ComponentChild {
  if (typeof tree === "string") return tree;
  const [tag, attributes, children] = tree;
  for (const [name, handler] of Object.entries(attributes)) {
    if (name.startsWith("on")) attributes[name] = (event: Event) => report(event, handler as number, handle);
  }
  return h(tag, { key: `#${place}`, ...attributes }, ...children.map((child, at) => nodeOf(child, at, handle)));
}

async function report(event: Event, handler: number, handle: Handle): Promise<void> {
  const target = event.currentTarget as HTMLElement;
  if (event.type === "submit") event.preventDefault();
  const control = target.querySelector("input") ?? (target as HTMLInputElement);
  const file = control.files?.[0];
  if (!file) return handle(handler, String(control.value ?? ""), event.timeStamp);
  const content = await file.slice(0, LARGEST_FILE_BYTES).arrayBuffer();
  control.value = "";
  handle(handler, new Uint8Array(content), event.timeStamp);
}
