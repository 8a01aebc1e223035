// Where each asset stands in the designer's review.

import { asEntries, asText } from "../state/document";
import { read } from "../state/draft";
import type { Path } from "../types";
import { spaced, wordOf } from "../words";
import { type Judged, type Verb, verbsOf } from "./catalogue";
import { approvals, baseName, setApproval, uses } from "./list";

const summaryOf = (s: Judged) =>
  [
    s.concept?.id,
    ...verbsOf(s)
      .flatMap((v) => (v.suggested ? `${v.key}:${v.name}` : []))
      .sort(),
  ].join(" ");

/** An approval lapses when the suggestion changes. */
export const isApproved = (s: Judged) => approvals.value.has(s.name) && approvals.value.get(s.name) === summaryOf(s);
export const approve = (s: Judged, right: boolean) => setApproval(s.name, right ? summaryOf(s) : undefined);

const stem = (name: string) =>
  baseName(name)
    .replace(/\.[a-z]\w*$/i, "")
    .toLowerCase();

/** Whether a correction names this very asset, as against carrying over from another. */
export const isCorrected = (s: Judged) => !!s.corrections?.some((c) => stem(c.fields[1] ?? "") === stem(s.name));
export const isReviewed = (s: Judged) => isApproved(s) || isCorrected(s);

/** A concept or a verb that a class or an instance of the file sets for itself, whatever is suggested. */
export interface Override {
  path: Path;
  key: Verb["key"] | "concept";
  name: string;
  keep: boolean;
}

export const overridesOf = (asset: string): Override[] =>
  (uses.value.get(asset) ?? []).flatMap(({ path }) => {
    const verbs = (["affords", "goals"] as const).flatMap((key) =>
      asEntries(read(...path, key)).map(
        ([name, keep]): Override => ({ path: [...path, key, name], key, name, keep: asText(keep).toLowerCase() !== "false" }),
      ),
    );
    const name = asText(read(...path, "concept"));
    return name ? [{ path: [...path, "concept"], key: "concept", name, keep: true }, ...verbs] : verbs;
  });

/** The overrides by which Play differs from the asset's row. */
export const exceptionsTo = (s: Judged) =>
  overridesOf(s.name).filter(({ key, name, keep }) =>
    key === "concept" ? name !== s.concept?.id : keep !== verbsOf(s).some((v) => v.key === key && v.name === name && v.suggested),
  );

export function describeOverride({ path, key, name, keep }: Override): string {
  if (key === "concept") return `${path[1]} is ${spaced(wordOf(name))} (${name})`;
  const verb = key === "goals" ? (keep ? "wants to" : "doesn't want to") : keep ? "affords" : "doesn't afford";
  return `${path[1]} ${verb} ${spaced(name)}`;
}
