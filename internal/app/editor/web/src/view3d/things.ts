// A level, or a moment of play, as a list of things to draw. Here y is up, whatever the world's axes are.

import { Box3, Vector3 } from "three";
import { baseName } from "../assets/list";
import { isCharacter } from "../map/glyph";
import { isSpace, isWall, upAxis } from "../map/scene";
import type { Frame } from "../play/session";
import { classes, instances, OWN_FILE, outline, read } from "../state/draft";
import type { Class, Instance, Placed, Step } from "../types";
import { stepText, wordOf } from "../words";

export type Role = "character" | "wall" | "door" | "floor" | "roof" | "zone" | "object";

export interface Thing {
  id: string;
  /** The instance that a click on it selects. */
  owner: string;
  class?: Class;
  asset?: string;
  role: Role;
  at: Vector3;
  /** In degrees. */
  rotation?: Vector3;
  extent?: Vector3;
  /** Whether the extent is only its class's, which needn't be the size of its model. */
  usualExtent?: boolean;
  /** The character who carries it, or the surface that it lies somewhere on. */
  holder?: string;
  /** The surface that it has a place of its own on. */
  resting?: Thing;
  /** The height of what lies on it, above its own position. */
  top?: number;
  doing?: Step;
  using?: Step[];
  caption?: string;
  shut?: boolean;
  lit?: boolean;
}

export interface Level {
  things: Thing[];
  /** The floors of the rooms that have walls, each as a flat box. */
  rooms: Box3[];
}

const WALL_HEIGHT = 2.6;
const WALL_THICKNESS = 0.14;
const DOOR_WIDTH = 1;
const MAX_CARRIED = 2;
const MAX_ALIKE = 3;
const OUTDOORS = /(^|[^a-z])(outside|outdoors?|street|road|square|yard|courtyard|garden|field|forest|park)([^a-z]|$)/i;

export const pointOf = ([x = 0, y = 0, z = 0]: number[]) => (upAxis() === 1 ? new Vector3(x, y, z) : new Vector3(x, z, -y));
const sizeOf = ([x = 0, y = 0, z = 0]: number[]) => (upAxis() === 1 ? new Vector3(x, y, z) : new Vector3(x, z, y));

const roles = new Map<string, Role>([
  ...["wall", "partition", "window"].map((word): [string, Role] => [word, "wall"]),
  ...["door", "doorway", "gate"].map((word): [string, Role] => [word, "door"]),
  ...["roof", "ceiling"].map((word): [string, Role] => [word, "roof"]),
  ["floor", "floor"],
]);

function roleOf(c: Class | undefined, placed?: Placed): Role {
  if (isCharacter(c)) return "character";
  if (isWall(placed)) return "wall";
  const words = c?.concept
    ? [c.concept, ...(c.ancestry ?? [])].map(wordOf)
    : baseName(c?.model ?? c?.name ?? "").split(/[\W_]/, 1);
  const named = words.map((word) => roles.get(word.toLowerCase())).find((role) => role);
  return named ?? (c?.door ? "door" : placed?.extent && !c?.model ? "zone" : "object");
}

/** An instance as the outline or a running world has it. */
type Source = Pick<Instance, "id" | "class" | "at" | "rotation"> & Partial<Instance>;

