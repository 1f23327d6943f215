// Carries out what Python's `browser/painter.py` recorded. `presentation/painter.py` says what each operation means.
import { blankCanvas, sprite } from "./sprites";

type Colour = [red: number, green: number, blue: number];
export type Point = [x: number, y: number];
export type Box = [x: number, y: number, width: number, height: number];
export type Operation = [name: Exclude<keyof Brush, "run">, ...unknown[]];

const GRADIENT_STOPS = 8;
const HALO_STRENGTH = 0.55;
/** The width of each of the font's own characters, as a share of its size. */
const ADVANCE = 0.6;

const css = ([red, green, blue]: Colour, alpha = 1) => `rgba(${red},${green},${blue},${alpha})`;
const font = (size: number, bold: boolean) => `${bold ? "bold " : ""}${size}px "JetBrains Mono",monospace`;

const ruler = blankCanvas(1, 1);

export function textWidth(text: string, size: number): number {
  if (/^[ -~]*$/.test(text)) return ADVANCE * size * text.length;
  ruler.font = font(size, false);
  return ruler.measureText(text).width;
}

export class Brush {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly layerOperations: (id: number) => Operation[],
  ) {}

  run(operations: Operation[]): void {
    for (const [name, ...values] of operations) (this[name] as (...values: unknown[]) => void)(...values);
  }

  fill(box: Box, colour: Colour, alpha = 1): void {
    this.context.fillStyle = css(colour, alpha);
    this.context.fillRect(...box);
  }

  gradient(box: Box, top: Colour, bottom: Colour): void {
    const gradient = this.context.createLinearGradient(0, box[1], 0, box[1] + box[3]);
    gradient.addColorStop(0, css(top));
    gradient.addColorStop(1, css(bottom));
    this.context.fillStyle = gradient;
    this.context.fillRect(...box);
  }

  flash(box: Box, colour: Colour, strength: number): void {
    this.lighting(strength, () => this.fill(box, colour));
  }

  panel([x, y, width, height]: Box, fill: Colour | null, edge: Colour | null, corner: number, line: number): void {
    const { context } = this;
    const inset = edge ? line / 2 : 0;
    context.beginPath();
    context.roundRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset, Math.max(corner - inset, 0));
    if (fill) this.fillPath(fill);
    if (edge) this.strokePath(edge, line);
  }

  /** Corners and sides are stretched from one small tile, so that the dark middle costs nothing. */
  halo([x, y, width, height]: Box, colour: Colour, reach: number, corner: number, strength: number): void {
    const half = Math.min(Math.max(corner, reach), Math.floor(Math.min(width, height) / 2)) + reach;
    const tile = sprite(`halo ${colour} ${reach} ${corner} ${half}`, () => haloTile(colour, reach, corner, half));
    const thirds = (from: number, span: number): Box[] => [
      [0, half, from, half],
      [half, 1, from + half, span - 2 * half],
      [half + 1, half, from + span - half, half],
    ];
    this.context.imageSmoothingEnabled = false;
    this.lighting(strength * HALO_STRENGTH, () => {
      for (const [tileX, tileWidth, toX, toWidth] of thirds(x - reach, width + 2 * reach)) {
        for (const [tileY, tileHeight, toY, toHeight] of thirds(y - reach, height + 2 * reach)) {
          if (tileX === half && tileY === half) continue;
          this.context.drawImage(tile, tileX, tileY, tileWidth, tileHeight, toX, toY, toWidth, toHeight);
        }
      }
    });
    this.context.imageSmoothingEnabled = true;
  }

  glow([x, y]: Point, radius: number, colour: Colour, strength: number): void {
    const light = sprite(`glow ${colour} ${radius}`, () => glowSprite(colour, radius));
    this.lighting(strength, () => this.context.drawImage(light, Math.round(x) - radius, Math.round(y) - radius));
  }

  disc([x, y]: Point, radius: number, colour: Colour, line: number): void {
    this.context.beginPath();
    this.context.arc(x, y, radius - line / 2, 0, 2 * Math.PI);
    if (line) this.strokePath(colour, line);
    else this.fillPath(colour);
  }

  stroke(points: Point[], colour: Colour, line: number): void {
    this.context.beginPath();
    for (const point of points) this.context.lineTo(...point);
    this.strokePath(colour, line);
  }

  shape(polygons: Point[][], [x, y]: Point, scale: number, colour: Colour, alpha: number): void {
    for (const corners of polygons) {
      this.context.beginPath();
      for (const [across, down] of corners) this.context.lineTo(x + across * scale, y + down * scale);
      this.fillPath(colour, alpha);
    }
  }

  /** The point is the left end of the baseline. */
  text(text: string, [x, y]: Point, size: number, colour: Colour, bold: boolean, glow: boolean, alpha: number): void {
    const { context } = this;
    context.globalAlpha = alpha;
    if (glow) {
      const lit = sprite(`text ${colour} ${size} ${bold} ${text}`, () => glowingText(text, size, colour, bold));
      context.drawImage(lit, x - size, y - 2 * size);
    } else {
      context.font = font(size, bold);
      context.fillStyle = css(colour);
      context.fillText(text, x, y);
    }
    context.globalAlpha = 1;
  }

  clip(box: Box): void {
    this.context.save();
    this.context.beginPath();
    this.context.rect(...box);
    this.context.clip();
  }

  unclip(): void {
    this.context.restore();
  }

  layer([x, y, width, height]: Box, id: number, blend: "opaque" | "cutout" | "over" | "add"): void {
    const opaque = blend === "opaque" || blend === "add";
    const image = sprite(`layer ${id}`, () => this.picture(width, height, opaque, this.layerOperations(id)));
    if (blend === "add") this.lighting(1, () => this.context.drawImage(image, x, y));
    else this.context.drawImage(image, x, y);
  }

  scaled(box: Box, width: number, height: number, circle: boolean, operations: Operation[]): void {
    const { context } = this;
    this.clip(box);
    context.transform(box[2] / width, 0, 0, box[3] / height, box[0], box[1]);
    if (circle) {
      context.beginPath();
      context.ellipse(width / 2, height / 2, width / 2, height / 2, 0, 0, 2 * Math.PI);
      context.clip();
    }
    this.fill([0, 0, width, height], [0, 0, 0]);
    this.run(operations);
    this.unclip();
  }

  private picture(width: number, height: number, opaque: boolean, operations: Operation[]) {
    const context = blankCanvas(width, height, opaque);
    new Brush(context, this.layerOperations).run(operations);
    return context;
  }

  private lighting(strength: number, draw: () => void): void {
    this.context.globalCompositeOperation = "lighter";
    this.context.globalAlpha = Math.min(strength, 1);
    draw();
    this.context.globalAlpha = 1;
    this.context.globalCompositeOperation = "source-over";
  }

  private fillPath(colour: Colour, alpha = 1): void {
    this.context.fillStyle = css(colour, alpha);
    this.context.fill();
  }

  private strokePath(colour: Colour, line: number): void {
    this.context.strokeStyle = css(colour);
    this.context.lineWidth = line;
    this.context.lineJoin = "round";
    this.context.stroke();
  }
}

