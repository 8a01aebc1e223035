// Has the server lay out a place, or furnish a room, from the kit's names and measurements.

import { signal } from "@preact/signals";
import { Dices, FolderOpen, Play, X } from "lucide";
import { isValidElement } from "preact";
import { useState } from "preact/hooks";
import { get, post } from "../api";
import { offerAssets } from "../assets/add";
import { addAssets, folderOf, listed, onlySamples, samples } from "../assets/list";
import { leave } from "../file/dialogs";
import { pickFolder, plainForm } from "../file/disk";
import { open } from "../file/file";
import { load3D, notes, show3D } from "../map/views";
import { play } from "../play/session";
import { access } from "../state/connection";
import { load, settled, text } from "../state/draft";
import { closeDialog, dialog, opened, tell, view } from "../state/ui";
import { Button, Dialog, useAnswer } from "../ui/controls";
import { Labelled } from "../ui/fields";
import { Tick } from "../ui/inputs";
import { count, spaced } from "../words";
import { addToKit, type Files, faults, forgetFolder, hasModels, isDrawn, kit, modelPaths, rootOf, sharedEnd } from "./files";
import { assetsInLevel, lookOf } from "./looks";

interface Wish {
  place: string;
  people: string;
  seed: string;
  filters: string[];
}

interface Layout {
  text: string;
  place: string;
  placeholders: string[];
  notes: string[];
  livable: boolean;
  unmet: string[];
}

/** The last place that was generated, and the text that came of it. */
export const generated = signal<{ wish: Wish; text: string } | undefined>(undefined);
opened.subscribe(() => {
  generated.value = notes.value = undefined;
});
const progress = signal("");
const measured = new WeakMap<File, object>();

/** Models of one kit share a scale. A folder with no models of its own holds several kits. */
function kitOf(path: string, direct: Set<string>) {
  return direct.has(rootOf(path)) ? rootOf(path) : path.split("/").slice(0, 2).join("/");
}

/** The kit's models with their bounds, less those that are damaged. With no kit, the designer's list of names. */
async function assets() {
  const paths = modelPaths.value;
  if (paths.length === 0) return onlySamples() ? [] : listed.value.map((name) => ({ name }));
  const [{ measure }, direct] = [await load3D(), new Set(paths.map(folderOf))];
  const all = [];
  for (const [i, path] of paths.entries()) {
    progress.value = `Measuring model ${i + 1} of ${paths.length}…`;
    const file = kit.value.get(path);
    const bounds = file && isDrawn(path) ? (measured.get(file) ?? (await measure(path))) : {};
    if (file && bounds) measured.set(file, bounds);
    if (bounds) all.push({ name: path, kit: kitOf(path, direct), ...bounds });
  }
  if (all.length === 0) throw new Error(`None of the models can be read. ${[...faults.value.values()].slice(0, 3).join(" ")}`);
  return all;
}

async function ask({ place, people, seed, filters }: Wish, more: { text?: string; room?: string } = {}) {
  try {
    const body = { assets: await assets(), place: place.trim() || undefined, people: people ? Number(people) : undefined };
    progress.value = "Laying it out…";
    return await post<Layout>("/v1/drafts/layouts", { ...body, seed: seed || undefined, filters, ...more });
  } finally {
    progress.value = "";
  }
}

function report(layout: Layout) {
  const lacking =
    layout.placeholders.length > 0 ? [`marked boxes stand for what the kit lacks: ${layout.placeholders.join(", ")}`] : [];
  notes.value = { lines: [...layout.unmet, ...lacking, ...layout.notes], urgent: layout.unmet.length > 0 };
}

async function generate(wish: Wish, playing: boolean) {
  if (progress.value) return;
  const asker = dialog.value;
  const layout = await ask(wish);
  if (dialog.value !== asker) return;
  const show = async () => {
    if (!(await open({ name: `${layout.place.replace(/\s+/g, "-")}.yaml`, form: plainForm, saved: "" }, layout.text))) return;
    generated.value = { wish, text: layout.text };
    report(layout);
    if (onlySamples() && modelPaths.value.length > 0) addAssets(modelPaths.value, samples);
    show3D();
    if (playing && access.value === "full") await play();
    else view.value = "Level";
  };
  await settled();
  // A generated level that nobody has edited comes back with its seed, so there is nothing to ask about.
  await (text.value === generated.value?.text ? show().then(closeDialog) : leave(show));
}

const nextSeed = (seed: string) => String(BigInt(seed || 0) + 1n);

async function furnish(room: string, wish: Wish) {
  if (progress.value) return;
  await settled();
  const [asker, before] = [dialog.value, text.value];
  const layout = await ask(wish, { text: before, room });
  if (dialog.value !== asker) return;
  if (text.value !== before) throw new Error("The file has changed meanwhile. Try again.");
  if (!(await load(layout.text, true))) return;
  report(layout);
  closeDialog();
}

