import { useState } from "preact/hooks";
import { asText, set } from "../state/document";
import { edit, outline, prune, read } from "../state/draft";
import type { Class, Path } from "../types";
import { Button, Fold, useAnswer } from "../ui/controls";
import { Labelled } from "../ui/fields";
import { Tick } from "../ui/inputs";
import { spaced, wordOf } from "../words";
import { basis, chooseVerb, suggestInWorld, type Verb, verbsOf } from "./catalogue";
import { SenseSelect } from "./sense";

/** A verb that isn't ticked is offered from this score on. */
const WORTH_A_LOOK = 0.15;

export const hasSuggestions = (path: Path) => !!(read(...path, "asset") ?? read(...path, "concept"));

/** The suggestions of an instance or a class of the file, ticked as its baked class has them. */
export function Suggested({ path, title, baked }: { path: Path; title: string; baked(): Class | undefined }) {
  const pinned = asText(read(...path, "concept"));
  const name = asText(read(...path, "asset")) || wordOf(pinned);
  const [free] = useAnswer([name, basis.value], () => suggestInWorld([name])) ?? [];
  // A concept that doesn't exist is one of the file's findings.
  const [narrowed] =
    useAnswer([name, pinned, basis.value], () => (pinned ? suggestInWorld([name], pinned).catch(() => []) : undefined)) ?? [];
  const [all, setAll] = useState(false);
  const [seen] = useState(new Set<string>());
  const has = (verb: Verb) => !!baked()?.[verb.key]?.includes(verb.name);
  const choose = (verb: Verb, keep: boolean) =>
    edit(
      () => prune([...path, verb.key, verb.name]),
      () => (has(verb) === keep ? [] : chooseVerb(path, verb, keep)),
    );
  const s = narrowed ?? free;
  const verbs = (s ? verbsOf(s) : []).filter((v) => v.key === "affords" || outline.value.goals.includes(v.name));
  for (const v of verbs) if (has(v) || v.score >= WORTH_A_LOOK) seen.add(v.key + v.name);
  const shown = verbs.filter((v) => all || seen.has(v.key + v.name));
  return (
    <Fold title={title} open>
      <Labelled label="Is">
        {free && <SenseSelect of={free} value={baked()?.concept} onChoose={(id) => edit(set([...path, "concept"], id))} />}
      </Labelled>
      {[...Map.groupBy(shown, (v) => v.key)].map(([key, group]) => (
        <Labelled key={key} label={key === "goals" ? "Wants to" : "Affords"}>
          <div class="chips">
            {group.map((verb) => (
              <span key={verb.name} title={verb.because.join("\n")}>
                <Tick
                  look={`pill ${key}`}
                  label={spaced(verb.name)}
                  text={spaced(verb.name)}
                  checked={has(verb)}
                  onCommit={(keep) => choose(verb, keep)}
                />
              </span>
            ))}
          </div>
        </Labelled>
      ))}
      <Button look="link" onClick={() => setAll(!all)}>
        {all
          ? "Show only the likely ones"
          : s && shown.length === 0
            ? "No action is likely. Show them all"
            : "Show the unlikely ones too"}
      </Button>
    </Fold>
  );
}
