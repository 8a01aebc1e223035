// Where the world file came from, and getting it back there.

import { computed, signal } from "@preact/signals";
import { get, request, url } from "../api";
import { lastPlaced } from "../level/changes";
import { tool } from "../level/tools";
import { camera } from "../map/camera";
import { refusedAs } from "../state/connection";
import { load, settled, text } from "../state/draft";
import { opened, selection, subject, tell, welcome } from "../state/ui";
import { bytesOf, decode, download, encode, plainForm } from "./disk";
import { copies, drop, type Origin, setAside, tabID } from "./kept";

export const origin = signal<Origin>({ name: "", form: plainForm, saved: "" });
export const fileName = computed(() => origin.value.name);
export const unsaved = computed(() => text.value !== origin.value.saved);

/** An origin on the disk that the page couldn't read again after a reload, so the file there may be newer. */
export const unverified = signal<Origin | undefined>(undefined);

/** Someone else has written the file since it was opened. */
export class Conflict extends Error {
  theirs: Origin;
  constructor(theirs: Origin) {
    super(`Someone else has changed ${theirs.name}.`);
    this.theirs = theirs;
  }
}

/** The file is no longer where it was opened from. */
export class Gone extends Error {}

let queue: Promise<unknown> = Promise.resolve();

/** Opening and saving happen one at a time, so that each starts from the version that the last one left. */
function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

/** Starts on another file, with its saved text or with unsaved work. Reports whether that succeeded. */
export const open = (next: Origin, work = next.saved) =>
  inTurn(() =>
    load(work, false, () => {
      origin.value = next;
      opened.value++;
      camera.value = subject.value = lastPlaced.value = undefined;
      selection.value = [];
      tool.value = "select";
      welcome.value = false;
      return undefined;
    }),
  );

async function readFile(file: File, handle?: FileSystemFileHandle): Promise<Origin> {
  const { text: saved, form } = decode(file.name, await bytesOf(file));
  return { name: file.name, form, saved, modified: file.lastModified, handle };
}

async function readStored(name: string): Promise<Origin> {
  const response = await request("GET", url`/v1/libraries/${name}`);
  const { text: saved, form } = decode(name, new Uint8Array(await response.arrayBuffer()));
  return { name, form, saved, version: response.headers.get("ETag") ?? undefined };
}

/** Reads what is now in the place that a file came from. */
async function readAgain({ name, handle }: Origin): Promise<Origin> {
  try {
    return await (handle ? readFile(await handle.getFile(), handle) : readStored(name));
  } catch (error) {
    const missing = refusedAs(error, "not_found") || (error instanceof DOMException && error.name === "NotFoundError");
    throw missing ? new Gone(`${name} no longer exists.`) : error;
  }
}

export const openEmpty = () => open({ name: "untitled.yaml", form: plainForm, saved: "kbd: 1\ninclude: [std]\n" });
export const openFromDisk = async (file: File, handle?: FileSystemFileHandle) => open(await readFile(file, handle));
export const openStored = async (name: string) => open(await readStored(name));

export async function openExample(name: string) {
  const example = await get<{ text: string }>(url`/v1/examples/${name}`);
  return open({ name: name.replace(/^.*\/(\d+-)?/, ""), form: plainForm, saved: example.text });
}

/** Takes over another's version. Undo also brings back the version that this tab had seen, so that Save asks again. */
function adopt(theirs: Origin) {
  let other = theirs;
  const swap = () => {
    if (other.name === fileName.value) [origin.value, other] = [other, origin.value];
  };
  swap();
  return swap;
}

/** Keeps a text that is about to be replaced. If the browser can't, nothing is replaced. */
export const keepAside = (from: Origin, work: string, why: string) =>
  setAside(from, work, why).catch(() => {
    throw new Error("The browser has no room to keep a copy, so nothing has been replaced. Use Save as.");
  });

/** Loads what the other person saved, and sets this tab's text aside. */
export const loadTheirs = () =>
  inTurn(async () => {
    const theirs = await readAgain(origin.value);
    await settled();
    if (unsaved.value) await keepAside(origin.value, text.value, "yours, before you loaded theirs");
    await load(theirs.saved, true, () => adopt(theirs));
  });

