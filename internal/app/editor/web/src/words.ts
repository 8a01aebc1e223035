import type { Step, Value } from "./types";

/** pick_up as "pick up". */
export const spaced = (name: string) => name.replaceAll("_", " ");

/** The word of a concept's id: chair of chair.n.01. */
export const wordOf = (concept: string) => concept.replace(/\.[a-z]\.\d+$/, "");

export const count = (n: number, one: string, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

/** Two decimals or, below 1, three significant digits, so that 0.005 doesn't read as 0.01. */
export const rounded = (n: number) => Number(Math.abs(n) < 1 ? n.toPrecision(3) : n.toFixed(2));

export const percent = (share: number) => `${Math.round(share * 100)}%`;

export const shown = (value: Value | undefined) => String(typeof value === "number" ? rounded(value) : (value ?? ""));

export const stepText = (step: Partial<Step>) =>
  `${spaced(step.action ?? "")} ${step.target ?? ""}${step.with ? ` with ${step.with}` : ""}`;

export function clock(seconds: number): string {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** Whether every word of a search occurs in the text. */
export function matches(search: string, text: string): boolean {
  const folded = spaced(text.toLowerCase());
  return spaced(search.toLowerCase())
    .split(/\s+/)
    .every((word) => folded.includes(word));
}
