// The forms of attributes and goals.

import { Trash2 } from "lucide";
import type { ComponentChildren } from "preact";
import { fileName } from "../file/file";
import { asText, remove, set } from "../state/document";
import { attributes, edit, outline, read } from "../state/draft";
import { recall, remember } from "../state/storage";
import { showClass } from "../state/ui";
import type { Class, Json, Path } from "../types";
import { Button, Choice } from "../ui/controls";
import { type FieldSpec, Fields, Findings, Labelled, NameList } from "../ui/fields";

function Definition(props: { sort: string; path: Path; uses(c: Class): unknown; summary?: string; children: ComponentChildren }) {
  const { path, sort } = props;
  const own = read(...path) !== undefined;
  const users = outline.value.classes.filter(props.uses);
  return (
    <>
      <header class="row">
        <h2>{path[1]}</h2>
        <span class="note">{sort}</span>
        <span class="grow" />
        {own && <Button icon={Trash2} title={`Delete the ${sort}`} onClick={() => edit(remove(path))} />}
      </header>
      <div class="scroll stack padded">
        {own ? props.children : <p class="callout">This file doesn't define it. {props.summary}</p>}
        <Labelled label="Classes">
          <div class="chips">
            {users.map((c) => (
              <span key={c.name} class="chip">
                <Button look="link" onClick={() => showClass(c.name)}>
                  {c.name}
                </Button>
              </span>
            ))}
            {users.length === 0 && <span class="muted">None has it yet.</span>}
          </div>
        </Labelled>
      </div>
    </>
  );
}

const types = {
  number: { title: "A number", fresh: {} },
  boolean: { title: "True or false", fresh: { default: false } },
  state: { title: "One of some states", fresh: { states: ["off", "on"] } },
} satisfies Record<string, { title: string; fresh: Json }>;

const numeric: Record<string, FieldSpec> = {
  min: { label: "At least", hint: "no limit" },
  max: { label: "At most", hint: "no limit" },
  unit: { label: "Unit", hint: "such as kg or °C" },
};

type Type = keyof typeof types;

/** The type as the file has it, even while a mistake keeps the outline from following. */
function typeOf(name: string): Type {
  const path = ["attributes", name];
  if (read(...path) === undefined) return attributes.value.get(name)?.type ?? "number";
  if (read(...path, "states") !== undefined) return "state";
  return /^(true|false)$/i.test(asText(read(...path, "default"))) ? "boolean" : "number";
}

/** The tab remembers what an attribute was as each type, so that choosing that type again brings it back. */
function changeType(name: string, to: Type) {
  const slot = (type: Type) => JSON.stringify(["attribute", fileName.value, name, type]);
  return edit(() => {
    if (typeOf(name) === to) return [];
    remember(sessionStorage, slot(typeOf(name)), read("attributes", name));
    return set(["attributes", name], recall<Json>(sessionStorage, slot(to), types[to].fresh));
  });
}

export function AttributeForm({ name }: { name: string }) {
  const [path, a] = [["attributes", name], attributes.value.get(name)];
  const type = typeOf(name);
  const facts = [
    types[type].title,
    a?.states?.join(", "),
    a?.min !== undefined && `from ${a.min}`,
    a?.max !== undefined && `up to ${a.max}`,
    a?.unit,
  ];
  const values = type === "boolean" ? ["false", "true"] : a?.states;
  const options = values?.map((value, i): [string, string] => [type === "state" && i === 0 ? "" : value, value]);
  return (
    <Definition
      sort="attribute"
      path={path}
      uses={(c) => Object.hasOwn(c.attributes ?? {}, name)}
      summary={a && `${facts.filter((f) => f).join(" ")}.`}
    >
      <Findings path={path} except={[...Object.keys(numeric), "states", "default"]} />
      <Labelled label="It is">
        <Choice
          label="Type"
          options={["number", "boolean", "state"] as const}
          value={type}
          text={(t) => types[t].title}
          onChange={(t) => changeType(name, t)}
        />
      </Labelled>
      {type === "number" && <Fields path={path} specs={numeric} />}
      {type === "state" && <NameList path={[...path, "states"]} label="States" add="Add a state" />}
      <Fields path={path} specs={{ default: { label: "Starts as", hint: String(a?.default ?? ""), options } }} />
    </Definition>
  );
}

const goal: Record<string, FieldSpec> = {
  want: { label: "Wants", code: true, required: true, hint: "a condition, such as actor.thirst <= 20" },
  when: { label: "Starts when", code: true, hint: "always" },
  priority: { label: "Priority", code: true, hint: "0, or a formula; higher comes first" },
};

export function GoalForm({ name }: { name: string }) {
  return (
    <Definition sort="goal" path={["goals", name]} uses={(c) => c.goals?.includes(name)}>
      <Findings path={["goals", name]} except={Object.keys(goal)} />
      <Fields path={["goals", name]} specs={goal} />
    </Definition>
  );
}
