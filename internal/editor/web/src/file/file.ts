// Where the world file came from, and getting it back there.

import { batch, computed, effect, signal } from "@preact/signals";
import { get, Refusal, request, url } from "../api";
import { lastPlaced } from "../level/changes";
import { tool } from "../level/tools";
import { camera } from "../map/camera";
import { load, settled, text } from "../state/draft";
import { recall, remember } from "../state/storage";
import { selection, subject, tell, welcome } from "../state/ui";
import { bytesOf, decode, download, encode, type Form, plainForm } from "./disk";

interface Origin {
  name: string;
  form: Form;
  /** The text as it was opened or last saved. */
  saved: string;
  /** The ETag of a file that is stored on the server. */
  version?: string;
  /** Set for a file from the disk: when it was last written. */
  modified?: number;
}

export const origin = signal<Origin>({ name: "", form: plainForm, saved: "" });
let handle: FileSystemFileHandle | undefined;

export const fileName = computed(() => origin.value.name);
export const unsaved = computed(() => text.value !== origin.value.saved);

/** Someone else has written the file since it was opened. */
export class Conflict extends Error {}

/** The server no longer has the file that was opened from it. */
export class Gone extends Error {}

/** Passes a failure on, as Gone if it says that there is no such file. */
function noticeGone(error: unknown): never {
  throw error instanceof Refusal && error.code === "not_found" ? new Gone() : error;
}

async function open(next: Origin, from?: FileSystemFileHandle, undoable = false) {
  if (!(await load(next.saved, undoable))) return;
  handle = from;
  batch(() => {
    origin.value = next;
    camera.value = subject.value = lastPlaced.value = undefined;
    selection.value = [];
    tool.value = "select";
    welcome.value = false;
  });
}

export const openEmpty = () => open({ name: "untitled.yaml", form: plainForm, saved: "kbd: 1\ninclude: [std]\n" });

export async function openExample(name: string) {
  const example = await get<{ text: string }>(url`/v1/examples/${name}`);
  await open({ name: name.replace(/^.*\/(\d+-)?/, ""), form: plainForm, saved: example.text });
}

export async function openFromDisk(file: File, from?: FileSystemFileHandle, undoable = false) {
  const { text: saved, form } = decode(file.name, await bytesOf(file));
  await open({ name: file.name, form, saved, modified: file.lastModified }, from, undoable);
}

export async function openStored(name: string, undoable = false) {
  const response = await request("GET", url`/v1/libraries/${name}`);
  const { text: saved, form } = decode(name, new Uint8Array(await response.arrayBuffer()));
  await open({ name, form, saved, version: response.headers.get("ETag") ?? undefined }, undefined, undoable);
}

/** Loads what the other person saved. Undo brings this editor's text back. */
export const reopen = async () =>
  handle ? openFromDisk(await handle.getFile(), handle, true) : openStored(fileName.value, true).catch(noticeGone);

/** Stores the text on the server, in place of the version that this editor has seen, of any, or of none. */
export async function store(name: string, replacing: "seen" | "any" | "none" = "seen") {
  await settled();
  const [saved, { form, version }] = [text.value, origin.value];
  const known = name === fileName.value && version;
  const headers: HeadersInit =
    replacing === "any" ? {} : replacing === "seen" && known ? { "If-Match": known } : { "If-None-Match": "*" };
  const path = url`/v1/libraries/${name}`;
  const response = await request("PUT", path, { headers, body: encode(saved, form) }).catch(async (error) => {
    if (!(error instanceof Refusal) || error.code !== "stale") throw error;
    if (!known) throw new Error(`The server has a file called ${name} already. Choose another name.`);
    await request("GET", path).catch(noticeGone);
    throw new Conflict();
  });
  handle = undefined;
  origin.value = { name, form, saved, version: response.headers.get("ETag") ?? undefined };
  tell(`Saved ${name} on the server.`);
}

export async function saveCopy(name: string) {
  await settled();
  download(name, encode(text.value, origin.value.form));
  if (!origin.value.version && !handle) origin.value = { ...origin.value, name, saved: text.value, modified: Date.now() };
}

/** Saves to where the file came from, and reports whether there is such a place. */
export async function saveBack(overwrite = false): Promise<boolean> {
  const { name, version, modified, form } = origin.value;
  if (version) await store(name, overwrite ? "any" : "seen");
  else if (handle) {
    if (!overwrite && (await handle.getFile()).lastModified !== modified) throw new Conflict();
    const writer = await handle.createWritable();
    await settled();
    const saved = text.value;
    await writer.write(encode(saved, form));
    await writer.close();
    origin.value = { name, form, saved, modified: (await handle.getFile()).lastModified };
    tell(`Saved ${name}.`);
  } else if (modified) await saveCopy(name);
  else return false;
  return true;
}

/** Opens what this tab, or else this browser, last had. At first that is a working example. */
export async function resume() {
  const last = recall<{ origin: Origin; text: string } | undefined>(
    sessionStorage,
    "file",
    recall(localStorage, "file", undefined),
  );
  if (last && (await load(last.text))) origin.value = last.origin;
  else if (last) throw new Error("The file that was open can't be loaded. Reload the page to try again.");
  else await openExample("restaurant.yaml");
  welcome.value = !last;
  let kept = true;
  effect(() => {
    const state = { origin: origin.value, text: text.value };
    kept = [sessionStorage, localStorage].map((storage) => remember(storage, "file", state)).every((ok) => ok);
    document.title = `${unsaved.value ? "• " : ""}${fileName.value} – kbd`;
  });
  // The browser keeps one file for its next tab, and another tab may have put its own there.
  const ours = () => recall<typeof last>(localStorage, "file", undefined)?.text === text.value;
  addEventListener("beforeunload", (event) => unsaved.value && !(kept && ours()) && event.preventDefault());
}
