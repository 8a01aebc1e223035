import { useState } from "preact/hooks";
import { assetNames, lookUp, nextInWorld, suggestions } from "../assets/catalogue";
import { AssetName } from "../assets/name";
import { Badge, glyphOfClass, glyphOfSuggestion } from "../map/glyph";
import { asEntries, asText } from "../state/document";
import { classes, instances, OWN_FILE, read } from "../state/draft";
import { view } from "../state/ui";
import { Button, Choice, SearchBox, useAnswer } from "../ui/controls";
import { Rows } from "../ui/rows";
import { matches } from "../words";
import { classOf, lastPlaced, pathOf } from "./changes";
import { focusMap, type Item, nameOf, tool } from "./tools";

/** A name of this length fits on one line of the narrowest palette. */
const SHORT_NAME = 22;

export const glyphOfItem = (item: Item) =>
  item.asset === undefined ? glyphOfClass(classes.value.get(item.class)) : glyphOfSuggestion(suggestions.value.get(item.asset));

function ItemButton({ item, title }: { item: Item; title?: string }) {
  const held = typeof tool.value === "object" && tool.value.asset === item.asset && tool.value.class === item.class;
  const take = (event: MouseEvent) => {
    tool.value = held ? "select" : item;
    // From the keyboard, the next Enter places it.
    if (event.detail === 0) focusMap();
  };
  return (
    <button type="button" class="item" title={title ?? nameOf(item)} aria-pressed={held} onClick={take}>
      <Badge glyph={glyphOfItem(item)} />
      {item.asset === undefined ? <span>{item.class}</span> : <AssetName name={item.asset} />}
      {item.class && <span class="note">class</span>}
    </button>
  );
}

function Next({ id }: { id: string }) {
  const [by, setBy] = useState<"by_relation" | "by_kind">("by_relation");
  const c = classOf(instances.value.get(id));
  const struck = asEntries(read(...pathOf(id), "affords")).flatMap(([name, keep]) => (asText(keep) === "false" ? name : []));
  const assets = assetNames.value;
  const next = useAnswer([c?.model, c?.concept, struck.join(), assets], async () => {
    const got = await nextInWorld({ name: c?.model ?? id, concept: c?.concept, without: struck, assets, limit: 5 });
    await lookUp([...got.by_kind, ...got.by_relation].map((n) => n.name));
    return got;
  });
  return (
    <section class="next" aria-label="Next objects">
      <h3>Next, after {id}</h3>
      <Choice
        label="Offer"
        options={["by_relation", "by_kind"] as const}
        value={by}
        text={(option) => (option === "by_kind" ? "Same kind" : "Goes with it")}
        onChange={setBy}
      />
      <div class="list">
        {next?.[by].map((n) => (
          <ItemButton key={n.name} item={{ asset: n.name }} title={n.because.join("\n")} />
        ))}
        {next?.[by].length === 0 && <p class="muted">None among your assets.</p>}
      </div>
    </section>
  );
}

export function Palette() {
  const [search, setSearch] = useState("");
  // The library's other classes show only in a search.
  const placeable = [...classes.value.values()].filter(
    (c) => !c.unit && !c.model && c.name !== "space" && (search || c.file === OWN_FILE || c.name === "player"),
  );
  const ownFirst = (own: boolean) => placeable.filter((c) => (c.file === OWN_FILE) === own).map((c): Item => ({ class: c.name }));
  const items = [...ownFirst(true), ...assetNames.value.map((asset): Item => ({ asset })), ...ownFirst(false)].filter(
    (item) => !search || matches(search, nameOf(item)),
  );
  const tall = assetNames.value.some((name) => name.length > SHORT_NAME || /[\\/]/.test(name));
  const last = lastPlaced.value;
  const takeFirst = (event: Event) => {
    event.preventDefault();
    if (!items[0]) return;
    tool.value = items[0];
    focusMap();
  };
  return (
    <aside class={`panel left palette ${tall ? "tall" : ""}`} aria-label="Palette">
      <header>
        <form onSubmit={takeFirst}>
          <SearchBox label="Find something to place" value={search} onInput={setSearch} />
        </form>
      </header>
      {items.length === 0 && (
        <p class="muted padded">
          Nothing by that name.{" "}
          <Button
            look="link"
            onClick={() => {
              view.value = "Assets";
            }}
          >
            Add assets
          </Button>
        </p>
      )}
      <Rows
        label="Things to place"
        items={items}
        height={tall ? 56 : 34}
        keyOf={(item) => `${item.class ? "class" : "asset"} ${nameOf(item)}`}
        onShow={(shown) => lookUp(shown.flatMap((item) => item.asset ?? []))}
        row={(item) => <ItemButton item={item} />}
      />
      {last && classOf(instances.value.get(last))?.concept && <Next id={last} />}
    </aside>
  );
}
