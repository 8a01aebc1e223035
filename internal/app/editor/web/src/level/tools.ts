import { signal } from "@preact/signals";
import { view } from "../state/ui";

/** What can be placed: an asset, or a class. */
export type Item = { asset: string; class?: undefined } | { class: string; asset?: undefined };

export const nameOf = (item: Item) => item.asset ?? item.class;

export const tool = signal<"select" | "room" | "door" | Item>("select");

export const focusMap = () => document.querySelector<SVGElement>(".map > svg")?.focus();

export function startPlacing(item: Item) {
  tool.value = item;
  view.value = "Level";
}
