// Corrections. One list is in force: the open file's if it has one, and otherwise the server's.

import { computed, effect, signal } from "@preact/signals";
import { get, post, request, url } from "../api";
import { access, reconnections, refusedAs } from "../state/connection";
import { append, asList, asText, namesOf, remove, set } from "../state/document";
import { edit, editWith, invalidate, prune, type Reversal, read } from "../state/draft";
import { tell, view } from "../state/ui";
import type { Edit } from "../types";
import { spaced, wordOf } from "../words";
import { type Judged, judge, refresh, type Verb } from "./catalogue";
import { baseName } from "./list";
import { overridesOf } from "./review";

/** The fields of a correction, such as affords, SM_Soup, eat and no. */
export type Line = string[];
type Lines = { corrections: { fields: Line }[] };
const linesOf = (answer: Lines) => answer.corrections.map((c) => c.fields);

/** The fields that say what a correction is about, without what it says of that. */
function topicOf([keyword = "", ...rest]: Line): string {
  const kind = keyword.toLowerCase();
  const about = kind === "head" ? rest.slice(1) : rest.slice(0, ["affords", "goal"].includes(kind) ? 2 : 1);
  return JSON.stringify([kind, ...about]).toLowerCase();
}

/** Of two lines about the same thing, the later holds. */
export const holding = (lines: Line[]) => {
  const last = new Map(lines.map((line) => [topicOf(line), line]));
  return lines.filter((line) => last.get(topicOf(line)) === line);
};

export function describe(line: Line): string {
  const [keyword = "", path = "", what = "", answer = ""] = line;
  // A correction holds for the name in any folder.
  const name = baseName(path);
  const yes = answer.toLowerCase() === "yes";
  const sentences: Record<string, string> = {
    affords: `${name} ${yes ? "affords" : "doesn't afford"} ${spaced(what)}`,
    goal: `${name} ${yes ? "wants" : "doesn't want"} to ${spaced(what)}`,
    sense: `${name} is ${spaced(wordOf(what))} (${what})`,
  };
  return Object.hasOwn(sentences, keyword) ? (sentences[keyword] ?? "") : line.join(" ");
}

export const serverLines = signal<Line[]>([]);
export const fileLines = computed(() => asList(read("corrections")).map((line) => asList(line).map(asText)));

const otherTabs = new BroadcastChannel("kbd.corrections");
let onChange: () => unknown = () => {};
let known: string | undefined;
let fetches = 0;

/** The versions of the stored files that the open one includes, which may hold its corrections. */
async function includedVersions(): Promise<string> {
  const names = namesOf(read("include")).filter((name) => !/^std\b/.test(name));
  if (names.length === 0) return "";
  const { libraries } = await get<{ libraries: { name: string; version: string }[] }>("/v1/libraries");
  return String(libraries.filter((l) => names.includes(l.name)).map((l) => l.version));
}

/** Fetches the server's list. If that or an included file has changed, what was baked with it is out of date. */
async function fetchServerLines() {
  const mine = ++fetches;
  const [lines, versions] = await Promise.all([get<Lines>("/v1/corrections").then(linesOf), includedVersions()]);
  const [before, now] = [known, JSON.stringify([read("corrections") === undefined && lines, versions])];
  if (mine !== fetches) return;
  known = now;
  serverLines.value = lines;
  if (before === undefined || before === now) return;
  invalidate();
  onChange();
}

/** Follows the server's corrections, which other tabs, other people and the command line change too. */
export function watchCorrections(changed: () => unknown) {
  onChange = changed;
  const look = () => void fetchServerLines().catch(() => {});
  otherTabs.onmessage = look;
  addEventListener("focus", look);
  effect(() => {
    if (view.value && reconnections.value >= 0) queueMicrotask(look);
  });
}