function glowSprite(colour: Colour, radius: number): CanvasRenderingContext2D {
  const context = blankCanvas(2 * radius, 2 * radius);
  const light = context.createRadialGradient(radius, radius, 0, radius, radius, radius);
  for (let stop = 0; stop <= GRADIENT_STOPS; stop++) {
    light.addColorStop(stop / GRADIENT_STOPS, css(colour, (1 - stop / GRADIENT_STOPS) ** 2));
  }
  context.fillStyle = light;
  context.fillRect(0, 0, 2 * radius, 2 * radius);
  return context;
}

function haloTile(colour: Colour, reach: number, corner: number, half: number): CanvasRenderingContext2D {
  const side = 2 * half + 1;
  const context = blankCanvas(side, side);
  context.globalCompositeOperation = "lighter";
  for (let inset = 0.5; inset < Math.min(2 * reach, half + 1); inset++) {
    context.strokeStyle = css(colour, (1 - Math.abs(inset - reach) / reach) ** 2.5);
    context.beginPath();
    context.roundRect(inset, inset, side - 2 * inset, side - 2 * inset, Math.max(corner + reach - inset, 0));
    context.stroke();
  }
  return context;
}

/** With a margin of its size all round. */
function glowingText(text: string, size: number, colour: Colour, bold: boolean): CanvasRenderingContext2D {
  const context = blankCanvas(textWidth(text, size) + 2 * size, 3 * size);
  context.font = font(size, bold);
  context.fillStyle = context.shadowColor = css(colour);
  context.shadowBlur = 0.45 * size;
  context.fillText(text, size, 2 * size);
  return context;
}
