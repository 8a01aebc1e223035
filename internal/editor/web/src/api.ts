import { signal } from "@preact/signals";
import { recall, remember } from "./state/storage";
import { retract } from "./state/ui";
import type { ClassDescription, Concept, Draft, Edit, NextObject, Suggestion } from "./types";

/** The server's refusal, with its lasting code. */
export class Refusal extends Error {
  code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Set while calls are waiting for an access key. */
export const keyRequest = signal<{ refused: boolean; give(key: string): void } | undefined>(undefined);

let key = new URLSearchParams(location.hash.slice(1)).get("key") ?? recall(sessionStorage, "key", "");
let asking: Promise<void> | undefined;
if (location.hash.includes("key=")) {
  remember(sessionStorage, "key", key);
  history.replaceState(null, "", location.pathname);
}

function askForKey(): Promise<void> {
  asking ??= new Promise((resolve) => {
    const give = (given: string) => {
      key = given;
      remember(sessionStorage, "key", key);
      keyRequest.value = asking = undefined;
      resolve();
    };
    keyRequest.value = { refused: key !== "", give };
  });
  return asking;
}

interface Problem {
  code?: string;
  detail?: string;
  errors?: { location?: string; message: string }[];
}

const NO_ANSWER = "The server doesn't answer. Is kbd serve still running?";

export async function request(method: string, path: string, init: RequestInit = {}): Promise<Response> {
  for (;;) {
    const sent = key;
    const headers = { ...init.headers, ...(key && { Authorization: `Bearer ${key}` }) };
    const response = await fetch(path, { ...init, method, headers, cache: "no-store" }).catch(() => {
      throw new Refusal("unreachable", NO_ANSWER);
    });
    retract(NO_ANSWER);
    if (response.ok) return response;
    if (response.status !== 401) {
      const problem: Problem = await response.json().catch(() => ({}));
      const faults = (problem.errors ?? []).slice(0, 5).map((e) => (e.location ? `${e.location}: ${e.message}` : e.message));
      throw new Refusal(problem.code ?? "", [problem.detail ?? response.statusText, ...faults].join("\n"));
    }
    if (sent === key) await askForKey();
  }
}

/** Makes a path in which every value is escaped. */
export function url(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent));
}

export const get = async <T>(path: string): Promise<T> => (await request("GET", path)).json();
export const post = async <T>(path: string, body: unknown): Promise<T> =>
  (await request("POST", path, { body: JSON.stringify(body) })).json();

export const editDraft = (text: string, edits: Edit[] = []) =>
  post<Draft>("/v1/drafts", { text, edits: edits.map((e) => ({ ...e, path: e.path.map(String) })) });

export const describeClass = (text: string, name: string) => post<ClassDescription>("/v1/drafts/classes", { text, class: name });

export const suggest = async (names: string[], options: { concept?: string; scene?: string[]; world?: string } = {}) =>
  (await post<{ results: Suggestion[] }>("/v1/suggestions", { names, ...options })).results;

export interface NextQuery {
  name: string;
  concept?: string;
  without: string[];
  assets: string[];
  limit: number;
}

export const nextObjects = (query: NextQuery & { world?: string }) =>
  post<{ by_kind: NextObject[]; by_relation: NextObject[] }>("/v1/next-objects", query);

export const correct = (...fields: string[]) => post("/v1/corrections", { fields });

export const concept = (id: string) => get<Concept>(url`/v1/concepts/${id}`);

export const relatives = (id: string, kinship: "ancestors" | "parts") =>
  get<{ relatives: Concept[] }>(url`/v1/concepts/${id}/${kinship}?limit=200`);

/** The ids of the concepts that are directly below one. */
export async function kindsOf(id: string): Promise<string[]> {
  const { edges } = await get<{ edges: { start: string }[] }>(url`/v1/edges?relations=IsA&limit=1000&end=${id}`);
  return [...new Set(edges.map((e) => e.start).filter((start) => /^[^/].*\.n\.\d+$/.test(start)))].sort();
}

/** The senses of the nouns that start with the text. */
export async function searchConcepts(text: string): Promise<Concept[]> {
  const prefix = text.trim().toLowerCase().replaceAll(" ", "_");
  if (!prefix) return [];
  const { words } = await get<{ words: { senses: Concept[] }[] }>(url`/v1/words?pos=noun&limit=25&prefix=${prefix}`);
  return [...new Map(words.flatMap((w) => w.senses).map((c) => [c.id, c])).values()];
}
