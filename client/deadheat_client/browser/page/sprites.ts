// Small canvases that are drawn once and kept, the least recently used being dropped first.

const MOST_PIXELS = 12_000_000;
const MOST_SPRITES = 1000;

const kept = new Map<string, HTMLCanvasElement>();
let keptPixels = 0;

export function blankCanvas(width: number, height: number, opaque = false): CanvasRenderingContext2D {
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(width, 1);
  canvas.height = Math.max(height, 1);
  return canvas.getContext("2d", { alpha: !opaque }) as CanvasRenderingContext2D;
}

export function sprite(key: string, make: () => CanvasRenderingContext2D): HTMLCanvasElement {
  let canvas = kept.get(key);
  if (!canvas) {
    canvas = make().canvas;
    keptPixels += canvas.width * canvas.height;
    forgetSprites(MOST_PIXELS);
  }
  kept.delete(key);
  kept.set(key, canvas);
  return canvas;
}

export function forgetSprites(downToPixels = 0): void {
  for (const [key, canvas] of kept) {
    if (keptPixels <= downToPixels && kept.size < MOST_SPRITES) return;
    kept.delete(key);
    keptPixels -= canvas.width * canvas.height;
    // Safari limits the memory of all canvases together, and frees a dropped one only when it is collected.
    canvas.width = 0;
  }
}
