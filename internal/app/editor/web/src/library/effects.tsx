import { ArrowDown, ArrowUp, X } from "lucide";
import { append, asList, asText, isMapping, remove, set } from "../state/document";
import { edit, prune, read } from "../state/draft";
import type { Json, Path } from "../types";
import { Button } from "../ui/controls";
import { Bound, type FieldSpec, Findings } from "../ui/fields";
import { Input, Select } from "../ui/inputs";

interface Kind {
  /** In the menu. */
  title: string;
  /** What a new one starts as. */
  fresh: Record<string, Json>;
  /** Its keys, read as a sentence: each label stands before its field. */
  fields: Record<string, FieldSpec>;
  /** The keys that hold further effects, with their labels. */
  lists?: Record<string, string>;
}

const thing = (label: string, hint?: string): FieldSpec => ({ label, hint, names: "things", required: !hint });
const ofClass = (label: string): FieldSpec => ({ label, hint: "class", names: "classes", required: true });
const quantity: FieldSpec = { label: "amount", hint: "1" };
const formula = (label: string, hint: string): FieldSpec => ({ label, hint, code: true, required: true });
const branches = { do: "then", else: "otherwise" };

export const kinds: Record<string, Kind> = {
  supply: {
    title: "Hand over stock",
    fresh: { supply: "" },
    fields: { supply: ofClass("Hand over"), quantity, from: thing("from", "self"), to: thing("to", "actor") },
  },
  create: {
    title: "Create something",
    fresh: { create: "" },
    fields: { create: ofClass("Create"), quantity, to: thing("in", "actor") },
  },
  consume: {
    title: "Use stock up",
    fresh: { consume: "" },
    fields: { consume: ofClass("Use up"), quantity, from: thing("from", "self") },
  },
  move: { title: "Move something", fresh: { move: "self", to: "actor" }, fields: { move: thing("Move"), to: thing("to") } },
  destroy: { title: "Destroy something", fresh: { destroy: "self" }, fields: { destroy: thing("Destroy") } },
  transform: {
    title: "Turn into another class",
    fresh: { transform: "self", into: "" },
    fields: { transform: thing("Turn"), into: ofClass("into") },
  },
  mix: { title: "Mix substances", fresh: { mix: "" }, fields: { mix: ofClass("Mix"), in: thing("in", "self") } },
  attach: { title: "Attach a part", fresh: { attach: "tool", to: "self" }, fields: { attach: thing("Attach"), to: thing("to") } },
  detach: {
    title: "Detach a part",
    fresh: { detach: "self" },
    fields: { detach: thing("Detach"), to: thing("to", "the floor") },
  },
  relate: {
    title: "Make a relation",
    fresh: { relate: ["actor", "owns", "self"] },
    fields: {
      "relate.0": thing("Relate"),
      "relate.1": { label: "by", names: "relations", required: true },
      "relate.2": thing("to"),
    },
  },
  unrelate: {
    title: "End a relation",
    fresh: { unrelate: ["actor", "owns", "self"] },
    fields: {
      "unrelate.0": thing("Unrelate"),
      "unrelate.1": { label: "by", names: "relations", required: true },
      "unrelate.2": thing("from"),
    },
  },
  perform: {
    title: "React with an action",
    fresh: { perform: "", target: "actor" },
    fields: {
      perform: { label: "Perform", hint: "action", names: "actions", required: true },
      by: thing("by", "self"),
      target: thing("on"),
    },
  },
  tell: {
    title: "Tell of an incident",
    fresh: { tell: "" },
    fields: {
      tell: { label: "Tell of", hint: "incident", required: true },
      by: thing("by", "actor"),
      target: thing("to", "self"),
    },
  },
  ask: {
    title: "Ask for a goal",
    fresh: { ask: "" },
    fields: { ask: { label: "Ask for", hint: "goal", required: true }, by: thing("by", "actor"), target: thing("of", "self") },
  },
  if: {
    title: "If a condition holds…",
    fresh: { if: "true", do: [] },
    fields: { if: formula("If", "condition") },
    lists: branches,
  },
  chance: {
    title: "By chance…",
    fresh: { chance: 0.5, do: [] },
    fields: { chance: formula("With chance", "0 to 1") },
    lists: branches,
  },
  one_of: {
    title: "One of several outcomes…",
    fresh: { one_of: [{ chance: 0.5, do: [] }] },
    fields: {},
    lists: { one_of: "At most one of" },
  },
  each: {
    title: "For each of a class…",
    fresh: { each: "", within: "5 m", do: [] },
    fields: {
      each: ofClass("For each"),
      within: { label: "within", hint: "any distance" },
      in: thing("in", "anything"),
      where: { label: "where", hint: "always", code: true },
    },
    lists: { do: "do, with each as “it”" },
  },
  after: {
    title: "Later…",
    fresh: { after: "2s", do: [] },
    fields: { after: { label: "After", required: true } },
    lists: { do: "do" },
  },
};