/** Brings a file with no unsaved work up to date with its place, so that a stale text never shows as saved. */
export const catchUp = (undoable: boolean) =>
  inTurn(async () => {
    const ours = origin.value;
    const readable = ours.version || (await ours.handle?.queryPermission({ mode: "read" })) === "granted";
    if (!readable && ours.modified && !undoable) unverified.value = ours;
    if (!readable || unsaved.value) return;
    const theirs = await readAgain(ours).catch((error) => {
      if (!(error instanceof Gone)) throw error;
    });
    if (!theirs) origin.value = { ...ours, saved: "" };
    if (!theirs || theirs.saved === ours.saved) return;
    const loaded = await load(theirs.saved, undoable, () => {
      if (unsaved.value) throw new Conflict(theirs);
      return adopt(theirs);
    });
    if (loaded && undoable) tell(`${ours.name} was saved elsewhere. This is the new version.`);
  });

/** Records a save. The copies that the browser kept of just this text are no longer needed. */
async function markSaved(next: Origin, message: string) {
  origin.value = next;
  tell(message);
  const spare = (await copies().catch(() => [])).filter((copy) => copy.id !== tabID && copy.text === next.saved);
  await Promise.allSettled(spare.filter((copy) => copy.origin.name === next.name).map(drop));
}

/** Stores the text on the server in place of one version or, with none, as a new file. */
async function put(name: string, version?: string) {
  const [saved, { form }] = [text.value, origin.value];
  const headers: HeadersInit = version ? { "If-Match": version } : { "If-None-Match": "*" };
  const stored = await request("PUT", url`/v1/libraries/${name}`, { headers, body: encode(saved, form) }).then(
    (response): Origin => ({ name, form, saved, version: response.headers.get("ETag") ?? undefined }),
    async (error) => {
      if (!refusedAs(error, "stale")) throw error;
      const theirs = await readAgain({ name, form, saved });
      // Another tab saved the same text, or the answer to an earlier save was lost.
      if (theirs.saved === saved) return theirs;
      if (name === fileName.value && origin.value.version) throw new Conflict(theirs);
      throw new Error(`The server has a file called ${name} already. Choose another name.`);
    },
  );
  await markSaved(stored, `Saved ${name} on the server.`);
}

/** Writes the text to the disk in place of the version that has been seen. */
async function write(handle: FileSystemFileHandle, seen: Origin) {
  if ((await handle.requestPermission({ mode: "readwrite" })) !== "granted")
    throw new Error(`The browser didn't allow writing to ${seen.name}. Use Save as.`);
  const [saved, { form }] = [text.value, origin.value];
  const theirs = await readAgain(seen);
  if (theirs.saved !== seen.saved && theirs.saved !== saved) throw new Conflict(theirs);
  const writer = await handle.createWritable();
  await writer.write(encode(saved, form));
  await writer.close();
  await markSaved({ ...theirs, form, saved }, `Saved ${seen.name}.`);
}

/** A page can't tell whether a download was cancelled, so the browser keeps the last one of each name. */
async function downloadAs(name: string) {
  const [saved, ours] = [text.value, origin.value];
  download(name, encode(saved, ours.form));
  if (ours.version || ours.handle) return;
  if (unsaved.value) await setAside({ ...ours, name }, saved, "as last downloaded", `download ${name}`).catch(() => {});
  origin.value = { ...ours, name, saved, modified: Date.now() };
}

/** Saves once the edits that are under way have been made. */
const saving = <T>(work: () => Promise<T>) => inTurn(() => settled().then(work));

/** Stores the text on the server. Under its own name it replaces the version that was opened, unless that is gone. */
export const store = (name: string, gone = false) =>
  saving(() => put(name, name === fileName.value && !gone ? origin.value.version : undefined));

export const saveCopy = (name: string) => saving(() => downloadAs(name));

/** Saves to where the file came from, and reports whether there is such a place. */
export const saveBack = () =>
  saving(async () => {
    const ours = origin.value;
    if (ours.version) await put(ours.name, ours.version);
    else if (ours.handle) await write(ours.handle, ours);
    else if (ours.modified) await downloadAs(ours.name);
    else return false;
    return true;
  });

/** Replaces just the version that the designer was asked about, and sets that aside. */
export const overwrite = (theirs: Origin) =>
  saving(async () => {
    await keepAside(origin.value, theirs.saved, "theirs, before you overwrote it");
    await (theirs.handle ? write(theirs.handle, theirs) : put(theirs.name, theirs.version));
  });
