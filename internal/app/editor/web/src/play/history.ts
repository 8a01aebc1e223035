// What attributes have been, for plotting. Every instance is recorded from the start.

import { signal } from "@preact/signals";
import type { Instance, Value } from "../types";

/** A longer curve loses every other point. Once all have this many together, those that aren't plotted get coarser. */
const MAX_POINTS = 2000;
const MAX_POINTS_IN_ALL = 2_000_000;
const FEWEST_POINTS = 16;

export const plotted = signal<{ id: string; attribute: string }[]>([]);

const histories = new Map<string, Map<string, [number, Value][]>>();
let longest = MAX_POINTS;

export const historyOf = (id: string, attribute: string) => histories.get(id)?.get(attribute) ?? [];

export function forgetHistory() {
  histories.clear();
  longest = MAX_POINTS;
}

export function recordHistory(seconds: number, instances: Map<string, Instance>) {
  let total = 0;
  for (const id of histories.keys()) if (!instances.has(id) && !plotted.value.some((p) => p.id === id)) histories.delete(id);
  for (const { id, attributes } of instances.values()) {
    const history = histories.get(id) ?? new Map<string, [number, Value][]>();
    histories.set(id, history);
    for (const [name, value] of Object.entries(attributes)) {
      let points = history.get(name) ?? [];
      // A value that stays the same takes two points, however long it lasts.
      if (points.at(-1)?.[1] === value && points.at(-2)?.[1] === value) points.pop();
      if (points.length >= longest && (points.length >= MAX_POINTS || !isPlotted(id, name)))
        points = points.filter((_, i) => i % 2 === 0);
      points.push([seconds, value]);
      history.set(name, points);
      total += points.length;
    }
  }
  if (total > MAX_POINTS_IN_ALL) longest = Math.max(FEWEST_POINTS, longest / 2);
}

export const isPlotted = (id: string, attribute: string) => plotted.value.some((p) => p.id === id && p.attribute === attribute);

export function togglePlot(id: string, attribute: string) {
  const others = plotted.value.filter((p) => p.id !== id || p.attribute !== attribute);
  plotted.value = isPlotted(id, attribute) ? others : [...others.slice(-3), { id, attribute }];
}
