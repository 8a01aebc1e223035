// How the open file has its assets drawn.

import { computed } from "@preact/signals";
import { folderOf } from "../assets/list";
import { outline } from "../state/draft";
import type { Look } from "../types";
import { pathOfModel } from "./files";

const looks = computed(() => new Map(outline.value.models?.map((look) => [look.name, look])));
const animations = computed(() => new Map(Object.entries(outline.value.animations ?? {})));

const pathOf = (look: Look) => (look.name && !look.placeholder ? pathOfModel(look.file ?? look.name) : undefined);

/** The commonest scale in each folder, which a model with no entry takes so as to match its kit. */
const usualScales = computed(() => {
  const scaled = [...looks.value.values()].filter((look) => look.scale && pathOf(look));
  const commonest = (all: Look[]) => [...Map.groupBy(all, (look) => look.scale).values()].sort((a, b) => b.length - a.length)[0];
  const folders = Map.groupBy(scaled, (look) => folderOf(pathOf(look) ?? ""));
  return new Map([...folders].map(([folder, all]) => [folder, commonest(all)?.[0]?.scale]));
});

/** An asset's entry under `models`, with the path of the kit's file for it. */
export function lookOf(name = ""): Look & { path?: string } {
  const look = looks.value.get(name);
  const path = pathOf(look ?? { name });
  return { ...(look ?? { name, scale: path ? usualScales.value.get(folderOf(path)) : undefined }), path };
}

export const animationOf = (action: string) => animations.value.get(action) ?? action;

/** The assets that the level's instances have. */
export const assetsInLevel = computed(() => {
  const used = new Set(outline.value.instances.map((thing) => thing.class));
  return outline.value.classes.flatMap((c) => (used.has(c.name) && c.model ? [c.model] : []));
});
