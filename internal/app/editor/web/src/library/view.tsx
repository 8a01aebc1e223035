import { signal } from "@preact/signals";
import { type IconNode, Library, Plus, SlidersHorizontal, Target } from "lucide";
import { useMemo, useState } from "preact/hooks";
import { describeClass } from "../api";
import { fileName } from "../file/file";
import { Badge, type Glyph, glyphOfClass } from "../map/glyph";
import { namesOf, set } from "../state/document";
import {
  attributes,
  checkedText,
  classes,
  edit,
  findings,
  findingsUnder,
  OWN_FILE,
  outline,
  read,
  readable,
  redo,
  text,
  typed,
  undo,
} from "../state/draft";
import { closeDialog, dialog, subject, wantedLine } from "../state/ui";
import type { Class, ClassDescription, Json, Path } from "../types";
import { Button, Choice, Dialog, Empty, Fold, SearchBox, useAnswer } from "../ui/controls";
import { FindingLine } from "../ui/fields";
import { matches } from "../words";
import { ClassForm, pathOfClass } from "./class";
import { ConceptPage, ConceptTree } from "./concepts";
import { AttributeForm, GoalForm } from "./definitions";
import { TextEditor } from "./text";

const tab = signal<"Classes" | "Concepts">("Classes");

const sorts = {
  class: { section: "classes", fresh: {}, taken: (name: string) => classes.value.has(name) },
  attribute: { section: "attributes", fresh: {}, taken: (name: string) => attributes.value.has(name) },
  goal: { section: "goals", fresh: { want: "" }, taken: (name: string) => outline.value.goals.includes(name) },
} satisfies Record<string, { section: string; fresh: Json; taken(name: string): boolean }>;
type Sort = keyof typeof sorts;

function NewDialog() {
  const [kind, setKind] = useState<Sort>("class");
  const [typedName, setName] = useState("");
  const name = typedName.trim().replace(/\s+/g, "_");
  const create = async () => {
    if (sorts[kind].taken(name)) throw new Error(`The name ${name} is taken.`);
    if (await edit(set([sorts[kind].section, name], sorts[kind].fresh))) subject.value = { kind, name };
    closeDialog();
  };
  return (
    <Dialog title={`New ${kind}`} onSubmit={create}>
      <Choice label="What to create" options={["class", "attribute", "goal"] as const} value={kind} onChange={setKind} />
      <input
        aria-label="Name"
        placeholder="Name"
        autocomplete="off"
        value={typedName}
        onInput={(e) => setName(e.currentTarget.value)}
      />
      <footer class="row end">
        <Button look="primary" disabled={!name}>
          Create
        </Button>
      </footer>
    </Dialog>
  );
}

const askForName = () => {
  dialog.value = <NewDialog />;
};

interface Entry {
  kind: Sort;
  name: string;
  glyph: Glyph;
  path?: Path;
}

function Definitions({ search }: { search: string }) {
  const all = outline.value.classes;
  const ofClass = (c: Class): Entry => ({ kind: "class", name: c.name, glyph: glyphOfClass(c), path: pathOfClass(c.name) });
  const own = (kind: Sort, icon: IconNode) =>
    namesOf(read(sorts[kind].section)).map(
      (name): Entry => ({ kind, name, glyph: { icon, tone: "trinket" }, path: [sorts[kind].section, name] }),
    );
  const groups: [string, Entry[], boolean][] = [
    ["In this file", all.filter((c) => pathOfClass(c.name)).map(ofClass), true],
    ["Attributes", own("attribute", SlidersHorizontal), true],
    ["Goals", own("goal", Target), true],
    ["From assets", all.filter((c) => c.file === OWN_FILE && !pathOfClass(c.name)).map(ofClass), true],
    [
      "Included",
      all
        .filter((c) => c.file && c.file !== OWN_FILE)
        .map(ofClass)
        .sort((a, b) => a.name.localeCompare(b.name)),
      false,
    ],
  ];
  return (
    <div class="scroll" key={!search}>
      {groups.map(([title, entries, open]) => {
        const found = entries.filter((e) => matches(search, e.name));
        return (
          found.length > 0 && (
            <Fold key={title} title={title} note={found.length} open={open || !!search}>
              <div class="list">
                {found.map(({ kind, name, glyph, path }) => (
                  <button
                    key={name}
                    type="button"
                    class="item"
                    aria-current={subject.value?.kind === kind && subject.value.name === name}
                    onClick={() => {
                      subject.value = { kind, name };
                    }}
                  >
                    <Badge glyph={glyph} />
                    <span>{name}</span>
                    {path && findingsUnder(path).some((f) => !f.warning) && <span class="dot" title="Has an error" />}
                  </button>
                ))}
              </div>
            </Fold>
          )
        );
      })}
    </div>
  );
}

