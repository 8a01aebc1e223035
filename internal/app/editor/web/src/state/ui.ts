import { effect, signal } from "@preact/signals";
import type { ComponentChild } from "preact";
import { recall, remember } from "./storage";

export const views = ["Assets", "Level", "Library", "Play"] as const;
export const view = signal<(typeof views)[number]>(recall(sessionStorage, "view", "Level"));
effect(() => void remember(sessionStorage, "view", view.value));

/** The ids of the selected instances, in the level and in play. */
export const selection = signal<string[]>([]);

/** Counts the files that have been opened. What belongs to one file is reset when it rises. */
export const opened = signal(0);

/** Set on a first visit, until the example has been played or another file opened. */
export const welcome = signal(false);

/** What the library shows. */
export const subject = signal<{ kind: "class" | "attribute" | "goal" | "concept"; name: string } | undefined>(undefined);

export function showClass(name: string) {
  subject.value = { kind: "class", name };
  view.value = "Library";
}

/** A line that the text editor is to go to. */
export const wantedLine = signal<{ line: number } | undefined>(undefined);

export const dialog = signal<ComponentChild>(undefined);

export function closeDialog() {
  dialog.value = undefined;
}

export const notice = signal<{ text: string; bad: boolean } | undefined>(undefined);

export function tell(text: string, bad = false) {
  const mine = { text, bad };
  notice.value = mine;
  setTimeout(() => notice.value === mine && dismiss(), bad ? 15000 : 4000);
}

export function dismiss() {
  notice.value = undefined;
}

/** Takes away a complaint, once the designer has done something else that worked. */
export function forgive() {
  if (notice.peek()?.bad) dismiss();
}

/** Takes away a notice that is no longer true. */
export function retract(text: string) {
  if (notice.peek()?.text === text) dismiss();
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export function complain(error: unknown) {
  tell(messageOf(error), true);
}

const system = matchMedia("(prefers-color-scheme: dark)");
export const dark = signal(recall(localStorage, "dark", system.matches));
system.addEventListener("change", () => {
  dark.value = recall(localStorage, "dark", system.matches);
});
effect(() => {
  document.documentElement.style.colorScheme = dark.value ? "dark" : "light";
});

export function switchTheme() {
  dark.value = !dark.value;
  remember(localStorage, "dark", dark.value);
}
