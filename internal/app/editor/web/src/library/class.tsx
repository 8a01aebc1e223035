import { Copy, GitBranch, MapPin, Trash2 } from "lucide";
import { hasSuggestions, Suggested } from "../assets/suggested";
import { startPlacing } from "../level/tools";
import { Badge, glyphOfClass } from "../map/glyph";
import { asEntries, asList, dig, freeName, isMapping, namesOf, remove, rename, set } from "../state/document";
import { classes, edit, findingsUnder, OWN_FILE, outline, read, setEntry } from "../state/draft";
import { showClass, subject } from "../state/ui";
import type { Class, ClassDescription, Edit, Json, Member, Path } from "../types";
import { Button, Fold } from "../ui/controls";
import { AttributeEntries, CountEntries, defaultOf, type FieldSpec, Fields, Findings, NameList } from "../ui/fields";
import { Adder, Input } from "../ui/inputs";
import { spaced } from "../words";
import { Flow, Plots } from "./flow";
import { ServiceForm } from "./service";

const sections = ["classes", "materials", "categories"];

/** Where the file itself defines the class, if it does. */
export function pathOfClass(name: string): Path | undefined {
  return sections.map((section) => [section, name]).find((path) => read(...path) !== undefined);
}

async function createClass(wish: string, definition: Json) {
  const name = freeName(wish, (other) => classes.value.has(other));
  if (await edit(set(["classes", name], definition))) showClass(name);
}

/** The keys whose value, list or mapping names classes. */
const naming = [
  "class",
  "is",
  "material",
  "layers",
  "with",
  "target",
  "supply",
  "create",
  "consume",
  "mix",
  "each",
  "into",
  "gives",
];
const counting = ["inventory", "parts", "ingredients"];

/** Renames a class wherever a key names it. Expressions are left to their findings. */
async function renameClass(path: Path, from: string, to: string) {
  const edits: Edit[] = [];
  const walk = (value: Json | undefined, at: Path) => {
    const key = String(at.findLast((step) => typeof step === "string"));
    // In an effect, target is an instance.
    const inEffect = at.at(-3) !== "services";
    if (value === from && naming.includes(key) && !(key === "target" && inEffect)) edits.push(set(at, to));
    for (const [i, item] of asList(value).entries()) walk(item, [...at, i]);
    if (isMapping(value)) for (const [name, item] of Object.entries(value)) walk(item, [...at, name]);
    if (counting.includes(key) && dig(value, from) !== undefined) edits.push(rename([...at, from], to));
  };
  const all = () => {
    edits.length = 0;
    walk(read(), []);
    return [...edits, rename(path, to)];
  };
  if (await edit(all)) showClass(to);
}

const rare: Record<string, FieldSpec> = {
  concept: { label: "Concept", hint: "such as chair.n.01, which brings suggestions" },
  asset: { label: "Asset", hint: "a model's name, which brings suggestions" },
  material: { label: "Material", names: "classes" },
  unit: { label: "Unit", hint: "makes it a substance, such as l or kg" },
  capacity: { label: "Capacity", hint: "how much it holds" },
  speed: { label: "Speed", hint: "1.4 m/s" },
  exposed: { label: "Contents in reach", code: true, hint: "false, or a condition" },
  passable: { label: "Lets through", code: true, hint: "true, or a condition" },
  model: { label: "Model" },
  sound: { label: "Sound" },
};

const ClassLink = ({ name }: { name: string }) => (
  <Button look="link" onClick={() => showClass(name)}>
    {name}
  </Button>
);

