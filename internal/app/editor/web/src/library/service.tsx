import { Trash2, X } from "lucide";
import { append, asList, rename } from "../state/document";
import { edit, findingsUnder, prune, read } from "../state/draft";
import type { FormulaPlot, Path } from "../types";
import { Button, Fold } from "../ui/controls";
import { type FieldSpec, Fields, Findings, Labelled, NameList } from "../ui/fields";
import { Adder, Input } from "../ui/inputs";
import { Effects, Sentence } from "./effects";
import { Flow, Plots } from "./flow";

const common: Record<string, FieldSpec> = {
  action: { label: "Action", names: "actions", hint: "what an actor does; with none, it runs by itself" },
  when: { label: "Only when", code: true, hint: "always" },
};

const timing: Record<string, FieldSpec> = {
  takes: { label: "Takes", hint: "no time; or such as 3s" },
  lasts: { label: "Lasts", hint: "a time, until_stopped or forever" },
  while: { label: "Lasts while", code: true, hint: "a condition" },
  every: { label: "Every", hint: "an interval, such as 2s" },
  per: { label: "As rates per", hint: "a time, such as 1min" },
  times: { label: "Times", hint: "how often it works in all" },
};

const rare: Record<string, FieldSpec> = {
  with: { label: "Tool", names: "classes", hint: "a class that the actor has to hold" },
  target: { label: "Used on", names: "classes", hint: "a class, if this is the tool" },
  reach: { label: "Reach", hint: "0 m" },
  slots: { label: "Slots", hint: "any number of actors at once" },
  cost: { label: "Cost", hint: "1, for planning" },
  chance: { label: "Chance", code: true, hint: "1, or a formula" },
  animation: { label: "Animation" },
  sound: { label: "Sound" },
};

const demand: Record<string, FieldSpec> = {
  class: { label: "Needs", names: "classes", hint: "class" },
  quantity: { label: "amount", hint: "1" },
  from: {
    label: "from",
    options: [
      ["", "the actor"],
      ["self", "itself"],
    ],
  },
  fate: {
    label: "which is",
    options: [
      ["", "handed over"],
      ["consume", "used up"],
      ["keep", "only shown"],
    ],
  },
};

function Demands({ path }: { path: Path }) {
  return (
    <Labelled label="Demands">
      {asList(read(...path)).map((_, i) => (
        <div key={i} class="clause">
          <div class="row tight">
            <div class="sentence grow">
              <Sentence path={[...path, i]} fields={demand} />
            </div>
            <Button icon={X} title="Remove the demand" onClick={() => edit(() => prune([...path, i]))} />
          </div>
          <Findings path={[...path, i]} />
        </div>
      ))}
      <Adder label="Add a demand" names="classes" onAdd={(name) => edit(append(path, { class: name }))} />
    </Labelled>
  );
}

const lists = ["demands", "do", "during", "else", "always", "after"];

export function ServiceForm({ path, name, plots }: { path: Path; name: string; plots: FormulaPlot[] }) {
  const given = (keys: string[]) => keys.filter((key) => read(...path, key) !== undefined).length;
  const wrong = (keys: string[]) => keys.some((key) => findingsUnder([...path, key]).length > 0);
  const effects = (key: string, label: string, add?: string) => (
    <Labelled label={label}>
      <Effects path={[...path, key]} add={add} />
    </Labelled>
  );
  const [timed, other] = [[...Object.keys(timing), "after", "during"], Object.keys(rare)];
  return (
    <section class="card" aria-label={`Service ${name}`}>
      <header class="row">
        <span class="title grow">
          <Input label="Name of the service" value={name} onCommit={(next) => edit(rename(path, next))} />
        </span>
        <Button icon={Trash2} title={`Delete the service ${name}`} onClick={() => edit(() => prune(path))} />
      </header>
      <div class="diagram">
        <Flow name={name} service={read(...path)} />
        <Plots plots={plots} />
      </div>
      <div class="stack padded">
        <Findings path={path} except={[...Object.keys(common), ...timed, ...other, ...lists]} />
        <Fields path={path} specs={common} />
        <Demands path={[...path, "demands"]} />
        {effects("do", "Effects")}
        {given(["chance", "else"]) > 0 && effects("else", "If it fails", "Add an effect of failure")}
        {given(["chance", "always"]) > 0 && effects("always", "Either way", "Add an effect of trying")}
      </div>
      <Fold title="Time and order" note={given(timed)} open={given(["during", "after"]) > 0 || wrong(timed)}>
        {effects("during", "Meanwhile", "Add a change that ends with it")}
        <NameList path={[...path, "after"]} label="Comes after" add="Add a step: a service, or “a and b”" />
        <Fields path={path} specs={timing} />
      </Fold>
      <Fold title="Tools, chance and more" note={given(other)} open={wrong(other)}>
        <Fields path={path} specs={rare} />
      </Fold>
    </section>
  );
}
