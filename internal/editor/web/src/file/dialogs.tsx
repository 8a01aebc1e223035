import { Database, Download, FilePlus, FolderOpen, KeyRound, Upload } from "lucide";
import { useState } from "preact/hooks";
import { get, keyRequest } from "../api";
import { offerAssets } from "../assets/view";
import { closeDialog, dialog, view } from "../state/ui";
import { Button, Dialog, Fold, useAnswer } from "../ui/controls";
import { Icon } from "../ui/icon";
import { spaced } from "../words";
import { pathsIn, pickFiles, pickWorldFile } from "./disk";
import {
  Conflict,
  fileName,
  Gone,
  openEmpty,
  openExample,
  openFromDisk,
  openStored,
  reopen,
  saveBack,
  saveCopy,
  store,
  unsaved,
} from "./file";
import { importLevel, LEVELS } from "./import";

const closing = (work: () => Promise<unknown>) => async () => {
  await work();
  closeDialog();
};

/** Opens another file, once the designer has agreed to lose unsaved changes. */
async function leave(open: () => Promise<unknown>) {
  if (!unsaved.value) return closing(open)();
  dialog.value = (
    <Dialog title={`Discard the changes to ${fileName.value}?`}>
      <p>They haven't been saved.</p>
      <footer class="row end">
        <Button onClick={closeDialog}>Keep editing</Button>
        <Button look="danger" onClick={closing(open)}>
          Discard
        </Button>
      </footer>
    </Dialog>
  );
}

function OpenDialog() {
  const examples = useAnswer([], () => get<{ examples: { name: string; summary: string }[] }>("/v1/examples"))?.examples ?? [];
  const stored = useAnswer([], () => get<{ libraries: { name: string }[] }>("/v1/libraries"))?.libraries ?? [];
  const fromDisk = async () => {
    const { file, handle } = await pickWorldFile();
    if (file) await leave(() => openFromDisk(file, handle));
  };
  const tile = (name: string, summary: string, open: () => Promise<unknown>) => (
    <Button key={name} title={summary} onClick={() => leave(open)}>
      <b>{name}</b>
      <small>{summary}</small>
    </Button>
  );
  const folders = Map.groupBy(examples, (e) => e.name.replace(/\/?[^/]*$/, ""));
  return (
    <Dialog title="Open" wide>
      <div class="row wrap">
        <Button icon={FilePlus} onClick={() => leave(openEmpty)}>
          An empty level
        </Button>
        <Button icon={FolderOpen} onClick={fromDisk}>
          A file on this computer…
        </Button>
        <Button icon={Upload} onClick={async () => importLevel(await pickFiles({ multiple: true }))}>
          Import from Tiled, glTF or Godot…
        </Button>
      </div>
      <div class="scroll tall">
        {stored.length > 0 && (
          <Fold title="Stored on the server" note={stored.length} open>
            <div class="tiles">{stored.map(({ name }) => tile(name, "", () => openStored(name)))}</div>
          </Fold>
        )}
        {[...folders]
          .sort(([a], [b]) => a.localeCompare(b))
          .map(([folder, all]) => (
            <Fold key={folder} title={folder ? `Examples of ${folder}` : "Examples"} note={all.length} open={!folder}>
              <div class="tiles">
                {all.map((e) =>
                  tile(spaced(e.name.replace(/^.*\/(\d+-)?|\.yaml$/g, "").replaceAll("-", " ")), e.summary, () =>
                    openExample(e.name),
                  ),
                )}
              </div>
            </Fold>
          ))}
      </div>
    </Dialog>
  );
}

function SaveDialog() {
  const [name, setName] = useState(fileName.value.replace(/\.ya?ml$/, ""));
  const file = /\.(ya?ml|json)$/.test(name) ? name : `${name}.yaml`;
  return (
    <Dialog title="Save as" onSubmit={() => guarded(closing(() => store(name.trim())))}>
      <input aria-label="File name" required autocomplete="off" value={name} onInput={(e) => setName(e.currentTarget.value)} />
      <p class="muted">Others can open a file that is stored on the server, and other worlds can include it by this name.</p>
      <footer class="row end">
        <Button icon={Download} onClick={closing(() => saveCopy(file))}>
          Download
        </Button>
        <Button icon={Database} look="primary">
          Store on the server
        </Button>
      </footer>
    </Dialog>
  );
}

function ConflictDialog() {
  return (
    <Dialog title={`Someone else has changed ${fileName.value}`}>
      <p>It was saved since you opened it, so nothing has been written. If you load their version, Undo brings yours back.</p>
      <footer class="row end">
        <Button look="danger" onClick={closing(() => saveBack(true))}>
          Overwrite theirs
        </Button>
        <Button onClick={() => guarded(closing(reopen))}>Load theirs</Button>
        <Button look="primary" onClick={saveAs}>
          Save mine as…
        </Button>
      </footer>
    </Dialog>
  );
}

function GoneDialog() {
  return (
    <Dialog title={`${fileName.value} is no longer on the server`}>
      <p>It has been deleted, or the server kept it only in memory and has restarted. Your text is still here.</p>
      <footer class="row end">
        <Button onClick={saveAs}>Save as…</Button>
        <Button look="primary" onClick={() => guarded(closing(() => store(fileName.value, "none")))}>
          Store it again
        </Button>
      </footer>
    </Dialog>
  );
}

async function guarded(saving: () => Promise<unknown>) {
  try {
    await saving();
  } catch (error) {
    if (error instanceof Gone) dialog.value = <GoneDialog />;
    else if (error instanceof Conflict) dialog.value = <ConflictDialog />;
    else throw error;
  }
}

export function saveAs() {
  dialog.value = <SaveDialog />;
}

export const save = () => guarded(async () => (await saveBack()) || saveAs());

export function browse() {
  dialog.value = <OpenDialog />;
}

/** Takes what is dropped on the page: a world file, a level, or else assets. */
export async function dropped(data: DataTransfer) {
  const [files, entries] = [[...data.files], [...data.items].flatMap((item) => item.webkitGetAsEntry() ?? [])];
  const [first] = files;
  if (first && files.length === 1 && /\.(ya?ml|json)$/i.test(first.name)) return leave(() => openFromDisk(first));
  if (view.value !== "Assets" && files.some((f) => LEVELS.test(f.name))) return importLevel(files);
  offerAssets(entries.length > 0 ? await pathsIn(entries) : files.map((f) => f.name));
  view.value = "Assets";
}

export function KeyDialog() {
  const [key, setKey] = useState("");
  const asking = keyRequest.value;
  if (!asking) return null;
  return (
    <Dialog title="This server needs a key" required onSubmit={() => asking.give(key.trim())}>
      <p class="row muted">
        <Icon of={KeyRound} />
        {asking.refused ? "That key was refused." : "Whoever runs kbd serve has it. This tab keeps it until it is closed."}
      </p>
      <input
        type="password"
        aria-label="Access key"
        required
        pattern="\s*[!-~]+\s*"
        value={key}
        onInput={(e) => setKey(e.currentTarget.value)}
      />
      <footer class="row end">
        <Button look="primary">Continue</Button>
      </footer>
    </Dialog>
  );
}
