// The canvases in the tree: their sizes, their painting, and the presses on them.
import type { App } from "./app";
import { compare, type Mark, overlap } from "./changes";
import { timeOf } from "./event_time";
import { Brush } from "./paint";
import { forgetSprites } from "./sprites";

/** Finer than this costs a phone more than it shows. */
const MOST_PIXELS_PER_POINT = 2;

let shown = new WeakMap<HTMLCanvasElement, Mark[]>();

/** A phone may discard the canvases of a page that is out of sight, or when it is short of memory. */
export function forgetPictures(): void {
  shown = new WeakMap();
  forgetSprites();
}

export function paintPictures(root: HTMLElement, app: App): void {
  const density = Math.min(devicePixelRatio, MOST_PIXELS_PER_POINT);
  for (const canvas of root.querySelectorAll("canvas")) {
    const [width, height] = [Math.round(canvas.clientWidth * density), Math.round(canvas.clientHeight * density)];
    if (!width || !height || (!fillsPage(canvas) && isOutOfSight(canvas))) continue;
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      shown.delete(canvas);
    }
    const lines = app.paint(Number(canvas.dataset.picture), width, height, density, !shown.has(canvas));
    if (lines !== undefined) repaint(canvas, lines, app);
  }
}

function repaint(canvas: HTMLCanvasElement, lines: string, app: App): void {
  const split = (text: string) => text.split("\n").slice(0, -1);
  const opaque = "opaque" in canvas.dataset;
  const context = canvas.getContext("2d", { alpha: !opaque }) as CanvasRenderingContext2D;
  const brush = new Brush(context, (id) => split(app.layer(id)).map((line) => JSON.parse(line)));
  const { marks, changed } = compare(split(lines), shown.get(canvas));
  for (const box of changed) {
    brush.clip(box);
    if (!opaque) context.clearRect(...box);
    brush.run(marks.filter((mark) => overlap(mark.box, box)).map(({ operation }) => operation));
    brush.unclip();
  }
  shown.set(canvas, marks);
}

function fillsPage(canvas: HTMLCanvasElement): boolean {
  return canvas.matches(".app-full .playfield canvas");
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
  if (pressed ? event.button !== 0 && event.button !== 2 : byTouch) return;
  const box = canvas.getBoundingClientRect();
  const x = ((event.clientX - box.left) / box.width) * canvas.width;
  const y = ((event.clientY - box.top) / box.height) * canvas.height;
  const kind = byTouch ? "tap" : pressed ? "click" : "move";
  app.point(Number(canvas.dataset.picture), kind, x, y, timeOf(event));
}
