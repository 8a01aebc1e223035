import { useState } from "preact/hooks";
import { searchConcepts } from "../api";
import { closeDialog, dialog } from "../state/ui";
import type { Concept, Suggestion } from "../types";
import { Dialog, SearchBox, useAnswer } from "../ui/controls";
import { Select } from "../ui/inputs";
import { spaced, wordOf } from "../words";

export const kindOf = (c: Concept) => (c.parents[0] ? `a kind of ${spaced(wordOf(c.parents[0]))}` : "");

function SenseDialog({ name, onChoose }: { name: string; onChoose(concept: string): unknown }) {
  const [search, setSearch] = useState("");
  const found = useAnswer([search], () => searchConcepts(search), 120) ?? [];
  const choose = (id: string) => {
    closeDialog();
    onChoose(id);
  };
  return (
    <Dialog title={`What is ${name}?`}>
      <SearchBox label="Search for a word" value={search} onInput={setSearch} />
      <div class="list tall">
        {found.map((c) => (
          <button key={c.id} type="button" class="item two-line" onClick={() => choose(c.id)}>
            <span>{spaced(c.words.join(", "))}</span>
            <small>{c.gloss ?? kindOf(c)}</small>
          </button>
        ))}
        {search && found.length === 0 && <p class="muted">No noun starts like that.</p>}
      </div>
    </Dialog>
  );
}

const OTHER = "…";

/** A menu of the likely senses of a name, and a search for any other. */
export function SenseSelect({ of, value, onChoose }: { of: Suggestion; value?: string; onChoose(concept: string): unknown }) {
  const senses = [...(of.concept ? [of.concept] : []), ...of.alternatives];
  const options = senses.map((s): [string, string] => [s.id, `${spaced(wordOf(s.id))}${s.parent ? ` (${s.parent})` : ""}`]);
  if (value && !senses.some((s) => s.id === value)) options.unshift([value, spaced(wordOf(value))]);
  if (!of.concept) options.unshift(["", "Unknown"]);
  const commit = (id: string) => {
    if (id !== OTHER) return id && onChoose(id);
    dialog.value = <SenseDialog name={of.name} onChoose={onChoose} />;
  };
  return (
    <Select
      label={`Concept of ${of.name}`}
      value={value ?? of.concept?.id ?? ""}
      options={[...options, [OTHER, "Something else…"]]}
      onCommit={commit}
    />
  );
}
