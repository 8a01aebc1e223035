// What attributes have been, for plotting.

import { signal } from "@preact/signals";
import type { Instance, Value } from "../types";

/** So many instances are recorded from the start. Others are from when they are selected. */
const RECORDED = 200;
const MOST_POINTS = 2000;

export const plotted = signal<{ id: string; attribute: string }[]>([]);

const histories = new Map<string, Map<string, [number, Value][]>>();

export const historyOf = (id: string, attribute: string) => histories.get(id)?.get(attribute) ?? [];

export const forgetHistory = () => histories.clear();

export function recordHistory(seconds: number, instances: Instance[], selected: string[]) {
  for (const { id, attributes } of instances) {
    const history = histories.get(id) ?? (histories.size < RECORDED || selected.includes(id) ? new Map() : undefined);
    if (!history) continue;
    histories.set(id, history);
    for (const [name, value] of Object.entries(attributes)) {
      const points: [number, Value][] = history.get(name) ?? [];
      // A value that stays the same takes two points, however long it lasts.
      if (points.at(-1)?.[1] === value && points.at(-2)?.[1] === value) points.pop();
      points.push([seconds, value]);
      history.set(name, points.length > MOST_POINTS ? points.filter((_, i) => i % 2 === 0) : points);
    }
  }
}

export const isPlotted = (id: string, attribute: string) => plotted.value.some((p) => p.id === id && p.attribute === attribute);

export function togglePlot(id: string, attribute: string) {
  const others = plotted.value.filter((p) => p.id !== id || p.attribute !== attribute);
  plotted.value = isPlotted(id, attribute) ? others : [...others.slice(-3), { id, attribute }];
}
