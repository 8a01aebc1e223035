// Levels from other tools.

import { useEffect, useState } from "preact/hooks";
import { post } from "../api";
import { camera } from "../map/camera";
import { load, settled, text } from "../state/draft";
import { closeDialog, dialog, view } from "../state/ui";
import { Button, Dialog } from "../ui/controls";
import { Labelled } from "../ui/fields";
import { Select, Tick } from "../ui/inputs";
import { count } from "../words";
import { bytesOf, pickFiles } from "./disk";
import { fileName } from "./file";

export const LEVELS = /\.(tmx|tmj|gltf|glb|tscn)$/i;

interface Imported {
  text: string;
  added: number;
  updated: number;
  removed: number;
  kept: string[];
  notes: string[];
  warnings: { location?: string; message: string }[];
  scale?: number;
  tiles?: boolean;
  skip?: string[];
}

/** What the designer has set in the dialog. The server takes the rest from the level's last import. */
interface Choices {
  scale?: string;
  tiles?: boolean;
  skip?: string;
  source?: string;
}

/** Of a GLB only the first chunk is needed, which describes the scene, unless the second has the places of copies. */
async function head(file: File): Promise<File> {
  if (!/\.glb$/i.test(file.name) || file.size < 20) return file;
  const length = new DataView(await file.slice(12, 16).arrayBuffer()).getUint32(0, true);
  const scene = new File([file.slice(0, 20 + length)], file.name);
  return (await scene.text()).includes("EXT_mesh_gpu_instancing") ? file : scene;
}

async function upload(file: File) {
  const bytes = await bytesOf(await head(file));
  let binary = "";
  for (let i = 0; i < bytes.length; i += 8192) binary += String.fromCharCode(...bytes.subarray(i, i + 8192));
  return { name: file.name, data: btoa(binary) };
}

/** Gives the open file with the level in it, and changes nothing. */
async function merged(files: File[], name: string, choices: Choices): Promise<Imported> {
  const levelFirst = files.toSorted((a, b) => Number(b.name === name) - Number(a.name === name));
  const uploads = await Promise.all(levelFirst.map(upload));
  await settled();
  return post<Imported>("/v1/drafts/levels", {
    text: text.value,
    files: uploads,
    scale: Number(choices.scale ?? 0),
    tiles: choices.tiles,
    no_tiles: choices.tiles === false,
    skip: choices.skip?.split(",").map((pattern) => pattern.trim()),
    source: choices.source,
  });
}

function Findings({ got }: { got: Imported }) {
  const remarks = [...got.notes, ...got.kept];
  if (remarks.length + got.warnings.length === 0) return null;
  return (
    <div class="findings">
      {got.warnings.map((w) => (
        <p key={`${w.location}${w.message}`} class="finding warning">
          {w.location}: {w.message}
        </p>
      ))}
      {remarks.map((remark) => (
        <p key={remark}>{remark}</p>
      ))}
    </div>
  );
}

function Report({ name, got }: { name: string; got: Imported }) {
  return (
    <Dialog title={`Imported ${name}`} onSubmit={closeDialog}>
      <p>
        {count(got.added, "instance")} added, {got.updated} updated and {got.removed} removed. Undo takes it back.
      </p>
      <Findings got={got} />
      <footer class="row end">
        <Button look="primary">Done</Button>
      </footer>
    </Dialog>
  );
}

/** The names of the files that may be the level. Scenes and models that a scene uses come last. */
async function candidates(files: File[]): Promise<string[]> {
  const known = files.filter((f) => LEVELS.test(f.name));
  const scenes = await Promise.all(known.filter((f) => /\.tscn$/i.test(f.name)).map((f) => f.slice(0, 1 << 20).text()));
  const used = new Set(scenes.flatMap((scene) => [...scene.matchAll(/path="(?:[^"]*\/)?([^"/]*)"/g)].map((found) => found[1])));
  const maps = files.filter((f) => /\.json$/i.test(f.name));
  return (known.length > 0 ? known : maps.length > 0 ? maps : files)
    .map((f) => f.name)
    .sort((a, b) => Number(used.has(a)) - Number(used.has(b)));
}

function ImportDialog(props: { files: File[]; names: string[] }) {
  const [files, setFiles] = useState(props.files);
  const [name, setName] = useState(props.names[0] ?? "");
  const [choices, setChoices] = useState<Choices>({});
  const [preview, setPreview] = useState<Imported>();
  const choose = (choice: Choices) => setChoices({ ...choices, ...choice });
  useEffect(() => {
    let current = true;
    // An error shows when the designer imports.
    const look = async () => {
      const got = await merged(files, name, choices).catch(() => undefined);
      if (current) setPreview(got);
    };
    const timer = setTimeout(look, 300);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [files, name, choices]);
  const addFiles = async () => {
    const more = await pickFiles({ multiple: true });
    setFiles([...files.filter((f) => !more.some((other) => other.name === f.name)), ...more]);
  };
  const bringIn = async () => {
    const got = await merged(files, name, choices);
    if (!(await load(got.text, true))) return;
    camera.value = undefined;
    view.value = "Level";
    dialog.value = <Report name={name} got={got} />;
  };
  return (
    <Dialog title={`Import into ${fileName.value}`} onSubmit={bringIn}>
      <p class="muted">
        The level joins what is in this file. Importing it again brings it up to date, and keeps your edits and these settings.
        Add the tilesets, templates, project, scenes and models that it uses.
      </p>
      <Labelled label="Level">
        <Select label="Level" value={name} options={props.names.map((n) => [n, n])} onCommit={setName} />
        <Button onClick={addFiles}>Add files…</Button>
      </Labelled>
      <Labelled label="Scale">
        <input
          type="number"
          min="0"
          step="any"
          aria-label="Scale"
          placeholder={String(preview?.scale ?? "metres in a tile or a unit")}
          value={choices.scale ?? ""}
          onInput={(e) => choose({ scale: e.currentTarget.value })}
        />
        {/\.(tmx|tmj|json|tscn)$/i.test(name) && (
          <Tick
            label="Place tiles"
            text="Also place the tiles that have a class or a name"
            checked={choices.tiles ?? preview?.tiles ?? false}
            onCommit={(tiles) => choose({ tiles })}
          />
        )}
      </Labelled>
      <Labelled label="Leave out">
        <input
          aria-label="Leave out"
          placeholder="names, such as Wall*, Floor"
          value={choices.skip ?? preview?.skip?.join(", ") ?? ""}
          onInput={(e) => choose({ skip: e.currentTarget.value })}
        />
      </Labelled>
      <Labelled label="Known as">
        <input
          aria-label="Known as"
          placeholder={name}
          value={choices.source ?? ""}
          onInput={(e) => choose({ source: e.currentTarget.value })}
        />
      </Labelled>
      {preview && (
        <>
          <p role="status">
            This will add {count(preview.added, "instance")}, update {preview.updated} and remove {preview.removed}.
          </p>
          <Findings got={preview} />
        </>
      )}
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
