// What the game knows of the level's shapes, from the same baked file that kbd runs.
import type { Instance, Point } from "kbd";
import type { Tavern } from "./names";
import text from "./tavern.json?raw";

export const bakedFile = text;
export const player = "you";

export type Thing = Instance<Tavern>;

interface Shaped {
  extent?: number[];
  size?: number[];
}

const file: Record<"instances" | "classes" | "models", Record<string, Shaped | undefined>> = JSON.parse(text);

/** A rectangle on the ground, in metres. The world's y points up, so the ground is x and z. */
export interface Footprint {
  x: number;
  z: number;
  width: number;
  depth: number;
}

export function footprint({ id, class: kind, model = "", at: [x = 0, , z = 0], rotation = [] }: Thing): Footprint {
  const size = file.instances[id]?.extent ?? file.classes[kind]?.extent ?? file.models[model]?.size ?? [];
  const [width = 0.2, , depth = 0.2] = size;
  return Math.abs(rotation[1] ?? 0) % 180 === 90 ? { x, z, width: depth, depth: width } : { x, z, width, depth };
}

export function covers(box: Footprint, [x = 0, , z = 0]: Point, margin = 0): boolean {
  return Math.abs(x - box.x) <= box.width / 2 + margin && Math.abs(z - box.z) <= box.depth / 2 + margin;
}

export function area(thing: Thing): number {
  const { width, depth } = footprint(thing);
  return width * depth;
}

export const isRoom = (thing: Thing) => thing.class === "space";
export const isPerson = (thing: Thing) => thing.attributes.loneliness !== undefined;
export const isDoor = (thing: Thing) => thing.model === "door";
export const isWall = (thing: Thing) => thing.model === "wall" || thing.model === "wall_window";

/** Turns an id such as customer_2 or provisions#130 into words. */
export const nameOf = (id: string) => id.replace(/#\d+$/, "").replaceAll("_", " ").replaceAll("customer", "guest");
