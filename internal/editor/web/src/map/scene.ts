// A level seen from above: x runs to the right and y down the screen, in metres.

import { classes, outline } from "../state/draft";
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
  /** For what is held: how many pixels from its holder it is drawn. */
  fan?: Point;
  /** Set for what lies on a surface, and for that surface. */
  stacked?: boolean;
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
}

export interface Scene {
  tokens: Token[];
  rooms: Room[];
}

export type Standing = Pick<Placed, "id" | "class" | "in" | "at" | "joins" | "extent"> & Pick<Token, "caption" | "faulty">;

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

export function roomsOf(things: Standing[]): Room[] {
  const contents = Map.groupBy(things, (t) => (t.joins ? undefined : t.in));
  const doors = things.filter((t) => t.joins);
  const rooms = things.flatMap((thing): Room[] => {
    const [id, centre, zone] = [thing.id, flatten(thing.at), !isSpace(thing)];
    if (thing.extent) {
      const { x: width, y } = flatten(thing.extent);
      const height = Math.abs(y);
      return [{ id, x: centre.x - width / 2, y: centre.y - height / 2, width, height, sized: true, zone }];
    }
    if (zone) return [];
    const inside = (contents.get(id) ?? []).map((t) => flatten(t.at));
    const walls = doors.filter((d) => d.joins?.includes(id)).map((d) => flatten(d.at));
    const floor = inside.length > 0 ? boxAround(inside, 1.6) : boxAround(walls.length > 0 ? walls : [centre], 2);
    return [{ id, ...boxAround([...corners(floor), ...walls]), sized: false, zone }];
  });
  return rooms.sort((a, b) => b.width * b.height - a.width * a.height);
}

const layers = ["surface", "door", "object", "character"];

export function tokensOf(things: Standing[]): Token[] {
  const byId = new Map(things.map((t) => [t.id, t]));
  const held = new Map<string, number>();
  const tokens = things.flatMap((thing): Token[] => {
    if (isSpace(thing)) return [];
    let root = thing;
    for (let holder = byId.get(root.in ?? ""); holder && !isSpace(holder); holder = byId.get(holder.in ?? "")) root = holder;
    const c = classes.value.get(thing.class);
    const shape = thing.joins ? "door" : isCharacter(c) ? "character" : c?.supports ? "surface" : "object";
    const token: Token = {
      id: thing.id,
      ...flatten(root.at),
      glyph: glyphOfClass(c),
      shape,
      caption: thing.caption,
      faulty: thing.faulty,
    };
    if (root === thing) return [token];
    const n = held.get(root.id) ?? 0;
    held.set(root.id, n + 1);
    const angle = 0.75 * (n - 1);
    return n < 8 ? [{ ...token, shape: "object", fan: { x: 25 * Math.cos(angle), y: 25 * Math.sin(angle) } }] : [];
  });
  const surfaces = tokens.filter((t) => t.shape === "surface").slice(0, 500);
  for (const token of tokens) {
    const under = token.shape === "object" && !token.fan && surfaces.find((s) => distance(s, token) < 0.6);
    if (under) token.stacked = under.stacked = true;
  }
  const layer = (t: Token) => (t.fan ? layers.length : layers.indexOf(t.shape));
  return tokens.sort((a, b) => layer(a) - layer(b));
}
