// Reading a world file's values, which may have any shape while someone is typing.

import type { Edit, Json, Path } from "../types";

export const isMapping = (value: Json | undefined): value is Record<string, Json> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function dig(value: Json | undefined, ...path: Path): Json | undefined {
  let found = value;
  for (const step of path) {
    if (typeof found !== "object" || found === null || !Object.hasOwn(found, step)) return undefined;
    found = (found as Record<string, Json>)[step];
  }
  return found;
}

export const asText = (value: Json | undefined) => (value === undefined || typeof value === "object" ? "" : String(value));
export const asList = (value: Json | undefined) => (Array.isArray(value) ? value : []);

/** A mapping's entries. Some mappings may be written as a list of their names. */
export function asEntries(value: Json | undefined): [string, Json][] {
  return isMapping(value) ? Object.entries(value) : asList(value).map((name) => [asText(name), null]);
}

export const namesOf = (value: Json | undefined) => asEntries(value).map(([name]) => name);

export const set = (path: Path, value: Json): Edit => ({ op: "set", path, value });
export const append = (path: Path, value: Json): Edit => ({ op: "insert", path: [...path, "-"], value });
export const remove = (path: Path): Edit => ({ op: "delete", path });
export const rename = (path: Path, name: string): Edit => ({ op: "rename", path, value: name });

/** The wish, or the wish with a number, whichever is free. */
export function freeName(wish: string, taken: (name: string) => boolean): string {
  let name = wish;
  for (let n = 2; taken(name); n++) name = `${wish}_${n}`;
  return name;
}
