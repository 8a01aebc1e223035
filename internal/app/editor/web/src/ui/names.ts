// The names that the file knows, which inputs offer and correct typing to.

import { computed } from "@preact/signals";
import { assetNames } from "../assets/list";
import { asList, asText, dig } from "../state/document";
import { outline, read } from "../state/draft";

export const knownNames = computed(() => {
  const o = outline.value;
  const ids = o.instances.slice(0, 1000).map((i) => i.id);
  const classes = o.classes.map((c) => c.name);
  return {
    classes,
    stock: [...classes, ...assetNames.value.slice(0, 1000)],
    instances: ids,
    things: ["self", "actor", "tool", "target", "it", ...ids],
    actions: o.actions,
    attributes: o.attributes.map((a) => a.name),
    goals: o.goals,
    relations: asList(read("relations")).map((r) => asText(dig(r, 1))),
    assignable: o.attributes.flatMap((a) => [`self.${a.name}`, `actor.${a.name}`]),
  };
});

export type Names = keyof typeof knownNames.value;

const folded = (name: string) => name.toLowerCase().replace(/[\s_-]+/g, "");

/** The page shows pick_up as "pick up", so that is what people type. A new name of these sorts gets underscores too. */
export function spelled(typed: string, sort?: Names): string {
  if (sort !== "actions" && sort !== "goals" && sort !== "attributes") return typed;
  const known = knownNames.value[sort];
  if (known.includes(typed)) return typed;
  return known.find((name) => folded(name) === folded(typed)) ?? typed.replace(/\s+/g, "_");
}
