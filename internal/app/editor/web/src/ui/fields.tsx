// Form fields that stand for a place in the world file.

import { RotateCcw, X } from "lucide";
import type { ComponentChildren } from "preact";
import { assetNames } from "../assets/list";
import { append, asEntries, asText, namesOf, remove, rename, set } from "../state/document";
import { attributes, classes, edit, findingsUnder, OWN_FILE, prune, read, setEntry } from "../state/draft";
import { subject, view } from "../state/ui";
import type { Edit, Finding, Json, Path, Value } from "../types";
import { Button } from "./controls";
import { Adder, Input, Select, ValueInput } from "./inputs";
import { knownNames, type Names } from "./names";

/** Offers the names that the file knows to every input. */
export function KnownNames() {
  return Object.entries(knownNames.value).map(([name, names]) => (
    <datalist key={name} id={`known-${name}`}>
      {[...new Set(names)].map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  ));
}

/** A new class of this name. One that is named after an asset gets that asset's suggestions. */
const newClass = (name: string): Json => (assetNames.value.includes(name) ? { asset: name } : {});

/** Puts the right name in place of a misspelt key or value. There are no edits for one within an expression. */
function respell(path: Path, wrong: string, right: string): Edit[] {
  if (read(...path) === wrong) return [set(path, right)];
  if (path.at(-1) !== wrong) return [];
  return read(...path.slice(0, -1), right) === undefined ? [rename(path, right)] : [remove(path)];
}

export function FindingLine({ finding }: { finding: Finding }) {
  const [, sort, name] = /^unknown (class|attribute) "([^"\\]+)"/.exec(finding.message) ?? [];
  const [, meant] = /did you mean "([^"\\]+)"/.exec(finding.message) ?? [];
  const fix = () => (name && meant && finding.file === OWN_FILE ? respell(finding.path, name, meant) : []);
  return (
    <p class={`finding ${finding.warning ? "warning" : ""}`}>
      {finding.message}{" "}
      {fix().length > 0 && (
        <>
          <Button look="link" onClick={() => edit(fix)}>
            Use {meant}
          </Button>
          {" · "}
        </>
      )}
      {name && (
        <Button
          look="link"
          onClick={() => edit(sort === "class" ? set(["classes", name], newClass(name)) : set(["attributes", name], {}))}
        >
          Create the {sort} {name}
        </Button>
      )}
      {name && sort === "class" && !assetNames.value.includes(name) && (
        <>
          {" · "}
          <Button look="link" onClick={() => edit(set(["classes", name], { asset: name }))}>
            Take it as an asset
          </Button>
        </>
      )}
    </p>
  );
}

/** What is wrong at a place, or within it but for the keys that have fields of their own. */
export function Findings({ path, except = [] }: { path: Path; except?: string[] }) {
  return findingsUnder(path)
    .filter((f) => !except.includes(f.path[path.length] ?? ""))
    .map((f) => <FindingLine key={`${f.line}:${f.column}${f.message}`} finding={f} />);
}

export function Labelled({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <span class="label">{label}</span>
      <div class="stack tight">{children}</div>
    </div>
  );
}

export interface FieldSpec {
  label: string;
  hint?: string;
  names?: Names;
  code?: boolean;
  /** The key stays when the field is emptied. */
  required?: boolean;
  /** Makes it a menu. The empty value leaves the key out. */
  options?: [string, string][];
}

export function Bound({ path, required, options, ...spec }: FieldSpec & { path: Path }) {
  const commit = (value: string) => edit(value || required ? set(path, value) : remove(path));
  const value = asText(read(...path));
  if (options) return <Select label={spec.label} value={value} options={options} onCommit={commit} />;
  return <Input {...spec} value={value} invalid={findingsUnder(path).some((f) => !f.warning)} onCommit={commit} />;
}

/** A labelled field for each key of a mapping. */
export function Fields({ path, specs }: { path: Path; specs: Record<string, FieldSpec> }) {
  return Object.entries(specs).map(([key, spec]) => (
    <Labelled key={key} label={spec.label}>
      <Bound path={[...path, key]} {...spec} />
      <Findings path={[...path, key]} />
    </Labelled>
  ));
}

/** Three numbers, for x, y and z. */
export function Triple({ path, label }: { path: Path; label: string }) {
  const now = () => [0, 1, 2].map((i) => asText(read(...path, i)));
  const commit = (axis: number, value: string) => {
    const next = now().with(axis, value);
    return next.some((n) => n)
      ? set(
          path,
          next.map((n) => n || 0),
        )
      : remove(path);
  };
  return (
    <Labelled label={label}>
      <div class="row tight">
        {["x", "y", "z"].map((axis, i) => (
          <Input
            key={axis}
            label={`${label} ${axis}`}
            hint={axis}
            value={now()[i] ?? ""}
            onCommit={(v) => edit(() => commit(i, v))}
          />
        ))}
      </div>
      <Findings path={path} />
    </Labelled>
  );
}