function thingOf(source: Source): Thing {
  const [c, placed] = [classes.value.get(source.class), instances.value.get(source.id)];
  const { id, doing, using, attributes = c?.attributes } = source;
  return {
    ...{ id, owner: id, class: c, doing, using, caption: doing && stepText(doing).replace(/#\d+/g, "") },
    asset: placed?.floor ?? c?.model,
    role: placed?.floor ? "floor" : roleOf(c, placed),
    at: pointOf(source.at),
    rotation: source.rotation && pointOf(source.rotation),
    extent: placed?.extent && sizeOf(placed.extent),
    usualExtent: placed?.file === OWN_FILE && !read("instances", id, "extent"),
    shut: attributes?.open === false,
    lit: attributes?.lit === true || attributes?.burning === true,
  };
}

/** The stock that a holder has gained, and that is worth showing. */
function stockOf(holder: Source, contents: Source[]): Source[] {
  const first = classes.value.get(holder.class)?.inventory ?? {};
  return Object.entries(holder.inventory ?? {}).flatMap(([name, amount]) => {
    const gained = amount - (first[name] ?? 0) - contents.filter((thing) => thing.class === name).length;
    const length = classes.value.get(name)?.unit ? 0 : Math.min(gained, MAX_ALIKE);
    return Array.from({ length }, (_, n) => ({ id: `${holder.id} ${name} ${n}`, class: name, at: holder.at }));
  });
}

const inPocket = (thing: Source) => !!thing.attributes?.worn || !!classes.value.get(thing.class)?.lineage.includes("currency");

/** Leaves out what is shut away, and says what holds the rest. */
function visible(all: Source[]): Thing[] {
  const solids = new Set(all.filter((s) => !isSpace(s)).map((s) => s.id));
  const contents = Map.groupBy(all, (s) => (solids.has(s.in ?? "") ? s.in : undefined));
  const things: Thing[] = [];
  const add = (source: Source, thing: Thing) => {
    things.push(thing);
    const carries = thing.role === "character";
    if (!carries && !thing.class?.supports) return;
    const held = (contents.get(source.id) ?? []).filter((s) => !s.part);
    const shown = [...held.toReversed(), ...stockOf(source, held)];
    for (const s of carries ? shown.filter((s) => !inPocket(s)).slice(0, MAX_CARRIED) : shown) {
      const [item, offset] = [thingOf(s), !carries && s.offset && pointOf(s.offset)];
      if (!solids.has(s.id)) item.owner = source.id;
      if (offset && offset.y > 0) {
        [item.at, item.resting] = [offset.clone().add(thing.at), thing];
        thing.top = Math.min(thing.top ?? Infinity, offset.y);
      } else item.holder = source.id;
      add(s, item);
    }
  };
  for (const source of contents.get(undefined) ?? []) if (solids.has(source.id)) add(source, thingOf(source));
  return things;
}

/** Plain walls just inside a room's edges, with a gap at each of its doors. */
function wallsOf(id: string, { min, max }: Box3, doors: Vector3[]): Thing[] {
  return (["x", "z"] as const).flatMap((along) => {
    const across = along === "x" ? "z" : "x";
    return [min[across] + WALL_THICKNESS / 2, max[across] - WALL_THICKNESS / 2].flatMap((line, side) => {
      const gaps = doors.filter((door) => Math.abs(door[across] - line) < 0.6).map((door) => door[along]);
      const stops = [min[along] - DOOR_WIDTH / 2, ...gaps.sort((a, b) => a - b), max[along] + DOOR_WIDTH / 2];
      return stops.slice(1).flatMap((end, n): Thing[] => {
        const start = stops[n] ?? end;
        const [at, extent] = [min.clone(), new Vector3(0, WALL_HEIGHT, 0)];
        [at[along], at[across]] = [(start + end) / 2, line];
        [extent[along], extent[across]] = [end - start - DOOR_WIDTH, WALL_THICKNESS];
        return extent[along] > 0 ? [{ id: `${id} ${along} ${side} ${n}`, owner: id, role: "wall", at, extent }] : [];
      });
    });
  });
}

/** Floors for the level's spaces and, where it has no walls of its own, plain walls. */
function building(all: Placed[]): Level {
  const has = (role: Role) => all.some((p) => !p.floor && !isSpace(p) && roleOf(classes.value.get(p.class), p) === role);
  const [walled, floored] = [has("wall"), has("floor")];
  const contents = Map.groupBy(all, (p) => p.space);
  const spaces = all.filter(isSpace).map((space) => {
    const box = new Box3().setFromPoints([space.bounds?.min ?? space.at, space.bounds?.max ?? space.at].map(pointOf));
    const heights = (space.floor ? [space] : (contents.get(space.id) ?? [space])).map((p) => pointOf(p.position).y);
    box.min.y = box.max.y = heights.reduce((a, b) => Math.min(a, b));
    return { space, box };
  });
  const level: Level = { things: [], rooms: [] };
  for (const { space, box } of spaces) {
    const encloses = spaces.some((other) => !other.box.equals(box) && box.containsBox(other.box));
    const indoors = !encloses && !OUTDOORS.test(space.id);
    const at = box.getCenter(new Vector3());
    if (space.floor || (indoors && !floored))
      level.things.push({
        id: space.id,
        owner: space.id,
        asset: space.floor,
        role: "floor",
        at,
        extent: box.getSize(new Vector3()),
      });
    if (!indoors) continue;
    level.rooms.push(box);
    const doors = () => all.filter((p) => p.joins?.includes(space.id)).map((door) => pointOf(door.position));
    if (space.extent && !walled) level.things.push(...wallsOf(space.id, box, doors()));
  }
  return level;
}

let built: { from: Placed[]; level: Level } | undefined;

function sourceOf(p: Placed): Source {
  const below = instances.value.get(p.on ?? "");
  const offset = below ? p.position.map((n, i) => n - (below.position[i] ?? 0)) : p.offset;
  return { ...p, at: p.position, in: p.on ?? p.in, offset };
}

/** What there is to see in a moment of play or, with none, before the world starts. */
export function levelOf(frame?: Frame): Level {
  const all = outline.value.instances;
  if (built?.from !== all) built = { from: all, level: building(all) };
  const things = visible(frame ? [...frame.instances.values()] : all.map(sourceOf));
  return { rooms: built.level.rooms, things: [...built.level.things, ...things] };
}
