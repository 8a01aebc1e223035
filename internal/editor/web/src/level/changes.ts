// What the designer does to a level, as edits of its file.

import { computed, signal } from "@preact/signals";
import { suggest } from "../api";
import { assetNames, chooseVerb, uses, verbsOf } from "../assets/catalogue";
import { type Box, distance, distanceTo, flatten, isSpace, type Point, raise, roomsOf, upAxis } from "../map/scene";
import { asList, asText, dig, freeName, remove, rename, set } from "../state/document";
import { classes, edit, instances, OWN_FILE, outline, read } from "../state/draft";
import { selection, tell } from "../state/ui";
import type { Edit, Json, Placed } from "../types";
import { wordOf } from "../words";
import { focusMap, type Item } from "./tools";

/** How far above a surface things are put, so that they come to rest on it. */
const TABLE_TOP = 0.8;
const RESERVED = ["self", "actor", "tool", "target", "it", "in", "and", "or", "not", "true", "false"];

/** The instance that the palette offers company for. */
export const lastPlaced = signal<string | undefined>(undefined);

export const pathOf = (id: string) => ["instances", id];
export const classOf = (thing: { class: string } | undefined) => classes.value.get(thing?.class ?? "");
const heightOf = (thing: Placed) => thing.at[upAxis()] ?? 0;
const isHeld = (thing: Placed) => !!thing.in && !isSpace(instances.value.get(thing.in));
const own = (ids: string[]) => ids.flatMap((id) => instances.value.get(id) ?? []).filter((t) => t.file === OWN_FILE);

const freeID = (wish: string) =>
  freeName(
    wish.replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^(?=\d)/, "item_"),
    (id) => instances.value.has(id) || RESERVED.includes(id),
  );

const rooms = () => roomsOf(outline.value.instances).filter((room) => !room.zone);

/** The smallest space that is drawn under the point. */
const roomAt = (at: Point) => rooms().findLast((room) => distanceTo(room, at) === 0)?.id;

const surfaces = computed(() => outline.value.instances.filter((t) => classOf(t)?.supports));

/** The nearest surface that would bear the thing if it were put there. */
function surfaceAt(thing: Placed, at: Point, among: Placed[]): Placed | undefined {
  const near = (surface: Placed) => distance(flatten(surface.at), at);
  const bears = (surface: Placed) => {
    const support = classOf(surface)?.supports;
    return support && surface !== thing && near(surface) <= support.within && classOf(thing)?.lineage.includes(support.class);
  };
  return among.filter(bears).sort((a, b) => near(a) - near(b))[0];
}

export function restsOn(thing: Placed, among = surfaces.value): Placed | undefined {
  const below = (surface: Placed) => {
    const gap = heightOf(thing) - heightOf(surface);
    return surface.in === thing.in && gap > 0 && gap <= (classOf(surface)?.supports?.height ?? 0);
  };
  return surfaceAt(thing, flatten(thing.at), among.filter(below));
}

/** Where a thing comes to lie: on a surface if there is one, and back on the floor if it has left one. */
function landing(thing: Placed, at: Point): number[] {
  const [from, to] = [restsOn(thing), surfaceAt(thing, at, surfaces.value)];
  if (to === from) return raise(at, heightOf(thing));
  const top = Math.min(TABLE_TOP, classOf(to)?.supports?.height ?? 0);
  return raise(at, heightOf(to ?? from ?? thing) + top);
}

function add(id: string, entry: Record<string, Json>, at: Point, room = roomAt(at)): Edit {
  return set(pathOf(id), { ...entry, ...(room && { in: room }), at: raise(at, 0) });
}

export async function place(item: Item, at: Point) {
  let id = "";
  const ask = async () => (await suggest([item.asset ?? ""], { scene: [...uses.value.keys()] }))[0];
  let wanted: Awaited<ReturnType<typeof ask>>;
  const declared = () => item.class ?? uses.value.get(item.asset)?.find((use) => use.path[0] === "classes")?.path[1];
  const placed = () => instances.value.get(id);
  const done = await edit(
    async () => {
      const name = declared();
      wanted = name ? undefined : await ask();
      const file = item.asset?.replace(/^.*[\\/]|\.\w+$/g, "").toLowerCase();
      // The concept's word makes the best id, if the name has it.
      const word = wordOf(wanted?.concept?.id ?? "");
      const parts = file?.split(/[^\p{L}]+/u).filter((part) => part.length > 2);
      id = freeID(String(name ?? (word && file?.includes(word) ? word : (parts?.at(-1) ?? "thing"))));
      return [add(id, name ? { class: name } : { asset: item.asset ?? "" }, at)];
    },
    // A world is baked without imported knowledge and corrections, so what they change is written down.
    () =>
      wanted?.concept && wanted.concept.id !== classOf(placed())?.concept
        ? set([...pathOf(id), "concept"], wanted.concept.id)
        : [],
    () =>
      (wanted ? verbsOf(wanted) : [])
        .filter((verb) => verb.key === "affords" || outline.value.goals.includes(verb.name))
        .filter((verb) => verb.suggested !== !!classOf(placed())?.[verb.key]?.includes(verb.name))
        .flatMap((verb) => chooseVerb(pathOf(id), verb, verb.suggested)),
    () => {
      const thing = placed();
      return thing && surfaceAt(thing, at, surfaces.value) ? set([...pathOf(id), "at"], landing(thing, at)) : [];
    },
  );
  if (done) [selection.value, lastPlaced.value] = [[id], id];
}