export const kindOf = (effect: Json | undefined) =>
  Object.entries(kinds).find(([key]) => isMapping(effect) && Object.hasOwn(effect, key))?.[1];

const operators: [string, string][] = [
  ["=", "becomes"],
  ["+=", "rises by"],
  ["-=", "falls by"],
];

function Assignment({ path }: { path: Path }) {
  const parts = () => {
    const whole = asText(read(...path));
    return /^((?:"[^"]*"|[^"=])*?)\s*([-+]?=)\s*(.*)$/s.exec(whole)?.slice(1) ?? [whole, "=", ""];
  };
  const commit = (i: number) => (value: string) => edit(() => set(path, parts().with(i, value).join(" ").trim()));
  const [left = "", operator = "=", right = ""] = parts();
  return (
    <>
      <Input label="Attribute" hint="actor.thirst" names="assignable" code value={left} onCommit={commit(0)} />
      <Select label="Change" value={operator} options={operators} onCommit={commit(1)} />
      <span class="formula">
        <Input label="Value" hint="a value or a formula" code value={right} onCommit={commit(2)} />
      </span>
    </>
  );
}

/** Fields in a row, each after its label. */
export function Sentence({ path, fields }: { path: Path; fields: Record<string, FieldSpec> }) {
  return Object.entries(fields).map(([key, spec]) => (
    <span key={key} class={`phrase ${spec.code ? "formula" : ""} ${key === "quantity" ? "short" : ""}`}>
      {spec.label}
      <Bound path={[...path, ...key.split(".")]} {...spec} />
    </span>
  ));
}

export function Effects({ path, add = "Add an effect", keep }: { path: Path; add?: string; keep?: boolean }) {
  const effects = asList(read(...path));
  const swap = (i: number) =>
    edit(() => [remove([...path, i]), { op: "insert", path: [...path, i + 1], value: read(...path, i) ?? null }]);
  const drop = (i: number) => edit(() => (keep ? remove([...path, i]) : prune([...path, i])));
  const menu = Object.entries(kinds).map(([key, kind]): [string, string] => [key, kind.title]);
  return (
    <div class="stack tight">
      {effects.map((effect, i) => {
        const [kind, at] = [kindOf(effect), [...path, i]];
        return (
          <div key={i} class="clause">
            <div class="row tight">
              <div class="sentence grow">
                {kind ? (
                  <Sentence path={at} fields={kind.fields} />
                ) : isMapping(effect) ? (
                  <code>{JSON.stringify(effect)}</code>
                ) : (
                  <Assignment path={at} />
                )}
              </div>
              {i > 0 && <Button icon={ArrowUp} title="Earlier" onClick={() => swap(i - 1)} />}
              {i < effects.length - 1 && <Button icon={ArrowDown} title="Later" onClick={() => swap(i)} />}
              <Button icon={X} title="Remove the effect" onClick={() => drop(i)} />
            </div>
            <Findings path={at} except={Object.keys(kind?.lists ?? {})} />
            {Object.entries(kind?.lists ?? {}).map(([key, label]) => (
              <div key={key} class="nested">
                <span class="muted">{label}</span>
                <Effects path={[...at, key]} keep={key !== "else"} />
              </div>
            ))}
          </div>
        );
      })}
      <span class="adder">
        <Select
          label={add}
          value=""
          options={[["", `${add}…`], ["assign", "Change an attribute"], ...menu]}
          onCommit={(key) => edit(append(path, kinds[key]?.fresh ?? "actor. += 1"))}
        />
      </span>
    </div>
  );
}
