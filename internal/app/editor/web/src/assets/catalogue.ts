// What the server suggests for the game's assets, as baking the open file would have them.

import { computed, effect, signal, untracked } from "@preact/signals";
import { type NextQuery, nextObjects, post } from "../api";
import { reconnections } from "../state/connection";
import { bakedText, read, revision, setEntry } from "../state/draft";
import { messageOf } from "../state/ui";
import type { Judgement, Path, Suggestion } from "../types";
import { uses } from "./list";

export { assetNames, uses } from "./list";

export interface Judged extends Suggestion {
  /** The corrections that decide something for this asset. */
  corrections?: { fields: string[] }[];
}

/** Asks with the open file as the world. The answer also says whether that keeps corrections of its own. */
export const judge = (names: string[], concept?: string) =>
  post<{ results: Judged[]; own_corrections?: boolean }>("/v1/suggestions", { names, concept, world: bakedText.peek() });

/** What baking the open file would make of these assets. */
export const suggestInWorld = async (names: string[], concept?: string) => (await judge(names, concept)).results;

/** What to place next, by the open file's knowledge and the corrections in force. */
export const nextInWorld = (query: NextQuery) => nextObjects({ ...query, world: bakedText.peek() });

const KNOWLEDGE = ["include", "verbs", "kinds", "corrections"];

/** Changes whenever suggestions may: with the server's corrections, or with the assets or knowledge of a text that bakes. */
export const basis = computed(() => {
  const ofFile = () => [[...uses.value.keys()].sort(), KNOWLEDGE.map((key) => read(key))];
  return JSON.stringify([revision.value, reconnections.value, bakedText.value !== undefined && untracked(ofFile)]);
});

/** Older suggestions stay until newer ones have come. */
export const suggestions = signal(new Map<string, Judged>());
/** How sure each suggestion was at first. Rows are sorted by this, so that none jumps away from under a click. */
export const firstCertainty = new Map<string, number>();
/** Whether the corrections in force are the world's own, and not the server's. */
export const ownCorrections = signal(false);
/** Why the last request for suggestions failed, if it did. */
export const judgingFailure = signal("");

/** The requests that have been made on the present basis, by the names that they ask about. */
let requests = new Map<string, Promise<void>>();

async function fetchSuggestions(names: string[]) {
  const mine = requests;
  try {
    const answer = await judge(names);
    if (mine !== requests) return;
    const next = new Map(suggestions.value);
    for (const s of answer.results) {
      next.set(s.name, s);
      if (!firstCertainty.has(s.name)) firstCertainty.set(s.name, certainty(s));
    }
    suggestions.value = next;
    ownCorrections.value = !!answer.own_corrections;
    judgingFailure.value = "";
  } catch (error) {
    for (const name of names) mine.delete(name);
    if (mine === requests) judgingFailure.value = messageOf(error);
  }
}

/** Brings the suggestions for these names up to date. */
export async function refresh(names: string[]) {
  const wanted = names.filter((name) => !requests.has(name));
  if (wanted.length > 0) {
    const request = fetchSuggestions(wanted);
    for (const name of wanted) requests.set(name, request);
  }
  await Promise.all(new Set(names.map((name) => requests.get(name))));
}

let inView: string[] = [];

/** Like refresh, for the names that are in view. Those are refreshed again whenever the basis changes. */
export function lookUp(names: string[]): Promise<void> {
  inView = names;
  return refresh(names);
}

effect(() => {
  if (basis.value) requests = new Map();
  untracked(() => refresh(inView));
});

export interface Verb extends Judgement {
  name: string;
  /** The key of a class or an instance that lists it. */
  key: "affords" | "goals";
}

export const verbsOf = (s: Suggestion): Verb[] => [
  ...s.goals.map((g): Verb => ({ ...g, name: g.goal, key: "goals" })),
  ...s.affordances.map((a): Verb => ({ ...a, name: a.action, key: "affords" })),
];

/** The chance that a verb is rightly ticked, or rightly not. */
export const confidence = (verb: Verb) => Math.max(verb.score, 1 - verb.score);

export const maxDoubtful = (s: Suggestion) => verbsOf(s).sort((a, b) => confidence(a) - confidence(b))[0];

/** The chance that the concept is right, and the most doubtful verb too. */
export const certainty = (s: Suggestion) => (s.concept?.score ?? 0) * Math.min(1, ...verbsOf(s).map(confidence));

export const chooseVerb = (path: Path, verb: Pick<Verb, "name" | "key">, keep: boolean) =>
  setEntry([...path, verb.key], verb.name, keep, () => true);
