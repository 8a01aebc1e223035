// How the open file has its assets drawn.

import { computed } from "@preact/signals";
import { outline } from "../state/draft";
import type { Look } from "../types";
import { pathOfModel } from "./files";

const looks = computed(() => new Map(outline.value.models?.map((look) => [look.name, look])));
const animations = computed(() => new Map(Object.entries(outline.value.animations ?? {})));

/** An asset's entry under `models`, with the path of the kit's file for it. */
export function lookOf(name = ""): Look & { path?: string } {
  const look = looks.value.get(name) ?? { name };
  return { ...look, path: name && !look.placeholder ? pathOfModel(look.file ?? name) : undefined };
}

export const animationOf = (action: string) => animations.value.get(action) ?? action;

/** The assets that the level's instances have. */
export const assetsInLevel = computed(() => {
  const used = new Set(outline.value.instances.map((thing) => thing.class));
  return outline.value.classes.flatMap((c) => (used.has(c.name) && c.model ? [c.model] : []));
});
