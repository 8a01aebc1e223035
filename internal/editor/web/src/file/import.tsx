// Levels from other tools.

import { post } from "../api";
import { camera } from "../map/camera";
import { load, settled, text } from "../state/draft";
import { closeDialog, dialog, view } from "../state/ui";
import { Button, Dialog } from "../ui/controls";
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

async function base64(file: File): Promise<string> {
  const bytes = await bytesOf(file);
  let binary = "";
  for (let i = 0; i < bytes.length; i += 8192) binary += String.fromCharCode(...bytes.subarray(i, i + 8192));
  return btoa(binary);
}

async function bringIn(level: File, all: File[]) {
  const files = await Promise.all(
    [level, ...all.filter((f) => f !== level)].map(async (f) => ({ name: f.name, data: await base64(f) })),
  );
  await settled();
  const got = await post<Imported>("/v1/drafts/levels", { text: text.value, files });
  await load(got.text, true);
  camera.value = undefined;
  view.value = "Level";
  dialog.value = (
    <Dialog key="done" title={`Imported ${level.name} into ${fileName.value}`} onSubmit={closeDialog}>
      <p>
        {count(got.added, "instance")} added, {got.updated} updated and {got.removed} removed. Undo takes it back.
      </p>
      {got.kept.length > 0 && <p>Your changes were kept: {got.kept.join(", ")}.</p>}
      {got.warnings.length > 0 && (
        <div class="scroll findings">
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

/** Merges a level into the open file. The other files are the tilesets, templates and scenes that it refers to. */
export async function importLevel(files: File[]) {
  const known = files.filter((f) => LEVELS.test(f.name));
  const levels = known.length > 0 ? known : files;
  if (levels.length === 1 && levels[0]) return bringIn(levels[0], files);
  dialog.value = (
    <Dialog title="Which is the level?">
      <div class="list scroll">
        {levels.map((level) => (
          <Button key={level.name} onClick={() => bringIn(level, files)}>
            {level.name}
          </Button>
        ))}
      </div>
    </Dialog>
  );
}