export async function addRoom(box: Box) {
  if (box.width < 1 || box.height < 1)
    return tell("A room is at least a metre each way. Drag from one corner to the opposite one.");
  let id = "";
  await edit(() => {
    id = freeID("room");
    const at = raise({ x: box.x + box.width / 2, y: box.y + box.height / 2 }, 0);
    const extent = raise({ x: box.width, y: box.height }, 6).map(Math.abs);
    const inside = own([...instances.value.keys()]).filter(
      (t) => !t.in && !t.joins && !isSpace(t) && distanceTo(box, flatten(t.at)) === 0,
    );
    return [set(pathOf(id), { class: "space", at, extent }), ...inside.map((t) => set([...pathOf(t.id), "in"], id))];
  });
  selection.value = [id];
}

export async function addDoor(at: Point) {
  const sides = rooms().sort((a, b) => distanceTo(a, at) - distanceTo(b, at));
  if (sides.length < 2) return tell("A door joins two rooms. Draw those first.");
  let id = "";
  const asset = assetNames.value.find((name) => /(^|[^a-z])door([^a-z]|$)/i.test(name)) ?? "door";
  await edit(() => {
    id = freeID("door");
    return add(id, { asset, joins: sides.slice(0, 2).map((room) => room.id) }, at, "");
  });
  selection.value = [id];
}

/** The things, with what lies in them or rests on them. */
export function carried(ids: string[]): string[] {
  const all = new Set(ids);
  const bearers = surfaces.value.filter((s) => all.has(s.id));
  for (let size = 0; size < all.size; ) {
    size = all.size;
    for (const t of outline.value.instances) if (all.has(t.in ?? "") || restsOn(t, bearers)) all.add(t.id);
  }
  return [...all];
}

export function move(ids: string[], by: Point) {
  return edit(() => {
    const all = new Set(carried(ids));
    const drawn = rooms();
    return own([...all]).flatMap((thing) => {
      const path = pathOf(thing.id);
      const alone = !all.has(thing.in ?? "");
      if (isHeld(thing) && !alone) return [];
      let anchor = thing;
      while (isHeld(anchor)) anchor = instances.value.get(anchor.in ?? "") ?? { ...anchor, in: undefined };
      const from = flatten(anchor.at);
      const to = { x: from.x + by.x, y: from.y + by.y };
      const edits = [set([...path, "at"], all.size === 1 ? landing(thing, to) : raise(to, heightOf(thing)))];
      if (!alone || thing.joins || isSpace(thing)) return edits;
      // A space with no extent grows with what lies in it.
      const home = drawn.find((room) => room.id === anchor.in && !room.sized);
      const room = home && distanceTo(home, to) === 0 ? home.id : (roomAt(to) ?? home?.id);
      if (room === thing.in) return edits;
      return [
        ...edits,
        room ? set([...path, "in"], room) : remove([...path, "in"]),
        remove([...path, "into"]),
        remove([...path, "part_of"]),
      ];
    });
  });
}

export const relations = () => asList(read("relations")).map((r) => [0, 1, 2].map((i) => asText(dig(r, i))));

export function erase(ids: string[]) {
  // What has the keyboard is about to go.
  if (ids.length > 0) focusMap();
  selection.value = [];
  return edit(() => {
    const gone = new Map(own(ids).map((t) => [t.id, t]));
    const edits = [...gone.keys()].map((id) => remove(pathOf(id)));
    for (const thing of own([...instances.value.keys()]).filter((t) => !gone.has(t.id))) {
      const path = pathOf(thing.id);
      if (thing.joins?.some((id) => gone.has(id))) edits.push(remove([...path, "joins"]));
      // What was held stays where its holder was.
      let holder = gone.get(thing.in ?? "");
      if (!holder) continue;
      if (!isSpace(holder)) edits.push(set([...path, "at"], holder.at), remove([...path, "into"]), remove([...path, "part_of"]));
      while (gone.has(holder?.in ?? "")) holder = gone.get(holder?.in ?? "");
      edits.push(holder?.in ? set([...path, "in"], holder.in) : remove([...path, "in"]));
    }
    const broken = relations().flatMap(([from = "", , to = ""], i) =>
      gone.has(from) || gone.has(to) ? [remove(["relations", i])] : [],
    );
    return [...edits, ...broken.reverse()];
  });
}

export async function duplicate(ids: string[]) {
  const copies: string[] = [];
  await edit(() =>
    own(ids).map((thing) => {
      const id = freeName(thing.id.replace(/_\d+$/, ""), (name) => instances.value.has(name) || copies.includes(name));
      const { x, y } = flatten(thing.at);
      copies.push(id);
      return set(pathOf(id), {
        ...(read(...pathOf(thing.id)) as object),
        at: raise({ x: x + 0.5, y: y + 0.5 }, heightOf(thing)),
      });
    }),
  );
  selection.value = copies;
}

/** Renames an instance wherever a key names it. Expressions are left to their findings. */
export async function renameInstance(id: string, name: string) {
  const done = await edit(() => {
    const keys = [["in"], ["part_of"], ["joins", 0], ["joins", 1]];
    const paths = [
      ...[...instances.value.keys()].flatMap((other) => keys.map((key) => [...pathOf(other), ...key])),
      ...relations().flatMap((_, i) => [0, 2].map((end) => ["relations", i, end])),
    ];
    return [...paths.filter((path) => read(...path) === id).map((path) => set(path, name)), rename(pathOf(id), name)];
  });
  if (done) selection.value = selection.value.map((other) => (other === id ? name : other));
}
