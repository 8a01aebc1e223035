import { Code, Copy, Plus, Trash2, X } from "lucide";
import { useState } from "preact/hooks";

import { hasSuggestions, Suggested } from "../assets/suggested";
import { Badge, glyphOfClass } from "../map/glyph";
import { isSpace } from "../map/scene";
import { append, asText, namesOf, remove, set } from "../state/document";
import { edit, findingsUnder, instances, OWN_FILE, outline, prune, read } from "../state/draft";
import { selection, showClass, view, wantedLine } from "../state/ui";
import type { Placed } from "../types";
import { Button, Fold, SearchBox } from "../ui/controls";
import { AttributeEntries, CountEntries, Fields, Findings, Labelled, Triple } from "../ui/fields";
import { Input, Select } from "../ui/inputs";
import { Rows } from "../ui/rows";
import { count, matches } from "../words";
import { classOf, duplicate, erase, pathOf, relations, renameInstance, restsOn } from "./changes";

function Relations({ id }: { id: string }) {
  const mine = relations().flatMap((r, i) => (r[0] === id || r[2] === id ? [{ r, i }] : []));
  const add = (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    edit(append(["relations"], [id, ...[...new FormData(form).values()].map((v) => String(v).trim())]));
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
  const path = [...pathOf(thing.id), "joins"];
  const spaces = outline.value.instances.filter(isSpace).map((s) => s.id);
  if (spaces.length < 2 || isSpace(thing)) return null;
  const commit = (side: number, id: string) => {
    const other = thing.joins?.[1 - side] ?? spaces.find((s) => s !== id) ?? "";
    return edit(id ? set(path, [other, other].with(side, id)) : remove(path));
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

function InstanceForm({ thing }: { thing: Placed }) {
  const [path, c, surface] = [pathOf(thing.id), classOf(thing), restsOn(thing)];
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
              {asText(read(...path, "asset") ?? read(...path, "class"))}
            </Button>
          </Labelled>
          <Findings path={path} except={["at", "in", "extent", "rotation", "attributes", "inventory"]} />
        </div>
        {hasSuggestions(path) ? (
          <Suggested path={path} title="Suggestions" baked={baked} />
        ) : (
          hasSuggestions(shared) && <Suggested path={shared} title={`Suggestions for every ${thing.class}`} baked={baked} />
        )}
        <Fold title="Place" open>
          <Triple path={[...path, "at"]} label="Position" />
          {(isSpace(thing) || thing.extent) && <Triple path={[...path, "extent"]} label="Size" />}
          {!isSpace(thing) && <Triple path={[...path, "rotation"]} label="Rotation" />}
          <Fields
            path={path}
            specs={{ in: { label: "In", names: "instances", hint: surface ? `rests on ${surface.id}` : "a room or a holder" } }}
          />
          <Joins thing={thing} />
        </Fold>
        <Fold title="Attributes" note={Object.keys(c?.attributes ?? {}).length} open={written("attributes") > 0}>
          <AttributeEntries path={[...path, "attributes"]} inherited={c?.attributes ?? {}} />
        </Fold>
        <Fold title="Inventory" note={stock} open={stock > 0}>
          <CountEntries path={[...path, "inventory"]} add="Add stock" inherited={c?.inventory} />
        </Fold>
        <Relations id={thing.id} />
      </div>
    </>
  );
}

export function InstanceList({ things }: { things: Pick<Placed, "id" | "class" | "in">[] }) {
  const [search, setSearch] = useState("");
  return (
    <>
      <header>
        <SearchBox label={`Search ${count(things.length, "instance")}`} value={search} onInput={setSearch} />
      </header>
      <Rows
        label="Instances"
        items={things.filter((t) => !search || matches(search, `${t.id} ${t.class}`))}
        height={34}
        keyOf={(t) => t.id}
        row={(t) => (
          <button
            type="button"
            class="item"
            onClick={() => {
              selection.value = [t.id];
            }}
          >
            <Badge glyph={glyphOfClass(classOf(t))} />
            <span>{t.id}</span>
            {findingsUnder(pathOf(t.id)).length > 0 && <span class="dot" title="Has a problem" />}
            <small>{t.in && `in ${t.in}`}</small>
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
