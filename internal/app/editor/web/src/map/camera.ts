import { signal } from "@preact/signals";
import { type Box, boxAround, corners, type Point, type Scene } from "./scene";

/** The point in the middle of the map, and pixels to the metre. */
export interface Camera extends Point {
  scale: number;
  /** Set until the designer pans or zooms. Such a camera lasts only as long as its map. */
  fitted?: boolean;
}

/** The level and play share it. With none, the next map to be drawn shows everything. */
export const camera = signal<Camera | undefined>(undefined);

/** A part of the level that the map is to bring into view. */
export const wanted = signal<Box | undefined>(undefined);

const clamp = (scale: number) => Math.max(0.02, Math.min(400, scale));

export function fitting(scene: Scene, width: number, height: number): Camera {
  const points = [...scene.tokens, ...scene.rooms.flatMap(corners)];
  if (points.length === 0) return { x: 0, y: 0, scale: 56, fitted: true };
  const box = boxAround(points, 0.5);
  const scale = clamp(Math.min(80, (width - 170) / box.width, (height - 150) / box.height));
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 - 14 / scale, scale, fitted: true };
}

/** Below this many pixels to the metre, one thing is hard to tell from its neighbours. */
const LEGIBLE = 24;

/** Pans and zooms as little as it takes to show a box well. */
export function showing(c: Camera, box: Box, width: number, height: number): Camera {
  const [across, down] = [Math.max(100, width - 160), Math.max(100, height - 160)];
  const scale = clamp(Math.min(Math.max(c.scale, LEGIBLE), across / box.width, down / box.height));
  const inView = corners(box).every((p) => Math.abs(p.x - c.x) * scale <= across / 2 && Math.abs(p.y - c.y) * scale <= down / 2);
  return inView && scale === c.scale ? c : { x: box.x + box.width / 2, y: box.y + box.height / 2, scale };
}

/** Zooms so that the point stays where it is on the screen. */
export function zoomed(c: Camera, factor: number, fixed: Point = c): Camera {
  const scale = clamp(c.scale * factor);
  const keep = c.scale / scale;
  return { x: fixed.x + (c.x - fixed.x) * keep, y: fixed.y + (c.y - fixed.y) * keep, scale };
}

/** Metres between the grid's lines. */
export const gridStep = (c: Camera) => 10 ** Math.max(0, Math.ceil(Math.log10(14 / c.scale)));

export const snap = (p: Point, step = 0.1): Point => ({ x: Math.round(p.x / step) * step, y: Math.round(p.y / step) * step });
