// Bringing asset names in.

import { ClipboardPaste, FolderOpen } from "lucide";
import { useState } from "preact/hooks";
import { post } from "../api";
import { bytesOf, decode, pickFolder } from "../file/disk";
import { addToKit, type Files, HIDDEN, hasModels, MODELS } from "../kit/files";
import { refusedAs, serverReturn } from "../state/connection";
import { closeDialog, complain, dialog, messageOf, view } from "../state/ui";
import { Button, Dialog, useAnswer } from "../ui/controls";
import { Tick } from "../ui/inputs";
import { count } from "../words";
import { addAssets, listed, onlySamples } from "./list";

export const LISTS = /\.(txt|csv|tsv|md)$/i;
const PICTURES = /\.(png|jpe?g|gif|webp|svg|aseprite|ase|psd)$/i;

/** Reads a list or a table as the command line does. */
const readNames = async (text: string, column: string) =>
  (await post<{ names: string[] }>("/v1/asset-lists", { text, column: column.trim() || undefined })).names;

const holdPage = (event: Event) => event.preventDefault();

/** `found` are the paths of files, which need no reading unless the designer edits them. */
function AddDialog({ initial, found }: { initial: string; found?: string[] }) {
  const [text, setText] = useState(initial);
  const [column, setColumn] = useState("");
  const [present] = useState(listed.value);
  const [replace, setReplace] = useState(onlySamples);
  const [waiting, setWaiting] = useState(false);
  const names = async () => (found && text === initial ? found : text.trim() ? readNames(text, column) : []);
  const preview = useAnswer<string[] | Error>([text, column], () => names().catch((error: Error) => error), 200);

  const addLater = async () => {
    const mine = dialog.value;
    setWaiting(true);
    addEventListener("beforeunload", holdPage);
    await serverReturn();
    removeEventListener("beforeunload", holdPage);
    setWaiting(false);
    await add(mine).catch(complain);
  };
  const add = async (mine = dialog.value) => {
    try {
      addAssets(await names(), replace ? present : []);
      if (dialog.value === mine) closeDialog();
    } catch (error) {
      if (!refusedAs(error, "unreachable")) throw error;
      addLater();
    }
  };
  const unclear = refusedAs(preview, "invalid");
  return (
    <Dialog title="Add assets" onSubmit={() => add()}>
      <p class="muted">One name or path on each line, or rows from a spreadsheet.</p>
      <textarea
        aria-label="Asset names"
        rows={12}
        wrap="off"
        spellcheck={false}
        readOnly={waiting}
        value={text}
        onInput={(e) => setText(e.currentTarget.value)}
      />
      <output class={unclear ? "finding" : "muted preview"}>
        {waiting
          ? "The server doesn't answer. The names will be added as soon as it does."
          : Array.isArray(preview)
            ? preview.length > 0 && `${count(preview.length, "name")}: ${preview.slice(0, 6).join(", ")}`
            : preview && messageOf(preview)}
      </output>
      {(unclear || column || /[\t,;|]/.test(text)) && (
        <input
          aria-label="Column"
          placeholder="The column with the names: its heading or number"
          value={column}
          onInput={(e) => setColumn(e.currentTarget.value)}
        />
      )}
      <footer class="row">
        <Tick label="Replace the present list" text="Replace the present list" checked={replace} onCommit={setReplace} />
        <span class="grow" />
        <Button look="primary" disabled={!text.trim() || waiting}>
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
  const found = (models.length > 0 ? models : visible.filter((path) => PICTURES.test(path))).sort();
  if (found.length === 0) throw new Error(`Found no models or pictures among ${count(paths.length, "file")}.`);
  dialog.value = <AddDialog initial={found.join("\n")} found={found} />;
}

/** Like offerAssets, and keeps any models for the 3D view. */
export function offerFiles(files: Files) {
  offerAssets([...files.keys()]);
  if (hasModels(files)) addToKit(files);
}

/** Offers the names in a text file or a spreadsheet's export. */
export async function offerList(file: File) {
  dialog.value = <AddDialog initial={decode(file.name, await bytesOf(file)).text} />;
  view.value = "Assets";
}

export function AddButtons() {
  const paste = () => {
    dialog.value = <AddDialog initial="" />;
  };
  return (
    <div class="row">
      <Button icon={FolderOpen} onClick={async () => offerFiles(await pickFolder())}>
        Pick a folder
      </Button>
      <Button icon={ClipboardPaste} look="primary" onClick={paste}>
        Paste names
      </Button>
    </div>
  );
}