/** What a class has from one class: itself, an ancestor or a material. */
function Source({ from, members, of, path }: { from: string; members: Member[]; of: ClassDescription; path?: Path }) {
  const by = (key: string) => members.filter((m) => m.key === key);
  const values = members.filter((m) => !["service", "can", "goal"].includes(m.key));
  const override = ({ key, name = "", value, service }: Member, at: Path) => {
    if (key === "service") return edit(set([...at, "services", name], service ?? {}));
    return edit(() => setEntry([...at, "attributes"], name, value || defaultOf(name), defaultOf));
  };
  const overrider = (m: Member) =>
    path &&
    ["service", "attribute"].includes(m.key) && (
      <Button look="link" title={`Give ${of.name} its own ${m.name}`} onClick={() => override(m, path)}>
        Override
      </Button>
    );
  const verbs = (key: string, label: string) =>
    by(key).length > 0 && (
      <p>
        <span class="muted">{label} </span>
        {by(key)
          .map((m) => spaced(m.name ?? ""))
          .join(", ")}
      </p>
    );
  return (
    <section class="card" aria-label={`From ${from}`}>
      <header>
        {from === of.name ? (
          "Its own"
        ) : (
          <>
            From <ClassLink name={from} />
          </>
        )}
      </header>
      <div class="stack padded">
        {verbs("can", "Can")}
        {verbs("goal", "Wants to")}
        {values.length > 0 && (
          <dl class="values">
            {values.map((m) => (
              <div key={m.key + m.name}>
                <dt>{m.key === "attribute" ? m.name : `${m.key} ${m.name ?? ""}`}</dt>
                <dd>
                  {m.value || (m.key === "attribute" && String(defaultOf(m.name ?? "")))} {overrider(m)}
                </dd>
              </div>
            ))}
          </dl>
        )}
      </div>
      {by("service").map((m) => (
        <Fold key={m.name} title={m.name ?? ""} note="service" open={from === of.name}>
          <Flow name={m.name ?? ""} service={m.service} />
          <Plots plots={of.plots.filter((p) => p.service === m.name)} />
          {overrider(m)}
        </Fold>
      ))}
    </section>
  );
}

function Sources({ of, path }: { of: ClassDescription; path?: Path }) {
  const lineage = classes.value.get(of.name)?.lineage ?? [];
  const rank = (name: string) => (lineage.includes(name) ? lineage.indexOf(name) : lineage.length);
  const sources = [...Map.groupBy(of.members, (m) => m.from)].filter(([from]) => !path || from !== of.name);
  if (sources.length === 0)
    return <p class="muted">{path ? "Nothing. Give it a parent under “Kind of”." : "It has nothing but its name."}</p>;
  return sources
    .sort(([a], [b]) => rank(a) - rank(b))
    .map(([from, members]) => <Source key={from} from={from} members={members} of={of} path={path} />);
}

function OwnClass({ path, description }: { path: Path; description?: ClassDescription }) {
  const size = (key: string) => namesOf(read(...path, key)).length;
  const services = asEntries(read(...path, "services")).map(([name]) => name);
  const inherited = description?.members.filter((m) => m.from !== description.name).length;
  const shown = ["is", "can", "goals", "attributes", "inventory", "parts", "services", ...Object.keys(rare)];
  const addService = (name: string) =>
    edit(() => (read(...path, "services", name) ? [] : set([...path, "services", name], { action: name })));
  return (
    <>
      <div class="stack padded">
        <Findings path={path} except={shown} />
        <NameList path={[...path, "is"]} label="Kind of" add="Add a parent" names="classes" onOpen={showClass} />
        <NameList path={[...path, "can"]} label="Can" add="Add an action" names="actions" />
        <NameList
          path={[...path, "goals"]}
          label="Wants to"
          add="Add a goal"
          names="goals"
          onOpen={(name) => {
            subject.value = { kind: "goal", name };
          }}
        />
      </div>
      {hasSuggestions(path) && <Suggested path={path} title="Suggestions" baked={() => classes.value.get(String(path[1]))} />}
      <Fold title="Attributes" note={size("attributes")} open>
        <AttributeEntries path={[...path, "attributes"]} />
      </Fold>
      <Fold title="Inventory" note={size("inventory")} open>
        <CountEntries path={[...path, "inventory"]} add="Add stock" />
      </Fold>
      <Fold title="Services" note={services.length} open>
        {services.map((name) => (
          <ServiceForm
            key={name}
            name={name}
            path={[...path, "services", name]}
            plots={description?.plots.filter((p) => p.service === name) ?? []}
          />
        ))}
        <Adder label="Add a service" names="actions" onAdd={addService} />
      </Fold>
      <Fold title="Parts" note={size("parts")} open={size("parts") > 0}>
        <CountEntries path={[...path, "parts"]} add="Add a part" />
      </Fold>
      <Fold title="Inherited" note={inherited} open={!!inherited}>
        {description && <Sources of={description} path={path} />}
      </Fold>
      <Fold
        title="Matter, looks and more"
        note={Object.keys(rare).filter((key) => read(...path, key)).length}
        open={Object.keys(rare).some((key) => findingsUnder([...path, key]).length > 0)}
      >
        <Fields path={path} specs={rare} />
      </Fold>
    </>
  );
}

