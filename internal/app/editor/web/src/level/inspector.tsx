import { Code, Copy, Plus, Sparkles, Trash2, X } from "lucide";
import { useState } from "preact/hooks";

import { AssetName } from "../assets/name";
import { hasSuggestions, Suggested } from "../assets/suggested";
import { askToGenerate } from "../kit/generate";
import { ModelSection } from "../kit/panel";
import { wanted } from "../map/camera";
import { Badge, glyphOfClass } from "../map/glyph";
import { groundOf, isSpace } from "../map/scene";
import { append, asText, namesOf } from "../state/document";
import { edit, findingsUnder, instances, OWN_FILE, outline, prune, read } from "../state/draft";
import { selection, showClass, tell, view, wantedLine } from "../state/ui";
import type { Placed } from "../types";
import { Button, Fold, SearchBox } from "../ui/controls";
import { AttributeEntries, CountEntries, Findings, Labelled, Triple } from "../ui/fields";
import { Input, Select } from "../ui/inputs";
import { Rows } from "../ui/rows";
import { count, matches } from "../words";
import { classOf, duplicate, erase, join, pathOf, putInto, relations, renameInstance, retype } from "./changes";

function Relations({ id }: { id: string }) {
  const mine = relations().flatMap((r, i) => (r[0] === id || r[2] === id ? [{ r, i }] : []));
  const add = (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const relation = [id, ...[...new FormData(form).values()].map((v) => String(v).trim())];
    edit(() => {
      if (!relations().some((r) => r.every((part, i) => part === relation[i]))) return append(["relations"], relation);
      tell(`The level already says that ${relation.join(" ")}.`);
      return [];
    });
    form.reset();
  };
  return (
    <Fold title="Relations" note={mine.length} open={mine.length > 0}>
      {mine.map(({ r: [from, type, to], i }) => (
        <div key={i}>
          <div class="row">
            <span class="grow">
              {from} <b>{type}</b> {to}
            </span>
            <Button icon={X} title={`Remove ${from} ${type} ${to}`} onClick={() => edit(() => prune(["relations", i]))} />
          </div>
          <Findings path={["relations", i]} />
        </div>
      ))}
      <form class="adder" onSubmit={add}>
        <input name="type" required aria-label="Relation" placeholder="owns, fits…" list="known-relations" autocomplete="off" />
        <input
          name="to"
          required
          aria-label="Related instance"
          placeholder="instance"
          list="known-instances"
          autocomplete="off"
        />
        <Button icon={Plus} title="Add the relation" />
      </form>
    </Fold>
  );
}

function Joins({ thing }: { thing: Placed }) {
  const spaces = outline.value.instances.filter(isSpace).map((s) => s.id);
  if (spaces.length < 2 || isSpace(thing)) return null;
  const commit = (side: number, id: string) => {
    const other = [thing.joins?.[1 - side], thing.joins?.[side], thing.space, ...spaces].find((s) => s && s !== id) ?? "";
    return join(thing.id, id ? [other, other].with(side, id) : undefined);
  };
  return (
    <Labelled label="Joins">
      <div class="row tight">
        {[0, 1].map((side) => (
          <Select
            key={side}
            label={`Side ${side + 1}`}
            value={thing.joins?.[side] ?? ""}
            options={[["", "nothing"], ...spaces.map((id): [string, string] => [id, id])]}
            onCommit={(id) => commit(side, id)}
          />
        ))}
      </div>
    </Labelled>
  );
}

/** A position or a size. Typing one moves or resizes the instance, with all that follows from that. */
function Axes({ thing, name, label }: { thing: Placed; name: "at" | "extent"; label: string }) {
  const path = [...pathOf(thing.id), name];
  return (
    <Labelled label={label}>
      <div class="row tight">
        {["x", "y", "z"].map((axis, i) => (
          <Input
            key={axis}
            label={`${label} ${axis}`}
            hint={axis}
            value={name === "at" && thing.at[i] !== thing.position[i] ? String(thing.position[i]) : asText(read(...path, i))}
            onCommit={(value) => retype(thing.id, name, i, value)}
          />
        ))}
      </div>
      <Findings path={path} />
    </Labelled>
  );
}

