// What the designer does to a level. The server works out what follows from each operation:
// what goes along, which room a thing is in, and what a door joins.

import { signal } from "@preact/signals";
import { assetNames, lookUp, suggestions, uses } from "../assets/catalogue";
import { type Box, type Point, raise } from "../map/scene";
import { asList, asText, dig } from "../state/document";
import { classes, edit, instances, outline, read } from "../state/draft";
import { selection, tell } from "../state/ui";
import type { Edit, Json, Path } from "../types";
import { focusMap, type Item } from "./tools";

/** The height of a room that is drawn. It reaches as far below the floor as above. */
const ROOM_HEIGHT = 6;

/** The instance that the palette offers company for. */
export const lastPlaced = signal<string | undefined>(undefined);

export const pathOf = (id: string) => ["instances", id];
export const classOf = (thing: { class: string } | undefined) => classes.value.get(thing?.class ?? "");
export const relations = () => asList(read("relations")).map((r) => [0, 1, 2].map((i) => asText(dig(r, i))));

type Args = Record<string, Json>;

/** Makes an operation as one step of the history, and selects what it has added. */
async function operate(op: Edit["op"], args: Args | (() => Promise<Args>)): Promise<string[]> {
  let before = instances.value;
  const done = await edit(async () => {
    const value = typeof args === "function" ? await args() : args;
    before = instances.value;
    return [{ op, path: ["instances"], value }];
  });
  if (!done) return [];
  const all = outline.value.instances;
  const parted = all.filter((t) => !t.joins && before.get(t.id)?.joins).map((t) => t.id);
  if (parted.length > 0 && op !== "join") tell(`No longer between two rooms, and so joining nothing: ${parted.join(", ")}.`);
  const added = all.filter((t) => !before.has(t.id) && (t.moves_with ?? []).every((id) => before.has(id))).map((t) => t.id);
  if (added.length > 0) selection.value = added;
  return added;
}

export async function place(item: Item, at: Point) {
  // An asset that the file has a class for is placed as that class.
  const name = item.class ?? uses.value.get(item.asset)?.find((use) => use.path[0] === "classes")?.path[1];
  const [id] = await operate("place", { ...(name ? { class: name } : { asset: item.asset ?? "" }), at: raise(at, 0) });
  lastPlaced.value = id ?? lastPlaced.value;
}

export async function addRoom(box: Box) {
  if (box.width < 1 || box.height < 1)
    return tell("A room is at least a metre each way. Drag from one corner to the opposite one.");
  const at = raise({ x: box.x + box.width / 2, y: box.y + box.height / 2 }, 0);
  await operate("room", { at, size: raise({ x: box.width, y: box.height }, ROOM_HEIGHT).map(Math.abs) });
}

/** The assets that may be doors: that of the level's last door, and one of each likely concept. The server decides. */
async function doorAssets(): Promise<string[]> {
  await lookUp(assetNames.value);
  const used = classOf(outline.value.instances.findLast((t) => classOf(t)?.door))?.model ?? [];
  const byConcept = Map.groupBy(assetNames.value, (name) => suggestions.value.get(name)?.concept?.id ?? "");
  const likely = [...byConcept].flatMap(([concept, [name = ""]]) =>
    /door|gate|hatch|barrier|portcullis|drawbridge/.test(concept + suggestions.value.get(name)?.concept?.parent) ? name : [],
  );
  return [used, byConcept.get("door.n.01")?.[0] ?? [], likely].flat();
}

export const addDoor = (at: Point) => operate("door", async () => ({ at: raise(at, 0), assets: await doorAssets() }));

/** The things, with all that the outline says goes along with them. */
export function carried(ids: string[]): Set<string> {
  const links = outline.value.instances.flatMap((t) => (t.moves_with ?? []).map((parent) => ({ parent, id: t.id })));
  const riders = Map.groupBy(links, (link) => link.parent);
  const all = new Set(ids);
  for (const id of all) for (const rider of riders.get(id) ?? []) all.add(rider.id);
  return all;
}

/** The distance may come later, as it does from a run of arrow keys. Other edits wait for it. */
export const move = (ids: string[], by: Point | Promise<Point>) => operate("move", async () => ({ ids, by: raise(await by, 0) }));

/** Sets one axis of a position or a size, as it was typed. */
export function retype(id: string, key: "at" | "extent", axis: number, value: string) {
  return operate(key === "at" ? "move" : "resize", async (): Promise<Args> => {
    const thing = instances.value.get(id);
    const held = key === "at" && thing?.in !== thing?.space && thing?.space !== id;
    const written = [0, 1, 2].map((i) => (held ? "" : asText(read(...pathOf(id), key, i)))).with(axis, value);
    if (key === "extent" && written.every((n) => !n)) return { ids: [id] };
    const { min = [], max = [] } = thing?.bounds ?? {};
    const present = (i: number) =>
      key === "at" ? (thing?.position[i] ?? 0) : Number(((max[i] ?? 0) - (min[i] ?? 0)).toFixed(6));
    return { ids: [id], [key === "at" ? "to" : "size"]: written.map((n, i) => n || (i === axis ? 0 : present(i))) };
  });
}

export const putInto = (id: string, holder: string) => operate("put", { ids: [id], in: holder });

export const join = (id: string, joins?: string[]) => operate("join", { ids: [id], ...(joins && { joins }) });

export async function erase(ids: string[]) {
  if (ids.length === 0) return;
  // What has the keyboard is about to go.
  focusMap();
  selection.value = [];
  await operate("remove", { ids });
}

export const duplicate = async (ids: string[]) => ids.length > 0 && operate("duplicate", { ids });

/** Renames an instance or a class, and every mention of it, in expressions too. */
export const renameAll = (path: Path, name: string) => edit({ op: "rename_all", path, value: name });

export async function renameInstance(id: string, name: string) {
  if (!(await renameAll(pathOf(id), name))) return;
  selection.value = selection.value.map((other) => (other === id ? name : other));
  if (lastPlaced.value === id) lastPlaced.value = name;
}
