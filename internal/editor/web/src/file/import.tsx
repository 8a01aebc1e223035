// Levels from other tools.

import { useState } from "preact/hooks";
import { post } from "../api";
import { camera } from "../map/camera";
import { load, settled, text } from "../state/draft";
import { closeDialog, dialog, view } from "../state/ui";
import { Button, Dialog } from "../ui/controls";
import { Labelled } from "../ui/fields";
import { Select, Tick } from "../ui/inputs";
import { count } from "../words";
import { bytesOf } from "./disk";
import { fileName } from "./file";

export const LEVELS = /\.(tmx|tmj|gltf|glb|tscn)$/i;

interface Imported {
  text: string;
  added: number;
  updated: number;
  removed: number;
  kept: string[];
  warnings: { location?: string; message: string }[];
}

/** Of a GLB only the first chunk is needed, which describes the scene. */
async function head(file: File): Promise<File> {
  if (!/\.glb$/i.test(file.name) || file.size < 20) return file;
  const length = new DataView(await file.slice(12, 16).arrayBuffer()).getUint32(0, true);
  return new File([file.slice(0, 20 + length)], file.name);
}

async function upload(file: File) {
  const bytes = await bytesOf(await head(file));
  let binary = "";
  for (let i = 0; i < bytes.length; i += 8192) binary += String.fromCharCode(...bytes.subarray(i, i + 8192));
  return { name: file.name, data: btoa(binary) };
}

function Report({ name, got }: { name: string; got: Imported }) {
  return (
    <Dialog title={`Imported ${name}`} onSubmit={closeDialog}>
      <p>
        {count(got.added, "instance")} added, {got.updated} updated and {got.removed} removed. Undo takes it back.
      </p>
      {got.kept.length + got.warnings.length > 0 && (
        <div class="findings">
          {got.kept.map((kept) => (
            <p key={kept}>{kept}</p>
          ))}
          {got.warnings.map((w) => (
            <p key={`${w.location}${w.message}`} class="finding warning">
              {w.location}: {w.message}
            </p>
          ))}
        </div>
      )}
      <footer class="row end">
        <Button look="primary">Done</Button>
      </footer>
    </Dialog>
  );
}

/** The names of the files that may be the level. Scenes that another one uses come last. */
async function candidates(files: File[]): Promise<string[]> {
  const known = files.filter((f) => LEVELS.test(f.name));
  const scenes = await Promise.all(known.filter((f) => /\.tscn$/i.test(f.name)).map((f) => f.slice(0, 1 << 20).text()));
  const used = new Set(scenes.flatMap((scene) => [...scene.matchAll(/path="(?:[^"]*\/)?([^"/]*)"/g)].map((found) => found[1])));
  return (known.length > 0 ? known : files).map((f) => f.name).sort((a, b) => Number(used.has(a)) - Number(used.has(b)));
}

function ImportDialog({ files, names }: { files: File[]; names: string[] }) {
  const [name, setName] = useState(names[0] ?? "");
  const [scale, setScale] = useState("");
  const [tiles, setTiles] = useState(false);
  const bringIn = async () => {
    const levelFirst = files.toSorted((a, b) => Number(b.name === name) - Number(a.name === name));
    const uploads = await Promise.all(levelFirst.map(upload));
    await settled();
    const got = await post<Imported>("/v1/drafts/levels", { text: text.value, files: uploads, scale: Number(scale), tiles });
    if (!(await load(got.text, true))) return;
    camera.value = undefined;
    view.value = "Level";
    dialog.value = <Report name={name} got={got} />;
  };
  return (
    <Dialog title={`Import into ${fileName.value}`} onSubmit={bringIn}>
      <p class="muted">
        The level joins what is in this file. Importing it again brings it up to date, and keeps your edits. Pick the tilesets and
        scenes that it uses along with it.
      </p>
      <Labelled label="Level">
        <Select label="Level" value={name} options={names.map((n) => [n, n])} onCommit={setName} />
      </Labelled>
      <Labelled label="Scale">
        <input
          type="number"
          min="0"
          step="any"
          aria-label="Scale"
          placeholder="metres in a tile or a unit"
          value={scale}
          onInput={(e) => setScale(e.currentTarget.value)}
        />
        {/\.(tmx|tmj|json)$/i.test(name) && (
          <Tick label="Place tiles" text="Also place the tiles that have a class" checked={tiles} onCommit={setTiles} />
        )}
      </Labelled>
      <footer class="row end">
        <Button look="primary">Import</Button>
      </footer>
    </Dialog>
  );
}

/** Offers to merge a level into the open file. The other files are those that it refers to. */
export async function importLevel(files: File[]) {
  dialog.value = <ImportDialog files={files} names={await candidates(files)} />;
}
