// Inputs that hand their value over when it is complete, and show it until the file has it.

import { Plus } from "lucide";
import { useState } from "preact/hooks";
import type { Attribute, Value } from "../types";
import { Button } from "./controls";
import { type Names, spelled } from "./names";
import { uncommitted } from "./typing";

export interface InputProps {
  label: string;
  value: string;
  hint?: string;
  names?: Names;
  code?: boolean;
  invalid?: boolean;
  onCommit(value: string): unknown;
}

function useOptimistic<T>(value: T, commit: (value: T) => unknown) {
  const [own, setOwn] = useState<{ value: T }>();
  const send = async (next: T) => {
    const mine = { value: next };
    setOwn(mine);
    await commit(next);
    setOwn((now) => (now === mine ? undefined : now));
  };
  return { value: own ? own.value : value, hold: (next: T) => setOwn({ value: next }), drop: () => setOwn(undefined), send };
}

export function Input({ label, value, hint, names, code, invalid, onCommit }: InputProps) {
  const state = useOptimistic(value, onCommit);
  const commit = (input: HTMLInputElement) => {
    if (uncommitted.delete(input)) state.send(spelled(input.value.trim(), names));
  };
  return (
    <input
      class={code ? "code" : ""}
      aria-label={label}
      aria-invalid={invalid}
      placeholder={hint}
      list={names && `known-${names}`}
      spellcheck={false}
      autocomplete="off"
      value={state.value}
      onInput={(e) => {
        uncommitted.add(e.currentTarget);
        state.hold(e.currentTarget.value);
      }}
      onChange={(e) => commit(e.currentTarget)}
      onBlur={(e) => commit(e.currentTarget)}
      onKeyDown={(e) => {
        if (e.key === "Enter" || (e.key === "s" && (e.ctrlKey || e.metaKey))) commit(e.currentTarget);
        if (e.key === "Escape") {
          uncommitted.delete(e.currentTarget);
          state.drop();
        }
      }}
    />
  );
}

export function Select(props: { label: string; value: string; options: [string, string][]; onCommit(value: string): unknown }) {
  const state = useOptimistic(props.value, props.onCommit);
  const known = props.options.some(([value]) => value === props.value);
  return (
    <select aria-label={props.label} value={state.value} onChange={(e) => state.send(e.currentTarget.value)}>
      {!known && <option value={props.value}>{props.value}</option>}
      {props.options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Tick(props: {
  label: string;
  text?: string;
  checked: boolean;
  look?: string;
  onCommit(checked: boolean): unknown;
}) {
  const state = useOptimistic(props.checked, props.onCommit);
  return (
    <label class={`tick ${props.look ?? ""}`}>
      <input
        type="checkbox"
        aria-label={props.label}
        checked={state.value}
        onChange={(e) => state.send(e.currentTarget.checked)}
      />
      {props.text}
    </label>
  );
}

/** The input that suits an attribute's type. */
export function ValueInput(props: { name: string; attribute?: Attribute; value: Value; onCommit(value: Value): unknown }) {
  const { name, attribute, onCommit } = props;
  const value = String(props.value);
  if (attribute?.type === "boolean") return <Tick label={name} checked={value.toLowerCase() === "true"} onCommit={onCommit} />;
  if (attribute?.states)
    return <Select label={name} value={value} options={attribute.states.map((s) => [s, s])} onCommit={onCommit} />;
  return (
    <span class="row tight">
      <Input label={name} value={value} onCommit={onCommit} />
      {attribute?.unit && /\d$/.test(value) && <span class="muted">{attribute.unit}</span>}
    </span>
  );
}

/** Takes a name to add to something. */
export function Adder({ label, names, onAdd }: { label: string; names?: Names; onAdd(name: string): unknown }) {
  const [name, setName] = useState("");
  const add = (event: Event) => {
    event.preventDefault();
    if (name.trim()) onAdd(spelled(name.trim(), names));
    setName("");
  };
  return (
    <form class="adder" onSubmit={add}>
      <input
        aria-label={label}
        placeholder={`${label}…`}
        list={names && `known-${names}`}
        autocomplete="off"
        spellcheck={false}
        value={name}
        onInput={(e) => setName(e.currentTarget.value)}
      />
      <Button icon={Plus} title="Add" disabled={!name.trim()} />
    </form>
  );
}
