import { Database, Download, FilePlus, FolderOpen, Sparkles, Upload } from "lucide";
import { useState } from "preact/hooks";
import { get } from "../api";
import { LISTS, offerFiles, offerList } from "../assets/add";
import { hasModels } from "../kit/files";
import { askToGenerate, takeFolder } from "../kit/generate";
import { access, askForKey } from "../state/connection";
import { settled, text } from "../state/draft";
import { closeDialog, complain, dialog, view } from "../state/ui";
import { KeyButton } from "../ui/access";
import { Button, Dialog, Fold, useAnswer } from "../ui/controls";
import { spaced } from "../words";
import { filesIn, pickFiles, pickWorldFile } from "./disk";
import {
  Conflict,
  fileName,
  Gone,
  keepAside,
  loadTheirs,
  openEmpty,
  openExample,
  openFromDisk,
  openStored,
  origin,
  overwrite,
  saveBack,
  saveCopy,
  store,
  unsaved,
} from "./file";
import { importLevel, LEVELS } from "./import";
import type { Origin } from "./kept";
import { KeptWork } from "./recover";
import { recover } from "./resume";

const closing = (work: () => Promise<unknown>) => async () => {
  await work();
  closeDialog();
};

/** Opens another file, once the designer has said what becomes of unsaved changes. */
export async function leave(open: () => Promise<unknown>) {
  await settled();
  if (!unsaved.value) return closing(open)();
  const keepAndOpen = () => keepAside(origin.value, text.value, "kept for later").then(open);
  dialog.value = (
    <Dialog title={`${fileName.value} has unsaved changes`} onSubmit={closing(keepAndOpen)}>
      <p>If you keep them for later, Open lists them under “Unsaved work”.</p>
      <footer class="row">
        <Button look="danger" onClick={closing(open)}>
          Discard
        </Button>
        <span class="grow" />
        <Button onClick={closeDialog}>Keep editing</Button>
        <Button look="primary">Keep for later</Button>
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
        <Button icon={Sparkles} onClick={() => askToGenerate()}>
          Generate a place…
        </Button>
        <Button icon={FolderOpen} onClick={fromDisk}>
          A file on this computer…
        </Button>
        <Button icon={Upload} onClick={async () => importLevel(await pickFiles({ multiple: true }))}>
          Import from Tiled, glTF or Godot…
        </Button>
      </div>
      <div class="scroll tall">
        <KeptWork onOpen={(copy) => leave(() => recover(copy)).catch(complain)} />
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
  const mayStore = access.value === "full";
  const [toServer, toDisk] = [() => guarded(closing(() => store(name.trim()))), closing(() => saveCopy(file))];
  return (
    <Dialog title="Save as" onSubmit={mayStore ? toServer : toDisk}>
      <input aria-label="File name" required autocomplete="off" value={name} onInput={(e) => setName(e.currentTarget.value)} />
      <p class="muted">
        {mayStore
          ? "Others can open a file that is stored on the server, and other worlds can include it by this name."
          : "Storing it on the server takes a full key."}
      </p>
      <footer class="row end">
        {!mayStore && <KeyButton />}
        <Button icon={Download} look={mayStore ? undefined : "primary"} onClick={toDisk}>
          Download
        </Button>
        {mayStore && (
          <Button icon={Database} look="primary">
            Store on the server
          </Button>
        )}
      </footer>
    </Dialog>
  );
}

function ConflictDialog({ theirs, again }: { theirs: Origin; again: boolean }) {
  return (
    <Dialog title={`Someone else has changed ${fileName.value}${again ? " again" : ""}`}>
      <p>
        It was saved since you opened it, so nothing has been written. Whichever version you give up, Open lists it under “Unsaved
        work”.
      </p>
      <footer class="row end">
        <Button
          look="danger"
          onClick={() =>
            guarded(
              closing(() => overwrite(theirs)),
              true,
            )
          }
        >
          Overwrite theirs
        </Button>
        <Button onClick={() => guarded(closing(loadTheirs))}>Load theirs</Button>
        <Button look="primary" onClick={saveAs}>
          Save mine as…
        </Button>
      </footer>
    </Dialog>
  );
}

function GoneDialog() {
  const stored = !!origin.value.version;
  return (
    <Dialog title={`${fileName.value} is no longer on the ${stored ? "server" : "disk"}`}>
      <p>
        It has been deleted, or {stored ? "the server kept it only in memory and has restarted" : "moved"}. Your text is still
        here.
      </p>
      <footer class="row end">
        <Button onClick={saveAs}>Save as…</Button>
        {stored && (
          <Button look="primary" onClick={() => guarded(closing(() => store(fileName.value, true)))}>
            Store it again
          </Button>
        )}
      </footer>
    </Dialog>
  );
}

async function guarded(saving: () => Promise<unknown>, again = false) {
  try {
    await saving();
  } catch (error) {
    if (error instanceof Gone) dialog.value = <GoneDialog />;
    else if (error instanceof Conflict) dialog.value = <ConflictDialog theirs={error.theirs} again={again} />;
    else throw error;
  }
}

export function saveAs() {
  dialog.value = <SaveDialog />;
}

export async function save() {
  if (origin.value.version && access.value === "none") await askForKey();
  if (origin.value.version && access.value !== "full") return saveAs();
  return guarded(async () => (await saveBack()) || saveAs());
}

export function browse() {
  dialog.value = <OpenDialog />;
}

/** Takes what is dropped on the page: a world file, a list of names, a level, or else assets. */
export async function dropped(data: DataTransfer) {
  const [files, entries] = [[...data.files], [...data.items].flatMap((item) => item.webkitGetAsEntry() ?? [])];
  const [first] = files;
  if (first && files.length === 1 && /\.(ya?ml|json)$/i.test(first.name)) return leave(() => openFromDisk(first));
  if (first && files.length === 1 && LISTS.test(first.name)) return offerList(first);
  if (view.value !== "Assets" && files.some((f) => LEVELS.test(f.name))) return importLevel(files);
  const all = entries.length > 0 ? await filesIn(entries) : new Map(files.map((f) => [f.name, f]));
  if (view.value !== "Assets" && hasModels(all)) return takeFolder(all);
  offerFiles(all);
  view.value = "Assets";
}
