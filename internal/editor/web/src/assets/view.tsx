import { useComputed, useSignal } from "@preact/signals";
import { ClipboardPaste, FolderOpen, Images, Info, MapPin, Trash2, X } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { concept } from "../api";
import { pickFiles } from "../file/disk";
import { startPlacing } from "../level/tools";
import { Badge, glyphOfSuggestion } from "../map/glyph";
import { closeDialog, complain, dialog } from "../state/ui";
import type { Suggestion } from "../types";
import { Button, Choice, Dialog, Empty, Fold, Meter, SearchBox, useAnswer } from "../ui/controls";
import { Tick } from "../ui/inputs";
import { Rows } from "../ui/rows";
import { count, matches, spaced } from "../words";
import {
  addAssets,
  assetNames,
  certainty,
  correctSense,
  correctVerb,
  firstCertainty,
  listed,
  lookUp,
  samples,
  suggestions,
  uses,
  type Verb,
  verbsOf,
} from "./catalogue";
import { SenseSelect } from "./sense";

const MODELS = /\.(fbx|obj|gltf|glb|blend|dae|3ds|max|ma|mb|stl|ply|usd[acz]?|vox|prefab|uasset|tscn|scn)$/i;
const PICTURES = /\.(png|jpe?g|gif|webp|svg|aseprite|ase|psd)$/i;
/** Such as the ._ twins that macOS leaves, and Godot's cache. The folder that was picked may have any name. */
const HIDDEN = /\/\./;
/** An unticked verb shows in the table from this score on. */
const DOUBTFUL = 0.25;

function AddDialog({ found }: { found: string[] }) {
  const [names, setNames] = useState(found.join("\n"));
  const [replace, setReplace] = useState(listed.value.join() === samples.join());
  const add = () => {
    addAssets(names.split(/[\r\n\t]+/), replace);
    closeDialog();
  };
  return (
    <Dialog title="Add assets" onSubmit={add}>
      <p class="muted">One name or path on each line. Only the names go to the server.</p>
      <textarea
        aria-label="Asset names"
        rows={12}
        spellcheck={false}
        value={names}
        onInput={(e) => setNames(e.currentTarget.value)}
      />
      <footer class="row">
        <Tick label="Replace the present list" text="Replace the present list" checked={replace} onCommit={setReplace} />
        <span class="grow" />
        <Button look="primary" disabled={!names.trim()}>
          Add
        </Button>
      </footer>
    </Dialog>
  );
}

/** Offers the models among the files or, in a game that has none, the pictures. */
export function offerAssets(paths: string[]) {
  const visible = paths.filter((path) => !HIDDEN.test(path));
  const models = visible.filter((path) => MODELS.test(path));
  const found = models.length > 0 ? models : visible.filter((path) => PICTURES.test(path));
  if (found.length === 0) throw new Error(`Found no models or pictures among ${count(paths.length, "file")}.`);
  dialog.value = <AddDialog found={found.sort()} />;
}

const pickFolder = async () => offerAssets((await pickFiles({ webkitdirectory: true })).map((f) => f.webkitRelativePath));
const paste = () => {
  dialog.value = <AddDialog found={[]} />;
};
const percent = (share: number) => `${Math.round(share * 100)}%`;

function VerbTick({ asset, verb, look }: { asset: string; verb: Verb; look?: string }) {
  return (
    <Tick
      look={look}
      label={`${asset}: ${verb.key === "goals" ? "wants to " : ""}${spaced(verb.name)}`}
      text={spaced(verb.name)}
      checked={verb.suggested}
      onCommit={(keep) => correctVerb(asset, verb, keep).catch(complain)}
    />
  );
}

function AssetRow({ s, open, onOpen }: { s: Suggestion; open: boolean; onOpen(): void }) {
  // What has just been unticked stays, so that it can be ticked again.
  const [seen] = useState(new Set<string>());
  const verbs = verbsOf(s).filter((v) =>
    v.suggested || v.score >= DOUBTFUL ? seen.add(v.key + v.name) : seen.has(v.key + v.name),
  );
  const sure = certainty(s);
  return (
    <div class={`asset ${open ? "current" : ""}`}>
      <button type="button" class="item" title={s.name} onClick={onOpen}>
        <Badge glyph={glyphOfSuggestion(s)} />
        <span>{s.name.split(/[\\/]/).at(-1)}</span>
      </button>
      <SenseSelect of={s} onChoose={(id) => correctSense(s.name, id).catch(complain)} />
      <div class="chips one-line">
        {verbs.map((verb) => (
          <VerbTick key={verb.key + verb.name} asset={s.name} verb={verb} look={`pill ${verb.key}`} />
        ))}
        {verbs.length === 0 && <span class="muted">{s.concept ? "nothing" : "choose what it is"}</span>}
      </div>
      <span class="row tight">
        <Meter label={`${percent(sure)} certain`} share={sure} tone={sure < 0.5 ? "bad" : sure < 0.75 ? "doubtful" : "good"} />
        <small class="figure">{percent(sure)}</small>
      </span>
      <Button icon={Info} title={`Reasons for ${s.name}`} pressed={open} onClick={onOpen} />
    </div>
  );
}

