// The game's asset names, and what the server suggests for them.

import { computed, effect, signal } from "@preact/signals";
import { correct, type NextQuery, nextObjects, suggest } from "../api";
import { asEntries, asText, dig, set } from "../state/document";
import { bakedText, edit, read, setEntry } from "../state/draft";
import { recall, remember } from "../state/storage";
import { complain, tell } from "../state/ui";
import type { Judgement, Path, Suggestion } from "../types";
import { count } from "../words";

export const MOST_ASSETS = 20000;
const BATCH = 250;

/** Names to start with, until the designer brings their own. */
export const samples = `SM_Prop_Table_01 SM_Prop_Chair_01 SM_Prop_Stool_01 SM_Prop_Counter_01 SM_Prop_Menu_01 SM_Prop_Vase_01
  SM_Prop_Blender_01 SM_Prop_Stove_01 SM_Prop_Fridge_01 SM_Prop_Sink_01 SM_Prop_Sofa_01 SM_Prop_Bed_01 SM_Prop_Lamp_01 SM_Prop_Radio_01
  SM_Prop_Book_01 SM_Prop_Plate_01 SM_Prop_Cup_01 SM_Prop_Barrel_01 SM_Prop_Chest_01 SM_Prop_Key_01 SM_Prop_Torch_01 SM_Prop_Bat_01
  SM_Bld_Door_01 SM_Env_Tree_01 SM_Wep_Sword_01 SM_Wep_Axe_01 SM_Food_Steak_01 SM_Food_Cheesecake_01 SM_Food_Soup_01 SM_Food_Salad_01
  SM_Food_Lobster_01 SM_Food_Apple_01 SM_Food_Coffee_01 SM_Food_Wine_01 SK_Chr_Customer_01 SK_Chr_Waitress_01 SK_Chr_Chef_01
  SK_Chr_Janitor_01 SK_Chr_Guard_01 SK_Chr_Thief_01 SK_Chr_Goblin_01 SK_Animal_Dog_01`.split(/\s+/);

export const listed = signal(recall(localStorage, "assets", samples));
effect(() => void remember(localStorage, "assets", listed.value));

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

export function addAssets(names: string[], replace: boolean) {
  const old = replace ? [] : listed.value;
  const all = [...new Set([...old, ...names.map((name) => name.trim()).filter((name) => name)])];
  if (all.length > MOST_ASSETS) throw new Error(`That makes ${count(all.length, "name")}, and the editor takes ${MOST_ASSETS}.`);
  listed.value = all;
  tell(`Added ${count(all.length - old.length, "asset")}.`);
}

/** What baking the open file would make of these assets. */
export const suggestInWorld = (names: string[], concept?: string) => suggest(names, { concept, world: bakedText.peek() });

/** What to place next, by the open file's knowledge and the corrections in force. */
export const nextInWorld = (query: NextQuery) => nextObjects({ ...query, world: bakedText.peek() });

export const suggestions = signal(new Map<string, Suggestion>());
/** How sure each suggestion was at first. Rows are sorted by this, so that none jumps away from under a click. */
export const firstCertainty = new Map<string, number>();

/** The names that have been asked about since the last correction, which may carry over to any other. */
const asked = new Set<string>();
let requests: Promise<void> = Promise.resolve();

export function lookUp(names: string[]): Promise<void> {
  const wanted = names.filter((name) => !asked.has(name));
  for (const name of wanted) asked.add(name);
  for (let i = 0; i < wanted.length; i += BATCH) {
    requests = requests
      .then(async () => {
        const next = new Map(suggestions.value);
        for (const s of await suggest(wanted.slice(i, i + BATCH))) {
          next.set(s.name, s);
          if (!firstCertainty.has(s.name)) firstCertainty.set(s.name, certainty(s));
        }
        suggestions.value = next;
      })
      .catch(complain);
  }
  return requests;
}

export interface Verb extends Judgement {
  name: string;
  /** The key of a class or an instance that lists it. */
  key: "affords" | "goals";
}

export const verbsOf = (s: Suggestion): Verb[] => [
  ...s.goals.map((g): Verb => ({ ...g, name: g.goal, key: "goals" })),
  ...s.affordances.map((a): Verb => ({ ...a, name: a.action, key: "affords" })),
];

/** The chance that the concept is right, and the most doubtful verb too. */
export const certainty = (s: Suggestion) =>
  (s.concept?.score ?? 0) * Math.min(1, ...verbsOf(s).map((v) => Math.max(v.score, 1 - v.score)));

export const chooseVerb = (path: Path, verb: Pick<Verb, "name" | "key">, keep: boolean) =>
  setEntry([...path, verb.key], verb.name, keep, () => true);

/** A world is baked without the server's corrections, so they are written into the file too. */
export async function correctVerb(asset: string, verb: Verb, keep: boolean) {
  await correct(verb.key === "goals" ? "goal" : "affords", asset, verb.name, keep ? "yes" : "no");
  asked.clear();
  await Promise.all([
    lookUp([asset]),
    edit(() => (uses.value.get(asset) ?? []).flatMap((use) => chooseVerb(use.path, verb, keep))),
  ]);
}

export async function correctSense(asset: string, concept: string) {
  await correct("sense", asset, concept);
  asked.clear();
  await Promise.all([
    lookUp([asset]),
    edit(() => (uses.value.get(asset) ?? []).map((use) => set([...use.path, "concept"], concept))),
  ]);
}