async function onServer<T>(change: () => Promise<T>): Promise<T> {
  if (access.value === "read")
    throw new Error(
      "Your key can't change the server's corrections. Under Corrections, you can keep them with this world instead.",
    );
  try {
    return await change();
  } finally {
    otherTabs.postMessage(null);
    await fetchServerLines().catch(() => {});
  }
}

async function addToServer(lines: Line[]) {
  for (const fields of lines) await post("/v1/corrections", { fields });
}

/** Withdraws every line about the same thing, and returns them. */
async function takeFromServer(line: Line): Promise<Line[]> {
  try {
    const query = line.map((field) => url`fields=${field}`).join("&");
    return linesOf(await (await request("DELETE", `/v1/corrections?${query}`)).json());
  } catch (error) {
    if (refusedAs(error, "not_found")) return [];
    throw error;
  }
}

/** Changes the server's list as a step of the history. The notice is for an Undo pressed in another view. */
async function serverStep(line: Line, forward: () => Promise<unknown>, backward: () => Promise<unknown>): Promise<Reversal> {
  await onServer(forward);
  return async (back) => {
    await onServer(back ? backward : forward);
    tell(`${back ? "Undid" : "Redid"} the change to the server's correction: ${describe(line)}.`);
  };
}

/** Takes back one line. Earlier lines about the same thing hold again, and later ones still do. */
async function unsay(line: Line) {
  const all = await takeFromServer(line);
  const index = all.findLastIndex((other) => String(other) === String(line));
  await addToServer(all.filter((_, i) => i !== index));
}

const usesOwnList = async () => read("corrections") !== undefined || !!(await judge([])).own_corrections;

const removeFromFile = (line: Line): Edit[] =>
  fileLines.value.flatMap((other, i) => (topicOf(other) === topicOf(line) ? [remove(["corrections", i])] : [])).reverse();

/** Adds a correction to the list in force, and deletes what the file's entries for the asset say against it. */
async function correct(s: Judged, line: Line, outdated: () => Edit[]) {
  let own = false;
  await editWith(
    async () => {
      own = await usesOwnList();
      return own
        ? undefined
        : serverStep(
            line,
            () => addToServer([line]),
            () => unsay(line),
          );
    },
    () => [...(own ? [append(["corrections"], line), ...removeFromFile(line)] : []), ...outdated()],
  );
  await refresh([s.name]);
}

// An entry that repeated the old suggestion would now defeat the correction, so it goes. A deliberate exception stays.

export const correctVerb = (s: Judged, verb: Verb, keep: boolean) =>
  correct(s, [verb.key === "goals" ? "goal" : "affords", s.name, verb.name, keep ? "yes" : "no"], () =>
    overridesOf(s.name)
      .filter((o) => o.key === verb.key && o.name === verb.name && o.keep !== keep)
      .flatMap((o) => prune(o.path)),
  );

export const correctSense = (s: Judged, concept: string) =>
  correct(s, ["sense", s.name, concept], () =>
    overridesOf(s.name)
      .filter((o) => o.key === "concept" && o.name === s.concept?.id)
      .map((o) => remove(o.path)),
  );

export function withdraw(line: Line) {
  let own = false;
  let withdrawn: Line[] = [];
  const take = async () => {
    withdrawn = await takeFromServer(line);
  };
  return editWith(
    async () => {
      own = await usesOwnList();
      return own ? undefined : serverStep(line, take, () => addToServer(withdrawn));
    },
    () => {
      if (!own) return [];
      const edits = removeFromFile(line);
      if (edits.length === 0) throw new Error("That correction is in an included file. Open that file to withdraw it.");
      // Without the key, the server's list would be in force again.
      return edits.length === fileLines.value.length ? set(["corrections"], []) : edits;
    },
  );
}

export const keepWithWorld = () =>
  edit(async () => {
    const lines = holding(linesOf(await get<Lines>("/v1/corrections")));
    return (await usesOwnList()) ? [] : [set(["corrections"], lines)];
  });

export const followServer = () => edit(remove(["corrections"]));