function Reasons({ s, onClose }: { s: Suggestion; onClose(): void }) {
  const meaning = useAnswer([s.concept?.id], () => (s.concept ? concept(s.concept.id) : undefined));
  const verbs = verbsOf(s).sort((a, b) => b.score - a.score);
  const [reasoned] = useState(new Set<string>());
  for (const v of verbs) if (v.suggested || v.because.length > 0) reasoned.add(v.key + v.name);
  const entry = (verb: Verb) => (
    <div key={verb.key + verb.name} class="reason">
      <div class="row">
        <VerbTick asset={s.name} verb={verb} look="grow" />
        {verb.key === "goals" && <span class="note">goal</span>}
        <small class="figure">{percent(verb.score)}</small>
      </div>
      <ul>
        {verb.because.map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
      </ul>
    </div>
  );
  const unlist = () => {
    listed.value = listed.value.filter((name) => name !== s.name);
  };
  return (
    <aside class="panel right" aria-label="Reasons">
      <header class="row">
        <Badge glyph={glyphOfSuggestion(s)} size={20} />
        <h2 class="grow">{s.name}</h2>
        <Button icon={X} title="Close" onClick={onClose} />
      </header>
      <div class="scroll">
        <div class="stack padded">
          <p class="muted">
            {s.concept
              ? `Taken to be ${s.concept.id}: ${meaning?.gloss ?? `a kind of ${s.concept.parent}`}.`
              : "No word of this name is known. Choose its concept in the table, or tick what it affords."}
          </p>
          <div class="row">
            <Button icon={MapPin} onClick={() => startPlacing({ asset: s.name })}>
              Place in the level
            </Button>
            {!uses.value.has(s.name) && <Button icon={Trash2} title="Take off the list" onClick={unlist} />}
          </div>
          {verbs.filter((v) => reasoned.has(v.key + v.name)).map(entry)}
        </div>
        <Fold title="Unlikely">{verbs.filter((v) => !reasoned.has(v.key + v.name)).map(entry)}</Fold>
      </div>
    </aside>
  );
}

const kinds = { All: "", Objects: "object", Characters: "character", Unknown: "unknown" } as const;

export function AssetsView() {
  const search = useSignal("");
  const kind = useSignal<keyof typeof kinds>("All");
  const [open, setOpen] = useState<string>();
  const names = assetNames.value;
  useEffect(() => void lookUp(names.filter((name) => !suggestions.value.has(name))), [names]);
  const known = useComputed(() =>
    assetNames.value
      .flatMap((name) => suggestions.value.get(name) ?? [])
      .sort((a, b) => (firstCertainty.get(a.name) ?? 0) - (firstCertainty.get(b.name) ?? 0)),
  );
  const rows = useComputed(() =>
    known.value.filter((s) => {
      const words = () => [s.name, s.concept?.id, ...verbsOf(s).flatMap((v) => (v.suggested ? v.name : []))].join(" ");
      return s.kind.startsWith(kinds[kind.value]) && (!search.value || matches(search.value, words()));
    }),
  ).value;
  const opened = known.value.find((s) => s.name === open);
  const buttons = (
    <>
      <Button icon={FolderOpen} onClick={pickFolder}>
        Pick a folder
      </Button>
      <Button icon={ClipboardPaste} look="primary" onClick={paste}>
        Paste names
      </Button>
    </>
  );
  if (names.length === 0) {
    return (
      <Empty icon={Images} title="No assets yet">
        <p>Bring the names of your models, and kbd suggests what each is good for.</p>
        <div class="row">{buttons}</div>
      </Empty>
    );
  }
  return (
    <>
      <section class="panel main">
        <header class="row wrap">
          <SearchBox
            label="Search assets"
            value={search.value}
            onInput={(text) => {
              search.value = text;
            }}
          />
          <Choice
            label="Kind"
            options={Object.keys(kinds) as (keyof typeof kinds)[]}
            value={kind.value}
            onChange={(k) => {
              kind.value = k;
            }}
          />
          <output class="muted grow">
            {known.value.length < names.length
              ? `Judging ${count(names.length, "asset")}… ${percent(known.value.length / names.length)}`
              : `${count(rows.length, "asset")}, the least certain first`}
          </output>
          {buttons}
        </header>
        <div class="asset heading" aria-hidden="true">
          <span>Asset</span>
          <span>Concept</span>
          <span>Affords, or wants to</span>
          <span>Certainty</span>
        </div>
        <Rows
          label="Assets"
          items={rows}
          height={44}
          keyOf={(s) => s.name}
          onShow={(shown) => lookUp(shown.map((s) => s.name))}
          row={(s) => <AssetRow s={s} open={s.name === open} onOpen={() => setOpen(s.name === open ? undefined : s.name)} />}
        />
      </section>
      {opened && <Reasons key={opened.name} s={opened} onClose={() => setOpen(undefined)} />}
    </>
  );
}