function Source({ name, description }: { name?: string; description?: ClassDescription }) {
  const c = classes.value.get(name ?? "");
  const foreign = !!c?.file && c.file !== OWN_FILE;
  const [ownWanted, wantOwn] = useState(false);
  if (wantedLine.value && !ownWanted) wantOwn(true);
  const current = checkedText.value === text.value;
  const all = findings.value;
  const own = useMemo(() => all.filter((f) => f.file === OWN_FILE), [all]);
  const marked = useMemo(() => (c?.file === OWN_FILE ? { name: c.name, line: c.line } : undefined), [c]);
  const showOwn = !foreign || ownWanted;
  return (
    <aside class="panel right source" aria-label="Text">
      <header class="row">
        {foreign ? (
          <Choice
            label="Text to show"
            options={[c.name, fileName.value]}
            value={showOwn ? fileName.value : c.name}
            onChange={(n) => wantOwn(n !== c.name)}
          />
        ) : (
          <h3>{fileName.value}</h3>
        )}
        <small class="grow end">{showOwn ? "Escape, then Tab, leaves the text" : "read only"}</small>
      </header>
      {showOwn ? (
        <TextEditor
          key="own"
          text={text.value}
          onType={typed}
          onUndo={(again) => (again ? redo() : undo())}
          findings={current ? own : undefined}
          subject={marked}
          goTo={wantedLine.value}
          onArrive={() => {
            wantedLine.value = undefined;
          }}
        />
      ) : (
        <TextEditor key="foreign" text={description?.text.replace(/^kbd: 1\n/, "") ?? ""} />
      )}
      {all.length > 0 && (
        <section class="findings" aria-label="Problems">
          {all.slice(0, 50).map((f) => (
            <div key={`${f.file}:${f.line}:${f.column}${f.message}`} class="row top">
              <Button
                look="link"
                disabled={f.file !== OWN_FILE}
                onClick={() => {
                  wantedLine.value = { line: f.line };
                }}
              >
                {f.file === OWN_FILE ? "Line" : f.file} {f.line}
              </Button>
              <FindingLine finding={f} />
            </div>
          ))}
        </section>
      )}
    </aside>
  );
}

export function LibraryView() {
  const [search, setSearch] = useState("");
  const first =
    outline.value.classes.find((c) => pathOfClass(c.name) && read("classes", c.name, "services")) ??
    outline.value.classes.find((c) => c.file === OWN_FILE);
  const chosen = subject.value;
  const gone = chosen?.kind === "class" && !classes.value.has(chosen.name) && !pathOfClass(chosen.name);
  const shown = chosen && !gone ? chosen : first && { kind: "class", name: first.name };
  const name = shown?.kind === "class" ? shown.name : undefined;
  if (name && !chosen) subject.value = { kind: "class", name };
  // While the text has mistakes the findings say so, and the last description stays.
  const answer = useAnswer(
    [name, outline.value],
    () => (name ? describeClass(checkedText.value ?? "", name).catch(() => undefined) : undefined),
    30,
  );
  const description = answer?.name === name ? answer : undefined;
  return (
    <>
      <aside class="panel left" aria-label="Definitions">
        <header class="stack">
          <div class="row">
            <Choice
              label="Browse"
              options={["Classes", "Concepts"] as const}
              value={tab.value}
              onChange={(t) => {
                tab.value = t;
              }}
            />
            <span class="grow" />
            <Button icon={Plus} look="primary" title="New class, attribute or goal" onClick={askForName} />
          </div>
          <SearchBox label={`Search ${tab.value.toLowerCase()}`} value={search} onInput={setSearch} />
        </header>
        {tab.value === "Classes" ? <Definitions search={search} /> : <ConceptTree search={search} />}
      </aside>
      <section class="panel main" aria-label="Form" inert={!readable.value}>
        {name ? (
          <ClassForm name={name} description={description} />
        ) : shown?.kind === "attribute" ? (
          <AttributeForm name={shown.name} />
        ) : shown?.kind === "goal" ? (
          <GoalForm name={shown.name} />
        ) : shown ? (
          <ConceptPage key={shown.name} id={shown.name} />
        ) : (
          <Empty icon={Library} title="No classes of your own yet">
            <p>A class says what its instances hold and offer. Start from nothing, or from a concept such as “oven”.</p>
            <div class="row">
              <Button
                onClick={() => {
                  tab.value = "Concepts";
                }}
              >
                Browse concepts
              </Button>
              <Button icon={Plus} look="primary" onClick={askForName}>
                Create a class
              </Button>
            </div>
          </Empty>
        )}
      </section>
      <Source name={name} description={description} />
    </>
  );
}
