// The designer's model files. They are read in the browser, and never sent anywhere.

import { computed, signal } from "@preact/signals";
import { del, get, set } from "idb-keyval";
import { baseName, folderOf } from "../assets/list";

export const MODELS = /\.(fbx|obj|gltf|glb|blend|dae|3ds|max|ma|mb|stl|ply|usd[acz]?|vox|prefab|uasset|tscn|scn)$/i;
/** Such as the ._ twins that macOS leaves, and Godot's cache. The folder that was picked may have any name. */
export const HIDDEN = /\/\./;
/** The formats that can be drawn, the best first. */
const DRAWN = [/\.glb$/i, /\.gltf$/i, /\.obj$/i];
/** What those refer to. */
const PARTS = /\.(bin|mtl|png|jpe?g|webp|avif|bmp|gif)$/i;
const FORMAT_FOLDERS = /(?<=^|\/)(glb|gltf|obj|fbx|blends?|dae|stl)\b[^/]*\//gi;
const MAX_KEPT_BYTES = 256 << 20;

export type Files = Map<string, File>;

/** By path. A model that can't be drawn, such as an FBX, is only a name. */
export const kit = signal(new Map<string, File | null>());
export const kitLoaded = get<typeof kit.value>("kit").then(
  (kept) => {
    kit.value = kept ?? kit.value;
  },
  () => {},
);

/** What is wrong with a model, by its path. Each message names the file. */
export const faults = signal(new Map<string, string>());
/** The animation clips of the models that have been read, by path. */
export const clipNames = signal(new Map<string, string[]>());

function change(next: typeof kit.value) {
  faults.value = new Map();
  kit.value = next;
  const bytes = [...next.values()].reduce((sum, file) => sum + (file?.size ?? 0), 0);
  // What the browser can't keep lasts as long as the tab, and no older copy comes back in its place.
  const kept = bytes <= MAX_KEPT_BYTES ? set("kit", next) : Promise.reject();
  return kept.catch(() => del("kit")).catch(() => {});
}

/** The folder that was dropped or picked, or nothing for a loose file. */
export const rootOf = (path: string) => /^[^/]*(?=\/)/.exec(path)?.[0] ?? "";

const rank = (path: string) => (DRAWN.findIndex((format) => format.test(path)) + 1 || 9) - 1;
export const isDrawn = (path: string) => rank(path) < DRAWN.length;

export const hasModels = (files: Files) => [...files.keys()].some((path) => MODELS.test(path) && !HIDDEN.test(path));

/** Takes the models among some files. A folder replaces an earlier one of its name. */
export function addToKit(files: Files) {
  const roots = new Set([...files.keys()].map(rootOf).filter((root) => root));
  const next = new Map([...kit.value].filter(([path]) => !roots.has(rootOf(path))));
  for (const [path, file] of files) {
    if (HIDDEN.test(path)) continue;
    if (isDrawn(path) || PARTS.test(path)) next.set(path, file);
    else if (MODELS.test(path)) next.set(path, null);
  }
  return change(next);
}

export const forgetFolder = (root: string) => change(new Map([...kit.value].filter(([path]) => rootOf(path) !== root)));

/** A path without letter case or a model's extensions, of which "chair.gltf.glb" has two. */
function stem(path: string): string {
  const shorter = path.replace(MODELS, "");
  return shorter === path ? path.replaceAll("\\", "/").toLowerCase() : stem(shorter);
}

const byName = (a: string, b: string) => rank(a) - rank(b) || (a < b ? -1 : 1);

/** The paths of the models. One that comes in several formats counts once. */
export const modelPaths = computed(() => {
  const all = [...kit.value.keys()].filter((path) => MODELS.test(path)).sort(byName);
  return [...Map.groupBy(all, (path) => stem(path).replace(FORMAT_FOLDERS, "")).values()].flatMap(([best]) => best ?? []).sort();
});

const index = computed(() => Map.groupBy([...kit.value.keys()].sort(byName), (path) => stem(baseName(path))));

/** How many folders and names two paths have in common, counted from the end. */
export function sharedEnd(a: string, b: string) {
  const [mine, theirs] = [stem(a).split("/").reverse(), stem(b).split("/").reverse()];
  return [...mine, undefined].findIndex((part, i) => part === undefined || part !== theirs[i]);
}

const nearest = (paths: string[], wanted: string) => paths.toSorted((a, b) => sharedEnd(b, wanted) - sharedEnd(a, wanted))[0];

/** The file that draws an asset: the one of its name whose folders agree best. */
export const pathOfModel = (name: string) => nearest((index.value.get(stem(baseName(name))) ?? []).filter(isDrawn), name);

/** The file that a model refers to. Exporters write paths of their own machines, so failing that, any of its name in the kit. */
export function partOf(model: string, reference: string): File | undefined {
  const path: string[] = [];
  for (const step of `${folderOf(model)}/${reference}`.split(/[\\/]/)) {
    if (step === "..") path.pop();
    else if (step && step !== ".") path.push(step);
  }
  const alike = (index.value.get(stem(baseName(reference))) ?? []).filter((other) => rootOf(other) === rootOf(model));
  return kit.value.get(path.join("/")) ?? kit.value.get(nearest(alike, path.join("/")) ?? "") ?? undefined;
}