/** Writes down the class that was made for some instances' asset, so that it can be edited. */
function declareClass(name: string): Edit[] {
  const users = outline.value.instances.filter((i) => i.class === name && i.file === OWN_FILE).map((i) => ["instances", i.id]);
  const keys = ["asset", "concept", "affords", "goals"];
  const { class: parent, ...entry } = Object.fromEntries(asEntries(read(...(users[0] ?? []))));
  const definition = Object.fromEntries(Object.entries(entry).filter(([key]) => keys.includes(key)));
  return [
    set(["classes", name], { ...(parent && { is: [parent] }), ...definition }),
    ...users.flatMap((path) => [set([...path, "class"], name), ...keys.map((key) => remove([...path, key]))]),
  ];
}

function origin(c: Class): string {
  if (c.file === OWN_FILE) return "Made from an asset's suggestions. To add to it, write it into the file.";
  if (c.file === "") return "Built into kbd.";
  return `From ${c.file.startsWith("<std>") ? "the generic library" : c.file}. A copy in this file would replace it.`;
}

export function ClassForm({ name, description }: { name: string; description?: ClassDescription }) {
  const [c, path] = [classes.value.get(name), pathOfClass(name)];
  const fromAsset = !path && c?.file === OWN_FILE;
  return (
    <>
      <header class="row">
        <Badge glyph={glyphOfClass(c)} size={20} />
        {path ? (
          <span class="title grow">
            <Input label="Name of the class" value={name} onCommit={(next) => renameClass(path, name, next)} />
          </span>
        ) : (
          <h2 class="grow">{name}</h2>
        )}
        {!fromAsset && (
          <Button icon={GitBranch} onClick={() => createClass(`my_${name}`, { is: [name] })}>
            Subclass
          </Button>
        )}
        <Button
          icon={MapPin}
          disabled={!!c?.unit}
          onClick={() => startPlacing(fromAsset && c.model ? { asset: c.model } : { class: name })}
        >
          Place
        </Button>
        {path && <Button icon={Trash2} title={`Delete the class ${name}`} onClick={() => edit(remove(path))} />}
      </header>
      <div class="scroll" key={name}>
        {path ? (
          <OwnClass path={path} description={description} />
        ) : (
          <div class="stack padded">
            <div class="row callout">
              <p class="grow">{c && origin(c)}</p>
              {fromAsset && <Button onClick={() => edit(() => declareClass(name))}>Make it editable</Button>}
              {!fromAsset && description && c?.file && (
                <Button
                  icon={Copy}
                  onClick={() =>
                    edit(set([dig(description.definition, "for") ? "categories" : "classes", name], description.definition))
                  }
                >
                  Edit a copy
                </Button>
              )}
            </div>
            {c?.parents && (
              <div class="chips">
                <span class="muted">Kind of</span>
                {c.parents.map((parent) => (
                  <span key={parent} class="chip">
                    <ClassLink name={parent} />
                  </span>
                ))}
              </div>
            )}
            {description && <Sources of={description} />}
          </div>
        )}
      </div>
    </>
  );
}