/** A list of names. Of those that are a mapping, the struck ones show as such. */
export function NameList(props: { path: Path; label: string; add: string; names?: Names; onOpen?(name: string): void }) {
  const { path, onOpen } = props;
  const add = (name: string): Edit[] => {
    const all = read(...path);
    if (namesOf(all).includes(name)) return [];
    return [all && !Array.isArray(all) ? set([...path, name], true) : append(path, name)];
  };
  return (
    <Labelled label={props.label}>
      <div class="chips">
        {asEntries(read(...path)).map(([name, keep]) => (
          <span key={name} class={`chip ${keep === "false" ? "struck" : ""}`}>
            {onOpen ? (
              <Button look="link" onClick={() => onOpen(name)}>
                {name}
              </Button>
            ) : (
              name
            )}
            <Button icon={X} title={`Remove ${name}`} onClick={() => edit(() => prune([...path, name]))} />
          </span>
        ))}
        <Adder label={props.add} names={props.names} onAdd={(name) => edit(() => add(name))} />
      </div>
      <Findings path={path} />
    </Labelled>
  );
}

export const defaultOf = (attribute: string) => attributes.value.get(attribute)?.default ?? 0;

/** A row for each entry that is written at the path or inherited. Changing an inherited one writes it. */
function Entries(props: {
  path: Path;
  inherited: Record<string, Value>;
  implied(name: string): Value;
  row(name: string, value: Value, commit: (value: Value) => unknown): ComponentChildren;
  onOpen?(name: string): void;
}) {
  const { path, inherited, implied, onOpen } = props;
  const own = new Map(asEntries(read(...path)));
  const drop = (name: string) => edit(() => prune([...path, name]));
  return [...new Set([...Object.keys(inherited), ...own.keys()])].map((name) => {
    const value = own.has(name) ? asText(own.get(name)) || implied(name) : (inherited[name] ?? "");
    const commit = (next: Value) => (next === "" ? drop(name) : edit(() => setEntry(path, name, next, implied)));
    const overrides = Object.hasOwn(inherited, name);
    return (
      <div key={name} class={`entry ${own.has(name) ? "own" : ""}`}>
        {onOpen ? (
          <Button look="link" onClick={() => onOpen(name)}>
            {name}
          </Button>
        ) : (
          <span title={name}>{name}</span>
        )}
        {props.row(name, value, commit)}
        {own.has(name) && (
          <Button
            icon={overrides ? RotateCcw : X}
            title={`${overrides ? "Reset" : "Remove"} ${name}`}
            onClick={() => drop(name)}
          />
        )}
      </div>
    );
  });
}

export function AttributeEntries({ path, inherited }: { path: Path; inherited?: Record<string, Value> }) {
  const open = (name: string) => {
    subject.value = { kind: "attribute", name };
    view.value = "Library";
  };
  // An unknown name isn't declared. Its finding offers that, or the name that was probably meant.
  const add = (name: string) =>
    edit(() => (namesOf(read(...path)).includes(name) ? [] : setEntry(path, name, defaultOf(name), defaultOf)));
  return (
    <>
      <Entries
        path={path}
        inherited={inherited ?? {}}
        implied={defaultOf}
        onOpen={inherited ? undefined : open}
        row={(name, value, commit) => (
          <ValueInput name={name} attribute={attributes.value.get(name)} value={value} onCommit={commit} />
        )}
      />
      <Findings path={path} />
      <Adder label="Add an attribute" names="attributes" onAdd={add} />
    </>
  );
}

/** Classes with counts or amounts. */
export function CountEntries({ path, add, inherited }: { path: Path; add: string; inherited?: Record<string, number> }) {
  const declare = (name: string) =>
    !classes.value.has(name) && assetNames.value.includes(name) ? set(["classes", name], newClass(name)) : [];
  const addEntry = (name: string) =>
    edit(
      () => declare(name),
      () => (namesOf(read(...path)).includes(name) ? [] : setEntry(path, name, 1, () => 1)),
    );
  return (
    <>
      <Entries
        path={path}
        inherited={inherited ?? {}}
        implied={() => 1}
        row={(name, value, commit) => (
          <ValueInput
            name={`Amount of ${name}`}
            attribute={{ name, type: "number", default: 1, unit: classes.value.get(name)?.unit }}
            value={value}
            onCommit={commit}
          />
        )}
      />
      <Findings path={path} />
      <Adder label={add} names="stock" onAdd={addEntry} />
    </>
  );
}