function InstanceForm({ thing }: { thing: Placed }) {
  const [path, c] = [pathOf(thing.id), classOf(thing)];
  const [shared, baked] = [["classes", thing.class], () => classOf(instances.value.get(thing.id))];
  const showText = () => {
    showClass(thing.class);
    wantedLine.value = { line: thing.line };
    view.value = "Library";
  };
  const written = (key: string) => namesOf(read(...path, key)).length;
  const stock = Object.keys(c?.inventory ?? {}).length + written("inventory");
  return (
    <>
      <header class="row tight">
        <Badge glyph={glyphOfClass(c)} size={20} />
        <span class="title grow">
          <Input label="Name" value={thing.id} onCommit={(name) => renameInstance(thing.id, name)} />
        </span>
        <Button icon={Code} title="Show in the file" onClick={showText} />
        <Button icon={Copy} title="Duplicate (Ctrl+D)" onClick={() => duplicate([thing.id])} />
        <Button icon={Trash2} title="Delete (Delete)" onClick={() => erase([thing.id])} />
      </header>
      <div class="scroll">
        <div class="stack padded">
          <Labelled label={read(...path, "asset") ? "Asset" : "Class"}>
            <Button look="link" title="Show in the library" onClick={() => showClass(thing.class)}>
              <AssetName name={asText(read(...path, "asset") ?? read(...path, "class"))} />
            </Button>
          </Labelled>
          {isSpace(thing) && thing.extent && (
            <Button icon={Sparkles} onClick={() => askToGenerate(thing.id)}>
              Furnish…
            </Button>
          )}
          <Findings path={path} except={["at", "in", "extent", "rotation", "attributes", "inventory"]} />
        </div>
        {hasSuggestions(path) ? (
          <Suggested path={path} title="Suggestions" baked={baked} />
        ) : (
          hasSuggestions(shared) && <Suggested path={shared} title={`Suggestions for every ${thing.class}`} baked={baked} />
        )}
        <Fold title="Place" open>
          <Axes thing={thing} name="at" label="Position" />
          {(isSpace(thing) || thing.extent) && <Axes thing={thing} name="extent" label="Size" />}
          {!isSpace(thing) && <Triple path={[...path, "rotation"]} label="Rotation" />}
          <Labelled label="In">
            <Input
              label="In"
              names="instances"
              hint="a room or a holder"
              value={asText(read(...path, "in"))}
              onCommit={(holder) => putInto(thing.id, holder)}
            />
            {thing.on && <small class="muted">Rests on {thing.on}</small>}
            <Findings path={[...path, "in"]} />
          </Labelled>
          <Joins thing={thing} />
        </Fold>
        <Fold title="Attributes" note={Object.keys(c?.attributes ?? {}).length} open={written("attributes") > 0}>
          <AttributeEntries path={[...path, "attributes"]} inherited={c?.attributes ?? {}} />
        </Fold>
        <Fold title="Inventory" note={stock} open={stock > 0}>
          <CountEntries path={[...path, "inventory"]} add="Add stock" inherited={c?.inventory} />
        </Fold>
        <Relations id={thing.id} />
        <ModelSection of={thing.class} />
      </div>
    </>
  );
}

type Listed = Pick<Placed, "id" | "class" | "in" | "on" | "position" | "bounds">;

/** Selects an instance, and brings it into view. */
export function reveal(thing: Listed) {
  selection.value = [thing.id];
  wanted.value = groundOf(thing);
}

export function InstanceList({ things }: { things: Listed[] }) {
  const [search, setSearch] = useState("");
  const exact = (t: Listed) => Number(t.id.toLowerCase() === search.trim().toLowerCase());
  const found = search ? things.filter((t) => matches(search, `${t.id} ${t.class}`)).sort((a, b) => exact(b) - exact(a)) : things;
  const takeFirst = (event: Event) => {
    event.preventDefault();
    if (found[0]) reveal(found[0]);
  };
  return (
    <>
      <header>
        <form onSubmit={takeFirst}>
          <SearchBox label={`Search ${count(things.length, "instance")}`} value={search} onInput={setSearch} />
        </form>
      </header>
      <Rows
        label="Instances"
        items={found}
        height={34}
        keyOf={(t) => t.id}
        row={(t) => (
          <button type="button" class="item" onClick={() => reveal(t)}>
            <Badge glyph={glyphOfClass(classOf(t))} />
            <span>{t.id}</span>
            {findingsUnder(pathOf(t.id)).length > 0 && <span class="dot" title="Has a problem" />}
            <small>{t.on ? `on ${t.on}` : t.in && `in ${t.in}`}</small>
          </button>
        )}
      />
    </>
  );
}

export function Inspector() {
  const things = selection.value.flatMap((id) => instances.value.get(id) ?? []);
  const [thing] = things;
  return (
    <aside class="panel right" aria-label="Inspector">
      {!thing ? (
        <InstanceList things={outline.value.instances} />
      ) : things.length > 1 ? (
        <header class="row tight">
          <h2 class="grow">{count(things.length, "instance")}</h2>
          <Button icon={Copy} title="Duplicate (Ctrl+D)" onClick={() => duplicate(selection.value)} />
          <Button icon={Trash2} title="Delete (Delete)" onClick={() => erase(selection.value)} />
        </header>
      ) : thing.file === OWN_FILE ? (
        <InstanceForm key={thing.id} thing={thing} />
      ) : (
        <p class="muted padded">
          {thing.id} comes from {thing.file}. Open that to change it.
        </p>
      )}
    </aside>
  );
}
