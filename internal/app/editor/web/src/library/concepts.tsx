// WordNet's nouns as a tree, and classes made from them.

import { signal } from "@preact/signals";
import { ChevronRight, Plus } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { concept, editDraft, kindsOf, relatives, searchConcepts } from "../api";
import { basis, suggestInWorld, verbsOf } from "../assets/catalogue";
import { kindOf } from "../assets/sense";
import { Badge, glyphOfSuggestion } from "../map/glyph";
import { freeName, set } from "../state/document";
import { classes, edit } from "../state/draft";
import { showClass, subject } from "../state/ui";
import type { Concept } from "../types";
import { Button, useAnswer } from "../ui/controls";
import { Labelled } from "../ui/fields";
import { Icon } from "../ui/icon";
import { Tick } from "../ui/inputs";
import { spaced, wordOf } from "../words";

const ROOT = "entity.n.01";
const opened = signal(new Set([ROOT, "physical_entity.n.01", "object.n.01"]));
const title = (id: string) => spaced(wordOf(id));

/** The way down from the root, by each concept's first parent. */
async function trailOf(c: Concept): Promise<string[]> {
  const above = new Map((await relatives(c.id, "ancestors")).relatives.map((a) => [a.id, a]));
  const trail: string[] = [];
  for (let id = c.parents[0]; id && !trail.includes(id); id = above.get(id)?.parents[0]) trail.unshift(id);
  return trail;
}

const show = (id: string) => {
  subject.value = { kind: "concept", name: id };
};

function Twig({ id }: { id: string }) {
  const open = opened.value.has(id);
  const children = useAnswer([open], () => (open ? kindsOf(id) : undefined));
  const current = subject.value?.kind === "concept" && subject.value.name === id;
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (current) element.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [current]);
  const setOpen = (wanted: boolean) => {
    opened.value = new Set(wanted ? [...opened.value, id] : [...opened.value].filter((other) => other !== id));
  };
  return (
    <li>
      <div ref={element} class="twig">
        <button
          type="button"
          aria-label={`Kinds of ${title(id)}`}
          aria-expanded={open}
          disabled={children?.length === 0}
          onClick={() => setOpen(!open)}
        >
          <Icon of={ChevronRight} size={14} />
        </button>
        <button
          type="button"
          class="item"
          title={id}
          aria-current={current}
          onClick={() => show(id)}
          onDblClick={() => setOpen(!open)}
        >
          {title(id)}
        </button>
      </div>
      {open && (
        <ul>
          {children?.map((child) => (
            <Twig key={child} id={child} />
          ))}
        </ul>
      )}
    </li>
  );
}

export function ConceptTree({ search }: { search: string }) {
  const found = useAnswer([search], () => searchConcepts(search), 120);
  if (!search) {
    return (
      <ul class="scroll tree" aria-label="Concepts">
        <Twig id={ROOT} />
      </ul>
    );
  }
  return (
    <div class="scroll list">
      {found?.map((c) => (
        <button
          key={c.id}
          type="button"
          class="item two-line"
          aria-current={subject.value?.name === c.id}
          onClick={() => show(c.id)}
        >
          <span>{spaced(c.words.join(", "))}</span>
          <small>{kindOf(c)}</small>
        </button>
      ))}
      {found?.length === 0 && <p class="muted padded">No noun starts like that.</p>}
    </div>
  );
}

/**
 * Each part gets a plain class of its own. With a concept, a bed's frame would offer sitting and lying beside the bed's own
 * services, and by its word alone it could be taken for another class, as a chair's seat for std's.
 */
async function createClass(id: string, parts: string[]) {
  // A concept brings std in, if the file lacks it, and a class of the same name would replace one of std's.
  const std = (await editDraft("kbd: 1\ninclude: [std]\n")).outline?.classes ?? [];
  let whole = "";
  const done = await edit(() => {
    const taken = new Set([...classes.value.keys(), ...std.map((c) => c.name)]);
    const claim = (wish: string) => {
      const name = freeName(wish.replace(/\W+/g, "_"), (other) => taken.has(other));
      taken.add(name);
      return name;
    };
    whole = claim(wordOf(id));
    const names = parts.map((part) => claim(`${whole}_${wordOf(part)}`));
    const counts = Object.fromEntries(names.map((name) => [name, 1]));
    return [
      ...names.map((name) => set(["classes", name], {})),
      set(["classes", whole], { concept: id, ...(names.length > 0 && { parts: counts }) }),
    ];
  });
  if (done) showClass(whole);
}

export function ConceptPage({ id }: { id: string }) {
  const [wanted, setWanted] = useState<string[]>([]);
  const facts = useAnswer([id, basis.value], async () => {
    const c = await concept(id);
    const [trail, parts, [suggestion]] = await Promise.all([
      trailOf(c),
      relatives(id, "parts"),
      suggestInWorld([wordOf(id)], id),
    ]);
    opened.value = new Set([...opened.value, ...trail]);
    return { c, trail, parts: parts.relatives.filter((p) => (p.distance ?? 0) <= 2), suggestion };
  });
  if (!facts) return null;
  const { c, trail, parts, suggestion } = facts;
  const verbs = suggestion ? verbsOf(suggestion).filter((v) => v.suggested) : [];
  return (
    <>
      <header class="row">
        <Badge glyph={glyphOfSuggestion(suggestion)} size={20} />
        <h2>{title(id)}</h2>
        <span class="note">{id}</span>
        <span class="grow" />
        <Button icon={Plus} look="primary" onClick={() => createClass(id, wanted)}>
          Create a class from it
        </Button>
      </header>
      <div class="scroll stack padded">
        <Labelled label="Words">{spaced(c.words.join(", "))}</Labelled>
        <Labelled label="Meaning">
          {c.gloss ?? (
            <span class="muted">
              Definitions come with <code>kbd import wordnet</code>.
            </span>
          )}
        </Labelled>
        <Labelled label="Kind of">
          <div class="chips">
            {trail.toReversed().map((above) => (
              <span key={above} class="chip">
                <Button look="link" onClick={() => show(above)}>
                  {title(above)}
                </Button>
              </span>
            ))}
          </div>
        </Labelled>
        <Labelled label="Suggested">
          {verbs.map((verb) => (
            <p key={verb.key + verb.name}>
              <b>{verb.key === "goals" ? `wants to ${spaced(verb.name)}` : spaced(verb.name)}</b>{" "}
              <span class="muted">{verb.because.join("; ")}</span>
            </p>
          ))}
          {verbs.length === 0 && <span class="muted">No affordances or goals.</span>}
        </Labelled>
        {parts.length > 0 && (
          <Labelled label="Parts to give it">
            <div class="chips">
              {parts.map((part) => (
                <Tick
                  key={part.id}
                  look="pill"
                  label={title(part.id)}
                  text={title(part.id)}
                  checked={wanted.includes(part.id)}
                  onCommit={(keep) => setWanted(keep ? [...wanted, part.id] : wanted.filter((other) => other !== part.id))}
                />
              ))}
            </div>
            <small>Each becomes a class of its own, which does nothing until you give it services.</small>
          </Labelled>
        )}
      </div>
    </>
  );
}
