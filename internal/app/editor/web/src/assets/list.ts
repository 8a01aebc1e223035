// The game's asset names, and which of them have been reviewed. All tabs share both.

import { computed } from "@preact/signals";
import { download, encode, plainForm } from "../file/disk";
import { asEntries, asText, dig } from "../state/document";
import { read } from "../state/draft";
import { forget, recall, shared } from "../state/storage";
import { tell } from "../state/ui";
import type { Path } from "../types";
import { count } from "../words";

const MAX_ASSETS = 20000;

/** Names to start with, until the designer brings their own. */
export const samples = `SM_Prop_Table_01 SM_Prop_Chair_01 SM_Prop_Stool_01 SM_Prop_Counter_01 SM_Prop_Menu_01 SM_Prop_Vase_01
  SM_Prop_Blender_01 SM_Prop_Stove_01 SM_Prop_Fridge_01 SM_Prop_Sink_01 SM_Prop_Sofa_01 SM_Prop_Bed_01 SM_Prop_Lamp_01 SM_Prop_Radio_01
  SM_Prop_Book_01 SM_Prop_Plate_01 SM_Prop_Cup_01 SM_Prop_Barrel_01 SM_Prop_Chest_01 SM_Prop_Key_01 SM_Prop_Torch_01 SM_Prop_Bat_01
  SM_Bld_Door_01 SM_Env_Tree_01 SM_Wep_Sword_01 SM_Wep_Axe_01 SM_Food_Steak_01 SM_Food_Cheesecake_01 SM_Food_Soup_01 SM_Food_Salad_01
  SM_Food_Lobster_01 SM_Food_Apple_01 SM_Food_Coffee_01 SM_Food_Wine_01 SK_Chr_Customer_01 SK_Chr_Waitress_01 SK_Chr_Chef_01
  SK_Chr_Janitor_01 SK_Chr_Guard_01 SK_Chr_Thief_01 SK_Chr_Goblin_01 SK_Animal_Dog_01`.split(/\s+/);

/** Earlier releases kept the list in web storage. */
const earlier = recall<string[] | undefined>(localStorage, "assets", undefined);
const list = shared("assets", earlier ?? samples);
if (earlier) list.change((names) => [...new Set([...names, ...earlier])]).then((ok) => ok && forget(localStorage, "assets"));

/** For each asset that the designer has called right, a summary of the suggestion as it then was. */
const approved = shared("approved", new Map<string, string>());

export const listed = list.current;
export const onlySamples = () => listed.value.join() === samples.join();
export const approvals = approved.current;
export const listLoaded = Promise.all([list.loaded, approved.loaded]);
export const listUnkept = computed(() => list.failed.value || approved.failed.value);

addEventListener("beforeunload", (event) => (list.unstored.value || approved.unstored.value) && event.preventDefault());

/** The classes and instances of the file that name an asset. */
export const uses = computed(() => {
  const all = ["classes", "instances"].flatMap((section) =>
    asEntries(read(section)).map(([name, entry]) => ({ asset: asText(dig(entry, "asset")), path: [section, name] as Path })),
  );
  return Map.groupBy(
    all.filter((use) => use.asset),
    (use) => use.asset,
  );
});

const usedNames = computed(() => [...uses.value.keys()].filter((name) => !listedSet.value.has(name)).join("\n"));
const listedSet = computed(() => new Set(listed.value));
export const assetNames = computed(() => [...listed.value, ...usedNames.value.split("\n").filter((name) => name)]);

/** Adds names in place of others. Names that another tab has added meanwhile stay. */
export function addAssets(names: string[], replaced: string[]) {
  const gone = new Set(replaced);
  const merge = (old: string[]) => [...new Set([...old.filter((name) => !gone.has(name)), ...names])];
  const [size, stay] = [merge(listed.value).length, listed.value.filter((name) => !gone.has(name)).length];
  if (size > MAX_ASSETS) throw new Error(`That makes ${count(size, "name")}, and the editor takes ${MAX_ASSETS}.`);
  list.change(merge);
  tell(`Added ${count(size - stay, "asset")}.`);
}

export const unlist = (name: string) => list.change((names) => names.filter((other) => other !== name));

export const downloadList = () => download("assets.txt", encode(`${listed.value.join("\n")}\n`, plainForm));

/** With no summary, takes the approval back. */
export const setApproval = (name: string, summary?: string) =>
  approved.change((old) => {
    const next = new Map(old);
    if (summary === undefined) next.delete(name);
    else next.set(name, summary);
    return next;
  });

export const baseName = (name: string) => name.replace(/^.*[\\/]/, "");
export const folderOf = (name: string) => name.replace(/[\\/]?[^\\/]*$/, "");
