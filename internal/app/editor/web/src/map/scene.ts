// A level seen from above: x runs to the right and y down the screen, in metres.

import { classes, instances, outline } from "../state/draft";
import type { Placed } from "../types";
import { type Glyph, glyphOfClass, isCharacter } from "./glyph";

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Token extends Point {
  id: string;
  glyph: Glyph;
  shape: "character" | "object" | "surface" | "door";
  held: boolean;
  /** In pixels. It keeps apart things that are at one point, as a holder and its contents are. */
  offset: Point;
  /** Set for what lies on a surface, and for that surface. */
  stacked?: boolean;
  /** The room that it is in, or for a door the two that it joins. */
  rooms: string[];
  /** What it is doing, or how many it stands for. */
  caption?: string;
  faulty?: boolean;
}

export interface Room extends Box {
  id: string;
  /** False for a space with no extent, which is drawn around what lies in it. */
  sized: boolean;
  /** True for a thing with an extent, which is no space. */
  zone: boolean;
  /** A wall is drawn as just its ground, with no token. */
  wall: boolean;
}

export interface Scene {
  tokens: Token[];
  rooms: Room[];
}

/** An instance with the position that it is drawn at. */
export type Standing = Pick<Placed, "id" | "class" | "in" | "at" | "on" | "joins"> & Pick<Token, "caption" | "faulty">;

export const upAxis = () => (outline.value.up === "y" ? 1 : 2);

export const flatten = ([x = 0, y = 0, z = 0]: number[]): Point => (upAxis() === 1 ? { x, y: z } : { x, y: -y });

export function raise({ x, y }: Point, height: number): number[] {
  return (upAxis() === 1 ? [x, height, y] : [x, -y, height]).map((n) => Number(n.toFixed(3)) || 0);
}

export const isSpace = (thing: { class: string } | undefined) =>
  !!thing && !!classes.value.get(thing.class)?.lineage.includes("space");

export const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

export const distanceTo = (box: Box, p: Point) =>
  Math.hypot(Math.max(box.x - p.x, 0, p.x - box.x - box.width), Math.max(box.y - p.y, 0, p.y - box.y - box.height));

export function boxAround(points: Point[], margin = 0): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of points)
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  return { x: left - margin, y: top - margin, width: right - left + 2 * margin, height: bottom - top + 2 * margin };
}

export const corners = (b: Box): Point[] => [b, { x: b.x + b.width, y: b.y + b.height }];

/** The ground that an instance takes up. */
export const groundOf = ({ bounds, position }: Pick<Placed, "bounds" | "position">) =>
  boxAround((bounds ? [bounds.min, bounds.max] : [position]).map(flatten));

/** Whatever "wall_window_open" is taken for, it is a wall if it is as high as one. */
export function isWall(thing: Pick<Placed, "class" | "extent" | "joins"> | undefined) {
  if (!thing?.extent || thing.joins) return false;
  const c = classes.value.get(thing.class);
  return c?.concept === "wall.n.01" || ((thing.extent[upAxis()] ?? 0) >= 2 && /(^|[\\/])wall[^\\/]*$/i.test(c?.model ?? ""));
}

/** The ground of a thing that may be turned. Its extent is along its own axes. */
function footprintOf(thing: Placed): Box {
  const box = groundOf(thing);
  const angle = isSpace(thing) ? 0 : ((thing.rotation?.[upAxis()] ?? 0) * Math.PI) / 180;
  const [cos, sin] = [Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))];
  const [width, height] = [box.width * cos + box.height * sin, box.width * sin + box.height * cos];
  return { x: box.x + (box.width - width) / 2, y: box.y + (box.height - height) / 2, width, height };
}

export const roomsOf = (things: Placed[]): Room[] =>
  things
    .filter((thing) => thing.bounds)
    .map((thing) => ({ id: thing.id, ...footprintOf(thing), sized: !!thing.extent, zone: !isSpace(thing), wall: isWall(thing) }))
    .sort((a, b) => b.width * b.height - a.width * a.height);

const layers = ["surface", "door", "object", "character"];

const MAX_HELD = 8;

const around = (centre: Point, radius: number, angle: number): Point => ({
  x: centre.x + radius * Math.cos(angle),
  y: centre.y + radius * Math.sin(angle),
});

function tokenOf(thing: Standing): Token {
  const c = classes.value.get(thing.class);
  const shape = thing.joins ? "door" : isCharacter(c) ? "character" : c?.supports ? "surface" : "object";
  const { id, caption, faulty } = thing;
  const rooms = thing.joins ?? (thing.in ? [thing.in] : []);
  return { id, ...flatten(thing.at), glyph: glyphOfClass(c), shape, rooms, caption, faulty, held: false, offset: { x: 0, y: 0 } };
}

/** Spreads out what is at one point. */
function arrange(tokens: Token[]) {
  for (const pile of Map.groupBy(tokens, (t) => `${t.x.toFixed(1)} ${t.y.toFixed(1)}`).values()) {
    const movable = pile.filter((t) => t.shape !== "surface");
    const [first, second] = movable;
    // Someone who uses a thing stands half on it.
    if (movable.length === 2 && first?.shape !== "character" && second?.shape === "character") second.offset = { x: -13, y: -13 };
    else for (const [i, token] of movable.entries()) token.offset = around(token.offset, 44 * Math.sqrt(i), 2.4 * i + 1.5);
  }
}

export function tokensOf(things: Standing[]): Token[] {
  const byId = new Map(things.map((t) => [t.id, t]));
  const rootOf = (thing: Standing): Standing => {
    const holder = byId.get(thing.in ?? "");
    return holder && !isSpace(holder) ? rootOf(holder) : thing;
  };
  const solid = things.filter((t) => !isSpace(t) && !isWall(instances.value.get(t.id)));
  const contents = Map.groupBy(solid, (t) => (rootOf(t) === t ? undefined : rootOf(t).id));
  const roots = (contents.get(undefined) ?? []).map(tokenOf).sort((a, b) => layers.indexOf(a.shape) - layers.indexOf(b.shape));
  const stacked = new Set(solid.flatMap((t) => (t.on ? [t.id, t.on] : [])));
  for (const root of roots) root.stacked = stacked.has(root.id);
  arrange(roots);
  const held = roots.flatMap((root) =>
    (contents.get(root.id) ?? []).slice(0, MAX_HELD).map((thing, n): Token => {
      const offset =
        root.shape === "surface" ? around(root.offset, 16, Math.PI + 1.3 * n) : around(root.offset, 25, 0.75 * (n - 0.5));
      root.stacked ||= root.shape === "surface";
      return { ...tokenOf(thing), x: root.x, y: root.y, rooms: root.rooms, shape: "object", held: true, offset };
    }),
  );
  return [...roots, ...held];
}