function Folders() {
  const folders = [...Map.groupBy(modelPaths.value, rootOf)];
  return (
    <Labelled label="Models">
      {folders.map(([root, paths]) => (
        <div key={root} class="row">
          <span class="grow">
            <b>{root || "Loose files"}</b> {count(paths.length, "model")}
          </span>
          <Button icon={X} title={`Forget ${root || "the loose files"}`} onClick={() => forgetFolder(root)} />
        </div>
      ))}
      {folders.length === 0 && <p class="muted">None yet, so things will be boxes.</p>}
      <div class="row">
        <Button icon={FolderOpen} onClick={async () => addModels(await pickFolder())}>
          Add a folder
        </Button>
        <small class="muted">Only names and sizes go to the server.</small>
      </div>
    </Labelled>
  );
}

/** With `room`, it furnishes that room of the open level. */
function GenerateDialog({ room }: { room?: string }) {
  const [wish, setWish] = useState((!room && generated.value?.wish) || { place: "", people: "", seed: "1", filters: [] });
  const known = useAnswer([], () => get<{ places: string[]; filters: string[] }>("/v1/places"));
  const field = (key: "place" | "people" | "seed", label: string, more: object) => (
    <Labelled label={label}>
      <input
        aria-label={label}
        autocomplete="off"
        value={wish[key]}
        onInput={(e) => setWish({ ...wish, [key]: e.currentTarget.value })}
        {...more}
      />
    </Labelled>
  );
  const toggle = (filter: string, on: boolean) =>
    setWish({ ...wish, filters: on ? [...wish.filters, filter] : wish.filters.filter((other) => other !== filter) });
  const listAssets = () => {
    offerAssets(modelPaths.value);
    view.value = "Assets";
  };
  return (
    <Dialog
      title={room ? `Furnish ${room}` : "Generate a place"}
      onSubmit={() => (room ? furnish(room, wish) : generate(wish, true))}
    >
      {field("place", "Place", { list: "places", placeholder: room ? "what its name says" : "whatever suits the models" })}
      <datalist id="places">
        {known?.places.map((place) => (
          <option key={place} value={spaced(place)} />
        ))}
      </datalist>
      {!room && field("people", "People", { type: "number", min: 0, placeholder: "as many as usual" })}
      {field("seed", "Seed", { inputMode: "numeric", pattern: "\\d{1,18}" })}
      {!room && (
        <Labelled label="Occasion">
          <div class="row wrap">
            {known?.filters.map((name) => (
              <Tick
                key={name}
                label={spaced(name)}
                text={spaced(name)}
                checked={wish.filters.includes(name)}
                onCommit={(on) => toggle(name, on)}
              />
            ))}
          </div>
        </Labelled>
      )}
      <Folders />
      <footer class="row">
        {!room && !progress.value && modelPaths.value.length > 0 && <Button onClick={listAssets}>Only list the assets</Button>}
        <output class="grow muted">{progress.value}</output>
        <Button icon={room ? undefined : Play} look="primary" disabled={!!progress.value}>
          {room ? "Furnish" : "Play"}
        </Button>
      </footer>
    </Dialog>
  );
}

export function askToGenerate(room?: string) {
  dialog.value = <GenerateDialog room={room} />;
}

function addModels(files: Files) {
  if (!hasModels(files))
    throw new Error(`Found no models among ${count(files.size, "file")}. Models are glTF, GLB or OBJ files.`);
  addToKit(files);
}

/** Takes a folder that was dropped: to draw the open level with, if it has that level's models, or else to generate one from. */
export function takeFolder(files: Files) {
  addModels(files);
  const wanted = assetsInLevel.value.map(lookOf).filter((look) => !look.placeholder);
  const found = wanted.filter((look) => files.has(look.path ?? ""));
  // A level may have the models of several folders, but a name such as "chair" proves nothing without its folder.
  if (found.length > wanted.length / 2 || found.some((look) => sharedEnd(look.file ?? look.name, look.path ?? "") > 1)) {
    show3D();
    tell(`Found the models of ${count(found.length, "asset")} of this level.`);
  } else if (!isValidElement(dialog.value) || dialog.value.type !== GenerateDialog) askToGenerate();
}

/** For the level that was last generated, the same with the next seed. */
export function AgainButton() {
  const last = generated.value;
  const again = () => last && generate({ ...last.wish, seed: nextSeed(last.wish.seed) }, view.value === "Play");
  return last ? (
    <Button icon={Dices} title="Generate again, with the next seed" disabled={!!progress.value} onClick={again} />
  ) : null;
}
