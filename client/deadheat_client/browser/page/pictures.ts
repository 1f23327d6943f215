// The canvases in the tree: their sizes, their painting, and the presses on them.
import type { App } from "./app";
import { Brush } from "./paint";

/** Finer than this costs a phone more than it shows. */
const MOST_PIXELS_PER_POINT = 2;

const painted = new WeakSet<HTMLCanvasElement>();

export function paintPictures(root: HTMLElement, app: App, afresh: boolean): void {
  const density = Math.min(devicePixelRatio, MOST_PIXELS_PER_POINT);
  for (const canvas of root.querySelectorAll("canvas")) {
    const [width, height] = [Math.round(canvas.clientWidth * density), Math.round(canvas.clientHeight * density)];
    if (!width || !height) continue;
    const resized = canvas.width !== width || canvas.height !== height;
    if (resized) Object.assign(canvas, { width, height });
    const operations = app.paint(
      Number(canvas.dataset.picture),
      width,
      height,
      afresh || resized || !painted.has(canvas),
    );
    if (operations === undefined) continue;
    const context = canvas.getContext("2d", { alpha: !("opaque" in canvas.dataset) }) as CanvasRenderingContext2D;
    context.clearRect(0, 0, width, height);
    new Brush(context, (id) => JSON.parse(app.layer(id))).run(JSON.parse(operations));
    painted.add(canvas);
  }
}

/** Each finger sends its own events, and each event says when it was made, however late it is handled. */
export function reportPointer(event: PointerEvent, app: App): void {
  const canvas = event.target;
  if (!(canvas instanceof HTMLCanvasElement && "pointed" in canvas.dataset)) return;
  const pressed = event.type === "pointerdown";
  if (pressed && event.button !== 0) return;
  const box = canvas.getBoundingClientRect();
  const x = ((event.clientX - box.left) / box.width) * canvas.width;
  const y = ((event.clientY - box.top) / box.height) * canvas.height;
  const byTouch = event.pointerType === "touch";
  const kind = pressed ? (byTouch ? "tap" : "press") : byTouch ? "drag" : "move";
  app.point(Number(canvas.dataset.picture), kind, x, y, event.timeStamp);
}
