import { Refusal, request } from "./state/connection";
import type { ClassDescription, Concept, Draft, Edit, NextObject } from "./types";

export { Refusal, request };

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

export interface NextQuery {
  name: string;
  concept?: string;
  without: string[];
  assets: string[];
  limit: number;
}

export const nextObjects = (query: NextQuery & { world?: string }) =>
  post<{ by_kind: NextObject[]; by_relation: NextObject[] }>("/v1/next-objects", query);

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
