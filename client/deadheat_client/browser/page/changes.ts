// Which boxes of a canvas differ between two frames, so that only those are painted again.
import { type Box, type Operation, type Point, textWidth } from "./paint";

/** An operation, with the line of JSON that it came as and a box of whole pixels that holds all it paints. */
export interface Mark {
  line: string;
  operation: Operation;
  box: Box;
}

const EVERYWHERE: Box = [0, 0, 2 ** 15, 2 ** 15];
const SMOOTHING_PX = 2;
/** Past this many, going through the marks once for each box costs more than painting them all. */
const MOST_BOXES = 24;

/** The marks of a frame, and the boxes in which it differs from the one before, if there was one. */
export function compare(lines: string[], before: Mark[] | undefined): { marks: Mark[]; changed: Box[] } {
  if (!before) return { marks: lines.map(markOf), changed: [EVERYWHERE] };
  const oldLines = before.map(({ line }) => line);
  const differing: Mark[] = [];
  let next = 0;
  const marks = lines.map((line) => {
    const found = oldLines.indexOf(line, next);
    if (found < 0) {
      const mark = markOf(line);
      differing.push(mark);
      return mark;
    }
    differing.push(...before.slice(next, found));
    next = found + 1;
    return before[found] as Mark;
  });
  const changed = merged([...differing, ...before.slice(next)].map(({ box }) => box));
  return { marks, changed: changed.length > MOST_BOXES ? [EVERYWHERE] : changed };
}

export function overlap(one: Box, other: Box): boolean {
  const across = one[0] < other[0] + other[2] && other[0] < one[0] + one[2];
  return across && one[1] < other[1] + other[3] && other[1] < one[1] + one[3];
}

function merged(boxes: Box[]): Box[] {
  let apart: Box[] = [];
  for (const box of boxes) {
    const touching = apart.filter((other) => overlap(box, other));
    apart = apart.filter((other) => !touching.includes(other));
    apart.push(around([box, ...touching].flatMap(corners), 0));
  }
  return apart;
}

function markOf(line: string): Mark {
  const operation: Operation = JSON.parse(line);
  return { line, operation, box: boxOf(operation) };
}

function boxOf([name, ...values]: Operation): Box {
  switch (name) {
    case "clip":
    case "unclip":
      return EVERYWHERE;
    case "fill":
    case "gradient":
    case "flash":
    case "layer":
      return values[0] as Box;
    case "panel":
    case "scaled":
      return around(corners(values[0] as Box), SMOOTHING_PX);
    case "halo":
      return around(corners(values[0] as Box), values[2] as number);
    case "glow":
    case "disc":
      return around([values[0] as Point], (values[1] as number) + SMOOTHING_PX);
    case "stroke":
      return around(values[0] as Point[], (values[2] as number) + SMOOTHING_PX);
    case "shape": {
      const [polygons, [x, y], scale] = values as [Point[][], Point, number];
      const points = polygons.flat().map(([across, down]): Point => [x + across * scale, y + down * scale]);
      return around(points, SMOOTHING_PX);
    }
    case "text": {
      const [text, [x, y], size] = values as [string, Point, number];
      return around(corners([x, y - size, textWidth(text, size), size]), size);
    }
  }
}

function corners([x, y, width, height]: Box): Point[] {
  return [
    [x, y],
    [x + width, y + height],
  ];
}

function around(points: Point[], margin: number): Box {
  const [across, down] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, top] = [Math.floor(Math.min(...across) - margin), Math.floor(Math.min(...down) - margin)];
  return [left, top, Math.ceil(Math.max(...across) + margin) - left, Math.ceil(Math.max(...down) + margin) - top];
}
