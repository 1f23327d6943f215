// The canvases in the tree: their sizes, their painting, and the presses on them.
import type { App } from "./app";
import { Brush } from "./paint";
import { forgetSprites } from "./sprites";

/** Finer than this costs a phone more than it shows. */
const MOST_PIXELS_PER_POINT = 2;

/** The operations that each canvas shows. */
let shown = new WeakMap<HTMLCanvasElement, string>();

/** A phone may discard the canvases of a page that is out of sight. */
export function forgetPictures(): void {
  shown = new WeakMap();
  forgetSprites();
}

export function paintPictures(root: HTMLElement, app: App): void {
  const density = Math.min(devicePixelRatio, MOST_PIXELS_PER_POINT);
  for (const canvas of root.querySelectorAll("canvas")) {
    const [width, height] = [Math.round(canvas.clientWidth * density), Math.round(canvas.clientHeight * density)];
    if (!width || !height || (shown.has(canvas) && isOutOfSight(canvas))) continue;
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      shown.delete(canvas);
    }
    const operations = app.paint(Number(canvas.dataset.picture), width, height, density, !shown.has(canvas));
    if (operations === undefined || operations === shown.get(canvas)) continue;
    const opaque = "opaque" in canvas.dataset;
    const context = canvas.getContext("2d", { alpha: !opaque }) as CanvasRenderingContext2D;
    if (!opaque) context.clearRect(0, 0, width, height);
    new Brush(context, (id) => JSON.parse(app.layer(id))).run(JSON.parse(operations));
    shown.set(canvas, operations);
  }
}

function isOutOfSight(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom < 0 || top > innerHeight;
}

/** Each finger sends its own events, and each event says when it was made, however late it is handled. */
export function reportPointer(event: PointerEvent, app: App): void {
  const canvas = event.target;
  if (!(canvas instanceof HTMLCanvasElement && "pointed" in canvas.dataset)) return;
  const pressed = event.type === "pointerdown";
  const byTouch = event.pointerType === "touch";
  if (pressed ? event.button !== 0 : byTouch) return;
  const box = canvas.getBoundingClientRect();
  const x = ((event.clientX - box.left) / box.width) * canvas.width;
  const y = ((event.clientY - box.top) / box.height) * canvas.height;
  const kind = byTouch ? "tap" : pressed ? "click" : "move";
  app.point(Number(canvas.dataset.picture), kind, x, y, event.timeStamp);
}
